//! Finding a demo.

use std::path::{Path, PathBuf};

use temblor_files::{FileError, Files};
use temblor_protocol::demo::EXTENSIONS;
use temblor_services::demo_path;

/// A demo, read whole.
pub struct DemoFile {
    /// Its file's own name.
    pub title: String,
    /// Where it lies, for messages.
    pub place: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Why a demo could not be opened.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum NoDemo {
    #[error(transparent)]
    InGame(#[from] FileError),
    #[error("{}: {cause}", file.display())]
    OnDisk { file: PathBuf, cause: std::io::Error },
}

impl DemoFile {
    /// One of the game's files. People may leave out its folder and its extension.
    pub fn in_game(files: &Files, name: &[u8]) -> Result<Self, NoDemo> {
        let file = files.read_any(&demo_path(name)?, &EXTENSIONS)?;
        let path = file.location.path.to_string();
        let title = path.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Self { title, place: file.location.to_string(), bytes: file.bytes })
    }

    /// Any file, if `name` is the path of one; else `in_game` is asked for it.
    pub fn anywhere<E: From<NoDemo>>(name: &Path, in_game: impl FnOnce(&[u8]) -> Result<Self, E>) -> Result<Self, E> {
        let spelled = name.as_os_str().as_encoded_bytes();
        let is_only_a_path = name.is_absolute() || name.starts_with(".") || name.starts_with("..");
        match std::fs::read(name) {
            Ok(bytes) => {
                let title = name.file_name().unwrap_or_default().display().to_string();
                Ok(Self { title, place: name.display().to_string(), bytes })
            }
            Err(cause) if is_only_a_path || name.is_file() => Err(NoDemo::OnDisk { file: name.into(), cause }.into()),
            Err(_) => in_game(spelled),
        }
    }
}
