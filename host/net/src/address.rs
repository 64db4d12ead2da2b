use std::net::{IpAddr, SocketAddr};

use serde::{Deserialize, Serialize};

/// Where servers listen unless they are told otherwise.
pub const DEFAULT_PORT: u16 = 27960;

/// Where a datagram comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Address {
    /// A port of a [`Loopback`](crate::Loopback) in this process.
    Loopback(u16),
    /// A UDP port.
    Udp(SocketAddr),
}

impl Address {
    /// Where the server of this process listens.
    pub const LOCAL_SERVER: Self = Self::Loopback(0);

    /// Whether the peer is in this process.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Loopback(_))
    }

    /// The host, unless that is this process.
    pub fn ip(self) -> Option<IpAddr> {
        if let Self::Udp(socket) = self { Some(socket.ip().to_canonical()) } else { None }
    }

    /// Whether the peer is on this machine.
    pub fn is_loopback(self) -> bool {
        self.ip().is_none_or(|ip| ip.is_loopback())
    }

    /// Whether the peer is on this machine or in a private range.
    pub fn is_lan(self) -> bool {
        match self.ip() {
            Some(IpAddr::V4(ip)) if ip.is_private() || ip.is_link_local() => true,
            Some(IpAddr::V6(ip)) if ip.is_unique_local() || ip.is_unicast_link_local() => true,
            _ => self.is_loopback(),
        }
    }

    /// The host without its port, as the `ip` key of a userinfo has it.
    pub fn host(self) -> String {
        self.ip().map_or("localhost".into(), |ip| ip.to_string())
    }

    /// The bytes that IP and UDP put before each datagram.
    pub fn overhead(self) -> usize {
        self.ip().map_or(0, |ip| if ip.is_ipv4() { 28 } else { 48 })
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Loopback(_) => formatter.pad("localhost"),
            Self::Udp(socket) => socket.fmt(formatter),
        }
    }
}
