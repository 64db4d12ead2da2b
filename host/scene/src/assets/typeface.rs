//! The embedded fonts, and the sheets of glyphs that are made from them.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, OutlinedGlyph, PxScale};
use temblor_abi::{Font, FontMetrics};
use temblor_formats::image::Picture;

const FILES: [&[u8]; Font::ALL.len()] = [
    include_bytes!("../../fonts/Play-Regular.ttf"),
    include_bytes!("../../fonts/Play-Bold.ttf"),
    include_bytes!("../../fonts/JetBrainsMono-Medium.ttf"),
];
/// Up to this size glyphs are drawn twice as wide, so that they can stand between pixels and be evenly spaced.
const LARGEST_OVERSAMPLED: u16 = 32;
/// Blank texels around a glyph, which filtering reads.
const MARGIN: usize = 2;
/// Blending ignores gamma, which would make light text on a dark ground look thin.
const COVERAGE_EXPONENT: f32 = 0.8;

pub(crate) struct Typeface {
    outlines: FontRef<'static>,
    pub(crate) metrics: FontMetrics,
}

/// Where a glyph is on its sheet and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Cutout {
    /// x, y, width and height in pixels, from the pen on the baseline.
    pub(crate) area: [f32; 4],
    /// s1, t1, s2 and t2.
    pub(crate) image: [f32; 4],
}

/// How many places a glyph of this size may have across one pixel.
pub(crate) fn oversampling(size: u16) -> f32 {
    if size <= LARGEST_OVERSAMPLED { 2.0 } else { 1.0 }
}

impl Typeface {
    pub(crate) fn of(font: Font) -> &'static Self {
        static TYPEFACES: LazyLock<[Typeface; FILES.len()]> = LazyLock::new(|| FILES.map(Typeface::parse));
        &TYPEFACES[font as usize]
    }

    fn parse(file: &'static [u8]) -> Self {
        let outlines = FontRef::try_from_slice(file).expect("an embedded font is whole");
        let em = outlines.units_per_em().expect("an embedded font has a size");
        let capital = outlines.outline(outlines.glyph_id('H')).expect("an embedded font has capitals");
        let advance = |byte| glyph_of(&outlines, byte).map_or(0.0, |glyph| outlines.h_advance_unscaled(glyph) / em);
        let advances = std::array::from_fn(|byte| advance(byte as u8));
        Self { metrics: FontMetrics { cap_height: capital.bounds.height().abs() / em, advances }, outlines }
    }

    /// The picture of these characters at `size` pixels, and a cutout for each that has ink.
    pub(super) fn sheet(&self, size: u16, bytes: RangeInclusive<u8>) -> (Picture, Vec<Option<Cutout>>) {
        let glyphs: Vec<_> = bytes.map(|byte| self.outline(size, byte)).collect();
        let cell = |glyph: &OutlinedGlyph| {
            [glyph.px_bounds().width(), glyph.px_bounds().height()].map(|side| side as usize + 2 * MARGIN)
        };
        let cells: Vec<_> = glyphs.iter().map(|glyph| glyph.as_ref().map_or([0; 2], cell)).collect();
        let ([width, height], corners) = shelve(&cells);
        let mut pixels = vec![[255, 255, 255, 0]; width * height];
        let cut = |((glyph, [across, down]), [left, top]): ((Option<OutlinedGlyph>, [usize; 2]), [usize; 2])| {
            let glyph = glyph?;
            glyph.draw(|x, y, coverage| {
                let at = (top + MARGIN + y as usize) * width + left + MARGIN + x as usize;
                pixels[at][3] = (coverage.powf(COVERAGE_EXPONENT) * 255.0).round() as u8;
            });
            let (corner, wide, margin) = (glyph.px_bounds().min, oversampling(size), MARGIN as f32);
            let ([s1, s2], [t1, t2]) = (
                [left, left + across].map(|x| x as f32 / width as f32),
                [top, top + down].map(|y| y as f32 / height as f32),
            );
            let area = [(corner.x - margin) / wide, corner.y - margin, across as f32 / wide, down as f32];
            Some(Cutout { area, image: [s1, t1, s2, t2] })
        };
        let cutouts = glyphs.into_iter().zip(cells).zip(corners).map(cut).collect();
        (Picture { width, height, pixels }, cutouts)
    }

    /// Its height is nudged so that the tops of capitals fall on a pixel's edge.
    fn outline(&self, size: u16, byte: u8) -> Option<OutlinedGlyph> {
        let (em, cap_height) = (f32::from(size), self.metrics.cap_height);
        // ab_glyph scales by the height of a line instead of the em.
        let line = self.outlines.height_unscaled() / self.outlines.units_per_em()?;
        let scale = PxScale { x: line * em * oversampling(size), y: line * (em * cap_height).round() / cap_height };
        self.outlines.outline_glyph(glyph_of(&self.outlines, byte)?.with_scale(scale))
    }
}

/// A character that the font lacks shows as a question mark.
fn glyph_of(outlines: &FontRef<'_>, byte: u8) -> Option<GlyphId> {
    let is_drawn = |glyph: &GlyphId| glyph.0 != 0 && outlines.h_advance_unscaled(*glyph) > 0.0;
    [Font::character(byte)?, '?'].into_iter().map(|character| outlines.glyph_id(character)).find(is_drawn)
}

/// Packs cells in rows. Gives the sheet's size, in powers of two, and each cell's corner.
fn shelve(cells: &[[usize; 2]]) -> ([usize; 2], Vec<[usize; 2]>) {
    let area: usize = cells.iter().map(|[width, height]| width * height).sum();
    let width = cells.iter().map(|cell| cell[0]).fold(area.isqrt(), usize::max).next_power_of_two();
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    let place = |&[across, down]: &[usize; 2]| {
        if x + across > width {
            (x, y) = (0, bottom);
        }
        (x, bottom) = (x + across, bottom.max(y + down));
        [x - across, y]
    };
    let corners = cells.iter().map(place).collect();
    ([width, bottom.next_power_of_two()], corners)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_share_a_width_and_only_control_characters_take_none() {
        for font in Font::ALL {
            let advance = |byte: u8| Typeface::of(font).metrics.advances[usize::from(byte)];
            assert!((b'1'..=b'9').all(|digit| advance(digit) == advance(b'0')), "{font:?}");
            assert!((0..=255).all(|byte: u8| byte.is_ascii_control() == (advance(byte) == 0.0)), "{font:?}");
        }
    }
}
