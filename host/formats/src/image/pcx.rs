//! PCX with eight bits in each plane: one plane of places in a palette, or one each for red, green and blue.

use super::{ImageError, Indexed, MAX_SIDE, Palette, Picture, check_size};
use crate::record::Record;

const HEADER_SIZE: usize = 128;
const SIGNATURE: u8 = 10;
const RUN_LENGTH: u8 = 1;
/// A byte from here up is a count for the byte after it.
const FIRST_COUNT: u8 = 192;

pub(super) fn decode(file: &[u8], hole: Option<u8>) -> Result<Picture, ImageError> {
    let (header, data) = file.split_at_checked(HEADER_SIZE).ok_or(ImageError::Truncated)?;
    let mut header = Record(header);
    let [signature, _version, encoding, bits] = header.bytes();
    let [left, top, right, bottom] = [(); 4].map(|()| usize::from(header.u16()));
    let _resolution_and_small_palette = header.take(53);
    let ([planes], plane_length) = (header.bytes(), usize::from(header.u16()));
    if (signature, encoding, bits) != (SIGNATURE, RUN_LENGTH, 8) || !matches!(planes, 1 | 3) {
        return Err(ImageError::PcxKind);
    }
    let (width, height) = ((right + 1).saturating_sub(left), (bottom + 1).saturating_sub(top));
    check_size(width, height)?;
    if !(width..=MAX_SIDE).contains(&plane_length) {
        return Err(ImageError::PcxRow { bytes: plane_length, width });
    }

    let (data, palette) = match planes {
        1 => {
            data.split_last_chunk::<768>().map(|(data, palette)| (data, Some(palette))).ok_or(ImageError::Truncated)?
        }
        _ => (data, None),
    };
    let row_length = plane_length * usize::from(planes);
    let bytes = expand(data, row_length * height).ok_or(ImageError::Truncated)?;
    if let Some(palette) = palette.map(Palette::from_bytes) {
        let indexes: Vec<u8> = bytes.chunks_exact(row_length).flat_map(|row| &row[..width]).copied().collect();
        let indexed = Indexed { width, height, indexes: &indexes };
        return Ok(hole.map_or_else(|| indexed.picture(&palette), |hole| indexed.with_holes(&palette, hole)));
    }
    let pixel =
        |row: &[u8], column: usize| [row[column], row[plane_length + column], row[2 * plane_length + column], 255];
    let pixels = bytes.chunks_exact(row_length).flat_map(|row| (0..width).map(move |column| pixel(row, column)));
    Ok(Picture { width, height, pixels: pixels.collect() })
}

fn expand(mut data: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        let &byte = data.split_off_first()?;
        let (count, value) = match byte.checked_sub(FIRST_COUNT) {
            Some(count) => (count.into(), *data.split_off_first()?),
            None => (1, byte),
        };
        bytes.resize(length.min(bytes.len() + count), value);
    }
    Some(bytes)
}
