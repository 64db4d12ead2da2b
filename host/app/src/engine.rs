//! A client and its local server, joined by a loopback link. It owns no loop, window or clock.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Result, anyhow};
use temblor_abi::ConnectionState;
use temblor_audio::{Audio, Mixer, Tape};
use temblor_client::{Client, ClientError, Media};
use temblor_console::{Command, CommandDef, Lane, Scrollback};
use temblor_net::Side;
use temblor_net::journal::Entry;
use temblor_scene::{Output, Screenshot};
use temblor_server_core::{Server, ServerError};
use temblor_services::terminal::{AlreadyReported, LogLine, verdict};
use temblor_services::{CONFIG_FILE, Services, Wiring};

use crate::Launch;
use crate::commands::COMMANDS;
use crate::launch::Purpose;
use crate::renderers::Renderers;
use crate::settings::Settings;
use crate::timing::{Stopwatch, Timing};

/// How long a changed setting may go unsaved, so that a held key does not write a file each frame.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// The running game.
pub struct Engine {
    /// The console and the files.
    pub services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) client: Client,
    pub(crate) server: Server,
    pub(crate) renderers: Renderers,
    pub(crate) stopwatch: Option<Stopwatch>,
    pub(crate) timing: Option<Timing>,
    /// How long a frame waits for the renderer before it is dropped, outside a timedemo.
    pub patience: Option<Duration>,
    pub(crate) purpose: Purpose,
    /// Whether each frame is waited for, and left in `picture`.
    pub(crate) wants_pictures: bool,
    pub(crate) picture: Option<Screenshot>,
    tape: Option<Tape>,
    pub(crate) wiring: Wiring,
    /// Whether the local server's port is open.
    pub(crate) is_hosting: bool,
    log: Option<Receiver<LogLine>>,
    next_save: Duration,
    /// Whether the last save failed, and so is to be tried again.
    is_unsaved: bool,
    signalled: Arc<AtomicBool>,
}

/// How a run went.
pub struct Report {
    /// An error if the console has shown one, which fails a run that nobody watches.
    pub verdict: Result<(), AlreadyReported>,
    /// The last timedemo's result.
    pub timing: Option<Timing>,
    /// How the journal ended, if there was one.
    pub journal: Option<String>,
}

/// What stopped a step of a frame.
#[derive(Debug)]
pub(crate) enum Failure {
    Client(ClientError),
    Server(ServerError),
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        Self::Client(error)
    }
}

impl From<ServerError> for Failure {
    fn from(error: ServerError) -> Self {
        Self::Server(error)
    }
}

impl Engine {
    /// Starts the renderer, and gives the mixer unless it plays into a file. Dropping it makes the game silent.
    pub fn new(launch: Launch, output: Box<dyn Output>) -> Result<(Self, Option<Mixer>)> {
        let Launch { services, server, settings, catalog, renderer, log, purpose, sound_file, signalled } = launch;
        let threads = services.cvar(settings.threads).is_on();
        let without = services.cvar(settings.without).text().to_string().parse();
        let without = without.map_err(|error| anyhow!("r_without: {error}"))?;
        let drawing = temblor_scene::Settings { threads, without, ..<_>::default() };
        let patience = drawing.patience;
        let (renderers, scene) = Renderers::start(catalog, renderer, &services, output, drawing)?;
        renderers.publish(&scene, &services, settings);
        let (audio, mixer) = Audio::new(services.files());
        let client = Client::new(services.clone(), Media { scene, audio });

        let (tape, mixer) = match sound_file {
            Some(file) => {
                temblor_files::set_aside(&file)?;
                (Some(Tape::create(&file, mixer)?), None)
            }
            None => (None, Some(mixer)),
        };
        let engine = Self {
            wiring: Wiring::new(services.clone(), Side::Client),
            is_hosting: false,
            wants_pictures: false,
            picture: None,
            services,
            settings,
            client,
            server,
            renderers,
            stopwatch: None,
            timing: None,
            patience,
            purpose,
            tape,
            log,
            next_save: Duration::ZERO,
            is_unsaved: false,
            signalled,
        };
        engine.report_damaged_files();
        Ok((engine, mixer))
    }

    pub(crate) fn report_damaged_files(&self) {
        if let Some(report) = self.services.files().damage_report() {
            self.services.console().fail(&report);
            self.client.show_error(&report);
        }
    }

    /// The client, to look at.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Whether the player has yet to enter a server's level, or a demo's.
    pub fn is_loading(&self) -> bool {
        let entered = self.client.stage() == ConnectionState::ACTIVE;
        self.server.is_running() && (!entered || self.server.is_awaiting_local_player())
            || !entered && self.client.stage() != ConnectionState::DISCONNECTED
    }

    /// Whether the command line has commands left, or is waiting for a level.
    pub fn is_scripted(&self) -> bool {
        self.is_loading() || !self.services.console().is_done(Lane::Startup)
    }

    /// Gives the client some input, of which a journal knows nothing.
    pub fn input(&mut self, event: impl FnOnce(&mut Client) -> Result<(), ClientError>) -> Result<()> {
        self.step(|engine| Ok(event(&mut engine.client)?))
    }

    /// One frame at `now`, the time since the program started. It is an error only when no renderer is left or the
    /// sound file cannot be written: any other failure ends the match and shows in the menu.
    pub fn frame(&mut self, now: Duration) -> Result<()> {
        if self.signalled.load(Ordering::Relaxed) {
            self.deliver(crate::input::Input::Quit)?;
        }
        self.services.journal.note(|| Entry::Frame(now));
        self.services.advance(now);
        self.tape.iter_mut().try_for_each(|tape| tape.advance(now))?;
        self.execute_commands()?;
        self.step(Self::follow_demo)?;
        if self.purpose == Purpose::Timedemo && !self.is_scripted() && !self.client.is_playing_demo() {
            self.services.quit();
        }
        if self.services.is_quitting() {
            return Ok(());
        }
        self.follow_mod_files()?;
        self.follow_hosting();
        self.wiring.advance();
        self.step(|engine| Ok(engine.server.frame()?))?;
        self.step(Self::exchange)?;
        self.step(|engine| Ok(engine.client.send_input()?))?;
        self.step(Self::exchange)?;

        self.execute_remote_commands()?;
        self.services.journal.note(|| Entry::State(self.server.checksum() ^ self.client.checksum()));

        self.show_log();
        if self.renderers.follow_files(&mut self.client.scene(), &self.services) {
            self.renderers.publish(&self.client.scene(), &self.services, self.settings);
        }
        let glow = |color: i32| [1, 2, 4, 0].map(|bit| if color & bit == 0 { 0 } else { 110 });
        let polygons = self.server.debug_polygons().into_iter();
        self.client.scene().set_markers(polygons.map(|polygon| (glow(polygon.color), polygon.corners)));
        let timed = self.client.is_timing_demo();
        self.client.scene().settings.vsync = !timed && self.services.cvar(self.settings.vsync).is_on();
        self.client.scene().settings.patience = self.patience.filter(|_| !timed);
        self.step(|engine| match engine.wants_pictures {
            true => Ok(engine.client.present_for_picture().map(|picture| engine.picture = Some(picture))?),
            false => Ok(engine.client.present()?),
        })?;
        if now >= self.next_save {
            self.next_save = now + SAVE_INTERVAL;
            self.save_config();
        }
        Ok(())
    }

    /// A player in mid-match can do nothing about a flaw in somebody's skin, so that is for the console alone.
    fn show_log(&self) {
        for LogLine { source, text } in self.log.iter().flat_map(Receiver::try_iter) {
            let is_about_content = source.starts_with("temblor_scene::assets");
            let show = if is_about_content { Scrollback::push_quietly } else { Scrollback::push };
            show(&mut self.services.console().scrollback, text.as_bytes());
            self.services.transcribe(&text);
        }
    }

    /// Ends the match and saves the settings.
    pub fn shut_down(mut self) -> Result<Report> {
        self.services.journal.note(|| Entry::End);
        let ended = self.client.shut_down();
        self.server.stop("The server has quit.");
        self.wiring.network.impair(Side::Client, <_>::default());
        self.wiring.send(Side::Client, self.client.outgoing());
        self.wiring.send(Side::Server, self.server.outgoing());
        self.wiring.network.advance(Duration::MAX);
        self.save_config();
        self.tape.take().map(Tape::finish).transpose()?;
        ended?;
        let journal = self.services.finish_journal()?;
        Ok(Report { verdict: verdict(&self.services.console()), timing: self.timing, journal })
    }

    /// Ends the match or the demo.
    pub(crate) fn leave(&mut self) -> Result<(), Failure> {
        let left = self.client.disconnect();
        self.server.stop("The server has quit.");
        Ok(left?)
    }

    /// Says why a command did nothing, in the menu too if that is where it came from.
    pub(crate) fn fail_command(&self, command: &Command, error: impl std::fmt::Display) {
        if self.client.stage() == ConnectionState::DISCONNECTED {
            self.client.show_error(&error.to_string());
        }
        self.services.console().fail(command.locate(error));
    }

    pub(crate) fn save_config(&mut self) {
        let has_changed = self.services.console().take_config_changed();
        if self.purpose != Purpose::Play || !(has_changed || self.is_unsaved) {
            return;
        }
        let failure = self.services.save_config(CONFIG_FILE.as_bytes()).err();
        self.is_unsaved = failure.is_some();
        if let Some(error) = failure.filter(|_| has_changed) {
            log::warn!("{error}");
        }
    }

    pub(crate) fn step(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Result<()> {
        let message = match step(self) {
            Ok(()) => return Ok(()),
            Err(Failure::Client(ClientError::Renderer(error))) => {
                self.renderers.stand_in(&mut self.client.scene(), error, &self.services)?;
                self.renderers.publish(&self.client.scene(), &self.services, self.settings);
                return Ok(());
            }
            Err(Failure::Client(ClientError::Module(error))) => {
                self.services.note_crash(&error);
                error.to_string()
            }
            Err(Failure::Client(error)) => error.to_string(),
            Err(Failure::Server(error)) => error.to_string(),
        };
        self.client.fail(&message);
        self.server.stop(&message);
        Ok(())
    }

    pub(crate) fn execute_commands(&mut self) -> Result<()> {
        loop {
            // What follows `+map` on the command line is meant for the match, and its `wait` for the match's frames.
            if self.is_loading() {
                self.services.console().hold(Lane::Startup);
            }
            let Some(command) = self.services.next_command() else { return Ok(()) };
            self.step(|engine| engine.execute(&command))?;
        }
    }

    /// Gives a command to its first taker: the engine, cgame, the game, the ui, and last the server's game.
    fn execute(&mut self, command: &Command) -> Result<(), Failure> {
        if let Some(row) = CommandDef::find(COMMANDS, command) {
            return (row.run)(self, command);
        }
        let taken = self.services.execute(command)
            || self.client.execute(command)?
            || self.execute_on_server(command)?
            || self.client.offer_to_cgame(command)?
            || self.server.offer_to_game(command)?
            || self.client.offer_to_ui(command)?
            || self.client.forward(command)?;
        if !taken && !command.args.name().starts_with(b"-") {
            self.services.console().take_unclaimed(command);
        }
        Ok(())
    }

    /// The local player follows the local server into a match and out of it.
    fn execute_on_server(&mut self, command: &Command) -> Result<bool, Failure> {
        let was_running = self.server.is_running();
        match (self.server.execute(command), self.server.is_running()) {
            (Ok(true), true) if !was_running => self.client.connect_locally()?,
            (Ok(true), false) if was_running => self.client.disconnect()?,
            (Ok(taken), _) => return Ok(taken),
            (Err(error @ (ServerError::Load(_) | ServerError::Game(_))), false) => {
                return Err(error.into());
            }
            (Err(error), _) => self.services.console().fail(command.locate(error)),
        }
        Ok(true)
    }
}
