//! The client's module, which predicts the player and presents the match.

mod collision;
mod connection;
mod presentation;

use std::cell::Cell;

use temblor_abi::entry::Cgame as Command;
use temblor_abi::syscall::Render;
use temblor_abi::{ClientId, Key, ModuleKind};
use temblor_text::command::Args;

use crate::call::call;
use crate::export::{Entry, Slot, report_panics};

pub use collision::Shape;
pub use presentation::Light;

/// Marks cgame's [`Host`].
pub enum CgameSide {}

impl crate::Side for CgameSide {
    const KIND: ModuleKind = ModuleKind::Cgame;
}

impl crate::ClientSide for CgameSide {}

/// The engine, as cgame sees it.
pub type Host = crate::Host<CgameSide>;

/// Where in the server's streams this instance begins.
#[derive(Clone, Copy, Debug)]
pub struct Joined {
    /// Snapshots after this number are to be fetched.
    pub last_snapshot: i32,
    /// Server commands after this number are to be fetched.
    pub last_command: i32,
    /// The player's own slot.
    pub client: ClientId,
}

/// The moment to draw.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The client's estimate of the server's time, which never decreases.
    pub server_time: i32,
    /// Whether a demo is playing, so that there is nothing to predict.
    pub demo: bool,
}

/// A cgame module. Each level has a fresh instance.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Cgame: Sized + 'static {
    /// Loads the level. [`Host::show_loading_screen`] shows how far that has got.
    fn init(host: &Host, joined: Joined) -> Self;

    /// Draws one screen. The first few come before any snapshot.
    fn draw(&mut self, host: &Host, frame: Frame);

    /// The last call.
    fn shutdown(&mut self, host: &Host) {}

    /// A console line that the engine does not know. Answers whether cgame does.
    fn console_command(&mut self, host: &Host, command: &Args) -> bool {
        false
    }

    /// The player under the crosshair, for a private message.
    fn crosshair_player(&self) -> Option<ClientId> {
        None
    }

    /// The player who last hurt this one, likewise.
    fn last_attacker(&self) -> Option<ClientId> {
        None
    }

    /// A key, while cgame catches them.
    fn key(&mut self, host: &Host, key: Key, down: bool) {}

    /// Mouse motion, while cgame catches keys.
    fn mouse(&mut self, host: &Host, dx: i32, dy: i32) {}

    /// Escape took cgame's key catcher away.
    fn catcher_lost(&mut self, host: &Host) {}
}

type Draw = Box<dyn FnOnce(&Host)>;

thread_local! {
    /// What to draw when the host calls back in the middle of loading.
    static LOADING_SCREEN: Cell<Option<Draw>> = const { Cell::new(None) };
}

impl Host {
    /// Shows one screen now, drawn by `draw`. The module is busy meanwhile, so `draw` owns what it needs.
    pub fn show_loading_screen(&self, draw: impl FnOnce(&Host) + 'static) {
        LOADING_SCREEN.set(Some(Box::new(draw)));
        call!(self, Render::UpdateScreen);
        LOADING_SCREEN.set(None);
    }
}

#[doc(hidden)]
pub fn dispatch<T: Cgame>(slot: &Slot<T>, entry: Entry) -> i32 {
    slot.enter(entry, |cgame, entry| run(cgame, entry).unwrap_or(0)).unwrap_or_else(|| {
        match Command::from_number(entry.0) {
            Some(Command::KeyEvent) => slot.postpone(entry),
            Some(Command::DrawActiveFrame) => LOADING_SCREEN.take().map_or((), |draw| draw(&Host::NEW)),
            _ => {}
        }
        0
    })
}

fn run<T: Cgame>(cgame: &mut Option<T>, (command, [a, b, c]): Entry) -> Option<i32> {
    let host = &Host::NEW;
    match Command::from_number(command)? {
        Command::Init => {
            report_panics::<CgameSide>();
            *cgame = Some(T::init(host, Joined { last_snapshot: a, last_command: b, client: ClientId::new(c)? }));
        }
        Command::Shutdown => cgame.take()?.shutdown(host),
        Command::ConsoleCommand => return Some(cgame.as_mut()?.console_command(host, &host.current_command()).into()),
        Command::DrawActiveFrame => cgame.as_mut()?.draw(host, Frame { server_time: a, demo: c != 0 }),
        Command::CrosshairPlayer => return Some(cgame.as_ref()?.crosshair_player().map_or(-1, ClientId::number)),
        Command::LastAttacker => return Some(cgame.as_ref()?.last_attacker().map_or(-1, ClientId::number)),
        Command::KeyEvent => cgame.as_mut()?.key(host, Key::new(a)?, b != 0),
        Command::MouseEvent => cgame.as_mut()?.mouse(host, a, b),
        Command::EventHandling => cgame.as_mut()?.catcher_lost(host),
    }
    None
}
