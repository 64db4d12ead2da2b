//! What a Quake II map's faces are painted with: files beside the map, which move as their flags say.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use temblor_text::{BString, text};

use super::{Info, flag};
use crate::image::{Indexed, Palette, Picture};
use crate::legacy::entities::Entity;
use crate::legacy::faces::TextureInfo;
use crate::legacy::looks::{self, MAX_FRAMES, Paint, Skin, Texture};
use crate::{Embedded, Neighbours};

const FRAMES_A_SECOND: f32 = 2.0;
const RIPPLE_TEXELS: f32 = 4.0;
/// The flags that change how a texture looks.
const LOOKS: u32 = flag::WARP | flag::THIN | flag::THICK | flag::FLOWING | flag::NO_DRAW;
/// The first row whose flags are all set counts.
const FLOWS: [(u32, f32); 2] = [(flag::FLOWING | flag::WARP, -0.5), (flag::FLOWING, -1.6)];
const OPACITIES: [(u32, f32); 2] = [(flag::THIN, 0.33), (flag::THICK, 0.66)];

pub(super) fn paints(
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
        let key = if has(flag::SKY) { (Vec::new(), flag::SKY) } else { (names.clone(), info.flags & LOOKS) };
        let paint = *known.entry(key).or_insert_with(|| {
            paints.push(if has(flag::SKY) {
                sky(world, neighbours, embedded)
            } else if has(flag::NO_DRAW) {
                Paint::Nothing
            } else {
                for &name in &names {
                    let load = || texture(name, &palette, neighbours, embedded).unwrap_or(missing.clone());
                    textures.entry(name).or_insert_with(load);
                }
                let skin = Skin::animated(names.iter().map(|name| &textures[name].skin), FRAMES_A_SECOND);
                Paint::Texture(with_flags(Texture::new(textures[names[0]].size, skin), info.flags))
            });
            paints.len() - 1
        });
        TextureInfo { mapping: info.mapping, paint, is_lit: !has(flag::SKY | flag::WARP | flag::NO_DRAW) }
    };
    let infos = infos.iter().enumerate().map(&mut with_paint).collect();
    (paints, infos)
}

fn with_flags(plain: Texture, flags: u32) -> Texture {
    let from = |table: [(u32, f32); 2]| table.into_iter().find(|&(all, _)| flags & all == all).map(|(_, value)| value);
    Texture {
        warp: (flags & flag::WARP != 0).then_some(RIPPLE_TEXELS),
        flow: from(FLOWS).unwrap_or(plain.flow),
        opacity: from(OPACITIES).unwrap_or(plain.opacity),
        ..plain
    }
}

/// A PNG, TGA or JPEG of the same name is drawn in place of a WAL, at the WAL's size.
fn texture(name: &BString, palette: &Palette, neighbours: Neighbours, embedded: &mut Embedded) -> Option<Texture> {
    if !embedded.has_room() {
        return None;
    }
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
    if !looks::has_sky_box(&prefix, neighbours) {
        embedded.warn(format!("the sky box {prefix}rt.tga is missing"));
    }
    let spin = world.vector("skyaxis").normalize_or(Vec3::Z) * world.number("skyrotate", 0.0);
    Paint::Sky(embedded.add_material(looks::sky_box(prefix, spin)))
}
