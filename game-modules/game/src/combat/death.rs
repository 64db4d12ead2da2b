//! Dying, and the body that is left.

use glam::Vec3;
use temblor_module::abi::{
    Bounds, ClientId, Contents, EntityId, EntityState, PlayerState, Trajectory, TrajectoryKind, angles,
};
use temblor_module::text::text;
use temblor_rules::movement::STANDING;
use temblor_rules::wire::{Animation, EntityFlags, EntityKind, Event, MeansOfDeath, MoveType, Persistent, Stat};
use temblor_rules::{Motion, Player};

use crate::objects::{CORPSE_SLOTS, FIRST_CORPSE, Kind};
use crate::{Game, Hit, Mod};

/// The fall, the pose that it ends in, and the cry.
const DEATHS: [(Animation, Animation, Event); 3] = [
    (Animation::Death1, Animation::Dead1, Event::Death1),
    (Animation::Death2, Animation::Dead2, Event::Death2),
    (Animation::Death3, Animation::Dead3, Event::Death3),
];
const LYING: Bounds = Bounds::new(STANDING.min, Vec3::new(15.0, 15.0, -8.0));
const RESPAWN_DELAY: i32 = 1700;
/// A second frag within this many milliseconds is excellent.
const CARNAGE: i32 = 3000;
const SINKING_AGE: i32 = 5000;
const CORPSE_LIFETIME: i32 = 6500;
/// The bit of [`Persistent::PlayerEvents`] that flips for a death by gauntlet.
const HUMILIATED: i32 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Corpse {
    health: i32,
    left_at: i32,
}

impl<M: Mod> Game<M> {
    /// A player's health has just run out.
    pub(crate) fn kill(&mut self, victim: ClientId, hit: Hit) {
        let killer = hit.attacker.map_or(EntityId::WORLD, ClientId::entity);
        let killer_name = hit.attacker.map_or("<world>".into(), |killer| self.state.clients[killer].name.clone());
        let numbers = format!("Kill: {} {victim} {}: ", killer.0, hit.means.wire());
        self.log(text!(
            numbers,
            killer_name,
            " killed ",
            self.state.clients[victim].name,
            " by ",
            hit.means.log_name()
        ));
        self.broadcast(Event::Obituary, |obituary| {
            (obituary.event_parm, obituary.other_entity, obituary.other_entity2) =
                (hit.means.wire(), victim.entity(), killer);
        });
        *self.entities[victim].persistent_mut(Persistent::Deaths) += 1;
        M::killed(self, victim, hit);
        let enemy = hit.attacker.filter(|&attacker| attacker != victim);
        if let Some(enemy) = enemy {
            self.honour_frag(enemy, victim, hit.means);
        }

        let origin = self.entities[victim].origin;
        let in_pit = self.entities.point_contents(origin, victim.entity()).contains(Contents::NO_DROP);
        if !in_pit {
            self.drop_belongings(victim);
        }
        let towards_killer = enemy.map(|enemy| angles::facing(self.entities[enemy].origin - origin));
        let body = &mut self.entities[victim];
        *body.stat_mut(Stat::DeadYaw) = towards_killer.unwrap_or(body.view_angles).y as i32;
        (body.pm_type, body.weapon, body.loop_sound, body.powerups) = (MoveType::Dead.wire(), 0, 0, [0; 16]);
        body.view_angles = Vec3::Y * body.view_angles.y;
        let shared = &mut self.entities[victim.entity()].shared;
        (shared.contents, shared.bounds) = (Contents::CORPSE, LYING);
        self.state.clients[victim].life.respawn_at = self.state.now + RESPAWN_DELAY;

        if !in_pit && self.bursts(self.entities[victim].health()) {
            self.burst_player(victim);
        } else {
            let (fall, _, cry) = DEATHS[self.state.deaths % DEATHS.len()];
            self.state.deaths += 1;
            self.keep_body_whole(victim);
            fall.start_in(&mut self.entities[victim].legs_anim);
            fall.start_in(&mut self.entities[victim].torso_anim);
            self.attach(victim.entity(), cry, killer.0 & 255);
        }
        self.show_player(victim);
        self.send_scores(victim);
    }

    fn honour_frag(&mut self, killer: ClientId, victim: ClientId, means: MeansOfDeath) {
        if means == MeansOfDeath::Gauntlet {
            self.award(killer, Persistent::GauntletFrags, EntityFlags::AWARD_GAUNTLET);
            *self.entities[victim].persistent_mut(Persistent::PlayerEvents) ^= HUMILIATED;
        }
        let previous = self.state.clients[killer].life.last_frag_at.replace(self.state.now);
        if previous.is_some_and(|previous| self.state.now - previous < CARNAGE) {
            self.award(killer, Persistent::Excellent, EntityFlags::AWARD_EXCELLENT);
        }
    }

    pub(super) fn bursts(&self, health: i32) -> bool {
        health <= PlayerState::GIB_HEALTH && self.settings.blood.is_on()
    }

    pub(super) fn burst_player(&mut self, player: ClientId) {
        self.entities[player.entity()].shared.contents = Contents::empty();
        self.attach(player.entity(), Event::GibPlayer, 0);
    }

    /// Clients stop drawing a player whose health is low enough to burst.
    pub(super) fn keep_body_whole(&mut self, player: ClientId) {
        let health = self.entities[player].stat_mut(Stat::Health);
        *health = (*health).max(PlayerState::GIB_HEALTH + 1);
    }

    /// Leaves a copy of a dead player behind, as they are about to respawn.
    pub(crate) fn leave_corpse(&mut self, player: ClientId) {
        let (body, shown, now) = (self.entities[player], self.entities[player.entity()], self.state.now);
        let death = DEATHS.iter().find(|(fall, ..)| Animation::playing_in(body.legs_anim) == Some(*fall));
        let Some(&(_, pose, _)) = death.filter(|_| shown.shared.contents == Contents::CORPSE) else { return };
        let number = EntityId(FIRST_CORPSE + self.state.corpses);
        self.state.corpses = (self.state.corpses + 1) % CORPSE_SLOTS;
        self.state.objects.put(number, Kind::Corpse(Corpse { health: body.health(), left_at: now }));
        self.entities.reset(number);
        let falling = Trajectory::moving(TrajectoryKind::GRAVITY, body.origin, body.velocity, now);
        let corpse = &mut self.entities[number];
        corpse.state = EntityState {
            number,
            flags: EntityFlags::DEAD.bits(),
            pos: if body.ground_entity == EntityId::NONE { falling } else { Trajectory::resting(body.origin) },
            legs_anim: pose.wire(),
            torso_anim: pose.wire(),
            event: 0,
            ..shown.state
        };
        (corpse.shared.origin, corpse.shared.bounds, corpse.shared.contents) = (body.origin, LYING, Contents::CORPSE);
        self.entities.link(number);
    }

    pub(crate) fn run_corpse(&mut self, id: EntityId, corpse: Corpse) {
        match self.state.now - corpse.left_at {
            ..SINKING_AGE => self.toss(id, 0.0),
            SINKING_AGE..CORPSE_LIFETIME => {
                let origin = self.entities[id].shared.origin;
                let sinking =
                    Trajectory::moving(TrajectoryKind::LINEAR, origin, Vec3::Z * -10.0, corpse.left_at + SINKING_AGE);
                self.entities[id].state.pos = sinking;
            }
            _ => self.remove(id),
        }
    }

    pub(super) fn damage_corpse(&mut self, id: EntityId, corpse: Corpse, damage: i32) {
        let health = corpse.health.saturating_sub(damage);
        self.state.objects.set_kind(id, Kind::Corpse(Corpse { health, ..corpse }));
        if self.bursts(health) {
            let entity = &mut self.entities[id];
            (entity.state.kind, entity.shared.contents) = (EntityKind::Invisible.wire(), Contents::empty());
            self.attach(id, Event::GibPlayer, 0);
        }
    }
}
