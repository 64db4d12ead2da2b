//! All that one program sends and receives.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::journal::Entry;
use crate::{
    Address, BindError, Capture, DEFAULT_PORT, Datagram, Impaired, Impairment, Interfaces, Journal, Loopback, Port,
    Transport, Udp, Waiter,
};

/// The most datagrams that are taken at once, so that a flood cannot put off a frame.
const BATCH: usize = 256;

/// Which part of a program a datagram is for, or from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Server,
    Client,
}

/// A server's and a client's ways to each other and to the world. It opens no socket until it is asked to, and none at
/// all while a journal is replayed.
#[derive(Debug)]
pub struct Network {
    links: [Impaired<Router>; 2],
    /// Where the client's sockets are opened, when it first has something to send.
    client_interfaces: Option<Interfaces>,
    capture: Option<Capture>,
    journal: Journal,
    now: Duration,
    /// Whether the last batch left datagrams waiting.
    is_behind: bool,
}

#[derive(Debug)]
struct Router {
    port: Port,
    udp: Udp,
}

impl Transport for Router {
    fn send(&mut self, datagram: Datagram) {
        if datagram.peer.is_local() { self.port.send(datagram) } else { self.udp.send(datagram) }
    }

    fn receive(&mut self) -> Option<Datagram> {
        self.port.receive().or_else(|| self.udp.receive())
    }
}

impl Network {
    /// The two sides, joined by a loopback.
    pub fn new(journal: Journal) -> Self {
        let loopback = Loopback::default();
        let link = |()| Impaired::new(Router { port: loopback.open(), udp: Udp::default() }, Impairment::default());
        let (links, now) = ([(); 2].map(link), Duration::ZERO);
        Self { links, client_interfaces: None, capture: None, journal, now, is_behind: false }
    }

    /// Opens the server's ports, or if they are taken one of the `spare` pairs after them. Says where it listens.
    pub fn listen(&mut self, mut interfaces: Interfaces, spare: u16) -> Result<Vec<SocketAddr>, BindError> {
        self.stop_listening();
        if self.journal.is_replaying() {
            return Ok(Vec::new());
        }
        match Udp::bind(interfaces) {
            Ok(udp) => *self.udp(Side::Server) = udp,
            Err(error) if spare > 0 && error.cause.kind() == ErrorKind::AddrInUse => {
                interfaces.0.iter_mut().flatten().for_each(|own| own.set_port(own.port().saturating_add(1)));
                return self.listen(interfaces, spare - 1);
            }
            Err(error) => return Err(error),
        }
        Ok(self.udp(Side::Server).addresses().collect())
    }

    /// Closes the server's ports.
    pub fn stop_listening(&mut self) {
        *self.udp(Side::Server) = Udp::default();
    }

    /// Lets the client reach the world from these addresses.
    pub fn call_from(&mut self, mut interfaces: Interfaces) {
        interfaces.0.iter_mut().flatten().for_each(|own| own.set_port(0));
        if self.client_interfaces.replace(interfaces) != Some(interfaces) {
            *self.udp(Side::Client) = Udp::default();
        }
    }

    /// Has `waiter` wake for the ports that the server has open now.
    pub fn wake(&mut self, waiter: &Waiter) -> io::Result<()> {
        waiter.watch(self.udp(Side::Server))
    }

    /// Spoils one side's link from now on.
    pub fn impair(&mut self, side: Side, impairment: Impairment) {
        self.links[side as usize].impair(impairment);
    }

    /// Starts a capture, or ends one.
    pub fn capture(&mut self, capture: Option<Capture>) {
        self.capture = capture;
    }

    /// Passes the time in.
    pub fn advance(&mut self, now: Duration) {
        self.now = now;
        self.links.iter_mut().for_each(|link| link.advance(now));
        self.with_capture(Capture::flush);
    }

    /// When there is next something to do, apart from what may arrive.
    pub fn next_due(&self) -> Option<Duration> {
        self.links.iter().filter_map(Impaired::next_due).chain(self.is_behind.then_some(self.now)).min()
    }

    /// Sends one side's datagrams.
    pub fn send(&mut self, side: Side, datagrams: Vec<Datagram>) {
        if !datagrams.is_empty() {
            self.journal.note(|| Entry::Sent(side, datagrams.clone()));
        }
        if self.journal.is_replaying() {
            return;
        }
        for datagram in datagrams {
            if side == Side::Client && !datagram.peer.is_local() && self.udp(side).addresses().next().is_none() {
                match self.client_interfaces.map(Udp::bind).transpose() {
                    Ok(udp) => *self.udp(side) = udp.unwrap_or_default(),
                    Err(error) => log::warn!("{error}"),
                }
            }
            self.tap(side, &datagram, |own, peer| (own, peer));
            self.links[side as usize].send(datagram);
        }
    }

    /// What has arrived for one side, or the oldest part of it.
    pub fn receive(&mut self, side: Side) -> Vec<Datagram> {
        let link = &mut self.links[side as usize];
        let batch = self.journal.receive(side, || std::iter::from_fn(|| link.receive()).take(BATCH).collect());
        self.is_behind = batch.len() == BATCH;
        batch.iter().for_each(|datagram| self.tap(side, datagram, |own, peer| (peer, own)));
        batch
    }

    fn udp(&mut self, side: Side) -> &mut Udp {
        &mut self.links[side as usize].inner.udp
    }

    /// What crosses the loopback is captured once, at the client, between two made-up ports of this machine.
    fn tap(&mut self, side: Side, datagram: &Datagram, route: fn(SocketAddr, SocketAddr) -> (SocketAddr, SocketAddr)) {
        let made_up = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let (from, to) = match (datagram.peer, side) {
            _ if self.capture.is_none() => return,
            (Address::Loopback(_), Side::Server) => return,
            (Address::Loopback(_), Side::Client) => route(made_up(DEFAULT_PORT + 1), made_up(DEFAULT_PORT)),
            (Address::Udp(peer), _) => {
                let own = self.udp(side).addresses().find(|own| own.is_ipv4() == peer.is_ipv4());
                route(own.unwrap_or(made_up(0)), peer)
            }
        };
        let now = self.now;
        self.with_capture(|capture| capture.write(now, from, to, &datagram.bytes));
    }

    fn with_capture(&mut self, write: impl FnOnce(&mut Capture) -> io::Result<()>) {
        if let Some(Err(error)) = self.capture.as_mut().map(write) {
            log::warn!("the capture ends here: {error}");
            self.capture = None;
        }
    }
}
