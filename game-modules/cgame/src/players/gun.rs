//! The weapon in a player's hands, seen from outside or over its sights.

use std::f32::consts::TAU;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, RefEntity, RenderFlags};
use temblor_rules::wire::{Animation, EntityFlags, WeaponState};
use temblor_rules::{Attack, Entity, Player, WeaponId, mask};

use super::{Part, lit_like};
use crate::camera::stride;
use crate::scene::{bolt, model_at};
use crate::{Cgame, Mod, Projectile};

/// Milliseconds for which a shot's flash shows.
const FLASH_TIME: i32 = 20;
/// Milliseconds in which a weapon at rest rises and falls.
const BREATH_TIME: i32 = 6283;
/// A barrel's speed in degrees a millisecond, and the milliseconds that it takes to stop.
const SPIN: (f32, f32) = (0.9, 1000.0);
/// Where the torso's clips are in the hands' model: the first frame there, and how many there are.
const HAND_CLIPS: [(Animation, i32, i32); 3] =
    [(Animation::Drop, 6, 9), (Animation::Attack, 1, 6), (Animation::MeleeAttack, 1, 6)];

impl<M: Mod> Cgame<M> {
    /// Adds the viewer's own weapon, at the bottom of the screen.
    pub(crate) fn add_view_weapon(&mut self, entity: &EntityState) {
        let Some(model) = self.gun_models(self.player.held()).and_then(|models| models.hands) else { return };
        let (player, view) = (&self.player, self.camera.view);
        let (speed, (swing, foot)) = (player.velocity.truncate().length(), stride(player));
        let breath = (speed + 40.0) * (TAU * (self.now % BREATH_TIME) as f32 / BREATH_TIME as f32).sin() * 0.004;
        let sway =
            Vec3::new(0.005, 0.01 * foot, 0.005 * foot) * speed * swing * self.settings.bob.float().clamp(0.0, 2.0);
        // A wide view would show the weapon's cut-off end.
        let lowered = 0.2 * (self.wide_fov() - 90.0).max(0.0) + 0.25 * self.camera.landing.at(self.now);
        let [x, y, z] = [&self.settings.gun_x, &self.settings.gun_y, &self.settings.gun_z].map(|cvar| cvar.float());
        let origin = view.origin + view.axes[0] * x + view.axes[1] * y + view.axes[2] * (z - lowered);
        let mut hands = model_at(model, origin, Basis::new(self.camera.angles + sway + breath).axes());
        (hands.flags, hands.lighting_origin) =
            (RenderFlags::DEPTH_HACK | RenderFlags::FIRST_PERSON | RenderFlags::MIN_LIGHT, view.origin);
        if let Some(character) = self.level.character(entity) {
            let in_hands = |frame: i32| {
                let within = |&(animation, first, count): &(Animation, i32, i32)| {
                    Some(frame - character.animations.clip(animation).first)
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
        let color = self.level.owner(entity).map_or([255; 4], |owner| owner.colors[0]);
        let pose = &mut self.timeline.memory(entity.number).pose;
        if !in_first_person {
            let (elapsed, (angle, speed)) = ((self.now - self.previous_frame) as f32, pose.spin);
            let speed = if is_firing { SPIN.0 } else { (speed - SPIN.0 * elapsed / SPIN.1).max(0.0) };
            pose.spin = ((angle + speed * elapsed) % 360.0, speed);
        }
        let (spin, since_shot) = (pose.spin.0, pose.fired_at.map_or(i32::MAX, |time| self.now - time));
        let part = |model, roll: f32, parent: &RefEntity, tag| {
            let placed = model_at(model, Vec3::ZERO, Basis::new(Vec3::Z * roll).axes());
            let mut part = RefEntity { color, ..lit_like(placed, holder) };
            self.hang(&mut part, parent, tag);
            part
        };
        // What glows in the owner's colour goes dark at a shot, and recovers as the weapon reloads.
        let charge =
            self.tables.weapon(weapon).map_or(1.0, |row| (since_shot as f32 / row.refire.max(1) as f32).min(1.0));
        let [red, green, blue, _] = color.map(|part| (f32::from(part) * charge) as u8);
        let gun = RefEntity { color: [red, green, blue, 255], ..part(models.body, 0.0, holder, "tag_weapon") };
        let flash = part(models.flash.unwrap_or_default(), (self.now % 21 - 10) as f32, &gun, "tag_flash");
        let is_flashing = if look.is_continuous { is_firing } else { since_shot < FLASH_TIME };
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
            self.host.add_light(flash.origin, 300.0 + 30.0 * self.random.unit(), look.flash);
        }
        if let Some(Attack::Beam { range }) = self.tables.attack(weapon).filter(|_| is_firing) {
            let eye = if entity.number == self.viewer() {
                self.player.eye()
            } else {
                holder.lighting_origin + Vec3::Z * 26.0
            };
            self.add_beam(entity, flash.origin, eye, Basis::new(aim).forward * (range + 14.0), look.projectile);
        }
    }

    fn add_beam(&mut self, owner: &EntityState, muzzle: Vec3, eye: Vec3, reach: Vec3, look: Projectile) {
        if owner.number == self.viewer() && self.player.weapon_phase() != WeaponState::Firing {
            return;
        }
        let hit = self.ray(owner.number, eye, eye + reach, mask::SHOT);
        if let Some(shader) = self.media.shader(look.line) {
            self.host.add_entity(&bolt(shader, muzzle, hit.end));
        }
        if let Some(model) = self.media.model(look.model).filter(|_| hit.fraction < 1.0) {
            let axes = Basis::new(self.random.vector() * 180.0).axes();
            self.host.add_entity(&model_at(model, hit.end - reach.normalize_or_zero() * 16.0, axes));
        }
    }
}
