//! The way from a mover's home to its other place.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityId, Trajectory, TrajectoryKind};
use temblor_rules::Motion;

use crate::{Game, Keys, Mod};

/// How long a secret door stands between its two steps.
pub(super) const BEND_PAUSE: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Course {
    Straight,
    /// Its places are angles.
    Turning,
    /// Straight to this point, and straight on from there.
    Bent(Vec3),
}

/// A course with its two ends.
pub(super) type Route = (Course, [Vec3; 2]);

/// About z, or with spawnflag 64 about x and with 128 about y. Spawnflag 2 reverses it.
pub(super) fn turning(keys: &Keys) -> Route {
    let axis =
        [(64, Vec3::Z), (128, Vec3::X)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(Vec3::Y, |(_, axis)| axis);
    (Course::Turning, [Vec3::ZERO, axis * keys.nonzero("distance", 90.0) * if keys.flag(2) { -1.0 } else { 1.0 }])
}

/// To the right of its angles by its width, or with spawnflag 2 to the left and with 4 down; then along them by its length.
pub(super) fn secret(keys: &Keys, origin: Vec3, size: Vec3) -> Route {
    let Basis { forward, right, up } = Basis::new(keys.angles());
    let aside = [(4, -up), (2, -right)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(right, |(_, way)| way);
    let step = |way: Vec3, key| way * keys.nonzero(key, way.abs().dot(size));
    let bend = origin + step(aside, "t_width");
    (Course::Bent(bend), [origin, bend + step(forward, "t_length")])
}

pub(super) fn trip(from: Vec3, to: Vec3, start: i32, duration: i32) -> Trajectory {
    Trajectory {
        duration,
        ..Trajectory::moving(TrajectoryKind::LINEAR_STOP, from, (to - from) * 1000.0 / duration as f32, start)
    }
}

impl<M: Mod> Game<M> {
    /// The trajectory that a course moves, and where that has got to.
    pub(super) fn progress(&mut self, id: EntityId, course: Course) -> (&mut Trajectory, &mut Vec3) {
        let entity = &mut self.entities[id];
        match course {
            Course::Turning => (&mut entity.state.apos, &mut entity.shared.angles),
            Course::Straight | Course::Bent(_) => (&mut entity.state.pos, &mut entity.shared.origin),
        }
    }

    /// Stops a mover at a place of its course, and links it there.
    pub(super) fn halt(&mut self, id: EntityId, course: Course, place: Vec3) {
        let (path, now) = self.progress(id, course);
        (*path, *now) = (Trajectory::resting(place), place);
        self.entities.link(id);
    }
}
