//! A map as it is drawn: one static mesh whose surfaces lie in drawing order, with its fog and light.

mod build;
mod light_grid;
mod marks;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_formats::bsp::{Bsp, Child, Leaf};
use temblor_renderer::{Cull, Fog, MaterialId, MeshId, Options, OwnedMesh, Plane, Span};

pub use light_grid::GridLight;
use light_grid::LightGrid;
pub(crate) use marks::Marker;
pub use marks::Marks;

/// Never changes once built, so the visibility worker shares it.
pub(crate) struct World {
    pub(crate) map: Arc<Bsp>,
    pub(crate) mesh: Arc<OwnedMesh>,
    pub(crate) mesh_id: MeshId,
    /// By sort, material and fog, so that neighbours here make one draw and often one span.
    pub(crate) surfaces: Vec<Surface>,
    /// For each surface of the map, its place in `surfaces` if it is drawn.
    places: Vec<Option<u32>>,
    pub(crate) fogs: Vec<(Fog, Bounds)>,
    pub(crate) flares: Vec<Flare>,
    light_grid: Option<LightGrid>,
}

/// A glow over a lamp.
pub(crate) struct Flare {
    pub(crate) origin: Vec3,
    /// The way that it shines, or zero for all ways.
    pub(crate) normal: Vec3,
    pub(crate) color: Vec3,
    pub(crate) fog: Option<usize>,
}

pub(crate) struct Surface {
    pub(crate) material: MaterialId,
    pub(crate) fog: Option<u32>,
    pub(crate) vertices: Range<usize>,
    pub(crate) indexes: Span,
    /// Holds it however its material deforms it.
    pub(crate) bounds: Bounds,
    pub(crate) shape: SurfaceShape,
    /// Rises along a walk of the map's tree.
    pub(crate) rank: u16,
    cull: Cull,
    takes_marks: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum SurfaceShape {
    Planar(Plane),
    Curved,
    /// A triangle soup, or a flat surface whose map gives it no normal.
    Loose,
}

impl Surface {
    /// Whether the side that is drawn may show from `eye`, which is in the space of its model.
    pub(crate) fn faces(&self, eye: Vec3) -> bool {
        /// Allows for deforms, and for rounding in the map compiler.
        const SLACK: f32 = 8.0;
        match (self.shape, self.cull) {
            (SurfaceShape::Planar(plane), Cull::Back) => plane.height(eye) >= -SLACK,
            (SurfaceShape::Planar(plane), Cull::Front) => plane.height(eye) <= SLACK,
            _ => true,
        }
    }
}

impl World {
    /// The places in `surfaces` of what a leaf holds.
    pub(crate) fn leaf_surfaces(&self, leaf: &Leaf) -> impl Iterator<Item = u32> {
        self.map.leaf_surfaces[leaf.surfaces.clone()].iter().filter_map(|&number| self.places[number])
    }

    /// The surfaces of one of the map's models.
    pub(crate) fn model_surfaces(&self, model: usize) -> impl Iterator<Item = &Surface> + Clone {
        let numbers = self.map.models.get(model).map_or(0..0, |model| model.surfaces.clone());
        self.places[numbers].iter().flatten().map(|&place| &self.surfaces[place as usize])
    }

    /// The corners of each triangle of one of its surfaces.
    pub(crate) fn triangles(&self, surface: &Surface) -> impl Iterator<Item = [Vec3; 3]> + use<'_> {
        let corners = self.mesh.indexes[surface.indexes.range()].as_chunks().0.iter();
        corners.map(|corners: &[u32; 3]| corners.map(|index| self.mesh.vertices[index as usize].position))
    }

    /// The cluster that holds `point`; none inside a wall.
    pub(crate) fn cluster_at(&self, point: Vec3) -> Option<usize> {
        let mut child = Child::Node(0);
        loop {
            match child {
                Child::Leaf(leaf) => return self.map.leafs[leaf].cluster,
                Child::Node(node) => {
                    let node = &self.map.nodes[node];
                    let plane = self.map.planes[node.plane];
                    child = node.children[usize::from(plane.normal.dot(point) <= plane.distance)];
                }
            }
        }
    }

    /// The first fog whose box overlaps `bounds`.
    pub(crate) fn fog_at(&self, bounds: Bounds) -> Option<u32> {
        self.fogs.iter().position(|(_, volume)| volume.touches(bounds)).map(|number| number as u32)
    }

    pub(crate) fn light_at(&self, point: Vec3, options: &Options) -> Option<GridLight> {
        self.light_grid.as_ref().map(|grid| grid.sample(&self.map.light_grid, point, options))
    }
}

/// Visits the leafs under the nodes that `enters` accepts, front child first. It is given each node's box.
pub(crate) fn walk_leafs(map: &Bsp, child: Child, enters: &impl Fn(Bounds) -> bool, visit: &mut impl FnMut(usize)) {
    match child {
        Child::Leaf(leaf) if enters(leaf_bounds(&map.leafs[leaf])) => visit(leaf),
        Child::Node(node) if enters(Bounds::new(map.nodes[node].mins, map.nodes[node].maxs)) => {
            map.nodes[node].children.into_iter().for_each(|child| walk_leafs(map, child, enters, visit));
        }
        _ => {}
    }
}

pub(crate) fn leaf_bounds(leaf: &Leaf) -> Bounds {
    Bounds::new(leaf.mins, leaf.maxs)
}

/// Maps store light at a quarter of its strength. What then passes the ceiling is scaled back whole, to keep its hue.
fn brightened(light: [u8; 3], options: &Options) -> Vec3 {
    let (scaled, ceiling) =
        (Vec3::from(light.map(f32::from)) * 4.0 * options.light_scale, 255.0 * options.light_ceiling);
    (scaled * ceiling / scaled.max_element().max(ceiling)).floor()
}
