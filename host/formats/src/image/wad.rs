//! WAD2: Quake's collections of pictures and textures.

use temblor_text::{BStr, ByteSlice};

use super::indexed::HOLE;
use super::{ImageError, Indexed, Palette, Picture};
use crate::record::Record;

const ENTRY_SIZE: usize = 32;
const PICTURE: u8 = 0x42;
const MIP_TEXTURE: u8 = 0x44;
/// The font is marked as a mip texture, and is a bare square of this side.
const FONT_SIDE: usize = 128;

/// The images of a WAD2 file.
pub struct Wad<'a>(pub Vec<WadImage<'a>>);

/// One of them.
pub struct WadImage<'a> {
    /// In either case.
    pub name: &'a BStr,
    pub(crate) indexed: Indexed<'a>,
    hole: Option<u8>,
}

impl<'a> Wad<'a> {
    /// Reads and checks a whole file. Entries that are not images, such as a palette, are passed over.
    pub fn parse(file: &'a [u8]) -> Result<Self, ImageError> {
        let mut header = Record(file.strip_prefix(b"WAD2").ok_or(ImageError::NotWad)?);
        let (count, offset) = (header.u32() as usize, header.u32() as usize);
        let directory = file.get(offset..).and_then(|rest| rest.get(..count.checked_mul(ENTRY_SIZE)?));
        let directory = directory.filter(|_| file.len() >= 12).ok_or(ImageError::WadDirectory { count, offset })?;
        let image = |entry: &'a [u8]| {
            let mut entry = Record(entry);
            let [offset, stored, _size] = [(); 3].map(|()| entry.u32() as usize);
            let ([kind, _compression, _, _], name) = (entry.bytes(), entry.name(16).as_bstr());
            let bytes = file.get(offset..).and_then(|rest| rest.get(..stored)).unwrap_or_default();
            let (indexed, hole) = match kind {
                _ if name.eq_ignore_ascii_case(b"conchars") && stored == FONT_SIDE * FONT_SIDE => {
                    (Indexed::new(FONT_SIDE, FONT_SIDE, bytes), Some(0))
                }
                PICTURE => (Indexed::lmp(bytes), Some(HOLE)),
                MIP_TEXTURE => (Indexed::mip_texture(bytes), name.starts_with(b"{").then_some(HOLE)),
                _ => return None,
            };
            let named = |cause| ImageError::WadEntry { name: name.to_string(), cause: Box::new(cause) };
            Some(indexed.map(|indexed| WadImage { name, indexed, hole }).map_err(named))
        };
        directory.chunks_exact(ENTRY_SIZE).filter_map(image).collect::<Result<_, _>>().map(Self)
    }

    /// The image with this name, in any case.
    pub fn find(&self, name: &[u8]) -> Option<&WadImage<'a>> {
        self.0.iter().find(|image| image.name.eq_ignore_ascii_case(name))
    }
}

impl WadImage<'_> {
    /// In the colours of a palette.
    pub fn picture(&self, palette: &Palette) -> Picture {
        self.hole.map_or_else(|| self.indexed.picture(palette), |hole| self.indexed.with_holes(palette, hole))
    }
}
