//! Quake II maps: IBSP version 38.

mod brushes;

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use temblor_text::{BString, text};

use super::entities::Entity;
use super::faces::{self, Mapping, TextureInfo};
use super::looks::{self, MAX_FRAMES, Paint, Skin, Texture};
use super::tree::{self, Width};
use super::{Parsed, entities};
use crate::bsp::lump::Lumps;
use crate::bsp::{Bsp, BspError, Game, Leaf, Lump, MAX_AREAS, Model};
use crate::image::{EXTENSIONS, Indexed, Palette, Picture};
use crate::record::Record;
use crate::{Embedded, Neighbours};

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
const FRAMES_A_SECOND: f32 = 2.0;
const RIPPLE_TEXELS: f32 = 4.0;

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
    map.planes = tree::planes(&lumps)?;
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

    let (paints, infos) = paints(&infos, &entities[0], neighbours, &mut map.embedded);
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

fn paints(
    infos: &[Info],
    world: &Entity,
    neighbours: Neighbours,
    embedded: &mut Embedded,
) -> (Vec<Paint>, Vec<TextureInfo>) {
    let palette = Palette::find(Palette::QUAKE_2, neighbours, |warning| embedded.warn(warning));
    let missing = Texture::new(Vec2::splat(64.0), Skin::missing(embedded));
    let (mut paints, mut known, mut textures) = (Vec::new(), HashMap::new(), HashMap::new());
    let mut with_paint = |(number, info): (usize, &Info)| {
        let ring = std::iter::successors(Some(number), |&at| infos[at].next.filter(|&next| next != number));
        let names: Vec<_> = ring.take(MAX_FRAMES).map(|at| &infos[at].name).collect();
        let has = |flag: u32| info.flags & flag != 0;
        let key = if has(flag::SKY) { (Vec::new(), flag::SKY) } else { (names.clone(), info.flags & 0xf8) };
        let paint = *known.entry(key).or_insert_with(|| {
            paints.push(match () {
                () if has(flag::SKY) => sky(world, neighbours, embedded),
                () if has(flag::NO_DRAW) => Paint::Nothing,
                () => {
                    for &name in &names {
                        textures.entry(name).or_insert_with(|| {
                            texture(name, &palette, neighbours, embedded).unwrap_or(missing.clone())
                        });
                    }
                    Paint::Texture(Texture {
                        warp: has(flag::WARP).then_some(RIPPLE_TEXELS),
                        flow: if !has(flag::FLOWING) {
                            0.0
                        } else if has(flag::WARP) {
                            -0.5
                        } else {
                            -1.6
                        },
                        opacity: if has(flag::THIN) {
                            0.33
                        } else if has(flag::THICK) {
                            0.66
                        } else {
                            1.0
                        },
                        ..Texture::new(
                            textures[names[0]].size,
                            Skin::animated(names.iter().map(|name| &textures[name].skin), FRAMES_A_SECOND),
                        )
                    })
                }
            });
            paints.len() - 1
        });
        TextureInfo { mapping: info.mapping, paint, is_lit: !has(flag::SKY | flag::WARP | flag::NO_DRAW) }
    };
    let infos = infos.iter().enumerate().map(&mut with_paint).collect();
    (paints, infos)
}

/// A PNG, TGA or JPEG of the same name is drawn in place of a WAL, at the WAL's size.
fn texture(name: &BString, palette: &Palette, neighbours: Neighbours, embedded: &mut Embedded) -> Option<Texture> {
    let path = |extension: &str| text!("textures/", name, ".", extension);
    let wal = neighbours(&path("wal")).map(|file| Indexed::wal(&file).map(|indexed| indexed.picture(palette)));
    let wal = wal.and_then(|wal| wal.map_err(|cause| embedded.warn(format!("{}: {cause}", path("wal")))).ok());
    let decode = |extension: &str| Picture::decode(extension.as_bytes(), &neighbours(&path(extension))?).ok();
    let finer = ["png", "tga", "jpg"].into_iter().find_map(decode);
    let Some(size) =
        wal.as_ref().or(finer.as_ref()).map(|picture| Vec2::new(picture.width as f32, picture.height as f32))
    else {
        embedded.warn(format!("the texture {} is missing", path("wal")));
        return None;
    };
    Some(Texture::new(size, Skin::plain(finer.or(wal)?, embedded)))
}

fn sky(world: &Entity, neighbours: Neighbours, embedded: &mut Embedded) -> Paint {
    let prefix = text!("env/", world.get("sky").unwrap_or("unit1_".into()));
    if !has_sky_box(&prefix, neighbours) {
        embedded.warn(format!("the sky box {prefix}rt.tga is missing"));
    }
    let spin = world.vector("skyaxis").normalize_or(Vec3::Z) * world.number("skyrotate", 0.0);
    Paint::Sky(embedded.add_material(looks::sky_box(prefix, spin)))
}

pub(super) fn has_sky_box(prefix: &BString, neighbours: Neighbours) -> bool {
    EXTENSIONS.iter().any(|extension| neighbours(&text!(prefix, "rt.", *extension)).is_some())
}
