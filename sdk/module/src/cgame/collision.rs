//! The map's solids. cgame goes through the entities of its snapshot itself.

use temblor_abi::syscall::Collision;
use temblor_abi::{Bounds, Contents, Trace, Vec3};

use super::Host;
use crate::call::{Text, call, fetch};

/// Something to collide with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Shape {
    /// The map without its inline models.
    World,
    /// The inline model `*index`, moved to `origin` and turned by `angles`.
    Model { index: i32, origin: Vec3, angles: Vec3 },
    /// A box around `origin`, whose contents are `BODY`.
    Box { bounds: Bounds, origin: Vec3 },
}

impl Host {
    /// Loads `maps/NAME.bsp` for collision.
    pub fn load_collision_map(&self, path: impl AsRef<[u8]>) {
        call!(self, Collision::LoadMap, &Text::new(path));
    }

    /// How many inline models the map has, the world included as number 0.
    pub fn inline_model_count(&self) -> i32 {
        call!(self, Collision::InlineModelCount)
    }

    /// Sweeps a box against one shape. The result's `entity` is left 0.
    pub fn trace(&self, shape: Shape, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        let Bounds { min, max } = &bounds;
        fetch(|trace| match self.place(shape) {
            None => call!(self, Collision::BoxTrace, trace, &start, &end, min, max, 0, mask),
            Some((model, origin, angles)) => {
                call!(self, Collision::PlacedBoxTrace, trace, &start, &end, min, max, model, mask, &origin, &angles)
            }
        })
    }

    /// The contents of one shape at a point.
    pub fn point_contents(&self, shape: Shape, point: Vec3) -> Contents {
        let contents = match self.place(shape) {
            None => call!(self, Collision::PointContents, &point, 0),
            Some((model, origin, angles)) => {
                call!(self, Collision::PlacedPointContents, &point, model, &origin, &angles)
            }
        };
        Contents::from_bits_retain(contents.cast_unsigned())
    }

    /// Whether `to` is potentially visible from `from`.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        call!(self, Collision::InPvs, &from, &to) != 0
    }

    fn place(&self, shape: Shape) -> Option<(i32, Vec3, Vec3)> {
        match shape {
            Shape::World => None,
            Shape::Model { index, origin, angles } => Some((index, origin, angles)),
            Shape::Box { bounds, origin } => {
                Some((call!(self, Collision::TempBoxModel, &bounds.min, &bounds.max), origin, Vec3::ZERO))
            }
        }
    }
}
