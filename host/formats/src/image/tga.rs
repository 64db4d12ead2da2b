//! TGA as Quake III reads it. Content relies on the descriptor being ignored: rows always run from the bottom, and a
//! fourth byte is always alpha. So a conforming decoder will not do.

use temblor_renderer::Rgba;

use super::{ImageError, Picture, check_size};
use crate::record::Record;

const HEADER_SIZE: usize = 18;
const RAW: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 10;

pub(super) fn decode(file: &[u8]) -> Result<Picture, ImageError> {
    let mut header = Record(file.get(..HEADER_SIZE).ok_or(ImageError::Truncated)?);
    let [id_length, color_map, kind] = header.bytes();
    let _color_map_and_origin = header.take(9);
    let [width, height] = [header.bytes(), header.bytes()].map(|side| usize::from(u16::from_le_bytes(side)));
    let [bits] = header.bytes();
    check_size(width, height)?;

    let data = file.get(HEADER_SIZE + usize::from(id_length)..).unwrap_or_default();
    let count = width * height;
    let opaque = |[blue, green, red]: [u8; 3]| [red, green, blue, 255];
    let translucent = |[blue, green, red, alpha]: [u8; 4]| [red, green, blue, alpha];
    let pixels = match (color_map, kind, bits) {
        (0, GREY, 8) => raw(data, count, |[grey]| [grey, grey, grey, 255]),
        (0, RAW, 24) => raw(data, count, opaque),
        (0, RAW, 32) => raw(data, count, translucent),
        (0, RUN_LENGTH, 24) => run_length(data, count, opaque),
        (0, RUN_LENGTH, 32) => run_length(data, count, translucent),
        _ => return Err(ImageError::TgaKind { kind, bits }),
    };
    let mut pixels = pixels.ok_or(ImageError::Truncated)?;
    let (upper, lower) = pixels.split_at_mut(height / 2 * width);
    for (upper, lower) in upper.chunks_exact_mut(width).zip(lower.rchunks_exact_mut(width)) {
        upper.swap_with_slice(lower);
    }
    Ok(Picture { width, height, pixels })
}

fn raw<const N: usize>(data: &[u8], count: usize, convert: impl Fn([u8; N]) -> Rgba) -> Option<Vec<Rgba>> {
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
