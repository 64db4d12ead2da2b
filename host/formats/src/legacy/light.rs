//! Each face's block of light samples, and the styles that make light flicker.

use glam::{USizeVec2, Vec2, Vec3};

use super::Parsed;
use super::entities::Entity;
use super::faces::{Face, Mapping};
use crate::bsp::limits::Budget;
use crate::bsp::{BspError, Game, Lump};

/// Texels between samples.
const SPACING: f32 = 16.0;
const MAX_SAMPLES: usize = 1 << 26;
const PATTERNS: [&str; 12] = [
    "m",
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
];
const FIRST_SWITCHED: usize = 32;
const ALWAYS_OFF: usize = 63;

/// For each face, its block if it has light.
pub(super) struct Lights(pub(super) Vec<Option<Block>>);

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The first sample, in samples from the texture's origin.
    low: Vec2,
    pub(super) size: USizeVec2,
    /// In bytes of [`Parsed::light`].
    start: usize,
}

impl Lights {
    pub(super) fn new(Parsed { game, faces, light, .. }: &Parsed) -> Result<Self, BspError> {
        // A Quake offset counts samples of one byte.
        let scale = if *game == Game::Quake2 { 1 } else { 3 };
        let blocks = |project: fn(Mapping, Vec3) -> Vec2| -> Vec<Option<Block>> {
            let block = |face: &Face| {
                let offset =
                    face.light_offset.filter(|_| face.is_lit && !face.styles.is_empty() && !light.is_empty())?;
                let places = || face.corners.iter().map(|&corner| project(face.mapping, corner) / SPACING);
                let (low, high) = (places().reduce(Vec2::min)?.floor(), places().reduce(Vec2::max)?.ceil());
                Some(Block { low, size: (high - low + 1.0).max(Vec2::ONE).as_usizevec2(), start: offset * scale })
            };
            faces.iter().map(block).collect()
        };
        // The size of a block is not stored, and depends on how the map's compiler rounded.
        let [rough, exact] = [blocks(Mapping::roughly_at), blocks(Mapping::at)];
        let blocks = if fits(&rough, faces, 3 * scale) > fits(&exact, faces, 3 * scale) { rough } else { exact };

        let mut budget = Budget::new(MAX_SAMPLES, "light samples");
        for (record, (block, face)) in blocks.iter().zip(faces).enumerate() {
            let Some(block) = block else { continue };
            budget.spend(block.bytes(face) / 3, Lump::Faces)?;
            if block.start >= light.len() {
                let problem = format!("is {}, but there are {} bytes", block.start / scale, light.len() / scale);
                return Err(BspError::Field { lump: Lump::Faces, record, field: "light offset", problem });
            }
        }
        Ok(Self(blocks))
    }
}

/// How many blocks end where the next begins, or at most `slack` bytes before.
fn fits(blocks: &[Option<Block>], faces: &[Face], slack: usize) -> usize {
    let run = |(block, face): (&Option<Block>, _)| {
        block.map(|block| (block.start, block.start.saturating_add(block.bytes(face))))
    };
    let mut runs: Vec<_> = blocks.iter().zip(faces).filter_map(run).collect();
    runs.sort_unstable();
    runs.windows(2).filter(|pair| pair[1].0.checked_sub(pair[0].1).is_some_and(|gap| gap <= slack)).count()
}

impl Block {
    fn bytes(&self, face: &Face) -> usize {
        self.size.x.saturating_mul(self.size.y).saturating_mul(3 * face.styles.len())
    }

    /// In samples from its first, and within it.
    pub(super) fn place(&self, face: &Face, point: Vec3) -> Vec2 {
        (face.mapping.at(point) / SPACING - self.low).max(Vec2::ZERO).min((self.size - 1).as_vec2())
    }

    /// What passes the end of the lump is black.
    pub(super) fn sample(&self, light: &[u8], layer: usize, at: USizeVec2) -> [u8; 3] {
        let start = self.start + 3 * ((layer * self.size.y + at.y) * self.size.x + at.x);
        light.get(start..).and_then(|rest| rest.first_chunk().copied()).unwrap_or_default()
    }

    /// All layers together at a point, each at the mean of its style. 128 leaves a texture as it is.
    pub(super) fn light_at(&self, face: &Face, light: &[u8], styles: &[Vec<f32>], point: Vec3) -> Vec3 {
        let at = self.place(face, point).round().as_usizevec2();
        let mean = |style: u8| {
            styles.get(usize::from(style)).map_or(1.0, |values| values.iter().sum::<f32>() / values.len() as f32)
        };
        let layer = |(layer, &style)| glam::U8Vec3::from(self.sample(light, layer, at)).as_vec3() * mean(style);
        face.styles.iter().enumerate().map(layer).sum()
    }
}

/// A light that the game could switch stays as it starts.
pub(super) fn styles(game: Game, entities: &[Entity]) -> Vec<Vec<f32>> {
    let step = if game == Game::Quake2 { 1.0 / 12.0 } else { 22.0 / 256.0 };
    let values = |pattern: &str| pattern.bytes().map(|letter| f32::from(letter - b'a') * step).collect();
    let mut styles: Vec<Vec<f32>> = PATTERNS.map(values).into();
    // Plain light is drawn as it is stored, and must match where it is one layer of several.
    styles[0] = vec![1.0];
    styles.resize(ALWAYS_OFF, vec![1.0]);
    styles.push(vec![0.0]);
    for light in
        entities.iter().filter(|entity| game == Game::Quake && entity.class().starts_with(b"light") && entity.flag(1))
    {
        if let Some(style) = (light.number("style", 0.0) as usize)
            .checked_sub(FIRST_SWITCHED)
            .and_then(|at| styles[FIRST_SWITCHED..].get_mut(at))
        {
            *style = vec![0.0];
        }
    }
    styles
}
