//! Turns a parsed map into a [`World`], registering its materials, mesh and lightmaps.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::{Bounds, SurfaceFlags};
use temblor_formats::bsp::{self, Bsp, Child, Shape};
use temblor_formats::material::FogLook;
use temblor_formats::patch;
use temblor_renderer::{Fog, MaterialId, Options, OwnedMesh, Plane, Rgba, Span, Vertex};
use temblor_text::{BStr, ByteSlice, Tokens, number};

use super::{Flare, LightGrid, Surface, SurfaceShape, World, brightened, walk_leafs};
use crate::SceneError;
use crate::assets::{Assets, Lighting, LightmapData, Material, Materials, Upload};
use crate::geometry::{bounds_of, flipped, half_size};

/// Surfaces may share their vertices, so a small file can describe more than memory holds.
const MAX_VERTICES: usize = 1 << 25;
const MOST_PATCH_VERTICES: usize = 65 * 65;

impl World {
    pub(crate) fn build(name: &BStr, map: Arc<Bsp>, assets: &mut Assets) -> Result<Self, SceneError> {
        let size = |surface: &bsp::Surface| match surface.shape {
            Shape::Patch { .. } => MOST_PATCH_VERTICES,
            _ => surface.vertices.len().max(surface.indexes.len() / 3),
        };
        if map.surfaces.iter().map(size).sum::<usize>() > MAX_VERTICES {
            return Err(SceneError::WorldTooLarge { name: name.into() });
        }
        assets.adopt(&map.embedded);
        // Materials of equal sort are drawn in the order of their making: fogs first, then surfaces.
        let fogs = map.fogs.iter().map(|fog| fog_volume(&map, fog, assets)).collect();
        let mut drawn = surface_materials(name, &map, assets);
        let ranks = walk_order(&map);
        drawn.sort_by_key(|&(number, material)| {
            (assets.materials[material].sort.to_bits(), material, map.surfaces[number].fog, ranks[number])
        });

        let patches = patch::tessellate(&map);
        let (mut mesh, mut surfaces) = (OwnedMesh::default(), Vec::with_capacity(drawn.len()));
        let mut places = vec![None; map.surfaces.len()];
        for (number, id) in drawn {
            let (source, material) = (&map.surfaces[number], (id, &assets.materials[id]));
            places[number] = Some(surfaces.len() as u32);
            let surface = match patches.get(&number) {
                Some(grid) => add_surface(&mut mesh, source, material, &grid.vertices, grid.triangles().flatten()),
                None => {
                    let indexes = map.indexes[source.indexes.clone()].iter().copied();
                    add_surface(&mut mesh, source, material, &map.vertices[source.vertices.clone()], indexes)
                }
            };
            surfaces.push(Surface { rank: ranks[number].try_into().unwrap_or(u16::MAX), ..surface });
        }
        let mesh = Arc::new(mesh);
        let mesh_id = assets.uploads.add_mesh(mesh.clone());
        assets.uploads.add(Upload::Lightmaps(Arc::new(lightmaps(&map))));

        let mut grid_cell = LightGrid::DEFAULT_CELL;
        for (key, value) in worldspawn(&map) {
            if key.eq_ignore_ascii_case(b"gridsize") {
                grid_cell = number::floats(value).into();
            } else if key.to_ascii_lowercase().starts_with(b"remapshader")
                && let Some((old, new)) = value.split_once_str(";")
            {
                assets.remap_material(old, new, 0.0);
            }
        }
        let flares = map.surfaces.iter().filter_map(flare).collect();
        Ok(Self { light_grid: LightGrid::new(&map, grid_cell), map, mesh, mesh_id, surfaces, places, fogs, flares })
    }
}

fn worldspawn(map: &Bsp) -> impl Iterator<Item = (&BStr, &BStr)> {
    let mut tokens = Tokens::new(&map.entities).skip(1).take_while(|&token| token != "}");
    std::iter::from_fn(move || tokens.next().zip(tokens.next()))
}

fn lightmaps(map: &Bsp) -> LightmapData {
    let (stored, side) = (map.lightmaps.iter().flatten(), map.lightmap_side as u32);
    let opaque = stored.clone().map(|&[red, green, blue]| [red, green, blue, 255]);
    match map.lightmap_scale {
        1 => LightmapData { side, texels: opaque.collect(), excess: stored.map(|_| 0).collect() },
        _ => LightmapData {
            side,
            texels: opaque.map(lit).collect(),
            excess: stored.map(|texel| excess(texel)).collect(),
        },
    }
}

fn lit([red, green, blue, alpha]: Rgba) -> Rgba {
    let [red, green, blue] =
        brightened([red, green, blue], &Options::default()).to_array().map(|channel| channel as u8);
    [red, green, blue, alpha]
}

/// What [`brightened`] takes from a colour to make it fit, in 85ths of what it leaves.
fn excess(light: &[u8]) -> u8 {
    let greatest = 4 * u32::from(light.iter().copied().fold(0, u8::max));
    (greatest.saturating_sub(255) / 3) as u8
}

fn flare(surface: &bsp::Surface) -> Option<Flare> {
    let Shape::Flare { origin, color, normal } = surface.shape else { return None };
    Some(Flare { origin, normal, color, fog: surface.fog })
}

fn fog_volume(map: &Bsp, fog: &bsp::Fog, assets: &mut Assets) -> (Fog, Bounds) {
    let material = assets.material(&fog.shader, Lighting::Model);
    let look = material.and_then(|material| assets.materials[material].fog);
    let FogLook { color, opaque_depth } = look.unwrap_or(FogLook { color: Vec3::ZERO, opaque_depth: 0.0 });
    let side = |side: usize| {
        let bsp::Plane { normal, distance } = map.planes[map.brush_sides[side].plane];
        Plane { normal, distance }
    };
    let axial: [f32; 6] = std::array::from_fn(|number| side(map.brushes[fog.brush].sides.start + number).distance);
    let bounds = Bounds::new(-Vec3::new(axial[0], axial[2], axial[4]), Vec3::new(axial[1], axial[3], axial[5]));
    let surface = fog.visible_side.map_or(Plane::EVERYWHERE, |visible| flipped(side(visible)));
    (Fog { color, opaque_depth: opaque_depth.max(1.0), surface }, bounds)
}

/// The number and material of each surface that is drawn.
fn surface_materials(name: &BStr, map: &Bsp, assets: &mut Assets) -> Vec<(usize, MaterialId)> {
    let is_drawn = |surface: &bsp::Surface| match surface.shape {
        Shape::Patch { .. } => !map.shaders[surface.shader].surface_flags.contains(SurfaceFlags::NO_DRAW),
        _ => !surface.indexes.is_empty(),
    };
    let mut missing = HashSet::new();
    let resolve = |(number, surface): (usize, &bsp::Surface)| {
        let lighting = match surface.lighting {
            bsp::Lighting::Lightmap(_) => Lighting::Lightmap,
            bsp::Lighting::Styled { styles, .. } => Lighting::Styled(styles.len() as u8),
            bsp::Lighting::Vertex => Lighting::Vertex,
            bsp::Lighting::White => Lighting::White,
            bsp::Lighting::None => Lighting::Model,
        };
        let shader = &map.shaders[surface.shader].name;
        let material = assets.material(shader, lighting);
        if material.is_none() && missing.insert(surface.shader) {
            log::warn!("{name}: the material {shader} is missing");
        }
        (number, material.unwrap_or(Materials::DEFAULT))
    };
    map.surfaces.iter().enumerate().filter(|(_, surface)| is_drawn(surface)).map(resolve).collect()
}

/// When a walk of the tree first meets each surface. Those seen together then tend to lie together in the mesh.
fn walk_order(map: &Bsp) -> Vec<usize> {
    let (mut ranks, mut met) = (vec![usize::MAX; map.surfaces.len()], 0);
    walk_leafs(map, Child::Node(0), &|_| true, &mut |leaf| {
        for &surface in &map.leaf_surfaces[map.leafs[leaf].surfaces.clone()] {
            if ranks[surface] == usize::MAX {
                (ranks[surface], met) = (met, met + 1);
            }
        }
    });
    ranks
}

fn add_surface(
    mesh: &mut OwnedMesh,
    source: &bsp::Surface,
    (id, material): (MaterialId, &Material),
    vertices: &[bsp::Vertex],
    indexes: impl Iterator<Item = u32>,
) -> Surface {
    let (first_vertex, first_index) = (mesh.vertices.len(), mesh.indexes.len());
    let (page, styles) = match &source.lighting {
        bsp::Lighting::Lightmap(page) => (*page, [].as_slice()),
        bsp::Lighting::Styled { page, styles } => (*page, &styles[..]),
        _ => (0, [].as_slice()),
    };
    mesh.vertices.extend(vertices.iter().map(|vertex| Vertex {
        position: vertex.position,
        normal: if let Shape::Planar { normal } = source.shape { normal } else { vertex.normal },
        texture: vertex.texture,
        lightmap: vertex.lightmap,
        color: lit(vertex.color),
        light_styles: std::array::from_fn(|layer| styles.get(layer).copied().unwrap_or(0)),
        lightmap_page: page as u32,
    }));
    mesh.excess.extend(vertices.iter().map(|vertex| excess(&vertex.color[..3])));
    mesh.indexes.extend(indexes.map(|index| index + first_vertex as u32));

    let shape = match source.shape {
        Shape::Planar { normal } if normal != Vec3::ZERO => {
            SurfaceShape::Planar(Plane::through(vertices[0].position, normal))
        }
        Shape::Patch { .. } => SurfaceShape::Curved,
        _ => SurfaceShape::Loose,
    };
    let bounds = bounds_of(vertices.iter().map(|vertex| vertex.position));
    let swing = if material.reshape.is_some() { half_size(bounds).length() } else { 0.0 };
    Surface {
        material: id,
        fog: source.fog.map(|fog| fog as u32),
        vertices: first_vertex..mesh.vertices.len(),
        indexes: Span::from(first_index..mesh.indexes.len()),
        bounds: bounds.grown(material.reach + swing),
        shape,
        rank: 0,
        cull: material.cull,
        takes_marks: !material.surface.no_marks,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_map_lacks_the_materials_that_the_reference_engine_lacks() {
        let mut assets = Assets::new(temblor_fixtures::files(), false);
        for row in temblor_fixtures::map_census().rows() {
            assets.begin_level(temblor_fixtures::files());
            let world =
                World::build(row["map"].into(), Arc::new(temblor_fixtures::map(row["map"])), &mut assets).unwrap();
            let drawn =
                world.map.surfaces.iter().zip(&world.places).filter_map(|(source, place)| Some((source, (*place)?)));
            let missing: BTreeSet<_> = drawn
                .filter(|&(_, place)| world.surfaces[place as usize].material == Materials::DEFAULT)
                .map(|(source, _)| world.map.shaders[source.shader].name.to_string().to_lowercase())
                .collect();
            let never_drawn = ["-", "textures/common/caulk", "textures/common/botclip"];
            let listed = row["missing_textures"].split(',').chain(row["failed_shaders"].split(','));
            let expected: BTreeSet<_> = listed.filter(|name| !never_drawn.contains(name)).map(String::from).collect();
            assert_eq!(missing, expected, "{}", row["map"]);
            assert!(world.light_grid.is_some(), "{}", row["map"]);
        }
    }
}
