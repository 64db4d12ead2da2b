//! How clients are told that something happened, and what it looks and sounds like.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId, EntityState, ServerFlags, SharedEntity};
use temblor_module::game::Host;
use temblor_module::text::{BString, text};
use temblor_rules::wire::{EntityFlags, EntityKind, Event, TeamSound, config};

use crate::objects::Kind;
use crate::{Game, Mod};

/// The names that entities refer to by number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Assets {
    models: Vec<BString>,
    sounds: Vec<BString>,
}

fn index_of(host: &Host, names: &mut Vec<BString>, first_configstring: usize, name: &[u8]) -> i32 {
    let known = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    let index = 1 + known.unwrap_or(names.len());
    if index >= config::ASSET_SLOTS {
        host.print(text!("^3No room for ", name, ": a level has at most 255 models and 255 sounds.\n"));
        return 0;
    }
    if known.is_none() {
        names.push(name.into());
        host.set_configstring(first_configstring + index, name);
    }
    index as i32
}

impl<M: Mod> Game<M> {
    /// The number by which entities name a model.
    pub fn model_index(&mut self, name: impl AsRef<[u8]>) -> i32 {
        index_of(&self.host, &mut self.state.assets.models, config::MODELS, name.as_ref())
    }

    /// The number by which entities and events name a sound.
    pub fn sound_index(&mut self, name: impl AsRef<[u8]>) -> i32 {
        index_of(&self.host, &mut self.state.assets.sounds, config::SOUNDS, name.as_ref())
    }

    /// Makes an event happen at a place, with the details that `describe` fills in.
    pub fn emit(&mut self, event: Event, origin: Vec3, describe: impl FnOnce(&mut SharedEntity)) {
        self.emit_numbered(event.wire(), origin, describe);
    }

    /// Makes an event known to everyone, wherever they are.
    pub fn broadcast(&mut self, event: Event, describe: impl FnOnce(&mut EntityState)) {
        self.emit(event, Vec3::ZERO, |entity| {
            entity.shared.server_flags = ServerFlags::BROADCAST;
            describe(&mut entity.state);
        });
    }

    /// Has every client's announcer say something of the teams.
    pub fn announce(&mut self, sound: TeamSound) {
        self.broadcast(Event::GlobalTeamSound, |event| event.event_parm = sound.wire());
    }

    /// Makes an event happen to an entity or a player.
    pub fn attach(&mut self, id: EntityId, event: Event, parameter: i32) {
        if let Some(client) = id.client() {
            let player = &mut self.entities[client];
            Event::attach(event.wire(), &mut player.external_event);
            (player.external_event_parm, player.external_event_time) = (parameter, self.state.now);
            self.show_to_others(client, event.wire(), parameter);
        } else if let Some(object) = self.state.objects.get_mut(id) {
            object.event_at = Some(self.state.now);
            Event::attach(event.wire(), &mut self.entities[id].state.event);
            self.entities[id].state.event_parm = parameter;
        }
    }

    /// A player's entity carries one event in each snapshot. Further ones go out in copies of it.
    pub(crate) fn show_to_others(&mut self, client: ClientId, event: i32, parameter: i32) {
        let body = &mut self.entities[client.entity()].state;
        if !std::mem::replace(&mut self.state.clients[client].event_pending, true) {
            Event::attach(event, &mut body.event);
            (body.event_parm, self.state.clients[client].event_at) = (parameter, self.state.now);
            return;
        }
        let body = *body;
        self.emit_numbered(event, body.pos.base, |copy| {
            let (number, kind, flags) =
                (copy.state.number, copy.state.kind, body.flags | EntityFlags::PLAYER_EVENT.bits());
            copy.state =
                EntityState { number, kind, flags, event: 0, event_parm: parameter, other_entity: body.number, ..body };
            (copy.shared.server_flags, copy.shared.single_client) = (ServerFlags::NOT_SINGLE_CLIENT, client.number());
        });
    }

    fn emit_numbered(&mut self, event: i32, origin: Vec3, describe: impl FnOnce(&mut SharedEntity)) {
        let Some(id) = self.create(Kind::Event, origin.trunc()) else { return };
        if let Some(object) = self.state.objects.get_mut(id) {
            object.event_at = Some(self.state.now);
        }
        self.entities[id].state.kind = EntityKind::Event.wire() + event;
        describe(&mut self.entities[id]);
        self.entities.link(id);
    }

    /// Clears events that every client has had time to see. The count stays, so that the next one differs.
    pub(crate) fn expire_events(&mut self) {
        let stale = self.state.now - Event::LIFETIME;
        for client in self.state.clients.embodied() {
            if self.state.clients[client].event_at < stale {
                self.entities[client.entity()].state.event &= Event::SEQUENCE_BITS;
            }
            if self.entities[client].external_event_time < stale {
                self.entities[client].external_event &= Event::SEQUENCE_BITS;
            }
        }
        for id in self.state.objects.ids() {
            let Some(object) = self.state.objects.get_mut(id) else { continue };
            if object.event_at.take_if(|time| *time < stale).is_some() {
                self.entities[id].state.event &= Event::SEQUENCE_BITS;
                if matches!(object.kind, Kind::Event) {
                    self.remove(id);
                }
            }
        }
    }
}
