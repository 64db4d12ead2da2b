//! Mods in Rust, in C and as bytecode, friendly and hostile.

#[path = "../common/mod.rs"]
mod common;

mod borrowed;
mod due;
mod hostile;
mod live;
mod noise;
mod own_c;
mod plot;
mod rare_calls;

use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor");

/// `temblor mod …` in a folder, with the SDK unpacked where builds can be kept from one run of the tests to the next.
fn tool(folder: &Path, home: &Path, arguments: &str) -> Command {
    let (mut command, kept) = (Command::new(PROGRAM), Path::new(env!("CARGO_TARGET_TMPDIR")).join("modding"));
    command.current_dir(folder).env("XDG_DATA_HOME", &kept).env("CARGO_TARGET_DIR", kept.join("target"));
    command.arg("--home").arg(home).arg("--data").arg(temblor_fixtures::data_folder()).args(arguments.split(' '));
    command
}

#[track_caller]
fn succeed(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
