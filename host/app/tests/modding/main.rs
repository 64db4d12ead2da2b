//! Mods in Rust, in C and as bytecode, friendly and hostile.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/limited.rs"]
mod limited;

mod borrowed;
mod due;
mod hostile;
mod live;
mod noise;
mod own_c;
mod plot;
mod rare_calls;
mod saving;

use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor");

/// `temblor mod …` in a folder.
fn tool(folder: &Path, home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).envs(temblor_fixtures::shared_mod_builds(env!("CARGO_TARGET_TMPDIR")));
    command.arg("--home").arg(home).arg("--data").arg(temblor_fixtures::data_folder()).args(arguments.split(' '));
    command
}

#[track_caller]
fn succeed(mut command: Command) {
    temblor_fixtures::Run::succeeding(&mut command);
}
