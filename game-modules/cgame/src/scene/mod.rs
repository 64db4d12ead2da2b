//! Filling the scene with the snapshot's entities, and with what only this client knows of.

mod bases;
mod effects;
mod items;
mod marks;
mod missiles;
mod shots;
mod spectacles;

use glam::{Quat, Vec3};
use temblor_module::abi::angles::{Basis, perpendicular};
use temblor_module::abi::{EntityState, ModelId, RefEntity, RefEntityKind, ShaderId};
use temblor_rules::wire::{EntityKind, direction_from_byte};
use temblor_rules::{Entity, Motion};

use crate::feedback::entity_of;
use crate::snapshots::find;
use crate::{Cgame, Mod};
pub(crate) use bases::base_parts;
pub use effects::{Effect, Effects, Fade, Form, Ribbon};
pub use marks::Decal;
pub(crate) use marks::Marks;
pub(crate) use shots::{Shot, Struck};
pub(crate) use spectacles::{DIGITS, GIBS};

/// A model at a place. The axes are forward, left and up.
pub fn model_at(model: ModelId, origin: Vec3, axes: [Vec3; 3]) -> RefEntity {
    RefEntity { model, origin, old_origin: origin, axes, color: [255; 4], ..RefEntity::default() }
}

/// A square of a material that faces the viewer.
pub fn sprite_at(custom_shader: ShaderId, origin: Vec3, radius: f32) -> RefEntity {
    RefEntity { kind: RefEntityKind::SPRITE, custom_shader, radius, ..model_at(ModelId::NONE, origin, Vec3::AXES) }
}

/// Axes whose first is `forward`, rolled around it by some degrees.
pub fn axes_along(forward: Vec3, roll: f32) -> [Vec3; 3] {
    let forward = forward.normalize_or(Vec3::Z);
    let left = Quat::from_axis_angle(forward, roll.to_radians()) * perpendicular(forward);
    [forward, left, forward.cross(left)]
}

/// Crossed strips of a material between two points.
pub(crate) fn bolt(shader: ShaderId, from: Vec3, to: Vec3) -> RefEntity {
    RefEntity { kind: RefEntityKind::LIGHTNING, old_origin: to, ..sprite_at(shader, from, 0.0) }
}

fn scaled(entity: RefEntity, scale: f32) -> RefEntity {
    RefEntity { axes: entity.axes.map(|axis| axis * scale), scaled_axes: (scale != 1.0).into(), ..entity }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn build_scene(&mut self) {
        let own = entity_of(&self.player);
        if own.number.client().is_some() {
            self.add_entity(&own, self.player.origin + self.prediction.correction(self.now), self.player.view_angles);
            if own.entity_kind() == EntityKind::Player && !self.camera.is_outside {
                self.add_view_weapon(&own);
            }
        }
        for index in 0..self.timeline.current.entities().len() {
            let entity = self.timeline.current.entities()[index];
            let (origin, angles) = self.timeline.place(&entity, self.now);
            if entity.number != own.number && entity.entity_kind() != EntityKind::Event {
                self.add_entity(&entity, origin + self.ride(&entity), angles);
            }
        }
        self.add_marks();
        self.add_effects();
    }

    /// How far the mover under a thing at rest has gone since the snapshot. Players are interpolated instead.
    fn ride(&self, rider: &EntityState) -> Vec3 {
        let snapshot = &self.timeline.current;
        let ground = find(snapshot, rider.ground_entity).filter(|_| rider.number.client().is_none());
        let mover = ground.filter(|ground| ground.entity_kind() == EntityKind::Mover && ground.number != rider.number);
        mover.map_or(Vec3::ZERO, |mover| mover.pos.at(self.now) - mover.pos.at(snapshot.server_time))
    }

    /// Where an entity's sounds come from: for a brush entity, the middle of its model.
    pub(crate) fn sound_origin(&self, entity: &EntityState, origin: Vec3) -> Vec3 {
        let model = self.level.inline_model(entity.model_index).filter(|_| entity.solid == EntityState::SOLID_MODEL);
        origin + model.and_then(|model| model.bounds).map_or(Vec3::ZERO, |bounds| bounds.center())
    }

    fn add_entity(&mut self, entity: &EntityState, origin: Vec3, angles: Vec3) {
        let heard_from = self.sound_origin(entity, origin);
        self.host.place_sounds(entity.number, heard_from);
        if M::entity(self, entity, origin, angles) {
            return;
        }
        if let Some(sound) = self.level.sound(entity.loop_sound, entity.number) {
            self.host.add_loop(sound, entity.number, heard_from, Vec3::ZERO);
        }
        if let [red, green, blue, radius @ 1..=255] = entity.constant_light.to_le_bytes() {
            let color = [red, green, blue].map(|part| f32::from(part) / 255.0);
            self.host.add_light(heard_from, 4.0 * f32::from(radius), color);
        }
        let add = |model: Option<ModelId>| {
            if let Some(model) = model {
                let placed = model_at(model, origin, Basis::new(angles).axes());
                self.host.add_entity(&RefEntity { frame: entity.frame, old_frame: entity.frame, ..placed });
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
            EntityKind::Missile | EntityKind::Grapple => self.add_missile(entity),
            EntityKind::Team => self.add_base(entity, origin),
            EntityKind::Beam => self
                .host
                .add_entity(&RefEntity { kind: RefEntityKind::BEAM, ..bolt(ShaderId::NONE, origin, entity.origin2) }),
            EntityKind::Portal => self.add_portal(entity, origin),
            EntityKind::Speaker if entity.client_num != 0 => self.repeat_speaker(entity),
            _ => {}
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
            self.play_indexed(entity.event_parm, entity.number, entity.number);
        }
    }
}
