//! TGA as Quake III reads it. Content relies on the descriptor being ignored: rows always run from the bottom, and a
//! fourth byte is always alpha. So a conforming decoder will not do.

use temblor_renderer::Rgba;

use super::{ImageError, Picture, check_size};
use crate::record::Record;

const HEADER_SIZE: usize = 18;
const MAPPED: u8 = 1;
const RAW: u8 = 2;
const GREY: u8 = 3;
/// Added to any of those.
const RUN_LENGTH: u8 = 8;

pub(super) fn decode(file: &[u8]) -> Result<Picture, ImageError> {
    let mut header = Record(file.get(..HEADER_SIZE).ok_or(ImageError::Truncated)?);
    let [id_length, color_map, kind] = header.bytes();
    let ([first_color, colors], [color_bits], _origin) =
        ([header.u16(), header.u16()].map(usize::from), header.bytes(), header.take(4));
    let [width, height] = [header.bytes(), header.bytes()].map(|side| usize::from(u16::from_le_bytes(side)));
    let [bits] = header.bytes();
    check_size(width, height)?;

    let data = file.get(HEADER_SIZE + usize::from(id_length)..).unwrap_or_default();
    let (color_size, count, is_packed) = (usize::from(color_bits.div_ceil(8)), width * height, kind & RUN_LENGTH != 0);
    let (palette, data) =
        data.split_at_checked(if color_map == 0 { 0 } else { colors * color_size }).ok_or(ImageError::Truncated)?;
    let opaque = |[blue, green, red]: [u8; 3]| [red, green, blue, 255];
    let translucent = |[blue, green, red, alpha]: [u8; 4]| [red, green, blue, alpha];
    let mapped = |[index]: [u8; 1]| match palette.chunks(color_size).nth(usize::from(index).wrapping_sub(first_color)) {
        Some(&[blue, green, red, alpha]) => translucent([blue, green, red, alpha]),
        color => opaque(color.and_then(|color| color.try_into().ok()).unwrap_or_default()),
    };
    let pixels = match (kind & !RUN_LENGTH, bits) {
        (MAPPED, 8) if color_size >= 3 => read(data, count, is_packed, mapped),
        (GREY, 8) => read(data, count, is_packed, |[grey]| [grey, grey, grey, 255]),
        (RAW, 24) => read(data, count, is_packed, opaque),
        (RAW, 32) => read(data, count, is_packed, translucent),
        _ => return Err(ImageError::TgaKind { kind, bits }),
    };
    let mut pixels = pixels.ok_or(ImageError::Truncated)?;
    let (upper, lower) = pixels.split_at_mut(height / 2 * width);
    for (upper, lower) in upper.chunks_exact_mut(width).zip(lower.rchunks_exact_mut(width)) {
        upper.swap_with_slice(lower);
    }
    Ok(Picture { width, height, pixels })
}

fn read<const N: usize>(
    data: &[u8],
    count: usize,
    is_packed: bool,
    convert: impl Fn([u8; N]) -> Rgba,
) -> Option<Vec<Rgba>> {
    if is_packed {
        return run_length(data, count, convert);
    }
    Some(data.as_chunks().0.get(..count)?.iter().copied().map(convert).collect())
}

fn run_length<const N: usize>(mut data: &[u8], count: usize, convert: impl Fn([u8; N]) -> Rgba) -> Option<Vec<Rgba>> {
    const REPEATS: u8 = 0x80;
    let mut pixels = Vec::new();
    while pixels.len() < count {
        let &packet = data.split_off_first()?;
        let length = (usize::from(packet & !REPEATS) + 1).min(count - pixels.len());
        let stored = if packet & REPEATS == 0 { length } else { 1 };
        let stored = data.split_off(..stored * N)?.as_chunks().0;
        pixels.extend(stored.iter().cycle().take(length).copied().map(&convert));
    }
    Some(pixels)
}
