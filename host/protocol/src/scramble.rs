//! The XOR that the legacy channel puts over each message. Doing it twice undoes it.
//!
//! The key is the last reliable command that the sender has from the receiver, which the clear start of the message names.

use crate::bits::BitReader;
use crate::{ClientHeader, Commands, ProtocolError};

/// Scrambles or unscrambles a server's message. `client_commands` is either end's record of them.
pub(crate) fn scramble_for_client(
    message: &mut [u8],
    challenge: i32,
    sequence: i32,
    client_commands: &Commands,
) -> Result<(), ProtocolError> {
    let command_ack = BitReader::new(message).int()?;
    scramble(message, 4, challenge ^ sequence, client_commands.key(command_ack));
    Ok(())
}

/// Scrambles or unscrambles a client's message. `server_commands` is either end's record of them.
pub(crate) fn scramble_for_server(
    message: &mut [u8],
    challenge: i32,
    server_commands: &Commands,
) -> Result<(), ProtocolError> {
    let header = ClientHeader::read(message)?;
    scramble(message, 12, challenge ^ header.server_id ^ header.message_ack, server_commands.key(header.command_ack));
    Ok(())
}

fn scramble(message: &mut [u8], start: usize, seed: i32, key: &[u8]) {
    let (mut state, mut characters) = (seed as u8, key.iter().cycle());
    for (index, byte) in message.iter_mut().enumerate().skip(start) {
        state ^= characters.next().unwrap_or(&0) << (index % 2);
        *byte ^= state;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_key_stream_is_the_references() {
        let mut message = [0; 16];
        super::scramble(&mut message, 4, 0x1234 ^ 7, b"say hi");
        assert_eq!(message, [0, 0, 0, 0, 0x40, 0x82, 0xfb, 0xbb, 0xd3, 0x01, 0x72, 0xb0, 0xc9, 0x89, 0xe1, 0x33]);
    }
}
