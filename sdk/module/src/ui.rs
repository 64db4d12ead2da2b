//! The menus' module.

mod servers;

use temblor_abi::entry::{Menu, UI_API_VERSIONS, Ui as Command};
use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_abi::syscall::{Connection, Desktop, Keys};
use temblor_abi::{Key, ModuleKind, UiClientState};
use temblor_text::BString;
use temblor_text::command::Args;

use crate::call::{Text, call, fetch, fetch_text};
use crate::export::{Entry, Slot, report_panics};

pub use self::servers::{ServerPlayer, ServerStatus};

/// Marks the ui's [`Host`].
pub enum UiSide {}

impl crate::Side for UiSide {
    const KIND: ModuleKind = ModuleKind::Ui;
}

impl crate::ClientSide for UiSide {}

/// The engine, as the ui sees it.
pub type Host = crate::Host<UiSide>;

/// A ui module. There is a fresh instance at start-up and at each level load.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Ui: Sized + 'static {
    /// Registers what the menus need.
    fn init(host: &Host) -> Self;

    /// Opens a menu, or closes them all. The module sets or clears `KeyCatcher::UI` to match.
    fn set_menu(&mut self, host: &Host, menu: Menu);

    /// Draws the open menu, if any. `now` is the host's clock.
    fn draw(&mut self, host: &Host, now: i32);

    /// Whether the open menu hides the game, which is then not drawn.
    fn is_fullscreen(&self) -> bool;

    /// Draws the progress of a connection; with `overlay`, on top of cgame's loading screen.
    fn draw_connect_screen(&mut self, host: &Host, overlay: bool) {}

    /// A key, by position. Presses repeat while it is held.
    fn key(&mut self, host: &Host, key: Key, down: bool) {}

    /// Typed text, after the key that made it. Backspace is 8.
    fn character(&mut self, host: &Host, character: u8) {}

    /// Mouse motion, in counts. The module keeps and draws its own cursor.
    fn mouse(&mut self, host: &Host, dx: i32, dy: i32) {}

    /// A console line that the engine does not know. Answers whether the ui does.
    fn console_command(&mut self, host: &Host, command: &Args) -> bool {
        false
    }

    /// The last call.
    fn shutdown(&mut self, host: &Host) {}
}

impl Host {
    /// The state of the connection.
    pub fn client_state(&self) -> UiClientState {
        fetch(|state| call!(self, Connection::GetClientState, state))
    }

    /// The client's copy of a configstring.
    pub fn configstring(&self, index: usize) -> BString {
        fetch_text::<MAX_BIG_STRING>(|buffer, size| call!(self, Connection::GetConfigstring, index, buffer, size))
    }

    /// The command that a key runs.
    pub fn binding(&self, key: Key) -> BString {
        fetch_text::<MAX_STRING>(|buffer, size| call!(self, Keys::GetBinding, key, buffer, size))
    }

    /// Binds a key. An empty command unbinds it.
    pub fn bind(&self, key: Key, command: impl AsRef<[u8]>) {
        call!(self, Keys::SetBinding, key, &Text::new(command));
    }

    /// The names in a folder of the search path that end in `suffix`. The suffix `/` lists folders.
    pub fn list_files(&self, folder: impl AsRef<[u8]>, suffix: impl AsRef<[u8]>) -> Vec<BString> {
        self.list(folder.as_ref(), suffix.as_ref())
    }

    /// What the player is pasting. It is empty at any other time.
    pub fn clipboard(&self) -> BString {
        fetch_text::<MAX_STRING>(|buffer, size| call!(self, Desktop::GetClipboard, buffer, size))
    }

    /// The mods that are installed, by folder.
    pub fn list_mods(&self) -> Vec<InstalledMod> {
        let strings = self.list_in_parts(b"$modlist", b"", 2);
        strings.as_chunks().0.iter().cloned().map(|[folder, title]| InstalledMod { folder, title }).collect()
    }
}

/// A game that `game_restart` can change to.
#[derive(Clone, Debug)]
pub struct InstalledMod {
    /// What that command takes.
    pub folder: BString,
    /// The first line of its `description.txt`, or else its folder.
    pub title: BString,
}

#[doc(hidden)]
pub fn dispatch<T: Ui>(slot: &Slot<T>, entry: Entry) -> i32 {
    slot.enter(entry, |ui, entry| run(ui, entry).unwrap_or(0)).unwrap_or_else(|| {
        if entry.0 == Command::KeyEvent as i32 {
            slot.postpone(entry);
        }
        0
    })
}

fn run<T: Ui>(ui: &mut Option<T>, (command, [a, b, _]): Entry) -> Option<i32> {
    let host = &Host::NEW;
    match Command::from_number(command)? {
        Command::GetApiVersion => return Some(UI_API_VERSIONS[0]),
        Command::Init => {
            report_panics::<UiSide>();
            *ui = Some(T::init(host));
        }
        Command::Shutdown => ui.take()?.shutdown(host),
        Command::KeyEvent if a & Key::CHARACTER_FLAG != 0 => ui.as_mut()?.character(host, a as u8),
        Command::KeyEvent => ui.as_mut()?.key(host, Key::new(a)?, b != 0),
        Command::MouseEvent => ui.as_mut()?.mouse(host, a, b),
        Command::Refresh => ui.as_mut()?.draw(host, a),
        Command::IsFullscreen => return Some(ui.as_ref()?.is_fullscreen().into()),
        Command::SetActiveMenu => ui.as_mut()?.set_menu(host, Menu::from_number(a)?),
        Command::ConsoleCommand => return Some(ui.as_mut()?.console_command(host, &host.current_command()).into()),
        Command::DrawConnectScreen => ui.as_mut()?.draw_connect_screen(host, a != 0),
        Command::HasUniqueCdKey => {}
    }
    None
}
