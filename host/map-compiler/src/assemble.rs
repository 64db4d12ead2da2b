//! Lays a level out as a map's lumps, all but its light.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use temblor_abi::Contents;
use temblor_formats::bsp::{self, Bsp, Child, LIGHTMAP_SIZE};
use temblor_text::text;

use crate::geometry::{Extent, Plane};
use crate::parts::Level;
use crate::regions::Space;
use crate::surfaces::{Form, Layout};
use crate::tree::ROOT;
use crate::{Fault, faces};

const SPACING: f64 = 16.0;
/// Lighting takes 200 bytes for each.
const MAX_TEXELS: usize = 1 << 24;
const MAX_FACES: f64 = 1e6;

pub(crate) fn lay_out<'a>(level: &'a Level, space: &Space) -> Result<Layout<'a>, Fault> {
    let spacing = SPACING
        * level
            .world()
            .number(&["_lightmapscale"])
            .filter(|&scale| scale > 0.0)
            .map_or(1.0, f64::from)
            .clamp(0.125, 16.0);
    let mut layout = Layout { map: Bsp::default(), charts: Vec::new(), spacing };
    let shader = |material: &crate::materials::Material| bsp::Shader {
        name: material.name.clone(),
        surface_flags: material.flags,
        contents: material.contents,
    };
    layout.map.shaders = level.materials.iter().map(shader).collect();
    let (mut planes, longest) = (PlaneLump::default(), spacing * (LIGHTMAP_SIZE - 4) as f64);
    if faces::estimate(level, longest) > MAX_FACES {
        let problem =
            "the faces would be cut into over a million pieces: raise _lightmapscale, or a material's tessSize";
        return Err(Fault::at(level.world().line, problem));
    }
    for (number, model) in level.models.iter().enumerate() {
        let (first_surface, first_brush) = (layout.map.surfaces.len(), layout.map.brushes.len());
        let faces = faces::of(model, level, (number == 0).then_some(space), longest);
        faces.into_iter().for_each(|face| layout.add_face(face, model.origin, level));
        model.patches.iter().for_each(|(patch, material)| layout.add_patch(patch, *material, model.origin, level));
        model.meshes.iter().for_each(|mesh| layout.add_mesh(mesh, level));
        let map = &mut layout.map;
        for brush in &model.brushes {
            let first = map.brush_sides.len();
            for (plane, shader) in brush.bevelled(&level.planes) {
                map.brush_sides.push(bsp::BrushSide {
                    plane: planes.add(Plane { distance: -plane.height(model.origin), ..plane }),
                    shader,
                });
            }
            let shader = shader_with(map, brush.sides[0].material, brush.contents);
            map.brushes.push(bsp::Brush { sides: first..map.brush_sides.len(), shader });
        }
        let [mins, maxs] = [model.extent().min, model.extent().max].map(|corner| (corner - model.origin).as_vec3());
        map.models.push(bsp::Model {
            mins,
            maxs,
            surfaces: first_surface..map.surfaces.len(),
            brushes: first_brush..map.brushes.len(),
            hulls: None,
        });
    }
    if layout.charts.iter().map(|chart| chart.size.element_product()).sum::<usize>() > MAX_TEXELS {
        return Err(Fault::at(
            level.world().line,
            "the lightmaps would have over 16 million texels: give worldspawn a greater _lightmapscale",
        ));
    }
    layout.pack();
    add_fogs(&mut layout, level, space);
    add_leafs(&mut layout, level, space);
    let node = |&(plane, children)| bsp::Node {
        plane: planes.add(level.planes[plane]),
        children,
        mins: Vec3::ZERO,
        maxs: Vec3::ZERO,
    };
    layout.map.nodes = space.tree.nodes.iter().map(node).collect();
    measure(&mut layout.map, ROOT);
    layout.map.planes = planes.all;
    Ok(layout)
}

/// The entities that a game needs, with the size of the light grid's cells.
pub(crate) fn entity_text(level: &Level, grid: Vec3) -> temblor_text::BString {
    let mut world = level.world().clone();
    world.set("gridsize", format!("{} {} {}", grid.x, grid.y, grid.z));
    let kept = level.entities[1..]
        .iter()
        .filter(|entity| !entity.is("light") || world.number(&["_keeplights"]).is_some_and(|keep| keep != 0.0));
    let block = |entity: &crate::source::Entity| {
        let pairs = entity.keys.iter().filter(|(key, _)| !key.is_empty() && !key.starts_with(b"_tb_"));
        text!(
            "{\n",
            pairs.map(|(key, value)| text!("\"", key, "\" \"", value, "\"\n")).collect::<temblor_text::BString>(),
            "}\n"
        )
    };
    [&world].into_iter().chain(kept).map(block).collect()
}

/// Other tools expect each plane beside its opposite.
#[derive(Default)]
struct PlaneLump {
    all: Vec<bsp::Plane>,
    known: HashMap<[u32; 4], usize>,
}

impl PlaneLump {
    fn add(&mut self, plane: Plane) -> usize {
        if plane.normal[plane.normal.abs().max_position()] < 0.0 {
            return self.add(-plane) + 1;
        }
        let (normal, distance) = (plane.normal.as_vec3() + 0.0, plane.distance as f32 + 0.0);
        *self.known.entry(normal.extend(distance).to_array().map(f32::to_bits)).or_insert_with(|| {
            self.all
                .extend([bsp::Plane { normal, distance }, bsp::Plane { normal: -normal + 0.0, distance: -distance }]);
            self.all.len() - 2
        })
    }
}

/// A brush's contents are those of its shader, and may come from all its sides.
fn shader_with(map: &mut Bsp, material: usize, contents: Contents) -> usize {
    let wanted = bsp::Shader { contents, ..map.shaders[material].clone() };
    map.shaders.iter().position(|shader| shader.contents == contents && shader.name == wanted.name).unwrap_or_else(
        || {
            map.shaders.push(wanted);
            map.shaders.len() - 1
        },
    )
}

fn add_fogs(Layout { map, charts, .. }: &mut Layout, level: &Level, space: &Space) {
    for (fog, (number, brush)) in faces::fogs(level).enumerate() {
        let mut materials = brush.sides.iter().map(|side| &level.materials[side.material]);
        let shader =
            materials.find(|material| material.contents.contains(Contents::FOG)).map(|material| material.name.clone());
        let is_open = |plane: &Plane| {
            let mut sides = brush.sides.iter().filter(|side| level.planes[side.plane].normal == plane.normal);
            sides.any(|side| space.open_cluster_at(side.polygon.middle() + plane.normal, level).is_some())
        };
        let visible_side =
            brush.extent.sides().iter().rposition(is_open).map(|side| map.brushes[number].sides.start + side);
        map.fogs.push(bsp::Fog { shader: shader.unwrap_or_default(), brush: number, visible_side });
        // These cannot be cut, so they are in it as soon as a part is.
        for (surface, _) in
            map.surfaces.iter_mut().zip(&*charts).filter(|(_, chart)| !matches!(chart.form, Form::Flat { .. }))
        {
            let is_inside = |vertex: &bsp::Vertex| brush.holds(&level.planes, vertex.position.as_dvec3(), -1.0);
            surface.fog = surface.fog.or(map.vertices[surface.vertices.clone()].iter().any(is_inside).then_some(fog));
        }
    }
}

fn add_leafs(Layout { map, charts, .. }: &mut Layout, level: &Level, space: &Space) {
    let mut surfaces = vec![Vec::new(); space.tree.cells.len()];
    for number in map.models[0].surfaces.clone() {
        let points: Vec<DVec3> = map.vertices[map.surfaces[number].vertices.clone()]
            .iter()
            .map(|vertex| vertex.position.as_dvec3())
            .collect();
        let cells = match &charts[number].form {
            Form::Flat { polygon, plane, .. } => space
                .tree
                .pieces(ROOT, polygon.clone(), plane.normal, &level.planes)
                .into_iter()
                .map(|(cell, _)| cell)
                .collect(),
            Form::Curved(_) | Form::Loose => space.tree.cells_about(&points, &level.planes),
        };
        cells.into_iter().filter(|&cell| space.clusters[cell].is_some()).for_each(|cell| surfaces[cell].push(number));
    }
    for (number, cell) in space.tree.cells.iter().enumerate() {
        let (first_surface, first_brush) = (map.leaf_surfaces.len(), map.leaf_brushes.len());
        map.leaf_surfaces.extend(&surfaces[number]);
        map.leaf_brushes.extend(&space.brushes[number]);
        let extent = if cell.corners.is_empty() { Extent::of(&[DVec3::ZERO]) } else { Extent::of(&cell.corners) };
        map.leafs.push(bsp::Leaf {
            cluster: space.clusters[number],
            area: space.areas[number],
            mins: extent.min.floor().as_vec3(),
            maxs: extent.max.ceil().as_vec3(),
            surfaces: first_surface..map.leaf_surfaces.len(),
            brushes: first_brush..map.leaf_brushes.len(),
        });
    }
}

/// Gives each node the box around its leafs.
fn measure(map: &mut Bsp, child: Child) -> [Vec3; 2] {
    match child {
        Child::Leaf(leaf) => [map.leafs[leaf].mins, map.leafs[leaf].maxs],
        Child::Node(node) => {
            let [front, back] = map.nodes[node].children.map(|child| measure(map, child));
            (map.nodes[node].mins, map.nodes[node].maxs) = (front[0].min(back[0]), front[1].max(back[1]));
            [map.nodes[node].mins, map.nodes[node].maxs]
        }
    }
}
