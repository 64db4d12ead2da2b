//! From faces to surfaces.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Vec2, Vec3};
use temblor_abi::{Bounds, Contents, SurfaceFlags};
use temblor_text::BString;

use super::Parsed;
use super::atlas::{self, Atlas, Slot};
use super::faces::MAX_CORNERS;
use super::light::Lights;
use super::looks::{self, Light, Paint};
use super::subdivide::subdivide;
use crate::bsp::limits::Budget;
use crate::bsp::{Bsp, BspError, Lighting, Lump, Shader, Shape, Surface, Vertex};

/// Units between the vertices of a liquid, which ripple one by one.
const RIPPLE_CELL: f32 = 32.0;
/// The same where light is at the vertices: as close as its samples.
const LIGHT_CELL: f32 = 16.0;

/// What a map is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    World,
    /// A box of health or ammunition. The lightmaps are the world's, so its light goes to its vertices.
    Model,
}

/// Makes the surfaces and the lightmaps, and has leafs and models name those in place of faces.
pub(super) fn build(
    Parsed { map, faces, paints, light, .. }: &mut Parsed,
    lights: &Lights,
    purpose: Purpose,
) -> Result<(), BspError> {
    let (mut atlas, mut slots) = (Atlas::default(), vec![None; faces.len()]);
    let mut blocks: Vec<_> =
        lights.0.iter().enumerate().filter_map(|(number, block)| Some((number, (*block)?))).collect();
    blocks.sort_by_key(|(_, block)| std::cmp::Reverse(block.size.y));
    for (number, block) in blocks.into_iter().filter(|_| purpose == Purpose::World) {
        slots[number] = Some(atlas.add(&block, &faces[number], light));
    }
    let darkness = atlas.add_darkness();

    let mask = map.embedded.add_material(looks::sky_mask());
    let (mask, mut shaders) = (add_shader(map, mask), HashMap::new());
    let (mut starts, mut budget) = (vec![0], Budget::new(MAX_CORNERS, "corners"));
    for (number, face) in faces.iter().enumerate() {
        let (block, slot): (_, Slot) = (lights.0[number], slots[number].unwrap_or(darkness));
        let shape = Shape::Planar { normal: face.normal };
        let vertex = |position| Vertex {
            position,
            texture: Vec2::ZERO,
            lightmap: Vec2::ZERO,
            normal: face.normal,
            color: [255; 4],
        };
        match &paints[face.paint] {
            _ if face.corners.len() < 3 => {}
            Paint::Nothing => {}
            Paint::Sky(material) => {
                let sky =
                    *shaders.entry((face.paint, Light::Full)).or_insert_with(|| add_shader(map, material.clone()));
                for shader in [sky, mask] {
                    budget.spend(face.corners.len(), Lump::Faces)?;
                    add_surface(map, shader, Lighting::White, shape, std::slice::from_ref(&face.corners), vertex);
                }
            }
            Paint::Texture(texture) => {
                let (source, lighting) = match (purpose, face.styles.as_slice()) {
                    _ if !face.is_lit || light.is_empty() || texture.opacity < 1.0 => (Light::Full, Lighting::White),
                    (Purpose::Model, _) => (Light::Vertex, Lighting::Vertex),
                    (Purpose::World, styles) if block.is_none() || styles == [0] => {
                        (Light::Lightmap, Lighting::Lightmap(slot.page))
                    }
                    (Purpose::World, styles) => (
                        Light::Lightmap,
                        Lighting::Styled { page: slot.page, styles: styles.iter().copied().collect() },
                    ),
                };
                let shader = *shaders.entry((face.paint, source)).or_insert_with(|| {
                    let material = texture.material(source, &mut map.embedded);
                    add_shader(map, material)
                });
                budget.spend(face.corners.len(), Lump::Faces)?;
                let pieces = match texture.warp {
                    Some(_) => subdivide(&face.corners, RIPPLE_CELL, &mut budget)?,
                    None if source == Light::Vertex => subdivide(&face.corners, LIGHT_CELL, &mut budget)?,
                    None => vec![face.corners.clone()],
                };
                let light_at = |position| block.map_or(Vec3::ZERO, |block| block.light_at(face, light, &[], position));
                add_surface(map, shader, lighting, shape, &pieces, |position| Vertex {
                    texture: Some(face.mapping.at(position) / texture.size)
                        .filter(|at| at.is_finite())
                        .unwrap_or_default(),
                    lightmap: slot.coordinates(block.map_or(Vec2::ZERO, |block| block.place(face, position))),
                    color: if source == Light::Vertex {
                        light_at(position).as_u8vec3().extend(255).to_array()
                    } else {
                        [255; 4]
                    },
                    ..vertex(position)
                });
            }
        }
        starts.push(map.surfaces.len());
    }
    (map.lightmaps, map.lightmap_side, map.lightmap_scale) = (atlas.pages, atlas::SIDE, 1);

    map.models.iter_mut().for_each(|model| model.surfaces = starts[model.surfaces.start]..starts[model.surfaces.end]);
    let mut marks = vec![0];
    for face in std::mem::take(&mut map.leaf_surfaces) {
        map.leaf_surfaces.extend(starts[face]..starts[face + 1]);
        marks.push(map.leaf_surfaces.len());
    }
    map.leafs.iter_mut().for_each(|leaf| leaf.surfaces = marks[leaf.surfaces.start]..marks[leaf.surfaces.end]);
    Ok(())
}

/// Four walls of light that fade upwards.
pub(super) fn add_glow(map: &mut Bsp, Bounds { min, max }: Bounds) -> Range<usize> {
    let material = map.embedded.add_material(looks::glow());
    let (shader, feet) = (add_shader(map, material), [min, min.with_x(max.x), max.with_z(min.z), min.with_y(max.y)]);
    let wall = |side: usize| {
        vec![feet[side], feet[side].with_z(max.z), feet[(side + 1) % 4].with_z(max.z), feet[(side + 1) % 4]]
    };
    add_surface(map, shader, Lighting::Vertex, Shape::Soup, &[0, 1, 2, 3].map(wall), |position| {
        let color = if position.z == min.z { [20, 40, 63, 255] } else { [0, 0, 0, 255] };
        Vertex { position, texture: Vec2::ZERO, lightmap: Vec2::ZERO, normal: Vec3::Z, color }
    });
    map.surfaces.len() - 1..map.surfaces.len()
}

fn add_shader(map: &mut Bsp, name: BString) -> usize {
    map.shaders.push(Shader { name, surface_flags: SurfaceFlags::empty(), contents: Contents::empty() });
    map.shaders.len() - 1
}

fn add_surface(
    map: &mut Bsp,
    shader: usize,
    lighting: Lighting,
    shape: Shape,
    pieces: &[Vec<Vec3>],
    vertex: impl Fn(Vec3) -> Vertex,
) {
    let (first_vertex, first_index) = (map.vertices.len(), map.indexes.len());
    for piece in pieces {
        let first = (map.vertices.len() - first_vertex) as u32;
        map.vertices.extend(piece.iter().map(|&corner| vertex(corner)));
        map.indexes.extend((2..piece.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }
    let (vertices, indexes) = (first_vertex..map.vertices.len(), first_index..map.indexes.len());
    map.surfaces.push(Surface { shader, fog: None, lighting, vertices, indexes, shape });
}
