//! The server as its owner sees it.

mod levels;

use std::rc::Rc;
use std::time::Duration;

use temblor_abi::ClientId;
use temblor_abi::entry::Game;
use temblor_console::Command;
use temblor_net::Datagram;
use temblor_protocol::connectionless;
use temblor_services::Services;

use crate::client::Stage;
use crate::door::Door;
use crate::paks::Offer;
use crate::session::Session;
use crate::settings::Settings;
use crate::{Counters, ServerError};

/// The most game time that one call makes up for. After a longer stall the match goes on from where it stood.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);
/// How long the game runs on after the last thing happened, so that it can see to that.
const DROWSY_AFTER: Duration = Duration::from_secs(5);

/// A server, with or without a level.
pub struct Server {
    pub(crate) services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) session: Option<Session>,
    /// Seeds the game. It is apart from `secrets`, so that who joins does not change a match.
    seeds: fastrand::Rng,
    secrets: fastrand::Rng,
    pub(crate) door: Door,
    /// Whether a game that breaks costs only its level. Errors then leave [`Server::is_running`] true.
    pub revives: bool,
    /// How many times running it has broken, and when it last did.
    pub(crate) crashes: (u32, Duration),
    pub(crate) counters: Counters,
    /// When an empty dedicated server stops its game.
    awake_until: Duration,
    /// The game time of the last frame.
    last_frame: Duration,
    /// `sv_maxclients` and `g_gametype` as the level began with them.
    level_shape: [i32; 2],
}

impl Server {
    /// Declares the server's cvars and commands. All of its randomness comes from the services' seed.
    pub fn new(services: Rc<Services>) -> Self {
        let settings = Settings::declare(&mut services.console().cvars);
        services.set_cvar(settings.protocol, services.versions().advertised().to_string());
        services.console().declare(crate::commands::COMMANDS);
        let mut seeds = fastrand::Rng::with_seed(services.seed);
        let mut secrets = seeds.fork();
        Self {
            door: Door::new(&services, &mut secrets),
            services,
            settings,
            session: None,
            secrets,
            seeds,
            revives: false,
            crashes: (0, Duration::ZERO),
            counters: Counters::default(),
            awake_until: Duration::ZERO,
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

    /// Whether the player in this process has connected and has yet to load this level.
    pub fn is_awaiting_local_player(&self) -> bool {
        let Some(state) = self.session.as_ref().map(|session| session.state.borrow()) else { return false };
        state.links().any(|(id, link)| link.address.is_local() && state.stage(id) != Some(Stage::Active))
    }

    /// The time between game frames.
    pub fn frame_time(&self) -> Duration {
        Duration::from_millis((1000 / self.settings.frames_per_second(&self.services)).into())
    }

    /// When the next game frame is due, on the services' clock. There is none without a level, or while it sleeps.
    pub fn next_frame(&self) -> Option<Duration> {
        let left = (self.last_frame + self.frame_time()).saturating_sub(self.services.game_time());
        (self.is_running() && !self.is_asleep()).then(|| self.services.now() + left.div_f32(self.services.timescale()))
    }

    /// When [`Server::outgoing`] will next have something that a rate has held up.
    pub fn next_send(&self) -> Option<Duration> {
        let state = self.session.as_ref()?.state.borrow();
        state.links().filter_map(|(_, link)| link.line.next_due()).chain(state.next_block_due()).min()
    }

    /// The paks that clients may fetch over HTTP.
    pub fn offers(&self) -> Vec<Offer> {
        self.session.as_ref().map(|session| session.state.borrow().offers_over_http()).unwrap_or_default()
    }

    /// Keeps the game of an empty server running for a few seconds more.
    pub fn stay_awake(&mut self) {
        self.awake_until = self.services.now() + DROWSY_AFTER;
    }

    /// Takes a datagram. User commands in it run at once.
    pub fn receive(&mut self, datagram: &Datagram) -> Result<(), ServerError> {
        self.counters.packets_in += 1;
        self.counters.bytes_in += datagram.bytes.len() as u64;
        let outcome = match &mut self.session {
            _ if connectionless::is_marked(&datagram.bytes) => self.answer(datagram),
            Some(session) => session.receive(datagram).map(|is_known| self.counters.malformed += u64::from(!is_known)),
            None => Ok(()),
        };
        self.stop_on_error(outcome)
    }

    /// Runs the game frames that are due, and then sends snapshots.
    pub fn frame(&mut self) -> Result<(), ServerError> {
        if self.services.cvar(self.settings.kill).is_on() {
            self.services.set_cvar(self.settings.kill, "0");
            self.stop("The server was stopped.");
        }
        self.send_heartbeats();
        let outcome = self.advance();
        self.stop_on_error(outcome)
    }

    /// The datagrams that are waiting to be sent.
    pub fn outgoing(&mut self) -> Vec<Datagram> {
        let mut datagrams = std::mem::take(&mut self.door.outbox);
        if let Some(mut state) = self.session.as_ref().map(|session| session.state.borrow_mut()) {
            state.flush(&mut datagrams);
            state.send_blocks(&mut datagrams);
            self.counters.held_back += std::mem::take(&mut state.held_back);
            self.counters.dropped_clients += std::mem::take(&mut state.dropped);
        }
        self.counters.packets_out += datagrams.len() as u64;
        self.counters.bytes_out += datagrams.iter().map(|datagram| datagram.bytes.len() as u64).sum::<u64>();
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
        // Those who were dropped a moment ago may not have been told yet.
        for id in ClientId::all() {
            state.dismiss(id, reason.as_bytes());
            // Twice, since nothing will be resent.
            (0..2).for_each(|_| state.send_empty_snapshot(id));
        }
        state.flush(&mut self.door.outbox);
        self.leave_masters();
        for flag in [self.services.cvars.server_running, self.services.cvars.paused] {
            self.services.set_cvar(flag, "0");
        }
    }

    pub(crate) fn stop_on_error<T>(&mut self, outcome: Result<T, impl Into<ServerError>>) -> Result<T, ServerError> {
        outcome.map_err(Into::into).inspect_err(|error| {
            if let ServerError::Game(error) = error {
                self.services.note_crash(error);
                if self.revive(error) {
                    return;
                }
            }
            self.stop(&error.to_string());
        })
    }

    /// Whether anyone is there for whom the game must run.
    fn is_attended(&self) -> bool {
        let Some(state) = self.session.as_ref().map(|session| session.state.borrow()) else { return false };
        match self.services.cvar(self.settings.sleep).int() {
            1 => state.slots.iter().any(Option::is_some),
            2 => state.slots.iter().flatten().any(|client| client.link.is_some()),
            _ => true,
        }
    }

    fn is_asleep(&self) -> bool {
        let services = &self.services;
        services.cvar(services.cvars.dedicated).is_on() && services.now() >= self.awake_until && !self.is_attended()
    }

    fn advance(&mut self) -> Result<(), ServerError> {
        let (step, services) = (self.frame_time(), self.services.clone());
        if self.is_attended() {
            self.stay_awake();
        } else if self.is_asleep() {
            self.last_frame = services.game_time();
        }
        let Some(session) = &mut self.session else { return Ok(()) };
        let humans = session.state.borrow().links().count();
        let paused = services.cvar(services.cvars.pause_wanted).is_on() && humans == 1;
        services.set_cvar(services.cvars.paused, if paused { "1" } else { "0" });

        let now = services.game_time();
        self.last_frame = self.last_frame.max(now.saturating_sub(MAX_CATCH_UP));
        if now < self.last_frame + step {
            return Ok(());
        }
        let timeout = services.cvar(self.settings.timeout).int().max(1);
        session.tend_clients(Duration::from_secs(timeout as u64))?;
        while now >= self.last_frame + step {
            self.last_frame += step;
            self.counters.ticks += 1;
            session.run_frame(step.as_millis() as i32)?;
        }
        session.state.borrow_mut().publish_cvars();
        session.inspect(|state, memory| state.send_snapshots(memory))?;
        session.settle()?;
        self.restart_if_due()
    }
}
