//! Images that are places in a palette: Quake's LMP pictures and mip textures, and Quake II's WAL.

use temblor_renderer::Rgba;

use super::{ImageError, Picture, check_size};
use crate::Neighbours;
use crate::record::Record;

/// It is a hole in sprites, pictures and fences.
pub(crate) const HOLE: u8 = 255;

/// The colours of one game.
#[derive(Clone)]
pub struct Palette([[u8; 3]; 256]);

impl Palette {
    /// Where Quake keeps its own.
    pub const QUAKE: &str = "gfx/palette.lmp";
    /// Where Quake II does: at the end of this picture.
    pub const QUAKE_2: &str = "pics/colormap.pcx";

    /// Reads one of those. Where it is missing, greys stand in and `warn` is told.
    pub fn find(path: &str, neighbours: Neighbours, warn: impl FnOnce(String)) -> Self {
        let file = neighbours(path.as_bytes()).unwrap_or_default();
        let bytes = if path == Self::QUAKE { file.first_chunk() } else { file.last_chunk() };
        bytes.map(Self::from_bytes).unwrap_or_else(|| {
            warn(format!("the palette {path} is missing or cut short, so greys stand in"));
            // Both games' palettes are mostly rows of sixteen shades.
            Self(std::array::from_fn(|index| [(index % 16 * 12 + 24) as u8; 3]))
        })
    }

    pub(super) fn from_bytes(bytes: &[u8; 768]) -> Self {
        Self(std::array::from_fn(|index| bytes.as_chunks().0[index]))
    }

    pub(crate) fn color(&self, index: u8) -> Rgba {
        let [red, green, blue] = self.0[usize::from(index)];
        [red, green, blue, 255]
    }
}

/// Places in a palette, top row first. Neither side is 0.
#[derive(Clone, Copy, Debug)]
pub struct Indexed<'a> {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) indexes: &'a [u8],
}

impl<'a> Indexed<'a> {
    /// From the start of `bytes`.
    pub(crate) fn new(width: usize, height: usize, bytes: &'a [u8]) -> Result<Self, ImageError> {
        check_size(width, height)?;
        Ok(Self { width, height, indexes: bytes.get(..width * height).ok_or(ImageError::Truncated)? })
    }

    /// A picture of the menus or the HUD.
    pub fn lmp(file: &'a [u8]) -> Result<Self, ImageError> {
        let (header, indexes) = file.split_at_checked(8).ok_or(ImageError::Truncated)?;
        let mut header = Record(header);
        Self::new(header.u32() as usize, header.u32() as usize, indexes)
    }

    /// The largest level of a texture in a Quake map or a WAD.
    pub(crate) fn mip_texture(record: &'a [u8]) -> Result<Self, ImageError> {
        Self::after_name(record, 16)
    }

    /// The largest level of a Quake II texture.
    pub fn wal(file: &'a [u8]) -> Result<Self, ImageError> {
        Self::after_name(file, 32)
    }

    fn after_name(bytes: &'a [u8], name: usize) -> Result<Self, ImageError> {
        let mut header = Record(bytes.get(name..name + 12).ok_or(ImageError::Truncated)?);
        let [width, height, offset] = [(); 3].map(|()| header.u32() as usize);
        Self::new(width, height, bytes.get(offset..).unwrap_or_default())
    }

    /// With no holes.
    pub fn picture(self, palette: &Palette) -> Picture {
        self.map(|index| palette.color(index))
    }

    /// With holes at this index. They take the mean colour, which is what filtering mixes into their rims.
    pub fn with_holes(self, palette: &Palette, hole: u8) -> Picture {
        let solid = self.indexes.iter().filter(|&&index| index != hole);
        let sums = solid
            .fold(glam::U64Vec4::ZERO, |sums, &index| sums + glam::U8Vec4::from(palette.color(index)).as_u64vec4());
        let mean = (sums * 255 / sums.w.max(1)).as_u8vec4().with_w(0).to_array();
        self.map(|index| if index == hole { mean } else { palette.color(index) })
    }

    pub(crate) fn map(self, color: impl Fn(u8) -> Rgba) -> Picture {
        Picture {
            width: self.width,
            height: self.height,
            pixels: self.indexes.iter().map(|&index| color(index)).collect(),
        }
    }
}
