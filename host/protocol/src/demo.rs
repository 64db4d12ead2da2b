//! Demo files: server messages, each after its sequence and its length.

use crate::{Commands, Gamestate, MAX_MESSAGE, ProtocolError, ServerMessage, Snapshot};

/// The endings of the demos that can be read, newest first. The messages of all are alike.
pub const EXTENSIONS: [&str; 5] = ["dm_71", "dm_70", "dm_68", "dm_67", "dm_66"];
/// What follows the last record.
pub const END_MARK: [u8; 8] = [0xff; 8];

/// One message of a demo, reassembled and unscrambled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// Its number on the channel.
    pub sequence: i32,
    /// Its bytes.
    pub message: &'a [u8],
}

impl Record<'_> {
    /// How many bytes of the file it takes.
    pub fn size(&self) -> usize {
        2 * size_of::<i32>() + self.message.len()
    }

    fn to_bytes(self) -> Vec<u8> {
        [&self.sequence.to_le_bytes(), &(self.message.len() as i32).to_le_bytes(), self.message].concat()
    }
}

/// The protocol in a name like `duel.dm_71`, which is the only place where a demo states it.
pub fn protocol_of(name: &str) -> Option<i32> {
    name.to_ascii_lowercase().rsplit_once(".dm_")?.1.parse().ok()
}

/// The records up to the end mark. A file that was cut off ends at its last whole record.
pub fn records(mut file: &[u8]) -> impl Iterator<Item = Result<Record<'_>, ProtocolError>> {
    std::iter::from_fn(move || {
        let (sequence, rest) = std::mem::take(&mut file).split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let length = Some(i32::from_le_bytes(*length)).filter(|&length| length != -1)?;
        match ProtocolError::at_most("record length", length, MAX_MESSAGE) {
            Ok(length) => {
                let message;
                (message, file) = rest.split_at_checked(length)?;
                Some(Ok(Record { sequence: i32::from_le_bytes(*sequence), message }))
            }
            Err(error) => Some(Err(error)),
        }
    })
}

/// Makes the records of a new demo.
///
/// It codes each snapshot against the one before instead of copying the server's messages. So a recording starts at
/// once, at any moment, holds each command once, and can be cut from another demo.
#[derive(Debug, Default)]
pub struct Encoder {
    sequence: i32,
    last_command: i32,
    last_snapshot: Option<Snapshot>,
}

impl Encoder {
    /// Begins a level. The gamestate's configstrings are as the server's commands up to `last_command` left them.
    pub fn gamestate(&mut self, gamestate: &Gamestate, last_command: i32) -> Result<Vec<u8>, ProtocolError> {
        let Gamestate { configstrings, baselines, client, checksum_feed } = gamestate;
        let message = ServerMessage::with_commands(0, [], last_command);
        let message = message.gamestate(configstrings, baselines, *client, *checksum_feed)?;
        (self.last_command, self.last_snapshot) = (last_command, None);
        Ok(self.record(&message))
    }

    /// Adds a snapshot, and the commands that have come since the last.
    pub fn snapshot(
        &mut self,
        snapshot: &Snapshot,
        commands: &Commands,
        gamestate: &Gamestate,
    ) -> Result<Vec<u8>, ProtocolError> {
        let snapshot = Snapshot { number: self.sequence + 1, ..snapshot.clone() };
        let message = ServerMessage::with_commands(0, commands.after(self.last_command), commands.latest());
        let message = message.snapshot(&snapshot, self.last_snapshot.as_ref(), &gamestate.baselines)?;
        (self.last_command, self.last_snapshot) = (commands.latest(), Some(snapshot));
        Ok(self.record(&message))
    }

    fn record(&mut self, message: &[u8]) -> Vec<u8> {
        self.sequence += 1;
        Record { sequence: self.sequence, message }.to_bytes()
    }
}

/// Why a demo could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("record {record}: {cause}")]
pub struct DemoError {
    /// Counted from 1.
    pub record: usize,
    /// What was wrong with it.
    pub cause: ProtocolError,
}
