//! Models of every kind, told apart by their first bytes: MD3, MDL, MD2, SPR, SP2, and maps that are used as models.

mod brush;
mod cursor;
mod md2;
mod mdl;
mod poses;
mod sprite;

use glam::Vec2;
use temblor_renderer::Rgba;
use temblor_text::BString;

use crate::bsp::{BspError, Game};
use crate::md3::{self, Md3, Md3Error};
use crate::{Embedded, Neighbours};

/// A model, with the images and materials that it brings.
#[derive(Clone, Debug)]
pub struct Model {
    /// Its format's name, for people.
    pub format: &'static str,
    /// What is drawn.
    pub form: Form,
    /// What a frame's number stands for: poses of a mesh, or pictures of a sprite. There is at least one.
    pub frames: Vec<Cycle>,
    /// What its materials' names may lead to.
    pub embedded: Embedded,
}

/// The two kinds of [`Model`].
#[derive(Clone, Debug)]
pub enum Form {
    /// Triangles.
    Mesh(Mesh),
    /// Flat pictures.
    Sprite(Sprite),
}

/// Triangles in several poses.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Its frames are the poses.
    pub shape: Md3,
    /// The length of one step in a position.
    pub pose_scale: f32,
    /// What a skin's number stands for, among each surface's materials. If this is empty, one of them.
    pub skins: Vec<Cycle>,
    /// Empty, or one for each vertex of each surface in turn.
    pub colors: Vec<Rgba>,
}

/// Pictures that are not lit. A texel is one unit.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// How it turns.
    pub facing: Facing,
    /// Those of all frames.
    pub cards: Vec<Card>,
}

/// One picture of a [`Sprite`].
#[derive(Clone, Debug)]
pub struct Card {
    /// Its material's name.
    pub material: BString,
    /// Its top left corner, to the right of the origin and above it.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

/// How a [`Sprite`] turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// Upright, and otherwise parallel to the view.
    Upright,
    /// Upright, and towards the eye.
    UprightToEye,
    /// Parallel to the view.
    Parallel,
    /// As its entity's axes say.
    Fixed,
    /// Parallel to the view, and rolled as its entity is.
    Rolled,
}

/// Poses, skins or pictures that follow each other, and play by themselves.
#[derive(Clone, Debug, PartialEq)]
pub struct Cycle {
    /// The first one's number.
    pub first: usize,
    /// When each ends, in rising seconds. There is at least one.
    ends: Vec<f32>,
}

impl Cycle {
    fn single(first: usize) -> Self {
        Self { first, ends: vec![1.0] }
    }

    /// The one that shows at `time`, the one after it, and how much of its turn has passed.
    #[inline]
    pub fn at(&self, time: f64) -> ([usize; 2], f32) {
        // Nearly every frame of every model stands alone.
        if self.ends.len() == 1 { ([self.first; 2], 0.0) } else { self.member_at(time) }
    }

    fn member_at(&self, time: f64) -> ([usize; 2], f32) {
        let time = time.rem_euclid(self.ends[self.ends.len() - 1].into()) as f32;
        let member = self.ends.partition_point(|&end| end <= time).min(self.ends.len() - 1);
        let start = member.checked_sub(1).map_or(0.0, |before| self.ends[before]);
        let members = [member, (member + 1) % self.ends.len()].map(|member| self.first + member);
        (members, ((time - start) / (self.ends[member] - start)).clamp(0.0, 1.0))
    }
}

/// Why a model was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ModelError {
    #[error("it begins with {0:?}, and is no MD3, MDL, MD2, SPR, SP2 or Quake map")]
    Format(BString),
    #[error("{field} {problem}")]
    Field { field: &'static str, problem: String },
    #[error(transparent)]
    Md3(#[from] Md3Error),
    #[error(transparent)]
    Map(#[from] BspError),
}

impl Model {
    /// Reads and checks a whole file. Skins and palettes are looked for by way of its `path` in the game.
    pub fn parse(file: &[u8], path: &[u8], neighbours: Neighbours) -> Result<Self, ModelError> {
        match file.get(..4).unwrap_or(file) {
            b"IDP3" => Ok(Self::from_mesh("MD3", Md3::parse(file)?, md3::POSE_SCALE, Embedded::default())),
            b"IDPO" => mdl::parse(file, neighbours),
            b"IDP2" => md2::parse(file, path, neighbours),
            b"IDSP" => sprite::parse(file, neighbours),
            b"IDS2" => sprite::parse_sp2(file, path, neighbours),
            _ if let Ok(game @ (Game::Quake | Game::Quake2)) = Game::of(file) => {
                brush::parse(game, file, path, neighbours)
            }
            start => Err(ModelError::Format(start.into())),
        }
    }

    /// With a frame for each pose.
    fn from_mesh(format: &'static str, shape: Md3, pose_scale: f32, embedded: Embedded) -> Self {
        let frames = (0..shape.frames.len()).map(Cycle::single).collect();
        Self {
            format,
            form: Form::Mesh(Mesh { shape, pose_scale, skins: Vec::new(), colors: Vec::new() }),
            frames,
            embedded,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_goes_by_end_times() {
        let cycle = Cycle { first: 5, ends: vec![0.25, 0.5, 1.0] };
        assert_eq!(
            [0.125, 0.25, 1.75, -0.25].map(|time| cycle.at(time)),
            [([5, 6], 0.5), ([6, 7], 0.0), ([7, 5], 0.5), ([7, 5], 0.5)]
        );
        assert_eq!(Cycle::single(3).at(7.5).0, [3, 3]);
    }
}
