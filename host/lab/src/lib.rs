//! Tools for studying the game's traffic: an analyser of recordings, a dump of demos, and a swarm of players.

pub mod dump;
pub mod swarm;
pub mod traffic;

mod follower;
mod table;

pub use table::Table;
