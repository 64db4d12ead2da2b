//! Transports: what carries datagrams between a server and its clients. None knows what a datagram says.
//!
//! Server and client only take [`Datagram`]s in and hand them out. Whoever runs them moves those through a [`Network`],
//! which stacks a [`Journal`] and a [`Capture`] on an [`Impaired`] link over a [`Loopback`] and [`Udp`].

pub mod http;
pub mod journal;

mod address;
mod capture;
mod impaired;
mod loopback;
mod network;
mod resolver;
mod udp;

use serde::{Deserialize, Serialize};

pub use address::{Address, DEFAULT_PORT};
pub use capture::Capture;
pub use impaired::{Impaired, Impairment};
pub use journal::Journal;
pub use loopback::{Loopback, Port};
pub use network::{Network, Side};
pub use resolver::{Lookup, Resolver};
pub use udp::{Alarm, BindError, Interfaces, LAN_GROUP, Udp, Waiter};

/// Some bytes, and the peer that sent them or is to get them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Datagram {
    /// The other end.
    pub peer: Address,
    /// The content.
    pub bytes: Vec<u8>,
}

/// One end of an unreliable link. Neither call blocks.
pub trait Transport {
    /// Sends a datagram, or loses it.
    fn send(&mut self, datagram: Datagram);

    /// The next datagram that has arrived.
    fn receive(&mut self) -> Option<Datagram>;
}
