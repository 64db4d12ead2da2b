//! From a hit to lost health.

use glam::Vec3;
use temblor_module::abi::{ClientId, Contents, EntityId, PlayerState};
use temblor_rules::Player;
use temblor_rules::wire::{DmFlags, Event, MeansOfDeath, MoveFlags, Persistent, Powerup, Stat};

use crate::movers::Mover;
use crate::objects::Kind;
use crate::{Game, Hit, Mod, Protection};

/// A death by the map this soon after being knocked about is the doing of whoever did it.
const PUSH_CREDIT: i32 = 5000;

impl<M: Mod> Game<M> {
    /// Hurts a player, a corpse or a solid prop, or sets off a door or a button that can be shot. Anything else ignores it.
    pub fn damage(&mut self, victim: EntityId, hit: Hit) {
        if !self.state.phase.is_live() || !self.is_damageable(victim) {
            return;
        }
        match (victim.client(), self.state.objects.kind(victim)) {
            // Only a mine that is stuck to the player gets inside the shield.
            (Some(player), _) if self.is_invulnerable(player) && hit.means != MeansOfDeath::Juiced => {}
            (Some(player), _) => {
                if let Some(hit) = M::adjust_hit(self, player, self.with_culprit(player, hit)) {
                    self.damage_player(player, hit);
                }
            }
            (_, Some(Kind::Corpse(corpse))) => self.damage_corpse(victim, corpse, hit.damage),
            (_, Some(Kind::Prop)) => M::prop_damaged(self, victim, hit),
            _ => self.shoot_mover(victim, hit.attacker),
        }
    }

    pub(crate) fn is_damageable(&self, id: EntityId) -> bool {
        self.bleeds(id)
            || matches!(self.state.objects.kind(id), Some(Kind::Mover(Mover::Shuttle(shuttle))) if shuttle.shootable)
    }

    pub(super) fn bleeds(&self, id: EntityId) -> bool {
        let shared = &self.entities[id].shared;
        !shared.brush_model.get() && shared.contents.intersects(Contents::BODY | Contents::CORPSE)
    }

    pub(crate) fn is_living_opponent(&self, id: EntityId, of: Option<ClientId>) -> bool {
        id.client().is_some_and(|player| self.is_alive(player) && of.is_none_or(|of| self.are_enemies(of, player)))
    }

    /// Who dealt a hit, if that was an enemy of its victim.
    pub fn enemy_behind(&self, hit: Hit, victim: ClientId) -> Option<ClientId> {
        hit.attacker.filter(|&attacker| self.are_enemies(attacker, victim))
    }

    fn with_culprit(&self, victim: ClientId, hit: Hit) -> Hit {
        use MeansOfDeath::{Falling, Lava, Slime, TriggerHurt};
        let pusher = self.state.clients[victim].life.pushed_by.filter(|&(pusher, time)| {
            matches!(hit.means, Falling | Lava | Slime | TriggerHurt)
                && self.settings.award_pushing.is_on()
                && self.state.now - time < PUSH_CREDIT
                && self.state.clients[pusher].is_playing()
                && self.are_enemies(pusher, victim)
        });
        Hit { attacker: hit.attacker.or(pusher.map(|(pusher, _)| pusher)), ..hit }
    }

    fn damage_player(&mut self, victim: ClientId, hit: Hit) {
        let (other, enemy) = (hit.attacker.filter(|&attacker| attacker != victim), self.enemy_behind(hit, victim));
        let handicap = other.map_or(100, |other| self.state.clients[other].max_health);
        let mut damage = hit.damage.saturating_mul(handicap) / 100;
        // Knockback comes before every protection, which is why a rocket jump goes so high.
        if let Some(direction) = hit.direction {
            knock_back(&mut self.entities[victim], direction, damage, self.settings.knockback.float());
            let life = &mut self.state.clients[victim].life;
            life.pushed_by = enemy.map(|enemy| (enemy, self.state.now)).or(life.pushed_by);
        }
        if hit.protection != Protection::Ignored {
            if self.is_shielded(victim, hit) {
                return;
            }
            if self.entities[victim].has(Powerup::BattleSuit) {
                self.attach(victim.entity(), Event::PowerupBattleSuit, 0);
                if hit.protection == Protection::SuitIsEnough {
                    return;
                }
                damage /= 2;
            }
        }
        let before = self.entities[victim];
        if let Some(other) = other.filter(|_| before.is_alive()) {
            let tally = &mut self.state.clients[other].tally;
            tally[Persistent::Hits] += if enemy.is_some() { 1 } else { -1 };
            tally[Persistent::VictimCondition] = before.health() << 8 | before.stat(Stat::Armor);
        }
        let damage = if hit.attacker == Some(victim) { damage / 2 } else { damage }.max(1);
        let health_lost = wound(&mut self.entities[victim], damage, hit.means);
        let client = &mut self.state.clients[victim];
        client.tally[Persistent::Attacker] = hit.attacker.map_or(EntityId::WORLD, ClientId::entity).0;
        let life = &mut client.life;
        (life.wounds, life.wound_direction) = (life.wounds.saturating_add(damage), hit.direction);

        if before.is_alive() {
            self.mode.wounded(self, victim, hit);
            M::wounded(self, victim, hit, health_lost);
            if !self.entities[victim].is_alive() {
                self.kill(victim, hit);
            }
        } else if self.bursts(self.entities[victim].health()) {
            self.burst_player(victim);
        } else {
            self.keep_body_whole(victim);
        }
    }

    fn is_shielded(&self, victim: ClientId, hit: Hit) -> bool {
        let client = &self.state.clients[victim];
        let spares_friends =
            !self.settings.friendly_fire.is_on() && !matches!(hit.means, MeansOfDeath::Crush | MeansOfDeath::Kamikaze);
        client.god
            || self.mode.shields(self, victim, hit)
            || (spares_friends && hit.attacker.is_some_and(|attacker| self.are_team_mates(attacker, victim)))
            || (hit.direction.is_some() && self.state.now < client.life.protected_until)
            || (hit.attacker == Some(victim) && self.settings.flags().contains(DmFlags::NO_SELF_DAMAGE))
    }
}

fn knock_back(player: &mut PlayerState, direction: Vec3, damage: i32, strength: f32) {
    let knockback = damage.clamp(0, 200);
    player.velocity += direction.normalize_or_zero() * (knockback as f32 * strength / 200.0);
    if knockback > 0 && player.pm_time == 0 {
        player.pm_time = (2 * knockback).clamp(50, 200);
        player.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
    }
}

/// Shares damage between armour and health, and returns the health's part.
fn wound(player: &mut PlayerState, damage: i32, means: MeansOfDeath) -> i32 {
    let armor = player.stat_mut(Stat::Armor);
    let absorbed =
        if means == MeansOfDeath::Water { 0 } else { ((f64::from(damage) * 0.66).ceil() as i32).min(*armor) };
    *armor -= absorbed;
    *player.stat_mut(Stat::Health) = player.health().saturating_sub(damage - absorbed).max(-999);
    damage - absorbed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armour_takes_two_thirds_but_not_of_drowning() {
        let mut player = PlayerState::default();
        (*player.stat_mut(Stat::Health), *player.stat_mut(Stat::Armor)) = (100, 80);
        let hits = [
            (100, MeansOfDeath::Railgun),
            (4, MeansOfDeath::Water),
            (7, MeansOfDeath::Machinegun),
            (9999, MeansOfDeath::Crush),
        ];
        let after = hits.map(|(damage, means)| {
            wound(&mut player, damage, means);
            (player.health(), player.stat(Stat::Armor))
        });
        assert_eq!(after, [(66, 14), (62, 14), (60, 9), (-999, 0)]);
    }

    #[test]
    fn each_point_pushes_by_five_up_to_two_hundred() {
        let pushed = [7, 100, 300].map(|damage| {
            let mut player = PlayerState::default();
            knock_back(&mut player, Vec3::X * 3.0, damage, 1000.0);
            (player.velocity.x, player.pm_time)
        });
        assert_eq!(pushed, [(35.0, 50), (500.0, 200), (1000.0, 200)]);
    }
}
