//! Walls, floors, water and the sky.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{billows, ramp, rgb};
use crate::Pack;
use crate::materials::SUN;

/// A name, a colour, and how many plates there are across and down.
const PLATES: [(&str, u32, Vec2); 7] = [
    ("wall", 0xf2ebe0, Vec2::new(1.0, 2.0)),
    ("slate", 0x4a5470, Vec2::new(2.0, 1.0)),
    ("floor", 0xb4bacb, Vec2::new(2.0, 2.0)),
    ("deck", 0xe8d9c4, Vec2::new(4.0, 1.0)),
    ("orange", 0xff8a3d, Vec2::new(1.0, 1.0)),
    ("red", 0xf04848, Vec2::new(1.0, 2.0)),
    ("blue", 0x3f80f5, Vec2::new(1.0, 2.0)),
];

/// The ending of each face of a sky box, the way to its middle, and the ways to the right and up in it.
const SKY_FACES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::NEG_Y, Vec3::Z]),
    ("lf", [Vec3::NEG_X, Vec3::Y, Vec3::Z]),
    ("bk", [Vec3::Y, Vec3::X, Vec3::Z]),
    ("ft", [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z]),
    ("up", [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X]),
    ("dn", [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X]),
];

pub(super) fn add(pack: &mut Pack) {
    for (name, color, counts) in PLATES {
        pack.paint(&format!("textures/temblor/{name}"), 256, |place| (rgb(color) * plates(place, counts)).extend(1.0));
    }
    pack.paint("textures/temblor/hazard", 128, |place| {
        rgb(if ((place.x + place.y) * 2.0).rem_euclid(2.0) < 1.0 { 0xffc233 } else { 0x30364a }).extend(1.0)
    });
    pack.paint("textures/temblor/rings", 128, |place| {
        Vec3::splat(ramp(0.16, 0.0, (place.length() - 0.75).abs())).extend(1.0)
    });
    pack.paint("textures/temblor/streaks", 128, |place| {
        Vec3::splat(ramp(0.35, 0.8, billows(Vec3::new(place.x * 3.0, place.y, 0.0), 2))).extend(1.0)
    });
    pack.paint("textures/temblor/water", 256, |place| {
        let crest = ramp(0.035, 0.0, (billows(place.extend(0.3), 3) - 0.5).abs());
        rgb(0x1fb4d8).lerp(rgb(0xc8f8ff), 0.55 * crest).extend(0.5 + 0.15 * crest)
    });
    pack.paint("textures/temblor/sky", 32, |place| air(place.y).extend(1.0));
    for (ending, [middle, right, up]) in SKY_FACES {
        let side = if ending == "dn" { 8 } else { 512 };
        pack.paint(&format!("env/temblor_{ending}"), side, |place| {
            sky((middle + right * place.x + up * place.y).normalize()).extend(1.0)
        });
    }
}

/// The brightness of plates with a groove between them and a bevel that catches light from above.
fn plates(place: Vec2, counts: Vec2) -> f32 {
    let scaled = (place + 1.0) / 2.0 * counts;
    let within = (scaled.fract() - 0.5) / counts;
    let margins = 0.5 / counts - within.abs();
    let own = fastrand::Rng::with_seed((scaled.floor().dot(Vec2::new(1.0, 7.0))) as u64).f32();
    match margins.min_element() {
        ..0.005 => 0.66,
        ..0.014 if within[margins.min_position()] > 0.0 => 1.0,
        ..0.014 => 0.87,
        _ => 0.93 + 0.04 * own,
    }
}

/// The colour of clear sky at a height from −1 to 1.
fn air(height: f32) -> Vec3 {
    let stops = [(0.0, 0.3, 0xff8f78), (0.2, 0.55, 0x9a72c8), (0.45, 1.0, 0x33479e)];
    stops.into_iter().fold(rgb(0xffc98a), |color, (from, to, next)| color.lerp(rgb(next), ramp(from, to, height)))
}

/// An evening: flat clouds that are lit from the sun's side, and a ringed planet opposite.
fn sky(way: Vec3) -> Vec3 {
    let [azimuth, elevation] = SUN.map(|angle| Vec2::from_angle(angle.to_radians()));
    let sun = (azimuth * elevation.x).extend(elevation.y);
    let mut color = air(way.z).lerp(rgb(0xffd9a0), 0.75 * ramp(0.8, 1.0, way.dot(sun)).powi(2));

    let planet = Vec3::new(0.62, 0.55, 0.56).normalize();
    let (right, up) = (planet.cross(Vec3::Z).normalize(), planet.cross(Vec3::Z).cross(planet).normalize());
    let place = Vec2::from_angle(0.35).rotate(Vec2::new(way.dot(right), way.dot(up))) / 0.15;
    let is_on_ring =
        (1.35..1.9).contains(&(place * Vec2::new(1.0, 4.5)).length()) && (place.y < 0.0 || place.length() > 1.0);
    if way.dot(planet) > 0.0 && is_on_ring {
        color = color.lerp(rgb(0xffe2c8), 0.6);
    } else if way.dot(planet) > 0.0 && place.length() < 1.0 {
        let bands = 0.9 + 0.1 * (place.y * 9.0 + place.x * place.x).sin().signum();
        color = color.lerp(rgb(0xffc9b0) * bands, 0.2 + 0.65 * ramp(1.5, 0.7, place.distance(Vec2::new(0.5, 0.4))));
    }

    let overhead = way.xy() / (way.z.max(0.0) + 0.22) * Vec2::new(0.16, 0.3);
    let cover = |shift: f32| billows((overhead + azimuth * shift).extend(0.7), 8) - 0.25 * ramp(0.3, 0.8, way.z);
    let cloud = rgb(0xb87fb8).lerp(rgb(0xffcfb0), ramp(0.0, 0.012, cover(0.0) - cover(0.012)));
    color.lerp(rgb(0xfff6dc), ramp(0.9965, 0.997, way.dot(sun))).lerp(cloud, 0.8 * ramp(0.545, 0.555, cover(0.0)))
}
