//! From a parsed map to a [`World`].

use std::ops::Range;

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_formats::bsp::{self, Bsp, Child};

use crate::brush::Side;
use crate::geometry::{Extent, Plane};
use crate::patch::{Patch, TooComplex};
use crate::shape::Model;
use crate::sweep::SKIN;
use crate::tree::{Form, Leaf, Members, Node, Reach, Solid};
use crate::{Area, Cluster, Location, World, hull};

/// The [effort](Patch::effort) of all patches, which may share their vertices: a few seconds' worth.
const MAX_PATCH_EFFORT: usize = 1 << 28;

/// Why a map cannot be collided with.
#[derive(Debug, thiserror::Error)]
pub enum WorldError {
    /// A curved surface is beyond Quake III's limits.
    #[error("surface {0} is a patch that needs more than 129 points a side, 1024 facets or 4096 planes")]
    PatchTooComplex(usize),
    /// So are all of them together.
    #[error("its patches together are too intricate to collide with, from surface {0} on")]
    TooManyPatches(usize),
}

impl World {
    /// Takes what collision and visibility need from a map.
    pub fn new(bsp: &Bsp) -> Result<Self, WorldError> {
        let plane = |index: usize| Plane { normal: bsp.planes[index].normal, distance: bsp.planes[index].distance };
        let side =
            |side: &bsp::BrushSide| Side { plane: plane(side.plane), surface: bsp.shaders[side.shader].surface_flags };
        let mut solids: Vec<Solid> = bsp.brushes.iter().map(|brush| solid_brush(bsp, brush)).collect();
        let (mut solid_of_surface, mut effort) = (Vec::with_capacity(bsp.surfaces.len()), 0);
        for (index, surface) in bsp.surfaces.iter().enumerate() {
            let patch = patch_of(bsp, surface).map_err(|TooComplex| WorldError::PatchTooComplex(index))?;
            effort += patch.as_ref().map_or(0, |patch| patch.effort);
            if effort > MAX_PATCH_EFFORT {
                return Err(WorldError::TooManyPatches(index));
            }
            solid_of_surface.push(patch.is_some().then_some(solids.len()));
            solids.extend(patch.map(solid_patch));
        }

        let mut members = Vec::new();
        let leaf_brushes = Run::append(&mut members, bsp.leaf_brushes.iter().copied().map(Some));
        let leaf_patches = Run::append(&mut members, bsp.leaf_surfaces.iter().map(|&at| solid_of_surface[at]));
        let brushes = Run::append(&mut members, (0..bsp.brushes.len()).map(Some));
        let patches = Run::append(&mut members, solid_of_surface.iter().copied());
        let leaf = |leaf: &bsp::Leaf| Leaf {
            members: Members([leaf_brushes.part(&leaf.brushes), leaf_patches.part(&leaf.surfaces)]),
            location: Location { cluster: leaf.cluster.map(Cluster), area: leaf.area.map(|area| Area(area as u8)) },
        };
        let model = |model: &bsp::Model| Model {
            members: Members([brushes.part(&model.brushes), patches.part(&model.surfaces)]),
            bounds: Bounds::new(model.mins, model.maxs).grown(1.0),
            hulls: model.hulls,
        };
        let node = |node: &bsp::Node| Node {
            plane: plane(node.plane),
            axis: plane(node.plane).axis(),
            children: node.children,
            reach: [Reach::NOTHING; 2],
        };
        let mut world = Self {
            nodes: bsp.nodes.iter().map(node).collect(),
            leaves: bsp.leafs.iter().map(leaf).collect(),
            models: bsp.models.iter().map(model).collect(),
            members,
            solids,
            sides: bsp.brush_sides.iter().map(side).collect(),
            clip_nodes: bsp
                .clip_nodes
                .iter()
                .map(|node| hull::Node { plane: plane(node.plane), children: node.children })
                .collect(),
            visibility: bsp.visibility.clone(),
            area_count: bsp.leafs.iter().filter_map(|leaf| leaf.area).max().map_or(0, |last| last + 1),
        };
        world.measure_reach(Child::Node(0));
        Ok(world)
    }

    /// Records at each node what lies beneath it, so that a trace can skip whole subtrees.
    fn measure_reach(&mut self, child: Child) -> Reach {
        match child {
            Child::Leaf(leaf) => self
                .solids_of(&self.leaves[leaf].members)
                .fold(Reach::NOTHING, |all, (_, solid)| all.union(solid.reach)),
            Child::Node(node) => {
                let [front, back] = self.nodes[node].children.map(|child| self.measure_reach(child));
                self.nodes[node].reach = [front, back];
                front.union(back)
            }
        }
    }
}

fn solid_brush(bsp: &Bsp, brush: &bsp::Brush) -> Solid {
    let distance = |side: usize| bsp.planes[bsp.brush_sides[brush.sides.start + side].plane].distance;
    let extent = Extent::new(-Vec3::from([0, 2, 4].map(distance)), Vec3::from([1, 3, 5].map(distance)));
    Solid {
        reach: Reach { extent: extent.grown(SKIN), contents: bsp.shaders[brush.shader].contents },
        form: Form::Brush { extent, sides: brush.sides.clone() },
    }
}

fn patch_of(bsp: &Bsp, surface: &bsp::Surface) -> Result<Option<Patch>, TooComplex> {
    let bsp::Shader { contents, surface_flags, .. } = bsp.shaders[surface.shader];
    let bsp::Shape::Patch { width, .. } = surface.shape else { return Ok(None) };
    if contents.is_empty() {
        return Ok(None);
    }
    let points: Vec<Vec3> = bsp.vertices[surface.vertices.clone()].iter().map(|vertex| vertex.position).collect();
    Patch::new(&points, width, contents, surface_flags).map(Some)
}

fn solid_patch(patch: Patch) -> Solid {
    let reach = Reach { extent: patch.extent.grown(SKIN), contents: patch.contents };
    Solid { reach, form: Form::Patch(Box::new(patch)) }
}

/// Where each entry of one of the map's lists went in `members`, once those that do not collide were left out.
struct Run(Vec<usize>);

impl Run {
    fn append(members: &mut Vec<usize>, solids: impl Iterator<Item = Option<usize>>) -> Self {
        let mut starts = vec![members.len()];
        for solid in solids {
            members.extend(solid);
            starts.push(members.len());
        }
        Self(starts)
    }

    fn part(&self, range: &Range<usize>) -> Range<usize> {
        self.0[range.start]..self.0[range.end]
    }
}
