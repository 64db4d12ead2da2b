//! Standing, leaving the ground and landing.

use glam::Vec3;
use temblor_abi::{EntityId, SurfaceFlags};

use super::slice::Slice;
use crate::wire::{Animation, Event, MoveFlags};
use crate::{Collision, Player};

/// A surface whose normal has less than this in z is too steep to stand on.
pub(super) const WALKABLE: f32 = 0.7;
const MAX_TOUCHED: usize = 32;

impl<W: Collision> Slice<'_, W> {
    pub(super) fn check_ground(&mut self) {
        let (origin, velocity) = (self.player.origin, self.player.velocity);
        self.ground = self.trace(origin, origin - Vec3::Z * 0.25);
        let normal = self.ground.plane.normal;
        if self.ground.all_solid.get() && self.is_buried() {
            self.leave_ground();
        } else if self.ground.fraction == 1.0 {
            // Running down stairs must not look like a series of jumps.
            if self.player.ground_entity != EntityId::NONE
                && self.trace(origin, origin - Vec3::Z * 64.0).fraction == 1.0
            {
                self.strike_jump_pose();
            }
            self.leave_ground();
        } else if velocity.z > 0.0 && velocity.dot(normal) > 10.0 {
            self.strike_jump_pose();
            self.leave_ground();
        } else if normal.z < WALKABLE {
            self.leave_ground();
            self.touching = true;
        } else {
            self.stand();
        }
    }

    pub(super) fn leave_ground(&mut self) {
        (self.player.ground_entity, self.touching, self.walking) = (EntityId::NONE, false, false);
    }

    pub(super) fn touch(&mut self, entity: EntityId) {
        let touched = &mut self.outcome.touched;
        if entity != EntityId::WORLD && touched.len() < MAX_TOUCHED && !touched.contains(&entity) {
            touched.push(entity);
        }
    }

    /// The sound of a step on the ground.
    pub(super) fn footstep(&self) -> Event {
        match self.ground.surface {
            surface if surface.contains(SurfaceFlags::NO_STEPS) => Event::None,
            surface if surface.contains(SurfaceFlags::METAL_STEPS) => Event::FootstepMetal,
            _ => Event::Footstep,
        }
    }

    /// Whether the player fits nowhere within a unit of here.
    fn is_buried(&self) -> bool {
        (0..27).all(|index| {
            let spot = self.player.origin + Vec3::from([index / 9, index / 3 % 3, index % 3].map(|n| (n - 1) as f32));
            self.trace(spot, spot).all_solid.get()
        })
    }

    fn stand(&mut self) {
        (self.touching, self.walking) = (true, true);
        if self.is(MoveFlags::TIME_WATER_JUMP) {
            self.player.set_move_flags(MoveFlags::TIME_WATER_JUMP | MoveFlags::TIME_LAND, false);
            self.player.pm_time = 0;
        }
        if self.player.ground_entity == EntityId::NONE {
            self.land();
            if self.previous_velocity.z < -200.0 {
                self.player.set_move_flags(MoveFlags::TIME_LAND, true);
                self.player.pm_time = 250;
            }
        }
        self.player.ground_entity = self.ground.entity;
        self.touch(self.ground.entity);
    }

    fn land(&mut self) {
        self.force_legs(if self.is(MoveFlags::BACKWARDS_JUMP) { Animation::LandBack } else { Animation::Land });
        self.player.legs_timer = 130;
        let Some(severity) = self.landing_severity().filter(|&severity| severity >= 1.0) else { return };
        let event = match severity {
            _ if self.ground.surface.contains(SurfaceFlags::NO_DAMAGE) => None,
            ..=7.0 => Some(self.footstep()),
            ..=40.0 => Some(Event::FallShort),
            ..=60.0 => self.player.is_alive().then_some(Event::FallMedium),
            _ => Some(Event::FallFar),
        };
        if let Some(event) = event {
            self.emit(event);
        }
        self.player.bob_cycle = 0;
    }

    /// Grows with the square of the speed at the instant of impact, which lies somewhere inside the slice.
    fn landing_severity(&self) -> Option<f32> {
        let (rising, gravity) = (self.previous_velocity.z, self.player.gravity as f32);
        let discriminant = rising * rising - 2.0 * gravity * (self.player.origin.z - self.previous_origin.z);
        if discriminant < 0.0 {
            return None;
        }
        let time = ((f64::from(-rising) - f64::from(discriminant).sqrt()) / f64::from(-gravity)) as f32;
        let speed = rising - time * gravity;
        let cushion = [1.0, 0.5, 0.25].get(self.outcome.water.level as usize)?;
        let stiffness = if self.is(MoveFlags::DUCKED) { 2.0 } else { 1.0 };
        Some((f64::from(speed * speed) * 0.0001) as f32 * stiffness * cushion)
    }
}
