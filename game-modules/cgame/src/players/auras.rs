//! What surrounds a player: a shadow, a badge, a flag, and the signs of power-ups.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Bounds, Contents, EntityId, EntityState, PolyVert, RefEntity, RenderFlags};
use temblor_rules::wire::{Animation, EntityFlags, GameType, Powerup, Team};
use temblor_rules::{Collision, Entity, mask};

use crate::media::{shader, sound};
use crate::scene::{Decal, Effect, Fade, model_at, sprite_at};
use crate::{Cgame, Mod};

const SHADOW_REACH: f32 = 128.0;
/// The value of `cg_shadows` with which the renderer draws them.
const PROJECTED_SHADOWS: i32 = 3;
/// Milliseconds between the puffs of a hasty runner.
const HASTE_INTERVAL: i32 = 100;
/// The first that applies floats over a player's head.
const BADGES: [(EntityFlags, &str); 8] = [
    (EntityFlags::CONNECTION, shader::DISCONNECTED),
    (EntityFlags::TALK, shader::TALKING),
    (EntityFlags::AWARD_IMPRESSIVE, shader::IMPRESSIVE),
    (EntityFlags::AWARD_EXCELLENT, shader::EXCELLENT),
    (EntityFlags::AWARD_GAUNTLET, shader::GAUNTLET),
    (EntityFlags::AWARD_DEFEND, shader::DEFEND),
    (EntityFlags::AWARD_ASSIST, shader::ASSIST),
    (EntityFlags::AWARD_CAPTURE, shader::CAPTURE),
];
/// What casts a light around its holder, and the model that trails behind them.
const GLOWS: [(Powerup, [f32; 3], &str); 4] = [
    (Powerup::Quad, [0.2, 0.2, 1.0], ""),
    (Powerup::RedFlag, [1.0, 0.2, 0.2], "flags/r_flag"),
    (Powerup::BlueFlag, [0.2, 0.2, 1.0], "flags/b_flag"),
    (Powerup::NeutralFlag, [1.0, 1.0, 1.0], "flags/n_flag"),
];
const MOST_SKULLS: i32 = 10;

impl<M: Mod> Cgame<M> {
    /// Adds a blob under a player, or gives the height of the floor for the renderer to cast their shape on.
    pub(super) fn add_shadow(&self, entity: &EntityState, origin: Vec3) -> Option<f32> {
        if !self.settings.shadows.is_on() || entity.has(Powerup::Invisibility) {
            return None;
        }
        let feet = Bounds::new(Vec3::new(-15.0, -15.0, 0.0), Vec3::new(15.0, 15.0, 2.0));
        let floor =
            self.surroundings(entity.number).trace(origin, origin - Vec3::Z * SHADOW_REACH, feet, Contents::SOLID);
        if floor.fraction == 1.0 || floor.start_solid.get() {
            return None;
        } else if self.settings.shadows.int() == PROJECTED_SHADOWS {
            return Some(floor.end.z + 1.0);
        }
        let depth = (255.0 * (1.0 - floor.fraction)) as u8;
        let (normal, color) = (floor.plane.normal, [depth, depth, depth, 255]);
        self.add_passing_decal(Decal { shader: shader::SHADOW, origin: floor.end, normal, radius: 24.0, color });
        None
    }

    /// All that only the living have.
    pub(super) fn add_auras(&mut self, entity: &EntityState, legs: &RefEntity) {
        let (origin, yaw, hidden) =
            (legs.origin, angles::facing(legs.axes[0]).y, legs.flags & RenderFlags::THIRD_PERSON);
        let behind = -Basis::new(Vec3::Y * yaw).forward;
        for (_, color, flag) in GLOWS.into_iter().filter(|&(powerup, ..)| entity.has(powerup)) {
            self.host.add_light(origin, 200.0 + 30.0 * self.random.unit(), color);
            self.add_attendant(flag, origin + 16.0 * (behind + Vec3::Z), yaw + 90.0, hidden);
        }
        if self.level.game_type == GameType::Harvester {
            let is_red = self.level.owner(entity).is_some_and(|owner| owner.team == Team::Red);
            let skull = if is_red { "powerups/orb/b_orb" } else { "powerups/orb/r_orb" };
            for place in 1..=entity.generic1.min(MOST_SKULLS) {
                self.add_attendant(skull, origin + behind * 24.0 * place as f32, yaw, hidden);
            }
        }
        if entity.entity_flags().contains(EntityFlags::KAMIKAZE) {
            let turn = TAU * (self.now % 1800) as f32 / 1800.0;
            let orbit = (20.0 * Vec2::from_angle(turn)).extend(20.0);
            self.add_attendant("powerups/kamikazi", origin + orbit, turn.to_degrees() + 90.0, hidden);
        }
        if entity.has(Powerup::Invulnerability) {
            self.add_attendant("powerups/shield/shield", origin, 0.0, hidden);
        }
        if let Some(badge) = self.media.shader(self.badge(entity)) {
            self.host.add_entity(&RefEntity { flags: hidden, ..sprite_at(badge, origin + Vec3::Z * 48.0, 10.0) });
        }
        if entity.entity_flags().contains(EntityFlags::TICKING) {
            self.media.keep_playing(sound::TICKING, entity.number, origin, Vec3::ZERO);
        } else if entity.has(Powerup::Flight) {
            self.media.keep_playing(sound::FLYING, entity.number, origin, Vec3::ZERO);
        }
        self.leave_haste_smoke(entity, origin);
        self.add_wake(origin);
    }

    fn add_attendant(&self, model: &'static str, origin: Vec3, yaw: f32, hidden: RenderFlags) {
        if let Some(model) = self.media.model(model) {
            let placed = model_at(model, origin, Basis::new(Vec3::Y * yaw).axes());
            self.host.add_entity(&RefEntity { flags: hidden | RenderFlags::MIN_LIGHT, ..placed });
        }
    }

    fn badge(&self, entity: &EntityState) -> &'static str {
        let viewer = self.viewer().client().map(|viewer| self.level.team(viewer));
        let team = self.level.owner(entity).map(|owner| owner.team).filter(|team| team.side().is_some());
        let is_friend = team.is_some() && team == viewer && entity.number != self.viewer();
        match BADGES.iter().find(|(flag, _)| entity.entity_flags().contains(*flag)) {
            _ if entity.has(Powerup::Invisibility) && !is_friend => "",
            Some((_, badge)) => badge,
            None if is_friend && self.settings.draw_friend.is_on() => shader::FRIEND,
            None => "",
        }
    }

    fn leave_haste_smoke(&mut self, entity: &EntityState, origin: Vec3) {
        let is_running = matches!(Animation::playing_in(entity.legs_anim), Some(Animation::Run | Animation::Back));
        let is_due = entity.has(Powerup::Haste) && is_running && self.passes(self.now - self.now % HASTE_INTERVAL);
        if let Some(smoke) = self.media.shader(shader::HASTE_SMOKE).filter(|_| is_due) {
            let puff = Effect::still(sprite_at(smoke, origin - Vec3::Z * 16.0, 8.0), self.now, 500);
            self.effects.add(puff.growing(8.0).fading(Fade::Alpha));
        }
    }

    /// Ripples around a player who is partly in a liquid.
    fn add_wake(&self, origin: Vec3) {
        let (head, feet) = (origin + Vec3::Z * 32.0, origin - Vec3::Z * 23.0);
        let is_wading = self.settings.shadows.is_on() && self.is_wet(feet) && !self.is_wet(head);
        let Some(wake) = self.media.shader(shader::WAKE).filter(|_| is_wading) else { return };
        let surface = self.ray(EntityId::NONE, head, feet, mask::LIQUID).end;
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|tex_coord| {
            let position = surface + (64.0 * (Vec2::from(tex_coord) - 0.5)).extend(0.0);
            PolyVert { position, tex_coord, color: [255; 4] }
        });
        self.host.add_polygon(wake, &corners);
    }
}
