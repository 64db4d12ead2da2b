//! Seating bots, and showing them the match.

use std::collections::BTreeMap;

use temblor_bots::{Bot, Scene, Skill, Zone, ZoneEffect};
use temblor_module::Cvar;
use temblor_module::abi::{ClientId, CvarFlags, EntityId, EntityState, ServerFlags};
use temblor_module::game::{Arrival, Host};
use temblor_module::text::command::Args;
use temblor_module::text::{BStr, BString, Info, color, info_blocks, number, plain_text, text};

use crate::map::Trigger;
use crate::objects::Kind;
use crate::players::Surroundings;
use crate::{Game, Mod, Phase};

/// Milliseconds between one bot's coming or going and the next.
const SEATING_INTERVAL: i32 = 250;
/// The userinfo key of a bot that gives up its place to a person.
const STAND_IN: &str = "standin";

pub(crate) struct Bots {
    minds: BTreeMap<ClientId, Bot>,
    /// Each has a `name` and a `model`.
    characters: Vec<Info>,
    zones: Vec<Zone>,
    min_players: Cvar,
    is_dedicated: bool,
    next_seating: i32,
}

impl Bots {
    pub(crate) fn new(host: &Host) -> Self {
        let is_dedicated = number::int(host.cvar("dedicated")) != 0;
        let min_players =
            host.register_cvar("bot_minplayers", if is_dedicated { "0" } else { "2" }, CvarFlags::SERVER_INFO);
        let lists = [BString::from("bots.txt")].into_iter().chain(host.list_files("scripts", ".bot"));
        let files = lists.filter_map(|name| host.read_file(text!("scripts/", name)));
        let mut characters: Vec<Info> = files.flat_map(|file| info_blocks(&plain_text(&file))).collect();
        characters.retain(|character| !character.get("name").is_empty());
        Self { minds: BTreeMap::new(), characters, zones: Vec::new(), min_players, is_dedicated, next_seating: 0 }
    }
}

impl<M: Mod> Game<M> {
    /// Adds a bot of a skill from 1 to 5. With no name it is a character that is not in the match yet.
    pub fn add_bot(&mut self, name: Option<&BStr>, skill: i32) -> Option<ClientId> {
        let id = self.host.allocate_bot()?;
        let same = |a: &[u8], b: &[u8]| color::strip(a).eq_ignore_ascii_case(&color::strip(b));
        let is_absent = |character: &&Info| {
            self.state.clients.matching(|client| same(&client.name, character.get("name"))).is_empty()
        };
        let absent: Vec<&Info> = self.bots.characters.iter().filter(is_absent).collect();
        let stranger = self.state.random.pick(&absent).copied();
        let named =
            name.and_then(|name| self.bots.characters.iter().find(|character| same(character.get("name"), name)));
        let model = named.or(stranger).map_or("sarge".into(), |character| character.get("model"));
        let name =
            named.map(|character| character.get("name")).or(name).or(stranger.map(|character| character.get("name")));
        let color = (1 + id.number() % 6).to_string();
        let mut info = Info::new(text!("\\skill\\", skill.clamp(1, 5), "\\color1\\", color, "\\color2\\", color));
        for (key, value) in [("name", name.unwrap_or("Bot".into())), ("model", model), ("headmodel", model)] {
            if let Err(error) = info.set(key, value) {
                self.host.print(format!("^3{error}\n"));
            }
        }
        self.host.set_userinfo(id, &info);
        self.admit(id, Arrival { first_time: true, bot: true }).ok()?;
        self.enter(id);
        Some(id)
    }

    pub(crate) fn add_bot_by_command(&mut self, command: &Args) {
        let name = command.get(1).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(b"random"));
        let skill = command.get(2).map_or(self.settings.bot_skill.int(), number::int);
        if let Some(Err(error)) = name.map(|name| Info::check(name)) {
            self.host.print(format!("That is no name for a bot: {error}\n"));
        } else if self.add_bot(name, skill).is_none() {
            let slots = self.settings.max_clients.int();
            self.host.print(format!("All {slots} places are taken. Raise sv_maxclients and start the map again.\n"));
        }
    }

    pub(crate) fn list_bots(&self) {
        for character in &self.bots.characters {
            self.host.print(text!(character.get("name"), "^7 (", character.get("model"), ")\n"));
        }
    }

    pub(crate) fn wake_bot(&mut self, id: ClientId, userinfo: &Info) {
        let skill = Skill::level(number::int(userinfo.get("skill")));
        self.bots.minds.insert(id, Bot::new(skill, self.state.random.fork()));
    }

    pub(crate) fn forget_bot(&mut self, id: ClientId) {
        self.bots.minds.remove(&id);
    }

    /// Notes the map's pits, pads and teleporters.
    pub(crate) fn survey_for_bots(&mut self) {
        let zone = |id: EntityId| {
            let entity = Some(&self.entities[id]).filter(|entity| entity.shared.linked.get())?;
            let effect = match self.state.objects.kind(id)? {
                Kind::Trigger(Trigger::Hurt(_)) => ZoneEffect::Hurt,
                Kind::Trigger(Trigger::JumpPad) => ZoneEffect::Launch(entity.state.origin2),
                Kind::Trigger(Trigger::Teleporter) => {
                    ZoneEffect::Teleport(self.entities[*self.state.objects.targets_of(id).first()?].shared.origin)
                }
                _ => return None,
            };
            // A model's bounds and its link each add a unit.
            Some(Zone { bounds: entity.shared.world_bounds.grown(-2.0), effect })
        };
        self.bots.zones = self.state.objects.ids().filter_map(zone).collect();
    }

    pub(crate) fn run_bots(&mut self) {
        if matches!(self.state.phase, Phase::Intermission { .. }) {
            return;
        }
        self.seat_stand_ins();
        let bots = self.state.clients.matching(|client| client.is_bot && client.is_playing());
        if bots.is_empty() {
            return;
        }
        let ids = self.state.clients.playing().into_iter().map(ClientId::entity).chain(self.state.objects.ids());
        let sent = |id: &EntityId| {
            let shared = &self.entities[*id].shared;
            shared.linked.get() && !shared.server_flags.contains(ServerFlags::NO_CLIENT)
        };
        let entities: Vec<EntityState> = ids.filter(sent).map(|id| self.entities[id].state).collect();
        let mut minds = std::mem::take(&mut self.bots.minds);
        for id in bots {
            let Some(mind) = minds.get_mut(&id) else { continue };
            let command = mind.think(&Scene {
                now: self.state.now,
                frame_time: self.state.now - self.state.previous_frame,
                me: &self.entities[id],
                entities: &entities,
                zones: &self.bots.zones,
                setup: self.movement_setup(id),
                world: &Surroundings { entities: &self.entities, player: id.entity() },
            });
            self.run_command(id, command);
        }
        self.bots.minds.extend(minds);
    }

    /// Keeps the match at `bot_minplayers`. Bots that were asked for by `addbot` stay.
    fn seat_stand_ins(&mut self) {
        if self.state.now < self.bots.next_seating {
            return;
        }
        self.bots.next_seating = self.state.now + SEATING_INTERVAL;
        self.bots.min_players.update(&self.host);
        let humans = self.state.clients.matching(|client| !client.is_bot).len();
        let mut bots = self.state.clients.matching(|client| client.is_bot);
        // Clients of the last level are still being carried over in its first frames.
        if self.state.now < self.state.started_at + 400 || (humans == 0 && !self.bots.is_dedicated) {
            return;
        }
        // A dedicated server keeps a place free, or nobody could join to take a bot's.
        let places = self.settings.max_clients.int() - i32::from(self.bots.is_dedicated);
        let wanted = self.bots.min_players.int().min(places).max(0) as usize;
        if humans + bots.len() < wanted {
            if let Some(id) = self.add_bot(None, self.settings.bot_skill.int()) {
                self.host.set_userinfo(id, &Info::new(text!(self.host.userinfo(id).as_bstr(), "\\", STAND_IN, "\\1")));
            }
            return;
        }
        bots.retain(|&bot| !self.host.userinfo(bot).get(STAND_IN).is_empty());
        if let Some(&last) = bots.last().filter(|_| humans + bots.len() > wanted) {
            self.host.drop_client(last, "made room");
        }
    }
}
