//! A server's messages as a client with no cgame reads them.

use temblor_protocol::{Assembler, Configstrings, Download, Inbox, Meter, Piece, ProtocolError, Received};
use temblor_text::Info;
use temblor_text::command::Args;

/// An inbox whose configstrings follow each command as it arrives.
#[derive(Default)]
pub(crate) struct Follower {
    pub(crate) inbox: Inbox,
    assembler: Assembler,
}

impl Follower {
    pub(crate) fn read(
        &mut self,
        sequence: i32,
        message: &[u8],
        meter: Option<&mut Meter>,
    ) -> Result<Received, ProtocolError> {
        let received = self.inbox.read_metered(sequence, message, meter)?;
        // Commands that come with a gamestate are older than it.
        for command in received.commands.iter().filter(|_| !received.gamestate) {
            if let (Piece::Whole(index, text), Some(gamestate)) =
                (self.assembler.take(&Args::parse(command))?, &mut self.inbox.gamestate)
            {
                gamestate.configstrings.set(index, &text)?;
            }
        }
        for download in &received.downloads {
            self.inbox.next_block = match download {
                Download::Block { number, bytes, .. } if !bytes.is_empty() => *number,
                _ => 0,
            };
        }
        Ok(received)
    }

    pub(crate) fn configstrings(&self) -> Option<&Configstrings> {
        self.inbox.gamestate.as_ref().map(|gamestate| &gamestate.configstrings)
    }

    pub(crate) fn info(&self, index: usize) -> Info {
        self.configstrings().map(|strings| strings.info(index)).unwrap_or_default()
    }
}
