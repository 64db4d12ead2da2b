//! Filling the scene with the snapshot's entities.

mod effects;
mod impacts;
mod marks;

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use temblor_module::abi::angles::{Basis, perpendicular};
use temblor_module::abi::{
    Contents, EntityState, ModelId, RefEntity, RefEntityKind, RenderFlags, ShaderId, TrajectoryKind,
};
use temblor_rules::wire::{EntityFlags, EntityKind, direction_from_byte};
use temblor_rules::{Entity, ItemId, ItemKind, Motion, Player, WeaponId};

use crate::snapshots::find;
use crate::{Cgame, Mod};
pub(crate) use effects::Effects;
pub(crate) use impacts::GIBS;
pub(crate) use marks::{Decal, Marks};

/// Milliseconds in which a respawned item grows to its size.
const GROWTH: f32 = 500.0;
/// Missiles are drawn this many milliseconds ahead, where the shooter's own prediction expects them.
const MISSILE_LEAD: i32 = 50;

pub(crate) fn model_at(model: ModelId, origin: Vec3, axes: [Vec3; 3]) -> RefEntity {
    RefEntity { model, origin, old_origin: origin, axes, color: [255; 4], ..RefEntity::default() }
}

pub(crate) fn sprite_at(custom_shader: ShaderId, origin: Vec3, radius: f32) -> RefEntity {
    RefEntity { kind: RefEntityKind::SPRITE, custom_shader, radius, ..model_at(ModelId::NONE, origin, Vec3::AXES) }
}

/// Axes whose first is `forward`, rolled around it by some degrees.
pub(crate) fn axes_along(forward: Vec3, roll: f32) -> [Vec3; 3] {
    let forward = forward.normalize_or(Vec3::Z);
    let left = Quat::from_axis_angle(forward, roll.to_radians()) * perpendicular(forward);
    [forward, left, forward.cross(left)]
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn build_scene(&mut self) {
        let mut own = EntityState::default();
        self.player.describe(&mut own);
        if own.number.client().is_some() {
            self.add_entity(&own, self.player.origin + self.prediction.correction(self.now), self.player.view_angles);
            if own.entity_kind() == EntityKind::Player && !self.camera.is_outside {
                self.add_view_weapon(&own);
            }
        }
        for index in 0..self.timeline.current.entities().len() {
            let entity = self.timeline.current.entities()[index];
            let (origin, angles) = self.timeline.place(&entity, self.now);
            self.add_entity(&entity, origin, angles);
        }
        self.add_marks();
        self.add_effects();
    }

    /// Where an entity's sounds come from: for a brush entity, the middle of its model.
    pub(crate) fn sound_origin(&self, entity: &EntityState, origin: Vec3) -> Vec3 {
        let model = self.level.inline_model(entity.model_index).filter(|_| entity.solid == EntityState::SOLID_MODEL);
        origin + model.and_then(|model| model.bounds).map_or(Vec3::ZERO, |bounds| bounds.center())
    }

    fn add_entity(&mut self, entity: &EntityState, origin: Vec3, angles: Vec3) {
        if entity.entity_kind() == EntityKind::Event {
            return;
        }
        let heard_from = self.sound_origin(entity, origin);
        self.host.place_sounds(entity.number, heard_from);
        if let Some(sound) = self.level.sound(entity.loop_sound, entity.client_num) {
            self.host.add_loop(sound, entity.number, heard_from, Vec3::ZERO);
        }
        if let [red, green, blue, radius @ 1..=255] = entity.constant_light.to_le_bytes() {
            self.host.add_light(
                heard_from,
                4.0 * f32::from(radius),
                [red, green, blue].map(|part| f32::from(part) / 255.0),
            );
        }
        let add = |model: Option<ModelId>| {
            if let Some(model) = model {
                let (frame, old_frame) = (entity.frame, entity.frame);
                self.host.add_entity(&RefEntity {
                    frame,
                    old_frame,
                    ..model_at(model, origin, Basis::new(angles).axes())
                });
            }
        };
        match entity.entity_kind() {
            EntityKind::General => add(self.level.model(entity.model_index)),
            EntityKind::Mover => {
                add(self.level.inline_model(entity.model_index).and_then(|inline| inline.model));
                add(self.level.model(entity.model_index2));
            }
            EntityKind::Player => self.add_player(entity, origin, angles),
            EntityKind::Item => self.add_item(entity, origin),
            EntityKind::Missile => self.add_missile(entity),
            EntityKind::Portal => self.add_portal(entity, origin),
            EntityKind::Speaker if entity.client_num != 0 => self.repeat_speaker(entity),
            _ => {}
        }
    }

    fn add_item(&mut self, entity: &EntityState, origin: Vec3) {
        let is_taken = self.prediction.taken.contains(&entity.number)
            || self.timeline.upcoming().is_some_and(|next| find(next, entity.number).is_none());
        let is_there = !is_taken && !entity.entity_flags().contains(EntityFlags::NO_DRAW);
        let Some(item) = self.tables.item(ItemId(entity.model_index)).filter(|_| is_there) else { return };
        let now = self.now;
        let size = self
            .timeline
            .memory(entity.number)
            .timer
            .map_or(1.0, |since| ((now - since) as f32 / GROWTH).clamp(0.01, 1.0));
        let cycle = |period: i32| (now % period) as f32 / period as f32;
        let origin = origin + Vec3::Z * (4.0 + 4.0 * (TAU * cycle(1250) + entity.number.0 as f32).cos());
        let yaw =
            360.0 * cycle(if matches!(item.kind, ItemKind::Health | ItemKind::BonusHealth) { 1024 } else { 2048 });
        for (index, model) in item.models.iter().filter_map(|name| self.media.model(name)).enumerate() {
            let (scale, yaw, lift, middle) = match item.kind {
                ItemKind::Weapon(_) => (1.5 * size, yaw, 8.0, self.host.model_bounds(model).center()),
                ItemKind::Powerup(_) if index > 0 => (size, -2.0 * yaw, 12.0, Vec3::ZERO),
                _ => (size, if index > 0 { 0.0 } else { yaw }, 0.0, Vec3::ZERO),
            };
            let [x, y, z] = Basis::new(Vec3::Y * yaw).axes().map(|axis| axis * scale);
            let placed =
                model_at(model, origin + Vec3::Z * lift - (middle.x * x + middle.y * y + middle.z * z), [x, y, z]);
            self.host.add_entity(&RefEntity {
                flags: RenderFlags::MIN_LIGHT,
                scaled_axes: (scale != 1.0).into(),
                ..placed
            });
        }
    }

    fn add_missile(&mut self, entity: &EntityState) {
        let (look, path, time) = (self.look(WeaponId::from_wire(entity.weapon)), entity.pos, self.now + MISSILE_LEAD);
        let known = path.at(self.timeline.current.server_time);
        let flight = self.surroundings(entity.other_entity).ray(known, path.at(time), Contents::SOLID);
        let (origin, projectile, is_resting) = (flight.end, look.projectile, path.kind == TrajectoryKind::STATIONARY);
        self.media.keep_playing(projectile.sound, entity.number, origin, path.velocity_at(time));
        if projectile.light > 0.0 {
            self.host.add_light(origin, projectile.light, look.flash);
        }
        if let Some(smoke) = projectile.smoke.filter(|_| !is_resting && flight.fraction == 1.0) {
            self.smoke_trail(path, self.previous_frame + MISSILE_LEAD..time, smoke);
        }
        if let Some(sprite) = self.media.shader(projectile.sprite) {
            self.host.add_entity(&sprite_at(sprite, origin, 16.0));
        }
        if let Some(model) = self.media.model(projectile.model) {
            let roll = if is_resting { entity.time } else { self.now / 4 } % 360;
            self.host.add_entity(&model_at(model, origin, axes_along(path.delta, roll as f32)));
        }
    }

    fn add_portal(&self, entity: &EntityState, origin: Vec3) {
        let forward = direction_from_byte(entity.event_parm).normalize_or(Vec3::X);
        let left = -perpendicular(forward);
        self.host.add_entity(&RefEntity {
            kind: RefEntityKind::PORTAL_SURFACE,
            old_origin: entity.origin2,
            old_frame: entity.powerups,
            frame: entity.frame,
            skin_num: entity.client_num * 360 / 256,
            ..model_at(ModelId::NONE, origin, [forward, left, forward.cross(left)])
        });
    }

    /// The interval and its variation come in tenths of a second.
    fn repeat_speaker(&mut self, entity: &EntityState) {
        let interval = (entity.frame as f32 + entity.client_num as f32 * self.random.signed()).max(1.0) * 100.0;
        let (now, due) = (self.now, &mut self.timeline.memory(entity.number).timer);
        if *due.get_or_insert(now + interval as i32 / 2) <= now {
            *due = Some(now + interval as i32);
            self.play_indexed(entity.event_parm, entity.number, entity.number.0);
        }
    }
}
