//! A server and its puppets in one thread, on a clock that moves only when it is told to.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, ensure};
use temblor_net::{Address, Datagram};
use temblor_protocol::connectionless;
use temblor_server_core::Server;
use temblor_services::{Services, Setup};

use crate::Puppet;

/// No puppet has this port.
const ASKER: Address = Address::Loopback(u16::MAX);

/// A dedicated server with no socket.
pub struct Stage {
    /// Its console and its files.
    pub services: Rc<Services>,
    /// Its players, in the order of their coming.
    pub puppets: Vec<Puppet>,
    /// The time since it started.
    pub clock: Duration,
    /// For what no command of its own does.
    pub server: Server,
}

impl Stage {
    /// With no level.
    pub fn new(setup: Setup) -> Result<Self> {
        let services = Services::new(setup)?;
        services.set_cvar(services.cvars.dedicated, "1");
        Ok(Self { server: Server::new(services.clone()), services, puppets: Vec::new(), clock: Duration::ZERO })
    }

    /// Adds a puppet, which connects in the frames that follow, and returns its number.
    pub fn admit(&mut self, userinfo: &str) -> usize {
        self.puppets.push(Puppet::new(1 + self.puppets.len() as u16, userinfo));
        self.puppets.len() - 1
    }

    /// Moves the clock on, runs the console's commands and a frame of the server, and exchanges packets.
    pub fn frame(&mut self, step: Duration) -> Result<()> {
        self.clock += step;
        self.services.advance(self.clock);
        while let Some(command) = self.services.next_command() {
            let is_known = self.services.execute(&command)
                || self.server.execute(&command)?
                || self.server.offer_to_game(&command)?;
            ensure!(is_known, "{}", command.unknown());
        }
        for puppet in &mut self.puppets {
            puppet.transmit()?.iter().try_for_each(|datagram| self.server.receive(datagram))?;
        }
        self.server.stay_awake();
        self.server.frame()?;
        self.deliver().map(drop)
    }

    /// The text of the server's answers to a connectionless request, such as `getstatus`.
    pub fn ask(&mut self, request: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        self.server.receive(&Datagram { peer: ASKER, bytes: connectionless::plain(request) })?;
        Ok(self.deliver()?.iter().flat_map(|answer| &answer.bytes[4..]).copied().collect())
    }

    /// Hands the puppets what the server sends them, and gives what it sends to [`ASKER`].
    fn deliver(&mut self) -> Result<Vec<Datagram>> {
        let mut datagrams = self.server.outgoing();
        for datagram in &datagrams {
            let mut addressed = self.puppets.iter_mut().filter(|puppet| puppet.address == datagram.peer);
            addressed.try_for_each(|puppet| puppet.receive(&datagram.bytes))?;
        }
        datagrams.retain(|datagram| datagram.peer == ASKER);
        Ok(datagrams)
    }
}
