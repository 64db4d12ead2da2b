//! Transports: what carries datagrams between a server and its clients. None knows what a datagram says.
//!
//! Server and client only take [`Datagram`]s in and hand them out. Whoever runs them moves those through a [`Transport`].

mod loopback;

pub use loopback::{Loopback, Port};

/// Where a datagram comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Address {
    /// A port of a [`Loopback`] in this process.
    Loopback(u16),
}

impl Address {
    /// Where the server of this process listens.
    pub const LOCAL_SERVER: Self = Self::Loopback(0);

    /// Whether the peer is in this process.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Loopback(_))
    }
}

/// The host without its port, as the `ip` key of a userinfo has it.
impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Loopback(_) => formatter.pad("localhost"),
        }
    }
}

/// Some bytes, and the peer that sent them or is to get them.
#[derive(Clone, Debug, PartialEq, Eq)]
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
