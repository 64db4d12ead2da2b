//! What a map or a model of the older games brings along, in the forms that Quake III's content has.

use std::sync::Arc;

use temblor_text::BString;

use crate::image::Picture;
use crate::material::Script;

/// Of the images that one map or model brings.
pub(crate) const MAX_TEXELS: usize = 1 << 27;

/// Reads another file of the game that a file came from, by its path.
pub type Neighbours<'a> = &'a dyn Fn(&[u8]) -> Option<Vec<u8>>;

/// Images and materials, under names that no other file's have.
#[derive(Clone, Debug, Default)]
pub struct Embedded {
    /// Their sides need not be powers of two.
    pub images: Vec<(BString, Arc<Picture>)>,
    /// They may use files' images too.
    pub materials: Vec<(BString, Script)>,
    /// What is missing or wrong, though the file can be used.
    pub warnings: Vec<String>,
    checksum: i32,
    texels: usize,
}

impl Embedded {
    pub(crate) fn of(file: &[u8]) -> Self {
        Self { checksum: crate::block_checksum(file), ..Self::default() }
    }

    pub(crate) fn add_image(&mut self, picture: Picture) -> BString {
        let name = self.name(self.images.len());
        self.texels += picture.pixels.len();
        self.images.push((name.clone(), picture.into()));
        name
    }

    /// Whether another image may be read from a file. A list of names could ask for the same huge one many times.
    pub(crate) fn has_room(&mut self) -> bool {
        if self.texels >= MAX_TEXELS {
            self.warn(format!("its images have over {MAX_TEXELS} texels, so the rest are left out"));
        }
        self.texels < MAX_TEXELS
    }

    pub(crate) fn add_material(&mut self, script: Script) -> BString {
        let name = self.name(self.materials.len());
        self.materials.push((name.clone(), script));
        name
    }

    pub(crate) fn warn(&mut self, warning: String) {
        const MOST: usize = 256;
        if self.warnings.len() < MOST && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn name(&self, number: usize) -> BString {
        format!("embedded/{:08x}/{number}", self.checksum).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_room_for_images_ends_with_one_warning() {
        let mut embedded = Embedded { texels: MAX_TEXELS - 1, ..Embedded::default() };
        assert!(embedded.has_room());
        embedded.add_image(Picture { width: 1, height: 1, pixels: vec![[0; 4]] });
        assert!(!embedded.has_room() && !embedded.has_room() && embedded.warnings.len() == 1);
    }
}
