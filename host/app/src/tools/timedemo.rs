//! `temblor timedemo`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use temblor_scene::Size;
use temblor_services::{Circumstances, CommandLine, Folders, terminal};

use crate::launch::Purpose;
use crate::{Launch, headless, renderers, window};

#[derive(clap::Args)]
pub struct Timedemo {
    /// A demo's file, or the name of one in the game data
    demo: PathBuf,
    /// The window's size
    #[arg(long, value_name = "WxH", value_parser = super::size, default_value = "1280x720")]
    size: Size,
    /// The renderer: a name, or the path of a library
    #[arg(long, value_name = "NAME|PATH", default_value = renderers::DEFAULT)]
    renderer: String,
}

impl Timedemo {
    /// The `+commands` run before the demo starts.
    pub(super) fn run(self, folders: &Folders, given: &CommandLine) -> Result<()> {
        let mut command_line = super::for_demo(given, &self.demo, self.size, &self.renderer);
        command_line.prepend(&["set", "timedemo", "1"].into_iter().collect());
        let launch = Launch::new(folders.clone(), Circumstances::new(command_line, Some(0)), terminal::echo)?
            .for_purpose(Purpose::Timedemo);
        let report = match window::find_display() {
            Some(display) => window::run(display, launch)?,
            None => {
                log::warn!("there is no display, so this draws to a hidden surface");
                headless::run(launch)?
            }
        };
        report.verdict?;
        let timing =
            report.timing.with_context(|| format!("{}: the demo was not played through", self.demo.display()))?;
        Ok(writeln!(std::io::stdout(), "{}\n{timing}", timing.details())?)
    }
}
