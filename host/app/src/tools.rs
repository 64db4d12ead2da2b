//! The subcommands, which do one job and end.

mod demo;
mod renderer;
mod sdk;
mod shot;

use std::sync::Arc;

use anyhow::{Result, bail};
use temblor_files::Files;
use temblor_services::{CommandLine, Folders};
use temblor_text::command::Args;

/// A subcommand with its arguments.
#[derive(clap::Subcommand)]
pub enum Tool {
    /// Draw the bare world of a map into a PNG file, with no display
    Shot(shot::Shot),
    /// Look into a demo
    #[command(subcommand)]
    Demo(demo::Demo),
    /// Start a renderer of your own
    #[command(subcommand)]
    Renderer(renderer::Renderer),
}

impl Tool {
    /// Does the job. Of the `+commands`, only `+set fs_game` has a meaning here.
    pub fn run(self, folders: &Folders, command_line: &CommandLine) -> Result<()> {
        if let Some(idle) = command_line.commands().iter().find(|command| !Args::parse(command).is("set")) {
            bail!("+{idle} has no meaning for a subcommand");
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
            Self::Renderer(renderer) => renderer.run(),
        }
    }
}
