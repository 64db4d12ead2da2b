//! A fuzz target for each parser. `docs/limits.md` says how to run them.
//!
//! A target is a module with two functions. `read` parses any bytes, uses the result as the engine would, panics if that
//! breaks a promise, and says whether they were accepted. `seeds` makes small inputs that are. The tests run each target
//! on damaged seeds, and the programs in `src/bin` hand it to libFuzzer.

pub mod archives;
pub mod bot_files;
pub mod bytecode;
pub mod configs;
pub mod demos;
pub mod images;
pub mod map_sources;
pub mod maps;
pub mod materials;
pub mod menus;
pub mod models;
pub mod navigation;
pub mod older_maps;
pub mod packets;
pub mod recordings;
pub mod sounds;

#[cfg(test)]
mod damage;
mod inputs;
mod program;
mod session;

pub use program::write_seeds;
