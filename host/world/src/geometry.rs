//! Planes and boxes. The order of every float operation here is part of the movement contract.

use std::ops::Neg;

use glam::{Vec3, Vec3A};

/// Points with `normal · point > distance` are in front.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    /// How far `point` is in front.
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        point.dot(self.normal) - self.distance
    }

    /// The plane that a box's centre is on when the box touches this one.
    pub(crate) fn pushed_out(self, half_size: Vec3) -> Self {
        Self { distance: self.distance + self.normal.abs().dot(half_size), ..self }
    }

    /// The axis that the normal points along. A normal along a negative axis does not count.
    pub(crate) fn axis(&self) -> Option<usize> {
        self.normal.to_array().iter().position(|&component| component == 1.0)
    }
}

impl Neg for Plane {
    type Output = Self;

    fn neg(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

/// A box in vector registers, for the overlap tests that most of a trace's time goes to.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub(crate) fn new(min: Vec3, max: Vec3) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |extent, point| extent.union(Self::new(point, point)))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Touching counts.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }
}
