//! Colours, packed for the picture and blended into it.

use temblor_renderer::glam::{Vec3, Vec3A, Vec4};
use temblor_renderer::{Blend, BlendFactor};

/// Red, green and blue, each clamped from 0 to 1, as a pixel of the picture.
#[inline]
pub fn pack(color: Vec3) -> u32 {
    // Adding 2²³ rounds a float and leaves the result in its low bits, much faster than three casts.
    let rounded = Vec3A::from(color).clamp(Vec3A::ZERO, Vec3A::ONE) * 255.0 + 8_388_608.0;
    let [red, green, blue] = rounded.to_array().map(|channel| channel.to_bits() as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// The red, green and blue of a pixel of the picture.
#[inline]
pub fn unpack(pixel: u32) -> Vec3 {
    let [_, red, green, blue] = pixel.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) * (1.0 / 255.0)
}

#[inline]
pub(crate) fn blend(blend: Blend, stage: Vec4, pixel: u32) -> u32 {
    let picture = unpack(pixel).extend(1.0);
    if blend == Blend::ALPHA {
        return pack(picture.lerp(stage, stage.w).truncate());
    }
    let factor = |factor| match factor {
        BlendFactor::Zero => Vec4::ZERO,
        BlendFactor::One => Vec4::ONE,
        BlendFactor::StageColor => stage,
        BlendFactor::OneMinusStageColor => 1.0 - stage,
        BlendFactor::StageAlpha => Vec4::splat(stage.w),
        BlendFactor::OneMinusStageAlpha => Vec4::splat(1.0 - stage.w),
        BlendFactor::PictureColor => picture,
        BlendFactor::OneMinusPictureColor => 1.0 - picture,
    };
    pack((stage * factor(blend.source) + picture * factor(blend.destination)).truncate())
}
