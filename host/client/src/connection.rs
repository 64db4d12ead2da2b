//! A stream of snapshots and commands, from a server or from a demo, as cgame reads it.

use temblor_abi::limits::USER_CMD_BACKUP;
use temblor_abi::{ConnectionState, SnapshotFlags, UserCmd};
use temblor_protocol::{Assembler, Inbox, Piece, ProtocolError, Received};
use temblor_text::command::Args;

use crate::demos::{Playback, Recorder};
use crate::wire::Wire;

pub(crate) struct Connection {
    pub(crate) feed: Feed,
    /// From `CONNECTED` to `ACTIVE`.
    pub(crate) stage: ConnectionState,
    pub(crate) inbox: Inbox,
    pub(crate) last_message: i32,
    /// The last server command that cgame has fetched.
    pub(crate) executed: i32,
    pub(crate) assembler: Assembler,
    /// The server time that this frame shows.
    pub(crate) time: i32,
    pub(crate) user_cmds: UserCmds,
    pub(crate) recorder: Option<Recorder>,
}

/// Where the messages come from.
pub(crate) enum Feed {
    Server(Box<Wire>),
    Demo(Playback),
}

/// The last 64 user commands, numbered from 1.
pub(crate) struct UserCmds {
    ring: [UserCmd; USER_CMD_BACKUP],
    latest: i32,
}

impl UserCmds {
    fn new() -> Self {
        Self { ring: [UserCmd::default(); _], latest: 0 }
    }

    pub(crate) fn latest(&self) -> i32 {
        self.latest
    }

    /// Before the first, the numbers within reach give zeros.
    pub(crate) fn get(&self, number: i32) -> Option<UserCmd> {
        let kept = (0..USER_CMD_BACKUP as i32).contains(&self.latest.wrapping_sub(number));
        kept.then(|| self.ring[number as usize % USER_CMD_BACKUP])
    }

    pub(crate) fn push(&mut self, cmd: UserCmd) {
        self.latest += 1;
        self.ring[self.latest as usize % USER_CMD_BACKUP] = cmd;
    }

    /// Zeroes them, so that prediction does not run the old match's input in the new one.
    pub(crate) fn blank(&mut self) {
        self.ring.fill(UserCmd::default());
    }
}

impl Connection {
    pub(crate) fn new(feed: Feed) -> Self {
        Self {
            feed,
            stage: ConnectionState::CONNECTED,
            inbox: Inbox::default(),
            last_message: 0,
            executed: 0,
            assembler: Assembler::default(),
            time: 0,
            user_cmds: UserCmds::new(),
            recorder: None,
        }
    }

    pub(crate) fn wire(&self) -> Option<&Wire> {
        if let Feed::Server(wire) = &self.feed { Some(wire) } else { None }
    }

    pub(crate) fn wire_mut(&mut self) -> Option<&mut Wire> {
        if let Feed::Server(wire) = &mut self.feed { Some(wire) } else { None }
    }

    /// Takes a whole message, and says what was new in it.
    pub(crate) fn read(&mut self, sequence: i32, message: &[u8]) -> Result<Received, ProtocolError> {
        let received = self.inbox.read(sequence, message)?;
        self.last_message = sequence;
        if received.gamestate {
            (self.stage, self.executed) = (ConnectionState::CONNECTED, self.inbox.commands.latest());
            (self.time, self.user_cmds) = (0, UserCmds::new());
        }
        self.recorder = self.recorder.take().and_then(|recorder| recorder.follow(&received, &self.inbox));
        Ok(received)
    }

    /// Does to the configstrings what the next server command says.
    pub(crate) fn apply_configstring(&mut self, command: &Args) -> Result<Piece, ProtocolError> {
        let piece = self.assembler.take(command)?;
        if let (Piece::Whole(index, text), Some(gamestate)) = (&piece, &mut self.inbox.gamestate) {
            gamestate.configstrings.set(*index, text)?;
        }
        Ok(piece)
    }

    /// The first snapshot that is meant for play begins it. Says whether that has just happened.
    pub(crate) fn activate(&mut self) -> bool {
        let playable = self.inbox.latest().filter(|newest| !newest.flags.contains(SnapshotFlags::NOT_ACTIVE));
        let Some(first) = playable.filter(|_| self.stage == ConnectionState::PRIMED) else { return false };
        (self.stage, self.time) = (ConnectionState::ACTIVE, first.server_time);
        true
    }

    /// The server or the demo, for people to read.
    pub(crate) fn name(&self) -> String {
        match &self.feed {
            Feed::Server(wire) => wire.server.to_string(),
            Feed::Demo(playback) => playback.file.title.clone(),
        }
    }
}
