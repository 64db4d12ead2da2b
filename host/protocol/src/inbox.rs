//! Reading what a server sends, live or from a demo.

use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_abi::{ClientId, EntityState};
use temblor_text::BString;

use crate::bits::BitReader;
use crate::server_message::op;
use crate::{Commands, Download, Gamestate, Meter, ProtocolError, SNAPSHOT_BACKUP, Snapshot, delta, voice};

/// What a client remembers of a server's messages.
#[derive(Debug, Default)]
pub struct Inbox {
    /// The last gamestate. Its configstrings are the owner's to update, as it executes commands.
    pub gamestate: Option<Gamestate>,
    /// The server's reliable commands.
    pub commands: Commands,
    /// The block of a download that the owner expects, by which the wire's short numbers are understood.
    pub next_block: u32,
    snapshots: [Option<Snapshot>; SNAPSHOT_BACKUP],
    latest: Option<i32>,
}

/// What was new in one message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Received {
    /// The last of the client's commands that the server has executed.
    pub command_ack: i32,
    /// Server commands that had not been seen before.
    pub commands: Vec<BString>,
    /// Whether it held a gamestate, which ends the level before it.
    pub gamestate: bool,
    /// Whether it held a snapshot whose source was at hand.
    pub snapshot: bool,
    /// The parts of a file that it held.
    pub downloads: Vec<Download>,
}

impl Inbox {
    /// Reads the message with this sequence.
    pub fn read(&mut self, sequence: i32, message: &[u8]) -> Result<Received, ProtocolError> {
        self.read_metered(sequence, message, None)
    }

    /// The same, and tells a fresh meter where its bits went.
    pub fn read_metered(
        &mut self,
        sequence: i32,
        message: &[u8],
        meter: Option<&mut Meter>,
    ) -> Result<Received, ProtocolError> {
        let reader = &mut BitReader::metered(message, meter);
        let mut received = Received { command_ack: reader.int()?, ..Received::default() };
        loop {
            match reader.op(op::section)? {
                op::NOP => {}
                op::DOWNLOAD => received.downloads.push(Download::read(reader, self.next_block)?),
                op::COMMAND => {
                    // A demo starts in the middle of the numbering and may skip some, so a gap is no error here.
                    let (number, text) = (reader.int()?, reader.string(MAX_STRING)?);
                    if number > self.commands.latest() {
                        self.commands.store(number, text.clone());
                        received.commands.push(text);
                    }
                }
                op::GAMESTATE => {
                    self.commands.skip_to(reader.int()?);
                    (self.gamestate, self.snapshots, self.latest) =
                        (Some(read_gamestate(reader)?), <_>::default(), None);
                    (received.gamestate, received.snapshot) = (true, false);
                }
                op::SNAPSHOT => received.snapshot |= self.read_snapshot(reader, sequence)?,
                op::SPEEX | op::OPUS => voice::skip_from_server(reader)?,
                op::END => return Ok(received),
                other => return Err(ProtocolError::out_of_range("server message op", other)),
            }
        }
    }

    /// A snapshot, if it arrived whole and is one of the last 32 messages.
    pub fn snapshot(&self, number: i32) -> Option<&Snapshot> {
        let recent = (0..SNAPSHOT_BACKUP as i32).contains(&self.latest?.wrapping_sub(number));
        self.snapshots[slot(number)].as_ref().filter(|snapshot| recent && snapshot.number == number)
    }

    /// The newest snapshot of this level.
    pub fn latest(&self) -> Option<&Snapshot> {
        self.snapshot(self.latest?)
    }

    fn read_snapshot(&mut self, reader: &mut BitReader, sequence: i32) -> Result<bool, ProtocolError> {
        // A server sends empty snapshots while a client waits for its gamestate.
        let baselines = match &self.gamestate {
            Some(gamestate) => &gamestate.baselines,
            None => &<_>::default(),
        };
        let Some(mut snapshot) = Snapshot::read(reader, sequence, |number| self.snapshot(number), baselines)? else {
            return Ok(false);
        };
        snapshot.last_command = self.commands.latest();
        (self.snapshots[slot(sequence)], self.latest) = (Some(snapshot), Some(sequence));
        Ok(true)
    }
}

fn slot(number: i32) -> usize {
    number.rem_euclid(SNAPSHOT_BACKUP as i32) as usize
}

fn read_gamestate(reader: &mut BitReader) -> Result<Gamestate, ProtocolError> {
    let mut gamestate = Gamestate::default();
    loop {
        match reader.op(op::section)? {
            op::CONFIGSTRING => {
                gamestate.configstrings.set(reader.unsigned(16)? as usize, &reader.string(MAX_BIG_STRING)?)?;
            }
            op::BASELINE => {
                let number = delta::read_number(reader)?;
                let state = delta::read_entity(reader, number, &EntityState::default())?;
                gamestate.baselines.set(state.unwrap_or(EntityState { number, ..EntityState::default() }));
            }
            op::END => break,
            other => return Err(ProtocolError::out_of_range("gamestate op", other)),
        }
    }
    let slot = reader.int()?;
    gamestate.client = ClientId::new(slot).ok_or(ProtocolError::out_of_range("client number", slot))?;
    gamestate.checksum_feed = reader.int()?;
    Ok(gamestate)
}
