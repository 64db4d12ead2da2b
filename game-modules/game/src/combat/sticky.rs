//! The missiles that stay where they land: mines and hooks.

use glam::Vec3;
use temblor_module::abi::{Bounds, ClientId, Contents, EntityId, ServerFlags, Trace, angles};
use temblor_rules::wire::{EntityFlags, EntityKind, Event, MeansOfDeath, MoveFlags, direction_to_byte};
use temblor_rules::{Flight, Player};

use super::{Projectile, snap_towards};
use crate::objects::Kind;
use crate::{Game, Hit, Mod, Physics};

const ARMING_TIME: i32 = 2000;
/// From an enemy's coming near to the blast.
const TRIGGER_DELAY: i32 = 500;
/// The fuse of a mine on a player, and on a shield.
const TICKING_TIME: i32 = 10_000;
const JUICING_TIME: i32 = 2000;
/// This near its own flag a mine waits only a fraction as long, or nobody could get at the flag.
const FLAG_ROOM: f32 = 500.0;
const FLAG_HASTE: i32 = 15;
const TICKING_SOUND: &str = "sound/weapons/proxmine/wstbtick.wav";

impl<M: Mod> Game<M> {
    pub(super) fn stick(&mut self, id: EntityId, mut projectile: Projectile, impact: &Trace) {
        let (now, normal) = (self.state.now, impact.plane.normal);
        self.rest_at(id, snap_towards(impact.end, impact.end + normal));
        self.fasten(id, impact.entity);
        let victim = impact.entity.client().filter(|&player| self.is_alive(player));
        let fuse = match victim {
            _ if projectile.flight == Flight::Tethered => {
                self.entities[id].state.kind = EntityKind::Grapple.wire();
                self.attach(id, self.impact_event(impact), direction_to_byte(normal));
                i32::MAX
            }
            Some(victim) => {
                self.entities[id].shared.server_flags = ServerFlags::NO_CLIENT;
                self.attach(victim.entity(), Event::MineStick, 0);
                if self.is_invulnerable(victim) { JUICING_TIME } else { TICKING_TIME }
            }
            None => {
                // Its model points up.
                self.entities[id].state.angles = angles::facing(normal) + Vec3::X * 90.0;
                self.attach(id, Event::MineStick, impact.surface.bits().cast_signed());
                let flag = projectile.hit.attacker.and_then(|owner| self.flag(self.team_of(owner)));
                let guards_flag = flag.is_some_and(|flag| flag.home.distance(impact.end) < FLAG_ROOM);
                self.settings.mine_timeout.int() / if guards_flag { FLAG_HASTE } else { 1 }
            }
        };
        (projectile.stuck_at, projectile.explodes_at) = (Some(now), now.saturating_add(fuse));
        self.state.objects.set_kind(id, Kind::Projectile(projectile));
        self.entities.link(id);
    }

    /// The player that a mine or a hook is stuck to.
    fn host_of(&self, id: EntityId) -> Option<ClientId> {
        match self.state.objects.get(id)?.physics {
            Physics::Follow { leader, .. } => leader.client(),
            _ => None,
        }
    }

    pub(super) fn run_hook(&mut self, id: EntityId, hook: Projectile) {
        let Some(owner) = hook.hit.attacker else { return self.remove(id) };
        if self.host_of(id).is_some_and(|victim| !self.is_alive(victim)) {
            return self.release_hook(owner);
        }
        self.entities[owner].grapple_point = self.entities[id].shared.origin;
        self.entities[owner].set_move_flags(MoveFlags::GRAPPLE_PULL, true);
    }

    pub(crate) fn release_hook(&mut self, player: ClientId) {
        if std::mem::take(&mut self.state.clients[player].life.hook_out) {
            self.entities[player].set_move_flags(MoveFlags::GRAPPLE_PULL, false);
            self.remove_projectiles(|hook, _| hook.flight == Flight::Tethered && hook.hit.attacker == Some(player));
        }
    }

    pub(super) fn run_mine(&mut self, id: EntityId, mine: Projectile, stuck_at: i32) {
        let (now, place) = (self.state.now, self.entities[id].shared.origin);
        if let Some(victim) = self.host_of(id) {
            return self.tick(id, mine, victim);
        } else if now >= mine.explodes_at {
            return self.explode_in_place(id, mine);
        } else if now - stuck_at < ARMING_TIME || mine.explodes_at - now <= TRIGGER_DELAY {
            return;
        }
        self.entities[id].state.loop_sound = self.sound_index(TICKING_SOUND);
        let reach = mine.splash.map_or(0.0, |splash| splash.radius);
        let sets_it_off = |player: ClientId| {
            let origin = self.entities[player].origin;
            self.is_living_opponent(player.entity(), mine.hit.attacker)
                && origin.distance(place) < reach
                && self.entities.trace(place, origin, Bounds::POINT, id, Contents::SOLID).fraction == 1.0
        };
        if self.state.clients.embodied().into_iter().any(sets_it_off) {
            self.entities[id].state.loop_sound = 0;
            self.attach(id, Event::MineTrigger, 0);
            self.state.objects.set_kind(id, Kind::Projectile(Projectile { explodes_at: now + TRIGGER_DELAY, ..mine }));
        }
    }

    /// A mine on a player goes off when its time is up, or when theirs is.
    fn tick(&mut self, id: EntityId, mine: Projectile, victim: ClientId) {
        let is_due = self.state.now >= mine.explodes_at || !self.is_alive(victim);
        self.entities[victim].set_entity_flags(EntityFlags::TICKING, !is_due);
        if !is_due {
            return;
        }
        let origin = self.entities[victim.entity()].shared.origin;
        if self.is_invulnerable(victim) && self.is_living_opponent(victim.entity(), mine.hit.attacker) {
            self.emit(Event::Juiced, origin, |_| {});
            self.damage(
                victim.entity(),
                Hit { damage: 1000, means: MeansOfDeath::Juiced, direction: None, ..mine.hit },
            );
            return self.remove(id);
        }
        self.entities[id].shared.origin = origin;
        self.explode_in_place(id, mine);
    }

    /// Takes away a player's missiles, mines and hook, and the mines that are stuck to them.
    pub(crate) fn remove_projectiles_of(&mut self, player: ClientId) {
        self.remove_projectiles(|projectile, host| {
            projectile.hit.attacker == Some(player) || (projectile.flight == Flight::Sticky && host == Some(player))
        });
    }

    /// The test is also told whom each is stuck to.
    fn remove_projectiles(&mut self, unwanted: impl Fn(Projectile, Option<ClientId>) -> bool) {
        for id in self.state.objects.ids() {
            let host = self.host_of(id);
            if matches!(self.state.objects.kind(id), Some(Kind::Projectile(projectile)) if unwanted(projectile, host)) {
                host.into_iter().for_each(|victim| self.entities[victim].set_entity_flags(EntityFlags::TICKING, false));
                self.remove(id);
            }
        }
    }
}
