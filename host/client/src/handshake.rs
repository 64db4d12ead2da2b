//! Asking a server for a place.

use std::time::Duration;

use temblor_net::{Address, Datagram};
use temblor_protocol::connectionless::{self, Packet};
use temblor_protocol::{GAME_NAME, PROTOCOL};
use temblor_services::terminal::printable;
use temblor_text::{Info, number, text};

use crate::ClientError;
use crate::connection::Connection;

const RESEND_AFTER: Duration = Duration::from_secs(3);

pub(crate) struct Handshake {
    pub(crate) server: Address,
    /// How many times the current request has been sent.
    pub(crate) attempts: i32,
    /// The server's, once it has answered.
    pub(crate) challenge: Option<i32>,
    own_challenge: i32,
    qport: u16,
    next_attempt: Duration,
}

impl Handshake {
    pub(crate) fn new(server: Address, random: &mut fastrand::Rng) -> Self {
        let (own_challenge, qport) = (random.i32(..), random.u16(..));
        Self { server, attempts: 0, challenge: None, own_challenge, qport, next_attempt: Duration::ZERO }
    }

    /// The current request, when it is due.
    pub(crate) fn request(&mut self, now: Duration, userinfo: impl FnOnce() -> Info) -> Option<Datagram> {
        if now < self.next_attempt {
            return None;
        }
        (self.next_attempt, self.attempts) = (now + RESEND_AFTER, self.attempts + 1);
        let bytes = match self.challenge {
            None => connectionless::plain(text!("getchallenge ", self.own_challenge, " ", GAME_NAME)),
            Some(challenge) => {
                let keys = text!("\\protocol\\", PROTOCOL, "\\challenge\\", challenge, "\\qport\\", self.qport);
                connectionless::connect(&Info::new(text!(keys, userinfo().as_bstr())))
            }
        };
        Some(Datagram { peer: self.server, bytes })
    }

    /// Takes an answer from the server, and gives the connection once there is one.
    pub(crate) fn receive(&mut self, Packet { command, body }: Packet<'_>) -> Result<Option<Connection>, ClientError> {
        match self.challenge {
            None if command.is("challengeResponse") => {
                (self.challenge, self.next_attempt, self.attempts) =
                    (Some(number::int(command.word(1))), Duration::ZERO, 0);
            }
            Some(challenge) if command.is("connectResponse") => {
                return Ok(Some(Connection::to_server(self.server, challenge, self.qport)));
            }
            _ if command.is("print") => return Err(ClientError::Refused(printable(body).trim_end().to_owned())),
            _ => {}
        }
        Ok(None)
    }
}
