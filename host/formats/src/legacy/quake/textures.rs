//! The textures within a Quake map. Their names say what they do.

use std::cell::LazyCell;

use glam::{Vec2, Vec3};
use temblor_text::{BString, ByteSlice, text};

use crate::bsp::limits::Budget;
use crate::bsp::{BspError, Lump};
use crate::embedded::MAX_TEXELS;
use crate::image::{Indexed, Palette, Wad};
use crate::legacy::entities::Entity;
use crate::legacy::looks::{self, Paint, Skin, Texture};
use crate::record::Record;
use crate::{Embedded, Neighbours};

const MAX_TEXTURES: usize = 8192;
const FRAMES_A_SECOND: f32 = 5.0;
const RIPPLE_TEXELS: f32 = 8.0;
const NEVER_SEEN: [&str; 5] = ["trigger", "clip", "skip", "hint", "hintskip"];

/// A paint for each texture, and after them one for a texture that is missing.
pub(super) fn read(
    lump: &[u8],
    world: &Entity,
    neighbours: Neighbours,
    embedded: &mut Embedded,
) -> Result<Vec<Paint>, BspError> {
    let mut directory = Record(lump);
    let count = directory.u32() as usize;
    Budget::new(MAX_TEXTURES, "textures").spend(count, Lump::Textures)?;
    if count > directory.0.len() / 4 {
        return Err(Lump::Textures.error(format_args!("{} bytes cannot list {count} textures", lump.len())));
    }
    let palette = Palette::find(Palette::QUAKE, neighbours, |warning| embedded.warn(warning));
    let missing = Texture::new(Vec2::splat(64.0), Skin::missing(embedded));
    let wad_files = LazyCell::new(|| wads(world, neighbours));
    let wads = LazyCell::new(|| wad_files.iter().filter_map(|file| Wad::parse(file).ok()).collect::<Vec<_>>());
    let sky_box =
        world.get("sky").map(|name| text!("gfx/env/", name)).filter(|prefix| looks::has_sky_box(prefix, neighbours));

    let (mut named, mut budget) = (Vec::new(), Budget::new(MAX_TEXELS, "texels"));
    for record in 0..count {
        let Ok(offset) = usize::try_from(directory.i32()) else {
            named.push((BString::default(), Paint::Texture(missing.clone())));
            continue;
        };
        let fault = |problem: String| BspError::Field { lump: Lump::Textures, record, field: "texture", problem };
        let bytes = lump.get(offset..).filter(|bytes| bytes.len() >= 40);
        let bytes = bytes.ok_or_else(|| fault(format!("starts at {offset}, but there are {} bytes", lump.len())))?;
        let mut header = Record(bytes);
        let name = BString::from(header.name(16).to_ascii_lowercase());
        let (size, is_inside) = (Vec2::new(header.u32() as f32, header.u32() as f32).max(Vec2::ONE), header.u32() != 0);
        let indexed = match is_inside {
            true => Some(Indexed::mip_texture(bytes).map_err(|cause| fault(format!("{name}: {cause}")))?),
            false => wads.iter().find_map(|wad| wad.find(&name)).map(|image| image.indexed),
        };
        budget.spend(indexed.map_or(0, |indexed| indexed.indexes.len()), Lump::Textures)?;
        let paint = match (name.as_slice(), indexed) {
            (name, _) if NEVER_SEEN.iter().any(|hidden| hidden.as_bytes() == name) => Paint::Nothing,
            ([b's', b'k', b'y', ..], _) if let Some(prefix) = &sky_box => {
                Paint::Sky(embedded.add_material(looks::sky_box(prefix.clone(), Vec3::ZERO)))
            }
            (_, None) => {
                embedded.warn(format!("the texture {name} is missing"));
                Paint::Texture(Texture { size, ..missing.clone() })
            }
            ([b's', b'k', b'y', ..], Some(indexed)) => {
                let script = looks::layered_sky(indexed, &palette, embedded);
                Paint::Sky(embedded.add_material(script))
            }
            ([b'*', liquid @ ..], Some(indexed)) => {
                let skin = Skin::plain(indexed.picture(&palette), embedded);
                // A liquid repeats every 64 texels, whatever its image's size.
                let size = Vec2::splat(64.0);
                Paint::Texture(Texture {
                    warp: Some(RIPPLE_TEXELS),
                    opacity: opacity(liquid, world),
                    ..Texture::new(size, skin)
                })
            }
            (name, Some(indexed)) => {
                Paint::Texture(Texture::new(size, Skin::glowing(indexed, &palette, name.starts_with(b"{"), embedded)))
            }
        };
        named.push((name, paint));
    }
    Ok(named.iter().map(|(name, paint)| animated(name, paint, &named)).chain([Paint::Texture(missing)]).collect())
}

/// Water is clear only where the map says that it was compiled for that.
fn opacity(liquid: &[u8], world: &Entity) -> f32 {
    let key = [("lava", "lavaalpha"), ("slime", "slimealpha"), ("tele", "telealpha")]
        .into_iter()
        .find(|(start, _)| liquid.starts_with_str(start));
    let key = key.map_or("wateralpha", |(_, key)| key);
    world.number(key, world.number(&format!("_{key}"), 1.0)).clamp(0.0, 1.0)
}

/// `+0x` to `+9x` show in turn, and `+ax` to `+jx` are their alternates, or the other way round.
fn animated(name: &[u8], paint: &Paint, all: &[(BString, Paint)]) -> Paint {
    let ([b'+', frame, rest @ ..], Paint::Texture(texture)) = (name, paint) else { return paint.clone() };
    let set = |first: u8| {
        let skin = |frame: u8| {
            all.iter().find_map(|(name, paint)| match (name.as_slice(), paint) {
                ([b'+', own, other @ ..], Paint::Texture(texture)) if *own == frame && other == rest => {
                    Some(&texture.skin)
                }
                _ => None,
            })
        };
        let skins: Vec<_> = (first..first + 10).filter_map(skin).collect();
        (!skins.is_empty()).then(|| Skin::animated(skins.into_iter(), FRAMES_A_SECOND))
    };
    let [own, alternate] = if frame.is_ascii_digit() { [b'0', b'a'] } else { [b'a', b'0'] }.map(set);
    Paint::Texture(Texture { skin: own.unwrap_or_else(|| texture.skin.clone()), alternate, ..texture.clone() })
}

/// The key holds paths on the author's machine, so only their last parts count.
fn wads(world: &Entity, neighbours: Neighbours) -> Vec<Vec<u8>> {
    const MOST: usize = 16;
    let names = world
        .get("wad")
        .unwrap_or_default()
        .split_str(";")
        .filter_map(|path| path.rsplit(|byte| b"/\\".contains(byte)).next());
    names
        .take(MOST)
        .filter_map(|name| {
            ["", "gfx/", "textures/", "wads/"].into_iter().find_map(|folder| neighbours(&text!(folder, name)))
        })
        .collect()
}
