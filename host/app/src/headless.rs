//! The game with no window, on a clock of its own.

use std::time::Duration;

use anyhow::Result;
use temblor_console::Lane;
use temblor_scene::Output;

use crate::{Engine, Launch};

/// A game that runs as fast as it can, each frame taking 1 / `com_maxfps` seconds of the game's time.
pub struct Headless {
    /// The game.
    pub engine: Engine,
    now: Duration,
}

impl Headless {
    /// Starts the renderer on a hidden surface.
    pub fn new(launch: Launch) -> Result<Self> {
        let output = temblor_display::headless(launch.size(1.0));
        Self::with_output(launch, output)
    }

    /// The same with any output.
    pub fn with_output(launch: Launch, output: Box<dyn Output>) -> Result<Self> {
        let (engine, _) = Engine::new(launch, output)?;
        // Nobody sees the frames between screenshots.
        engine.client().scene().settings.patience = Some(Duration::ZERO);
        Ok(Self { engine, now: Duration::ZERO })
    }

    /// Runs one frame.
    pub fn frame(&mut self) -> Result<()> {
        self.now +=
            Duration::from_secs(1) / self.engine.settings.frames_per_second(&self.engine.services.console().cvars);
        self.engine.frame(self.now)
    }

    /// Runs frames until the command line has nothing left, or has quit.
    pub fn finish_script(&mut self) -> Result<()> {
        let is_busy = |engine: &Engine| engine.is_loading() || !engine.services.console().is_done(Lane::Startup);
        while !self.engine.services.is_quitting() && is_busy(&self.engine) {
            self.frame()?;
        }
        Ok(())
    }
}

/// Runs the command line. With nobody to read the menu, any error makes the run fail.
pub fn run(launch: Launch) -> Result<()> {
    let mut game = Headless::new(launch)?;
    game.finish_script()?;
    let services = game.engine.services.clone();
    game.engine.shut_down()?;
    Ok(temblor_services::terminal::verdict(&services.console())?)
}
