//! The server browser's lists, which the commands `localservers` and `globalservers` fill.

use temblor_abi::ServerList;
use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_abi::syscall::Servers;
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, Info, number};

use super::Host;
use crate::call::{Text, call, fetch_text};

/// What a server says when it is asked in full.
#[derive(Clone, Debug, Default)]
pub struct ServerStatus {
    /// Its public cvars.
    pub info: Info,
    /// Humans and bots.
    pub players: Vec<ServerPlayer>,
}

/// One line of that.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct ServerPlayer {
    pub name: BString,
    pub score: i32,
    /// A bot's is 0.
    pub ping: i32,
}

impl Host {
    /// What each server of a list has said, with the keys `addr` and `ping`: −1 until it is known, and 0 for no answer.
    /// There is no list while a master's answer is awaited.
    pub fn servers(&self, list: ServerList) -> Option<Vec<Info>> {
        let info =
            |index| fetch_text::<MAX_STRING>(|buffer, size| call!(self, Servers::GetInfo, list, index, buffer, size));
        Some((0..usize::try_from(call!(self, Servers::Count, list)).ok()?).map(info).map(Info::new).collect())
    }

    /// Call this in each frame while a list is shown. Says whether any of its servers are yet to be heard from.
    pub fn ping_servers(&self, list: ServerList) -> bool {
        call!(self, Servers::UpdatePings, list) != 0
    }

    /// Has every server of a list asked again.
    pub fn forget_pings(&self, list: ServerList) {
        call!(self, Servers::ResetPings, list);
    }

    /// Keeps a server, by `HOST` or `HOST:PORT`. Says whether it is among the favourites now.
    pub fn add_favorite(&self, name: impl AsRef<[u8]>, address: impl AsRef<[u8]>) -> bool {
        call!(self, Servers::Add, ServerList::Favorites, &Text::new(name), &Text::new(address)) >= 0
    }

    /// Forgets one.
    pub fn remove_favorite(&self, address: impl AsRef<[u8]>) {
        call!(self, Servers::Remove, ServerList::Favorites, &Text::new(address));
    }

    /// Asks a server who is playing. Call it in each frame until it answers; the next call then asks again.
    pub fn server_status(&self, address: impl AsRef<[u8]>) -> Option<ServerStatus> {
        let address = Text::new(address);
        let answer =
            fetch_text::<MAX_BIG_STRING>(|buffer, size| call!(self, Servers::GetStatus, &address, buffer, size));
        let (info, lines) = answer.rsplit_once_str("\\\\")?;
        let player = |line: Args| {
            Some(ServerPlayer {
                name: line.get(2)?.into(),
                score: number::int(line.word(0)),
                ping: number::int(line.word(1)),
            })
        };
        Some(ServerStatus {
            info: Info::new(info),
            players: lines.split_str("\\").map(Args::parse).filter_map(player).collect(),
        })
    }
}
