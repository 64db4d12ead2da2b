//! The commands that both programs have.

use temblor_abi::ModuleKind;
use temblor_abi::syscall::Syscall;
use temblor_console::{Command, CommandDef, CommandError, Origin};
use temblor_text::{BString, text};

use crate::Services;

type Run = fn(&Services, &Command);

#[rustfmt::skip]
pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "quit", help: "Ends the program.", run: |services, _| services.quit() },
    CommandDef { usage: "path", help: "Lists the folders and archives that are searched, best first.", run: path },
    CommandDef { usage: "dir FOLDER [SUFFIX]", help: "Lists the game files in a folder.", run: dir },
    CommandDef { usage: "vm_profile", help: "Starts timing the modules and their syscalls; given again, shows the times.", run: profile },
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

fn profile(services: &Services, _: &Command) {
    let Some((length, costs)) = services.sandbox.profile.stop() else {
        services.sandbox.profile.start();
        return services.print_line("The modules are being timed. vm_profile again shows the times.");
    };
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by_key(|&((module, _), cost)| (module, std::cmp::Reverse(cost.time)));
    services.print_line(format!(
        "{:38}{:>10}{:>10}{:>9}{:>8}",
        format!("In {length:.1?}"),
        "calls",
        "ms",
        "us each",
        "share"
    ));
    for ((module, number), cost) in costs {
        let kind = [ModuleKind::Game, ModuleKind::Cgame, ModuleKind::Ui].into_iter().find(|kind| kind.name() == module);
        let named = |number| {
            kind.and_then(|kind| Syscall::from_number(kind, number))
                .map_or(format!("syscall {number}"), |call| format!("{call:?}"))
        };
        let (name, milliseconds) = (number.map_or("its own code".into(), named), cost.time.as_secs_f64() * 1e3);
        let (each, share) = (1e3 * milliseconds / cost.calls as f64, 100.0 * cost.time.div_duration_f64(length));
        services
            .print_line(format!("{module:7}{name:31}{:>10}{milliseconds:>10.2}{each:>9.2}{share:>7.1}%", cost.calls));
    }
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
