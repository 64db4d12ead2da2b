//! Quake and Quake II maps, converted into the [`Bsp`] that a Quake III map is read into.
//!
//! Nothing after this knows a second format. Faces become surfaces with materials and lightmap pages, a light grid is
//! made from the floors, and the entity text is rewritten for the stock game.

mod areas;
mod atlas;
mod entities;
mod faces;
mod light;
mod light_grid;
pub(crate) mod looks;
mod quake;
mod quake2;
mod subdivide;
mod surfaces;
mod tree;

use glam::Vec3;
use temblor_abi::{Bounds, Contents, SurfaceFlags};

use crate::bsp::{self, Bsp, BspError, Game};
use crate::{Embedded, Neighbours};
use entities::{Entity, Solidity};
use faces::Face;
use looks::Paint;
pub(crate) use surfaces::Purpose;

/// What both games' files come to, before anything is made of their faces.
struct Parsed {
    game: Game,
    /// With its tree, planes, visibility and collision. Its leafs and models still name faces, not surfaces.
    map: Bsp,
    entities: Vec<Entity>,
    faces: Vec<Face>,
    /// Those that are not an entity's.
    world_faces: std::ops::Range<usize>,
    /// What faces are painted with.
    paints: Vec<Paint>,
    /// Three bytes for each sample.
    light: Vec<u8>,
    /// For each area portal, its number and the areas that it joins.
    portals: Vec<(i32, [usize; 2])>,
}

pub(crate) fn convert(
    game: Game,
    file: &[u8],
    path: &[u8],
    neighbours: Neighbours,
    purpose: Purpose,
) -> Result<Bsp, BspError> {
    let blank = Bsp { checksum: crate::block_checksum(file), embedded: Embedded::of(file), game, ..Bsp::default() };
    let mut parsed = match game {
        Game::Quake2 => quake2::parse(file, blank, neighbours)?,
        _ => quake::parse(file, blank, path, neighbours)?,
    };
    let lights = light::Lights::new(&parsed)?;
    surfaces::build(&mut parsed, &lights, purpose)?;
    if purpose == Purpose::Model {
        return Ok(parsed.map);
    }

    parsed.map.light_styles = light::styles(game, &parsed.entities);
    let cell = light_grid::build(&mut parsed, &lights);
    let mut rewritten = entities::rewrite(game, &parsed.entities, &parsed.map.models, neighbours);
    areas::join_unguarded(&mut parsed, &rewritten.doors_of_portals);
    rewritten.entities[0].set("gridsize", cell);

    let mut map = parsed.map;
    let stored = std::mem::take(&mut map.models);
    for part in &rewritten.parts {
        let empty =
            bsp::Model { mins: part.bounds.min, maxs: part.bounds.max, surfaces: 0..0, brushes: 0..0, hulls: None };
        let own = part.source.map_or(empty.clone(), |number| stored[number].clone());
        let model = match part.solidity {
            Solidity::Own => own,
            Solidity::None => bsp::Model { surfaces: own.surfaces, ..empty },
            Solidity::Box(contents) => bsp::Model { brushes: add_box(&mut map, part.bounds, contents), ..empty },
            Solidity::Glow => bsp::Model { surfaces: surfaces::add_glow(&mut map, part.bounds), ..empty },
        };
        map.models.push(model);
    }
    map.entities = entities::text(&rewritten.entities);
    map.left_out = rewritten.left_out;
    Ok(map)
}

/// The numbers of the new brush, which is the last.
fn add_box(map: &mut Bsp, Bounds { min, max }: Bounds, contents: Contents) -> std::ops::Range<usize> {
    let (shader, first) = (map.shaders.len(), map.brush_sides.len());
    map.shaders.push(bsp::Shader { name: "".into(), surface_flags: SurfaceFlags::NO_DRAW, contents });
    for (axis, normal) in Vec3::AXES.into_iter().enumerate() {
        for (normal, distance) in [(-normal, -min[axis]), (normal, max[axis])] {
            map.brush_sides.push(bsp::BrushSide { plane: map.planes.len(), shader });
            map.planes.push(bsp::Plane { normal, distance });
        }
    }
    map.brushes.push(bsp::Brush { sides: first..map.brush_sides.len(), shader });
    map.brushes.len() - 1..map.brushes.len()
}
