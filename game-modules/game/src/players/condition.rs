//! What time and the surroundings do to a player.

use temblor_module::abi::{ClientId, Contents, EntityId, PlayerState, angles};
use temblor_rules::wire::{EntityFlags, Event, MeansOfDeath, MoveFlags, Powerup, Stat};
use temblor_rules::{Player, WeaponId, mask};

use crate::map::BURNING_SOUND;
use crate::{Game, Hit, Mod, Phase, Protection};

/// Milliseconds of air.
pub(super) const BREATH: i32 = 12_000;
const SUIT_BREATH: i32 = 10_000;
const PAIN_INTERVAL: i32 = 700;
/// A player who finds their feet this soon after a push owes nothing to it.
const RECOVERY: i32 = 500;
/// Damage for each level of depth.
const BURNS: [(Contents, i32, MeansOfDeath); 2] =
    [(Contents::LAVA, 30, MeansOfDeath::Lava), (Contents::SLIME, 10, MeansOfDeath::Slime)];

/// What the rune of ammo regeneration does for a weapon: rounds, every so many milliseconds, up to a limit.
const RELOADS: [(WeaponId, i32, i32, i32); 11] = [
    (WeaponId::MACHINEGUN, 4, 1000, 50),
    (WeaponId::SHOTGUN, 1, 1500, 10),
    (WeaponId::GRENADE_LAUNCHER, 1, 2000, 10),
    (WeaponId::ROCKET_LAUNCHER, 1, 1750, 10),
    (WeaponId::LIGHTNING, 5, 1500, 50),
    (WeaponId::RAILGUN, 1, 1750, 10),
    (WeaponId::PLASMA_GUN, 5, 1500, 50),
    (WeaponId::BFG, 1, 4000, 10),
    (WeaponId::NAILGUN, 1, 1250, 10),
    (WeaponId::MINE_LAUNCHER, 1, 2000, 5),
    (WeaponId::CHAINGUN, 5, 1000, 100),
];

impl<M: Mod> Game<M> {
    /// Counts a living player's command time, and does what is due at intervals of it.
    pub(super) fn pass_time(&mut self, id: ClientId, milliseconds: i32) {
        let (body, life) = (&mut self.entities[id], &mut self.state.clients[id].life);
        if body.move_flags().contains(MoveFlags::ROUND_WARMUP) {
            return;
        }
        life.age = life.age.wrapping_add(milliseconds);
        let is_due = |interval: i32| life.age.rem_euclid(interval) < milliseconds;
        for (weapon, step, interval, limit) in RELOADS {
            if body.has(Powerup::AmmoRegeneration) && is_due(interval) && (0..limit).contains(&body.rounds(weapon)) {
                *body.rounds_mut(weapon) = (body.rounds(weapon) + step).min(limit);
            }
        }
        if is_due(1000) && pass_second(body) {
            self.attach(id.entity(), Event::PowerupRegeneration, 0);
        }
    }

    /// Brings every client's player state up to date for the snapshots.
    pub(crate) fn end_player_frames(&mut self) {
        let clients = self.state.clients.in_game();
        if !matches!(self.state.phase, Phase::Intermission { .. }) {
            clients.iter().for_each(|&id| self.end_player_frame(id));
        }
        let ready = self.ready_bits();
        for &id in &clients {
            let client = &mut self.state.clients[id];
            client.event_pending = false;
            self.entities[id].persistant = client.tally.wire(client.seat.team);
        }
        for id in clients {
            if self.state.clients[id].watch.is_some() {
                self.update_view(id);
            }
            *self.entities[id].stat_mut(Stat::ClientsReady) = ready;
            self.entities[id].set_entity_flags(EntityFlags::VOTED, self.state.clients[id].ballot.is_some());
        }
    }

    fn end_player_frame(&mut self, id: ClientId) {
        let (client, may_spawn) = (&self.state.clients[id], self.mode.allows_spawning(self));
        if !client.has_body() {
            if client.is_playing() && may_spawn {
                self.respawn(id);
            }
        } else if !self.is_alive(id) && !may_spawn && self.state.now > client.life.respawn_at {
            self.bench(id);
        } else {
            self.expire_effects(id);
            self.drown(id);
            self.burn(id);
            self.tend_kamikaze(id);
            self.report_wounds(id);
            self.show_player(id);
            self.record_pose(id);
        }
    }

    fn expire_effects(&mut self, id: ClientId) {
        let (now, body, life) = (self.state.now, &mut self.entities[id], &mut self.state.clients[id].life);
        body.powerups.iter_mut().filter(|until| **until < now).for_each(|until| *until = 0);
        if life.award_until < now {
            body.set_entity_flags(EntityFlags::AWARDS, false);
        }
        let is_steady = body.ground_entity != EntityId::NONE && !body.move_flags().contains(MoveFlags::TIME_KNOCKBACK);
        life.pushed_by.take_if(|(_, time)| is_steady && life.water.level < 2 && now - *time < RECOVERY);
    }

    fn drown(&mut self, id: ClientId) {
        let (now, body, life) = (self.state.now, &self.entities[id], &mut self.state.clients[id].life);
        if life.water.level < 3 || !body.is_alive() {
            (life.air_until, life.drowning_damage) = (now + BREATH, 2);
        } else if body.has(Powerup::BattleSuit) {
            life.air_until = now + SUIT_BREATH;
        } else if life.air_until < now {
            (life.air_until, life.drowning_damage) = (life.air_until + 1000, (life.drowning_damage + 2).min(15));
            let hit = Hit::by_world(life.drowning_damage, MeansOfDeath::Water);
            self.damage(id.entity(), hit);
        }
    }

    fn burn(&mut self, id: ClientId) {
        let life = self.state.clients[id].life;
        let burning = life.water.contents.intersects(mask::HARMFUL) && self.entities[id].is_alive();
        self.entities[id].loop_sound = if burning { self.sound_index(BURNING_SOUND) } else { 0 };
        if burning && life.next_pain <= self.state.now {
            for (_, damage, means) in BURNS.into_iter().filter(|(liquid, ..)| life.water.contents.contains(*liquid)) {
                let hit =
                    Hit { protection: Protection::SuitIsEnough, ..Hit::by_world(damage * life.water.level, means) };
                self.damage(id.entity(), hit);
            }
            if self.entities[id].has(Powerup::BattleSuit) {
                self.state.clients[id].life.next_pain = self.state.now + PAIN_INTERVAL;
            }
        }
    }

    /// Tells a player's client of the frame's damage, for its kick and flash.
    fn report_wounds(&mut self, id: ClientId) {
        let (now, body, life) = (self.state.now, &mut self.entities[id], &mut self.state.clients[id].life);
        let wounds = std::mem::take(&mut life.wounds);
        if wounds == 0 || !body.is_alive() {
            return;
        }
        let bytes =
            |direction| angles::facing(direction).truncate().to_array().map(|angle| angles::to_short(angle) >> 8);
        [body.damage_pitch, body.damage_yaw] = life.wound_direction.map_or([255; 2], bytes);
        body.damage_count = wounds.min(255);
        if life.next_pain <= now {
            life.next_pain = now + PAIN_INTERVAL;
            body.damage_event = (body.damage_event + 1) & 255;
            let health = body.health();
            self.attach(id.entity(), Event::Pain, health);
        }
    }
}

/// Regenerates health or lets its surplus fade, and answers whether it regenerated.
fn pass_second(body: &mut PlayerState) -> bool {
    let (health, most) = (body.health(), body.stat(Stat::MaxHealth));
    *body.stat_mut(Stat::Armor) -= i32::from(body.stat(Stat::Armor) > most);
    // The guard rune has doubled the maximum.
    let base = if body.has(Powerup::Guard) { most / 2 } else { most };
    *body.stat_mut(Stat::Health) = match body.has(Powerup::Regeneration) || body.has(Powerup::Guard) {
        true if health < base => (health + 15).min(base * 11 / 10),
        true => (health + 5).min(2 * base).max(health),
        false => health - i32::from(health > most),
    };
    body.health() > health
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surplus_fades_unless_it_regenerates() {
        let after_a_second = |health, regenerating: bool| {
            let mut body = PlayerState::default();
            (*body.stat_mut(Stat::Health), *body.stat_mut(Stat::MaxHealth)) = (health, 100);
            *body.powerup_mut(Powerup::Regeneration) = regenerating.into();
            pass_second(&mut body);
            body.health()
        };
        assert_eq!([125, 100, 40].map(|health| after_a_second(health, false)), [124, 100, 40]);
        assert_eq!([40, 99, 100, 198].map(|health| after_a_second(health, true)), [55, 110, 105, 200]);
    }
}
