//! Moving along walls and up steps.

use glam::Vec3;

use super::STEP_HEIGHT;
use super::ground::WALKABLE;
use super::slice::Slice;
use crate::Collision;
use crate::wire::Event;

const MAX_BUMPS: usize = 4;
const MAX_PLANES: usize = 5;
/// A velocity with less than this along a plane's normal is heading into it.
const INTO: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gravity {
    On,
    Off,
}

#[derive(PartialEq, Eq)]
pub(super) enum Way {
    Clear,
    Blocked,
}

/// Takes away the part of `velocity` along `normal`, erring a little towards the open side.
pub(super) fn clip(velocity: Vec3, normal: Vec3) -> Vec3 {
    const OVERCLIP: f32 = 1.001;
    let along = velocity.dot(normal);
    velocity - normal * if along < 0.0 { along * OVERCLIP } else { along / OVERCLIP }
}

impl<W: Collision> Slice<'_, W> {
    pub(super) fn step_slide(&mut self, gravity: Gravity) {
        let (origin, velocity) = (self.player.origin, self.player.velocity);
        if self.slide(gravity) == Way::Clear {
            return;
        }
        if self.player.velocity.z > 0.0 {
            let below = self.trace(origin, origin - Vec3::Z * STEP_HEIGHT);
            if below.fraction == 1.0 || below.plane.normal.z < WALKABLE {
                return;
            }
        }
        let above = self.trace(origin, origin + Vec3::Z * STEP_HEIGHT);
        if above.all_solid.get() {
            return;
        }
        (self.player.origin, self.player.velocity) = (above.end, velocity);
        self.slide(gravity);
        let tread = self.trace(self.player.origin, self.player.origin - Vec3::Z * (above.end.z - origin.z));
        if !tread.all_solid.get() {
            self.player.origin = tread.end;
        }
        if tread.fraction < 1.0 {
            self.player.velocity = clip(self.player.velocity, tread.plane.normal);
        }
        match self.player.origin.z - origin.z {
            ..=2.0 => {}
            ..7.0 => self.emit(Event::Step4),
            ..11.0 => self.emit(Event::Step8),
            ..15.0 => self.emit(Event::Step12),
            _ => self.emit(Event::Step16),
        }
    }

    pub(super) fn slide(&mut self, gravity: Gravity) -> Way {
        let mut unhindered = self.player.velocity;
        if gravity == Gravity::On {
            unhindered.z -= self.gravity_step();
            self.player.velocity.z = (self.player.velocity.z + unhindered.z) * 0.5;
            if self.touching {
                self.player.velocity = clip(self.player.velocity, self.ground.plane.normal);
            }
        }
        let mut at_end = unhindered;
        let mut planes = Planes::default();
        if self.touching {
            planes.push(self.ground.plane.normal);
        }
        // A slide never turns back against the way that it began.
        planes.push(self.player.velocity.normalize_or_zero());

        let (mut way, mut time_left) = (Way::Clear, self.seconds);
        for _ in 0..MAX_BUMPS {
            let hit = self.trace(self.player.origin, self.player.origin + time_left * self.player.velocity);
            if hit.all_solid.get() {
                self.player.velocity.z = 0.0;
                return Way::Blocked;
            }
            if hit.fraction > 0.0 {
                self.player.origin = hit.end;
            }
            if hit.fraction == 1.0 {
                break;
            }
            self.touch(hit.entity);
            (way, time_left) = (Way::Blocked, time_left - time_left * hit.fraction);
            match planes.meet(hit.plane.normal, [self.player.velocity, at_end]) {
                Some(velocities) => [self.player.velocity, at_end] = velocities,
                None => {
                    self.player.velocity = Vec3::ZERO;
                    return Way::Blocked;
                }
            }
        }
        if self.player.pm_time != 0 {
            // Walls take no speed during knockback or just after a hard landing.
            self.player.velocity = unhindered;
        } else if gravity == Gravity::On {
            self.player.velocity = at_end;
        }
        way
    }
}

/// The normals of what one slide has run into.
#[derive(Default)]
struct Planes {
    normals: [Vec3; MAX_PLANES],
    count: usize,
}

impl Planes {
    fn push(&mut self, normal: Vec3) {
        self.normals[self.count] = normal;
        self.count += 1;
    }

    /// Bends a velocity, and the one that gravity will have made of it, along one more plane. `None` is a dead stop.
    fn meet(&mut self, normal: Vec3, [velocity, at_end]: [Vec3; 2]) -> Option<[Vec3; 2]> {
        if self.count == MAX_PLANES {
            return None;
        }
        if self.normals[..self.count].iter().any(|known| normal.dot(*known) > 0.99) {
            // Met before: rounding is holding the player on it, so nudge away.
            return Some([velocity + normal, at_end]);
        }
        self.push(normal);
        let planes = || self.normals[..self.count].iter().copied().enumerate();
        let incoming = [velocity, at_end];
        let Some((first, wall)) = planes().find(|&(_, plane)| velocity.dot(plane) < INTO) else {
            return Some(incoming);
        };
        let mut bent = incoming.map(|velocity| clip(velocity, wall));
        for (second, other) in planes().filter(|&(index, _)| index != first) {
            if bent[0].dot(other) >= INTO {
                continue;
            }
            bent = bent.map(|velocity| clip(velocity, other));
            if bent[0].dot(wall) < 0.0 {
                let crease = wall.cross(other).normalize_or_zero();
                bent = incoming.map(|velocity| crease * crease.dot(velocity));
                if planes().any(|(third, plane)| third != first && third != second && bent[0].dot(plane) < INTO) {
                    return None;
                }
            }
        }
        Some(bent)
    }
}
