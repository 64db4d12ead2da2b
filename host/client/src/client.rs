//! The client as its owner sees it.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::entry::{Cgame, Ui};
use temblor_abi::limits::MAX_STRING;
use temblor_abi::{Buttons, ConnectionState, Key, KeyCatcher};
use temblor_audio::{Audio, Volume};
use temblor_console::{Command, CvarFlags};
use temblor_net::{Address, Datagram};
use temblor_protocol::{Snapshot, connectionless};
use temblor_scene::Scene;
use temblor_services::Services;
use temblor_services::terminal::printable;
use temblor_text::command::{Args, quoted};
use temblor_text::{Info, text};
use temblor_vm::Instance;

use crate::ClientError;
use crate::demos::Start;
use crate::drop_down::DropDown;
use crate::font::Font;
use crate::graphics::GraphicsCvars;
use crate::handshake::Handshake;
use crate::modules::Shared;
use crate::settings::Settings;
use crate::state::{Link, State};

/// Room that a userinfo leaves for the handshake's keys and the server's `ip`.
const USERINFO_MARGIN: usize = 128;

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
    outbox: Vec<Datagram>,
    random: fastrand::Rng,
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
    pub fn new(services: Rc<Services>, Media { mut scene, audio }: Media, seed: u64) -> Self {
        let settings = Settings::declare(&mut services.console().cvars);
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
        };
        let last_frame = services.now();
        let shared = Shared {
            services,
            state: RefCell::new(state),
            cgame: <_>::default(),
            ui: <_>::default(),
            postponed: <_>::default(),
        };
        Self {
            shared: Rc::new(shared),
            ui_failures: 0,
            outbox: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
            last_frame,
        }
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

    /// Leaves any server, and starts to join this one.
    pub fn connect(&mut self, server: Address) -> Result<(), ClientError> {
        self.disconnect()?;
        self.shared.state.borrow_mut().link = Link::Joining(Handshake::new(server, &mut self.random));
        Ok(())
    }

    /// Leaves the server, and goes back to the main menu.
    pub fn disconnect(&mut self) -> Result<(), ClientError> {
        let ended = self.end_cgame();
        let link = std::mem::replace(&mut self.state().link, Link::Disconnected);
        let services = &self.shared.services;
        if link.is_demo() {
            services.set_cvar(self.state().settings.demo, "");
            services.set_cvar(services.cvars.cheats, "0");
            services.console().cvars.reset_cheats();
        }
        if let Link::Connected(connection) = link {
            connection.say_farewell(services.now(), &mut self.outbox);
            services.set_cvar(services.cvars.pause_wanted, "0");
        }
        Ok(ended.and(self.close_menus())?)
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
        let typed: Vec<u8> =
            text.chars().filter(|typed| !typed.is_control()).filter_map(|typed| typed.try_into().ok()).collect();
        Ok(self.shared.modules().press(key, &typed)?)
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

    /// Takes a datagram. A gamestate in it loads its level before this returns.
    pub fn receive(&mut self, datagram: &Datagram) -> Result<(), ClientError> {
        let mut state = self.state();
        match (&mut state.link, connectionless::parse(&datagram.bytes)) {
            (Link::Joining(handshake), Some(packet)) if handshake.server == datagram.peer => {
                if let Some(connection) = handshake.receive(packet)? {
                    state.link = Link::Connected(Box::new(connection));
                }
            }
            (Link::Connected(connection), None) => {
                let received = connection.receive(datagram, self.shared.services.now())?;
                drop(state);
                // Waiting for cgame to fetch this would hang a client that has none yet, or is paused.
                if let Some(farewell) =
                    received.commands.iter().map(Args::parse).find(|command| command.name() == "disconnect")
                {
                    return Err(ClientError::Dropped(printable(farewell.word(1))));
                } else if received.gamestate {
                    self.load_level()?;
                }
            }
            _ => {}
        }
        Ok(())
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
        if state.link.connection().is_some() && !paused && services.console().cvars.take_changed(CvarFlags::USER_INFO) {
            state.send_command(&text!("userinfo ", quoted(userinfo(services))))?;
        }
        let (game_time, nudge) = (services.game_time().as_millis(), services.cvar(state.settings.time_nudge).int());
        let begins = state.link.connection_mut().is_some_and(|link| link.follow_server(game_time as i32, nudge));
        let is_recording = state.link.connection().is_some_and(|connection| connection.recorder.is_some());
        if begins && !is_recording && services.cvar(state.settings.auto_record).is_on() {
            state.start_recording(None, Start::Automatic).unwrap_or_else(|error| log::warn!("{error}"));
        }
        match &mut state.link {
            Link::Disconnected => {}
            Link::Joining(handshake) => self.outbox.extend(handshake.request(now, || userinfo(services))),
            Link::Connected(connection) => {
                if connection.stage >= ConnectionState::PRIMED && !paused {
                    let mut cmd =
                        state.input.command(connection.time, elapsed, &services.console().cvars, &state.settings);
                    cmd.buttons.set(Buttons::ANY, catcher.is_empty() && !state.keyboard.down.is_empty());
                    cmd.buttons |= if catcher.is_empty() { Buttons::empty() } else { Buttons::TALK };
                    connection.user_cmds.push(cmd);
                }
                connection.transmit(now, &mut self.outbox)?;
            }
        }
        state.input.discard();
        Ok(())
    }

    /// Draws the screen and updates the sound.
    pub fn present(&mut self) -> Result<(), ClientError> {
        self.catch_up_with_window()?;
        self.ensure_ui()?;
        let mut modules = self.shared.modules();
        modules.deliver_postponed()?;
        modules.draw_screen()?;
        let State { audio, scene, services, settings, .. } = &mut *self.state();
        let [master, music] = [settings.volume, settings.music_volume].map(|id| services.cvar(id).float());
        audio.update(services.now(), Volume { master, music });
        scene.end_frame(services.milliseconds())?;
        Ok(())
    }

    /// The datagrams that are waiting to be sent.
    pub fn outgoing(&mut self) -> Vec<Datagram> {
        std::mem::take(&mut self.outbox)
    }

    /// Offers cgame a command that the engine does not know, and says whether it took it.
    pub fn offer_to_cgame(&mut self, command: &Command) -> Result<bool, ClientError> {
        self.shared.services.set_current_command(command.args.clone());
        Ok(self.shared.modules().cgame(Cgame::ConsoleCommand, &[])? != 0)
    }

    /// The same for the ui.
    pub fn offer_to_ui(&mut self, command: &Command) -> Result<bool, ClientError> {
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
        let has_room = self.state().link.wire().map(|wire| wire.commands.is_half_empty());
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

/// The userinfo as it is now, which is thereby no longer news.
fn userinfo(services: &Services) -> Info {
    let cvars = &mut services.console().cvars;
    cvars.take_changed(CvarFlags::USER_INFO);
    let (mut userinfo, left_out) = cvars.info_string(CvarFlags::USER_INFO, MAX_STRING - USERINFO_MARGIN);
    left_out.iter().for_each(|name| log::warn!("{name} does not fit in the userinfo, and is left out"));
    // In team games OpenArena's servers read these instead.
    for (key, usual) in [("team_model", "model"), ("team_headmodel", "headmodel")] {
        let value = userinfo.get(usual).to_owned();
        if userinfo.get(key).is_empty()
            && userinfo.as_bstr().len() + key.len() + value.len() + 2 < MAX_STRING - USERINFO_MARGIN
        {
            drop(userinfo.set(key, value));
        }
    }
    userinfo
}
