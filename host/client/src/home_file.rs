//! The player's own files. They lie above the game folders, where no module can reach them.

use std::io::ErrorKind;
use std::path::PathBuf;

use temblor_files::replace_file;
use temblor_services::Services;

/// What goes wrong with it is a warning, since the game can go on without.
pub(crate) struct HomeFile(PathBuf);

impl HomeFile {
    pub(crate) fn new(services: &Services, name: &str) -> Self {
        Self(services.files().layout().home.join(name))
    }

    /// A missing one is empty. One that cannot be read gives nothing, and must not be replaced.
    pub(crate) fn read(&self) -> Option<Vec<u8>> {
        match std::fs::read(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Some(Vec::new()),
            read => read.inspect_err(|error| log::warn!("{}: {error}", self.0.display())).ok(),
        }
    }

    /// Says whether that has worked.
    pub(crate) fn replace(&self, content: &[u8]) -> bool {
        replace_file(&self.0, content).inspect_err(|error| log::warn!("{error}")).is_ok()
    }
}
