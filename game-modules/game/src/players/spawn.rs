//! Appearing: at a spawn point, or out of a teleporter.

use glam::Vec3;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Bounds, Buttons, ClientId, Contents, EntityId, PlayerState, UserCmd};
use temblor_rules::movement::{STANDING, STEP_HEIGHT, VIEW_HEIGHT};
use temblor_rules::wire::{Animation, EntityFlags, Event, MeansOfDeath, MoveFlags, MoveType, Persistent, Stat, Team};
use temblor_rules::{Player, WeaponId, mask};

use super::Life;
use super::condition::BREATH;
use crate::map::SpawnPoint;
use crate::objects::Kind;
use crate::{Game, Hit, Mod, Phase};

const ABOVE_SPOT: Vec3 = Vec3::new(0.0, 0.0, 9.0);
/// A map with fewer spawn points of its own also uses its teams'.
const ENOUGH_SPOTS: usize = 4;
/// A little more than a player is wide.
const ELBOW_ROOM: f32 = 36.0;
pub(crate) const EXIT_SPEED: f32 = 400.0;
/// A new body has this much health beyond its maximum.
pub(crate) const FRESH_BONUS: i32 = 25;

impl<M: Mod> Game<M> {
    /// Gives a client whatever is due: a body, a spectator's view, or the view of the intermission.
    pub fn embody(&mut self, id: ClientId) {
        if matches!(self.state.phase, Phase::Intermission { .. }) {
            self.become_ghost(id, MoveType::Intermission);
        } else if self.state.clients[id].is_playing() && self.mode.allows_spawning(self) {
            self.respawn(id);
        } else {
            self.bench(id);
        }
    }

    /// Starts every player afresh, in a level without missiles.
    pub fn respawn_everyone(&mut self) {
        let players = self.state.clients.playing();
        for &player in &players {
            self.withdraw(player);
            self.entities.unlink(player.entity());
        }
        players.into_iter().for_each(|player| self.respawn(player));
    }

    /// Gives a player a new body at a spawn point.
    pub fn respawn(&mut self, id: ClientId) {
        let now = self.state.now;
        let Some((spot, origin)) = self.choose_spawn_point(id) else { return };
        self.leave_corpse(id);
        self.renew_state(id, origin, self.entities[spot].shared.angles);
        let (client, body, loadout) = (&mut self.state.clients[id], &mut self.entities[id], self.terms.loadout);
        client.watch = None;
        client.life.protected_until = now.saturating_add(self.settings.spawn_protection.int());
        (body.pm_flags, body.pm_time) = ((MoveFlags::RESPAWNED | MoveFlags::TIME_KNOCKBACK).bits(), 100);
        *body.stat_mut(Stat::Health) = loadout.health.unwrap_or(client.max_health + FRESH_BONUS);
        (*body.stat_mut(Stat::Armor), body.ammo) = (loadout.armor, loadout.rounds);
        for weapon in WeaponId::all() {
            if loadout.has(weapon) {
                body.grant(weapon);
            } else if self.tables.is_melee(weapon) || self.tables.is_hook(weapon) {
                *body.rounds_mut(weapon) = -1;
            }
        }
        let (angles, noclip) = (client.command.angles, client.noclip);
        let shared = &mut self.entities[id.entity()].shared;
        (shared.bounds, shared.contents) = (STANDING, if noclip { Contents::empty() } else { Contents::BODY });
        self.arrive_at_once(id);
        self.fire_targets(spot, Some(id));
        M::player_spawned(self, id);
        self.host.send(id, "respawn 0");

        let body = &mut self.entities[id];
        let best = WeaponId::all().rfind(|&weapon| body.can_fire(weapon) && !self.tables.is_hook(weapon));
        let weapon = best.unwrap_or_default().wire();
        body.weapon = weapon.into();
        // A short move drops the body to the floor. The trigger counts as held, so that the click to respawn fires no shot.
        self.move_player(
            id,
            UserCmd { server_time: now, angles, weapon, buttons: Buttons::ATTACK, ..UserCmd::default() },
        );
    }

    /// A player state with nothing in it but what must run on from the last.
    pub(super) fn renew_state(&mut self, id: ClientId, origin: Vec3, angles: Vec3) {
        self.release_hook(id);
        self.return_rune(id);
        let (now, old, client) = (self.state.now, self.entities[id], &mut self.state.clients[id]);
        (client.life, client.trail) = (Life { air_until: now + BREATH, ..Life::default() }, Default::default());
        client.tally[Persistent::SpawnCount] += 1;
        let mut body = PlayerState {
            client_num: id.number(),
            command_time: now - 100,
            origin,
            view_height: VIEW_HEIGHT,
            ground_entity: EntityId::NONE,
            flags: !old.flags & EntityFlags::TELEPORTED.bits(),
            legs_anim: Animation::Idle.wire(),
            torso_anim: Animation::Stand.wire(),
            persistant: client.tally.wire(client.seat.team),
            ping: old.ping,
            event_sequence: old.event_sequence,
            entity_event_sequence: old.event_sequence,
            events: old.events,
            event_parms: old.event_parms,
            external_event: old.external_event & Event::SEQUENCE_BITS,
            ..PlayerState::default()
        };
        body.face(angles, &client.command);
        (*body.stat_mut(Stat::MaxHealth), *body.stat_mut(Stat::Health)) = (client.max_health, client.max_health);
        self.entities[id] = body;
    }

    /// Sends a player or a spectator out of a teleporter.
    pub fn teleport(&mut self, id: ClientId, exit: Vec3, angles: Vec3) {
        let has_body = self.state.clients[id].has_body();
        if has_body {
            self.emit(Event::TeleportOut, self.entities[id].origin, |event| event.state.client_num = id.number());
        }
        self.place(id, exit + Vec3::Z, angles);
        let body = &mut self.entities[id];
        (body.velocity, body.pm_time) = (Basis::new(angles).forward * EXIT_SPEED, 160);
        body.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
        if has_body {
            self.arrive_at_once(id);
        }
    }

    /// Puts a player or a spectator somewhere, at rest and with no effects.
    pub fn place(&mut self, id: ClientId, origin: Vec3, angles: Vec3) {
        self.release_hook(id);
        let (body, client) = (&mut self.entities[id], &mut self.state.clients[id]);
        (body.origin, body.velocity, client.trail) = (origin, Vec3::ZERO, Default::default());
        body.flags ^= EntityFlags::TELEPORTED.bits();
        body.face(angles, &client.command);
        if client.has_body() {
            self.show_player(id);
        }
    }

    /// Flashes, and kills whoever stood there.
    fn arrive_at_once(&mut self, id: ClientId) {
        let origin = self.entities[id].origin;
        self.emit(Event::TeleportIn, origin, |event| event.state.client_num = id.number());
        for occupant in self.occupants(STANDING.moved(origin), id) {
            self.damage(occupant.entity(), Hit::fatal(Some(id), MeansOfDeath::Telefrag));
        }
        self.show_player(id);
    }

    /// The living players in a box.
    pub(crate) fn occupants(&self, space: Bounds, besides: ClientId) -> Vec<ClientId> {
        let players = self.entities.in_box(space).into_iter().filter_map(EntityId::client);
        players.filter(|&player| player != besides && self.is_alive(player)).collect()
    }

    /// Where spectators start and the intermission is watched from, and the angles there.
    pub(super) fn viewpoint(&mut self, id: ClientId) -> (Vec3, Vec3) {
        let Some(&camera) = self.state.objects.matching(|object| matches!(object.kind, Kind::Viewpoint)).first() else {
            let spot = self.choose_spawn_point(id);
            return spot.map_or_else(Default::default, |(spot, origin)| (origin, self.entities[spot].shared.angles));
        };
        let (eye, own_angles) = (self.entities[camera].shared.origin, self.entities[camera].shared.angles);
        let subject = self.pick_target(camera).map(|subject| self.entities[subject].shared.origin);
        (eye, subject.map_or(own_angles, |subject| angles::facing(subject - eye)))
    }

    /// A spawn point, and the origin to take at it.
    pub(crate) fn choose_spawn_point(&mut self, id: ClientId) -> Option<(EntityId, Vec3)> {
        let client = &self.state.clients[id];
        let is_first = client.tally[Persistent::Deaths] == 0 && !self.is_alive(id);
        let base = if self.terms.bases { client.seat.team } else { Team::Free };
        let point = |spot| match self.state.objects.kind(spot)? {
            Kind::SpawnPoint(point) => Some((spot, point)),
            _ => None,
        };
        let mut spots: Vec<(EntityId, SpawnPoint)> = self.state.objects.ids().filter_map(point).collect();
        let origin = |spot: EntityId| self.entities[spot].shared.origin + ABOVE_SPOT;
        let nearest = spots
            .iter()
            .map(|&(spot, _)| spot)
            .min_by_key(|&spot| origin(spot).distance(self.entities[id].origin) as i32);
        let has_enough = spots.iter().filter(|(_, point)| point.team == Team::Free).count() >= ENOUGH_SPOTS;
        let wishes: [&dyn Fn(EntityId, SpawnPoint) -> bool; 7] = [
            &|_, point| base.side().is_none() || point.team == base,
            &|spot, _| self.occupants(STANDING.moved(origin(spot)), id).is_empty(),
            &|_, point| point.team == base || !has_enough,
            &|_, point| if client.is_bot { point.for_bots } else { point.for_humans },
            &|_, point| base.side().is_none() || point.for_joining == is_first,
            &|_, point| point.initial && is_first && client.is_host,
            &|spot, _| is_first || Some(spot) != nearest,
        ];
        // Each wish narrows the choice, unless it would leave none.
        for wish in wishes {
            let granted: Vec<_> = spots.iter().copied().filter(|&(spot, point)| wish(spot, point)).collect();
            if !granted.is_empty() {
                spots = granted;
            }
        }
        let &(spot, _) = self.state.random.pick(&spots)?;
        Some((spot, self.room_near(self.entities[spot].shared.origin + ABOVE_SPOT, id)))
    }

    /// Free floor at or beside a point, so that a crowd that spawns at once does not telefrag itself.
    fn room_near(&self, point: Vec3, id: ClientId) -> Vec3 {
        let sweep = |from, to| self.entities.trace(from, to, STANDING, id.entity(), mask::GHOST);
        let is_free = |place: Vec3| self.occupants(STANDING.moved(place), id).is_empty();
        let has_floor = |place: Vec3| sweep(place, place - Vec3::Z * 2.0 * STEP_HEIGHT).fraction < 1.0;
        let beside =
            (0..9).map(|cell| point + ELBOW_ROOM * Vec3::new((cell % 3 - 1) as f32, (cell / 3 - 1) as f32, 0.0));
        let mut usable =
            beside.filter(|&place| is_free(place) && sweep(point, place).fraction == 1.0 && has_floor(place));
        if is_free(point) { point } else { usable.next().unwrap_or(point) }
    }
}
