//! The game with no window, on a clock of its own.

use std::time::{Duration, Instant};

use anyhow::Result;
use temblor_net::journal::Entry;
use temblor_scene::Output;

use crate::{Engine, Launch, Report};

/// A game that runs as fast as it can, each frame taking 1 / `com_maxfps` seconds of the game's time. While it is
/// online it keeps to the real clock instead.
pub struct Headless {
    /// The game.
    pub engine: Engine,
    now: Duration,
    last_frame: Instant,
}

impl Headless {
    /// Starts the renderer on a hidden surface.
    pub fn new(launch: Launch) -> Result<Self> {
        let output = temblor_display::headless(launch.size(1.0));
        Self::with_output(launch, output)
    }

    /// The same with any output.
    pub fn with_output(launch: Launch, output: Box<dyn Output>) -> Result<Self> {
        let (mut engine, _) = Engine::new(launch, output)?;
        // Nobody sees the frames between screenshots.
        engine.patience = Some(Duration::ZERO);
        Ok(Self { engine, now: Duration::ZERO, last_frame: Instant::now() })
    }

    /// Runs one frame.
    pub fn frame(&mut self) -> Result<()> {
        let mut step =
            Duration::from_secs(1) / self.engine.settings.frames_per_second(&self.engine.services.console().cvars);
        if self.engine.is_online() {
            std::thread::sleep(step.saturating_sub(self.last_frame.elapsed()));
            step = self.last_frame.elapsed();
            self.last_frame += step;
        } else {
            self.last_frame = Instant::now();
        }
        self.now += step;
        self.engine.frame(self.now)
    }

    /// Runs frames until the command line has nothing left, or has quit.
    pub fn finish_script(&mut self) -> Result<()> {
        while !self.engine.services.is_quitting() && self.engine.is_scripted() {
            self.frame()?;
        }
        Ok(())
    }

    /// The same, and on to the end of any demo that it starts.
    pub fn finish_demos(&mut self) -> Result<()> {
        let is_watching = |engine: &Engine| {
            engine.client.is_playing_demo() && !engine.services.cvar(engine.services.cvars.pause_wanted).is_on()
        };
        while !self.engine.services.is_quitting() && (self.engine.is_scripted() || is_watching(&self.engine)) {
            self.frame()?;
        }
        Ok(())
    }
}

/// Takes the steps of the launch's journal, as fast as it can.
pub fn replay(launch: Launch) -> Result<Report> {
    let Headless { mut engine, .. } = Headless::new(launch)?;
    let journal = engine.services.journal.clone();
    while let Some(step) = journal.upcoming() {
        match step {
            Entry::Frame(now) => engine.frame(now)?,
            Entry::Input(input) => journal.read_input(&input).map_or(Ok(()), |input| engine.deliver(input))?,
            _ => break,
        }
    }
    engine.shut_down()
}

/// Runs the command line.
pub fn run(launch: Launch) -> Result<Report> {
    let mut game = Headless::new(launch)?;
    game.finish_demos()?;
    game.engine.shut_down()
}
