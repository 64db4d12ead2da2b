//! Drawing players: three animated parts, a weapon, and what surrounds them.

mod auras;
mod character;
mod gun;
mod pose;
mod profile;
mod wardrobe;

use glam::{Mat3, Vec3};
use temblor_canvas::parse_color;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, RefEntity, RenderFlags};
use temblor_rules::Entity;
use temblor_rules::wire::{DmFlags, EntityFlags, Powerup};

use crate::media::shader;
use crate::scene::model_at;
use crate::{Cgame, Mod};
pub(crate) use character::Character;
pub(crate) use pose::Pose;
pub use profile::Profile;
pub(crate) use wardrobe::Wardrobe;

/// A power-up's shell around a body and around a weapon, and for how many milliseconds of each second it shows.
const SHELLS: [(Powerup, [&str; 2], i32); 3] = [
    (Powerup::Quad, [shader::QUAD, shader::QUAD_WEAPON], 1000),
    (Powerup::BattleSuit, [shader::SUIT, shader::SUIT_WEAPON], 1000),
    (Powerup::Regeneration, [shader::REGENERATION, ""], 150),
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Body,
    Weapon,
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn add_player(&mut self, entity: &EntityState, origin: Vec3, view: Vec3) {
        let floor = self.add_shadow(entity, origin);
        let Some(character) = self.level.character(entity) else { return };
        let (pose, elapsed) = (&mut self.timeline.memory(entity.number).pose, self.now - self.previous_frame);
        let stance = pose.update(entity, view, &character.animations, self.now, elapsed as f32);
        let mut flags = RenderFlags::LIGHTING_ORIGIN | RenderFlags::MIN_LIGHT;
        flags.set(RenderFlags::THIRD_PERSON, entity.number == self.viewer() && !self.camera.is_outside);
        flags.set(RenderFlags::SHADOW_PLANE, floor.is_some());
        let shared =
            RefEntity { flags, lighting_origin: origin, shadow_plane: floor.unwrap_or(0.0), ..RefEntity::default() };
        let [legs, mut torso, mut head] = [0, 1, 2].map(|index| {
            let ((model, custom_skin), (angles, frames)) = (character.parts[index], stance[index]);
            let (old_frame, frame, back_lerp) = (frames.from, frames.to, 1.0 - frames.share);
            let placed = lit_like(model_at(model, origin, Basis::new(angles).axes()), &shared);
            RefEntity { custom_skin, old_frame, frame, back_lerp, ..placed }
        });
        self.hang(&mut torso, &legs, "tag_torso");
        self.hang(&mut head, &torso, "tag_head");
        for part in [legs, torso, head] {
            self.add_part(part, Part::Body, entity);
        }
        if !entity.entity_flags().contains(EntityFlags::DEAD) {
            self.add_gun(entity, &torso, view);
            self.add_auras(entity, &legs);
        }
    }

    /// Puts `child` on a tag of `parent`, turned by its own axes.
    pub fn hang(&self, child: &mut RefEntity, parent: &RefEntity, tag: &str) {
        let basis = |[x, y, z]: [Vec3; 3]| Mat3::from_cols(x, y, z);
        let tag = self.host.tag(parent, tag);
        let to_world = basis(parent.axes) * basis(tag.axes);
        child.origin = parent.origin + basis(parent.axes) * tag.origin;
        (child.axes, child.old_origin) = (child.axes.map(|axis| to_world * axis), child.origin);
    }

    fn add_part(&self, model: RefEntity, part: Part, owner: &EntityState) {
        let add_in = |name, color| {
            if let Some(custom_shader) = self.media.shader(name) {
                let flags = model.flags - RenderFlags::SHADOW_PLANE;
                self.host.add_entity(&RefEntity { custom_shader, color, flags, ..model });
            }
        };
        if owner.has(Powerup::Invisibility) {
            let is_total = self.level.dm_flags().contains(DmFlags::TOTAL_INVISIBILITY);
            return add_in(if is_total && owner.number != self.viewer() { "" } else { shader::INVISIBLE }, model.color);
        }
        match self.bright_color(owner).filter(|_| part == Part::Body).zip(self.media.shader(shader::BRIGHT)) {
            Some((color, custom_shader)) => self.host.add_entity(&RefEntity { custom_shader, color, ..model }),
            None => self.host.add_entity(&model),
        }
        for (_, shells, _) in
            SHELLS.iter().filter(|&&(powerup, _, shown)| owner.has(powerup) && self.now % 1000 < shown)
        {
            add_in(shells[part as usize], model.color);
        }
    }

    /// The dead go back to their own skin, so that nobody shoots at them.
    fn bright_color(&self, body: &EntityState) -> Option<[u8; 4]> {
        let is_target = self.level.owner(body)?.is_enemy && !body.entity_flags().contains(EntityFlags::DEAD);
        (is_target && self.settings.bright_enemies.is_on()).then(|| parse_color(self.settings.enemy_color.text()))
    }
}

/// A part that is lit, shadowed and hidden as `whole` is.
fn lit_like(part: RefEntity, whole: &RefEntity) -> RefEntity {
    RefEntity { flags: whole.flags, lighting_origin: whole.lighting_origin, shadow_plane: whole.shadow_plane, ..part }
}
