//! The sheets of glyphs that text is drawn from: one for each size in use, within a budget.
//!
//! A renderer cannot drop one image, so making room means feeding it every asset again. That waits until a size has
//! been in use for a while; until then, as when a window is being dragged, the nearest size stands in.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use temblor_abi::Font;
use temblor_formats::image::Picture;
use temblor_renderer::{ImageId, MaterialId};

use super::images::ImageData;
use super::typeface::{Cutout, Typeface};
use super::{Assets, Lighting};

/// In pixels. Text beyond them is scaled.
const SIZES: RangeInclusive<f32> = 4.0..=256.0;
/// 32 MiB. The sheet that crosses it is the last.
const MAX_TEXELS: usize = 8 << 20;
const MAX_SHEETS: usize = 512;
/// Made whatever the budget says, for a character that has no sheet at any size.
const LAST_RESORT_SIZE: u16 = 24;
/// For how many frames in a row a size must be missed before room is made for it.
const PATIENCE: u64 = 30;

#[derive(Default)]
pub(crate) struct Sheets {
    made: BTreeMap<Cut, Sheet>,
    /// The images and materials of sheets that were dropped.
    vacant: Vec<Slot>,
    missed: BTreeMap<Cut, Miss>,
    texels: usize,
    frame: u64,
}

/// What a sheet holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    font: Font,
    size: u16,
    first: u8,
    last: u8,
}

type Slot = (ImageId, MaterialId);

struct Sheet {
    slot: Slot,
    cutouts: Vec<Option<Cutout>>,
    texels: usize,
    used_in: u64,
}

struct Miss {
    stand_in: Cut,
    frames: RangeInclusive<u64>,
}

/// A glyph, ready to draw.
pub(crate) struct Stamp {
    pub(crate) material: MaterialId,
    pub(crate) cutout: Cutout,
    /// The size that it was made at.
    pub(crate) size: u16,
}

impl Cut {
    /// Large text is mostly a few figures, so its sheets hold fewer characters.
    fn holding(font: Font, size: u16, byte: u8) -> Self {
        let within = if size <= 48 { 127 } else { 15 };
        Self { font, size, first: byte & !within, last: byte | within }
    }

    fn covers(self, other: Self) -> bool {
        self.font == other.font && self.first <= other.first && other.last <= self.last
    }
}

impl Assets {
    /// `None` if the character has no ink.
    pub(crate) fn glyph(&mut self, font: Font, size: f32, byte: u8) -> Option<Stamp> {
        let cut = self.find_sheet(Cut::holding(font, size.round().clamp(*SIZES.start(), *SIZES.end()) as u16, byte));
        let sheet = self.sheets.made.get_mut(&cut)?;
        sheet.used_in = self.sheets.frame;
        let cutout = sheet.cutouts[usize::from(byte - cut.first)]?;
        Some(Stamp { material: sheet.slot.1, cutout, size: cut.size })
    }

    /// Call it when a frame has all its text.
    pub(crate) fn tend_sheets(&mut self) {
        let Sheets { made, vacant, missed, texels, frame } = &mut self.sheets;
        let now = std::mem::replace(frame, *frame + 1);
        missed.retain(|_, miss| *miss.frames.end() == now);
        if !missed.values().any(|miss| miss.frames.start() + PATIENCE <= now) {
            return;
        }
        let wanted = std::mem::take(missed).into_keys();
        for (_, sheet) in made.extract_if(.., |_, sheet| sheet.used_in + PATIENCE <= now) {
            *texels -= sheet.texels;
            vacant.push(sheet.slot);
            let blank = Picture { width: 1, height: 1, pixels: vec![[0; 4]] };
            self.uploads.replace_image(sheet.slot.0, ImageData::single(blank));
        }
        for cut in wanted {
            if self.sheets.texels < MAX_TEXELS
                && let Some(slot) = self.sheets.vacant.pop()
            {
                self.make_sheet(cut, Some(slot));
            }
        }
    }

    fn find_sheet(&mut self, wanted: Cut) -> Cut {
        let sheets = &mut self.sheets;
        if sheets.made.contains_key(&wanted) {
            return wanted;
        } else if let Some(miss) = sheets.missed.get_mut(&wanted) {
            miss.frames = *miss.frames.start()..=sheets.frame;
            return miss.stand_in;
        } else if sheets.texels < MAX_TEXELS && sheets.made.len() + sheets.vacant.len() < MAX_SHEETS {
            return self.make_sheet(wanted, None);
        }
        let others = sheets.made.keys().copied().filter(|cut| cut.covers(wanted));
        let stand_in = others.min_by_key(|cut| (cut.size.abs_diff(wanted.size), cut.size)).unwrap_or_else(|| {
            let slot = self.sheets.vacant.pop();
            self.make_sheet(Cut::holding(wanted.font, LAST_RESORT_SIZE, wanted.first), slot)
        });
        self.sheets.missed.insert(wanted, Miss { stand_in, frames: self.sheets.frame..=self.sheets.frame });
        stand_in
    }

    fn make_sheet(&mut self, cut: Cut, vacant: Option<Slot>) -> Cut {
        let (picture, cutouts) = Typeface::of(cut.font).sheet(cut.size, cut.first..=cut.last);
        let (texels, data) = (picture.pixels.len(), ImageData::single(picture));
        let slot = if let Some(slot) = vacant {
            self.uploads.replace_image(slot.0, data);
            slot
        } else {
            let image = self.uploads.add_image(data);
            (image, self.image_material(image, Lighting::Flat))
        };
        self.sheets.texels += texels;
        self.sheets.made.insert(cut, Sheet { slot, cutouts, texels, used_in: self.sheets.frame });
        cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_run_of_sizes_stays_within_the_budget_and_one_that_lasts_becomes_exact() {
        let mut assets = Assets::new(temblor_fixtures::files(), false);
        let frame = |assets: &mut Assets, size: u16| {
            assets.uploads.take_new();
            let made_at = assets.glyph(Font::Bold, size.into(), b'W').unwrap().size;
            assets.tend_sheets();
            assert!(assets.sheets.texels <= MAX_TEXELS + (1 << 20));
            (made_at, assets.uploads.starts_afresh())
        };
        let dragged: Vec<_> = (4..=256).map(|size| frame(&mut assets, size)).collect();
        assert!(dragged.iter().all(|&(_, fed_again)| !fed_again));
        assert!(dragged.last().unwrap().0 < 256, "the budget was never reached");

        let held: Vec<_> = (0..3 * PATIENCE).map(|_| frame(&mut assets, 200)).collect();
        assert_eq!(held.iter().filter(|&&(_, fed_again)| fed_again).count(), 1);
        assert_eq!(held.last().unwrap().0, 200);
        assert!(assets.sheets.texels < MAX_TEXELS / 4);
    }
}
