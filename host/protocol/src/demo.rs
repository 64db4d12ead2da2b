//! Demo files: server messages, each after its sequence and its length.

use crate::{MAX_MESSAGE, ProtocolError};

/// One message of a demo, reassembled and unscrambled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// Its number on the channel.
    pub sequence: i32,
    /// Its bytes.
    pub message: &'a [u8],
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

/// Why a demo could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("record {record}: {cause}")]
pub struct DemoError {
    /// Counted from 1.
    pub record: usize,
    /// What was wrong with it.
    pub cause: ProtocolError,
}
