//! The 256 colours of the retro look: sixteen hues in sixteen shades, most of them dark and earthy, as the maps are.

use temblor_renderer::glam::{U8Vec3, Vec3};

use crate::texture::pack;

#[rustfmt::skip]
const HUES: [[u8; 3]; 16] = [
    [255, 255, 255], [255, 228, 196], [255, 196, 136], [255, 156, 108], [255, 140, 40], [255, 228, 72], [232, 240, 160], [255, 104, 88],
    [255, 24, 16], [88, 255, 64], [168, 240, 188], [64, 232, 255], [180, 204, 255], [96, 144, 255], [32, 48, 255], [224, 104, 255],
];
const SHADES: usize = 16;
/// The shade at which a hue is itself. Beyond it, it pales.
const FULL_SHADE: f32 = 13.0;
/// Of each channel, in the table of nearest colours.
const BITS: u32 = 6;
/// What each pixel of a block adds to its channels: a Bayer matrix, about as deep as the step between two shades.
const DITHER: [i32; 16] = [-8, 0, -6, 2, 4, -4, 6, -2, -5, 3, -7, 1, 7, -1, 5, -3];

pub(crate) struct Palette {
    colors: [u32; 256],
    nearest: Vec<u8>,
}

impl Palette {
    pub(crate) fn new() -> Self {
        let colors: [Vec3; 256] = std::array::from_fn(|number| shade(number / SHADES, number % SHADES));
        let nearest = |cell: u32| {
            let channel =
                |place: u32| (cell >> (place * BITS) & ((1 << BITS) - 1)) as f32 * 255.0 / ((1 << BITS) - 1) as f32;
            let wanted = Vec3::new(channel(2), channel(1), channel(0));
            // The eye minds green the most.
            let distance = |color: &Vec3| ((color - wanted) * Vec3::new(3.0, 4.0, 2.5)).length_squared() as u32;
            colors.iter().zip(0..256).map(|(color, number)| distance(color) << 8 | number).min().unwrap_or(0) as u8
        };
        Self {
            colors: colors.map(|color| pack(color.as_u8vec3().extend(0).to_array())),
            nearest: (0..1 << (3 * BITS)).map(nearest).collect(),
        }
    }

    pub(crate) fn dither(&self, block: &mut [u32; 16]) {
        for (pixel, offset) in block.iter_mut().zip(DITHER) {
            // Black stays black.
            let channel = |level: i32| ((level + offset.min(level)).clamp(0, 255) >> (8 - BITS)) as usize;
            let [blue, green, red, _] = pixel.to_le_bytes().map(|level| channel(level.into()));
            *pixel = self.colors[usize::from(self.nearest[(red << BITS | green) << BITS | blue])];
        }
    }
}

/// Only grey has black, and it ends at white. Dark shades lie closer together.
fn shade(hue: usize, shade: usize) -> Vec3 {
    let color = U8Vec3::from(HUES[hue]).as_vec3();
    let brightness = if hue == 0 { shade as f32 / 15.0 } else { (shade as f32 + 2.0) / (FULL_SHADE + 2.0) };
    let paleness = if hue == 0 { 0.0 } else { (shade as f32 - FULL_SHADE).max(0.0) * 0.3 };
    (color * brightness.min(1.0).powf(1.4)).lerp(Vec3::splat(255.0), paleness).round()
}
