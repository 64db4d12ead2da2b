//! The subcommands, which do one job and end.

mod demo;
mod renderer;
mod sdk;
mod shot;
mod timedemo;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use temblor_files::Files;
use temblor_scene::Size;
use temblor_services::{CommandLine, Folders};
use temblor_text::command::Args;

/// A subcommand with its arguments.
#[derive(clap::Subcommand)]
pub enum Tool {
    /// Draw the bare world of a map into a PNG file, with no display
    Shot(shot::Shot),
    /// Play a demo as fast as possible, one frame for each 50 ms of it, and print the frame rate
    Timedemo(timedemo::Timedemo),
    /// Look into a demo
    #[command(subcommand)]
    Demo(demo::Demo),
    /// Start a renderer of your own
    #[command(subcommand)]
    Renderer(renderer::Renderer),
}

impl Tool {
    /// Does the job. Of the `+commands`, only `+set fs_game` has a meaning for those that run no game.
    pub fn run(self, folders: &Folders, command_line: &CommandLine) -> Result<()> {
        let idle = command_line.commands().iter().find(|command| !Args::parse(command).is("set"));
        if let Some(idle) = idle.filter(|_| !matches!(self, Self::Timedemo(_))) {
            bail!("+{idle} has no meaning for this subcommand");
        }
        let open_files = || {
            let files = Files::open(folders.layout(command_line.game()?)?)?;
            // The result might silently lack what that archive held.
            if let Some(damaged) = files.damaged().first() {
                bail!("{damaged}");
            }
            Ok(Arc::new(files))
        };
        match self {
            Self::Shot(shot) => shot.run(open_files()?),
            Self::Demo(demo) => demo.run(open_files),
            Self::Timedemo(timedemo) => timedemo.run(folders, command_line),
            Self::Renderer(renderer) => renderer.run(),
        }
    }
}

fn size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once(['x', 'X']).context("expected a width and a height, such as 640x480")?;
    let size = Size { width: width.parse()?, height: height.parse()? };
    ensure!(size == Size::new(size.width, size.height), "each side must be from 1 to {}", Size::MAX_SIDE);
    Ok(size)
}
