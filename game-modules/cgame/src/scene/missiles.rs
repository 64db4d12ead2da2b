//! Things in flight, and what they leave in the air.

use std::ops::Range;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Contents, EntityId, EntityState, RefEntity, Trajectory, TrajectoryKind};
use temblor_rules::wire::Team;
use temblor_rules::{Attack, Flight, Missile, Motion, WeaponId};

use super::{Effect, Fade, axes_along, bolt, model_at, sprite_at};
use crate::media::shader;
use crate::snapshots::find;
use crate::{Cgame, Mod, Trail};

/// Missiles are drawn this many milliseconds ahead: where the viewer's own prediction will meet them.
const LEAD: i32 = 50;
/// Milliseconds between puffs of a trail.
const PUFF_INTERVAL: i32 = 50;
const BUBBLE_SPACING: f32 = 24.0;
const MOST_BUBBLES: u8 = 24;

impl<M: Mod> Cgame<M> {
    pub(super) fn add_missile(&mut self, entity: &EntityState) {
        let (weapon, path, owner) = (WeaponId::from_wire(entity.weapon), entity.pos, entity.other_entity);
        let flight = if let Some(Attack::Missile(Missile { flight, .. })) = self.tables.attack(weapon) {
            flight
        } else {
            Flight::Straight
        };
        // What bounces or sticks may not go where it is heading, which matters only to the one who aimed it.
        let lead =
            if owner == self.viewer() || !matches!(flight, Flight::Lobbed | Flight::Tethered) { LEAD } else { 0 };
        let (look, time, is_resting) = (self.look(weapon), self.now + lead, path.kind == TrajectoryKind::STATIONARY);
        let ahead = self.ray(owner, path.at(self.timeline.current.server_time), path.at(time), Contents::SOLID);
        let (origin, projectile) = (ahead.end, look.projectile);
        self.media.keep_playing(projectile.sound, entity.number, origin, path.velocity_at(time));
        if projectile.light > 0.0 {
            self.host.add_light(origin, projectile.light, look.flash);
        }
        if let Some(trail) = projectile.trail.filter(|_| !is_resting && ahead.fraction == 1.0) {
            self.leave_trail(path, self.previous_frame + lead..time, trail);
        }
        if let Some(sprite) = self.media.shader(projectile.sprite) {
            self.host.add_entity(&sprite_at(sprite, origin, 16.0));
        }
        if let Some((line, muzzle)) = self.media.shader(projectile.line).zip(self.muzzle_of(owner)) {
            self.host.add_entity(&bolt(line, muzzle, origin));
        }
        let blue = self.media.model(projectile.blue_model).filter(|_| entity.generic1 == Team::Blue.wire());
        if let Some(model) = blue.or(self.media.model(projectile.model)) {
            let axes = match (is_resting, flight) {
                (true, Flight::Sticky) => Basis::new(entity.angles).axes(),
                (true, _) => axes_along(path.delta, (entity.time % 360) as f32),
                (false, _) => axes_along(path.delta, (self.now / 4 % 360) as f32),
            };
            self.host.add_entity(&model_at(model, origin, axes));
        }
    }

    /// Where the weapon of a player in sight was last drawn.
    pub(super) fn muzzle_of(&mut self, player: EntityId) -> Option<Vec3> {
        let is_in_sight = player == self.viewer() || find(&self.timeline.current, player).is_some();
        self.timeline.memory(player).pose.muzzle.filter(|_| is_in_sight)
    }

    /// Smoke, or under water bubbles, along the part of a path flown in `period`.
    fn leave_trail(&mut self, path: Trajectory, period: Range<i32>, trail: Trail) {
        let Some(smoke) = self.media.shader(trail.shader).filter(|_| !self.settings.no_trails.is_on()) else { return };
        let first = period.start + (-period.start).rem_euclid(PUFF_INTERVAL);
        for time in (first..period.end).step_by(PUFF_INTERVAL as usize) {
            let origin = path.at(time);
            if self.is_wet(origin) {
                self.leave_bubbles(path.at(time - PUFF_INTERVAL), origin);
                continue;
            }
            let (rotation, color) = (360.0 * self.random.unit(), [255, 255, 255, 85]);
            let puff =
                Effect::still(RefEntity { rotation, color, ..sprite_at(smoke, origin, 8.0) }, self.now, trail.lifetime);
            self.effects.add(puff.growing(trail.radius).fading(Fade::Alpha));
        }
    }

    /// Along a line that is all under water.
    pub(super) fn leave_bubbles(&mut self, from: Vec3, to: Vec3) {
        let Some(bubble) = self.media.shader(shader::BUBBLE) else { return };
        let count = ((from.distance(to) / BUBBLE_SPACING).ceil() as u8).min(MOST_BUBBLES);
        for step in 0..count {
            let origin = from.lerp(to, (f32::from(step) + self.random.unit()) / f32::from(count));
            let effect =
                Effect::still(sprite_at(bubble, origin, 3.0), self.now, 1000 + (250.0 * self.random.unit()) as i32);
            self.effects.add(effect.drifting(5.0 * self.random.vector() + 6.0 * Vec3::Z).fading(Fade::Alpha));
        }
    }
}
