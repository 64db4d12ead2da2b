//! The project's chores: `cargo xtask --help` lists them.

mod borrow;
mod boundaries;
mod check;
mod codegen;
mod package;
mod play;
mod process;
mod setup;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::process::{cargo, run};
use crate::setup::Purpose;

/// Each task fetches what this machine lacks, and says so first.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the game and play it; with no display, play a short match headless
    Play {
        /// Passed to the game [default: +map fault]
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the linters and every test
    Test {
        /// Passed to `cargo test`, such as a part of the tests' names
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the network's tests at their full length, and a simulated day of play
    Soak {
        /// Passed to `cargo test`, such as a part of the tests' names
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Build temblor and temblor-server into target/release
    Build,
    /// Fetch OpenArena's data
    Data,
    /// Make an archive that runs from any folder, and a .deb
    Package {
        /// The folder with both programs [default: build them]
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        /// The folder to write into
        #[arg(long, value_name = "DIR", default_value = "target/dist")]
        out: PathBuf,
    },
    /// Run a benchmark
    Bench {
        /// Which; speed runs Temblor beside ioquake3
        #[arg(value_parser = ["bots", "soft", "speed", "traffic"], default_value = "speed")]
        name: String,
        /// Passed to it; `speed --help` lists that one's parts
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Write docs/reference.md from the help texts of the engine and the stock modules
    Reference,
    /// Write the renderer interface's C header from its Rust declarations
    Codegen {
        /// Write nothing, and fail if anything is out of date
        #[arg(long)]
        check: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match parse(std::env::args_os().collect()) {
        Task::Play { arguments } => play::play(&arguments),
        Task::Test { arguments } => check::check(&arguments),
        Task::Soak { arguments } => setup::prepare(Purpose::Test).and_then(|_| soak(&arguments)),
        Task::Build => setup::prepare(Purpose::Build).and_then(|_| build()),
        Task::Data => setup::prepare(Purpose::Play).map(drop),
        Task::Package { from: Some(built), out } => package::package(&built, &out),
        Task::Package { from: None, out } => setup::prepare(Purpose::Build)
            .and_then(|_| build())
            .and_then(|()| package::package(&process::release_folder()?, &out)),
        Task::Bench { name, arguments } => bench(&name, &arguments),
        Task::Reference => setup::prepare(Purpose::Play).and_then(|_| write_reference()),
        Task::Codegen { check: true } => codegen::check(),
        Task::Codegen { check: false } => codegen::write(),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// clap would keep a first `--` and a benchmark's `--help` for itself. Behind one more `--` it passes them on.
fn parse(mut words: Vec<OsString>) -> Task {
    match [1, 2, 3].map(|at| words.get(at).and_then(|word| word.to_str())) {
        [Some("test"), Some("--"), _] => words.insert(2, "--".into()),
        [Some("bench"), _, Some("--help" | "-h")] => words.insert(3, "--".into()),
        _ => {}
    }
    Task::parse_from(words)
}

/// Only `speed` needs what the tests do: the reference engine, a display and OpenArena's source.
fn bench(name: &str, arguments: &[OsString]) -> Result<()> {
    let chosen = ["--locked", "--workspace", "--bench", name];
    if name == "speed" {
        setup::prepare(Purpose::Test)?;
        borrow::fetch()?;
        run(cargo("build").args(["--release", "--bin=temblor-server"]).args(chosen))?;
    } else {
        setup::prepare(Purpose::Play)?;
    }
    run(cargo("bench").args(chosen).arg("--").args(arguments))
}

/// The tests that have a long form are those with `lasting` in their names.
fn soak(arguments: &[OsString]) -> Result<()> {
    let test = [
        "--release",
        "--locked",
        "--workspace",
        "--no-fail-fast",
        "--test=serving",
        "--test=online",
        "--test=soak",
        "--",
        "--nocapture",
    ];
    let filter = if arguments.is_empty() { &["lasting".into()] } else { arguments };
    run(cargo("test").args(test).args(filter).env("TEMBLOR_SOAK", "1"))
}

/// Only a running game knows the modules' cvars, so the test that checks the page also writes it.
fn write_reference() -> Result<()> {
    let test = ["--release", "--locked", "--workspace", "--test=playing", "reference"];
    run(cargo("test").args(test).env("TEMBLOR_WRITE_REFERENCE", "1"))
}

/// For release and with the whole workspace's features, so that play and the tests share their compiled dependencies.
fn build() -> Result<()> {
    run(cargo("build").args(["--release", "--locked", "--workspace", "--bin=temblor", "--bin=temblor-server"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_passed_on_as_they_were_typed() {
        for (task, typed) in [("test", "-- --ignored"), ("test", "name -- --nocapture"), ("bench speed", "--help")] {
            let words = format!("xtask {task} {typed}").split(' ').map(OsString::from).collect();
            let (Task::Test { arguments } | Task::Bench { arguments, .. }) = parse(words) else { panic!("{task}") };
            assert_eq!(arguments.join(" ".as_ref()), typed);
        }
    }
}
