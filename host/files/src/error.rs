use std::io;
use std::path::PathBuf;

use crate::{BadPath, GamePath, Location};

/// Why a file or folder could not be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum FileError {
    #[error("{}: cannot use this data folder: {cause}", folder.display())]
    DataFolder { folder: PathBuf, cause: io::Error },
    #[error(
        "no game data in {}: --data takes a folder such as baseoa, baseq3, id1 or baseq2, or the one that holds it",
        searched.iter().map(|folder| folder.display().to_string()).collect::<Vec<_>>().join(", ")
    )]
    NoData { searched: Vec<PathBuf> },
    #[error("there is no mod folder named {0} beside the game data or in the home folder")]
    NoMod(String),
    #[error("{}: the archive is truncated, damaged or unreadable ({cause}): fetch it again, or remove it", archive.display())]
    Archive { archive: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("{0}: no such file in the game data")]
    NotFound(GamePath),
    #[error("{location}: {cause}")]
    Read { location: Location, cause: io::Error },
    #[error("{}: cannot write: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("{0}: archives, code and scripts cannot be written this way")]
    Forbidden(GamePath),
    #[error(transparent)]
    Path(#[from] BadPath),
}
