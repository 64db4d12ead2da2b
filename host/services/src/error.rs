use temblor_files::{BadPath, FileError, Location};
use temblor_vm::VmError;

/// Why game data or a module could not be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum LoadError {
    #[error(transparent)]
    Journal(#[from] temblor_net::journal::JournalError),
    #[error("{}: {cause}", file.display())]
    Replay { file: std::path::PathBuf, cause: &'static str },
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Path(#[from] BadPath),
    #[error("{location}: {cause}")]
    Content { location: Box<Location>, cause: String },
    #[error(transparent)]
    Module(#[from] VmError),
    #[error("the server plays with a vm/{0} module that is not installed here, or with another version of it")]
    OtherModule(&'static str),
    #[error("{0}: the network protocol carries only ASCII names with no %, ; or \", so rename this map")]
    MapName(temblor_text::BString),
    #[error("there is no home folder on this system: name one with --home")]
    NoHome,
}

impl LoadError {
    pub(crate) fn content(location: &Location, cause: impl std::fmt::Display) -> Self {
        Self::Content { location: Box::new(location.clone()), cause: cause.to_string() }
    }
}
