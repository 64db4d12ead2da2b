//! ioquake3's voice chat, which is never offered but may be in a demo or a capture.

use crate::ProtocolError;
use crate::bits::BitReader;

pub(crate) fn skip_from_server(reader: &mut BitReader) -> Result<(), ProtocolError> {
    // The sender, the generation, the sequence and the count of frames.
    skip(reader, 2 + 1 + 4 + 1)?;
    let length = reader.unsigned(16)?;
    reader.raw(2)?;
    skip(reader, length)
}

pub(crate) fn skip_from_client(reader: &mut BitReader) -> Result<(), ProtocolError> {
    // The generation, the sequence, the count of frames, the recipients and the flags.
    skip(reader, 1 + 4 + 1 + 8 + 1)?;
    let length = reader.unsigned(16)?;
    skip(reader, length)
}

fn skip(reader: &mut BitReader, bytes: u32) -> Result<(), ProtocolError> {
    (0..bytes).try_for_each(|_| reader.byte().map(drop))
}
