//! The server as its owner sees it.

use std::rc::Rc;
use std::time::Duration;

use temblor_abi::entry::Game;
use temblor_abi::limits::MAX_CLIENTS;
use temblor_console::Command;
use temblor_net::Datagram;
use temblor_protocol::connectionless;
use temblor_services::{Map, Services};

use crate::ServerError;
use crate::client::Stage;
use crate::handshake::Challenges;
use crate::level::Level;
use crate::session::Session;
use crate::settings::Settings;

/// The most game time that one call makes up for. After a longer stall the match goes on from where it stood.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);
/// The level is loaded again at this time, before its clock can overflow.
const LATEST_LEVEL_TIME: i32 = 0x7000_0000;

/// A server, with or without a level.
pub struct Server {
    pub(crate) services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) session: Option<Session>,
    /// Seeds the game. It is apart from `secrets`, so that who joins does not change a match.
    seeds: fastrand::Rng,
    secrets: fastrand::Rng,
    challenges: Challenges,
    /// The last words of a session that has ended.
    farewells: Vec<Datagram>,
    /// The game time of the last frame.
    last_frame: Duration,
    /// `sv_maxclients` and `g_gametype` as the level began with them.
    level_shape: [i32; 2],
}

impl Server {
    /// Declares the server's cvars and commands. All of its randomness comes from `seed`.
    pub fn new(services: Rc<Services>, seed: u64) -> Self {
        let settings = Settings::declare(&mut services.console().cvars);
        services.console().declare(crate::commands::COMMANDS);
        let mut seeds = fastrand::Rng::with_seed(seed);
        Self {
            services,
            settings,
            session: None,
            secrets: seeds.fork(),
            seeds,
            challenges: Challenges::default(),
            farewells: Vec::new(),
            last_frame: Duration::ZERO,
            level_shape: [0; 2],
        }
    }

    /// Whether a level is running.
    pub fn is_running(&self) -> bool {
        self.session.is_some()
    }

    /// What the game wants drawn for debugging.
    pub fn debug_polygons(&self) -> Vec<crate::DebugPolygon> {
        let drawn = |session: &Session| session.state.borrow().level.polygons.values().cloned().collect();
        self.session.as_ref().map(drawn).unwrap_or_default()
    }

    /// Whether a human has connected and has yet to load this level.
    pub fn is_awaiting_players(&self) -> bool {
        let awaits =
            |session: &Session| session.state.borrow().present().any(|(_, client)| client.stage != Stage::Active);
        self.session.as_ref().is_some_and(awaits)
    }

    /// The time between game frames.
    pub fn frame_time(&self) -> Duration {
        Duration::from_millis(1000 / self.services.cvar(self.settings.fps).int().clamp(10, 125) as u64)
    }

    /// Takes a datagram. User commands in it run at once.
    pub fn receive(&mut self, datagram: &Datagram) -> Result<(), ServerError> {
        let Some(session) = &mut self.session else { return Ok(()) };
        let outcome = match connectionless::parse(&datagram.bytes) {
            Some(packet) => session.answer(datagram.peer, &packet.command, &mut self.challenges, &mut self.secrets),
            None => session.receive(datagram),
        };
        self.stop_on_error(outcome)
    }

    /// Runs the game frames that are due, and then sends snapshots.
    pub fn frame(&mut self) -> Result<(), ServerError> {
        if self.services.cvar(self.settings.kill).is_on() {
            self.services.set_cvar(self.settings.kill, "0");
            self.stop("The server was stopped.");
        }
        let outcome = self.advance();
        self.stop_on_error(outcome)
    }

    /// The datagrams that are waiting to be sent.
    pub fn outgoing(&mut self) -> Vec<Datagram> {
        let mut datagrams = std::mem::take(&mut self.farewells);
        self.session.iter().for_each(|session| datagrams.append(&mut session.state.borrow_mut().outbox));
        datagrams
    }

    /// Offers the game a command that the engine does not know, and says whether it took it.
    pub fn offer_to_game(&mut self, command: &Command) -> Result<bool, ServerError> {
        let Some(session) = &mut self.session else { return Ok(false) };
        self.services.set_current_command(command.args.clone());
        let taken = session.call(Game::ConsoleCommand, &[]);
        Ok(self.stop_on_error(taken)? != 0)
    }

    /// Ends the match, and tells the clients why.
    pub fn stop(&mut self, reason: &str) {
        let Some(mut session) = self.session.take() else { return };
        if let Err(error) = session.shut_down_game(false) {
            self.services.console().fail(error);
        }
        let mut state = session.state.borrow_mut();
        for id in state.present_ids() {
            state.dismiss(id, reason.as_bytes());
            // Twice, since nothing will be resent.
            (0..2).for_each(|_| state.send_empty_snapshot(id));
        }
        self.farewells.append(&mut state.outbox);
        for flag in [self.services.cvars.server_running, self.services.cvars.paused] {
            self.services.set_cvar(flag, "0");
        }
    }

    /// Loads a level. A map that does not load leaves the old level running.
    pub(crate) fn start(&mut self, map: &[u8], cheats: bool) -> Result<(), ServerError> {
        let map = self.services.load_map(&Map::path(map)?)?;
        let outcome = self.start_level(map, cheats);
        self.stop_on_error(outcome)
    }

    /// Starts the level again, by loading it if a setting has changed that clients must load for.
    pub(crate) fn restart(&mut self) -> Result<(), ServerError> {
        let map = self.session.as_ref().ok_or(ServerError::NotRunning)?.state.borrow().level.map.clone();
        let outcome = if self.latch_level_shape() == self.level_shape {
            let (server_id, seed) = (self.next_server_id(), self.seeds.i32(..));
            self.session.iter_mut().try_for_each(|session| session.restart(server_id, seed))
        } else {
            self.reload(map)
        };
        self.stop_on_error(outcome)
    }

    pub(crate) fn stop_on_error<T>(&mut self, outcome: Result<T, impl Into<ServerError>>) -> Result<T, ServerError> {
        outcome.map_err(Into::into).inspect_err(|error| {
            if let ServerError::Game(error) = error {
                log::debug!("{}", error.backtrace);
            }
            self.stop(&error.to_string());
        })
    }

    fn reload(&mut self, map: Rc<Map>) -> Result<(), ServerError> {
        let cheats = self.services.cvar(self.services.cvars.cheats).is_on();
        self.start_level(map, cheats)
    }

    fn start_level(&mut self, map: Rc<Map>, cheats: bool) -> Result<(), ServerError> {
        self.session.iter_mut().try_for_each(|session| session.shut_down_game(false))?;
        let (services, settings) = (self.services.clone(), self.settings);
        services.set_cvar(settings.map_name, map.name());
        services.set_cvar(settings.map_checksum, map.bsp.checksum.to_string());
        services.set_cvar(settings.next_map, "map_restart 0");
        services.set_cvar(settings.kill, "0");
        services.set_cvar(services.cvars.cheats, if cheats { "1" } else { "0" });
        services.set_cvar(services.cvars.pause_wanted, "0");
        if !cheats {
            services.console().cvars.reset_cheats();
        }
        self.level_shape = self.latch_level_shape();

        let level = Level::new(map, self.next_server_id(), self.secrets.i32(..));
        let session = match &mut self.session {
            Some(session) => session.change_level(level).map(|()| session)?,
            none => none.insert(Session::new(services.clone(), level)?),
        };
        services.set_cvar(services.cvars.server_running, "1");
        self.last_frame = services.game_time();
        session.start_level(self.level_shape[0] as usize, self.seeds.i32(..))
    }

    fn latch_level_shape(&self) -> [i32; 2] {
        let (cvars, shape) = (&mut self.services.console().cvars, [self.settings.max_clients, self.settings.game_type]);
        shape.into_iter().for_each(|id| cvars.apply_latched(id));
        cvars.force(shape[0], cvars[shape[0]].int().clamp(1, MAX_CLIENTS as i32).to_string());
        shape.map(|id| cvars[id].int())
    }

    fn next_server_id(&self) -> i32 {
        let id = self.services.cvar(self.settings.server_id).int().saturating_add(1);
        self.services.set_cvar(self.settings.server_id, id.to_string());
        id
    }

    fn advance(&mut self) -> Result<(), ServerError> {
        let (step, services) = (self.frame_time(), self.services.clone());
        let Some(session) = &mut self.session else { return Ok(()) };
        let humans = session.state.borrow().present().filter(|(_, client)| client.link.is_some()).count();
        let paused = services.cvar(services.cvars.pause_wanted).is_on() && humans == 1;
        services.set_cvar(services.cvars.paused, if paused { "1" } else { "0" });

        let now = services.game_time();
        self.last_frame = self.last_frame.max(now.saturating_sub(MAX_CATCH_UP));
        if now < self.last_frame + step {
            return Ok(());
        }
        let timeout = services.cvar(self.settings.timeout).int().max(1);
        session.expire_clients(Duration::from_secs(timeout as u64))?;
        while now >= self.last_frame + step {
            self.last_frame += step;
            session.run_frame(step.as_millis() as i32)?;
        }
        session.state.borrow_mut().publish_cvars()?;
        session.inspect(|state, memory| state.send_snapshots(memory))?;
        session.settle()?;

        let state = session.state.borrow();
        let (map, time, restart_at) = (state.level.map.clone(), state.level.time, state.level.restart_at);
        drop(state);
        match restart_at {
            _ if time >= LATEST_LEVEL_TIME => self.reload(map),
            Some(due) if time >= due => self.restart(),
            _ => Ok(()),
        }
    }
}
