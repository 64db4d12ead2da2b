//! The server's module, which holds the rules.

mod entities;
mod saved;
mod server;

use temblor_abi::entry::Game as Command;
use temblor_abi::{ClientId, ModuleKind, UserCmd};
use temblor_text::BString;
use temblor_text::command::Args;

use crate::call::{Text, Word};
use crate::export::{Entry, Slot, report_panics};

pub use entities::Entities;
pub use saved::Saved;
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

    /// The match, for a new build of the module to go on with. Without it, a reload starts the level again.
    fn save(&self) -> Option<Saved> {
        None
    }

    /// Takes up what an earlier build saved, in place of [`init`](Self::init). Clients, cvars and configstrings are as
    /// that one left them.
    fn restore(host: &Host, saved: Saved) -> Option<Self> {
        None
    }
}

/// The export `vmSave`, which answers with the address of an address and a length.
#[doc(hidden)]
pub fn save<T: Game>(slot: &Slot<T>, _: i32) -> i32 {
    let save = |game: &mut Option<T>, _| {
        let Some(saved) = game.as_ref().and_then(T::save) else { return 0 };
        let (parcel, place) = &mut *slot.parcel.borrow_mut();
        *parcel = saved;
        *place = [parcel.0.as_ptr().expose_provenance() as u32, parcel.0.len() as u32];
        place.as_ptr().expose_provenance() as i32
    };
    slot.enter(Entry::default(), save).unwrap_or(0)
}

/// The export `vmRoom`, which answers with where the host may write so many bytes.
#[doc(hidden)]
pub fn make_room<T: Game>(slot: &Slot<T>, length: i32) -> i32 {
    let (Saved(bytes), _) = &mut *slot.parcel.borrow_mut();
    bytes.resize(length.cast_unsigned() as usize, 0);
    bytes.as_mut_ptr().expose_provenance() as i32
}

/// The export `vmRestore`, which answers whether the game has taken up those bytes.
#[doc(hidden)]
pub fn restore<T: Game>(slot: &Slot<T>, _: i32) -> i32 {
    report_panics::<GameSide>();
    let restore = |game: &mut Option<T>, _| {
        *game = T::restore(&Host::NEW, slot.parcel.take().0);
        game.is_some().into()
    };
    slot.enter(Entry::default(), restore).unwrap_or(0)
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
