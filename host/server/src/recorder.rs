//! Recording what a player or a bot sees, on the server.

use temblor_abi::{ClientId, SnapshotFlags};
use temblor_protocol::{Commands, Gamestate, Snapshot};
use temblor_services::{RecordError, Recording};
use temblor_text::color;

use crate::level::Level;
use crate::state::State;

/// It gets every snapshot, whatever the client's line lets through.
pub(crate) struct Recorder {
    pub(crate) recording: Recording,
    /// Whether it ends with the level.
    pub(crate) is_automatic: bool,
    pub(crate) commands: Commands,
    /// None until the client is in this level.
    pub(crate) gamestate: Option<Gamestate>,
}

impl Recorder {
    fn add(&mut self, id: ClientId, level: &Level, snapshot: &Snapshot) -> Result<(), RecordError> {
        let gamestate = match &mut self.gamestate {
            Some(gamestate) => gamestate,
            none => {
                let (configstrings, baselines) = (level.configstrings.clone(), level.baselines.clone());
                let fresh = none.insert(Gamestate { configstrings, baselines, client: id, checksum_feed: 0 });
                self.commands.drop_backlog();
                self.recording.gamestate(fresh, self.commands.latest()).map(|()| fresh)?
            }
        };
        self.recording.snapshot(snapshot, &self.commands, gamestate)?;
        Ok(self.commands.acknowledge(self.commands.latest())?)
    }
}

impl State {
    /// With no name, the demo is named for the moment, the map and the player.
    pub(crate) fn start_recording(&mut self, id: ClientId, name: Option<&[u8]>) -> Result<&mut Recorder, RecordError> {
        let client = self.slots.get_mut(id.index()).and_then(Option::as_mut).ok_or(RecordError::NoMatch)?;
        if let Some(running) = client.recorder.as_ref().filter(|running| !running.is_automatic) {
            return Err(RecordError::Busy(running.recording.path.clone()));
        }
        let words = [self.level.map.name(), &id.to_string().into_bytes(), &color::strip(client.name())];
        let dated = Recording::dated_name(&self.services, &words);
        let recording = Recording::create(&self.services, name.unwrap_or(&dated))?;
        let recorder = Recorder { recording, is_automatic: false, commands: Commands::default(), gamestate: None };
        Ok(client.recorder.insert(Box::new(recorder)))
    }

    /// For a human who has just entered the level.
    pub(crate) fn record_if_wanted(&mut self, id: ClientId) {
        let is_due = self.client(id).is_some_and(|client| client.link.is_some() && client.recorder.is_none());
        if is_due && self.services.cvar(self.settings.auto_record).is_on() {
            let started = self.start_recording(id, None).map(|recorder| recorder.is_automatic = true);
            started.unwrap_or_else(|error| log::warn!("{error}"));
        }
    }

    pub(crate) fn record(&mut self, id: ClientId, mut snapshot: Snapshot) {
        let Some(Some(client)) = self.slots.get_mut(id.index()) else { return };
        snapshot.server_time = self.level.time;
        snapshot.flags.set(SnapshotFlags::SERVER_COUNT, self.level.server_id() % 2 == 1);
        client.recorder.take_if(|recorder| {
            let added = recorder.add(id, &self.level, &snapshot);
            added.inspect_err(|error| log::warn!("the recording ends here: {error}")).is_err()
        });
    }
}
