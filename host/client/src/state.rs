//! All that syscalls and input reach. It is never borrowed across a call into a module.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::{Bounds, ConnectionState, Key, KeyCatcher};
use temblor_audio::Audio;
use temblor_protocol::{Configstrings, ProtocolError};
use temblor_scene::Scene;
use temblor_services::{Map, Services};
use temblor_text::number;

use crate::browser::Browser;
use crate::chat::Chat;
use crate::cinema::Cinema;
use crate::connection::Connection;
use crate::drop_down::DropDown;
use crate::font::Font;
use crate::gamepad::PadKeys;
use crate::graphics::GraphicsCvars;
use crate::handshake::Joining;
use crate::input::Input;
use crate::rcon::RemoteConsole;
use crate::resize::WindowKnowledge;
use crate::settings::Settings;
use crate::wire::Wire;

pub(crate) struct State {
    pub(crate) services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) graphics: GraphicsCvars,
    pub(crate) scene: Scene,
    pub(crate) audio: Audio,
    pub(crate) link: Link,
    pub(crate) input: Input,
    pub(crate) keyboard: Keyboard,
    pub(crate) pad_keys: PadKeys,
    pub(crate) font: Font,
    pub(crate) drop_down: DropDown,
    pub(crate) chat: Chat,
    pub(crate) level: LevelData,
    pub(crate) window: WindowKnowledge,
    pub(crate) remote_console: RemoteConsole,
    pub(crate) browser: Browser,
    pub(crate) cinema: Cinema,
    /// Whether cgame's loading screen is left out.
    pub(crate) loads_quietly: bool,
    /// Until when a demo's time is shown.
    pub(crate) demo_line_until: Duration,
}

pub(crate) enum Link {
    Disconnected,
    Joining(Joining),
    Connected(Box<Connection>),
}

#[derive(Default)]
pub(crate) struct Keyboard {
    pub(crate) catcher: KeyCatcher,
    pub(crate) down: BTreeSet<Key>,
    pub(crate) overstrike: bool,
    /// When the menus were last given a press.
    pub(crate) menus_pressed_at: Option<std::time::Duration>,
    /// What the press that is being handled pastes.
    pub(crate) clipboard: Vec<u8>,
}

/// What cgame has loaded.
#[derive(Default)]
pub(crate) struct LevelData {
    pub(crate) map: Option<Rc<Map>>,
    pub(crate) temporary_box: Bounds,
    pub(crate) tokens_taken: usize,
}

impl Link {
    pub(crate) fn stage(&self) -> ConnectionState {
        match self {
            Self::Disconnected => ConnectionState::DISCONNECTED,
            Self::Joining(joining) if joining.handshake.is_challenged() => ConnectionState::CHALLENGING,
            Self::Joining(_) => ConnectionState::CONNECTING,
            Self::Connected(connection) => connection.stage,
        }
    }

    pub(crate) fn connection(&self) -> Option<&Connection> {
        if let Self::Connected(connection) = self { Some(connection) } else { None }
    }

    pub(crate) fn connection_mut(&mut self) -> Option<&mut Connection> {
        if let Self::Connected(connection) = self { Some(connection) } else { None }
    }

    pub(crate) fn is_demo(&self) -> bool {
        self.connection().is_some_and(|connection| connection.wire().is_none())
    }

    pub(crate) fn wire(&mut self) -> Option<&mut Wire> {
        self.connection_mut()?.wire_mut()
    }

    pub(crate) fn configstrings(&self) -> Option<&Configstrings> {
        Some(&self.connection()?.inbox.gamestate.as_ref()?.configstrings)
    }
}

impl State {
    /// Queues a reliable command for the server, if there is one. Only an overflow is worth the connection.
    pub(crate) fn send_command(&mut self, command: &[u8]) -> Result<(), ProtocolError> {
        match self.link.wire().map_or(Ok(()), |wire| wire.uplink.commands.push(command)) {
            Err(error @ ProtocolError::TooLong { .. }) => log::warn!("not sent: {error}"),
            outcome => outcome?,
        }
        Ok(())
    }

    /// Copies the server's system info into cvars, which prediction depends on.
    pub(crate) fn apply_system_info(&mut self) {
        let info = self.info(Configstrings::SYSTEM_INFO);
        let Some(wire) = self.link.wire() else { return };
        wire.uplink.server_id = number::int(info.get("sv_serverid"));
        // A local server's cvars are these very ones, and newer than what it has sent.
        if wire.server.is_local() && self.services.cvar(self.services.cvars.server_running).is_on() {
            return;
        }
        let cvars = &mut self.services.console().cvars;
        // The game's folder has been taken up with the files.
        for (name, value) in info.pairs().filter(|(name, _)| !name.eq_ignore_ascii_case(b"fs_game")) {
            cvars.set_from_server(name, value).unwrap_or_else(|error| log::debug!("{error}"));
        }
        if !cvars[self.services.cvars.cheats].is_on() {
            cvars.reset_cheats();
        }
    }
}
