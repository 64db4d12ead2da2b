//! A client's side of joining: it asks for a challenge, and then for a place. When to ask again is up to its owner.

use temblor_text::{BString, ByteSlice, Info, number, text};

use crate::connectionless::{self, Packet};
use crate::{Channel, Framing, GAME_NAME, PROTOCOL, QUAKE3_PROTOCOL, Role, Uplink};

/// The numbers that a peer gives the two framings. When they are equal, as in OpenArena, it asks for the legacy one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    /// `com_legacyprotocol`; 0 for none.
    pub legacy: i32,
    /// `com_protocol`.
    pub checksummed: i32,
}

impl Default for Versions {
    fn default() -> Self {
        Self { legacy: PROTOCOL, checksummed: PROTOCOL }
    }
}

impl Versions {
    /// The number by which browsers and masters know a server.
    pub fn advertised(self) -> i32 {
        if self.legacy > 0 { self.legacy } else { self.checksummed }
    }

    /// Whether a peer with this number is understood.
    pub fn speaks(self, protocol: i32) -> bool {
        protocol == self.checksummed || self.legacy > 0 && [self.legacy, QUAKE3_PROTOCOL].contains(&protocol)
    }

    /// The framing that a number stands for, until a check word shows otherwise.
    pub fn framing(self, protocol: i32) -> Framing {
        if protocol == self.checksummed && protocol != self.legacy { Framing::Checksummed } else { Framing::Legacy }
    }
}

/// A request to join that has not been granted yet.
#[derive(Debug)]
pub struct Handshake {
    versions: Versions,
    own_challenge: i32,
    qport: u16,
    /// The server's, once it has answered.
    challenge: Option<i32>,
    protocol: i32,
}

/// What a packet meant for a [`Handshake`].
#[derive(Debug)]
pub enum Progress {
    /// Nothing.
    Ignored,
    /// There is a new request, to be sent at once.
    Advanced,
    /// The server's reason.
    Refused(BString),
    /// The client is in.
    Accepted(Box<Uplink>),
}

impl Handshake {
    /// `own_challenge` and `qport` are random.
    pub fn new(versions: Versions, own_challenge: i32, qport: u16) -> Self {
        Self { versions, own_challenge, qport, challenge: None, protocol: versions.advertised() }
    }

    /// Whether the server has answered the first request.
    pub fn is_challenged(&self) -> bool {
        self.challenge.is_some()
    }

    /// Whether a packet proves that its sender got the first request. A server with several addresses may answer from
    /// another than it was asked at.
    pub fn is_echoed_by(&self, Packet { command, .. }: &Packet<'_>) -> bool {
        let echo = command.get(2).map(number::int);
        !self.is_challenged() && command.is("challengeResponse") && echo == Some(self.own_challenge)
    }

    /// The datagram that asks for the next step.
    pub fn request(&self, userinfo: impl FnOnce() -> Info) -> Vec<u8> {
        let Some(challenge) = self.challenge else {
            return connectionless::plain(text!("getchallenge ", self.own_challenge, " ", GAME_NAME));
        };
        let keys = text!("\\protocol\\", self.protocol, "\\challenge\\", challenge, "\\qport\\", self.qport);
        connectionless::connect(&Info::new(text!(keys, userinfo().as_bstr())))
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, Packet { command, body, .. }: &Packet<'_>) -> Progress {
        let word = |index| command.get(index).map(number::int);
        match self.challenge {
            None if command.is("challengeResponse") && word(2).is_none_or(|echo| echo == self.own_challenge) => {
                self.challenge = Some(word(1).unwrap_or(0));
                self.protocol = word(3).filter(|&own| own == self.versions.checksummed).unwrap_or(self.protocol);
                Progress::Advanced
            }
            Some(challenge) if command.is("connectResponse") && word(1).is_none_or(|echo| echo == challenge) => {
                let (role, framing) = (Role::Client { qport: self.qport }, self.versions.framing(self.protocol));
                Progress::Accepted(Box::new(Uplink::new(Channel::new(role, challenge, framing))))
            }
            _ if command.is("print") => self.refused(body),
            _ => Progress::Ignored,
        }
    }

    /// A server that only counts the same messages differently is asked again in its own number.
    fn refused(&mut self, reason: &[u8]) -> Progress {
        let wanted = reason.strip_prefix(b"Server uses protocol version ").map(number::int);
        if wanted == Some(QUAKE3_PROTOCOL) && self.protocol != QUAKE3_PROTOCOL && self.versions.legacy > 0 {
            self.protocol = QUAKE3_PROTOCOL;
            return Progress::Advanced;
        }
        Progress::Refused(reason.trim_ascii().as_bstr().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(handshake: &mut Handshake, text: &str) -> Progress {
        handshake.receive(&connectionless::parse(&connectionless::plain(text)).unwrap())
    }

    fn asked_for(handshake: &Handshake) -> i32 {
        let request = handshake.request(Info::default);
        number::int(Info::new(connectionless::parse(&request).unwrap().command.word(1)).get("protocol"))
    }

    #[test]
    fn the_number_and_the_framing_follow_the_servers_answer() {
        for (legacy, response, protocol, framing) in [
            (71, "challengeResponse -5 9 71", 71, Framing::Legacy),
            (68, "challengeResponse -5 9 71", 71, Framing::Checksummed),
            (68, "challengeResponse -5", 68, Framing::Legacy),
        ] {
            let mut handshake = Handshake::new(Versions { legacy, checksummed: 71 }, 9, 1);
            assert!(matches!(answer(&mut handshake, "challengeResponse 4 8 71"), Progress::Ignored));
            answer(&mut handshake, response);
            assert_eq!(asked_for(&handshake), protocol);
            assert!(matches!(answer(&mut handshake, "connectResponse 4"), Progress::Ignored));
            let Progress::Accepted(uplink) = answer(&mut handshake, "connectResponse -5") else { panic!() };
            assert_eq!(uplink.framing(), framing);
        }
    }

    #[test]
    fn a_quake_iii_server_is_asked_again_once() {
        let mut handshake = Handshake::new(Versions::default(), 9, 1);
        answer(&mut handshake, "challengeResponse 1");
        let refusal = "print\nServer uses protocol version 68.\n";
        assert!(matches!(answer(&mut handshake, refusal), Progress::Advanced) && asked_for(&handshake) == 68);
        assert!(matches!(answer(&mut handshake, refusal), Progress::Refused(_)));
    }
}
