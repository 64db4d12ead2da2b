//! The server's console commands.

use temblor_console::{Command, CommandDef};
use temblor_protocol::Configstrings;
use temblor_text::{color, number, text};

use crate::session::Session;
use crate::{Server, ServerError};

/// The configstring that tells clients when a delayed restart is due.
const WARM_UP: usize = 5;

type Outcome = Result<(), ServerError>;
type Run = fn(&mut Server, &Command) -> Outcome;

#[rustfmt::skip]
pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "map MAP", help: "Starts a match on a map.",
        run: |server, command| server.start(command.args.word(1), false) },
    CommandDef { usage: "devmap MAP", help: "Starts a match on a map, with cheats.",
        run: |server, command| server.start(command.args.word(1), true) },
    CommandDef { usage: "map_restart [SECONDS]", help: "Starts the match again, after 5 seconds or this many.", run: restart },
    CommandDef { usage: "killserver", help: "Ends the match.", run: kill },
    CommandDef { usage: "status", help: "Lists the players.", run: status },
    CommandDef { usage: "serverinfo", help: "Shows what clients are told of the server.", run: server_info },
    CommandDef { usage: "kick PLAYER", help: "Removes a player, by name or slot; or allbots.", run: kick },
    CommandDef { usage: "clientkick SLOT", help: "Removes the player in a slot.", run: kick },
];

impl Server {
    /// Runs `command` if it is one of the server's own, and says whether it was.
    pub fn execute(&mut self, command: &Command) -> Result<bool, ServerError> {
        CommandDef::find(COMMANDS, command).map_or(Ok(false), |row| (row.run)(self, command).map(|()| true))
    }

    fn running(&mut self) -> Result<&mut Session, ServerError> {
        self.session.as_mut().ok_or(ServerError::NotRunning)
    }
}

fn restart(server: &mut Server, command: &Command) -> Outcome {
    let delay @ 1.. = command.args.get(1).map_or(5, number::int).saturating_mul(1000) else { return server.restart() };
    let mut state = server.running()?.state.borrow_mut();
    let due = state.level.time.saturating_add(delay);
    state.level.restart_at = Some(due);
    Ok(state.set_configstring(WARM_UP, due.to_string().as_bytes())?)
}

fn kill(server: &mut Server, _: &Command) -> Outcome {
    server.stop("The server was stopped.");
    Ok(())
}

fn status(server: &mut Server, _: &Command) -> Outcome {
    let table = server.running()?.inspect(|state, memory| {
        let mut table = text!("map: ", state.level.map.name(), "\nslot score ping address    name\n");
        for (id, client) in state.present() {
            let score = memory.read(state.level.data.player(id))?.persistant[0];
            let address = client.link.as_ref().map_or("bot".into(), |link| link.address.to_string());
            table = text!(table, format!("{id:4} {score:5} {:4} {address:10} ", client.ping()), client.name(), "^7\n");
        }
        Ok(table)
    });
    let table = server.stop_on_error(table)?;
    server.services.console().print(table);
    Ok(())
}

fn server_info(server: &mut Server, _: &Command) -> Outcome {
    let info = server.running()?.state.borrow().level.configstrings.info(Configstrings::SERVER_INFO);
    info.pairs().for_each(|(key, value)| server.services.print_line(text!(format!("{key:20} "), value)));
    Ok(())
}

fn kick(server: &mut Server, command: &Command) -> Outcome {
    let (wanted, session) = (command.args.joined_from(1), server.running()?);
    let mut state = session.state.borrow_mut();
    let named =
        |name: &[u8]| command.args.is("kick") && color::strip(name).eq_ignore_ascii_case(&color::strip(&wanted));
    let mut found = state.present_ids();
    found.retain(|&id| {
        let by_name =
            state.client(id).is_some_and(|client| named(client.name()) || client.link.is_none() && named(b"allbots"));
        by_name || id.to_string() == wanted
    });
    if found.is_empty() {
        return Err(ServerError::NoSuchClient(wanted));
    }
    found.into_iter().for_each(|id| state.drop_client(id, b"was kicked"));
    drop(state);
    let told = session.settle();
    server.stop_on_error(told)
}
