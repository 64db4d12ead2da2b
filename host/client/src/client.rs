//! The client as its owner sees it.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use temblor_abi::entry::{Cgame, Ui};
use temblor_abi::{Buttons, ConnectionState, Key, KeyCatcher};
use temblor_audio::{Audio, Volume};
use temblor_console::Command;
use temblor_net::Datagram;
use temblor_protocol::Snapshot;
use temblor_scene::{Scene, Screenshot};
use temblor_services::Services;
use temblor_text::command::Args;
use temblor_vm::Instance;

use crate::ClientError;
use crate::browser::Browser;
use crate::demos::Start;
use crate::drop_down::DropDown;
use crate::font::Font;
use crate::graphics::GraphicsCvars;
use crate::modules::Shared;
use crate::settings::Settings;
use crate::state::{Link, State};

/// Where a client draws and plays.
pub struct Media {
    /// Its pictures.
    pub scene: Scene,
    /// Its sound.
    pub audio: Audio,
}

/// A client, connected or not. After any error, call [`Client::fail`].
pub struct Client {
    pub(crate) shared: Rc<Shared>,
    /// After one the stock menus stand in, and after two the console does.
    pub(crate) ui_failures: u8,
    pub(crate) outbox: Vec<Datagram>,
    pub(crate) random: fastrand::Rng,
    last_frame: Duration,
}

impl Client {
    /// Declares the client's cvars and commands, which start-up scripts need before there is a window to make a client for.
    pub fn declare(services: &Services) {
        let mut console = services.console();
        Settings::declare(&mut console.cvars);
        GraphicsCvars::declare(&mut console.cvars);
        console.declare(crate::commands::COMMANDS);
        console.declare(crate::input::ACTIONS);
    }

    /// A client with no connection. Its menus start with its first frame.
    pub fn new(services: Rc<Services>, Media { mut scene, audio }: Media) -> Self {
        let settings = Settings::declare(&mut services.console().cvars);
        // The client's numbers are public, and must not give away the server's secrets that come from the same seed.
        let seed =
            Sha256::digest(services.seed.to_le_bytes()).iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        let mut random = fastrand::Rng::with_seed(seed);
        let state = State {
            services: services.clone(),
            settings,
            graphics: GraphicsCvars::declare(&mut services.console().cvars),
            font: Font::register(&mut scene),
            scene,
            audio,
            link: Link::Disconnected,
            input: <_>::default(),
            keyboard: <_>::default(),
            pad_keys: <_>::default(),
            drop_down: DropDown::new(&services),
            chat: <_>::default(),
            level: <_>::default(),
            window: <_>::default(),
            remote_console: <_>::default(),
            browser: Browser::new(&services, random.u32(..)),
            cinema: <_>::default(),
            loads_quietly: false,
            demo_line_until: Duration::ZERO,
        };
        let last_frame = services.now();
        let shared = Shared {
            services,
            state: RefCell::new(state),
            cgame: <_>::default(),
            ui: <_>::default(),
            postponed: <_>::default(),
        };
        Self { shared: Rc::new(shared), ui_failures: 0, outbox: Vec::new(), random, last_frame }
    }

    /// How far the connection has got.
    pub fn stage(&self) -> ConnectionState {
        self.state().link.stage()
    }

    /// The newest snapshot.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.state().link.connection()?.inbox.latest().cloned()
    }

    /// The scene, for its renderer.
    pub fn scene(&self) -> RefMut<'_, Scene> {
        RefMut::map(self.state(), |state| &mut state.scene)
    }

    /// Whether the mouse should be captured, which it is unless the console is open.
    pub fn wants_mouse(&self) -> bool {
        !self.state().keyboard.catcher.contains(KeyCatcher::CONSOLE)
    }

    /// Ends the connection, and shows `error` in the main menu and the console.
    pub fn fail(&mut self, error: impl std::fmt::Display) {
        let mut message = Some(error.to_string());
        while let Some(shown) = message.take() {
            self.shared.services.console().fail(&shown);
            self.show_error(&shown);
            if self.shared.ui.borrow().as_ref().is_some_and(Instance::has_failed) {
                self.ui_failures += 1;
                drop(self.end_ui());
            }
            message = self.disconnect().err().map(|another| another.to_string());
        }
    }

    /// Puts a message in the main menu.
    pub fn show_error(&self, message: &str) {
        let id = self.state().settings.error_message;
        self.shared.services.set_cvar(id, message);
    }

    /// Makes both modules' last calls.
    pub fn shut_down(&mut self) -> Result<(), ClientError> {
        self.disconnect()?;
        self.end_ui()?;
        Ok(self.scene().finish()?)
    }

    /// A key goes down, or repeats. `text` is what it typed.
    pub fn press(&mut self, key: Key, text: &str) -> Result<(), ClientError> {
        // The fonts have one byte for a character.
        let typed = text.chars().filter(|typed| !typed.is_control()).filter_map(|typed| typed.try_into().ok());
        let catcher = self.shared.modules().catcher();
        let pasted = self.state().keyboard.clipboard.clone();
        // Quake III's menus take Ctrl+V as its control character, and then ask for the clipboard.
        let typed = match pasted {
            pasted if pasted.is_empty() => typed.collect(),
            _ if catcher.contains(KeyCatcher::UI) && !catcher.contains(KeyCatcher::CONSOLE) => vec![b'v' & 31],
            pasted => pasted,
        };
        let outcome = self.shared.modules().press(key, &typed);
        self.state().keyboard.clipboard.clear();
        Ok(outcome?)
    }

    /// A key goes up.
    pub fn release(&mut self, key: Key) -> Result<(), ClientError> {
        Ok(self.shared.modules().release(key)?)
    }

    /// Every key goes up, as when the window loses the focus.
    pub fn release_all(&mut self) -> Result<(), ClientError> {
        Ok(self.shared.modules().release_all()?)
    }

    /// The mouse moves right and down by these counts.
    pub fn move_mouse(&mut self, counts: [i32; 2]) -> Result<(), ClientError> {
        Ok(self.shared.modules().move_mouse(counts)?)
    }

    /// Makes this frame's user command, and whatever else the server is due. Send [`Client::outgoing`] before drawing.
    pub fn send_input(&mut self) -> Result<(), ClientError> {
        let (services, state) = (&self.shared.services, &mut *self.shared.state.borrow_mut());
        let (now, catcher) = (services.now(), state.keyboard.catcher);
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let console_only = self.ui_failures > 1 && state.link.stage() == ConnectionState::DISCONNECTED;
        state.keyboard.catcher.set(KeyCatcher::CONSOLE, console_only || catcher.contains(KeyCatcher::CONSOLE));
        state.drop_down.slide(
            if console_only {
                1.0
            } else if catcher.contains(KeyCatcher::CONSOLE) {
                0.5
            } else {
                0.0
            },
            elapsed,
        );

        let paused = services.cvar(services.cvars.paused).is_on();

        let (game_time, nudge) = (services.game_time().as_millis(), services.cvar(state.settings.time_nudge).int());
        let begins = state.link.connection_mut().is_some_and(|link| link.follow_server(game_time as i32, nudge));
        let is_recording = state.link.connection().is_some_and(|connection| connection.recorder.is_some());
        if begins && !is_recording && services.cvar(state.settings.auto_record).is_on() {
            state.start_recording(None, Start::Automatic).unwrap_or_else(|error| log::warn!("{error}"));
        }
        let is_playing = state.link.stage() >= ConnectionState::PRIMED && !paused;
        if let Some(connection) = state.link.connection_mut().filter(|_| is_playing) {
            let mut cmd = state.input.command(connection.time, elapsed, &services.console().cvars, &state.settings);
            cmd.buttons.set(Buttons::ANY, catcher.is_empty() && !state.keyboard.down.is_empty());
            cmd.buttons |= if catcher.is_empty() { Buttons::empty() } else { Buttons::TALK };
            connection.user_cmds.push(cmd);
        }
        state.input.discard();
        state.transmit(&mut self.outbox)
    }

    /// Draws the screen and updates the sound.
    pub fn present(&mut self) -> Result<(), ClientError> {
        self.prepare_frame()?;
        Ok(self.scene().end_frame(self.shared.services.milliseconds()).map(drop)?)
    }

    /// The same, and waits for the picture.
    pub fn present_for_picture(&mut self) -> Result<Screenshot, ClientError> {
        self.prepare_frame()?;
        Ok(self.scene().end_frame_with_screenshot(self.shared.services.milliseconds())?)
    }

    fn prepare_frame(&mut self) -> Result<(), ClientError> {
        self.catch_up_with_window()?;
        self.ensure_ui()?;
        let mut modules = self.shared.modules();
        modules.deliver_postponed()?;
        modules.draw_screen()?;
        let State { audio, services, settings, .. } = &mut *self.state();
        let [master, music] = [settings.volume, settings.music_volume].map(|id| services.cvar(id).float());
        audio.update(services.now(), Volume { master, music });
        Ok(())
    }

    /// A checksum of what the player has and does.
    pub fn checksum(&self) -> u32 {
        let state = self.state();
        let mut sum = crc32fast::Hasher::new_with_initial(state.link.stage().0.cast_unsigned());
        if let Some(connection) = state.link.connection() {
            sum.update(&connection.time.to_le_bytes());
            sum.update(bytemuck::bytes_of(
                &connection.user_cmds.get(connection.user_cmds.latest()).unwrap_or_default(),
            ));
            connection.inbox.latest().into_iter().for_each(|snapshot| sum.update(bytemuck::bytes_of(&snapshot.player)));
        }
        sum.finalize()
    }

    /// Offers cgame a command that the engine does not know, and says whether it took it.
    pub fn offer_to_cgame(&mut self, command: &Command) -> Result<bool, ClientError> {
        self.shared.services.set_current_command(command.args.clone());
        Ok(self.shared.modules().cgame(Cgame::ConsoleCommand, &[])? != 0)
    }

    /// The same for the ui.
    pub fn offer_to_ui(&mut self, command: &Command) -> Result<bool, ClientError> {
        self.ensure_ui()?;
        self.shared.services.set_current_command(command.args.clone());
        Ok(self.shared.modules().ui(Ui::ConsoleCommand, &[self.shared.services.milliseconds()])? != 0)
    }

    /// Sends the server a command that nobody here knows, and says whether it went. Key commands never do.
    pub fn forward(&mut self, command: &Command) -> Result<bool, ClientError> {
        let goes = self.state().link.wire().is_some() && !matches!(command.args.name().first(), Some(b'+' | b'-'));
        if goes {
            self.send_for_user(command, &command.args)?;
        }
        Ok(goes)
    }

    /// A config may hold any number of lines that nobody here knows, and they must not overflow the connection.
    pub(crate) fn send_for_user(&self, command: &Command, words: &Args) -> Result<(), ClientError> {
        let has_room = self.state().link.wire().map(|wire| wire.uplink.commands.is_half_empty());
        match has_room {
            Some(true) => self.state().send_command(&words.to_line())?,
            Some(false) => self
                .shared
                .services
                .console()
                .report(command, format!("{:?} is not sent: too many commands at once", words.name())),
            None => self.shared.services.console().report(command, "not connected to a server"),
        }
        Ok(())
    }

    pub(crate) fn state(&self) -> RefMut<'_, State> {
        self.shared.state.borrow_mut()
    }
}

/// Each module's syscalls hold the state that holds the module.
impl Drop for Client {
    fn drop(&mut self) {
        drop((self.shared.cgame.take(), self.shared.ui.take()));
    }
}
