//! Tools for studying the game's traffic: an analyser of recordings, a dump of demos, and players with no screen.

pub mod dump;
pub mod swarm;
pub mod traffic;

mod follower;
mod puppet;
mod stage;
mod table;

pub use puppet::Puppet;
pub use stage::Stage;
pub use table::Table;
