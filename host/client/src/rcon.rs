//! Running commands on a server's console.

use temblor_console::{Command, CommandError, Origin};
use temblor_net::{Address, DEFAULT_PORT, Datagram, Lookup};
use temblor_protocol::connectionless::{self, Packet};
use temblor_services::Services;
use temblor_text::command::Args;
use temblor_text::{BString, text};

use crate::state::State;

#[derive(Default)]
pub(crate) struct RemoteConsole {
    /// Commands that wait for the address of their server's name.
    waiting: Vec<(String, BString)>,
    /// Whose answers are shown.
    asked: Option<Address>,
}

impl RemoteConsole {
    pub(crate) fn send(&mut self, services: &Services, outbox: &mut Vec<Datagram>) {
        self.waiting.retain(|(name, request)| match services.look_up(name, DEFAULT_PORT) {
            Lookup::Pending => true,
            Lookup::Found(addresses) => {
                outbox.push(Datagram { peer: *self.asked.insert(addresses[0]), bytes: connectionless::plain(request) });
                false
            }
            Lookup::Failed(message) => {
                services.console().fail(message);
                false
            }
        });
    }
}

impl State {
    /// It goes to `rconAddress` if that is set, and else to the server of the match.
    pub(crate) fn rcon(&mut self, command: &Command) -> Result<(), String> {
        if command.origin != Origin::User {
            return Err(CommandError::Forbidden { name: "rcon".into(), origin: command.origin }.to_string());
        }
        let password = BString::from(self.services.cvar(self.services.cvars.rcon_password).text());
        let named =
            Some(self.services.cvar(self.settings.rcon_address).text().to_string()).filter(|name| !name.is_empty());
        let joined = self.link.wire().map(|wire| wire.server).filter(|server| !server.is_local());
        let name = named.or(joined.map(|server| server.to_string())).ok_or("join a server, or set rconAddress")?;
        if password.is_empty() {
            return Err("set rconPassword first".into());
        }
        // One word is sent bare, so that `rcon "a; b"` runs both.
        let words = &command.args.words()[1..];
        let line = if let [whole] = words { whole.clone() } else { Args::from_iter(words).to_line() };
        let request = Args::from_iter([b"rcon".as_slice(), &password]).to_line();
        self.remote_console.waiting.push((name, text!(request, " ", line)));
        Ok(())
    }

    /// Shows what the server or the last target of `rcon` prints.
    pub(crate) fn show_print(&mut self, peer: Address, packet: &Packet<'_>) {
        let is_trusted =
            self.remote_console.asked == Some(peer) || self.link.wire().is_some_and(|wire| wire.server == peer);
        if is_trusted && packet.command.is("print") {
            self.services.console().print(packet.body);
        }
    }
}
