//! The engine's calls into the game, and the order of a frame.

use temblor_module::abi::{ClientId, EntityId, UserCmd};
use temblor_module::game::{Arrival, Entities, Host, LevelStart, Saved};
use temblor_module::text::command::Args;
use temblor_module::text::{BString, text};
use temblor_rules::Player;
use temblor_rules::wire::config;

use crate::bots::Bots;
use crate::objects::Kind;
use crate::{Game, Match, Mod, Mode, Phase, Settings, modes};

const LOG_RULE: &str = "------------------------------------------------------------";

impl<M: Mod> temblor_module::game::Game for Game<M> {
    fn init(host: &Host, entities: Entities, start: LevelStart) -> Self {
        let settings = Settings::register(host);
        settings.announce(host);
        let mode = modes::choose::<M>(host);
        let mut game = Self::assemble(host, entities, settings, mode, Match::new(start), M::default());
        game.log(LOG_RULE);
        game.log(text!("InitGame: ", host.server_info().as_bstr()));
        host.set_configstring(config::GAME_VERSION, config::VERSION);
        host.set_configstring(config::LEVEL_START_TIME, start.time.to_string());
        host.set_configstring(config::MESSAGE_OF_THE_DAY, crate::messages::harmless(game.settings.motd.text()));
        // A restart keeps the configstrings.
        for stale in [config::INTERMISSION, config::WARM_UP, config::VOTE_TIME, config::REMAPS] {
            host.set_configstring(stale, "");
        }
        game.spawn_map();
        game.open_match(start.restart);
        game.rank_players();
        game.survey_for_bots();
        M::level_started(&mut game);
        game
    }

    fn frame(&mut self, host: &Host, now: i32) {
        (self.state.previous_frame, self.state.now) = (self.state.now, now);
        self.settings.update(host);
        self.terms = modes::terms(self.mode, &self.settings);
        self.read_changed_userinfo();
        self.expire_events();
        self.run_bots();
        self.state.objects.ids().for_each(|id| self.run_object(id));
        self.run_projectiles();
        if !matches!(self.state.phase, Phase::Intermission { .. }) {
            self.fill_seats();
            self.mode.frame(self);
        }
        M::frame(self);
        self.advance_phase();
        self.count_votes();
        self.report_to_teams();
        self.log_positions();
        self.end_player_frames();
        self.state.frame_ended_at = host.milliseconds();
    }

    fn shutdown(&mut self, _: &Host, _restart: bool) {
        self.save_seats();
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
        self.state.clients[client].has_news = true;
    }

    fn client_disconnect(&mut self, _: &Host, client: ClientId) {
        self.remove_client(client);
    }

    fn client_command(&mut self, _: &Host, client: ClientId, command: &Args) {
        if self.state.clients[client].is_in_game() && !M::client_command(self, client, command) {
            self.obey(client, command);
        }
    }

    fn client_think(&mut self, _: &Host, client: ClientId, command: UserCmd) {
        if self.state.clients[client].is_in_game() {
            self.run_command(client, command);
        }
    }

    fn console_command(&mut self, _: &Host, command: &Args) -> bool {
        M::console_command(self, command) || self.obey_admin(command)
    }

    fn save(&self) -> Option<Saved> {
        self.save_match()
    }

    fn restore(host: &Host, saved: Saved) -> Option<Self> {
        Self::restore_match(host, saved)
    }
}

impl<M: Mod> Game<M> {
    /// Makes all that is not the state of the match.
    pub(crate) fn assemble(
        host: &Host,
        entities: Entities,
        settings: Settings,
        mode: &'static dyn Mode<M>,
        state: Match,
        extension: M,
    ) -> Self {
        let log_name = settings.log.text();
        let log_file = host.append_file(log_name);
        if log_file.is_none() && !log_name.is_empty() {
            host.print(text!("^3Cannot write the log ", log_name, " that g_log names.\n"));
        }
        let mut tables = M::tables();
        mode.adjust_tables(&mut tables);
        modes::Arsenal::of(&settings).adjust_tables(&mut tables);
        let (terms, bots) = (modes::terms(mode, &settings), Bots::new(host));
        let game = Self { host: *host, entities, state, tables, settings, mode, terms, extension, bots, log_file };
        game.describe_admin_commands();
        game.describe_player_commands();
        game
    }

    fn log_positions(&mut self) {
        if self.settings.log_positions.is_on() && self.state.now / 1000 != self.state.previous_frame / 1000 {
            for id in self.state.clients.embodied() {
                let [x, y, z] = self.entities[id].origin.round().to_array();
                if self.entities[id].is_alive() {
                    self.log(format!("Position: {id} {x} {y} {z}"));
                }
            }
        }
    }

    /// An object moves by its physics, and then acts by its kind. Projectiles have their turn after all others.
    fn run_object(&mut self, id: EntityId) {
        if matches!(self.state.objects.kind(id), None | Some(Kind::Projectile(_))) {
            return;
        }
        let contact = self.run_physics(id);
        match self.state.objects.kind(id) {
            Some(Kind::Pickup(pickup)) => self.run_pickup(id, pickup, contact),
            Some(Kind::Mover(_)) => self.run_mover(id, contact),
            Some(Kind::Corpse(corpse)) => self.run_corpse(id, corpse, contact),
            Some(Kind::Target(target)) => self.run_target(id, target),
            Some(Kind::Blast(blast)) => self.run_blast(id, blast),
            Some(Kind::Gate(gate)) => self.run_gate(id, gate),
            Some(Kind::Prop) => contact.into_iter().for_each(|contact| M::prop_met(self, id, contact)),
            _ => {}
        }
    }
}
