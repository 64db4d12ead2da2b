//! Finding a server, and asking it for a place.

use std::time::Duration;

use temblor_net::{Address, DEFAULT_PORT, Datagram, Lookup};
use temblor_protocol::connectionless::Packet;
use temblor_protocol::{Handshake, Progress};
use temblor_services::Services;
use temblor_services::terminal::printable;
use temblor_text::Info;

use crate::ClientError;
use crate::connection::Connection;

/// Servers take one request a second from an address.
const RESEND_AFTER: Duration = Duration::from_millis(1100);
/// A server that is there answers well within this, whatever `cl_timeout` allows a connection.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(crate) struct Joining {
    /// The server as the player named it.
    pub(crate) name: String,
    /// Its address, once that is known.
    pub(crate) server: Option<Address>,
    /// How many times the current request has been sent.
    pub(crate) attempts: i32,
    pub(crate) handshake: Handshake,
    /// When the server last answered, or else when this began.
    last_heard: Duration,
    next_attempt: Duration,
}

impl Joining {
    pub(crate) fn new(name: String, server: Option<Address>, services: &Services, random: &mut fastrand::Rng) -> Self {
        let handshake = Handshake::new(services.versions(), random.i32(..), random.u16(..));
        Self { name, server, attempts: 0, handshake, last_heard: services.now(), next_attempt: Duration::ZERO }
    }

    /// The current request, when it is due.
    pub(crate) fn request(
        &mut self,
        services: &Services,
        patience: Duration,
        userinfo: impl FnOnce(Address) -> Info,
    ) -> Result<Option<Datagram>, ClientError> {
        let (now, waited) = (services.now(), patience.min(LONGEST_WAIT));
        if now > self.last_heard + waited && !self.server.is_some_and(Address::is_local) {
            return Err(ClientError::NoAnswer { server: self.name.clone(), seconds: waited.as_secs() });
        }
        let peer = match self.server {
            _ if now < self.next_attempt => return Ok(None),
            Some(server) => server,
            None => match services.look_up(&self.name, DEFAULT_PORT) {
                Lookup::Pending => return Ok(None),
                Lookup::Found(addresses) => *self.server.insert(addresses[0]),
                Lookup::Failed(message) => return Err(ClientError::Unreachable(message)),
            },
        };
        (self.next_attempt, self.attempts) = (now + RESEND_AFTER, self.attempts + 1);
        Ok(Some(Datagram { peer, bytes: self.handshake.request(|| userinfo(peer)) }))
    }

    /// Takes a packet, and gives the connection once there is one.
    pub(crate) fn receive(
        &mut self,
        peer: Address,
        packet: &Packet<'_>,
        now: Duration,
    ) -> Result<Option<Connection>, ClientError> {
        if self.server != Some(peer) && !self.handshake.is_echoed_by(packet) {
            return Ok(None);
        }
        match self.handshake.receive(packet) {
            Progress::Ignored => {}
            Progress::Advanced => {
                (self.server, self.next_attempt, self.attempts, self.last_heard) = (Some(peer), now, 0, now)
            }
            Progress::Refused(reason) => return Err(ClientError::Refused(printable(&reason))),
            Progress::Accepted(uplink) => return Ok(Some(Connection::to_server(peer, *uplink, now))),
        }
        Ok(None)
    }
}
