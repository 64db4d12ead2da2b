//! What a bot sees, hears and remembers of its enemies.

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{Bounds, Contents, EntityId, EntityState};
use temblor_rules::wire::{EntityFlags, EntityKind, Powerup};
use temblor_rules::{Collision, Entity, Player};

use crate::{Scene, Skill};

/// Gunfire is heard this far away.
const EARSHOT: f32 = 1300.0;
/// Running is heard, and the invisible are made out, this far away.
const NEARBY: f32 = 300.0;
const MEMORY: i32 = 5000;
/// An enemy who is out of sight for less than this is still expected, and needs no new reaction.
const GLIMPSE: i32 = 700;

/// Where an enemy was last noticed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enemy {
    id: EntityId,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub on_ground: bool,
    /// For how many milliseconds the bot has had its eye on them; `None` while it has not.
    pub watched_for: Option<i32>,
    pub noticed_at: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Senses {
    enemy: Option<Enemy>,
    first_seen: i32,
    last_seen: i32,
    wounds: i32,
}

impl Senses {
    /// The enemy that most deserves attention.
    pub(crate) fn watch(&mut self, scene: &Scene<impl Collision>, skill: Skill) -> Option<Enemy> {
        let (me, now) = (scene.me, scene.now);
        let just_hurt = std::mem::replace(&mut self.wounds, me.damage_event) != me.damage_event;
        let current = self.enemy.map(|enemy| enemy.id);
        let facing = Basis::new(me.view_angles).forward;
        let distance = |player: &EntityState| player.pos.base.distance(me.origin);
        let is_heard = |player: &EntityState| {
            distance(player) < if player.entity_flags().contains(EntityFlags::FIRING) { EARSHOT } else { NEARBY }
        };
        let is_seen = |player: &EntityState| {
            let cosine = (player.pos.base - me.origin).normalize_or_zero().dot(facing);
            let in_view = just_hurt || cosine > (skill.field_of_view / 2.0).to_radians().cos();
            let stands_out = !player.has(Powerup::Invisibility) || is_heard(player);
            in_view && stands_out && scene.has_sight_of(player.pos.base + Vec3::Z * 16.0)
        };
        let living = scene.entities.iter().filter(|entity| {
            entity.entity_kind() == EntityKind::Player
                && entity.number.0 != me.client_num
                && !scene.situation.is_on(entity.number, me.team())
                && !entity.entity_flags().contains(EntityFlags::DEAD)
        });
        // The present enemy counts as nearer, so that a bot finishes a fight.
        let urgency =
            |player: &&EntityState| (distance(player) * if current == Some(player.number) { 0.5 } else { 1.0 }) as i32;
        let seen = living.clone().filter(|player| is_seen(player)).min_by_key(urgency);
        if let Some(player) = seen {
            if current != Some(player.number) || now - self.last_seen > GLIMPSE {
                self.first_seen = now;
            }
            self.last_seen = now;
        }
        let remembered = self
            .enemy
            .filter(|enemy| now - enemy.noticed_at < MEMORY && living.clone().any(|player| player.number == enemy.id));
        let noticed =
            seen.or_else(|| living.filter(|player| is_heard(player)).min_by_key(urgency)).map(|player| Enemy {
                id: player.number,
                origin: player.pos.base,
                velocity: player.pos.delta,
                on_ground: player.ground_entity != EntityId::NONE,
                watched_for: seen.map(|_| now - self.first_seen),
                noticed_at: now,
            });
        self.enemy = noticed.or(remembered.map(|enemy| Enemy { watched_for: None, ..enemy }));
        self.enemy
    }
}

impl<W: Collision> Scene<'_, W> {
    /// Whether no wall stands between the bot's eyes and a point.
    pub(crate) fn has_sight_of(&self, point: Vec3) -> bool {
        self.clear_share(self.me.eye(), point) == 1.0
    }

    /// How much of a line lies before the first wall.
    pub(crate) fn clear_share(&self, start: Vec3, end: Vec3) -> f32 {
        self.world.trace(start, end, Bounds::POINT, Contents::SOLID).fraction
    }
}
