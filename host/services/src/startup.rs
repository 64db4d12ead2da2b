//! The scripts that run first, and the config that is kept for the next run.

use temblor_console::{CvarFlags, Lane, Origin};
use temblor_files::{FileError, GamePath};
use temblor_text::command::Args;
use temblor_text::{BString, text};

use crate::Services;

/// The config that the game keeps in the home folder.
pub const CONFIG_FILE: &str = "temblor.cfg";

impl Services {
    /// Runs those of `scripts` that exist, lays the command line's settings over theirs, and queues the command line.
    /// Declare every engine command first: a script goes on in the first frame from the first of those that it uses.
    pub fn run_startup(&self, scripts: &[&str]) {
        self.run_startup_script(&self.exec_those_present(scripts));
    }

    /// A script that runs those of `scripts` that exist.
    pub fn exec_those_present(&self, scripts: &[&str]) -> BString {
        let exists = |name: &&&str| GamePath::parse(name).is_ok_and(|path| self.files().locate(&path).is_some());
        scripts.iter().filter(exists).map(|name| text!("exec ", name, "\n")).collect()
    }

    /// The same as [`Services::run_startup`], from a script's text.
    pub fn run_startup_script(&self, script: &[u8]) {
        let mut console = self.console();
        console.append(Lane::Startup, Origin::User, self.journal.ask(|| script.to_vec()));
        while let Some(command) = console.next_command(self) {
            if console.is_engine_command(command.args.name()) {
                console.put_back(Lane::Startup, command);
                break;
            }
            console.take_unclaimed(&command);
        }

        let unfinished = !console.is_done(Lane::Startup);
        for (name, value) in self.command_line.settings() {
            // The command runs again in its turn, and is reported then.
            drop(console.cvars.set(Origin::User, &name, &value, CvarFlags::empty()));
            if unfinished {
                console.append(
                    Lane::Startup,
                    Origin::User,
                    Args::from_iter([b"set", name.as_slice(), &value]).to_line(),
                );
            }
        }
        for command in self.command_line.commands() {
            console.append(Lane::Startup, Origin::User, command);
        }
    }

    /// Writes the bindings, aliases and archived cvars to a script in the home folder.
    pub fn save_config(&self, name: &[u8]) -> Result<std::path::PathBuf, FileError> {
        let heading = "// Written by Temblor, which replaces this file. Put your own commands in autoexec.cfg.\n";
        let config = text!(heading, self.console().config());
        let path = GamePath::parse(name)?;
        if self.journal.is_replaying() { Ok(path.to_string().into()) } else { self.own_files().save(&path, &config) }
    }
}
