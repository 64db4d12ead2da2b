//! Clients, configstrings and the map.

use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_abi::syscall::{Server, Space};
use temblor_abi::{ClientId, UserCmd, Vec3};
use temblor_text::{BString, Info, until_nul};

use super::Host;
use crate::call::{Text, call, fetch, fetch_text, try_fetch};

/// A polygon that [`Host::draw_polygon`] shows.
#[derive(Debug)]
pub struct PolygonId(i32);

impl Host {
    /// Sends a reliable command, of at most 1022 bytes, to one client's cgame.
    pub fn send(&self, client: ClientId, command: impl AsRef<[u8]>) {
        call!(self, Server::SendServerCommand, client, &Text::new(command));
    }

    /// Sends it to every client.
    pub fn broadcast(&self, command: impl AsRef<[u8]>) {
        call!(self, Server::SendServerCommand, -1, &Text::new(command));
    }

    /// Removes a client or a bot. [`Game::client_disconnect`](super::Game::client_disconnect) follows.
    pub fn drop_client(&self, client: ClientId, reason: impl AsRef<[u8]>) {
        call!(self, Server::DropClient, client, &Text::new(reason));
    }

    /// Takes the lowest free slot for a bot. Set its userinfo; the host calls neither connect nor begin for it now.
    pub fn allocate_bot(&self) -> Option<ClientId> {
        ClientId::new(call!(self, Server::BotAllocateClient))
    }

    /// Sets one of the 1024 strings that every client has a copy of.
    pub fn set_configstring(&self, index: usize, text: impl AsRef<[u8]>) {
        call!(self, Server::SetConfigstring, index, &Text::new(text));
    }

    /// One of those strings.
    pub fn configstring(&self, index: usize) -> BString {
        fetch_text::<MAX_BIG_STRING>(|buffer, size| call!(self, Server::GetConfigstring, index, buffer, size))
    }

    /// A client's settings. The key `ip` is the host's own, and is `localhost` for the local player.
    pub fn userinfo(&self, client: ClientId) -> Info {
        Info::new(fetch_text::<MAX_STRING>(|buffer, size| call!(self, Server::GetUserinfo, client, buffer, size)))
    }

    /// Replaces them, without a call back.
    pub fn set_userinfo(&self, client: ClientId, info: &Info) {
        call!(self, Server::SetUserinfo, client, &Text::new(info));
    }

    /// The cvars that are flagged as server info.
    pub fn server_info(&self) -> Info {
        Info::new(fetch_text::<MAX_STRING>(|buffer, size| call!(self, Server::GetServerinfo, buffer, size)))
    }

    /// A client's latest user command.
    pub fn user_cmd(&self, client: ClientId) -> UserCmd {
        fetch(|cmd| call!(self, Server::GetUserCmd, client, cmd))
    }

    /// The next token of the map's entity text: blocks of `{ key value … }`.
    pub fn entity_token(&self) -> Option<BString> {
        let token = try_fetch::<[u8; MAX_STRING]>(|buffer| call!(self, Server::GetEntityToken, buffer, MAX_STRING))?;
        Some(until_nul(&token).into())
    }

    /// Whether `to` is potentially visible from `from`, with no closed door between them.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        call!(self, Space::InPvs, &from, &to) != 0
    }

    /// Shows a convex polygon to a player at the server's own screen until it is erased, unless there are too many. In
    /// `color`, red is 1, green 2 and blue 4.
    pub fn draw_polygon(&self, color: i32, corners: &[Vec3]) -> Option<PolygonId> {
        Some(call!(self, Space::DebugPolygonCreate, color, corners.len(), corners)).filter(|&id| id != 0).map(PolygonId)
    }

    /// Takes it away again.
    pub fn erase_polygon(&self, polygon: PolygonId) {
        call!(self, Space::DebugPolygonDelete, polygon.0);
    }

    /// The names in a folder of the search path that end in `suffix`. The suffix `/` lists folders.
    pub fn list_files(&self, folder: impl AsRef<[u8]>, suffix: impl AsRef<[u8]>) -> Vec<BString> {
        self.list(folder.as_ref(), suffix.as_ref())
    }
}
