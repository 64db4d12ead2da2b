//! A demo that is being written, by a client or by a server.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use temblor_abi::RealTime;
use temblor_files::{FileError, GamePath};
use temblor_protocol::demo::{END_MARK, EXTENSIONS, Encoder};
use temblor_protocol::{Commands, Gamestate, ProtocolError, Snapshot};
use temblor_text::text;

use crate::Services;

/// Each record goes straight to the file, so a crash leaves a demo that plays up to it.
pub struct Recording {
    /// Where it lies.
    pub path: PathBuf,
    /// There is none while a journal is replayed, or once a write has failed.
    file: Option<File>,
    has_records: bool,
    encoder: Encoder,
}

/// Why a demo could not be written.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum RecordError {
    #[error("there is no match to record")]
    NoMatch,
    #[error("{} is being recorded already", .0.display())]
    Busy(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the demo cannot hold this: {0}")]
    Protocol(#[from] ProtocolError),
}

/// `demos/NAME`, whether or not the name has that folder already.
pub fn demo_path(name: &[u8]) -> Result<GamePath, FileError> {
    let given = GamePath::parse(name)?;
    let folder = if given.folded().starts_with(b"demos/") { "" } else { "demos/" };
    Ok(GamePath::parse(text!(folder, given.as_bstr()))?)
}

impl Recording {
    /// Starts a file in the demos folder. One that had the name gets a number.
    pub fn create(services: &Services, name: &[u8]) -> Result<Self, RecordError> {
        let given = demo_path(name)?;
        let has_extension = given.extension().is_some_and(|given| EXTENSIONS.iter().any(|known| known == given));
        let stem = if has_extension { given.stem() } else { given.as_bstr() };
        let name = GamePath::parse(text!(stem, ".", EXTENSIONS[0])).map_err(FileError::from)?;
        let (file, path) = match services.journal.is_replaying() {
            true => (None, name.to_string().into()),
            false => services.own_files().create_keeping_old(&name).map(|(file, path)| (Some(file), path))?,
        };
        log::info!("Recording {}", path.display());
        Ok(Self { path, file, has_records: false, encoder: Encoder::default() })
    }

    /// A name of this moment and these words, such as the map's.
    pub fn dated_name(services: &Services, words: &[&[u8]]) -> Vec<u8> {
        let RealTime { year, month, day, hour, minute, second, .. } = services.real_time().1;
        let mut name =
            format!("{}-{:02}-{day:02}_{hour:02}{minute:02}{second:02}", year + 1900, month + 1).into_bytes();
        let plain = |&byte: &u8| if byte.is_ascii_alphanumeric() || byte == b'-' { byte } else { b'_' };
        words.iter().for_each(|word| name.extend(b"_".iter().chain(word.iter().take(64)).map(plain)));
        name
    }

    /// Begins a level. The gamestate's configstrings are as the server's commands up to `last_command` left them.
    pub fn gamestate(&mut self, gamestate: &Gamestate, last_command: i32) -> Result<(), RecordError> {
        let record = self.encoder.gamestate(gamestate, last_command)?;
        self.write(&record)
    }

    /// Adds a snapshot, and the commands that have come since the last.
    pub fn snapshot(&mut self, snapshot: &Snapshot, commands: &Commands, level: &Gamestate) -> Result<(), RecordError> {
        let record = self.encoder.snapshot(snapshot, commands, level)?;
        self.write(&record)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), RecordError> {
        let written = self.file.iter_mut().try_for_each(|file| file.write_all(bytes));
        if written.is_err() {
            // Whatever came after half a record would be taken for its rest.
            self.file = None;
            if !self.has_records {
                drop(std::fs::remove_file(&self.path));
            }
        }
        self.has_records = true;
        Ok(written.map_err(|cause| FileError::Write { file: self.path.clone(), cause })?)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // Readers take the end of the file for the mark as well.
        drop(self.write(&END_MARK));
        if self.file.is_some() {
            log::info!("Wrote {}", self.path.display());
        }
    }
}
