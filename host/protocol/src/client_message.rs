//! What a client sends.

use temblor_abi::UserCmd;
use temblor_abi::limits::MAX_STRING;
use temblor_text::BString;

use crate::bits::{BitReader, BitWriter};
use crate::{Commands, Meter, ProtocolError, Section, user_cmd, voice};

/// The most user commands that one message carries.
pub const MAX_USER_CMDS: usize = 32;

mod op {
    use crate::Section;

    pub(super) fn section(op: u8) -> Section {
        match op {
            MOVE | MOVE_NO_DELTA => Section::UserCmd,
            COMMAND => Section::Command,
            SPEEX | OPUS => Section::Voice,
            _ => Section::Envelope,
        }
    }

    pub(super) const MOVE: u8 = 2;
    pub(super) const MOVE_NO_DELTA: u8 = 3;
    pub(super) const COMMAND: u8 = 4;
    pub(super) const END: u8 = 5;
    pub(super) const SPEEX: u8 = 6;
    pub(super) const OPUS: u8 = 7;
}

/// The start of a client's message, which is not scrambled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientHeader {
    /// The level that the client is in; 0 before any gamestate.
    pub server_id: i32,
    /// The last message that it received whole.
    pub message_ack: i32,
    /// The last server command that it received.
    pub command_ack: i32,
}

impl ClientHeader {
    /// Reads it from a message, scrambled or not.
    pub fn read(message: &[u8]) -> Result<Self, ProtocolError> {
        Self::take(&mut BitReader::new(message))
    }

    fn take(reader: &mut BitReader) -> Result<Self, ProtocolError> {
        Ok(Self { server_id: reader.int()?, message_ack: reader.int()?, command_ack: reader.int()? })
    }

    fn user_cmd_key(&self, checksum_feed: i32, server_commands: &Commands) -> i32 {
        user_cmd::key(checksum_feed, self.message_ack, server_commands.key(self.command_ack))
    }
}

/// A client's message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClientMessage {
    /// What it acknowledges.
    pub header: ClientHeader,
    /// Reliable commands with their numbers.
    pub commands: Vec<(i32, BString)>,
    /// Oldest first; at most [`MAX_USER_CMDS`].
    pub user_cmds: Vec<UserCmd>,
    /// Whether the acknowledged message held a snapshot that later ones may be coded against.
    pub wants_delta: bool,
}

impl ClientMessage {
    /// A message with the unacknowledged `commands`.
    pub fn new(header: ClientHeader, commands: &Commands) -> Self {
        let commands = commands.unacknowledged().map(|(number, text)| (number, text.into())).collect();
        Self { header, commands, ..Self::default() }
    }

    /// Its bytes, before scrambling.
    pub fn write(&self, checksum_feed: i32, server_commands: &Commands) -> Vec<u8> {
        let ClientHeader { server_id, message_ack, command_ack } = self.header;
        let mut writer = BitWriter::default();
        [server_id, message_ack, command_ack].into_iter().for_each(|field| writer.int(field));
        for (number, text) in &self.commands {
            writer.byte(op::COMMAND);
            writer.int(*number);
            writer.string(text);
        }
        if !self.user_cmds.is_empty() {
            writer.byte(if self.wants_delta { op::MOVE } else { op::MOVE_NO_DELTA });
            writer.byte(self.user_cmds.len() as u8);
            let (key, zero) = (self.header.user_cmd_key(checksum_feed, server_commands), UserCmd::default());
            for (old, new) in [&zero].into_iter().chain(&self.user_cmds).zip(&self.user_cmds) {
                user_cmd::write(&mut writer, key, old, new);
            }
        }
        writer.byte(op::END);
        writer.finish()
    }

    /// Reads one that has been unscrambled.
    pub fn read(message: &[u8], checksum_feed: i32, server_commands: &Commands) -> Result<Self, ProtocolError> {
        Self::read_metered(message, checksum_feed, server_commands, None)
    }

    /// The same, and tells a fresh meter where its bits went.
    pub fn read_metered(
        message: &[u8],
        checksum_feed: i32,
        server_commands: &Commands,
        meter: Option<&mut Meter>,
    ) -> Result<Self, ProtocolError> {
        let reader = &mut BitReader::metered(message, meter);
        let mut message = Self { header: ClientHeader::take(reader)?, ..Self::default() };
        loop {
            match reader.op(op::section)? {
                op::COMMAND => message.commands.push((reader.int()?, reader.string(MAX_STRING)?)),
                kind @ (op::MOVE | op::MOVE_NO_DELTA) => {
                    let (key, mut cmd) =
                        (message.header.user_cmd_key(checksum_feed, server_commands), UserCmd::default());
                    for _ in 0..ProtocolError::at_most("count of user commands", reader.byte()?, MAX_USER_CMDS)? {
                        cmd = user_cmd::read(reader, key, &cmd)?;
                        message.user_cmds.push(cmd);
                    }
                    reader.enter(Section::Envelope);
                    // The reference reads no further, and does not mind if the mark is missing.
                    drop(reader.op(op::section));
                    return Ok(Self { wants_delta: kind == op::MOVE, ..message });
                }
                op::SPEEX | op::OPUS => voice::skip_from_client(reader)?,
                op::END => return Ok(message),
                other => return Err(ProtocolError::out_of_range("client message op", other)),
            }
        }
    }
}
