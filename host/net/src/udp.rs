//! Real sockets, and sleeping until one of them has something.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use socket2::{Domain, Socket, Type};

use crate::{Address, Datagram, Transport};

/// The IPv6 group in which ioquake3's clients look for servers.
pub const LAN_GROUP: Ipv6Addr = Ipv6Addr::new(0xff04, 0, 0, 0, 0x696f, 0x7175, 0x616b, 0x6533);
/// Room for what 64 players and a flood of queries send while a map loads.
const RECEIVE_BUFFER: usize = 1 << 20;
/// A socket that was found empty is asked again after so many datagrams from the other.
const RECHECK_AFTER: usize = 32;

/// The addresses and ports to open, for IPv4 and for IPv6. Port 0 is any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interfaces(pub [Option<SocketAddr>; 2]);

impl Interfaces {
    /// Any port, on this machine alone.
    pub const LOOPBACK: Self = Self::any_port(Ipv4Addr::LOCALHOST, Ipv6Addr::LOCALHOST);
    /// Any port, on every interface.
    pub const ALL: Self = Self::any_port(Ipv4Addr::UNSPECIFIED, Ipv6Addr::UNSPECIFIED);

    const fn any_port(v4: Ipv4Addr, v6: Ipv6Addr) -> Self {
        Self([Some(SocketAddr::new(IpAddr::V4(v4), 0)), Some(SocketAddr::new(IpAddr::V6(v6), 0))])
    }
}

/// Why a port could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the UDP port {address}: {cause}")]
pub struct BindError {
    /// What was tried.
    pub address: SocketAddr,
    /// The system's answer.
    pub cause: io::Error,
}

/// A socket for each family of addresses. The default has none.
#[derive(Debug, Default)]
pub struct Udp {
    sockets: Vec<(SocketAddr, UdpSocket)>,
    buffer: Vec<u8>,
    /// How many of the sockets, from the last, have been found empty since [`Udp::receive`] last gave nothing.
    drained: usize,
    taken: usize,
}

impl Udp {
    /// Opens the ports. Many machines have no IPv6, so beside IPv4 its absence is no error.
    pub fn bind(interfaces: Interfaces) -> Result<Self, BindError> {
        let mut udp = Self { sockets: Vec::new(), buffer: vec![0; usize::from(u16::MAX)], ..Self::default() };
        for address in interfaces.0.into_iter().flatten() {
            match open(address) {
                Ok(socket) => udp.sockets.push((socket.local_addr().unwrap_or(address), socket)),
                Err(cause) if cause.kind() != ErrorKind::AddrInUse && !udp.sockets.is_empty() => {
                    log::debug!("{}", BindError { address, cause });
                }
                Err(cause) => return Err(BindError { address, cause }),
            }
        }
        Ok(udp)
    }

    /// Where it listens.
    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.sockets.iter().map(|(address, _)| *address)
    }
}

fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    } else {
        socket.set_broadcast(true)?;
    }
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    // The game works with a smaller buffer, and without being found on the LAN.
    drop(socket.set_recv_buffer_size(RECEIVE_BUFFER));
    if address.ip() == Ipv6Addr::UNSPECIFIED && address.port() != 0 {
        drop(socket.join_multicast_v6(&LAN_GROUP, 0));
    }
    Ok(UdpSocket::from_std(socket.into()))
}

impl Transport for Udp {
    fn send(&mut self, Datagram { peer, bytes }: Datagram) {
        let Address::Udp(to) = peer else { return };
        let socket = self.sockets.iter().find(|(own, _)| own.is_ipv4() == to.is_ipv4());
        if let Some(Err(error)) = socket.map(|(_, socket)| socket.send_to(&bytes, to)) {
            log::debug!("cannot send to {to}: {error}");
        }
    }

    fn receive(&mut self) -> Option<Datagram> {
        while self.drained < self.sockets.len() {
            let live = self.sockets.len() - self.drained;
            // In turn, so that a flood on one does not starve the other.
            self.sockets[..live].rotate_left(1);
            match self.sockets[live - 1].1.recv_from(&mut self.buffer) {
                Ok((length, from)) => {
                    self.taken += 1;
                    if self.taken.is_multiple_of(RECHECK_AFTER) {
                        self.drained = 0;
                    }
                    return Some(Datagram { peer: Address::Udp(from), bytes: self.buffer[..length].to_vec() });
                }
                // Windows reports here that an earlier datagram found its port closed.
                Err(error) if matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::Interrupted) => {}
                Err(_) => self.drained += 1,
            }
        }
        self.drained = 0;
        None
    }
}

/// Sleeps until a datagram arrives, an [`Alarm`] rings or the time is up.
#[derive(Debug)]
pub struct Waiter {
    poll: Poll,
    events: Events,
    alarm: Alarm,
}

/// Wakes a [`Waiter`] from another thread.
#[derive(Clone, Debug)]
pub struct Alarm(Arc<Waker>);

impl Waiter {
    /// One that watches nothing yet.
    pub fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let alarm = Alarm(Arc::new(Waker::new(poll.registry(), Token(0))?));
        Ok(Self { poll, events: Events::with_capacity(64), alarm })
    }

    /// Watches these sockets too, until they are closed.
    pub fn watch(&self, udp: &mut Udp) -> io::Result<()> {
        let registry = self.poll.registry();
        udp.sockets.iter_mut().try_for_each(|(_, socket)| registry.register(socket, Token(1), Interest::READABLE))
    }

    /// A way to end a wait.
    pub fn alarm(&self) -> Alarm {
        self.alarm.clone()
    }

    /// Only a datagram that is new wakes it, so receive all that are waiting first. It may return early.
    pub fn wait(&mut self, at_most: Duration) {
        drop(self.poll.poll(&mut self.events, Some(at_most)));
    }
}

impl Alarm {
    /// Ends the current wait, or the next.
    pub fn ring(&self) {
        drop(self.0.wake());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_crosses_each_family_and_a_taken_port_is_named() {
        let [mut server, mut client] = [(); 2].map(|()| Udp::bind(Interfaces::LOOPBACK).unwrap());
        let mut waiter = Waiter::new().unwrap();
        waiter.watch(&mut server).unwrap();
        for (to, from) in server.addresses().zip(client.addresses()).collect::<Vec<_>>() {
            client.send(Datagram { peer: Address::Udp(to), bytes: vec![7; 2000] });
            waiter.wait(Duration::from_secs(60));
            assert_eq!(server.receive(), Some(Datagram { peer: Address::Udp(from), bytes: vec![7; 2000] }));
            assert_eq!(server.receive(), None);
            assert!(Udp::bind(Interfaces([Some(to), None])).unwrap_err().to_string().contains(&to.to_string()));
        }
    }
}
