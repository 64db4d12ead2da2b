//! Dying, and the body that is left.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{Bounds, ClientId, Contents, EntityId, EntityState, PlayerState, angles};
use temblor_module::text::text;
use temblor_rules::movement::STANDING;
use temblor_rules::wire::{
    Animation, EntityFlags, EntityKind, Event, MeansOfDeath, MoveType, Persistent, PlayerEvents, Stat,
};
use temblor_rules::{Player, mask};

use crate::items::Loss;
use crate::objects::{CORPSE_SLOTS, FIRST_CORPSE, Kind};
use crate::{Award, Contact, Game, Hit, Mod, Physics};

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
/// In units a second.
const SINKING_SPEED: f32 = 10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Corpse {
    health: i32,
    left_at: i32,
    /// Whose kamikaze it carries, and when that goes off.
    bomb: Option<(ClientId, i32)>,
}

impl<M: Mod> Game<M> {
    /// Kills a living player whatever protects them, as their own doing.
    pub fn commit_suicide(&mut self, player: ClientId) {
        *self.entities[player].stat_mut(Stat::Health) = -999;
        self.kill(player, Hit::fatal(Some(player), MeansOfDeath::Suicide));
    }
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
        let is_betrayal = hit.attacker.is_some_and(|attacker| self.are_team_mates(attacker, victim));
        self.broadcast(Event::Obituary, |obituary| {
            obituary.generic1 = is_betrayal.into();
            (obituary.event_parm, obituary.other_entity, obituary.other_entity2) =
                (hit.means.wire(), victim.entity(), killer);
        });
        self.state.clients[victim].tally[Persistent::Deaths] += 1;
        M::killed(self, victim, hit);
        if let Some(enemy) = self.enemy_behind(hit, victim) {
            self.honour_frag(enemy, victim, hit.means);
        }

        let origin = self.entities[victim].origin;
        let in_pit = self.entities.point_contents(origin, victim.entity()).contains(Contents::NO_DROP);
        if !in_pit {
            self.drop_belongings(
                victim,
                if hit.means == MeansOfDeath::Suicide { Loss::Departure } else { Loss::Death },
            );
        }
        self.return_rune(victim);
        self.release_hook(victim);
        let other = hit.attacker.filter(|&attacker| attacker != victim && self.state.clients[attacker].has_body());
        let towards_killer = other.map(|other| angles::facing(self.entities[other].origin - origin));
        let body = &mut self.entities[victim];
        *body.stat_mut(Stat::DeadYaw) = towards_killer.unwrap_or(body.view_angles).y as i32;
        (body.pm_type, body.weapon, body.loop_sound, body.powerups) = (MoveType::Dead.wire(), 0, 0, [0; 16]);
        body.view_angles = Vec3::Y * body.view_angles.y;
        let shared = &mut self.entities[victim.entity()].shared;
        (shared.contents, shared.bounds) = (Contents::CORPSE, LYING);
        self.state.clients[victim].life.respawn_at = self.state.now + RESPAWN_DELAY;
        self.host.send(victim, format!("respawn {}", self.state.now + RESPAWN_DELAY));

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
        for viewer in self.state.clients.in_game() {
            if self.entities[viewer].client_num == victim.number() {
                self.send_scores(viewer);
            }
        }
    }

    fn honour_frag(&mut self, killer: ClientId, victim: ClientId, means: MeansOfDeath) {
        if means == MeansOfDeath::Gauntlet {
            self.award(killer, Award::Gauntlet);
            self.state.clients[victim].tally[Persistent::PlayerEvents] ^= PlayerEvents::HUMILIATED.bits();
        }
        let previous = self.state.clients[killer].life.last_frag_at.replace(self.state.now);
        if previous.is_some_and(|previous| self.state.now - previous < CARNAGE) {
            self.award(killer, Award::Excellent);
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

    /// Leaves a copy of a dead player behind, as they are about to respawn or to look on.
    pub(crate) fn leave_corpse(&mut self, player: ClientId) {
        let (body, shown, now) = (self.entities[player], self.entities[player.entity()], self.state.now);
        let death = DEATHS.iter().find(|(fall, ..)| Animation::playing_in(body.legs_anim) == Some(*fall));
        let Some(&(_, pose, _)) = death.filter(|_| shown.shared.contents == Contents::CORPSE) else { return };
        let number = EntityId(FIRST_CORPSE + self.state.corpses);
        self.state.corpses = (self.state.corpses + 1) % CORPSE_SLOTS;
        let bomb = self.state.clients[player].life.detonates_at.map(|time| (player, time));
        self.state.objects.put(number, Kind::Corpse(Corpse { health: body.health(), left_at: now, bomb }));
        self.entities.reset(number);
        let corpse = &mut self.entities[number];
        corpse.state = EntityState {
            number,
            flags: shown.state.flags & (EntityFlags::DEAD | EntityFlags::KAMIKAZE).bits(),
            legs_anim: pose.wire(),
            torso_anim: pose.wire(),
            event: 0,
            ..shown.state
        };
        (corpse.shared.origin, corpse.shared.bounds, corpse.shared.contents) = (body.origin, LYING, Contents::CORPSE);
        self.set_mask(number, mask::GHOST);
        self.set_physics(number, Physics::Toss, body.velocity);
        if body.ground_entity != EntityId::NONE {
            self.rest_at(number, body.origin);
            self.entities[number].state.ground_entity = body.ground_entity;
        }
        self.entities.link(number);
    }

    pub(crate) fn run_corpse(&mut self, id: EntityId, corpse: Corpse, contact: Option<Contact>) {
        let (now, shared) = (self.state.now, self.entities[id].shared);
        if let Some((owner, _)) = corpse.bomb.filter(|&(_, time)| time <= now && !shared.contents.is_empty()) {
            self.detonate(Some(owner), shared.origin);
            return self.remove(id);
        }
        let is_sinking = self.state.objects.get(id).is_some_and(|object| object.physics == Physics::Noclip);
        match now - corpse.left_at {
            _ if self.has_fallen_in_pit(id, contact) => self.remove(id),
            CORPSE_LIFETIME.. => self.remove(id),
            SINKING_AGE.. if !is_sinking => self.set_physics(id, Physics::Noclip, Vec3::NEG_Z * SINKING_SPEED),
            _ => {}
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
