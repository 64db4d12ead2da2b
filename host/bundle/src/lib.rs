//! The stock modules and renderers, built by this crate's build script and embedded as bytes.
//!
//! Without the feature `client` there is only the game, which is all that a dedicated server needs.

/// The stock game, as wasm.
pub static GAME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/qagame.wasm"));

/// The stock cgame, as wasm.
#[cfg(feature = "client")]
pub static CGAME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cgame.wasm"));

/// The stock menus, as wasm.
#[cfg(feature = "client")]
pub static UI: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/ui.wasm"));

/// Each stock renderer's name and dynamic library.
#[cfg(feature = "client")]
pub static RENDERERS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/renderers.rs"));
