//! Finding a demo.

use std::path::{Path, PathBuf};

use temblor_files::{FileError, Files};
use temblor_protocol::demo::EXTENSIONS;
use temblor_services::demo_path;

/// Those of Quake III's earlier versions and of Quake Live.
const OTHER_EXTENSIONS: [&str; 9] = ["dm3", "dm_43", "dm_45", "dm_46", "dm_48", "dm_69", "dm_73", "dm_90", "dm_91"];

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
    #[error("{0}: demos of this protocol cannot be played, only .{endings}", endings = EXTENSIONS.join(", ."))]
    OtherProtocol(String),
}

impl DemoFile {
    /// One of the game's files. People may leave out its folder and its extension.
    pub fn in_game(files: &Files, name: &[u8]) -> Result<Self, NoDemo> {
        let path = demo_path(name)?;
        let file =
            files.read_any(&path, &EXTENSIONS).map_err(|error| match files.locate_any(&path, &OTHER_EXTENSIONS) {
                Some(other) if matches!(error, FileError::NotFound(_)) => NoDemo::OtherProtocol(other.to_string()),
                _ => error.into(),
            })?;
        let path = file.location.path.to_string();
        let title = path.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Self { title, place: file.location.to_string(), bytes: file.bytes })
    }

    /// Any file, if `name` is the path of one; else `in_game` is asked for it.
    pub fn anywhere<E: From<NoDemo>>(name: &Path, in_game: impl FnOnce(&[u8]) -> Result<Self, E>) -> Result<Self, E> {
        let spelled = name.as_os_str().as_encoded_bytes();
        let is_only_a_path = name.is_absolute() || name.starts_with(".") || name.starts_with("..");
        let has_other_ending =
            name.extension().is_some_and(|own| OTHER_EXTENSIONS.iter().any(|other| own.eq_ignore_ascii_case(other)));
        match std::fs::read(name) {
            Ok(_) if has_other_ending => Err(NoDemo::OtherProtocol(name.display().to_string()).into()),
            Ok(bytes) => {
                let title = name.file_name().unwrap_or_default().display().to_string();
                Ok(Self { title, place: name.display().to_string(), bytes })
            }
            Err(cause) if is_only_a_path || name.is_file() => Err(NoDemo::OnDisk { file: name.into(), cause }.into()),
            Err(_) => in_game(spelled),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_ending_that_plays_is_refused() {
        assert!(super::EXTENSIONS.iter().all(|ending| !super::OTHER_EXTENSIONS.contains(ending)));
    }
}
