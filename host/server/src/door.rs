//! Connectionless packets: who is answered, and by what.

use std::collections::VecDeque;

use temblor_net::{Address, Datagram};
use temblor_protocol::connectionless::{self, Packet};
use temblor_services::Services;
use temblor_text::{BString, text};
use temblor_vm::VmError;

use crate::Server;
use crate::bans::Bans;
use crate::handshake::Challenges;
use crate::limiter::{Limiter, Request};
use crate::masters::Masters;
use crate::rcon::RemoteCommand;

/// What outlasts a match.
pub(crate) struct Door {
    pub(crate) limiter: Limiter,
    pub(crate) challenges: Challenges,
    pub(crate) bans: Bans,
    pub(crate) masters: Masters,
    pub(crate) remote_commands: VecDeque<RemoteCommand>,
    /// Answers, and the last words of a match that has ended.
    pub(crate) outbox: Vec<Datagram>,
}

impl Door {
    pub(crate) fn new(services: &Services, secrets: &mut fastrand::Rng) -> Self {
        Self {
            limiter: Limiter::new(secrets.u128(..)),
            challenges: Challenges::new(secrets.u128(..)),
            bans: Bans::load(services),
            masters: Masters::default(),
            remote_commands: VecDeque::new(),
            outbox: Vec::new(),
        }
    }

    pub(crate) fn say(&mut self, peer: Address, text: impl AsRef<[u8]>) {
        self.outbox.push(Datagram { peer, bytes: connectionless::plain(text) });
    }
}

pub(crate) fn refusal(reason: impl AsRef<[u8]>) -> BString {
    text!("print\n", reason.as_ref(), "\n")
}

type Answer = fn(&mut Server, Address, &Packet<'_>) -> Result<Option<BString>, VmError>;

/// The limiter goes by the first bytes alone, so a flood is turned away before anything is decoded.
const REQUESTS: [(&str, Request, Answer); 4] = [
    ("getinfo", Request::Query, Server::answer_info),
    ("getstatus", Request::Query, Server::answer_status),
    ("getchallenge", Request::Join, Server::answer_challenge),
    ("connect", Request::Join, Server::answer_connect),
];

impl Server {
    /// Takes a datagram that is connectionless. One that is unknown gets no answer.
    pub(crate) fn answer(&mut self, Datagram { peer, bytes }: &Datagram) -> Result<(), VmError> {
        if connectionless::asks_for(bytes, "rcon") {
            self.take_rcon(*peer, bytes);
            return Ok(());
        }
        let Some((_, kind, answer)) = REQUESTS.iter().find(|(name, ..)| connectionless::asks_for(bytes, name)) else {
            self.counters.malformed += 1;
            return Ok(());
        };
        let Some(session) = &self.session else { return Ok(()) };
        let is_known = || {
            let is_here = |address: Address| address.ip() == peer.ip();
            session.state.borrow().links().any(|(_, link)| is_here(link.address))
                || self.door.masters.addresses().any(is_here)
        };
        if !self.door.limiter.admit(*kind, *peer, is_known, self.services.now()) {
            self.counters.limited += 1;
        } else if let Some(packet) = connectionless::parse(bytes)
            && let Some(text) = answer(self, *peer, &packet)?
        {
            self.door.say(*peer, text);
        }
        Ok(())
    }
}
