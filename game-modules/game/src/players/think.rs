//! One user command, from movement to its consequences.

use glam::Vec3;
use temblor_module::abi::{Bounds, Buttons, ClientId, Contents, EntityId, Trace, UserCmd};
use temblor_module::game::Entities;
use temblor_rules::movement::{self, Setup};
use temblor_rules::wire::{DmFlags, Event, Holdable, MeansOfDeath, MoveFlags, MoveType, Powerup};
use temblor_rules::{Collision, Player, mask};

use crate::{Game, Hit, Mod, Phase, Protection};

/// How far a command's time may lie behind the server's, and ahead of it.
const LAG_ALLOWED: (i32, i32) = (1000, 200);
/// What running speed is multiplied by. Only the first that a player has counts.
const SPEED_UPS: [(Powerup, f32); 2] = [(Powerup::Scout, 1.5), (Powerup::Haste, 1.3)];

/// The level as one player collides with it.
pub(crate) struct Surroundings<'a> {
    pub entities: &'a Entities,
    pub player: EntityId,
}

impl Collision for Surroundings<'_> {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        self.entities.trace(start, end, bounds, self.player, mask)
    }

    fn contents(&self, point: Vec3) -> Contents {
        self.entities.point_contents(point, self.player)
    }
}

impl temblor_bots::Terrain for Surroundings<'_> {
    fn touches(&self, bounds: Bounds, trigger: EntityId) -> bool {
        self.entities.touches(bounds, trigger)
    }
}

impl<M: Mod> Game<M> {
    pub(crate) fn run_command(&mut self, id: ClientId, mut command: UserCmd) {
        let now = self.state.now;
        let time = command.server_time.clamp(now - LAG_ALLOWED.0, now + LAG_ALLOWED.1);
        command.server_time = self.settings.movement().align(time);
        let client = &mut self.state.clients[id];
        let pressed = command.buttons - client.command.buttons;
        (client.command, client.heard_at) = (command, now);
        let go_on = Buttons::ATTACK | Buttons::USE_HOLDABLE;
        if matches!(self.state.phase, Phase::Intermission { .. }) {
            client.ready |= pressed.intersects(go_on);
            self.entities[id].command_time = command.server_time;
            return;
        }
        if !client.has_body() {
            return self.run_watcher(id, command, pressed);
        }
        let elapsed = command.server_time - self.entities[id].command_time;
        if elapsed <= 0 {
            return;
        }
        if std::mem::take(&mut client.life.cheers) {
            command.buttons |= Buttons::GESTURE;
        }
        self.move_player(id, command);
        if self.entities[id].is_alive() {
            return self.pass_time(id, elapsed.min(LAG_ALLOWED.1));
        }
        let (waited, patience) = (now - self.state.clients[id].life.respawn_at, self.settings.force_respawn.int());
        let is_due = command.buttons.intersects(go_on) || (patience > 0 && waited / 1000 >= patience);
        if waited > 0 && is_due && self.mode.allows_spawning(self) {
            self.respawn(id);
        }
    }

    pub(crate) fn movement_setup(&self, id: ClientId) -> Setup<'_> {
        let mask = if self.state.clients[id].is_bot { mask::PLAYER | Contents::BOT_CLIP } else { mask::PLAYER };
        Setup { physics: self.settings.movement(), tables: &self.tables, mask, melee_hit: false }
    }

    pub(super) fn move_player(&mut self, id: ClientId, command: UserCmd) {
        let holds_fire = self.mode.holds_fire(self);
        let body = &mut self.entities[id];
        body.set_move_flags(MoveFlags::ROUND_WARMUP, holds_fire);
        let attacks = command.buttons.contains(Buttons::ATTACK) && !command.buttons.contains(Buttons::TALK);
        let can_strike =
            body.weapon_time <= 0 && !body.move_flags().intersects(MoveFlags::RESPAWNED | MoveFlags::ROUND_WARMUP);
        let melee_hit = attacks && can_strike && body.is_alive() && self.try_melee(id);
        if !attacks || !self.tables.is_hook(self.entities[id].held()) {
            self.release_hook(id);
        }
        self.expand_shield(id);

        let mut body = self.entities[id];
        let move_type = match self.state.clients[id].noclip {
            _ if !body.is_alive() => MoveType::Dead,
            true => MoveType::Noclip,
            false => MoveType::Normal,
        };
        body.pm_type = move_type.wire();
        body.gravity = self.settings.gravity.int();
        let speed_up = SPEED_UPS.into_iter().find(|&(powerup, _)| body.has(powerup)).map_or(1.0, |(_, factor)| factor);
        body.speed = (self.settings.speed.float() * speed_up) as i32;
        let first_event = body.event_sequence;
        let world = Surroundings { entities: &self.entities, player: id.entity() };
        let outcome = movement::step(&mut body, command, &Setup { melee_hit, ..self.movement_setup(id) }, &world);
        self.entities[id] = body;
        self.entities[id.entity()].shared.bounds = outcome.bounds;
        self.state.clients[id].life.water = outcome.water;
        self.show_player(id);

        for sequence in first_event.max(body.event_sequence - 2)..body.event_sequence {
            self.act_on(id, body.events[(sequence & 1) as usize]);
        }
        if move_type == MoveType::Normal && self.entities[id].is_alive() {
            self.touch_triggers(id);
            for touched in outcome.touched {
                self.touch_mover(touched, id);
            }
        }
    }

    /// Does the server's part of an event that movement has raised.
    fn act_on(&mut self, id: ClientId, event: i32) {
        let fall =
            |damage| Hit { protection: Protection::SuitIsEnough, ..Hit::by_world(damage, MeansOfDeath::Falling) };
        match (Event::from_wire(event), Holdable::from_wire(event - Event::UseItem.wire())) {
            (Some(Event::FallMedium | Event::FallFar), _)
                if self.settings.flags().contains(DmFlags::NO_FALL_DAMAGE) => {}
            (Some(event @ (Event::FallMedium | Event::FallFar)), _) => {
                // The landing has its own cry.
                self.state.clients[id].life.next_pain = self.state.now + 200;
                self.damage(id.entity(), fall(if event == Event::FallFar { 10 } else { 5 }));
            }
            (Some(Event::FireWeapon), _) => self.fire(id),
            (_, Some(holdable)) if self.entities[id].is_alive() => self.use_holdable(id, holdable),
            _ => {}
        }
    }

    /// Brings a player's entity up to date with their state, events included.
    pub(crate) fn show_player(&mut self, id: ClientId) {
        let body = self.entities[id];
        let entity = &mut self.entities[id.entity()];
        body.describe(&mut entity.state);
        entity.shared.origin = body.origin;
        self.entities.link(id.entity());
        for sequence in body.entity_event_sequence.max(body.event_sequence - 2)..body.event_sequence {
            let slot = (sequence & 1) as usize;
            self.show_to_others(id, body.events[slot], body.event_parms[slot]);
        }
        self.entities[id].entity_event_sequence = body.event_sequence;
    }
}
