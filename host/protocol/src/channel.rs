//! Numbering messages, and cutting them into datagrams.

use crate::scramble::{scramble_for_client, scramble_for_server};
use crate::{Commands, MAX_MESSAGE, ProtocolError};

const FRAGMENT_SIZE: usize = 1300;
const FRAGMENT_BIT: u32 = 1 << 31;

/// Which end of a channel this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its datagrams carry the qport, by which the server knows it if a router changes its port.
    Client {
        /// Random, and fixed for the connection.
        qport: u16,
    },
    /// The other end.
    Server,
}

/// How messages are guarded. Both kinds go by the number 71.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Quake III's and OpenArena's: messages are scrambled.
    Legacy,
    /// ioquake3's: each datagram has a check word.
    Checksummed,
}

/// A whole message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its number on the channel.
    pub sequence: i32,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// One end of a connection. Messages arrive in order and at most once; nothing is resent.
///
/// The handshake does not settle the framing. A channel begins with the legacy one, and changes for good if a datagram
/// with a right check word arrives before any message has been accepted.
#[derive(Debug)]
pub struct Channel {
    role: Role,
    challenge: i32,
    framing: Framing,
    next_outgoing: i32,
    last_incoming: i32,
    /// The sequence of the message that is arriving in fragments, and what there is of it.
    partial: (i32, Vec<u8>),
}

impl Channel {
    /// A channel on which nothing has been said. Both ends have the challenge from the handshake.
    pub fn new(role: Role, challenge: i32, framing: Framing) -> Self {
        Self { role, challenge, framing, next_outgoing: 1, last_incoming: 0, partial: (0, Vec::new()) }
    }

    /// The qport of a client's datagram.
    pub fn qport(datagram: &[u8]) -> Option<u16> {
        datagram.get(4..)?.first_chunk().copied().map(u16::from_le_bytes)
    }

    /// The secret of this connection.
    pub fn challenge(&self) -> i32 {
        self.challenge
    }

    /// The framing, as far as it is known.
    pub fn framing(&self) -> Framing {
        self.framing
    }

    /// The number that the next message sent will have.
    pub fn next_sequence(&self) -> i32 {
        self.next_outgoing
    }

    /// The number of the last message that was accepted.
    pub fn last_received(&self) -> i32 {
        self.last_incoming
    }

    /// Hands each datagram of a message to `send`. `received` holds the other end's reliable commands.
    pub fn send(
        &mut self,
        mut message: Vec<u8>,
        received: &Commands,
        mut send: impl FnMut(Vec<u8>),
    ) -> Result<(), ProtocolError> {
        let sequence = self.next_outgoing;
        self.scramble(&mut message, self.role == Role::Server, sequence, received)?;
        self.next_outgoing = sequence.saturating_add(1);
        let qport: &[u8] = match self.role {
            Role::Client { qport } => &qport.to_le_bytes(),
            Role::Server => &[],
        };
        let check: &[u8] = if self.framing == Framing::Checksummed { &self.check_word(sequence) } else { &[] };
        if message.len() < FRAGMENT_SIZE {
            send([&sequence.to_le_bytes(), qport, check, &message].concat());
            return Ok(());
        }
        // A short piece marks the end, so the last may be empty.
        for offset in (0..=message.len()).step_by(FRAGMENT_SIZE) {
            let piece = &message[offset..message.len().min(offset + FRAGMENT_SIZE)];
            let [offset, length] = [offset, piece.len()].map(|number| (number as u16).to_le_bytes());
            let marked = (sequence.cast_unsigned() | FRAGMENT_BIT).to_le_bytes();
            send([&marked, qport, check, &offset, &length, piece].concat());
        }
        Ok(())
    }

    /// The message that this datagram completes, unscrambled. `sent` holds this end's reliable commands. A datagram
    /// that is stale or malformed is ignored. Once the message has proved sound, [`accept`](Self::accept) it.
    pub fn receive(&mut self, datagram: &[u8], sent: &Commands) -> Option<Message> {
        let (header, rest) = datagram.split_first_chunk()?;
        let header = u32::from_le_bytes(*header);
        let sequence = (header & !FRAGMENT_BIT).cast_signed();
        let rest = if self.role == Role::Server { rest.get(2..)? } else { rest };
        if sequence <= self.last_incoming || rest.len() > MAX_MESSAGE {
            return None;
        }
        let checked = rest.strip_prefix(&self.check_word(sequence));
        if checked.is_some() && self.last_incoming == 0 {
            self.framing = Framing::Checksummed;
        }
        let rest = if self.framing == Framing::Checksummed { checked? } else { rest };
        let mut bytes = if header & FRAGMENT_BIT == 0 { rest.to_vec() } else { self.gather(sequence, rest)? };
        self.scramble(&mut bytes, self.role != Role::Server, sequence, sent).ok()?;
        Some(Message { sequence, bytes })
    }

    /// Makes a message and all before it stale. Doing that for a forged one would shut the real peer out.
    pub fn accept(&mut self, message: &Message) {
        self.last_incoming = message.sequence;
    }

    fn check_word(&self, sequence: i32) -> [u8; 4] {
        (self.challenge ^ sequence.wrapping_mul(self.challenge)).to_le_bytes()
    }

    fn scramble(
        &self,
        bytes: &mut [u8],
        for_client: bool,
        sequence: i32,
        keys: &Commands,
    ) -> Result<(), ProtocolError> {
        match self.framing {
            Framing::Checksummed => Ok(()),
            Framing::Legacy if for_client => scramble_for_client(bytes, self.challenge, sequence, keys),
            Framing::Legacy => scramble_for_server(bytes, self.challenge, keys),
        }
    }

    fn gather(&mut self, sequence: i32, fragment: &[u8]) -> Option<Vec<u8>> {
        let (&[a, b, c, d], rest) = fragment.split_first_chunk()?;
        let [offset, length] = [[a, b], [c, d]].map(|bytes| usize::from(u16::from_le_bytes(bytes)));
        if self.partial.0 != sequence {
            self.partial = (sequence, Vec::new());
        }
        let gathered = &mut self.partial.1;
        gathered.extend_from_slice(
            rest.get(..length).filter(|_| offset == gathered.len() && offset + length <= MAX_MESSAGE)?,
        );
        (length < FRAGMENT_SIZE).then(|| std::mem::take(gathered))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(client: Framing, server: Framing) -> (Channel, Channel) {
        (Channel::new(Role::Client { qport: 7 }, 1234, client), Channel::new(Role::Server, 1234, server))
    }

    /// 0xaa is the code of four zero bytes, so any run of it starts with a sound header.
    fn message(length: usize) -> Vec<u8> {
        (0..length).map(|index| if index < 12 { 0xaa } else { index as u8 }).collect()
    }

    fn datagrams(channel: &mut Channel, length: usize) -> Vec<Vec<u8>> {
        let mut sent = Vec::new();
        channel.send(message(length), &Commands::default(), |datagram| sent.push(datagram)).unwrap();
        sent
    }

    fn deliver(channel: &mut Channel, datagrams: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let take = |datagram: &Vec<u8>| {
            channel.receive(datagram, &Commands::default()).inspect(|message| channel.accept(message))
        };
        datagrams.iter().filter_map(take).map(|message| message.bytes).collect()
    }

    #[test]
    fn messages_of_every_awkward_length_arrive_once() {
        for framing in [Framing::Legacy, Framing::Checksummed] {
            let (mut client, mut server) = pair(framing, framing);
            for (length, pieces) in [(4, 1), (1299, 1), (1300, 2), (2600, 3), (MAX_MESSAGE, 13)] {
                let sent = datagrams(&mut client, length);
                assert_eq!((sent.len(), Channel::qport(&sent[0])), (pieces, Some(7)));
                assert_eq!(deliver(&mut server, &[sent.clone(), sent].concat()), [message(length)]);
            }
        }
    }

    #[test]
    fn a_lost_fragment_loses_only_its_message() {
        let (mut client, mut server) = pair(Framing::Legacy, Framing::Legacy);
        let mut sent = [datagrams(&mut server, 3000), datagrams(&mut server, 3001)].concat();
        sent.remove(1);
        assert_eq!((deliver(&mut client, &sent), client.last_received()), (vec![message(3001)], 2));
    }

    #[test]
    fn either_end_follows_a_peer_that_sends_check_words() {
        let (mut client, mut server) = pair(Framing::Checksummed, Framing::Legacy);
        assert_eq!(deliver(&mut server, &datagrams(&mut client, 40)), [message(40)]);
        let (mut client, _) = pair(Framing::Legacy, Framing::Legacy);
        assert_eq!(deliver(&mut client, &datagrams(&mut server, 40)), [message(40)]);
        assert_eq!((client.framing(), client.check_word(7)), (Framing::Checksummed, [0x6c, 0x25, 0, 0]));

        let mut forged = datagrams(&mut server, 40);
        forged[0][1] = 9;
        assert!(deliver(&mut client, &forged).is_empty());
    }
}
