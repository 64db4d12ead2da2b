//! Reads a texture at sixteen places at once.
//!
//! Finding texels and fetching them are separate, so that a loop of fetches has many cache misses under way at a time.

use fearless_simd::{f32x16, i32x16, prelude::*, u16x32, u32x4, u32x16};
use temblor_renderer::Wrap;

use super::color::{Color, Packed, twice};
use crate::texture::{Level, Texture};

/// The side of a texel of the largest level, in the units of [`Places`].
pub(super) const TEXEL: f32 = 256.0;

/// A mip level, in 256ths.
#[derive(Clone, Copy)]
pub(super) struct Detail(u32);

impl Detail {
    /// For a pixel that spans the root of this many units. A float's bits are close enough to its logarithm.
    #[inline(always)]
    pub(super) fn of(squared_span: f32, texture: &Texture) -> Self {
        let above_one_texel = squared_span.abs().to_bits().saturating_sub((TEXEL * TEXEL).to_bits());
        Self((above_one_texel >> 16).min((texture.levels.len() as u32 - 1) << 8))
    }

    #[inline(always)]
    pub(super) fn nearest_level(self) -> u32 {
        (self.0 + 128) >> 8
    }

    /// The finer of the two levels that it lies between, and the share of the other in 256ths.
    #[inline(always)]
    pub(super) fn between(self) -> (u32, u16) {
        (self.0 >> 8, self.0 as u16 & 0xff)
    }
}

/// Where the pixels of a block fall in a texture.
#[derive(Clone, Copy)]
pub(super) struct Places<S: Simd> {
    x: i32x16<S>,
    y: i32x16<S>,
}

impl<S: Simd> Places<S> {
    #[inline(always)]
    pub(super) fn new(x: f32x16<S>, y: f32x16<S>) -> Self {
        Self { x: x.to_int(), y: y.to_int() }
    }

    /// The texels whose centres are around each.
    #[inline(always)]
    pub(super) fn around(self, texture: &Texture, level: u32) -> Taps<S> {
        self.taps(texture, level, -128)
    }

    /// The first of these is the one that each is in.
    #[inline(always)]
    pub(super) fn within(self, texture: &Texture, level: u32) -> Taps<S> {
        self.taps(texture, level, 0)
    }

    #[inline(always)]
    fn taps(self, texture: &Texture, level: u32, shift: i32) -> Taps<S> {
        let Level { first, size } = texture.levels[level as usize];
        let (x, y) = ((self.x >> level) + shift, (self.y >> level) + shift);
        let (x, y) = match texture.wrap {
            Wrap::Repeat => (x & ((size.x << 8) - 1), y & ((size.y << 8) - 1)),
            Wrap::Clamp => (x.max(0).min((size.x - 1) << 8), y.max(0).min((size.y - 1) << 8)),
        };
        Taps {
            starts: (((y >> 8) * (size.x + 1) + (x >> 8) + first) << 1).bitcast(),
            fractions: (x & 0xff | (y & 0xff) << 16).bitcast(),
        }
    }
}

/// Four texels for each pixel of a block.
#[derive(Clone, Copy)]
pub(super) struct Taps<S: Simd> {
    starts: u32x16<S>,
    /// How far the pixel is to the right of the first; and in the upper half, how far below it.
    fractions: u32x16<S>,
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    pub(super) fn none(simd: S) -> Self {
        Self { starts: u32x16::splat(simd, 0), fractions: u32x16::splat(simd, 0) }
    }

    #[inline(always)]
    pub(super) fn bilinear(&self, texels: &[u32]) -> Color<S> {
        let (right, lower): (u16x32<S>, _) = (twice(self.fractions & 0xffff), twice(self.fractions >> 16));
        let lower_right = (right * lower) >> 8;
        let (upper_right, lower_left) = (right - lower_right, lower - lower_right);
        let upper_left = 256 - right - lower_left;

        let (first, second) = self.quads(texels, 0).deinterleave(self.quads(texels, 4));
        let (third, fourth) = self.quads(texels, 8).deinterleave(self.quads(texels, 12));
        let (upper, lower) = (first.deinterleave(third), second.deinterleave(fourth));
        Color::weigh(
            [Color::unpack(upper.0), Color::unpack(upper.1), Color::unpack(lower.0), Color::unpack(lower.1)],
            [upper_left, upper_right, lower_left, lower_right],
        )
    }

    #[inline(always)]
    pub(super) fn first(&self, texels: &[u32]) -> Packed<S> {
        let mut found = [0; 16];
        for (found, &start) in found.iter_mut().zip(self.starts.as_array()) {
            *found = texels[start as usize];
        }
        u32x16::load_array(self.starts.simd, found)
    }

    /// The texels of four lanes.
    #[inline(always)]
    fn quads(&self, texels: &[u32], first: usize) -> u32x16<S> {
        let low = self.quad(texels, first).combine(self.quad(texels, first + 1));
        low.combine(self.quad(texels, first + 2).combine(self.quad(texels, first + 3)))
    }

    #[inline(always)]
    fn quad(&self, texels: &[u32], lane: usize) -> u32x4<S> {
        let start = self.starts.as_array()[lane] as usize;
        u32x4::from_slice(self.starts.simd, &texels[start..start + 4])
    }
}
