//! The Temblor game.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser};
use temblor::tools::Tool;
use temblor::{Launch, headless, window};
use temblor_net::Side;
use temblor_services::{Circumstances, CommandLine, Folders, Journaling, terminal};
use temblor_text::command::Args;

/// An arena shooter with arenas of its own, which also plays OpenArena and the maps of the three Quakes.
#[derive(Parser)]
#[command(
    name = "temblor",
    version,
    override_usage = "temblor [OPTIONS] [+COMMAND [ARGUMENT]...]...\n       temblor [OPTIONS] <COMMAND>",
    after_help = "Examples:\n  temblor +set bot_minplayers 4 +map fault\n  temblor +map oa_dm4 +wait 100 +screenshot lava +quit"
)]
struct Options {
    #[command(flatten)]
    folders: Folders,
    /// Run the +commands with no window and no sound, as fast as possible unless online, and then quit
    #[arg(long)]
    headless: bool,
    /// The renderer: a name, or the path of a library, which is then reloaded whenever it is rebuilt
    #[arg(long, value_name = "NAME|PATH")]
    renderer: Option<String>,
    /// Write the sound to a file instead of playing it
    #[arg(long, value_name = "FILE.wav")]
    sound_file: Option<PathBuf>,
    /// Seed the local match [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    journaling: Journaling,
    #[arg(long, hide = true)]
    write_manuals: Option<PathBuf>,
    #[command(subcommand)]
    tool: Option<Tool>,
}

fn main() -> ExitCode {
    let (command_line, arguments) = CommandLine::split(std::env::args_os());
    terminal::exit_code(run(Options::parse_from(arguments), command_line))
}

fn run(mut options: Options, mut command_line: CommandLine) -> Result<()> {
    let log = terminal::install_logger();
    if let Some(share) = &options.write_manuals {
        return Ok(temblor_services::write_manuals(Options::command(), share)?);
    }
    options.folders.built_in.0 = temblor_bundle::PACK;
    options.folders.heed(&command_line);
    if let Some(tool) = options.tool
        && !tool.leads_to_play(&options.folders, &mut command_line)?
    {
        return tool.run(&options.folders, &command_line);
    }
    if let Some(renderer) = &options.renderer {
        command_line.prepend(&["renderer", renderer].into_iter().collect());
    }
    let ends_by_itself = command_line.commands().iter().map(Args::parse).any(|command| {
        command.is("quit") || command.word(1).eq_ignore_ascii_case(b"nextdemo") && command.word(2) == "quit"
    });
    let circumstances = Circumstances::new(command_line, options.seed).journaled(&options.journaling, Side::Client)?;
    let launch = Launch::new(options.folders, circumstances, terminal::echo)?;
    let launch = launch.showing_log(log).with_sound_file(options.sound_file);
    if options.journaling.replay.is_some() {
        return Ok(writeln!(std::io::stdout(), "{}", headless::replay(launch)?.journal.unwrap_or_default())?);
    }
    let launch = launch.quitting_on_signals()?;
    let display = if options.headless { None } else { window::find_display() };
    let (report, is_watched) = match display {
        Some(display) => (window::run(display, launch)?, !ends_by_itself),
        None if options.headless => (headless::run(launch)?, false),
        None if ends_by_itself => {
            log::warn!("there is no display, so this runs headless");
            (headless::run(launch)?, false)
        }
        None => bail!("there is no display to open a window on; --headless runs the +commands without one"),
    };
    report.journal.iter().for_each(|summary| log::info!("The journal holds {summary}"));
    // With nobody to read the menu, any error makes the run fail.
    if is_watched { Ok(()) } else { Ok(report.verdict?) }
}
