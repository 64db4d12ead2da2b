//! Convex solids.

use glam::Vec3;
use temblor_abi::{Contents, SurfaceFlags};

use crate::geometry::{Extent, Plane};
use crate::sweep::Sweep;

/// Every brush begins with this many sides, which are the faces of its bounds.
pub(crate) const AXIAL_SIDES: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub plane: Plane,
    pub surface: SurfaceFlags,
}

/// A brush, wherever its sides are kept.
#[derive(Clone, Copy)]
pub(crate) struct Brush<'a> {
    pub extent: &'a Extent,
    pub contents: Contents,
    pub sides: &'a [Side],
}

impl Brush<'_> {
    pub(crate) fn clip(self, sweep: &mut Sweep) {
        let Some(passage) = sweep.passage(self.sides.iter().map(|side| side.plane)) else { return };
        if !passage.starts_outside {
            // A box that gets out is let go, so that nothing stays stuck in a wall.
            sweep.start_solid = true;
            if !passage.ends_outside {
                sweep.stick_in(self.contents);
            }
        } else if -1.0 < passage.enter && passage.enter < passage.leave && passage.enter < sweep.fraction {
            let side = self.sides[passage.leading];
            (sweep.fraction, sweep.plane) = (passage.enter, side.plane);
            (sweep.surface, sweep.contents) = (side.surface, self.contents);
        }
    }

    pub(crate) fn overlaps(self, resting: &Sweep) -> bool {
        self.extent.meets(&resting.extent)
            && self.sides.iter().skip(AXIAL_SIDES).all(|side| resting.starts_behind(side.plane))
    }

    pub(crate) fn holds(self, point: Vec3) -> bool {
        self.sides.iter().all(|side| point.dot(side.plane.normal) <= side.plane.distance)
    }
}

/// The sides of an entity's box, in the order that breaks ties at its edges.
pub(crate) fn box_sides(min: Vec3, max: Vec3) -> [Side; AXIAL_SIDES] {
    std::array::from_fn(|index| {
        let (axis, normal) = (index / 2, Vec3::AXES[index / 2]);
        let plane =
            if index % 2 == 0 { Plane { normal, distance: max[axis] } } else { -Plane { normal, distance: min[axis] } };
        Side { plane, surface: SurfaceFlags::empty() }
    })
}
