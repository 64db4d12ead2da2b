//! Files, sent over the channel in numbered blocks.

use temblor_abi::limits::MAX_STRING;
use temblor_text::BString;

use crate::bits::{BitReader, BitWriter};
use crate::{MAX_MESSAGE, ProtocolError};

/// A part of a download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Download {
    /// Some of the file.
    Block {
        /// Counted from 0. The wire has its lowest 16 bits.
        number: u32,
        /// The whole file's, which only block 0 carries.
        size: Option<u32>,
        /// None at all end the file.
        bytes: Vec<u8>,
    },
    /// The server's reason for not sending it.
    Refusal(BString),
}

impl Download {
    /// How many bytes a server puts in a block.
    pub const BLOCK_SIZE: usize = 1024;
    /// How many blocks may be unacknowledged. Each acknowledgement takes a place among the client's reliable commands.
    pub const WINDOW: u32 = 48;

    pub(crate) fn write(&self, writer: &mut BitWriter) {
        match self {
            Self::Block { number, size, bytes } => {
                writer.unsigned(*number, 16);
                size.iter().for_each(|&size| writer.unsigned(size, 32));
                writer.unsigned(bytes.len() as u32, 16);
                bytes.iter().for_each(|&byte| writer.byte(byte));
            }
            Self::Refusal(reason) => {
                writer.unsigned(0, 16);
                writer.int(-1);
                writer.string(reason);
            }
        }
    }

    /// Of the blocks that the wire's number could mean, it is the one nearest to `expected`.
    pub(crate) fn read(reader: &mut BitReader, expected: u32) -> Result<Self, ProtocolError> {
        let low = reader.unsigned(16)?;
        let number = expected.checked_add_signed((low.wrapping_sub(expected) as i16).into()).unwrap_or(low);
        let size = match (number == 0).then(|| reader.int()).transpose()? {
            Some(..0) => return reader.string(MAX_STRING).map(Self::Refusal),
            size => size.map(i32::cast_unsigned),
        };
        let length = ProtocolError::at_most("length of a block", reader.unsigned(16)?, MAX_MESSAGE)?;
        Ok(Self::Block { number, size, bytes: (0..length).map(|_| reader.byte()).collect::<Result<_, _>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_true_first_block_has_a_size() {
        for (number, expected) in [(0, 0), (0, 40), (65_535, 65_540), (65_536, 65_500), (65_536, 65_580), (60_000, 0)] {
            let block = Download::Block { number, size: (number == 0).then_some(1 << 27), bytes: vec![7; 9] };
            let mut writer = BitWriter::default();
            block.write(&mut writer);
            assert_eq!(Download::read(&mut BitReader::new(&writer.finish()), expected), Ok(block));
        }
    }
}
