//! Writing what a server sends.

use temblor_abi::{ClientId, EntityState};
use temblor_text::BStr;

use crate::bits::BitWriter;
use crate::{
    Baselines, Coder, Commands, Configstrings, Download, MAX_MESSAGE, ProtocolError, SharedSnapshot, Snapshot, delta,
};

/// In bytes. Few messages are longer.
const USUAL_LENGTH: usize = 1000;

/// What comes next in a server's message.
pub(crate) mod op {
    use crate::Section;

    pub(crate) fn section(op: u8) -> Section {
        match op {
            CONFIGSTRING => Section::Configstring,
            BASELINE => Section::Baseline,
            COMMAND => Section::Command,
            DOWNLOAD => Section::Download,
            SNAPSHOT => Section::SnapshotHeader,
            SPEEX | OPUS => Section::Voice,
            _ => Section::Envelope,
        }
    }

    pub(crate) const NOP: u8 = 1;
    pub(crate) const GAMESTATE: u8 = 2;
    pub(crate) const CONFIGSTRING: u8 = 3;
    pub(crate) const BASELINE: u8 = 4;
    pub(crate) const COMMAND: u8 = 5;
    pub(crate) const DOWNLOAD: u8 = 6;
    pub(crate) const SNAPSHOT: u8 = 7;
    pub(crate) const END: u8 = 8;
    pub(crate) const SPEEX: u8 = 9;
    pub(crate) const OPUS: u8 = 10;
}

/// A message to a client, which begins with every reliable command that the client has not acknowledged.
pub struct ServerMessage {
    writer: BitWriter,
    latest_command: i32,
}

impl ServerMessage {
    /// Begins one. `command_ack` is the last of the client's commands that was executed.
    pub fn new(command_ack: i32, commands: &Commands) -> Self {
        Self::with_commands(command_ack, commands.unacknowledged(), commands.latest())
    }

    pub(crate) fn with_commands<'a>(
        command_ack: i32,
        commands: impl IntoIterator<Item = (i32, &'a BStr)>,
        latest_command: i32,
    ) -> Self {
        let mut writer = BitWriter::with_capacity(USUAL_LENGTH);
        writer.int(command_ack);
        for (number, text) in commands {
            writer.byte(op::COMMAND);
            writer.int(number);
            writer.string(text);
        }
        Self { writer, latest_command }
    }

    /// Ends it with a gamestate.
    pub fn gamestate(
        mut self,
        configstrings: &Configstrings,
        baselines: &Baselines,
        client: ClientId,
        checksum_feed: i32,
    ) -> Result<Vec<u8>, ProtocolError> {
        let writer = &mut self.writer;
        writer.byte(op::GAMESTATE);
        writer.int(self.latest_command);
        for (index, text) in configstrings.iter() {
            writer.byte(op::CONFIGSTRING);
            writer.unsigned(index as u32, 16);
            writer.string(text);
        }
        for state in baselines.iter() {
            writer.byte(op::BASELINE);
            delta::write_entity(writer, state.number, &EntityState::default(), Some(state));
        }
        writer.byte(op::END);
        writer.int(client.number());
        writer.int(checksum_feed);
        self.finish("the gamestate")
    }

    /// Ends it with a snapshot, coded against one that the client has acknowledged or else against nothing.
    pub fn snapshot(
        mut self,
        snapshot: &Snapshot,
        source: Option<&Snapshot>,
        baselines: &Baselines,
    ) -> Result<Vec<u8>, ProtocolError> {
        self.writer.byte(op::SNAPSHOT);
        snapshot.write(&mut self.writer, source, baselines);
        self.finish("a snapshot with its commands")
    }

    /// The same, with what `coder` has coded for other clients.
    pub fn shared_snapshot(
        mut self,
        snapshot: &SharedSnapshot,
        source: Option<&SharedSnapshot>,
        baselines: &Baselines,
        coder: &mut Coder,
    ) -> Result<Vec<u8>, ProtocolError> {
        self.writer.byte(op::SNAPSHOT);
        snapshot.write(&mut self.writer, source, baselines, coder);
        self.finish("a snapshot with its commands")
    }

    /// Ends it with a part of a file.
    pub fn download(mut self, download: &Download) -> Result<Vec<u8>, ProtocolError> {
        self.writer.byte(op::DOWNLOAD);
        download.write(&mut self.writer);
        self.finish("a block with its commands")
    }

    fn finish(mut self, what: &'static str) -> Result<Vec<u8>, ProtocolError> {
        self.writer.byte(op::END);
        let message = self.writer.finish();
        if message.len() > MAX_MESSAGE { Err(ProtocolError::TooLong { what, limit: MAX_MESSAGE }) } else { Ok(message) }
    }
}
