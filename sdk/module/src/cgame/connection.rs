//! What arrives from the server, and what goes to it.

use temblor_abi::limits::MAX_STRING;
use temblor_abi::syscall::{Connection, Keys};
use temblor_abi::{GameState, Key, Snapshot, UserCmd};
use temblor_text::command::Args;
use temblor_text::{BString, until_nul};

use super::Host;
use crate::call::{Text, call, fetch, try_fetch};

impl Host {
    /// Offers the name of one of cgame's or the server's commands for completion.
    pub fn add_command(&self, name: impl AsRef<[u8]>) {
        call!(self, Connection::AddCommand, &Text::new(name));
    }

    /// The first key that is bound to exactly this command.
    pub fn key_for(&self, command: impl AsRef<[u8]>) -> Option<Key> {
        Key::new(call!(self, Keys::FindBinding, &Text::new(command)))
    }

    /// The next token of the loaded map's entity text: blocks of `{ key value … }`. `None` rewinds it.
    pub fn entity_token(&self) -> Option<BString> {
        let token = try_fetch::<[u8; MAX_STRING]>(|to| call!(self, Connection::GetEntityToken, to, MAX_STRING))?;
        Some(until_nul(&token).into())
    }

    /// Sends a reliable command to the server's game.
    pub fn send(&self, command: impl AsRef<[u8]>) {
        call!(self, Connection::SendClientCommand, &Text::new(command));
    }

    /// The configstrings, as of the last `cs` that [`Host::server_command`] gave.
    pub fn game_state(&self) -> Box<GameState> {
        let mut state = bytemuck::zeroed_box();
        call!(self, Connection::GetGameState, &mut *state);
        state
    }

    /// The newest snapshot's number and server time. Numbers never decrease, and have gaps.
    pub fn latest_snapshot(&self) -> (i32, i32) {
        let [number, time] =
            fetch(|[number, time]: &mut [i32; 2]| call!(self, Connection::GetCurrentSnapshotNumber, number, time));
        (number, time)
    }

    /// Copies a snapshot into `snapshot`, unless it was lost or is too old.
    #[must_use]
    pub fn read_snapshot(&self, number: i32, snapshot: &mut Snapshot) -> bool {
        call!(self, Connection::GetSnapshot, number, snapshot) != 0
    }

    /// Executes a server command. Fetch each in turn, up to a snapshot's `server_command_sequence`.
    /// `None` is a part of a long configstring, whose last part gives the whole.
    pub fn server_command(&self, sequence: i32) -> Option<Args> {
        (call!(self, Connection::GetServerCommand, sequence) != 0).then(|| self.current_command())
    }

    /// The number of the newest user command. There is one more in each frame.
    pub fn latest_user_cmd(&self) -> i32 {
        call!(self, Connection::GetCurrentCmdNumber)
    }

    /// One of the last 64 user commands.
    pub fn user_cmd(&self, number: i32) -> Option<UserCmd> {
        try_fetch(|cmd| call!(self, Connection::GetUserCmd, number, cmd))
    }

    /// The weapon that later user commands ask for, and a factor on the mouse's sensitivity.
    pub fn set_user_cmd_values(&self, weapon: u8, mouse_scale: f32) {
        call!(self, Connection::SetUserCmdValue, weapon, mouse_scale);
    }
}
