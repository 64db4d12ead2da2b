//! The server's console commands.

mod players;

use temblor_console::{Command, CommandDef};
use temblor_protocol::Configstrings;
use temblor_text::{Info, number, text};

use crate::session::Session;
use crate::{Server, ServerError};

/// The configstring that tells clients when a delayed restart is due.
const WARM_UP: usize = 5;

type Outcome = Result<(), ServerError>;
type Run = fn(&mut Server, &Command) -> Outcome;

#[rustfmt::skip]
pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "map MAP", help: "Starts a match on a map.",
        run: |server, command| start(server, command, false) },
    CommandDef { usage: "spmap MAP", help: "Starts a map as a mod's single-player game, which is its mode 2.",
        run: |server, command| start(server, command, false) },
    CommandDef { usage: "devmap MAP", help: "Starts a match on a map, with cheats.",
        run: |server, command| start(server, command, true) },
    CommandDef { usage: "map_restart [SECONDS]", help: "Starts the match again, after 5 seconds or this many.", run: restart },
    CommandDef { usage: "killserver", help: "Ends the match.", run: kill },
    CommandDef { usage: "serverinfo", help: "Shows what browsers are told of the server.",
        run: |server, _| show_info(server, Configstrings::SERVER_INFO) },
    CommandDef { usage: "systeminfo", help: "Shows the settings that clients must share.",
        run: |server, _| show_info(server, Configstrings::SYSTEM_INFO) },
    CommandDef { usage: "heartbeat", help: "Reports to the masters now, if dedicated is 2.", run: heartbeat },
    CommandDef { usage: "status", help: "Lists the players.", run: players::status },
    CommandDef { usage: "dumpuser PLAYER", help: "Shows a player's userinfo.", run: players::dump_user },
    CommandDef { usage: "kick PLAYER", help: "Removes a player, by slot or name; or all, or allbots.", run: players::kick },
    CommandDef { usage: "clientkick SLOT [REASON]", help: "Removes the player in a slot.", run: players::kick_slot },
    CommandDef { usage: "mute PLAYER", help: "Stops a player from chatting and calling votes, even after reconnecting.",
        run: players::mute },
    CommandDef { usage: "unmute PLAYER", help: "Lets a player speak again.", run: players::mute },
    CommandDef { usage: "sv_record PLAYER [NAME]", help: "Records a demo of what a player or a bot sees; or all.", run: players::record },
    CommandDef { usage: "sv_stoprecord [PLAYER]", help: "Ends that recording, or all of them.", run: players::stop_recording },
    CommandDef { usage: "banaddr TARGET [MINUTES] [REASON]",
        help: "Bans a player, an address or a range such as 192.0.2.0/24, for good or for so long.", run: players::ban },
    CommandDef { usage: "exceptaddr TARGET [MINUTES] [REASON]", help: "Lets a part of a banned range in.", run: players::ban },
    CommandDef { usage: "bandel TARGET", help: "Removes a ban or an exception, by its range or its number.", run: players::unban },
    CommandDef { usage: "listbans", help: "Lists the bans and exceptions.", run: players::list_bans },
    CommandDef { usage: "rehashbans", help: "Reads bans.txt again.", run: players::reload_bans },
];

impl Server {
    /// Runs `command` if it is one of the server's own, and says whether it was.
    pub fn execute(&mut self, command: &Command) -> Result<bool, ServerError> {
        CommandDef::find(COMMANDS, command).map_or(Ok(false), |row| (row.run)(self, command).map(|()| true))
    }

    fn running(&mut self) -> Result<&mut Session, ServerError> {
        self.session.as_mut().ok_or(ServerError::NotRunning)
    }

    fn print_info(&self, info: &Info) {
        info.pairs().for_each(|(key, value)| self.services.print_line(text!(format!("{key:20} "), value)));
    }
}

fn start(server: &mut Server, command: &Command, cheats: bool) -> Outcome {
    const SINGLE_PLAYER: &str = "2";
    let (services, settings) = (&server.services, server.settings);
    if command.args.is("spmap") {
        services.set_cvar(settings.game_type, SINGLE_PLAYER);
        services.set_cvar(settings.max_clients, "8");
    } else if services.cvar(settings.game_type).next_text() == SINGLE_PLAYER {
        services.set_cvar(settings.game_type, "0");
    }
    server.start(command.args.word(1), cheats)
}

fn restart(server: &mut Server, command: &Command) -> Outcome {
    let delay @ 1.. = command.args.get(1).map_or(5, number::int).saturating_mul(1000) else { return server.restart() };
    let mut state = server.running()?.state.borrow_mut();
    let due = state.level.time.saturating_add(delay);
    state.level.restart_at = Some(due);
    state.set_configstring(WARM_UP, due.to_string().as_bytes());
    Ok(())
}

fn kill(server: &mut Server, _: &Command) -> Outcome {
    server.stop("The server was stopped.");
    Ok(())
}

fn heartbeat(server: &mut Server, _: &Command) -> Outcome {
    server.door.masters.beat_now();
    Ok(())
}

fn show_info(server: &mut Server, index: usize) -> Outcome {
    let info = server.running()?.state.borrow().level.configstrings.info(index);
    server.print_info(&info);
    Ok(())
}
