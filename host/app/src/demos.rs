//! Starting demos, timing them, and what follows one.

use std::time::Instant;

use temblor_client::{ClientError, DemoFile, DemoProgress, NoDemo};
use temblor_console::{Command, Lane, Origin};
use temblor_text::ByteSlice;

use crate::Engine;
use crate::engine::Failure;
use crate::launch::Purpose;
use crate::timing::Stopwatch;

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
            DemoProgress::Played if self.client.is_timing_demo() => match &mut self.stopwatch {
                Some(stopwatch) => stopwatch.lap(Instant::now(), self.client.scene().speeds().tally.calls),
                None => {
                    // The last picture of the loading screen belongs to loading.
                    self.client.scene().finish().map_err(ClientError::from)?;
                    self.stopwatch = Some(Stopwatch::start(Instant::now()));
                }
            },
            DemoProgress::Played => self.stopwatch = None,
            DemoProgress::Ended => {
                if let Some(stopwatch) = self.stopwatch.take() {
                    self.client.scene().finish().map_err(ClientError::from)?;
                    let calls = self.client.scene().speeds().tally.calls;
                    let timing = *self.timing.insert(stopwatch.stop(Instant::now(), calls));
                    if self.purpose == Purpose::Play {
                        self.services.print_line(timing.details());
                        self.services.print_line(timing.to_string());
                    }
                }
                self.services.console().run_once(Lane::Startup, self.settings.next_demo);
            }
        }
        Ok(())
    }
}
