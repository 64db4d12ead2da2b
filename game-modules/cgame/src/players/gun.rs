//! The weapon in a player's hands, seen from outside or over its sights.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, RefEntity, RefEntityKind, RenderFlags};
use temblor_rules::wire::{Animation, EntityFlags, WeaponState};
use temblor_rules::{Attack, Entity, ItemKind, Player, WeaponId, mask};

use super::Part;
use crate::camera::stride;
use crate::media::{GunModels, shader};
use crate::scene::{model_at, sprite_at};
use crate::{Cgame, Mod};

/// Milliseconds for which a shot's flash shows.
const FLASH_TIME: i32 = 30;
/// A barrel's speed in degrees a millisecond, and the milliseconds that it takes to stop.
const SPIN: (f32, f32) = (0.9, 1000.0);
/// Where the torso's clips are in the hands' model: the first frame there, and how many there are.
const HAND_CLIPS: [(Animation, i32, i32); 3] =
    [(Animation::Drop, 6, 9), (Animation::Attack, 1, 6), (Animation::MeleeAttack, 1, 6)];

impl<M: Mod> Cgame<M> {
    fn gun_models(&self, weapon: WeaponId) -> Option<GunModels> {
        self.media.gun(self.tables.item_of_kind(ItemKind::Weapon(weapon))?.1.models.first()?)
    }

    /// Adds the viewer's own weapon, at the bottom of the screen.
    pub(crate) fn add_view_weapon(&mut self, entity: &EntityState) {
        let Some(model) = self.gun_models(self.player.held()).and_then(|models| models.hands) else { return };
        let (player, view) = (&self.player, self.camera.view);
        let (speed, (swing, foot)) = (player.velocity.truncate().length(), stride(player));
        let breath = (speed + 40.0) * (self.now as f32 * 0.001).sin() * 0.004;
        let sway =
            Vec3::new(0.005, 0.01 * foot, 0.005 * foot) * speed * swing * self.settings.bob.float().clamp(0.0, 2.0);
        // A wide view would show the weapon's cut-off end.
        let lowered =
            0.2 * (self.settings.fov.float().min(160.0) - 90.0).max(0.0) + 0.25 * self.camera.landing.at(self.now);
        let mut hands = model_at(
            model,
            view.origin - view.axes[2] * lowered,
            Basis::new(self.camera.angles + sway + breath).axes(),
        );
        (hands.flags, hands.lighting_origin) =
            (RenderFlags::DEPTH_HACK | RenderFlags::FIRST_PERSON | RenderFlags::MIN_LIGHT, view.origin);
        if let Some(body) = self.level.profile(entity.client_num).and_then(|profile| profile.body.as_ref()) {
            let in_hands = |frame: i32| {
                let within = |&(animation, first, count): &(Animation, i32, i32)| {
                    Some(frame - body.animations.clip(animation).first)
                        .filter(|step| (0..count).contains(step))
                        .map(|step| first + step)
                };
                HAND_CLIPS.iter().find_map(within).unwrap_or(0)
            };
            let frames = self.timeline.memory(entity.number).pose.torso_frames();
            (hands.old_frame, hands.frame, hands.back_lerp) =
                (in_hands(frames.from), in_hands(frames.to), 1.0 - frames.share);
        }
        self.add_gun(entity, &hands, self.player.view_angles);
    }

    /// Hangs a player's weapon on `holder`: their torso, or the viewer's hands.
    pub(super) fn add_gun(&mut self, entity: &EntityState, holder: &RefEntity, aim: Vec3) {
        let weapon = WeaponId::from_wire(entity.weapon);
        let (Some(models), look) = (self.gun_models(weapon), self.look(weapon)) else { return };
        let is_changing = matches!(Animation::playing_in(entity.torso_anim), Some(Animation::Drop | Animation::Raise));
        let is_firing = entity.entity_flags().contains(EntityFlags::FIRING) && !is_changing;
        let in_first_person = holder.flags.contains(RenderFlags::FIRST_PERSON);
        let is_drawn = !in_first_person || (self.settings.draw_gun.is_on() && self.camera.zoom < 0.5);
        let color = self.level.profile(entity.client_num).map_or([255; 4], |profile| profile.colors[0]);
        let pose = &mut self.timeline.memory(entity.number).pose;
        if !in_first_person {
            let (elapsed, (angle, speed)) = ((self.now - self.previous_frame) as f32, pose.spin);
            let speed = if is_firing { SPIN.0 } else { (speed - SPIN.0 * elapsed / SPIN.1).max(0.0) };
            pose.spin = ((angle + speed * elapsed) % 360.0, speed);
        }
        let (spin, just_fired) = (pose.spin.0, pose.fired_at.is_some_and(|time| self.now - time < FLASH_TIME));
        let part = |model, roll: f32, parent: &RefEntity, tag| {
            let placed = model_at(model, Vec3::ZERO, Basis::new(Vec3::Z * roll).axes());
            let mut part = RefEntity { flags: holder.flags, lighting_origin: holder.lighting_origin, color, ..placed };
            self.hang(&mut part, parent, tag);
            part
        };
        let gun = part(models.body, 0.0, holder, "tag_weapon");
        let flash = part(models.flash.unwrap_or_default(), (self.now % 21 - 10) as f32, &gun, "tag_flash");
        let is_flashing = if look.roar.is_empty() { just_fired } else { is_firing };
        if is_drawn {
            self.add_part(gun, Part::Weapon, entity);
            if let Some(barrel) = models.barrel {
                self.add_part(part(barrel, spin, &gun, "tag_barrel"), Part::Weapon, entity);
            }
            if is_flashing && models.flash.is_some() {
                self.host.add_entity(&flash);
            }
        }
        if holder.flags.contains(RenderFlags::THIRD_PERSON) {
            // The same weapon is about to be added again, in the viewer's hands.
            return;
        }
        self.timeline.memory(entity.number).pose.muzzle = Some(flash.origin);
        let hum = if is_firing && !look.roar.is_empty() { look.roar } else { look.hum };
        self.media.keep_playing(hum, entity.number, holder.lighting_origin, Vec3::ZERO);
        if is_flashing {
            self.host.add_light(flash.origin, 250.0 + 30.0 * self.random.unit(), look.flash);
        }
        if let Some(Attack::Beam { range }) = self.tables.attack(weapon).filter(|_| is_firing) {
            let eye = if entity.number == self.viewer() {
                self.player.eye()
            } else {
                holder.lighting_origin + Vec3::Z * 26.0
            };
            self.add_beam(entity, flash.origin, eye, Basis::new(aim).forward * (range + 14.0), look.projectile.model);
        }
    }

    fn add_beam(&mut self, owner: &EntityState, muzzle: Vec3, eye: Vec3, reach: Vec3, crackle: &'static str) {
        if owner.number == self.viewer() && self.player.weapon_phase() != WeaponState::Firing {
            return;
        }
        let hit = self.surroundings(owner.number).ray(eye, eye + reach, mask::SHOT);
        if let Some(shader) = self.media.shader(shader::LIGHTNING) {
            let bolt = sprite_at(shader, muzzle, 0.0);
            self.host.add_entity(&RefEntity { kind: RefEntityKind::LIGHTNING, old_origin: hit.end, ..bolt });
        }
        if let Some(model) = self.media.model(crackle).filter(|_| hit.fraction < 1.0) {
            let axes = Basis::new(self.random.vector() * 180.0).axes();
            self.host.add_entity(&model_at(model, hit.end - reach.normalize_or_zero() * 16.0, axes));
        }
    }
}
