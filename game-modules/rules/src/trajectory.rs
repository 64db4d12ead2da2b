//! Positions and angles as functions of time.

use std::f32::consts::TAU;

use glam::Vec3;
use temblor_abi::{Trajectory, TrajectoryKind};

/// What pulls on a trajectory, whatever `g_gravity` is.
const GRAVITY: f32 = 800.0;

/// Making and evaluating a [`Trajectory`]. One of an unknown kind stands still.
pub trait Motion {
    /// Stays at `base`.
    fn resting(base: Vec3) -> Self;
    /// Leaves `base` at `time`.
    fn moving(kind: TrajectoryKind, base: Vec3, delta: Vec3, time: i32) -> Self;
    /// The value at a server time.
    fn at(&self, time: i32) -> Vec3;
    /// Its change in a second, at a server time.
    fn velocity_at(&self, time: i32) -> Vec3;
}

impl Motion for Trajectory {
    fn resting(base: Vec3) -> Self {
        Self { base, ..Self::default() }
    }

    fn moving(kind: TrajectoryKind, base: Vec3, delta: Vec3, time: i32) -> Self {
        Self { kind, time, duration: 0, base, delta }
    }

    fn at(&self, time: i32) -> Vec3 {
        let elapsed = time.wrapping_sub(self.time);
        match self.kind {
            TrajectoryKind::LINEAR => self.base + seconds(elapsed) * self.delta,
            TrajectoryKind::LINEAR_STOP => self.base + seconds(elapsed.min(self.duration).max(0)) * self.delta,
            TrajectoryKind::SINE => self.base + phase(elapsed, self.duration).sin() * self.delta,
            TrajectoryKind::GRAVITY => {
                let elapsed = seconds(elapsed);
                self.base + elapsed * self.delta - Vec3::Z * (0.5 * GRAVITY * elapsed * elapsed)
            }
            _ => self.base,
        }
    }

    fn velocity_at(&self, time: i32) -> Vec3 {
        let elapsed = time.wrapping_sub(self.time);
        match self.kind {
            TrajectoryKind::LINEAR => self.delta,
            TrajectoryKind::LINEAR_STOP if elapsed <= self.duration => self.delta,
            // Not the derivative, but what other clients and servers compute.
            TrajectoryKind::SINE => 0.5 * phase(elapsed, self.duration).cos() * self.delta,
            TrajectoryKind::GRAVITY => self.delta - Vec3::Z * (GRAVITY * seconds(elapsed)),
            _ => Vec3::ZERO,
        }
    }
}

pub(crate) fn seconds(milliseconds: i32) -> f32 {
    (f64::from(milliseconds) * 0.001) as f32
}

fn phase(elapsed: i32, period: i32) -> f32 {
    let period = period.max(1);
    TAU * ((elapsed % period) as f32 / period as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thrown_thing_comes_back_down() {
        let thrown = Trajectory::moving(TrajectoryKind::GRAVITY, Vec3::ZERO, Vec3::new(10.0, 0.0, 400.0), 500);
        assert_eq!(thrown.at(1000), Vec3::new(5.0, 0.0, 100.0));
        assert_eq!(thrown.velocity_at(1500), Vec3::new(10.0, 0.0, -400.0));
    }

    #[test]
    fn a_door_waits_at_both_ends() {
        let door =
            Trajectory { duration: 500, ..Trajectory::moving(TrajectoryKind::LINEAR_STOP, Vec3::X, Vec3::Z, 100) };
        assert_eq!([door.at(0), door.at(9000)], [Vec3::X, Vec3::new(1.0, 0.0, 0.5)]);
        assert_eq!(door.velocity_at(601), Vec3::ZERO);
    }
}
