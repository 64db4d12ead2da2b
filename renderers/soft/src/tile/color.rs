//! The colours of a block, with eight bits to a channel and room to multiply.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u8x64, u16x32, u32x16};
use temblor_renderer::glam::Vec4;
use temblor_renderer::{AlphaTest, Blend, BlendFactor};

use crate::texture::pack;

/// `0xAARRGGBB` in each lane.
pub(super) type Packed<S> = u32x16<S>;

#[derive(Clone, Copy)]
pub(super) struct Color<S: Simd> {
    blue_red: u16x32<S>,
    green_alpha: u16x32<S>,
}

impl<S: Simd> Color<S> {
    #[inline(always)]
    pub(super) fn unpack(packed: Packed<S>) -> Self {
        let halves: u16x32<S> = packed.bitcast();
        Self { blue_red: halves & 0xff, green_alpha: halves >> 8 }
    }

    #[inline(always)]
    pub(super) fn pack(self) -> Packed<S> {
        (self.blue_red | (self.green_alpha << 8)).bitcast()
    }

    /// From channels of 0 to 255.
    #[inline(always)]
    pub(super) fn from_channels(red: f32x16<S>, green: f32x16<S>, blue: f32x16<S>, alpha: f32x16<S>) -> Self {
        Self {
            blue_red: (byte(blue) | (byte(red) << 16)).bitcast(),
            green_alpha: (byte(green) | (byte(alpha) << 16)).bitcast(),
        }
    }

    /// A sum of four colours, whose weights add up to 256 in each lane.
    #[inline(always)]
    pub(super) fn weigh([a, b, c, d]: [Self; 4], weights: [u16x32<S>; 4]) -> Self {
        let [of_a, of_b, of_c, of_d] = weights;
        Self {
            blue_red: (a.blue_red * of_a + b.blue_red * of_b + (c.blue_red * of_c + d.blue_red * of_d) + 128) >> 8,
            green_alpha: (a.green_alpha * of_a
                + b.green_alpha * of_b
                + (c.green_alpha * of_c + d.green_alpha * of_d)
                + 128)
                >> 8,
        }
    }

    /// `share` is in 256ths.
    #[inline(always)]
    pub(super) fn towards(self, other: Self, share: u16) -> Self {
        Self {
            blue_red: (self.blue_red * (256 - share) + other.blue_red * share + 128) >> 8,
            green_alpha: (self.green_alpha * (256 - share) + other.green_alpha * share + 128) >> 8,
        }
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self {
            blue_red: over_255(self.blue_red * other.blue_red),
            green_alpha: over_255(self.green_alpha * other.green_alpha),
        }
    }

    /// Multiplies all but alpha, by 4 at the most.
    #[inline(always)]
    pub(super) fn gain(self, factor: f32) -> Self {
        let (simd, sixty_fourths) = (self.blue_red.simd, ((factor * 64.0 + 0.5) as u32).min(256));
        let for_green: u16x32<S> = u32x16::splat(simd, 64 << 16 | sixty_fourths).bitcast();
        Self {
            blue_red: ((self.blue_red * sixty_fourths as u16 + 32) >> 6).min(255),
            green_alpha: ((self.green_alpha * for_green + 32) >> 6).min(255),
        }
    }
}

#[inline(always)]
pub(super) fn byte<S: Simd>(channel: f32x16<S>) -> i32x16<S> {
    (channel + 0.5).to_int::<i32x16<S>>().max(0).min(255)
}

/// Rounded to the nearest.
#[inline(always)]
fn over_255<S: Simd>(product: u16x32<S>) -> u16x32<S> {
    let rounded = product + 128;
    (rounded + (rounded >> 8)) >> 8
}

/// A number below 65,536 in both halves of each lane.
#[inline(always)]
pub(super) fn twice<S: Simd>(value: u32x16<S>) -> u16x32<S> {
    (value | (value << 16)).bitcast()
}

/// From channels of 0 to 1.
#[inline(always)]
pub(super) fn plain<S: Simd>(simd: S, color: Vec4) -> Packed<S> {
    u32x16::splat(simd, pack((color * 255.0 + 0.5).as_u8vec4().to_array()))
}

#[inline(always)]
pub(super) fn sum<S: Simd>(one: Packed<S>, other: Packed<S>) -> Packed<S> {
    one.bitcast::<u8x64<S>>().saturating_add(other.bitcast::<u8x64<S>>()).bitcast()
}

#[inline(always)]
pub(super) fn passes<S: Simd>(test: AlphaTest, color: Packed<S>) -> mask32x16<S> {
    let alpha: i32x16<S> = (color >> 24).bitcast();
    match test {
        AlphaTest::None => mask32x16::splat(color.simd, true),
        AlphaTest::AboveZero => alpha.simd_gt(0),
        AlphaTest::BelowHalf => alpha.simd_lt(128),
        AlphaTest::AtLeastHalf => alpha.simd_gt(127),
    }
}

#[inline(always)]
pub(super) fn blend<S: Simd>(blend: Blend, stage: Packed<S>, picture: Packed<S>) -> Packed<S> {
    sum(term(stage, blend.source, stage, picture), term(picture, blend.destination, stage, picture))
}

#[inline(always)]
fn term<S: Simd>(color: Packed<S>, factor: BlendFactor, stage: Packed<S>, picture: Packed<S>) -> Packed<S> {
    let factor = match factor {
        BlendFactor::Zero => return u32x16::splat(color.simd, 0),
        BlendFactor::One => return color,
        BlendFactor::StageColor => Color::unpack(stage),
        BlendFactor::OneMinusStageColor => Color::unpack(!stage),
        BlendFactor::StageAlpha => alpha_of(stage),
        BlendFactor::OneMinusStageAlpha => alpha_of(!stage),
        BlendFactor::PictureColor => Color::unpack(picture),
        BlendFactor::OneMinusPictureColor => Color::unpack(!picture),
    };
    Color::unpack(color).times(factor).pack()
}

#[inline(always)]
fn alpha_of<S: Simd>(color: Packed<S>) -> Color<S> {
    let alpha = twice(color >> 24);
    Color { blue_red: alpha, green_alpha: alpha }
}
