//! Drawing players: three animated parts and a weapon.

mod animation;
mod gun;
mod pose;
mod profile;

use glam::{Mat3, Vec3};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Bounds, Contents, EntityState, RefEntity, RenderFlags};
use temblor_rules::wire::{EntityFlags, Powerup};
use temblor_rules::{Collision, Entity};

use crate::media::{shader, sound};
use crate::scene::{Decal, model_at, sprite_at};
use crate::{Cgame, Mod};
pub(crate) use pose::Pose;
pub(crate) use profile::Profile;

const SHADOW_REACH: f32 = 128.0;
/// The first that applies floats over a player's head.
const BADGES: [(EntityFlags, &str); 4] = [
    (EntityFlags::TALK, shader::TALKING),
    (EntityFlags::AWARD_IMPRESSIVE, shader::IMPRESSIVE),
    (EntityFlags::AWARD_EXCELLENT, shader::EXCELLENT),
    (EntityFlags::AWARD_GAUNTLET, shader::GAUNTLET),
];
/// A power-up's shell around a body, and around a weapon.
const SHELLS: [(Powerup, [&str; 2]); 3] = [
    (Powerup::Quad, [shader::QUAD, shader::QUAD_WEAPON]),
    (Powerup::BattleSuit, [shader::SUIT, shader::SUIT_WEAPON]),
    (Powerup::Regeneration, [shader::REGENERATION, ""]),
];

#[derive(Clone, Copy)]
enum Part {
    Body,
    Weapon,
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn add_player(&mut self, entity: &EntityState, origin: Vec3, view: Vec3) {
        let Some(body) = self.level.profile(entity.client_num).and_then(|profile| profile.body.as_ref()) else {
            return;
        };
        let pose = &mut self.timeline.memory(entity.number).pose;
        let stance = pose.update(entity, view, &body.animations, self.now, (self.now - self.previous_frame) as f32);
        let is_hidden = entity.number == self.viewer() && !self.camera.is_outside;
        let flags = RenderFlags::LIGHTING_ORIGIN | RenderFlags::MIN_LIGHT;
        let flags = if is_hidden { flags | RenderFlags::THIRD_PERSON } else { flags };
        let [mut legs, mut torso, mut head] = [0, 1, 2].map(|index| {
            let ((model, custom_skin), (angles, frames)) = (body.parts[index], stance[index]);
            let (old_frame, frame, back_lerp) = (frames.from, frames.to, 1.0 - frames.share);
            let placed = model_at(model, origin, Basis::new(angles).axes());
            RefEntity { flags, custom_skin, old_frame, frame, back_lerp, lighting_origin: origin, ..placed }
        });
        legs.old_origin = origin;
        self.hang(&mut torso, &legs, "tag_torso");
        self.hang(&mut head, &torso, "tag_head");
        for part in [legs, torso, head] {
            self.add_part(part, Part::Body, entity);
        }
        if !entity.entity_flags().contains(EntityFlags::DEAD) {
            self.add_gun(entity, &torso, view);
            self.add_auras(entity, origin, flags);
        }
    }

    /// Puts `child` on a tag of `parent`, turned by its own axes.
    fn hang(&self, child: &mut RefEntity, parent: &RefEntity, tag: &str) {
        let basis = |[x, y, z]: [Vec3; 3]| Mat3::from_cols(x, y, z);
        let tag = self.host.tag(parent, tag);
        let to_world = basis(parent.axes) * basis(tag.axes);
        child.origin = parent.origin + basis(parent.axes) * tag.origin;
        (child.axes, child.old_origin) = (child.axes.map(|axis| to_world * axis), child.origin);
    }

    fn add_part(&self, model: RefEntity, part: Part, owner: &EntityState) {
        let add_in = |name| {
            if let Some(custom_shader) = self.media.shader(name) {
                self.host.add_entity(&RefEntity { custom_shader, ..model });
            }
        };
        if owner.has(Powerup::Invisibility) {
            return add_in(shader::INVISIBLE);
        }
        self.host.add_entity(&model);
        SHELLS.iter().filter(|(powerup, _)| owner.has(*powerup)).for_each(|(_, shells)| add_in(shells[part as usize]));
    }

    /// What surrounds a living player: a badge, a glow, a shadow.
    fn add_auras(&mut self, entity: &EntityState, origin: Vec3, flags: RenderFlags) {
        let badge = BADGES.iter().find(|(flag, _)| entity.entity_flags().contains(*flag));
        if let Some(badge) = badge.and_then(|(_, name)| self.media.shader(name)) {
            self.host.add_entity(&RefEntity {
                flags: flags & RenderFlags::THIRD_PERSON,
                ..sprite_at(badge, origin + Vec3::Z * 48.0, 10.0)
            });
        }
        if entity.has(Powerup::Quad) {
            self.host.add_light(origin, 200.0 + 30.0 * self.random.unit(), [0.2, 0.2, 1.0]);
        }
        if entity.has(Powerup::Flight) {
            self.media.keep_playing(sound::FLYING, entity.number, origin, Vec3::ZERO);
        }
        if self.settings.shadows.is_on() && !entity.has(Powerup::Invisibility) {
            let feet = Bounds::new(Vec3::new(-15.0, -15.0, 0.0), Vec3::new(15.0, 15.0, 2.0));
            let floor =
                self.surroundings(entity.number).trace(origin, origin - Vec3::Z * SHADOW_REACH, feet, Contents::SOLID);
            if floor.fraction < 1.0 && !floor.start_solid.get() {
                let depth = (255.0 * (1.0 - floor.fraction)) as u8;
                let (normal, color) = (floor.plane.normal, [depth, depth, depth, 255]);
                self.add_passing_decal(Decal {
                    shader: shader::SHADOW,
                    origin: floor.end,
                    normal,
                    radius: 24.0,
                    color,
                });
            }
        }
    }
}
