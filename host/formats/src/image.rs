//! Images, decoded to 8-bit RGBA and reduced as Quake III reduces them.

pub(crate) mod indexed;
mod pcx;
mod tga;
mod wad;

use std::io::Cursor;

use ::image::{ImageFormat, ImageReader, Limits};
use temblor_renderer::Rgba;

use crate::Neighbours;
pub use indexed::{Indexed, Palette};
pub use wad::{Wad, WadImage};

/// The formats that need their game's palette. They are read only by their whole name.
pub const INDEXED_EXTENSIONS: [&str; 2] = ["lmp", "wal"];
/// The other formats that are read, in the order in which a name without a file is tried.
pub const EXTENSIONS: [&str; 6] = ["tga", "jpg", "jpeg", "png", "pcx", "bmp"];

/// The longest side that is accepted, so that a few bytes of header cannot ask for gigabytes.
pub const MAX_SIDE: usize = 8192;

/// Pixels, top row first. Neither side is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Colour is never multiplied by alpha.
    pub pixels: Vec<Rgba>,
}

/// Why an image was refused.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ImageError {
    #[error("no decoder reads this kind of file")]
    Extension,
    #[error("the file ends before the image does")]
    Truncated,
    #[error("{width} by {height} pixels is not a size from 1 to {MAX_SIDE}")]
    Size { width: usize, height: usize },
    #[error("TGA type {kind} with {bits} bits is not supported: use 24 or 32 bits, or 8 bits of grey or of a palette")]
    TgaKind { kind: u8, bits: u8 },
    #[error("this kind of PCX is not supported: use run lengths, and one or three planes of 8 bits")]
    PcxKind,
    #[error("a row of {width} pixels cannot have {bytes} bytes")]
    PcxRow { bytes: usize, width: usize },
    #[error("it does not begin with WAD2")]
    NotWad,
    #[error("its directory of {count} entries at {offset} passes the end of the file")]
    WadDirectory { count: usize, offset: usize },
    #[error("{name}: {cause}")]
    WadEntry { name: String, cause: Box<ImageError> },
    #[error(transparent)]
    Decoder(#[from] ::image::ImageError),
}

impl Picture {
    /// Decodes a file. Its lower-case extension picks the decoder, whatever it holds.
    pub fn decode(extension: &[u8], file: &[u8]) -> Result<Self, ImageError> {
        let format = match extension {
            b"tga" => return tga::decode(file),
            b"pcx" => return pcx::decode(file, None),
            b"jpg" | b"jpeg" => ImageFormat::Jpeg,
            b"png" => ImageFormat::Png,
            b"bmp" => ImageFormat::Bmp,
            _ => return Err(ImageError::Extension),
        };
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE as u32), Some(MAX_SIDE as u32));
        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        reader.limits(limits);
        let decoded = reader.decode()?.into_rgba8();
        let (width, height) = (decoded.width() as usize, decoded.height() as usize);
        check_size(width, height)?;
        Ok(Self { width, height, pixels: decoded.as_chunks().0.to_vec() })
    }

    /// The same, but the last colour of a PCX is a hole, as in Quake II's sprites.
    pub(crate) fn decode_with_holes(extension: &[u8], file: &[u8]) -> Result<Self, ImageError> {
        if extension == b"pcx" { pcx::decode(file, Some(indexed::HOLE)) } else { Self::decode(extension, file) }
    }

    /// Decodes a file of any format, those that need a palette too. `warn` is told if that is missing.
    pub fn decode_any(
        extension: &[u8],
        file: &[u8],
        neighbours: Neighbours,
        warn: impl FnOnce(String),
    ) -> Result<Self, ImageError> {
        match extension {
            b"lmp" => {
                Ok(Indexed::lmp(file)?.with_holes(&Palette::find(Palette::QUAKE, neighbours, warn), indexed::HOLE))
            }
            b"wal" => Ok(Indexed::wal(file)?.picture(&Palette::find(Palette::QUAKE_2, neighbours, warn))),
            _ => Self::decode(extension, file),
        }
    }

    pub(crate) fn opaque(mut self) -> Self {
        self.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        self
    }

    /// The picture with each side rounded up to a power of two. The older games' are too small to lose any detail.
    pub fn enlarged_to_power_of_two(&self) -> Self {
        let (width, height) = (self.width.next_power_of_two(), self.height.next_power_of_two());
        let own = ::image::ImageBuffer::<::image::Rgba<u8>, _>::from_raw(
            self.width as u32,
            self.height as u32,
            self.pixels.as_flattened(),
        );
        let enlarge = |own| ::image::imageops::resize(&own, width as u32, height as u32, ::image::imageops::CatmullRom);
        own.map(enlarge)
            .map_or_else(|| self.clone(), |enlarged| Self { width, height, pixels: enlarged.as_chunks().0.to_vec() })
    }

    /// The picture with each side rounded down to a power of two.
    pub fn into_power_of_two(self) -> Self {
        let (width, height) = (1 << self.width.ilog2(), 1 << self.height.ilog2());
        if (width, height) == (self.width, self.height) { self } else { self.shrunk(width, height) }
    }

    /// The next mip level, unless this is one pixel.
    pub fn halved(&self) -> Option<Self> {
        (self.pixels.len() > 1).then(|| self.shrunk(self.width.div_ceil(2), self.height.div_ceil(2)))
    }

    /// Each new pixel is the truncated mean of the old ones at a quarter and three quarters of its width and height.
    fn shrunk(&self, width: usize, height: usize) -> Self {
        let quarters = |at: usize, new: usize, old: usize| [1, 3].map(|quarter| (4 * at + quarter) * old / (4 * new));
        let columns: Vec<_> = (0..width).map(|column| quarters(column, width, self.width)).collect();
        let mut pixels = Vec::with_capacity(width * height);
        for row in 0..height {
            let [upper, lower] = quarters(row, height, self.height).map(|row| &self.pixels[row * self.width..]);
            pixels.extend(
                columns.iter().map(|&[left, right]| mean([upper[left], upper[right], lower[left], lower[right]])),
            );
        }
        Self { width, height, pixels }
    }
}

/// Sums two channels at a time, each in one half of a word.
fn mean(pixels: [Rgba; 4]) -> Rgba {
    const ALTERNATE: u32 = 0x00ff_00ff;
    let words = pixels.map(u32::from_le_bytes);
    let pair =
        |shift: u32| ((words.iter().map(|word| (word >> shift) & ALTERNATE).sum::<u32>() >> 2) & ALTERNATE) << shift;
    (pair(0) | pair(8)).to_le_bytes()
}

fn check_size(width: usize, height: usize) -> Result<(), ImageError> {
    let sides = 1..=MAX_SIDE;
    if sides.contains(&width) && sides.contains(&height) { Ok(()) } else { Err(ImageError::Size { width, height }) }
}
