//! Seating bots, and showing them the match.

mod debug;
mod features;
mod learning;

use std::collections::BTreeMap;

use temblor_bots::{Act, Bot, Character, Features, Field, ItemSpot, Scene, Situation, Skill};
use temblor_module::Cvar;
use temblor_module::abi::{ClientId, CvarFlags, EntityId, EntityState, STAND_IN, ServerFlags};
use temblor_module::game::{Arrival, Host, PolygonId};
use temblor_module::text::command::Args;
use temblor_module::text::{BStr, BString, Info, color, info_blocks, number, plain_text, text};
use temblor_rules::wire::Team;

use crate::admin::Outcome;
use crate::players::{Surroundings, parse_team};
use crate::{Game, Mod, Phase};
use learning::{EFFORT_IN_PLAY, Learning, PREPARING};

/// Milliseconds between one bot's coming or going and the next.
const SEATING_INTERVAL: i32 = 250;

pub(crate) struct Bots {
    minds: BTreeMap<ClientId, Bot>,
    /// Each has a `name` and a `model`, and most an `aifile`.
    characters: Vec<Info>,
    features: Features,
    learning: Learning,
    next_report: i32,
    drawn: Vec<PolygonId>,
    next_drawing: i32,
    items: Vec<ItemSpot>,
    min_players: Cvar,
    is_dedicated: bool,
    next_seating: i32,
}

impl Bots {
    pub(crate) fn new(host: &Host) -> Self {
        let is_dedicated = number::int(host.cvar("dedicated")) != 0;
        let min_players =
            host.register_cvar("bot_minplayers", if is_dedicated { "0" } else { "2" }, CvarFlags::SERVER_INFO);
        host.describe_cvar(
            "bot_minplayers",
            "Bots fill the match to this many players, and give their places up to people.",
        );
        host.register_cvar(PREPARING, "", CvarFlags::ROM);
        host.describe_cvar(PREPARING, "1 until the bots' navigation for this level is ready.");
        host.set_cvar(PREPARING, "1");
        let lists = [BString::from("bots.txt")].into_iter().chain(host.list_files("scripts", ".bot"));
        let files = lists.filter_map(|name| host.read_file(text!("scripts/", name)));
        let mut characters: Vec<Info> = files.flat_map(|file| info_blocks(&plain_text(&file))).collect();
        characters.retain(|character| !character.get("name").is_empty());
        Self {
            minds: BTreeMap::new(),
            characters,
            features: Features::default(),
            learning: Learning::default(),
            next_report: 0,
            drawn: Vec::new(),
            next_drawing: 0,
            items: Vec::new(),
            min_players,
            is_dedicated,
            next_seating: 0,
        }
    }
}

impl<M: Mod> Game<M> {
    /// Adds a bot of a skill from 1 to 5. With no name it is a character that is not in the match yet, and
    /// [`Team::Free`] puts it where it is needed.
    pub fn add_bot(&mut self, name: Option<&BStr>, skill: i32, team: Team) -> Option<ClientId> {
        let id = self.host.allocate_bot()?;
        let same = |a: &[u8], b: &[u8]| color::strip(a).eq_ignore_ascii_case(&color::strip(b));
        let is_absent = |character: &&Info| {
            self.state.clients.matching(|client| same(&client.name, character.get("name"))).is_empty()
        };
        let absent: Vec<&Info> = self.bots.characters.iter().filter(is_absent).collect();
        let stranger = self.state.random.pick(&absent).copied();
        let named =
            name.and_then(|name| self.bots.characters.iter().find(|character| same(character.get("name"), name)));
        let file = named.or(stranger.filter(|_| name.is_none())).map(|character| character.get("aifile"));
        let model = named.or(stranger).map_or("sarge".into(), |character| character.get("model"));
        let name =
            named.map(|character| character.get("name")).or(name).or(stranger.map(|character| character.get("name")));
        let color = (1 + id.number() % 6).to_string();
        let mut info = Info::new(text!("\\skill\\", skill.clamp(1, 5), "\\color1\\", color, "\\color2\\", color));
        for (key, value) in [
            ("name", name.unwrap_or("Bot".into())),
            ("model", model),
            ("headmodel", model),
            ("team", team.name().into()),
            ("characterfile", file.unwrap_or_default()),
        ] {
            if let Err(error) = info.set(key, value) {
                self.host.print(format!("^3{error}\n"));
            }
        }
        self.host.set_userinfo(id, &info);
        self.admit(id, Arrival { first_time: true, bot: true }).ok()?;
        self.enter(id);
        Some(id)
    }

    pub(crate) fn add_bot_by_command(&mut self, command: &Args) -> Outcome {
        let name = command.get(1).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(b"random"));
        Info::check(name.unwrap_or_default()).map_err(|error| format!("That is no name for a bot: {error}"))?;
        if let Some(word) = command.get(2).filter(|word| !word.first().is_some_and(u8::is_ascii_digit)) {
            return Err(format!("A skill is a number from 1 to 5, not \"{word}\".").into());
        }
        let skill = command.get(2).map_or(self.settings.bot_skill.int(), number::int);
        let added = self.add_bot(name, skill, parse_team(command.word(3))?);
        let slots = self.client_slots();
        added.ok_or_else(|| format!("All {slots} places are taken. Raise sv_maxclients and start the map again."))?;
        Ok(())
    }

    pub(crate) fn list_bots(&mut self, _: &Args) -> Outcome {
        for character in &self.bots.characters {
            self.host.print(text!(character.get("name"), "^7 (", character.get("model"), ")\n"));
        }
        Ok(())
    }

    pub(crate) fn wake_bot(&mut self, id: ClientId, userinfo: &Info) {
        let (skill, file) = (number::int(userinfo.get("skill")).clamp(1, 5), userinfo.get("characterfile").to_string());
        let read = |name: &str| self.host.read_file(text!("botfiles/", name));
        let loaded = (!file.is_empty()).then(|| Character::load(&file, skill, &self.tables, &read));
        let warn = |error: &_| {
            self.host.print(text!(
                "^3",
                format!("{error}, so "),
                userinfo.get("name"),
                "^3 has a built-in character.\n"
            ))
        };
        let character = loaded.and_then(|loaded| loaded.inspect_err(warn).ok());
        let character = character.unwrap_or_else(|| Character::invent(userinfo.get("name")));
        self.bots.minds.insert(id, Bot::new(Skill::level(skill), character, self.state.random.fork()));
    }

    pub(crate) fn forget_bot(&mut self, id: ClientId) {
        self.bots.minds.remove(&id);
    }

    /// Notes the map's workings and its items.
    pub(crate) fn survey_for_bots(&mut self) {
        self.bots.features = self.features();
        let placed = self.pickups(|pickup| !pickup.is_dropped());
        self.bots.items = placed.into_iter().filter_map(|id| self.item_spot(id)).collect();
    }

    pub(crate) fn run_bots(&mut self) {
        if matches!(self.state.phase, Phase::Intermission { .. }) {
            return;
        }
        self.seat_stand_ins();
        let bots = self.state.clients.matching(|client| client.is_bot && client.has_body());
        self.draw_bots_minds();
        if bots.is_empty() {
            return;
        } else if !self.state.is_settling() {
            self.learn(EFFORT_IN_PLAY);
        }
        let mut items = std::mem::take(&mut self.bots.items);
        items.iter_mut().for_each(|item| item.is_there = self.is_item_present(item.entity));
        let dropped = self.pickups(|pickup| pickup.is_dropped());
        let litter: Vec<ItemSpot> = dropped.into_iter().filter_map(|id| self.item_spot(id)).collect();
        let situation = Situation {
            mode: self.mode.game_type(),
            teams: self.state.clients.embodied().into_iter().map(|id| (id, self.team_of(id))).collect(),
            flags: Team::SIDES.into_iter().filter(|_| self.terms.flags).filter_map(|team| self.flag(team)).collect(),
        };
        let noticeable = self.state.clients.matching(|client| client.has_body() && !client.no_target);
        let ids = noticeable.into_iter().map(ClientId::entity).chain(self.state.objects.ids());
        let sent = |id: &EntityId| {
            let shared = &self.entities[*id].shared;
            shared.linked.get() && !shared.server_flags.contains(ServerFlags::NO_CLIENT)
        };
        let entities: Vec<EntityState> = ids.filter(sent).map(|id| self.entities[id].state).collect();
        let (mut minds, mut learning) = (std::mem::take(&mut self.bots.minds), std::mem::take(&mut self.bots.learning));
        for id in bots {
            let Some(mind) = minds.get_mut(&id) else { continue };
            let terrain = &Surroundings { entities: &self.entities, player: id.entity() };
            let scene = Scene {
                now: self.state.now,
                frame_time: self.state.now - self.state.previous_frame,
                me: &self.entities[id],
                entities: &entities,
                situation: &situation,
                items: &items,
                litter: &litter,
                field: Field { terrain, features: &self.bots.features, setup: self.movement_setup(id) },
            };
            match mind.think(&scene, learning.atlas()) {
                Act::Play(command) => self.run_command(id, command),
                Act::GiveUp => self.obey(id, &Args::parse("kill")),
            }
        }
        (self.bots.items, self.bots.learning) = (items, learning);
        self.bots.minds.extend(minds);
    }

    /// Keeps the match at `bot_minplayers`, in even teams. Bots that were asked for by `addbot` stay.
    fn seat_stand_ins(&mut self) {
        if self.state.now < self.bots.next_seating {
            return;
        }
        self.bots.next_seating = self.state.now + SEATING_INTERVAL;
        self.bots.min_players.update(&self.host);
        let clients = &self.state.clients;
        if self.state.is_settling() || (clients.matching(|client| !client.is_bot).is_empty() && !self.bots.is_dedicated)
        {
            return;
        }
        let wants_to_play =
            |client: &crate::Client| client.seat.team != Team::Spectator || client.seat.ticket.is_some();
        let mut stand_ins = clients.matching(|client| client.is_bot);
        stand_ins.retain(|&bot| !self.host.userinfo(bot).get(STAND_IN).is_empty());
        let people = clients.matching(|client| !client.is_bot && wants_to_play(client)).len();
        let onlookers = clients.matching(|client| !wants_to_play(client)).len();
        // A dedicated server keeps a place free, since browsers hide one that is full.
        let places = self.client_slots() - i32::from(self.bots.is_dedicated) - onlookers as i32;
        let wanted = self.bots.min_players.int().min(places).max(0) as usize;
        if clients.matching(wants_to_play).len() < wanted {
            if let Some(id) = self.add_bot(None, self.settings.bot_skill.int(), Team::Free) {
                self.host.set_userinfo(id, &Info::new(text!(self.host.userinfo(id).as_bstr(), "\\", STAND_IN, "\\1")));
            }
        } else if people + stand_ins.len() > wanted {
            // The first to go is one from the queue, or else from the larger team.
            let crowding = |bot: &ClientId| (!clients[*bot].is_playing(), self.team_size(self.team_of(*bot), *bot));
            let Some(last) = stand_ins.into_iter().max_by_key(crowding) else { return };
            self.host.drop_client(last, "made room");
        } else if let Some(&bot) = stand_ins.iter().find(|&&bot| self.is_surplus(bot, self.team_of(bot))) {
            self.take_seat(bot, self.team_of(bot).opponent());
        }
    }
}
