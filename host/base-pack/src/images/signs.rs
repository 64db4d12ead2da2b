//! Medals, digits, crosshairs and other signs, all drawn with strokes.

use glam::{Vec2, Vec3, Vec4};

use super::{distance_to, rgb};
use crate::Pack;

type Strokes = &'static [&'static [[f32; 2]]];

const INK: Vec3 = rgb(0x141826);
const BROKEN_LINK: Strokes = &[&[[-0.5, 0.0], [-0.15, 0.0]], &[[0.15, 0.0], [0.5, 0.0]], &[[-0.15, -0.4], [0.15, 0.4]]];

/// On a six-sided plate of a colour.
#[rustfmt::skip]
const BADGES: [(&str, u32, Strokes); 10] = [
    ("gfx/temblor/impressive", 0x2fcf8f, &[&[[-0.45, 0.0], [0.45, 0.0]], &[[0.0, -0.45], [0.0, 0.45]], &[[-0.3, 0.0], [0.0, 0.3], [0.3, 0.0], [0.0, -0.3], [-0.3, 0.0]]]),
    ("gfx/temblor/excellent", 0xffb52e, &[&[[-0.4, 0.0], [0.0, 0.4], [0.4, 0.0]], &[[-0.4, -0.38], [0.0, 0.02], [0.4, -0.38]]]),
    ("gfx/temblor/gauntlet", 0xf04848, &[&[[0.15, 0.5], [-0.25, 0.0], [0.25, 0.0], [-0.15, -0.5]]]),
    ("gfx/temblor/defend", 0x3f80f5, &[&[[-0.35, 0.35], [0.35, 0.35], [0.35, -0.1], [0.0, -0.45], [-0.35, -0.1], [-0.35, 0.35]]]),
    ("gfx/temblor/assist", 0xa070f0, &[&[[-0.45, 0.0], [0.45, 0.0]], &[[0.1, 0.35], [0.45, 0.0], [0.1, -0.35]]]),
    ("gfx/temblor/capture", 0xff8a3d, &[&[[-0.25, -0.48], [-0.25, 0.45], [0.42, 0.18], [-0.25, -0.08]]]),
    ("gfx/temblor/talking", 0x4a5470, &[&[[-0.38, 0.0], [-0.38, 0.0]], &[[0.0, 0.0], [0.0, 0.0]], &[[0.38, 0.0], [0.38, 0.0]]]),
    ("gfx/temblor/friend", 0x2fcf8f, &[&[[-0.4, 0.2], [0.0, -0.25], [0.4, 0.2]]]),
    ("gfx/2d/net", 0xf04848, BROKEN_LINK),
    ("icons/skull_red", 0xf04848, &[&[[-0.32, -0.32], [0.32, 0.32]], &[[-0.32, 0.32], [0.32, -0.32]]]),
];

/// The seven segments of a digit: the top, then clockwise, then the middle.
#[rustfmt::skip]
const SEGMENTS: [[[f32; 2]; 2]; 7] = [
    [[-0.4, 0.7], [0.4, 0.7]], [[0.4, 0.7], [0.4, 0.0]], [[0.4, 0.0], [0.4, -0.7]], [[-0.4, -0.7], [0.4, -0.7]],
    [[-0.4, 0.0], [-0.4, -0.7]], [[-0.4, 0.7], [-0.4, 0.0]], [[-0.4, 0.0], [0.4, 0.0]],
];
#[rustfmt::skip]
const DIGITS: [(&str, u8); 11] = [
    ("zero", 0x3f), ("one", 0x06), ("two", 0x5b), ("three", 0x4f), ("four", 0x66), ("five", 0x6d), ("six", 0x7d), ("seven", 0x07),
    ("eight", 0x7f), ("nine", 0x6f), ("minus", 0x40),
];

pub(super) fn add(pack: &mut Pack) {
    for (path, color, strokes) in BADGES {
        pack.paint(path, 64, |place| {
            let from_sign = strokes.iter().map(|line| distance_to(place, line)).fold(f32::MAX, f32::min);
            match place.x.abs().max(place.abs().dot(Vec2::new(0.5, 0.866))) {
                ..0.76 => if from_sign < 0.1 { Vec3::ONE } else { rgb(color) }.extend(1.0),
                plate => INK.extend(f32::from(plate < 0.85)),
            }
        });
    }
    for (name, lit) in DIGITS {
        let segments = || SEGMENTS.iter().enumerate().filter(move |(bit, _)| lit >> bit & 1 == 1);
        let distance = |place| segments().map(|(_, line)| distance_to(place, line)).fold(f32::MAX, f32::min);
        pack.paint(&format!("gfx/2d/numbers/{name}_32b"), 32, |place| outlined(distance(place), 0.15));
    }
    for (number, letter) in (0u8..).zip('a'..='j') {
        pack.paint(&format!("gfx/2d/crosshair{letter}"), 64, |place| outlined(crosshair(number, place.abs()), 0.04));
    }
}

fn outlined(distance: f32, weight: f32) -> Vec4 {
    if distance < weight { Vec4::ONE } else { INK.extend(f32::from(distance < 1.7 * weight)) }
}

/// The bits of its number give it a ring, arms, corners and a diamond. All have a dot.
fn crosshair(number: u8, place: Vec2) -> f32 {
    let place = Vec2::new(place.max_element(), place.min_element());
    let parts = [
        (place.length() - 0.42).abs(),
        distance_to(place, &[[0.3, 0.0], [0.65, 0.0]]),
        distance_to(place, &[[0.55, 0.3], [0.55, 0.55]]),
        distance_to(place, &[[0.6, 0.0], [0.4, 0.2]]),
    ];
    parts
        .into_iter()
        .enumerate()
        .filter(|(bit, _)| number >> bit & 1 == 1)
        .fold(place.length() - 0.02, |least, (_, part)| least.min(part))
}
