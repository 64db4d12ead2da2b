//! The commands that both programs have.

use temblor_console::{Command, CommandDef, CommandError, Origin};
use temblor_text::{BString, text};

use crate::Services;

type Run = fn(&Services, &Command);

#[rustfmt::skip]
pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "quit", help: "Ends the program.", run: |services, _| services.quit() },
    CommandDef { usage: "path", help: "Lists the folders and archives that are searched, best first.", run: path },
    CommandDef { usage: "dir FOLDER [SUFFIX]", help: "Lists the game files in a folder.", run: dir },
    CommandDef { usage: "writeconfig SCRIPT", help: "Saves the bindings, aliases and settings.", run: write_config },
];

impl Services {
    /// Runs `command` if it is one of those that both programs have, and says whether it was.
    pub fn execute(&self, command: &Command) -> bool {
        CommandDef::find(COMMANDS, command).map(|row| (row.run)(self, command)).is_some()
    }
}

fn path(services: &Services, _: &Command) {
    services.files().sources().for_each(|source| services.print_line(source.display().to_string()));
}

fn dir(services: &Services, command: &Command) {
    let mut names = services.files().list(command.args.word(1), command.args.word(2));
    names.sort();
    services.console().print(names.iter().map(|name| text!(name, "\n")).collect::<BString>());
}

fn write_config(services: &Services, command: &Command) {
    // A module could read protected cvars back from the file, or put commands in a start-up script.
    if command.origin != Origin::User {
        let refusal = CommandError::Forbidden { name: command.args.name().into(), origin: command.origin };
        return services.console().report(command, refusal);
    }
    let name = command.args.word(1);
    match services.save_config(&text!(name, if name.to_ascii_lowercase().ends_with(b".cfg") { "" } else { ".cfg" })) {
        Ok(file) => services.print_line(format!("Wrote {}", file.display())),
        Err(error) => services.console().fail(command.locate(error)),
    }
}
