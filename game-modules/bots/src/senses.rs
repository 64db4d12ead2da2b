//! What a bot sees, hears and remembers of its enemies and their missiles.

use glam::{Vec2, Vec3};
use temblor_abi::angles::Basis;
use temblor_abi::{Contents, EntityId, EntityState};
use temblor_rules::movement::STANDING;
use temblor_rules::wire::{EntityFlags, EntityKind, Powerup};
use temblor_rules::{Collision, Entity, Motion, Player, Random, mask};

use crate::{Scene, Skill, ZoneEffect};

/// Gunfire is heard this far away, which is where the mixer fades it out.
const EARSHOT: f32 = 1300.0;
/// Running is heard, and the invisible are made out, this far away.
const NEARBY: f32 = 400.0;
/// Slower than this, in units a second, a player makes no sound.
const STEALTHY: f32 = 180.0;
/// A sound's place is misjudged by up to this share of its distance.
const EAR_ERROR: f32 = 0.1;
const MEMORY: i32 = 5000;
/// An enemy who is out of sight for less than this is still expected, and needs no new reaction.
const GLIMPSE: i32 = 700;
/// A missile that will pass nearer than this is worth a step aside.
const NEAR_MISS: f32 = 70.0;

/// Where an enemy was last noticed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enemy {
    id: EntityId,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub on_ground: bool,
    pub has_flag: bool,
    pub is_firing: bool,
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
    mishearing: Vec2,
}

impl Senses {
    /// The enemy that most deserves attention.
    pub(crate) fn watch(&mut self, scene: &Scene, skill: Skill, random: &mut Random) -> Option<Enemy> {
        let (me, now) = (scene.me, scene.now);
        // The HUD shows where a hit came from, which counts as hearing.
        let is_hurt = std::mem::replace(&mut self.wounds, me.damage_event) != me.damage_event;
        let current = self.enemy.map(|enemy| enemy.id);
        let distance = |player: &EntityState| player.pos.base.distance(me.origin);
        let is_heard = |player: &EntityState| match player.entity_flags().contains(EntityFlags::FIRING) {
            true => is_hurt || distance(player) < EARSHOT,
            false => distance(player) < NEARBY && player.pos.delta.length() > STEALTHY,
        };
        let is_seen = |player: &EntityState| {
            let stands_out = !player.has(Powerup::Invisibility) || is_heard(player);
            stands_out && scene.sees(player.pos.base + Vec3::Z * 16.0, (skill.field_of_view / 2.0).to_radians().cos())
        };
        let has_flag = |player: &EntityState| me.team().flag().is_some_and(|flag| player.has(flag));
        let living = scene
            .players()
            .filter(|player| player.number.0 != me.client_num && !scene.situation.is_on(player.number, me.team()));
        // The present enemy counts as nearer, so that a bot finishes a fight, and a thief as nearer still.
        let urgency = |player: &&EntityState| {
            let weights = [(current == Some(player.number), 0.5), (has_flag(player), 0.3)];
            weights.iter().filter(|(applies, _)| *applies).fold(distance(player), |far, (_, weight)| far * weight)
                as i32
        };
        let seen = living.clone().filter(|player| is_seen(player)).min_by_key(urgency);
        if let Some(player) = seen {
            if current != Some(player.number) || now - self.last_seen > GLIMPSE {
                self.first_seen = now;
            }
            self.last_seen = now;
        } else if random.chance(0.05) {
            self.mishearing = random.vector().truncate() * EAR_ERROR;
        }
        let remembered = self
            .enemy
            .filter(|enemy| now - enemy.noticed_at < MEMORY && living.clone().any(|player| player.number == enemy.id));
        let noticed =
            seen.or_else(|| living.filter(|player| is_heard(player)).min_by_key(urgency)).map(|player| Enemy {
                id: player.number,
                origin: player.pos.base
                    + if seen.is_some() { Vec3::ZERO } else { self.mishearing.extend(0.0) * distance(player) },
                velocity: seen.map_or(Vec3::ZERO, |player| player.pos.delta),
                on_ground: player.ground_entity != EntityId::NONE,
                is_firing: player.entity_flags().contains(EntityFlags::FIRING),
                has_flag: has_flag(player) && (seen.is_some() || remembered.is_some_and(|enemy| enemy.has_flag)),
                watched_for: seen.map(|_| now - self.first_seen),
                noticed_at: now,
            });
        self.enemy = noticed.or(remembered.map(|enemy| Enemy { watched_for: None, ..enemy }));
        self.enemy
    }
}

/// The way out of the path of a missile that has been in sight for long enough to react to.
pub(crate) fn dodge(scene: &Scene, skill: Skill) -> Option<Vec2> {
    let (me, now) = (scene.me, scene.now);
    let mut missiles = scene.entities.iter().filter(|entity| entity.entity_kind() == EntityKind::Missile);
    missiles.find_map(|missile| {
        let (place, velocity) = (missile.pos.at(now), missile.pos.velocity_at(now));
        let seconds = (me.origin - place).dot(velocity) / velocity.length_squared().max(1.0);
        let miss = me.origin - (place + velocity * seconds);
        let is_coming = (0.05..0.8).contains(&seconds) && miss.length() < NEAR_MISS && velocity.length() < 1200.0;
        let aside = velocity.truncate().perp().normalize_or_zero();
        let way = aside * aside.dot(miss.truncate() + me.velocity.truncate() * 0.1).signum();
        (is_coming && now - missile.pos.time > skill.reaction_time && scene.sees(place, 0.4)).then_some(way)
    })
}

impl Scene<'_> {
    /// The living, whether or not the bot is aware of them.
    pub(crate) fn players(&self) -> impl Iterator<Item = &EntityState> + Clone {
        let clients = self.entities.iter().take_while(|entity| entity.number.client().is_some());
        clients.filter(|entity| {
            entity.entity_kind() == EntityKind::Player && !entity.entity_flags().contains(EntityFlags::DEAD)
        })
    }
    /// Whether a point is in sight, within an angle of straight ahead that has this cosine.
    pub(crate) fn sees(&self, point: Vec3, cosine: f32) -> bool {
        let eye = self.me.eye();
        (point - eye).normalize_or_zero().dot(Basis::new(self.me.view_angles).forward) > cosine
            && self.field.is_clear(eye, point)
    }

    pub(crate) fn has_air_above(&self) -> bool {
        let top = self.field.sweep(self.me.origin, self.me.origin + Vec3::Z * 600.0, STANDING).end;
        !self.field.contents(top + Vec3::Z * 26.0).intersects(mask::LIQUID | Contents::SOLID)
    }

    /// Whether the bot stands in something that hurts.
    pub(crate) fn is_in_harm(&self) -> bool {
        self.field.underfoot(self.me.origin).intersects(mask::HARMFUL)
            || self.field.zone_at(STANDING.moved(self.me.origin)).is_some_and(|zone| zone.effect == ZoneEffect::Hurt)
    }
}
