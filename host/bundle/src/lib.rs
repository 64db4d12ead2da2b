//! The stock modules and renderers and the built-in pack, built by this crate's build script and embedded as bytes, and the SDK's sources.
//!
//! Without the feature `client` there are only the game and the pack, which is all that a dedicated server needs.

/// The stock game, as wasm.
pub static GAME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/qagame.wasm"));

/// The built-in content, as a pk3.
pub static PACK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/base.pk3"));

/// The stock cgame, as wasm.
#[cfg(feature = "client")]
pub static CGAME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cgame.wasm"));

/// The stock menus, as wasm.
#[cfg(feature = "client")]
pub static UI: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/ui.wasm"));

/// Each stock renderer's name and dynamic library.
#[cfg(feature = "client")]
pub static RENDERERS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/renderers.rs"));

/// The SDK, as the path and text of each file of a workspace of its own.
#[cfg(feature = "client")]
pub static SDK: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));

/// The engine's version and a hash of [`SDK`], so that two that differ never share a folder.
#[cfg(feature = "client")]
pub const SDK_VERSION: &str = env!("SDK_VERSION");

/// The files of a new renderer. `@NAME@` and `@SDK@` stand for its name and the SDK's folder.
#[cfg(feature = "client")]
pub static RENDERER_TEMPLATE: &[(&str, &str)] = &[
    (".gitignore", include_str!("../../../sdk/templates/renderer/.gitignore")),
    ("Cargo.toml", include_str!("../../../sdk/templates/renderer/Cargo.toml.in")),
    ("src/lib.rs", include_str!("../../../sdk/templates/renderer/src/lib.rs")),
];

/// The files of a new mod, likewise. `temblor_mod_template` stands for its library's name.
#[cfg(feature = "client")]
pub static MOD_TEMPLATE: &[(&str, &str)] = &[
    (".gitignore", include_str!("../../../sdk/templates/mod/.gitignore")),
    // So that it starts with the versions of libraries that the engine was tested with.
    ("Cargo.lock", include_str!("../../../Cargo.lock")),
    ("Cargo.toml", include_str!("../../../sdk/templates/mod/Cargo.toml.in")),
    ("assets/description.txt", "@NAME@\n"),
    ("modules/cgame.rs", include_str!("../../../sdk/templates/mod/modules/cgame.rs")),
    ("modules/game.rs", include_str!("../../../sdk/templates/mod/modules/game.rs")),
    ("src/lib.rs", include_str!("../../../sdk/templates/mod/src/lib.rs")),
    ("tests/play.rs", include_str!("../../../sdk/templates/mod/tests/play.rs")),
];
