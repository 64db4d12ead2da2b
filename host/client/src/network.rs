//! Joining and leaving servers, and the traffic in between.

use std::time::Duration;

use temblor_abi::ConnectionState;
use temblor_console::CvarFlags;
use temblor_net::{Address, Datagram};
use temblor_protocol::connectionless::{self, Packet};
use temblor_services::terminal::printable;
use temblor_text::command::{Args, quoted};
use temblor_text::{ByteSlice, text};

use crate::handshake::Joining;
use crate::identity::userinfo;
use crate::state::{Link, State};
use crate::wire::Sending;
use crate::{Client, ClientError};

impl Client {
    /// Leaves any server, and starts to join the one in this process.
    pub fn connect_locally(&mut self) -> Result<(), ClientError> {
        self.join(Address::LOCAL_SERVER.to_string(), Some(Address::LOCAL_SERVER))
    }

    /// Leaves any server, and starts to join the one at `HOST` or `HOST:PORT`.
    pub fn connect(&mut self, name: &str) -> Result<(), ClientError> {
        self.join(name.to_owned(), None)?;
        let state = self.state();
        state.services.set_cvar(state.settings.last_server, name);
        Ok(())
    }

    /// The last server that [`Client::connect`] was asked for.
    pub fn last_server(&self) -> Option<String> {
        let state = self.state();
        Some(state.services.cvar(state.settings.last_server).text().to_string()).filter(|name| !name.is_empty())
    }

    /// Whether it is joining, or playing on, a server in another process.
    pub fn is_online(&self) -> bool {
        match &mut self.state().link {
            Link::Joining(joining) => !joining.server.is_some_and(Address::is_local),
            link => link.wire().is_some_and(|wire| !wire.server.is_local()),
        }
    }

    /// Leaves the server, and goes back to the main menu.
    pub fn disconnect(&mut self) -> Result<(), ClientError> {
        let ended = self.end_cgame();
        let mut state = self.shared.state.borrow_mut();
        let (link, services) = (std::mem::replace(&mut state.link, Link::Disconnected), &self.shared.services);
        state.services.console().cvars.forget_server();
        if link.is_demo() {
            services.set_cvar(state.settings.demo, "");
            services.set_cvar(state.settings.demo_speed, "1");
            services.set_cvar(services.cvars.cheats, "0");
            services.console().cvars.reset_cheats();
        }
        if let Link::Connected(connection) = link {
            connection.say_farewell(services.now(), Sending::read(services, &state.settings), &mut self.outbox);
            services.set_cvar(services.cvars.pause_wanted, "0");
            services.set_cvar(state.settings.download_name, "");
        }
        services.set_cvar(state.settings.current_server, "");
        drop(state);
        let closed = ended.and(self.close_menus());
        self.end_visit().and(closed.map_err(Into::into))
    }

    /// Takes a datagram. A gamestate in it loads its level before this returns.
    pub fn receive(&mut self, datagram: &Datagram) -> Result<(), ClientError> {
        if let Some(packet) = connectionless::parse(&datagram.bytes) {
            let state = &mut *self.state();
            state.browser.receive(datagram, &packet, &state.services);
            return state.receive_connectionless(datagram.peer, &packet);
        }
        let (services, mut state) = (&self.shared.services, self.state());
        let detail = services.cvar(state.settings.show_net).int();
        let Some(connection) = state.link.connection_mut() else { return Ok(()) };
        let Some((received, size)) = connection.receive(datagram, services.now())? else { return Ok(()) };
        if detail > 0 {
            services.print_line(connection.describe(&received, size, detail > 1));
        }
        drop(state);
        // Waiting for cgame to fetch this would hang a client that has none yet, or is paused.
        let outcome = match received.commands.iter().map(Args::parse).find(|command| command.name() == "disconnect") {
            Some(farewell) => Err(ClientError::Dropped(printable(farewell.get(1).unwrap_or("no reason given".into())))),
            None if received.gamestate => self.enter_level(),
            None => Ok(()),
        };
        let has_played =
            self.stage() == ConnectionState::ACTIVE && !received.commands.iter().any(|line| line.contains_str("pure"));
        let lack = self.state().link.wire().and_then(|wire| wire.downloads.failure.clone()).filter(|_| !has_played);
        outcome.map_err(|error| match lack {
            Some(lack) => ClientError::ForLackOfPak(Box::new(error), lack),
            None => error,
        })
    }

    /// The datagrams that are waiting to be sent.
    pub fn outgoing(&mut self) -> Vec<Datagram> {
        std::mem::take(&mut self.outbox)
    }

    fn join(&mut self, name: String, server: Option<Address>) -> Result<(), ClientError> {
        self.disconnect()?;
        self.show_error("");
        let joining = Joining::new(name, server, &self.shared.services, &mut self.random);
        self.state().link = Link::Joining(joining);
        Ok(())
    }
}

impl State {
    /// Sends whatever is due, and gives up on a server that has been silent for too long.
    pub(crate) fn transmit(&mut self, outbox: &mut Vec<Datagram>) -> Result<(), ClientError> {
        let (services, now) = (self.services.clone(), self.services.now());
        let patience = Duration::from_secs(services.cvar(self.settings.timeout).int().max(1) as u64);
        self.remote_console.send(&services, outbox);
        self.browser.send(&services, outbox);
        self.follow_downloads()?;
        if let Link::Joining(joining) = &mut self.link {
            outbox.extend(joining.request(&services, patience, |server| userinfo(&services, server))?);
        }
        let stage = self.link.stage();
        let Some((server, last_heard)) = self.link.wire().map(|wire| (wire.server, wire.last_heard)) else {
            return Ok(());
        };
        if !server.is_local() && now > last_heard + patience {
            return Err(ClientError::TimedOut { server: server.to_string(), seconds: patience.as_secs() });
        }
        let is_heard = stage >= ConnectionState::PRIMED && !services.cvar(services.cvars.paused).is_on();
        if is_heard && services.console().cvars.take_changed(CvarFlags::USER_INFO) {
            self.send_command(&text!("userinfo ", quoted(userinfo(&services, server))))?;
        }
        let how = Sending::read(&services, &self.settings);
        Ok(self.link.connection_mut().map_or(Ok(()), |connection| connection.transmit(now, how, outbox))?)
    }

    fn receive_connectionless(&mut self, peer: Address, packet: &Packet<'_>) -> Result<(), ClientError> {
        if let Link::Joining(joining) = &mut self.link
            && let Some(connection) = joining.receive(peer, packet, self.services.now())?
        {
            self.link = Link::Connected(Box::new(connection));
            self.services.set_cvar(self.settings.current_server, peer.to_string());
        }
        self.show_print(peer, packet);
        Ok(())
    }
}
