//! The dedicated server.

mod dedicated;
mod drivers;
mod endpoint;
mod metrics;
mod operator;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use temblor_net::Side;
use temblor_services::{Circumstances, CommandLine, Folders, Journaling, terminal};

use crate::dedicated::Dedicated;

/// Temblor's dedicated server.
#[derive(Parser)]
#[command(
    name = "temblor-server",
    version,
    override_usage = "temblor-server [OPTIONS] [+COMMAND [ARGUMENT]...]...",
    after_help = "Examples:\n  temblor-server +set sv_hostname \"My server\" +map oa_dm1\n  \
                  temblor-server +exec server.cfg\n  \
                  temblor-server --simulate=600 --seed=1 +set bot_minplayers 4 +map oa_dm1"
)]
struct Options {
    #[command(flatten)]
    folders: Folders,
    #[arg(long, hide = true)]
    write_manuals: Option<std::path::PathBuf>,
    /// Run this much game time as fast as possible, with no socket, and print the game log
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with_all = ["journal", "replay"])]
    simulate: Option<Duration>,
    /// Seed the game; the same seed gives the same log [default: 0 when simulating, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    journaling: Journaling,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn main() -> ExitCode {
    let (command_line, arguments) = CommandLine::split(std::env::args_os());
    terminal::exit_code(run(Options::parse_from(arguments), command_line))
}

fn run(mut options: Options, command_line: CommandLine) -> Result<()> {
    let log = terminal::install_logger();
    if let Some(share) = &options.write_manuals {
        return Ok(temblor_services::write_manuals(Options::command(), share)?);
    }
    options.folders.built_in.0 = temblor_bundle::PACK;
    options.folders.heed(&command_line);
    let circumstances = match options.simulate {
        Some(_) => Circumstances { command_line, seed: options.seed.unwrap_or(0), ..Circumstances::default() },
        None => Circumstances::new(command_line, options.seed).journaled(&options.journaling, Side::Server)?,
    };
    let mut server = Dedicated::start(options.folders, circumstances, log)?;
    let outcome = match options.simulate {
        Some(length) => drivers::simulate(&mut server, length),
        None if options.journaling.replay.is_some() => drivers::replay(&mut server),
        None => drivers::serve(&mut server),
    };
    let ended = server.shut_down();
    outcome.and(ended)
}
