//! Quake II maps: IBSP version 38.

mod brushes;
mod textures;

use temblor_text::BString;

use super::faces::{self, Mapping};
use super::tree::{self, Width};
use super::{Parsed, entities};
use crate::Neighbours;
use crate::bsp::lump::Lumps;
use crate::bsp::{Bsp, BspError, Game, Leaf, Lump, MAX_AREAS, Model};
use crate::record::Record;

const LUMPS: [(Lump, usize); 19] = [
    (Lump::Entities, 1),
    (Lump::Planes, 20),
    (Lump::Vertices, 12),
    (Lump::Visibility, 1),
    (Lump::Nodes, 28),
    (Lump::TextureInfo, 76),
    (Lump::Faces, 20),
    (Lump::Lighting, 1),
    (Lump::Leafs, 28),
    (Lump::LeafSurfaces, 2),
    (Lump::LeafBrushes, 2),
    (Lump::Edges, 4),
    (Lump::FaceEdges, 4),
    (Lump::Models, 48),
    (Lump::Brushes, 12),
    (Lump::BrushSides, 4),
    (Lump::Unused, 1),
    (Lump::Areas, 8),
    (Lump::AreaPortals, 8),
];

/// The flags of the texture info.
mod flag {
    pub(super) const SLICK: u32 = 0x2;
    pub(super) const SKY: u32 = 0x4;
    pub(super) const WARP: u32 = 0x8;
    pub(super) const THIN: u32 = 0x10;
    pub(super) const THICK: u32 = 0x20;
    pub(super) const FLOWING: u32 = 0x40;
    pub(super) const NO_DRAW: u32 = 0x80;
}

/// A record of the texture info.
struct Info {
    mapping: Mapping,
    flags: u32,
    name: BString,
    /// The next frame's record.
    next: Option<usize>,
}

pub(super) fn parse(file: &[u8], mut map: Bsp, neighbours: Neighbours) -> Result<Parsed, BspError> {
    let lumps = Lumps::find(file, 8, &LUMPS)?;
    lumps.require([Lump::Nodes, Lump::Leafs, Lump::Models])?;
    let entities = entities::parse(lumps.bytes(Lump::Entities))?;
    map.planes = lumps.planes()?;
    map.nodes = tree::nodes(&lumps, Width::Long, Width::Short)?;
    map.leaf_surfaces = lumps.read(Lump::LeafSurfaces, |fields| Width::Short.index(fields, "face", Lump::Faces))?;
    map.leaf_brushes = lumps.read(Lump::LeafBrushes, |fields| Width::Short.index(fields, "brush", Lump::Brushes))?;
    map.visibility = visibility(lumps.bytes(Lump::Visibility))?;
    let clusters = map.visibility.as_ref().map_or(usize::from(u16::MAX), |table| table.clusters());
    map.leafs = lumps.read(Lump::Leafs, |fields| {
        let (_contents, cluster, area) = (fields.raw.u32(), fields.raw.u16(), fields.raw.u16());
        let cluster = (cluster != u16::MAX).then(|| fields.below("cluster", cluster.into(), clusters)).transpose()?;
        let area = Some(fields.below("area", area.into(), MAX_AREAS)?).filter(|&area| area != 0);
        let (mins, maxs) = (Width::Short.corner(fields)?, Width::Short.corner(fields)?);
        let surfaces = Width::Short.run(fields, "faces", Lump::LeafSurfaces)?;
        Ok(Leaf {
            cluster,
            area,
            mins,
            maxs,
            surfaces,
            brushes: Width::Short.run(fields, "brushes", Lump::LeafBrushes)?,
        })
    })?;
    let mut roots = Vec::new();
    map.models = lumps.read(Lump::Models, |fields| {
        let ([mins, maxs, _origin], root) =
            ([fields.point("mins")?, fields.point("maxs")?, fields.raw.vec3()], fields.raw.i32());
        roots.push(fields.child(root)?);
        Ok(Model { mins, maxs, surfaces: fields.range("faces", Lump::Faces)?, brushes: 0..0, hulls: None })
    })?;

    let infos = lumps.read(Lump::TextureInfo, |fields| {
        let (mapping, flags, _light) = (Mapping::read(fields), fields.raw.u32(), fields.raw.i32());
        let name = fields.raw.name(32).to_ascii_lowercase().into();
        let next = fields.optional("next frame", lumps.count(Lump::TextureInfo))?.filter(|&next| next != 0);
        Ok(Info { mapping, flags, name, next })
    })?;
    brushes::read(&lumps, &infos, &roots, &mut map)?;
    tree::plant(&mut map, roots[0])?;

    let (paints, infos) = textures::paints(&infos, &entities[0], neighbours, &mut map.embedded);
    let faces = faces::read(&lumps, Width::Short, &map.planes, &infos)?;
    let (light, portals, world_faces) =
        (lumps.bytes(Lump::Lighting).to_vec(), portals(&lumps)?, map.models[0].surfaces.clone());
    Ok(Parsed { game: Game::Quake2, map, entities, faces, world_faces, paints, light, portals })
}

fn visibility(lump: &[u8]) -> Result<Option<crate::bsp::Visibility>, BspError> {
    let mut header = Record(lump);
    let clusters = header.u32() as usize;
    if clusters > header.0.len() / 8 {
        return Err(Lump::Visibility.error(format_args!("{} bytes cannot list {clusters} clusters", lump.len())));
    }
    let offsets: Vec<_> = (0..clusters).map(|_| [header.i32(), header.i32()][0].try_into().ok()).collect();
    tree::visibility(lump, &offsets)
}

fn portals(lumps: &Lumps) -> Result<Vec<(i32, [usize; 2])>, BspError> {
    let ways = lumps.read(Lump::AreaPortals, |fields| {
        let (number, other) = (fields.raw.i32(), fields.raw.i32());
        Ok((number, fields.below("other area", other, MAX_AREAS)?))
    })?;
    let areas = lumps.read(Lump::Areas, |fields| {
        let (count, first) = (fields.raw.i32(), fields.raw.i32());
        fields.run("portals", first, count, Lump::AreaPortals)
    })?;
    let of_area = |(area, run): (usize, std::ops::Range<usize>)| {
        ways[run].iter().map(move |&(number, other)| (number, [area, other]))
    };
    Ok(areas.into_iter().take(MAX_AREAS).enumerate().flat_map(of_area).take(2 * ways.len()).collect())
}
