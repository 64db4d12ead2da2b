//! The subcommands, which do one job and end.

mod check;
mod demo;
mod doctor;
mod map;
mod modding;
mod renderer;
mod sdk;
mod shot;
mod timedemo;
mod traffic;
mod unpack;
mod video;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use temblor_files::{Files, GamePath};
use temblor_lab::swarm::{self, Swarm};
use temblor_scene::Size;
use temblor_services::{CommandLine, Folders, Map};
use temblor_text::command::Args;

/// Opens the game's data, for a tool that turns out to need it.
type OpenFiles<'a> = &'a dyn Fn() -> Result<Arc<Files>>;

/// A subcommand with its arguments.
#[derive(clap::Subcommand)]
pub enum Tool {
    /// Draw the bare world of a map, or a model, into a PNG file, with no display
    Shot(shot::Shot),
    /// Read files as the engine would, and report their faults, what they lack and where each came from
    Check(check::Check),
    /// Play a demo as fast as possible, one frame for each 50 ms of it, and print the frame rate
    Timedemo(timedemo::Timedemo),
    /// Report the sizes and times of recorded packets, and what their bits were spent on
    Traffic(traffic::Traffic),
    /// Join a server with many players that have no screens, and report what each received
    Swarm(Swarm),
    /// Look into a demo, or make a video of it
    #[command(subcommand)]
    Demo(demo::Demo),
    /// Start, build, run or pack a mod, in Rust or in C
    #[command(subcommand)]
    Mod(modding::Mod),
    /// Start a renderer of your own
    #[command(subcommand)]
    Renderer(renderer::Renderer),
    /// Compile a map
    #[command(subcommand)]
    Map(map::Map),
    /// Report on the data, the renderers, the sound and the tools for mods, and what to do about each problem
    Doctor,
    /// Write out what is built in: the pack, the modules, the renderers and the SDK
    Unpack(unpack::Unpack),
}

impl Tool {
    /// If this is one that goes on to play, readies that and says so.
    pub fn leads_to_play(&self, folders: &Folders, command_line: &mut CommandLine) -> Result<bool> {
        if let Self::Mod(modding) = self { modding.lead_to_play(folders, command_line) } else { Ok(false) }
    }

    /// Does the job. Of the `+commands`, only `+set fs_game` has a meaning for those that run no game.
    pub fn run(self, folders: &Folders, command_line: &CommandLine) -> Result<()> {
        let idle = command_line.commands().iter().find(|command| !Args::parse(command).is("set"));
        if let Some(idle) = idle.filter(|_| !matches!(self, Self::Timedemo(_) | Self::Demo(demo::Demo::Video(_)))) {
            bail!("+{idle} has no meaning for this subcommand");
        }
        let open = || {
            let files = Files::open(folders.layout(command_line.game()?)?)?;
            // The result might silently lack what that archive held.
            if let Some(damaged) = files.damage_report() {
                bail!("{damaged}");
            }
            Ok(files)
        };
        let open_files = || open().map(Arc::new);
        let outcome = match self {
            Self::Shot(shot) => shot.run(open()?),
            Self::Check(check) => check.run(open()?),
            Self::Demo(demo) => demo.run(&open_files, folders, command_line),
            Self::Timedemo(timedemo) => timedemo.run(folders, command_line),
            Self::Traffic(traffic) => traffic.run(&open_files),
            Self::Swarm(swarm) => run_swarm(&swarm, open_files().ok()),
            Self::Mod(modding) => modding.run(folders),
            Self::Renderer(renderer) => renderer.run(),
            Self::Map(map) => map.run(open()?),
            Self::Doctor => doctor::run(folders),
            Self::Unpack(unpack) => unpack.run(),
        };
        // Whoever pipes a result into `head` has had what they wanted.
        let is_unwanted = |error: &anyhow::Error| {
            error.chain().count() == 1
                && error
                    .downcast_ref::<std::io::Error>()
                    .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
        };
        outcome.or_else(|error| if is_unwanted(&error) { Ok(()) } else { Err(error) })
    }
}

/// The name in the game of a file on disk, of one that is in the game already, or of a map.
fn game_file(files: &mut Files, given: &Path) -> Result<GamePath> {
    if given.is_file() {
        return Ok(files.lay_over_home_of(given)?);
    }
    let name = given.as_os_str().as_encoded_bytes();
    let mut candidates = GamePath::parse(name).into_iter().chain(Map::path(name));
    let found = candidates.find(|path| files.locate(path).is_some());
    found.with_context(|| {
        format!("{}: no such file on disk or in the game data, and no map of this name", given.display())
    })
}

fn run_swarm(swarm: &Swarm, files: Option<Arc<Files>>) -> Result<()> {
    let records = swarm.run(files)?;
    write!(std::io::stdout(), "{}", swarm::table(&records))?;
    let out: Vec<_> = records.iter().filter(|record| !record.is_playing()).collect();
    let Some(first) = out.first() else { return Ok(()) };
    let fate = first.fate.as_deref().unwrap_or("never got in");
    bail!("{}: {} of {} players did not play to the end; the first {fate}", swarm.server, out.len(), records.len())
}

/// The `+commands`, between those that set the screen up and the one that starts a demo.
fn for_demo(given: &CommandLine, demo: &Path, Size { width, height }: Size, renderer: &str) -> CommandLine {
    let (mut command_line, [width, height]) = (given.clone(), [width, height].map(|side| side.to_string()));
    // A world that shrinks to hold a frame rate would spoil both a video and a measurement.
    for (name, value) in [
        ("r_mode", "-1"),
        ("r_fullscreen", "0"),
        ("r_targetFps", "0"),
        ("r_customwidth", &width),
        ("r_customheight", &height),
    ] {
        command_line.prepend(&["set", name, value].into_iter().collect());
    }
    command_line.prepend(&["renderer", renderer].into_iter().collect());
    command_line.append(&[b"demo", demo.as_os_str().as_encoded_bytes()].into_iter().collect());
    command_line
}

fn size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once(['x', 'X']).context("expected a width and a height, such as 640x480")?;
    let size = Size { width: width.parse()?, height: height.parse()? };
    ensure!(size == Size::new(size.width, size.height), "each side must be from 1 to {}", Size::MAX_SIDE);
    Ok(size)
}
