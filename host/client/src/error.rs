use temblor_protocol::ProtocolError;
use temblor_protocol::demo::DemoError;
use temblor_scene::SceneError;
use temblor_services::LoadError;
use temblor_vm::{Fault, VmError};

/// What ends a connection. Hand it to [`Client::fail`](crate::Client::fail).
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ClientError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Module(#[from] VmError),
    #[error(transparent)]
    Renderer(#[from] SceneError),
    #[error("the connection failed: {0}")]
    Protocol(#[from] ProtocolError),
    #[error("{place}: {cause}")]
    Demo { place: String, cause: DemoError },
    #[error("{wanted_by} needs the map {map}, which is not installed")]
    NoMap { wanted_by: String, map: String },
    #[error("the server plays another version of {0}; move that file out of the game's folders to play there")]
    OtherMap(String),
    #[error("{0}; {1}")]
    ForLackOfPak(Box<Self>, String),
    #[error("the server ended the connection: {0}")]
    Dropped(String),
    #[error("the server refused the connection: {0}")]
    Refused(String),
    #[error("{0}")]
    Unreachable(String),
    #[error("{server} has not answered in {seconds} seconds: check the address and the port")]
    NoAnswer { server: String, seconds: u64 },
    #[error("the connection timed out: {server} has been silent for {seconds} seconds")]
    TimedOut { server: String, seconds: u64 },
}

/// How a failure unwinds the module in whose syscall it happened.
impl From<ClientError> for Fault {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Module(nested) => nested.into(),
            other => Self::abort(other),
        }
    }
}
