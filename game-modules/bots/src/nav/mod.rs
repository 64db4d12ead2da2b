//! Area awareness: the places where a player can be, and the ways from one to the next.
//!
//! A [`Navigation`] is read from a map's `.aas` file or made by a [`Survey`]. Nothing that uses one can tell which.

mod aas;
mod cache;
mod grid;
mod routes;
mod survey;

use std::ops::{Index, Range};

use glam::Vec3;
use temblor_abi::Bounds;

pub(crate) use routes::{Means, Routes};
pub use survey::Survey;

/// Units a second, for judging times.
pub(crate) const RUN_SPEED: f32 = 320.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AreaId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ReachId(u32);

/// A set of origins within which a player can go straight from any one to any other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Area {
    pub bounds: Bounds,
    pub middle: Vec3,
    pub footing: Footing,
    /// Those that lead out of it.
    reaches: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    Firm,
    /// Next to a deadly edge.
    Brink,
    Water,
    /// Lava, slime, or a place that the mapper has barred.
    Harmful,
}

/// A way from one area into another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    pub from: AreaId,
    pub to: AreaId,
    pub start: Vec3,
    pub end: Vec3,
    pub travel: Travel,
    /// Milliseconds, with something added for risk and for pain.
    pub cost: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Travel {
    Walk,
    /// A walk through a door that opens by itself.
    Door,
    Crouch,
    Swim,
    /// Out of water, onto its bank.
    WaterJump,
    /// Over a gap, or onto a ledge.
    Jump,
    Drop,
    Teleporter,
    JumpPad,
    Lift,
    RocketJump,
}

/// A point, and the area that routes to it end in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub point: Vec3,
    pub area: AreaId,
}

/// A map's areas and the reachabilities between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Navigation {
    areas: Vec<Area>,
    /// In the order of the areas that they leave.
    reaches: Vec<Reach>,
    finder: Finder,
}

/// How a point's area is found.
#[derive(Clone, Debug, PartialEq)]
enum Finder {
    Tree(aas::Tree),
    Grid(grid::Grid),
}

/// Why a file gave no [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum NavigationError {
    #[error("it is no navigation file")]
    WrongKind,
    #[error("its version {0} is not supported")]
    Version(u32),
    #[error("it was made for another version of the map")]
    OtherMap,
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl Travel {
    /// Whether a bot goes through it by heading for its end, with no need to line up.
    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Self::Walk | Self::Door | Self::Crouch | Self::Swim | Self::WaterJump)
    }
}

impl Navigation {
    /// How many areas and reachabilities it has.
    pub fn size(&self) -> (usize, usize) {
        (self.areas.len(), self.reaches.len())
    }

    /// The area of a player who stands or swims at `origin`, or one next to it.
    pub(crate) fn locate(&self, origin: Vec3) -> Option<AreaId> {
        match &self.finder {
            Finder::Tree(tree) => tree.locate(origin, &self.areas),
            Finder::Grid(grid) => grid.locate(origin, &self.areas),
        }
    }

    pub(crate) fn areas(&self) -> impl Iterator<Item = (AreaId, &Area)> {
        (0..).map(AreaId).zip(&self.areas)
    }

    pub(crate) fn reaches(&self) -> impl Iterator<Item = (ReachId, &Reach)> {
        (0..).map(ReachId).zip(&self.reaches)
    }

    pub(crate) fn leaving(&self, area: AreaId) -> impl Iterator<Item = &Reach> {
        self[area].reaches.clone().map(|number| &self.reaches[number as usize])
    }
}

impl Index<AreaId> for Navigation {
    type Output = Area;

    fn index(&self, id: AreaId) -> &Area {
        &self.areas[id.0 as usize]
    }
}

impl Index<ReachId> for Navigation {
    type Output = Reach;

    fn index(&self, id: ReachId) -> &Reach {
        &self.reaches[id.0 as usize]
    }
}

/// A file's little-endian words.
fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The point in the first three of these words.
fn point(words: &[u32]) -> Result<Vec3, NavigationError> {
    let point = Vec3::from(std::array::from_fn(|axis| f32::from_bits(words[axis])));
    let is_sane = point.is_finite() && point.abs().max_element() < 1e6;
    is_sane.then_some(point).ok_or(NavigationError::Damaged("a point lies outside any map"))
}
