//! Starting demos, timing them, and what follows one.

use std::time::{Duration, Instant};

use temblor_client::{ClientError, DemoFile, DemoProgress, NoDemo};
use temblor_console::{Command, Lane, Origin};
use temblor_text::ByteSlice;

use crate::Engine;
use crate::engine::Failure;
use crate::launch::Purpose;

/// What a timedemo measured.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    frames: u32,
    elapsed: Duration,
}

/// A timedemo that is under way.
pub(crate) struct Stopwatch {
    frames: u32,
    started: Instant,
}

impl std::fmt::Display for Timing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (frames, seconds) = (self.frames, self.elapsed.as_secs_f64());
        write!(formatter, "{frames} frames {seconds:.2} seconds {:.1} fps", f64::from(frames) / seconds)
    }
}

impl Engine {
    /// The `demo` command. A demo that is not there leaves the match as it was.
    pub(crate) fn start_demo(&mut self, command: &Command) -> Result<(), Failure> {
        let (name, files) = (&command.args.joined_from(1), self.services.files());
        let in_game = |name: &[u8]| DemoFile::in_game(&files, name);
        let found: Result<_, NoDemo> = match command.origin {
            Origin::User => DemoFile::anywhere(&name.to_path_lossy(), in_game),
            _ => in_game(name),
        };
        match found {
            Ok(file) => {
                self.leave()?;
                self.stopwatch = None;
                self.client.play_demo(file)?;
            }
            Err(error) => self.fail_command(command, error),
        }
        Ok(())
    }

    pub(crate) fn follow_demo(&mut self) -> Result<(), Failure> {
        match self.client.advance_demo()? {
            DemoProgress::Still => {}
            DemoProgress::Played if self.client.is_timing_demo() => {
                self.stopwatch.get_or_insert_with(|| Stopwatch { frames: 0, started: Instant::now() }).frames += 1;
            }
            DemoProgress::Played => self.stopwatch = None,
            DemoProgress::Ended => {
                if let Some(Stopwatch { frames, started }) = self.stopwatch.take() {
                    self.client.scene().finish().map_err(ClientError::from)?;
                    let timing = *self.timing.insert(Timing { frames, elapsed: started.elapsed() });
                    if self.purpose == Purpose::Play {
                        self.services.print_line(timing.to_string());
                    }
                }
                self.services.console().run_once(Lane::Startup, self.settings.next_demo);
            }
        }
        Ok(())
    }
}
