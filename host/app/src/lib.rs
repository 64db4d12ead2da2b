//! The game program's parts: an [`Engine`] that joins a client to its local server, and the ways to run one.

pub mod headless;
pub mod tools;
pub mod window;

mod commands;
mod configs;
mod demos;
mod engine;
mod gamepads;
mod input;
mod keymap;
mod launch;
mod online;
mod pacing;
mod pointer;
mod reloading;
mod renderers;
mod settings;
mod timing;

pub use engine::{Engine, Report};
pub use input::Input;
pub use launch::Launch;
pub use timing::Timing;
