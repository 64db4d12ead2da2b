//! A server with its console and its network. It owns no loop and no clock.

use std::io::Write;
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Result, bail};
use temblor_abi::ModuleKind;
use temblor_console::{Command, CommandDef, Lane, Origin};
use temblor_net::Side;
use temblor_net::journal::Entry;
use temblor_server_core::{RemoteCommand, Server, ServerError};
use temblor_services::terminal::{self, LogLine};
use temblor_services::{Circumstances, Folders, Part, Services, Setup, StockModules, Wiring};

use crate::operator::Event;

const NO_LEVEL: &str = "no level is running: name a map, as in +map fault";
/// The time between frames while the game stands still.
const DOZE: Duration = Duration::from_secs(1);

const COMMANDS: &[CommandDef<()>] =
    &[CommandDef { usage: "mod reload [MODULE]", help: "Loads the game again.", run: () }];
const GAME: Part = Part::Module(ModuleKind::Game);

pub(crate) struct Dedicated {
    pub(crate) services: Rc<Services>,
    pub(crate) server: Server,
    pub(crate) wiring: Wiring,
    /// Whether a command could still come from standard input or from the network.
    pub(crate) has_console: bool,
    pub(crate) is_listening: bool,
    /// How many errors came before the server was up, and so make its run fail.
    early_failures: usize,
    last_frame: Duration,
    log: Receiver<LogLine>,
}

impl Dedicated {
    pub(crate) fn start(folders: Folders, circumstances: Circumstances, log: Receiver<LogLine>) -> Result<Self> {
        let stock = StockModules { game: temblor_bundle::GAME, ..StockModules::default() };
        let (cache, echo) = (Folders::cache(), terminal::echo);
        let services = Services::new(Setup { folders, circumstances, stock, cache, echo })?;
        if let Some(damaged) = services.files().damage_report() {
            bail!("{damaged}");
        }
        if services.cvar(services.cvars.dedicated).int() != 2 {
            services.set_cvar(services.cvars.dedicated, "1");
        }
        let (server, wiring) = (Server::new(services.clone()), Wiring::new(services.clone(), Side::Server));
        services.console().declare(COMMANDS);
        services.run_startup(&["autoexec.cfg"]);
        let (has_console, is_listening, last_frame) = Default::default();
        Ok(Self { services, server, wiring, has_console, is_listening, early_failures: 0, last_frame, log })
    }

    /// Runs the console's commands for a frame at `now`.
    pub(crate) fn begin_frame(&mut self, now: Duration) -> Result<()> {
        self.services.journal.note(|| Entry::Frame(now));
        self.services.advance(now);
        self.last_frame = now;
        if !self.services.console().is_idle() {
            self.server.stay_awake();
        }
        let is_starting = !self.is_listening || !self.services.console().is_done(Lane::Startup);
        self.execute_commands()?;
        if is_starting {
            self.early_failures = self.services.console().failures();
        }
        let has_rcon = self.is_listening && !self.services.cvar(self.services.cvars.rcon_password).text().is_empty();
        let can_go_on = self.server.is_running() || self.has_console || has_rcon || !self.services.console().is_idle();
        if !can_go_on && !self.services.is_quitting() {
            terminal::verdict(&self.services.console())?;
            bail!(NO_LEVEL);
        }
        Ok(())
    }

    /// Runs the game frames that are due, on the newest input.
    pub(crate) fn end_frame(&mut self) -> Result<()> {
        self.wiring.advance();
        self.receive()?;
        if self.services.changed_parts().contains(&GAME)
            && let Err(error) = self.outlive(Server::reload_game)
        {
            self.services.console().fail(error);
        }
        self.outlive(Server::frame)?;
        self.wiring.send(Side::Server, self.server.outgoing());
        self.services.journal.note(|| Entry::State(self.server.checksum()));
        self.log.try_iter().for_each(|line| self.services.transcribe(&line.text));
        Ok(())
    }

    /// Serves the network between frames.
    pub(crate) fn exchange(&mut self, now: Duration) -> Result<()> {
        self.services.journal.note(|| Entry::Clock(now));
        self.services.set_clock(now);
        self.wiring.network.advance(now);
        self.receive()?;
        self.wiring.send(Side::Server, self.server.outgoing());
        Ok(())
    }

    pub(crate) fn handle(&mut self, event: &Event) {
        self.services.journal.note_input(event);
        match event {
            Event::Line(line) => self.services.console().append(Lane::Typed, Origin::User, line),
            Event::ConsoleClosed => self.has_console = false,
            Event::Stop => self.services.quit(),
            Event::ReopenLogs => self.services.reopen_logs(),
        }
    }

    /// When the next frame is due. A script's `wait` counts frames, whether or not a game is running.
    pub(crate) fn next_frame(&self) -> Duration {
        let pause = if self.services.console().is_idle() { DOZE } else { self.server.frame_time() };
        self.server.next_frame().unwrap_or(self.last_frame + pause)
    }

    /// Says goodbye to clients and masters. A mistyped command of last month does not make a clean stop a failure.
    pub(crate) fn shut_down(mut self) -> Result<()> {
        self.services.journal.note(|| Entry::End);
        let failures = self.services.console().failures();
        self.server.stop("The server has quit.");
        let has_failed = self.early_failures > 0 || self.services.console().failures() > failures;
        self.wiring.network.impair(Side::Server, <_>::default());
        self.wiring.send(Side::Server, self.server.outgoing());
        self.wiring.network.advance(Duration::MAX);
        match self.services.finish_journal()? {
            Some(summary) if self.services.journal.is_replaying() => {
                return Ok(writeln!(std::io::stdout(), "{summary}")?);
            }
            Some(summary) => log::info!("The journal holds {summary}"),
            None => {}
        }
        if has_failed { Err(terminal::AlreadyReported.into()) } else { Ok(()) }
    }

    /// An error after which the level has started again has been logged, and is no more than that.
    fn outlive(&mut self, step: impl FnOnce(&mut Server) -> Result<(), ServerError>) -> Result<(), ServerError> {
        step(&mut self.server).or_else(|error| if self.server.is_running() { Ok(()) } else { Err(error) })
    }

    fn receive(&mut self) -> Result<()> {
        for datagram in self.wiring.receive(Side::Server) {
            self.outlive(|server| server.receive(&datagram))?;
            while let Some(RemoteCommand { peer, line }) = self.server.take_remote_command() {
                self.server.stay_awake();
                self.services.begin_remote_command(Origin::User, &line);
                let outcome = self.execute_commands();
                self.server.answer_remote_command(peer, &self.services.end_remote_command());
                outcome?;
            }
        }
        Ok(())
    }

    fn execute_commands(&mut self) -> Result<()> {
        while let Some(command) = self.services.next_command() {
            match self.execute(&command) {
                Ok(true) => {}
                Ok(false) => self.services.console().take_unclaimed(&command),
                Err(error) if self.server.is_running() || self.is_listening => {
                    self.services.console().fail(command.locate(error));
                }
                Err(error) => bail!(command.locate(error)),
            }
        }
        Ok(())
    }

    /// Says whether anyone took it.
    fn execute(&mut self, command: &Command) -> Result<bool> {
        if CommandDef::find(COMMANDS, command).is_some() {
            let parts = Part::named_by(command).map_err(anyhow::Error::msg)?;
            return Ok(parts.contains(&GAME).then(|| self.server.reload_game()).transpose().map(|_| true)?);
        }
        Ok(self.services.execute(command) || self.server.execute(command)? || self.server.offer_to_game(command)?)
    }
}
