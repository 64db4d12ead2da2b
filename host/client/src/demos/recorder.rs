//! Writing a demo.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use temblor_abi::{ConnectionState, RealTime};
use temblor_files::{FileError, GamePath};
use temblor_protocol::demo::{END_MARK, EXTENSIONS, Encoder};
use temblor_protocol::{Configstrings, Inbox, ProtocolError, Received};
use temblor_text::text;

use super::file::game_path;
use crate::state::State;

/// Each record goes straight to the file, so a crash leaves a demo that plays up to it.
pub(crate) struct Recorder {
    pub(crate) start: Start,
    path: PathBuf,
    file: File,
    encoder: Encoder,
}

/// Who began a recording.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// It runs on through changes of level.
    Asked,
    /// It holds one level.
    Automatic,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordError {
    #[error("there is no match to record")]
    NoMatch,
    #[error("{} is being recorded already; stoprecord ends it", .0.display())]
    Busy(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the demo cannot hold this: {0}")]
    Protocol(#[from] ProtocolError),
}

impl State {
    /// With no name, the demo is named for the moment and the map.
    pub(crate) fn start_recording(&mut self, name: Option<&[u8]>, start: Start) -> Result<(), RecordError> {
        let active = self.link.connection_mut().filter(|connection| connection.stage == ConnectionState::ACTIVE);
        let connection = active.ok_or(RecordError::NoMatch)?;
        let gamestate = connection.inbox.gamestate.as_ref().ok_or(RecordError::NoMatch)?;
        // A recording that was asked for takes over from an automatic one.
        if let Some(running) = connection.recorder.as_ref().filter(|running| running.start == Start::Asked) {
            return Err(RecordError::Busy(running.path.clone()));
        }
        let dated = dated_name(self.services.real_time().1, &gamestate.configstrings);
        let path = with_extension(&game_path(name.unwrap_or(dated.as_bytes()))?)?;

        let mut encoder = Encoder::default();
        let first = encoder.gamestate(gamestate, connection.executed)?;
        let (file, path) = self.services.files().create_keeping_old(&path)?;
        let mut recorder = Recorder { start, path, file, encoder };
        recorder.write(&first)?;
        recorder.add(&Received { snapshot: true, ..Received::default() }, &connection.inbox)?;
        log::info!("Recording {}", recorder.path.display());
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
            let record = self.encoder.gamestate(gamestate, inbox.commands.latest())?;
            self.write(&record)?;
        }
        if let Some(snapshot) = inbox.latest().filter(|_| received.snapshot) {
            let record = self.encoder.snapshot(snapshot, &inbox.commands, gamestate)?;
            self.write(&record)?;
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.file.write_all(bytes).map_err(|cause| FileError::Write { file: self.path.clone(), cause })
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Readers take the end of the file for the mark as well.
        drop(self.write(&END_MARK));
        log::info!("Wrote {}", self.path.display());
    }
}

fn dated_name(now: RealTime, configstrings: &Configstrings) -> String {
    let RealTime { year, month, day, hour, minute, second, .. } = now;
    let info = configstrings.info(Configstrings::SERVER_INFO);
    let plain = |byte: &u8| if byte.is_ascii_alphanumeric() || *byte == b'-' { char::from(*byte) } else { '_' };
    let map: String = info.get("mapname").iter().take(64).map(plain).collect();
    format!("{}-{:02}-{day:02}_{hour:02}{minute:02}{second:02}_{map}", year + 1900, month + 1)
}

fn with_extension(path: &GamePath) -> Result<GamePath, FileError> {
    let has_one = path.extension().is_some_and(|given| EXTENSIONS.iter().any(|known| known == given));
    Ok(GamePath::parse(text!(if has_one { path.stem() } else { path.as_bstr() }, ".", EXTENSIONS[0]))?)
}
