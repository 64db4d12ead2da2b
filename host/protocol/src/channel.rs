//! Numbering messages, and cutting them into datagrams.

use crate::MAX_MESSAGE;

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

/// One end of a connection. Messages arrive in order and at most once; nothing is resent.
#[derive(Debug)]
pub struct Channel {
    role: Role,
    next_outgoing: i32,
    last_incoming: i32,
    /// The sequence of the message that is arriving in fragments, and what there is of it.
    partial: (i32, Vec<u8>),
}

impl Channel {
    /// A channel on which nothing has been said.
    pub fn new(role: Role) -> Self {
        Self { role, next_outgoing: 1, last_incoming: 0, partial: (0, Vec::new()) }
    }

    /// The qport of a client's datagram.
    pub fn qport(datagram: &[u8]) -> Option<u16> {
        datagram.get(4..)?.first_chunk().copied().map(u16::from_le_bytes)
    }

    /// The number that the next message sent will have.
    pub fn next_sequence(&self) -> i32 {
        self.next_outgoing
    }

    /// The number of the last complete message received.
    pub fn last_received(&self) -> i32 {
        self.last_incoming
    }

    /// Hands each datagram of a message to `send`.
    pub fn send(&mut self, message: &[u8], mut send: impl FnMut(Vec<u8>)) {
        let sequence = self.next_outgoing.cast_unsigned();
        self.next_outgoing += 1;
        let qport: &[u8] = match self.role {
            Role::Client { qport } => &qport.to_le_bytes(),
            Role::Server => &[],
        };
        if message.len() < FRAGMENT_SIZE {
            return send([&sequence.to_le_bytes(), qport, message].concat());
        }
        // A short piece marks the end, so the last may be empty.
        for offset in (0..=message.len()).step_by(FRAGMENT_SIZE) {
            let piece = &message[offset..message.len().min(offset + FRAGMENT_SIZE)];
            let [offset, length] = [offset, piece.len()].map(|number| (number as u16).to_le_bytes());
            send([&(sequence | FRAGMENT_BIT).to_le_bytes(), qport, &offset, &length, piece].concat());
        }
    }

    /// The message that this datagram completes, if any. One that is stale or malformed is ignored.
    pub fn receive(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (header, rest) = datagram.split_first_chunk()?;
        let header = u32::from_le_bytes(*header);
        let sequence = (header & !FRAGMENT_BIT).cast_signed();
        let rest = if self.role == Role::Server { rest.get(2..)? } else { rest };
        if sequence <= self.last_incoming || rest.len() > MAX_MESSAGE {
            return None;
        }
        let message = if header & FRAGMENT_BIT == 0 { rest.to_vec() } else { self.gather(sequence, rest)? };
        self.last_incoming = sequence;
        Some(message)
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

    fn datagrams(channel: &mut Channel, message: &[u8]) -> Vec<Vec<u8>> {
        let mut sent = Vec::new();
        channel.send(message, |datagram| sent.push(datagram));
        sent
    }

    #[test]
    fn messages_of_every_awkward_length_arrive_once() {
        let (mut client, mut server) = (Channel::new(Role::Client { qport: 7 }), Channel::new(Role::Server));
        for (length, pieces) in [(0, 1), (1299, 1), (1300, 2), (2600, 3), (MAX_MESSAGE, 13)] {
            let message: Vec<u8> = (0..length).map(|index| index as u8).collect();
            let sent = datagrams(&mut client, &message);
            assert_eq!((sent.len(), Channel::qport(&sent[0])), (pieces, Some(7)));
            let twice = sent.iter().chain(&sent);
            assert_eq!(twice.filter_map(|datagram| server.receive(datagram)).collect::<Vec<_>>(), [message]);
        }
    }

    #[test]
    fn a_lost_fragment_loses_only_its_message() {
        let (mut client, mut server) = (Channel::new(Role::Client { qport: 7 }), Channel::new(Role::Server));
        let mut sent = [datagrams(&mut server, &[1; 3000]), datagrams(&mut server, &[2; 3000])].concat();
        sent.remove(1);
        assert_eq!(sent.iter().filter_map(|datagram| client.receive(datagram)).collect::<Vec<_>>(), [[2; 3000]]);
        assert_eq!(client.last_received(), 2);
    }
}
