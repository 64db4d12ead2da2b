//! Recording what the client receives.

use temblor_abi::ConnectionState;
use temblor_protocol::{Configstrings, Inbox, Received};
use temblor_services::{RecordError, Recording};

use crate::state::State;

pub(crate) struct Recorder {
    pub(crate) start: Start,
    recording: Recording,
}

/// Who began a recording.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// It runs on through changes of level.
    Asked,
    /// It holds one level.
    Automatic,
}

impl State {
    /// With no name, the demo is named for the moment and the map.
    pub(crate) fn start_recording(&mut self, name: Option<&[u8]>, start: Start) -> Result<(), RecordError> {
        let dated = Recording::dated_name(&self.services, &[self.info(Configstrings::SERVER_INFO).get("mapname")]);
        let active = self.link.connection_mut().filter(|connection| connection.stage == ConnectionState::ACTIVE);
        let connection = active.ok_or(RecordError::NoMatch)?;
        let gamestate = connection.inbox.gamestate.as_ref().ok_or(RecordError::NoMatch)?;
        // A recording that was asked for takes over from an automatic one.
        if let Some(running) = connection.recorder.as_ref().filter(|running| running.start == Start::Asked) {
            return Err(RecordError::Busy(running.recording.path.clone()));
        }
        let mut recorder = Recorder { start, recording: Recording::create(&self.services, name.unwrap_or(&dated))? };
        recorder.recording.gamestate(gamestate, connection.executed)?;
        recorder.add(&Received { snapshot: true, ..Received::default() }, &connection.inbox)?;
        connection.recorder = Some(recorder);
        Ok(())
    }
}

impl Recorder {
    /// Adds what a message has brought, and gives the recorder back unless that ended it.
    pub(crate) fn follow(mut self, received: &Received, inbox: &Inbox) -> Option<Self> {
        if received.gamestate && self.start == Start::Automatic {
            return None;
        }
        self.add(received, inbox).inspect_err(|error| log::warn!("the recording ends here: {error}")).ok()?;
        Some(self)
    }

    fn add(&mut self, received: &Received, inbox: &Inbox) -> Result<(), RecordError> {
        let Some(gamestate) = &inbox.gamestate else { return Ok(()) };
        if received.gamestate {
            self.recording.gamestate(gamestate, inbox.commands.latest())?;
        }
        let snapshot = inbox.latest().filter(|_| received.snapshot);
        snapshot.map_or(Ok(()), |snapshot| self.recording.snapshot(snapshot, &inbox.commands, gamestate))
    }
}
