//! The effects of shots, wounds and teleporters.

use std::ops::Range;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityId, EntityState, RefEntity, SurfaceFlags, Trajectory, TrajectoryKind};
use temblor_rules::spread::Scatter;
use temblor_rules::wire::direction_from_byte;
use temblor_rules::{Attack, Collision, Motion, WeaponId, mask};

use super::effects::{Effect, Fade, Form, Ribbon};
use super::{Decal, axes_along, model_at, sprite_at};
use crate::media::{model, shader};
use crate::{Burst, Cgame, Mod};

pub(crate) const GIBS: [&str; 8] =
    ["gibs/skull", "gibs/abdomen", "gibs/arm", "gibs/chest", "gibs/fist", "gibs/foot", "gibs/intestine", "gibs/leg"];
/// Milliseconds between puffs of a trail.
const PUFF_INTERVAL: usize = 40;
const RAIL_TIME: i32 = 600;
const RAIL_DISCS: u8 = 80;
const TRACER_SPEED: f32 = 6000.0;
const TRACER_LENGTH: f32 = 120.0;

impl<M: Mod> Cgame<M> {
    /// A shot has hit a wall.
    pub(crate) fn impact(&mut self, weapon: WeaponId, origin: Vec3, normal: Vec3, color: [u8; 4]) {
        let impact = self.look(weapon).impact;
        self.burst(weapon, origin, normal, color);
        self.leave_decal(Decal { shader: impact.mark, origin, normal, radius: impact.mark_radius, color });
    }

    /// A shot has ended, on a wall or not.
    pub(crate) fn burst(&mut self, weapon: WeaponId, origin: Vec3, normal: Vec3, color: [u8; 4]) {
        let (look, now, roll) = (self.look(weapon), self.now, 360.0 * self.random.unit());
        self.media.play_at(self.random.pick(look.impact.sounds).unwrap_or(&""), origin);
        let Some(custom_shader) = self.media.shader(look.impact.shader) else { return };
        match look.impact.burst {
            Burst::None => {}
            Burst::Model(name) => {
                if let Some(model) = self.media.model(name) {
                    let entity =
                        RefEntity { custom_shader, color, ..model_at(model, origin, axes_along(normal, roll)) };
                    self.effects.add(Effect::still(entity, now, 600));
                }
            }
            Burst::Fireball(lifetime) => {
                let sprite = RefEntity { rotation: roll, ..sprite_at(custom_shader, origin + normal * 16.0, 36.0) };
                let fireball = Effect::still(sprite, now, lifetime).growing(40.0).fading(Fade::Alpha);
                self.effects.add(fireball);
                self.effects.add(Effect { form: Form::Light { radius: 300.0, color: look.flash }, ..fireball });
            }
        }
    }

    pub(crate) fn bleed(&mut self, origin: Vec3, victim: EntityId) {
        let is_seen = self.settings.blood.is_on() && (victim != self.viewer() || self.camera.is_outside);
        if let Some(blood) = self.media.shader(shader::BLOOD).filter(|_| is_seen) {
            let sprite = RefEntity { rotation: 360.0 * self.random.unit(), ..sprite_at(blood, origin, 20.0) };
            self.effects.add(Effect::still(sprite, self.now, 500));
        }
    }

    pub(crate) fn gib(&mut self, origin: Vec3) {
        for model in GIBS.into_iter().filter(|_| self.settings.blood.is_on()).filter_map(|name| self.media.model(name))
        {
            let velocity = (self.random.vector() + Vec3::Z) * 250.0;
            self.effects.add(Effect {
                form: Form::Gib(model_at(model, origin, Basis::new(Vec3::Y * 180.0 * self.random.signed()).axes())),
                path: Trajectory::moving(TrajectoryKind::GRAVITY, origin, velocity, self.now),
                born: self.now,
                lifetime: 4000 + (2000.0 * self.random.unit()) as i32,
                fade: Fade::Nothing,
            });
        }
    }

    pub(crate) fn teleport_flash(&mut self, origin: Vec3) {
        let is_around_the_eye = origin.distance(self.player.origin) < 32.0 && !self.camera.is_outside;
        let art = self.media.model(model::TELEPORT).zip(self.media.shader(shader::TELEPORT));
        if let Some((model, custom_shader)) = art.filter(|_| !is_around_the_eye) {
            let entity = RefEntity { custom_shader, ..model_at(model, origin - Vec3::Z * 24.0, Vec3::AXES) };
            self.effects.add(Effect::still(entity, self.now, 500).fading(Fade::Brightness));
        }
    }

    /// Now and then, a streak from a shooter's muzzle to where the bullet ended.
    pub(crate) fn tracer(&mut self, shooter: EntityId, end: Vec3) {
        let muzzle =
            self.timeline.memory(shooter).pose.muzzle.filter(|muzzle| muzzle.distance(end) > 2.0 * TRACER_LENGTH);
        let is_in_sight = shooter == self.viewer() || crate::snapshots::find(&self.timeline.current, shooter).is_some();
        let (Some(muzzle), Some(shader)) = (muzzle.filter(|_| is_in_sight), self.media.shader(shader::TRACER)) else {
            return;
        };
        if self.random.chance(0.5) {
            let (direction, distance) = (end - muzzle).normalize_and_length();
            let ends = [Vec3::ZERO, direction * TRACER_LENGTH];
            self.effects.add(Effect {
                form: Form::Ribbon(Ribbon { shader, ends, half_width: 1.0, tile: None, color: [255; 4] }),
                path: Trajectory::moving(
                    TrajectoryKind::LINEAR,
                    muzzle + direction * 32.0,
                    direction * TRACER_SPEED,
                    self.now,
                ),
                born: self.now,
                lifetime: (1000.0 * (distance - TRACER_LENGTH) / TRACER_SPEED) as i32,
                fade: Fade::Nothing,
            });
        }
    }

    /// Works out again where each pellet of a blast went.
    pub(crate) fn pellets(&mut self, blast: &EntityState, muzzle: Vec3) {
        let Some(Attack::Pellets { count, spread }) = self.tables.attack(WeaponId::SHOTGUN) else { return };
        let mut scatter = Scatter::new(blast.event_parm);
        for _ in 0..count {
            let hit = self.surroundings(blast.other_entity).ray(
                muzzle,
                scatter.pellet(muzzle, blast.origin2, spread),
                mask::SHOT,
            );
            if hit.entity.client().is_some() {
                self.bleed(hit.end, hit.entity);
            } else if hit.fraction < 1.0 && !hit.surface.contains(SurfaceFlags::NO_IMPACT) {
                self.impact(WeaponId::SHOTGUN, hit.end, hit.plane.normal, [255; 4]);
            }
        }
    }

    pub(crate) fn rail_trail(&mut self, event: &EntityState, end: Vec3) {
        let [core, spiral] = self.level.profile(event.client_num).map_or([[255; 4]; 2], |profile| profile.colors);
        let drawn_muzzle = self.timeline.memory(EntityId(event.client_num)).pose.muzzle;
        let start = drawn_muzzle.filter(|muzzle| muzzle.distance(event.origin2) < 64.0).unwrap_or(event.origin2);
        if let Some(shader) = self.media.shader(shader::RAIL_CORE) {
            let form =
                Form::Ribbon(Ribbon { shader, ends: [start, end], half_width: 5.0, tile: Some(256.0), color: core });
            self.effects.add(Effect {
                form,
                path: Trajectory::default(),
                born: self.now,
                lifetime: RAIL_TIME,
                fade: Fade::Brightness,
            });
        }
        if let Some(disc) = self.media.shader(shader::RAIL_DISC) {
            let (direction, length) = (end - start).normalize_and_length();
            let distances =
                (0..RAIL_DISCS).map(|step| 24.0 + f32::from(step) * (length / f32::from(RAIL_DISCS)).clamp(6.0, 16.0));
            for distance in distances.take_while(|&distance| distance < length) {
                let outwards = axes_along(direction, 4.0 * distance)[1];
                let sprite =
                    RefEntity { color: spiral, ..sprite_at(disc, start + direction * distance + outwards * 4.0, 1.5) };
                self.effects
                    .add(Effect::still(sprite, self.now, RAIL_TIME).drifting(outwards * 8.0).fading(Fade::Brightness));
            }
        }
        let normal = direction_from_byte(event.event_parm);
        if normal != Vec3::ZERO {
            self.impact(WeaponId::RAILGUN, end, normal, core);
        }
    }

    /// Smoke, or under water bubbles, along the part of a path flown in `period`.
    pub(super) fn smoke_trail(&mut self, path: Trajectory, period: Range<i32>, (radius, lifetime): (f32, i32)) {
        let first = period.start + (-period.start).rem_euclid(PUFF_INTERVAL as i32);
        for origin in (first..period.end).step_by(PUFF_INTERVAL).map(|time| path.at(time)) {
            let is_wet = self.surroundings(EntityId::NONE).contents(origin).intersects(mask::LIQUID);
            let Some(shader) = self.media.shader(if is_wet { shader::BUBBLE } else { shader::SMOKE }) else { return };
            let (from, growth, alpha) = if is_wet { (3.0, 0.0, 255) } else { (8.0, radius - 8.0, 85) };
            let sprite = RefEntity {
                rotation: 360.0 * self.random.unit(),
                color: [255, 255, 255, alpha],
                ..sprite_at(shader, origin, from)
            };
            self.effects.add(
                Effect::still(sprite, self.now, lifetime).growing(growth).drifting(Vec3::Z * 8.0).fading(Fade::Alpha),
            );
        }
    }
}
