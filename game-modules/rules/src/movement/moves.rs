//! How input becomes velocity: on foot, in the air, in water and in flight.

use glam::Vec3;
use temblor_abi::{Contents, SurfaceFlags};

use super::VIEW_HEIGHT;
use super::slice::Slice;
use super::slide::{Gravity, clip};
use crate::wire::{DmFlags, Event, MoveFlags, MoveType, Powerup};
use crate::{Collision, Player, mask};

const JUMP_SPEED: f32 = 270.0;
/// Below this speed friction is as strong as at it, so that a player stops crisply.
const STOP_SPEED: f32 = 100.0;

/// The share of the wished speed gained in a second.
mod acceleration {
    pub(super) const GROUND: f32 = 10.0;
    pub(super) const AIR: f32 = 1.0;
    pub(super) const WATER: f32 = 4.0;
    pub(super) const FLIGHT: f32 = 8.0;
}

/// The share of the speed lost in a second.
mod friction {
    pub(super) const GROUND: f32 = 6.0;
    pub(super) const FLIGHT: f32 = 3.0;
    pub(super) const SPECTATOR: f32 = 5.0;
    pub(super) const NOCLIP: f32 = 9.0;
}

impl<W: Collision> Slice<'_, W> {
    pub(super) fn walk(&mut self) {
        if self.try_jump() {
            return self.fall();
        }
        self.apply_friction();
        self.note_direction();
        let normal = self.ground.plane.normal;
        let wish = self.wish(|axis| clip(axis.with_z(0.0), normal).normalize_or_zero());
        let full_speed = self.player.speed as f32;
        let mut speed = wish.length() * self.input_scale();
        if self.is(MoveFlags::DUCKED) {
            speed = speed.min(full_speed * 0.25);
        }
        if self.outcome.water.level > 0 {
            speed = speed.min(full_speed * (1.0 - 0.5 * (self.outcome.water.level as f32 / 3.0)));
        }
        if self.has_grip() {
            self.accelerate(wish, speed, acceleration::GROUND);
        } else {
            self.accelerate(wish, speed, acceleration::AIR);
            self.player.velocity.z -= self.gravity_step();
        }
        self.follow_slope();
        if self.player.velocity.x != 0.0 || self.player.velocity.y != 0.0 {
            self.step_slide(Gravity::Off);
        }
    }

    pub(super) fn fall(&mut self) {
        self.apply_friction();
        self.note_direction();
        let wish = self.wish(|axis| axis.with_z(0.0).normalize_or_zero());
        self.accelerate(wish, wish.length() * self.input_scale(), acceleration::AIR);
        if self.touching {
            self.player.velocity = clip(self.player.velocity, self.ground.plane.normal);
        }
        self.step_slide(Gravity::On);
    }

    pub(super) fn swim(&mut self) {
        if self.faces_ledge() {
            self.player.velocity = (self.view.forward * 200.0).with_z(350.0);
            self.player.set_move_flags(MoveFlags::TIME_WATER_JUMP, true);
            self.player.pm_time = 2000;
            return self.leap_from_water();
        }
        self.apply_friction();
        let wish = self.free_wish().unwrap_or(Vec3::Z * -60.0);
        self.accelerate(wish, wish.length().min(self.player.speed as f32 * 0.5), acceleration::WATER);
        if self.touching && self.player.velocity.dot(self.ground.plane.normal) < 0.0 {
            self.follow_slope();
        }
        self.slide(Gravity::Off);
    }

    pub(super) fn leap_from_water(&mut self) {
        self.step_slide(Gravity::On);
        self.player.velocity.z -= self.gravity_step();
        if self.player.velocity.z < 0.0 {
            self.player.set_move_flags(MoveFlags::TIMED, false);
            self.player.pm_time = 0;
        }
    }

    pub(super) fn fly(&mut self) {
        self.apply_friction();
        let wish = self.free_wish().unwrap_or_default();
        self.accelerate(wish, wish.length(), acceleration::FLIGHT);
        self.step_slide(Gravity::Off);
    }

    pub(super) fn follow_grapple(&mut self) {
        let offset = self.player.grapple_point + self.view.forward * -16.0 - self.player.origin;
        let distance = offset.length();
        self.player.velocity = offset.normalize_or_zero() * if distance <= 100.0 { 10.0 * distance } else { 800.0 };
        self.touching = false;
        self.fall();
    }

    pub(super) fn noclip(&mut self) {
        self.player.view_height = VIEW_HEIGHT;
        let speed = self.player.velocity.length();
        let loss = speed.max(STOP_SPEED) * friction::NOCLIP * self.seconds;
        self.player.velocity *= if speed < 1.0 { 0.0 } else { (speed - loss).max(0.0) / speed };
        let wish = self.wish(|axis| axis) + Vec3::Z * f32::from(self.command.up);
        self.accelerate(wish, wish.length() * self.input_scale(), acceleration::GROUND);
        self.player.origin += self.seconds * self.player.velocity;
    }

    fn try_jump(&mut self) -> bool {
        if self.is(MoveFlags::RESPAWNED) || self.command.up < 10 {
            return false;
        }
        if self.is(MoveFlags::JUMP_HELD) {
            // Or the held key would slow the run.
            self.command.up = 0;
            return false;
        }
        self.leave_ground();
        self.player.set_move_flags(MoveFlags::JUMP_HELD, true);
        self.player.velocity.z = JUMP_SPEED;
        self.emit(Event::Jump);
        self.strike_jump_pose();
        true
    }

    /// Whether a swimmer at the surface has a bank ahead that is low enough to climb.
    fn faces_ledge(&self) -> bool {
        if self.player.pm_time != 0 || self.outcome.water.level != 2 {
            return false;
        }
        let bank = self.player.origin + 30.0 * self.view.forward.with_z(0.0).normalize_or_zero() + Vec3::Z * 4.0;
        self.world.contents(bank).contains(Contents::SOLID)
            && !self.world.contents(bank + Vec3::Z * 16.0).intersects(mask::PLAYER)
    }

    /// Turns the velocity along the ground at unchanged speed. For a fall that ended just above it, this is the overbounce.
    fn follow_slope(&mut self) {
        let velocity = self.player.velocity;
        self.player.velocity = clip(velocity, self.ground.plane.normal).normalize_or_zero() * velocity.length();
    }

    fn has_grip(&self) -> bool {
        !self.ground.surface.contains(SurfaceFlags::SLICK) && !self.is(MoveFlags::TIME_KNOCKBACK)
    }

    fn apply_friction(&mut self) {
        let velocity = self.player.velocity;
        let speed = if self.walking { velocity.with_z(0.0) } else { velocity }.length();
        if speed < 1.0 {
            self.player.velocity = Vec3::Z * velocity.z;
            return;
        }
        let depth = self.outcome.water.level;
        let losses = [
            (self.walking && depth <= 1 && self.has_grip(), speed.max(STOP_SPEED) * friction::GROUND),
            (depth > 0, speed * depth as f32),
            (self.player.has(Powerup::Flight), speed * friction::FLIGHT),
            (self.player.move_type() == MoveType::Spectator, speed * friction::SPECTATOR),
        ];
        let loss: f32 = losses.iter().filter(|(applies, _)| *applies).map(|(_, rate)| rate * self.seconds).sum();
        self.player.velocity *= (speed - loss).max(0.0) / speed;
    }

    /// Only the speed along `wish` is capped, which is what strafe jumping exploits.
    fn accelerate(&mut self, wish: Vec3, speed: f32, rate: f32) {
        let (direction, velocity) = (wish.normalize_or_zero(), &mut self.player.velocity);
        let gain = rate * self.seconds * speed;
        if self.setup.physics.flags.contains(DmFlags::NO_STRAFE_GAIN) {
            let shortfall = direction * speed - *velocity;
            *velocity += gain.min(shortfall.length()) * shortfall.normalize_or_zero();
        } else if speed - velocity.dot(direction) > 0.0 {
            *velocity += gain.min(speed - velocity.dot(direction)) * direction;
        }
    }

    /// The forward and right keys along the view's axes, as `bend` changes those.
    pub(super) fn wish(&self, bend: impl Fn(Vec3) -> Vec3) -> Vec3 {
        bend(self.view.forward) * f32::from(self.command.forward)
            + bend(self.view.right) * f32::from(self.command.right)
    }

    /// The velocity that a swimmer or a flier asks for, if any.
    fn free_wish(&self) -> Option<Vec3> {
        let scale = self.input_scale();
        (scale != 0.0).then(|| self.wish(|axis| scale * axis) + Vec3::Z * (scale * f32::from(self.command.up)))
    }

    /// Turns keys into speed, so that a diagonal is no faster than a straight run.
    fn input_scale(&self) -> f32 {
        let keys = Vec3::from([self.command.forward, self.command.right, self.command.up].map(f32::from));
        if keys == Vec3::ZERO {
            return 0.0;
        }
        (f64::from(self.player.speed as f32 * keys.abs().max_element()) / (127.0 * f64::from(keys.length()))) as f32
    }

    /// Records, in eighths of a turn to the left, how the legs are turned from the view.
    fn note_direction(&mut self) {
        self.player.movement_dir = match (self.command.forward.signum(), self.command.right.signum()) {
            (1, 0) => 0,
            (1, -1) => 1,
            (0, -1) => 2,
            (-1, -1) => 3,
            (-1, 0) => 4,
            (-1, 1) => 5,
            (0, 1) => 6,
            (1, 1) => 7,
            _ => match self.player.movement_dir {
                2 => 1,
                6 => 7,
                other => other,
            },
        };
    }
}
