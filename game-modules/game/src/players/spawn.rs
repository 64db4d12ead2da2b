//! Appearing: at a spawn point, or out of a teleporter.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Buttons, ClientId, Contents, EntityId, PlayerState, UserCmd};
use temblor_rules::movement::{STANDING, VIEW_HEIGHT};
use temblor_rules::wire::{Animation, EntityFlags, Event, MeansOfDeath, MoveFlags, Persistent, Stat};
use temblor_rules::{Player, WeaponId};

use super::Life;
use crate::items::STARTING_WEAPONS;
use crate::map::SpawnPoint;
use crate::objects::Kind;
use crate::{Game, Hit, Mod, Phase};

const ABOVE_SPOT: Vec3 = Vec3::new(0.0, 0.0, 9.0);
/// A map with fewer spawn points of its own also uses its teams'.
const ENOUGH_SPOTS: usize = 4;
const EXIT_SPEED: f32 = 400.0;
/// A new body has this much health beyond its maximum.
pub(super) const FRESH_BONUS: i32 = 25;

impl<M: Mod> Game<M> {
    /// Gives a player a new body at a spawn point.
    pub fn respawn(&mut self, id: ClientId) {
        let now = self.state.now;
        let Some(spot) = self.choose_spawn_point(id) else { return };
        self.leave_corpse(id);
        let (old, client) = (self.entities[id], &mut self.state.clients[id]);
        let protected_until = now.saturating_add(self.settings.spawn_protection.int());
        client.life = Life { protected_until, air_until: now + super::condition::BREATH, ..Life::default() };
        let mut body = PlayerState {
            client_num: id.number(),
            command_time: now - 100,
            origin: self.entities[spot].shared.origin + ABOVE_SPOT,
            view_height: VIEW_HEIGHT,
            ground_entity: EntityId::NONE,
            flags: !old.flags & EntityFlags::TELEPORTED.bits(),
            pm_flags: (MoveFlags::RESPAWNED | MoveFlags::TIME_KNOCKBACK).bits(),
            pm_time: 100,
            legs_anim: Animation::Idle.wire(),
            torso_anim: Animation::Stand.wire(),
            persistant: old.persistant,
            ping: old.ping,
            event_sequence: old.event_sequence,
            entity_event_sequence: old.event_sequence,
            events: old.events,
            event_parms: old.event_parms,
            external_event: old.external_event & Event::SEQUENCE_BITS,
            ..PlayerState::default()
        };
        body.face(self.entities[spot].shared.angles, &client.command);
        *body.persistent_mut(Persistent::SpawnCount) += 1;
        *body.stat_mut(Stat::MaxHealth) = client.max_health;
        *body.stat_mut(Stat::Health) = client.max_health + FRESH_BONUS;
        for (weapon, rounds) in STARTING_WEAPONS.into_iter().zip([-1, 100]) {
            body.grant(weapon);
            *body.rounds_mut(weapon) = rounds;
        }
        let angles = client.command.angles;
        self.entities[id] = body;
        if matches!(self.state.phase, Phase::Intermission { .. }) {
            return self.move_to_viewpoint(id);
        }
        let shared = &mut self.entities[id.entity()].shared;
        (shared.bounds, shared.contents) = (STANDING, Contents::BODY);
        self.arrive_at_once(id);
        self.fire_targets(spot, Some(id));
        M::player_spawned(self, id);

        let body = &mut self.entities[id];
        let weapon = WeaponId::all().rfind(|&weapon| body.can_fire(weapon)).unwrap_or_default().wire();
        body.weapon = weapon.into();
        // A short move drops the body to the floor. The trigger counts as held, so that the click to respawn fires no shot.
        self.run_command(
            id,
            UserCmd { server_time: now, angles, weapon, buttons: Buttons::ATTACK, ..UserCmd::default() },
        );
    }

    /// Sends a player out of a teleporter.
    pub fn teleport(&mut self, id: ClientId, exit: Vec3, angles: Vec3) {
        self.emit(Event::TeleportOut, self.entities[id].origin, |event| event.state.client_num = id.number());
        self.place(id, exit + Vec3::Z, angles);
        let body = &mut self.entities[id];
        (body.velocity, body.pm_time) = (Basis::new(angles).forward * EXIT_SPEED, 160);
        body.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
        self.arrive_at_once(id);
    }

    /// Puts a player somewhere, at rest and with no effects.
    pub fn place(&mut self, id: ClientId, origin: Vec3, angles: Vec3) {
        let body = &mut self.entities[id];
        (body.origin, body.velocity) = (origin, Vec3::ZERO);
        body.flags ^= EntityFlags::TELEPORTED.bits();
        body.face(angles, &self.state.clients[id].command);
        self.show_player(id);
    }

    /// Flashes, and kills whoever stood there.
    fn arrive_at_once(&mut self, id: ClientId) {
        let origin = self.entities[id].origin;
        self.emit(Event::TeleportIn, origin, |event| event.state.client_num = id.number());
        for occupant in self.occupants(origin, id) {
            self.damage(occupant, Hit::fatal(Some(id), MeansOfDeath::Telefrag));
        }
        self.show_player(id);
    }

    fn occupants(&self, origin: Vec3, besides: ClientId) -> Vec<EntityId> {
        let mut found = self.entities.in_box(STANDING.moved(origin));
        found.retain(|id| id.client().is_some_and(|player| player != besides && self.entities[player].is_alive()));
        found
    }

    pub(crate) fn choose_spawn_point(&mut self, id: ClientId) -> Option<EntityId> {
        let (client, body) = (&self.state.clients[id], &self.entities[id]);
        let is_first = body.persistent(Persistent::SpawnCount) == 0;
        let point = |spot| match self.state.objects.kind(spot)? {
            Kind::SpawnPoint(point) => Some((spot, point)),
            _ => None,
        };
        let mut spots: Vec<(EntityId, SpawnPoint)> = self.state.objects.ids().filter_map(point).collect();
        let origin = |spot: EntityId| self.entities[spot].shared.origin;
        let nearest = spots.iter().map(|&(spot, _)| spot).min_by_key(|&spot| origin(spot).distance(body.origin) as i32);
        let has_enough = spots.iter().filter(|(_, point)| !point.borrowed).count() >= ENOUGH_SPOTS;
        let wishes: [&dyn Fn(EntityId, SpawnPoint) -> bool; 5] = [
            &|spot, _| self.occupants(origin(spot) + ABOVE_SPOT, id).is_empty(),
            &|_, point| !(point.borrowed && has_enough),
            &|_, point| if client.is_bot { point.for_bots } else { point.for_humans },
            &|_, point| point.initial && is_first && client.is_local,
            &|spot, _| is_first || Some(spot) != nearest,
        ];
        // Each wish narrows the choice, unless it would leave none.
        for wish in wishes {
            let granted: Vec<_> = spots.iter().copied().filter(|&(spot, point)| wish(spot, point)).collect();
            if !granted.is_empty() {
                spots = granted;
            }
        }
        self.state.random.pick(&spots).map(|&(spot, _)| spot)
    }
}
