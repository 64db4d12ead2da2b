//! Smoke, fire, sparks, beams and marks.

use glam::{Vec2, Vec3, Vec4};

use super::{billows, ramp, rgb};
use crate::Pack;
use crate::materials::FIREBALL_FRAMES;

/// How bright each of these is at a place.
type Glow = (&'static str, fn(Vec2) -> f32);

const GLOWS: [Glow; 9] = [
    ("spot", |place| ramp(1.0, 0.0, place.length()).powi(2)),
    ("disc", |place| ramp(0.95, 0.35, place.length()) * 0.6),
    ("ring", |place| ramp(0.2, 0.0, (place.length() - 0.72).abs())),
    ("star", |place| ramp(1.0, 0.4, place.length() / (0.4 + 0.55 * (3.0 * place.to_angle()).cos().abs().powi(8)))),
    ("beam", |place| ramp(1.0, 0.0, place.y.abs()).powi(3)),
    ("rising", |place| ramp(1.0, -1.0, place.y) * ramp(0.25, 0.75, billows(Vec3::new(place.x, 0.1 * place.y, 0.0), 4))),
    ("scorch", |place| {
        0.8 * ramp(0.95, 0.2, place.length() + 0.5 * billows(place.normalize_or_zero().extend(0.0), 8) - 0.2)
    }),
    ("hole", |place| ramp(0.3, 0.2, place.length()).max(0.5 * ramp(0.7, 0.2, place.length()))),
    ("bolt", |place| {
        let zigzag = |teeth: f32| ((place.x * teeth).rem_euclid(2.0) - 1.0).abs() - 0.5;
        let off = (place.y - 0.5 * zigzag(3.0) - 0.35 * zigzag(7.0)).abs();
        ramp(0.12, 0.04, off).max(0.35 * ramp(0.55, 0.0, off))
    }),
];

pub(super) fn add(pack: &mut Pack) {
    for (name, brightness) in GLOWS {
        pack.paint(&format!("gfx/temblor/{name}"), 128, |place| Vec3::splat(brightness(place)).extend(1.0));
    }
    let lumps = |place: Vec2, seed: f32| place.length() + 0.7 * (billows(place.extend(seed), 4) - 0.5);
    pack.paint("gfx/temblor/puff", 128, |place| {
        Vec3::splat(0.8 + 0.2 * place.y).extend(ramp(0.78, 0.45, lumps(place, 0.2)))
    });
    pack.paint("gfx/temblor/hurt", 64, |place| rgb(0xff3020).extend(0.7 * ramp(1.0, 0.0, place.length())));
    pack.paint("gfx/temblor/bubble", 32, |place| rgb(0xd8f4ff).extend(ramp(0.25, 0.0, (place.length() - 0.7).abs())));
    // The players are robots, and bleed coolant.
    pack.paint("gfx/temblor/splash", 128, |place| {
        rgb(0xff5a3c).extend(
            ramp(0.52, 0.5, 0.45 * place.length() + billows(place.extend(0.6), 8) * 0.65)
                * ramp(1.0, 0.9, place.length()),
        )
    });
    for frame in 0..FIREBALL_FRAMES {
        let age = frame as f32 / (FIREBALL_FRAMES - 1) as f32;
        pack.paint(&format!("gfx/temblor/fire{frame}"), 128, |place| {
            fireball(lumps(place, 0.25 * age), billows(place.extend(0.8), 6), age)
        });
    }
}

/// Bands of colour that cool from the rim inwards, while holes eat it away.
fn fireball(distance: f32, grain: f32, age: f32) -> Vec4 {
    let size = 0.6 + 0.3 * age.sqrt();
    let heat = 1.25 - 0.75 * distance / size - 1.15 * age + 0.5 * (grain - 0.5);
    let bands = [(0.15, 0xe8452c), (0.35, 0xff9526), (0.6, 0xffd84d), (0.85, 0xfffbe0)];
    let color = bands
        .into_iter()
        .fold(rgb(0x4b4058), |color, (least, next)| color.lerp(rgb(next), ramp(least - 0.03, least + 0.03, heat)));
    color.extend(ramp(size, size - 0.04, distance) * ramp(0.0, 0.03, grain - 1.1 * age + 0.3))
}
