use temblor_services::LoadError;
use temblor_text::BString;
use temblor_vm::VmError;

/// Why a server command or a level failed. [`Server::is_running`](crate::Server::is_running) tells whether the match
/// survived it.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ServerError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Game(#[from] VmError),
    #[error("no level is running")]
    NotRunning,
    #[error("there is no client {0:?}")]
    NoSuchClient(BString),
    #[error("{0}")]
    Command(String),
}
