//! The engine's calls into the game, and the order of a frame.

use temblor_module::abi::{ClientId, CvarFlags, UserCmd};
use temblor_module::game::{Arrival, Entities, Host, LevelStart};
use temblor_module::text::command::Args;
use temblor_module::text::{BString, text};
use temblor_rules::Random;
use temblor_rules::wire::config;

use crate::bots::Bots;
use crate::objects::Kind;
use crate::{Game, Match, Mod, Phase, Settings};

const LOG_RULE: &str = "------------------------------------------------------------";

impl<M: Mod> temblor_module::game::Game for Game<M> {
    fn init(host: &Host, entities: Entities, start: LevelStart) -> Self {
        let settings = Settings::register(host);
        settings.announce(host);
        let log_name = host.register_cvar("g_log", "games.log", CvarFlags::ARCHIVE);
        let log_file = host.append_file(log_name.text());
        if log_file.is_none() && !log_name.text().is_empty() {
            host.print(text!("^3Cannot write the log ", log_name.text(), " that g_log names.\n"));
        }
        let state = Match {
            now: start.time,
            previous_frame: start.time,
            started_at: start.time,
            phase: Phase::Playing,
            random: Random::new(start.seed.into()),
            clients: Default::default(),
            objects: Default::default(),
            names: Default::default(),
            remaps: Vec::new(),
            assets: Default::default(),
            deaths: 0,
            corpses: 0,
        };
        let (tables, extension, bots) = (M::tables(), M::default(), Bots::new(host));
        let mut game = Self { host: *host, entities, state, tables, settings, extension, bots, log_file };
        game.log(LOG_RULE);
        game.log(text!("InitGame: ", host.server_info().as_bstr()));
        host.set_configstring(config::GAME_VERSION, config::VERSION);
        host.set_configstring(config::LEVEL_START_TIME, start.time.to_string());
        host.set_configstring(config::INTERMISSION, "");
        game.spawn_map();
        game.rank_players();
        game.survey_for_bots();
        M::level_started(&mut game);
        game
    }

    fn frame(&mut self, host: &Host, now: i32) {
        (self.state.previous_frame, self.state.now) = (self.state.now, now);
        self.settings.update(host);
        self.expire_events();
        self.run_bots();
        for id in self.state.objects.ids() {
            match self.state.objects.get(id).map(|object| object.kind) {
                Some(Kind::Pickup(pickup)) => self.run_pickup(id, pickup),
                Some(Kind::Projectile(projectile)) => self.run_projectile(id, projectile),
                Some(Kind::Mover(_)) => self.run_mover(id),
                Some(Kind::Corpse(corpse)) => self.run_corpse(id, corpse),
                Some(Kind::Target(target)) => self.run_target(id, target),
                _ => {}
            }
        }
        M::frame(self);
        self.advance_phase();
        for player in self.state.clients.playing() {
            self.end_player_frame(player);
        }
    }

    fn shutdown(&mut self, _: &Host, _restart: bool) {
        self.log("ShutdownGame:");
        self.log(LOG_RULE);
    }

    fn client_connect(&mut self, _: &Host, client: ClientId, arrival: Arrival) -> Result<(), BString> {
        self.admit(client, arrival)
    }

    fn client_begin(&mut self, _: &Host, client: ClientId) {
        self.enter(client);
    }

    fn client_userinfo_changed(&mut self, _: &Host, client: ClientId) {
        self.read_userinfo(client);
    }

    fn client_disconnect(&mut self, _: &Host, client: ClientId) {
        self.remove_client(client);
    }

    fn client_command(&mut self, _: &Host, client: ClientId, command: &Args) {
        if self.state.clients[client].is_playing() && !M::client_command(self, client, command) {
            self.obey(client, command);
        }
    }

    fn client_think(&mut self, _: &Host, client: ClientId, command: UserCmd) {
        if self.state.clients[client].is_playing() {
            self.run_command(client, command);
        }
    }

    fn console_command(&mut self, _: &Host, command: &Args) -> bool {
        if M::console_command(self, command) {
            return true;
        }
        match command.name().to_ascii_lowercase().as_slice() {
            b"addbot" => self.add_bot_by_command(command),
            b"botlist" => self.list_bots(),
            _ => return false,
        }
        true
    }
}
