//! The server: it runs the game module, and keeps its clients told of the world.
//!
//! A [`Server`] is a state machine. Datagrams go in by [`Server::receive`] and come out of [`Server::outgoing`], and
//! time comes from the shared services. It opens no socket, and links no window, GL or audio.

mod client;
mod collide;
mod commands;
mod error;
mod game_data;
mod handshake;
mod incoming;
mod level;
mod links;
mod outgoing;
mod server;
mod session;
mod settings;
mod state;
mod syscalls;
mod visibility;

pub use error::ServerError;
pub use level::DebugPolygon;
pub use server::Server;
