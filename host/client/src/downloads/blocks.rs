//! A pak that arrives over the channel.

use std::collections::BTreeMap;
use std::io::{self, Write};

use temblor_files::Draft;
use temblor_protocol::{Commands, Download, ProtocolError, Received};

use super::job::Status;

pub(super) struct Blocks {
    /// There is none in a replay.
    pub(super) draft: Option<Draft>,
    pub(super) status: Status,
    /// The number of the command that asked for it. Blocks that were sent before that ran are of another file.
    request: i32,
    expected: u32,
    /// Blocks that came after one that was lost, so that a loss costs one block and not the whole window.
    early: BTreeMap<u32, Vec<u8>>,
    has_ended: bool,
}

impl Blocks {
    pub(super) fn new(draft: Option<Draft>, request: i32) -> Self {
        Self { draft, status: Status::default(), request, expected: 0, early: BTreeMap::new(), has_ended: false }
    }

    pub(super) fn expected(&self) -> u32 {
        self.expected
    }

    /// Stores a message's blocks, and queues their acknowledgements.
    pub(super) fn take(&mut self, received: &mut Received, commands: &mut Commands) -> Result<(), ProtocolError> {
        for download in received.downloads.drain(..).filter(|_| received.command_ack >= self.request) {
            match download {
                Download::Refusal(reason) => self.status.outcome = Some(Err(reason.to_string().trim().to_owned())),
                Download::Block { number, size, bytes }
                    if number.wrapping_sub(self.expected) < 2 * Download::WINDOW =>
                {
                    self.status.size = size.map_or(self.status.size, u64::from);
                    self.early.insert(number, bytes);
                }
                Download::Block { .. } => {}
            }
        }
        while let Some(bytes) = self.early.remove(&self.expected).filter(|_| !self.has_ended) {
            commands.push(format!("nextdl {}", self.expected).as_bytes())?;
            (self.expected, self.has_ended) = (self.expected + 1, bytes.is_empty());
            if self.status.outcome.is_none() {
                let stored = self.store(&bytes).map_err(|error| error.to_string());
                self.status.outcome = Some(stored).filter(|stored| stored.is_err() || self.has_ended);
            }
        }
        Ok(())
    }

    fn store(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.status.count += bytes.len() as u64;
        self.draft.iter_mut().try_for_each(|draft| draft.expect(self.status.size).and_then(|()| draft.write_all(bytes)))
    }
}
