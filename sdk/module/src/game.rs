//! The server's module, which holds the rules.

mod entities;
mod server;

use temblor_abi::entry::Game as Command;
use temblor_abi::{ClientId, ModuleKind, UserCmd};
use temblor_text::BString;
use temblor_text::command::Args;

use crate::call::{Text, Word};
use crate::export::{Entry, Slot, report_panics};

pub use entities::Entities;
pub use server::PolygonId;

/// Marks the game's [`Host`].
pub enum GameSide {}

impl crate::Side for GameSide {
    const KIND: ModuleKind = ModuleKind::Game;
}

/// The engine, as the game sees it.
pub type Host = crate::Host<GameSide>;

/// How a level begins.
#[derive(Clone, Copy, Debug)]
pub struct LevelStart {
    /// The level time, in milliseconds.
    pub time: i32,
    /// Take all randomness from this, and a run can be repeated.
    pub seed: u32,
    /// Whether this is a `map_restart`, which keeps the configstrings.
    pub restart: bool,
}

/// How a client comes to connect.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// False for one that is carried over from the last level.
    pub first_time: bool,
    /// Whether it is a bot.
    pub bot: bool,
}

/// A game module. Each level, and each restart of one, has a fresh instance: only cvars, files and userinfo outlive it.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Game: Sized + 'static {
    /// Spawns the level, from [`Host::entity_token`].
    fn init(host: &Host, entities: Entities, start: LevelStart) -> Self;

    /// Advances the world to `now`, every 1000 / `sv_fps` milliseconds.
    fn frame(&mut self, host: &Host, now: i32);

    /// The last call.
    fn shutdown(&mut self, host: &Host, restart: bool) {}

    /// Accepts a client, or refuses it with a reason. Its userinfo can be read.
    fn client_connect(&mut self, host: &Host, client: ClientId, arrival: Arrival) -> Result<(), BString> {
        Ok(())
    }

    /// The client has loaded the level and sent its first user command.
    fn client_begin(&mut self, host: &Host, client: ClientId) {}

    /// The client sent new userinfo.
    fn client_userinfo_changed(&mut self, host: &Host, client: ClientId) {}

    /// The client has left. If the game itself dropped it, this comes after the call in which it did.
    fn client_disconnect(&mut self, host: &Host, client: ClientId) {}

    /// A reliable command that the engine does not know.
    fn client_command(&mut self, host: &Host, client: ClientId, command: &Args) {}

    /// A new user command, as it arrives between frames.
    fn client_think(&mut self, host: &Host, client: ClientId, cmd: UserCmd) {}

    /// A console line that the engine does not know. Answers whether the game does.
    fn console_command(&mut self, host: &Host, command: &Args) -> bool {
        false
    }
}

#[doc(hidden)]
pub fn dispatch<T: Game>(slot: &Slot<T>, entry: Entry) -> i32 {
    slot.enter(entry, |game, entry| run(slot, game, entry).unwrap_or(0)).unwrap_or_else(|| {
        if entry.0 == Command::ClientDisconnect as i32 {
            slot.postpone(entry);
        }
        0
    })
}

fn run<T: Game>(slot: &Slot<T>, game: &mut Option<T>, (command, [a, b, c]): Entry) -> Option<i32> {
    let (host, client) = (&Host::NEW, ClientId::new(a));
    match Command::from_number(command)? {
        Command::Init => {
            report_panics::<GameSide>();
            let start = LevelStart { time: a, seed: b.cast_unsigned(), restart: c != 0 };
            *game = Some(T::init(host, Entities::share(), start));
        }
        Command::Shutdown => game.take()?.shutdown(host, a != 0),
        Command::ClientConnect => {
            let arrival = Arrival { first_time: b != 0, bot: c != 0 };
            let refusal = game.as_mut()?.client_connect(host, client?, arrival).err()?;
            slot.answer.replace(Text::new(refusal));
            return Some((&*slot.answer.borrow()).word());
        }
        Command::ClientBegin => game.as_mut()?.client_begin(host, client?),
        Command::ClientUserinfoChanged => game.as_mut()?.client_userinfo_changed(host, client?),
        Command::ClientDisconnect => game.as_mut()?.client_disconnect(host, client?),
        Command::ClientCommand => game.as_mut()?.client_command(host, client?, &host.current_command()),
        Command::ClientThink => game.as_mut()?.client_think(host, client?, host.user_cmd(client?)),
        Command::RunFrame => game.as_mut()?.frame(host, a),
        Command::ConsoleCommand => return Some(game.as_mut()?.console_command(host, &host.current_command()).into()),
        Command::BotFrame => {}
    }
    None
}
