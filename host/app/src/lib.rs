//! The game program's parts: an [`Engine`] that joins a client to its local server, and the ways to run one.

pub mod headless;
pub mod tools;
pub mod window;

mod commands;
mod engine;
mod keymap;
mod launch;
mod pacing;
mod pointer;
mod renderers;
mod settings;

pub use engine::Engine;
pub use launch::Launch;
