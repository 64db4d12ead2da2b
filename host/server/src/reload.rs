//! Changing the game module under a running match, and starting the level again when the module has broken.

use std::time::Duration;

use temblor_vm::VmError;

use crate::session::load_game;
use crate::{Server, ServerError};

/// A game that breaks this many times running, each time within this long, is given up.
const MOST_RELAPSES: u32 = 5;
const RELAPSE_WITHIN: Duration = Duration::from_secs(5);

impl Server {
    /// Loads the game module again. One that does not load leaves the old one running, and is reported here.
    pub fn reload_game(&mut self) -> Result<(), ServerError> {
        let (Some(session), services) = (&mut self.session, self.services.clone()) else { return Ok(()) };
        let keep_old =
            |error: &dyn std::fmt::Display| services.console().fail(format!("{error}; the old module runs on"));
        let Ok(mut successor) = load_game(&session.state).inspect_err(|error| keep_old(error)) else { return Ok(()) };
        let saved =
            session.settle().and_then(|()| session.game.save()).inspect_err(|error| services.console().fail(error));
        let data = session.state.borrow().level.data;
        let outcome = saved.ok().flatten().map(|saved| successor.restore(&saved)).transpose();
        if !matches!(outcome, Ok(Some(true))) {
            session.state.borrow_mut().level.data = data;
        }
        match outcome {
            Ok(Some(true)) => {
                session.game = successor;
                services.print_line("Reloaded the game, and the match goes on");
            }
            Ok(taken) => {
                let why = if taken.is_some() {
                    "the state of the match does not fit it"
                } else {
                    "the old one saves no state"
                };
                services.print_line(format!("^3Reloaded the game. The level starts again, because {why}"));
                return self.restart();
            }
            Err(error) => {
                services.note_crash(&error);
                keep_old(&error);
            }
        }
        Ok(())
    }

    /// Starts the level again with the same clients, and says whether that has worked. It is for a dedicated server whose
    /// game was running: one that breaks as it starts would do so again.
    pub(crate) fn revive(&mut self, error: &VmError) -> bool {
        let (services, now) = (self.services.clone(), self.services.now());
        let Some(session) = self.session.as_mut().filter(|session| self.revives && session.has_started) else {
            return false;
        };
        let (count, last) = self.crashes;
        self.crashes = (if now < last + RELAPSE_WITHIN { count + 1 } else { 1 }, now);
        if self.crashes.0 > MOST_RELAPSES {
            return false;
        }
        log::warn!("{error}; the level starts again");
        session.abandon_game();
        let map = session.state.borrow().level.map.clone();
        self.reload(map).inspect_err(|error| services.console().fail(error)).is_ok()
    }
}
