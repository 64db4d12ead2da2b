//! Colours, packed for the picture and blended into it.

use temblor_renderer::glam::{Vec3, Vec4};
use temblor_renderer::{Blend, BlendFactor};

/// Red, green and blue, each clamped from 0 to 1, as a pixel of the picture.
#[inline]
pub fn pack(color: Vec3) -> u32 {
    let [red, green, blue] = color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// The red, green and blue of a pixel of the picture.
#[inline]
pub fn unpack(pixel: u32) -> Vec3 {
    let [_, red, green, blue] = pixel.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) * (1.0 / 255.0)
}

pub(crate) fn blend(blend: Blend, stage: Vec4, pixel: u32) -> u32 {
    let picture = unpack(pixel).extend(1.0);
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
