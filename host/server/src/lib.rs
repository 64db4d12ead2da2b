//! The server: it runs the game module, and keeps its clients told of the world.
//!
//! A [`Server`] is a state machine. Datagrams go in by [`Server::receive`] and come out of [`Server::outgoing`], and
//! time comes from the shared services. It opens no socket, and links no window, GL or audio.

mod bans;
mod census;
mod client;
mod collide;
mod commands;
mod door;
mod download;
mod error;
mod game_data;
mod gamestate;
mod handshake;
mod incoming;
mod info;
mod level;
mod limiter;
mod line;
mod links;
mod masters;
mod muted;
mod outgoing;
mod paks;
mod queries;
mod rcon;
mod recorder;
mod reload;
mod server;
mod session;
mod settings;
mod state;
mod syscalls;
mod visibility;

pub use census::{Census, Counters};
pub use error::ServerError;
pub use level::DebugPolygon;
pub use paks::Offer;
pub use rcon::RemoteCommand;
pub use server::Server;
