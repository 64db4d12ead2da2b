//! A box on its way through convex solids: what brushes and patches share.

use glam::{Vec3, Vec3A};
use temblor_abi::{Contents, SurfaceFlags};

use crate::geometry::{Extent, Plane};

/// A box comes to rest this far from a surface.
pub(crate) const SKIN: f32 = 0.125;

/// A trace in progress, in the space of the model that it runs against.
pub(crate) struct Sweep {
    /// Where the box's centre starts.
    pub start: Vec3,
    /// Where it would end.
    pub end: Vec3,
    pub half_size: Vec3,
    pub mask: Contents,
    /// Everything that the box passes over.
    pub extent: Extent,
    pub fraction: f32,
    pub plane: Plane,
    pub contents: Contents,
    pub surface: SurfaceFlags,
    pub start_solid: bool,
    pub all_solid: bool,
}

/// The part of a sweep that lies inside a convex solid.
pub(crate) struct Passage {
    pub enter: f32,
    pub leave: f32,
    /// The index of the plane that is entered last.
    pub leading: usize,
    pub starts_outside: bool,
    pub ends_outside: bool,
}

impl Sweep {
    pub(crate) fn new(start: Vec3, end: Vec3, half_size: Vec3, mask: Contents) -> Self {
        Self {
            start,
            end,
            half_size,
            mask,
            extent: Extent::new(start.min(end) - half_size, start.max(end) + half_size),
            fraction: 1.0,
            plane: Plane::default(),
            contents: Contents::empty(),
            surface: SurfaceFlags::empty(),
            start_solid: false,
            all_solid: false,
        }
    }

    pub(crate) fn is_ray(&self) -> bool {
        Vec3A::from(self.half_size) == Vec3A::ZERO
    }

    /// Records that the box cannot get out of a solid.
    pub(crate) fn stick_in(&mut self, contents: Contents) {
        (self.start_solid, self.all_solid, self.fraction, self.contents) = (true, true, 0.0, contents);
    }

    /// Whether the box, at its start, touches or is behind `plane`.
    pub(crate) fn starts_behind(&self, plane: Plane) -> bool {
        plane.pushed_out(self.half_size).height(self.start) <= 0.0
    }

    /// Clips the sweep to the solid behind `planes`; `None` if one plane alone keeps it out.
    pub(crate) fn passage(&self, planes: impl Iterator<Item = Plane>) -> Option<Passage> {
        let mut passage = Passage { enter: -1.0, leave: 1.0, leading: 0, starts_outside: false, ends_outside: false };
        for (index, plane) in planes.enumerate() {
            let plane = plane.pushed_out(self.half_size);
            let (from, to) = (plane.height(self.start), plane.height(self.end));
            if from > 0.0 && (to >= SKIN || to >= from) {
                return None;
            }
            if from <= 0.0 && to <= 0.0 {
                continue;
            }
            passage.starts_outside |= from > 0.0;
            passage.ends_outside |= to > 0.0;
            if from > to {
                let enter = crossing(from, to, SKIN).max(0.0);
                if enter > passage.enter {
                    (passage.enter, passage.leading) = (enter, index);
                }
            } else {
                passage.leave = passage.leave.min(crossing(from, to, -SKIN));
            }
        }
        Some(passage)
    }
}

/// The fraction at which a move between two heights passes `level`.
pub(crate) fn crossing(from: f32, to: f32, level: f32) -> f32 {
    ((f64::from(from) - f64::from(level)) / f64::from(from - to)) as f32
}
