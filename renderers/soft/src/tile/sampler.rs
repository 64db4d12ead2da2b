//! Reads a texture at sixteen places at once.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x4, u32x16};
use temblor_renderer::Wrap;

use super::color::{Color, Packed, twice};
use crate::texture::{Level, Texture};

/// The side of a texel of the largest level, in a sampler's units.
pub(super) const TEXEL: f32 = 256.0;

/// A mip level, and how far it is to the next in 256ths.
#[derive(Clone, Copy)]
pub(super) struct Detail(i32);

impl Detail {
    /// For a pixel that spans the root of this many units. A float's bits are close enough to its logarithm.
    #[inline(always)]
    pub(super) fn of(squared_span: f32, texture: &Texture) -> Self {
        let above_one_texel = (squared_span.to_bits() as i32).saturating_sub((TEXEL * TEXEL).to_bits() as i32);
        Self((above_one_texel >> 16).min((texture.levels.len() as i32 - 1) << 8).max(0))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sampler<'a, S: Simd> {
    texture: &'a Texture,
    x: i32x16<S>,
    y: i32x16<S>,
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    pub(super) fn new(texture: &'a Texture, x: f32x16<S>, y: f32x16<S>) -> Self {
        Self { texture, x: x.to_int(), y: y.to_int() }
    }

    #[inline(always)]
    pub(super) fn trilinear(self, Detail(detail): Detail) -> Color<S> {
        let (level, share) = (detail as u32 >> 8, detail as u16 & 0xff);
        let finer = self.bilinear(level);
        if share == 0 { finer } else { finer.towards(self.bilinear(level + 1), share) }
    }

    #[inline(always)]
    pub(super) fn bilinear(self, level: u32) -> Color<S> {
        let (pairs, right, lower) = self.locate(level, -128);
        let (right, lower) = (twice(right), twice(lower));
        let lower_right = (right * lower) >> 8;
        let (upper_right, lower_left) = (right - lower_right, lower - lower_right);
        let upper_left = 256 - right - lower_left;

        let pairs = &std::hint::black_box(pairs.to_array());
        let (first, second) = self.quads(pairs, 0).deinterleave(self.quads(pairs, 4));
        let (third, fourth) = self.quads(pairs, 8).deinterleave(self.quads(pairs, 12));
        let (upper, lower) = (first.deinterleave(third), second.deinterleave(fourth));
        Color::weigh(
            [Color::unpack(upper.0), Color::unpack(upper.1), Color::unpack(lower.0), Color::unpack(lower.1)],
            [upper_left, upper_right, lower_left, lower_right],
        )
    }

    /// The nearest texel of the nearest level.
    #[inline(always)]
    pub(super) fn nearest(self, Detail(detail): Detail) -> Packed<S> {
        let (pairs, mut texels) = (self.locate((detail as u32 + 128) >> 8, 0).0.to_array(), [0; 16]);
        for (texel, pair) in texels.iter_mut().zip(pairs) {
            *texel = self.texture.texels[2 * pair as usize];
        }
        u32x16::load_array(self.x.simd, texels)
    }

    /// The pair of texels at each place, and how far into it that is.
    #[inline(always)]
    fn locate(self, level: u32, shift: i32) -> (u32x16<S>, u32x16<S>, u32x16<S>) {
        let Level { first, size } = self.texture.levels[level as usize];
        let (x, y) = ((self.x >> level) + shift, (self.y >> level) + shift);
        let (x, y) = match self.texture.wrap {
            Wrap::Repeat => (x & ((size.x << 8) - 1), y & ((size.y << 8) - 1)),
            Wrap::Clamp => (x.max(0).min((size.x - 1) << 8), y.max(0).min((size.y - 1) << 8)),
        };
        (((y >> 8) * (size.x + 1) + (x >> 8) + first).bitcast(), (x & 0xff).bitcast(), (y & 0xff).bitcast())
    }

    /// The four texels of each of four lanes.
    #[inline(always)]
    fn quads(self, pairs: &[u32; 16], first: usize) -> u32x16<S> {
        let low = self.quad(pairs[first]).combine(self.quad(pairs[first + 1]));
        low.combine(self.quad(pairs[first + 2]).combine(self.quad(pairs[first + 3])))
    }

    #[inline(always)]
    fn quad(self, pair: u32) -> u32x4<S> {
        let at = 2 * pair as usize;
        u32x4::from_slice(self.x.simd, &self.texture.texels[at..at + 4])
    }
}
