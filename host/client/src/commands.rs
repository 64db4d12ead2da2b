//! The client's console commands.

use temblor_abi::entry::Cgame;
use temblor_abi::{ClientId, ConnectionState, Key, KeyCatcher, angles};
use temblor_console::{Command, CommandDef, Origin};
use temblor_text::{number, text};

use crate::chat::{Audience, Chat};
use crate::demos::Start;
use crate::input::ACTIONS;
use crate::screenshot::file_for;
use crate::{Client, ClientError, save_png};

type Outcome = Result<(), ClientError>;
type Run = fn(&mut Client, &Command) -> Outcome;

#[rustfmt::skip]
pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "cmd WORDS", help: "Sends a command to the server's game.", run: cmd },
    CommandDef { usage: "rcon WORDS", help: "Runs a command on a server's console, with rconPassword.", run: rcon },
    CommandDef { usage: "localservers", help: "Looks for servers on the LAN, for the menus to list.", run: scan_lan },
    CommandDef { usage: "globalservers [MASTER] [PROTOCOL] [WORDS]",
        help: "Asks the masters of sv_master1 to 5, or the one with this number, for their servers.", run: ask_masters },
    CommandDef { usage: "ping SERVER", help: "Measures the round trip to a server, for the menus.", run: ping },
    CommandDef { usage: "serverstatus [SERVER]", help: "Shows a server's settings and players.", run: server_status },
    CommandDef { usage: "seek TIME", help: "Jumps in a demo: to 90 seconds, 1:30 or 50%, or by +10 or -10.", run: seek },
    CommandDef { usage: "screenshot [FILE]", help: "Saves the screen as a PNG, in screenshots under the home folder.",
        run: screenshot },
    CommandDef { usage: "toggleconsole", help: "Opens or closes the console.", run: toggle_console },
    CommandDef { usage: "togglemenu", help: "Does what Escape does.", run: |client, _| client.press(Key::ESCAPE, "")
        .and_then(|()| client.release(Key::ESCAPE)) },
    CommandDef { usage: "messagemode", help: "Types a message to everyone.", run: |client, _| chat(client, Audience::All) },
    CommandDef { usage: "messagemode2", help: "Types a message to your team.", run: |client, _| chat(client, Audience::Team) },
    CommandDef { usage: "messagemode3", help: "Types a message to the player under the crosshair.",
        run: |client, _| tell(client, Cgame::CrosshairPlayer) },
    CommandDef { usage: "messagemode4", help: "Types a message to your last attacker.",
        run: |client, _| tell(client, Cgame::LastAttacker) },
    CommandDef { usage: "vid_restart", help: "Starts cgame and the menus afresh.", run: |client, _| client.restart_modules() },
    CommandDef { usage: "snd_restart", help: "The same, which Quake III's menus ask for after a change.",
        run: |client, _| client.restart_modules() },
    CommandDef { usage: "in_restart", help: "Lets go of every key.", run: |client, _| client.release_all() },
    CommandDef { usage: "cinematic FILM [HOW]", help: "Plays a RoQ film until a key is pressed; 1 holds its end, and 2 loops it.",
        run: cinematic },
    CommandDef { usage: "screenshotjpeg [FILE]", help: "The same as screenshot, under the name that old configs have.", run: screenshot },
    CommandDef { usage: "record [NAME]", help: "Records a demo of the match, or a part of the demo that is playing.",
        run: record },
    CommandDef { usage: "stoprecord", help: "Ends the recording.", run: stop_record },
    CommandDef { usage: "pause", help: "Pauses or resumes a demo, or a match in which you are the only human.", run: pause },
    CommandDef { usage: "centerview", help: "Looks straight ahead.", run: center_view },
    CommandDef { usage: "play SOUND", help: "Plays a sound file.", run: play },
    CommandDef { usage: "music [INTRO] [LOOP]", help: "Plays music, or with no file stops it.", run: music },
];

impl Client {
    /// Runs `command` if it is one of the client's own, and says whether it was.
    pub fn execute(&mut self, command: &Command) -> Result<bool, ClientError> {
        if let Some(row) = CommandDef::find(ACTIONS, command) {
            self.state().input.switch(row.run, &command.args);
            return Ok(true);
        }
        CommandDef::find(COMMANDS, command).map_or(Ok(false), |row| (row.run)(self, command).map(|()| true))
    }
}

fn cmd(client: &mut Client, command: &Command) -> Outcome {
    client.send_for_user(command, &command.args.words()[1..].iter().collect())
}

fn rcon(client: &mut Client, command: &Command) -> Outcome {
    let sent = client.state().rcon(command);
    sent.unwrap_or_else(|error| client.shared.services.console().report(command, error));
    Ok(())
}

fn cinematic(client: &mut Client, command: &Command) -> Outcome {
    let started = client.state().play_feature(command.args.word(1), number::int(command.args.word(2)));
    started.unwrap_or_else(|error| client.shared.services.console().report(command, error));
    Ok(())
}

fn scan_lan(client: &mut Client, _: &Command) -> Outcome {
    let state = &mut *client.state();
    state.browser.scan_lan(&state.services);
    Ok(())
}

fn ask_masters(client: &mut Client, command: &Command) -> Outcome {
    let (services, wanted) = (&client.shared.services, number::int(command.args.word(1)));
    let name = |number| Some(services.console().cvars.get(format!("sv_master{number}"))?.text().to_string());
    let names = (1..=5).filter(|&number| wanted == 0 || wanted == number).filter_map(name);
    let names: Vec<String> = names.filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        services.console().report(command, "no master is set: put its name in sv_master1");
        return Ok(());
    }
    let usual = text!(services.versions().advertised(), " empty full");
    let words = command.args.get(2).map_or(usual, |_| command.args.joined_from(2));
    client.state().browser.ask_masters(names, &words, services.now());
    Ok(())
}

fn ping(client: &mut Client, command: &Command) -> Outcome {
    client.state().browser.pings.begin(command.args.word(1), client.shared.services.now());
    Ok(())
}

fn server_status(client: &mut Client, command: &Command) -> Outcome {
    let state = &mut *client.state();
    let joined = state.link.wire().filter(|wire| !wire.server.is_local()).map(|wire| wire.server.to_string());
    match command.args.get(1).map(ToString::to_string).or(joined) {
        Some(name) => state.browser.statuses.begin(name.as_bytes(), true, state.services.now()),
        None => state.services.console().report(command, "name a server"),
    }
    Ok(())
}

fn seek(client: &mut Client, command: &Command) -> Outcome {
    let sought = client.seek(&command.args.word(1).to_string())?;
    sought.unwrap_or_else(|reason| client.shared.services.console().report(command, reason));
    Ok(())
}

/// Draws a screen of its own, so that a `quit` right after it loses nothing.
fn screenshot(client: &mut Client, command: &Command) -> Outcome {
    let size = client.scene().size();
    if let Err(error) = client.shared.services.charge_for_command(command.origin, u64::from(size.width * size.height)) {
        client.shared.services.console().report(command, error);
        return Ok(());
    }
    client.ensure_ui()?;
    client.shared.modules().draw_screen()?;
    let services = &client.shared.services;
    let picture = client.scene().end_frame_with_screenshot(services.milliseconds())?;
    // A module's gets the next number, so that it replaces none.
    let name = command.args.get(1).filter(|_| command.origin == Origin::User);
    let file = file_for(&services.files().layout().home, name.map(AsRef::as_ref));
    match file.and_then(|file| save_png(&file, &picture).map(|()| file)) {
        Ok(file) => services.print_line(format!("Wrote {}", file.display())),
        Err(error) => services.console().fail(command.locate(error)),
    }
    Ok(())
}

fn record(client: &mut Client, command: &Command) -> Outcome {
    if let Err(error) = client.shared.services.charge_for_demo(command.origin) {
        client.shared.services.console().report(command, error);
        return Ok(());
    }
    let name = command.args.get(1).map(|_| command.args.joined_from(1));
    let started = client.state().start_recording(name.as_ref().map(AsRef::as_ref), Start::Asked);
    started.unwrap_or_else(|error| client.shared.services.console().fail(command.locate(error)));
    Ok(())
}

fn stop_record(client: &mut Client, command: &Command) -> Outcome {
    if client.state().link.connection_mut().and_then(|connection| connection.recorder.take()).is_none() {
        client.shared.services.console().report(command, "no demo is being recorded");
    }
    Ok(())
}

fn pause(client: &mut Client, _: &Command) -> Outcome {
    let services = &client.shared.services;
    let pauses = client.stage() == ConnectionState::ACTIVE && !services.cvar(services.cvars.pause_wanted).is_on();
    services.set_cvar(services.cvars.pause_wanted, if pauses { "1" } else { "0" });
    Ok(())
}

fn toggle_console(client: &mut Client, _: &Command) -> Outcome {
    let mut modules = client.shared.modules();
    Ok(modules.set_catcher(modules.catcher() ^ KeyCatcher::CONSOLE)?)
}

fn chat(client: &mut Client, audience: Audience) -> Outcome {
    if client.stage() == ConnectionState::ACTIVE {
        client.state().chat = Chat::to(audience);
        let mut modules = client.shared.modules();
        modules.set_catcher(modules.catcher() | KeyCatcher::MESSAGE)?;
    }
    Ok(())
}

fn tell(client: &mut Client, question: Cgame) -> Outcome {
    let player = ClientId::new(client.shared.modules().cgame(question, &[])?);
    player.map_or(Ok(()), |player| chat(client, Audience::One(player)))
}

fn center_view(client: &mut Client, _: &Command) -> Outcome {
    let turned_by_game = client.snapshot().map_or(0, |snapshot| snapshot.player.delta_angles[0]);
    client.state().input.pitch = -angles::from_short(turned_by_game);
    Ok(())
}

fn play(client: &mut Client, command: &Command) -> Outcome {
    let audio = &mut client.state().audio;
    let sound = audio.register(command.args.word(1));
    audio.start_local(sound);
    Ok(())
}

fn music(client: &mut Client, command: &Command) -> Outcome {
    client.state().audio.start_music(command.args.word(1), command.args.word(2));
    Ok(())
}
