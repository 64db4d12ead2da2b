//! Models, built from a few flat-shaded solids.

mod icon;
mod items;
mod md3;
mod mesh;
mod player;
mod props;
mod weapons;

use glam::{Vec3, Vec4};

use crate::Pack;
use crate::images::rgb;
use mesh::Mesh;
pub(crate) use player::SKINS;

/// A colour of the palette that all models share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tone {
    Dark,
    Steel,
    Pale,
    Red,
    Orange,
    Yellow,
    Lime,
    Green,
    Cyan,
    Blue,
    Violet,
    Pink,
}

const TONES: [u32; 12] = [
    0x39405a, 0x8590ac, 0xf2efe8, 0xff4a4a, 0xff9238, 0xffd23f, 0xa8e83a, 0x2fe0a0, 0x5fe8ff, 0x4a8cff, 0xb070ff,
    0xff70c0,
];
/// The palette is a square of so many cells each way.
const CELLS: usize = 4;

impl Tone {
    fn color(self) -> Vec3 {
        rgb(TONES[self as usize])
    }
}

/// What a face is made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Paint {
    Lit(Tone),
    Glow(Tone),
    /// Faint light that can be seen through.
    Haze(Tone),
    /// A player's skin gives these two their colours.
    Team,
    TeamGlow,
    /// A whole image on each quad.
    Flash,
}

const DARK: Paint = Paint::Lit(Tone::Dark);
const STEEL: Paint = Paint::Lit(Tone::Steel);
const PALE: Paint = Paint::Lit(Tone::Pale);

pub(crate) fn add(pack: &mut Pack) {
    pack.paint("models/temblor/palette", 32, |place| {
        let cell = ((place.with_y(-place.y) + 1.0) / 2.0 * CELLS as f32).as_usizevec2();
        TONES.get(cell.y * CELLS + cell.x).map_or(Vec4::ONE, |&hex| rgb(hex).extend(1.0))
    });
    items::add(pack);
    props::add(pack);
    player::add(pack);
}

impl Pack {
    /// Adds `models/NAME.md3`, with one frame.
    fn model(&mut self, name: &str, mesh: Mesh) {
        self.add(format!("models/{name}.md3"), md3::to_bytes(&[md3::Frame { mesh, tags: Vec::new() }]));
    }
}
