//! The engine's traffic: between its own server and client, and with the world.

use temblor_console::{Command, Origin};
use temblor_net::Side;
use temblor_server_core::RemoteCommand;

use crate::Engine;
use crate::engine::Failure;

/// A second game on one machine hosts on the next port, and LAN discovery looks at this many after the first.
const SPARE_PORTS: u16 = 3;

impl Engine {
    /// Whether others are, or may be, on the other end, so that time must run as it does for them.
    pub fn is_online(&self) -> bool {
        self.is_hosting || self.client.is_online()
    }

    /// Moves the waiting datagrams to the server, and its answers back.
    pub(crate) fn exchange(&mut self) -> Result<(), Failure> {
        self.wiring.send(Side::Client, self.client.outgoing());
        for datagram in self.wiring.receive(Side::Server) {
            self.server.receive(&datagram)?;
        }
        self.wiring.send(Side::Server, self.server.outgoing());
        self.wiring.receive(Side::Client).iter().try_for_each(|datagram| Ok(self.client.receive(datagram)?))
    }

    /// Keeps the port open for as long as a match runs that others are meant to join.
    pub(crate) fn follow_hosting(&mut self) {
        let is_wanted = self.server.is_running() && self.services.cvar(self.settings.listen).is_on();
        match (std::mem::replace(&mut self.is_hosting, is_wanted), is_wanted) {
            (false, true) => {
                self.wiring.listen(SPARE_PORTS).unwrap_or_else(|error| self.services.console().fail(error))
            }
            (true, false) => {
                self.wiring.send(Side::Server, self.server.outgoing());
                self.wiring.network.stop_listening();
            }
            _ => {}
        }
    }

    /// The password gives a say in the match, and none in the player's files, renderer or protected settings.
    pub(crate) fn execute_remote_commands(&mut self) -> anyhow::Result<()> {
        while let Some(RemoteCommand { peer, line }) = self.server.take_remote_command() {
            self.services.begin_remote_command(Origin::Server, &line);
            self.execute_commands()?;
            self.server.answer_remote_command(peer, &self.services.end_remote_command());
        }
        Ok(())
    }

    pub(crate) fn connect(&mut self, command: &Command) -> Result<(), Failure> {
        let name = command.args.word(1).to_string();
        if name.eq_ignore_ascii_case("localhost") && self.server.is_running() {
            return Ok(self.client.connect_locally()?);
        }
        self.leave()?;
        Ok(self.client.connect(&name)?)
    }

    pub(crate) fn reconnect(&mut self, command: &Command) -> Result<(), Failure> {
        match self.client.last_server() {
            _ if self.server.is_running() => self.client.connect_locally()?,
            Some(name) => self.client.connect(&name)?,
            None => self.fail_command(command, "there is no server to join again"),
        }
        Ok(())
    }
}
