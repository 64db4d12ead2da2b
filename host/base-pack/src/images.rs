//! Images, each a function of a place in it.

mod effects;
mod signs;
mod surfaces;

use glam::{Vec2, Vec3, Vec4};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::Pack;

pub(crate) fn add(pack: &mut Pack) {
    surfaces::add(pack);
    effects::add(pack);
    signs::add(pack);
}

impl Pack {
    /// Adds `PATH.png`. `paint` is given places from −1 to 1, rightwards and upwards, and gives RGBA from 0 to 1.
    pub(crate) fn paint(&mut self, path: &str, side: usize, paint: impl Fn(Vec2) -> Vec4) {
        const GRID: usize = 3;
        let pixel = |at: usize| {
            let within = (0..GRID * GRID)
                .map(|sample| (Vec2::new((sample % GRID) as f32, (sample / GRID) as f32) + 0.5) / GRID as f32);
            let places = within
                .map(|within| (Vec2::new((at % side) as f32, (at / side) as f32) + within) * 2.0 / side as f32 - 1.0);
            // What cannot be seen has next to no say in the colour.
            let weighed = |color: Vec4| color.truncate().extend(1.0) * (color.w + 1e-3);
            let sum: Vec4 =
                places.map(|place| weighed(paint(place.with_y(-place.y)).clamp(Vec4::ZERO, Vec4::ONE))).sum();
            ((sum.truncate() / sum.w).extend(sum.w / (GRID * GRID) as f32) * 255.0).round().as_u8vec4().to_array()
        };
        let pixels: Vec<[u8; 4]> = (0..side * side).map(pixel).collect();
        let mut file = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive);
        encoder
            .write_image(pixels.as_flattened(), side as u32, side as u32, ExtendedColorType::Rgba8)
            .expect("the size fits the pixels");
        self.add(format!("{path}.png"), file);
    }
}

/// From `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> Vec3 {
    Vec3::new((hex >> 16) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
}

/// 0 at `from`, rising smoothly to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth, from 0 to 1. It repeats after `period` whole cells along each axis.
fn noise(place: Vec3, period: i32) -> f32 {
    let (cell, within) = (place.floor().as_ivec3(), (place - place.floor()).map(|share| ramp(0.0, 1.0, share)));
    let corner = |corner: i32| {
        let step = glam::IVec3::new(corner, corner >> 1, corner >> 2) & 1;
        let at = (cell + step).rem_euclid(glam::IVec3::splat(period)).as_u64vec3();
        fastrand::Rng::with_seed(at.x | at.y << 20 | at.z << 40).f32()
            * (1.0 - step.as_vec3() - within).abs().element_product()
    };
    (0..8).map(corner).sum()
}

/// Three sizes of noise, which tile from −1 to 1.
fn billows(place: Vec3, cells: i32) -> f32 {
    [(1, 0.57), (2, 0.29), (4, 0.14)]
        .into_iter()
        .map(|(finer, weight)| noise(place * (cells * finer) as f32 / 2.0, cells * finer) * weight)
        .sum()
}

/// How far a point is from a line through some points.
fn distance_to(place: Vec2, line: &[[f32; 2]]) -> f32 {
    let to_stretch = |ends: &[[f32; 2]]| {
        let (from, way) = (Vec2::from(ends[0]), Vec2::from(ends[1]) - Vec2::from(ends[0]));
        place.distance(from + way * ((place - from).dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0))
    };
    line.windows(2).map(to_stretch).fold(f32::MAX, f32::min)
}
