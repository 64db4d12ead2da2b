//! The client: the connection, the player's input, the drop-down console, and the cgame and ui modules.
//!
//! A [`Client`] is a state machine. Datagrams, keys and mouse motion go in; datagrams, frames for the scene and orders
//! for the mixer come out; time comes from the shared services. It knows no game rule and opens no socket or window.

mod arrival;
mod browser;
mod chat;
mod cinema;
mod client;
mod clipboard;
mod clock;
mod commands;
mod connection;
mod demos;
mod downloads;
mod drop_down;
mod error;
mod font;
mod gamepad;
mod graphics;
mod handshake;
mod home_file;
mod identity;
mod input;
mod keys;
mod level;
mod modules;
mod network;
mod rcon;
mod resize;
mod screen;
mod screenshot;
mod settings;
mod state;
mod syscalls;
mod wire;

pub use client::{Client, Media};
pub use demos::{DemoFile, DemoProgress, NoDemo, parse_demo_time};
pub use error::ClientError;
pub use gamepad::Gamepad;
pub use screenshot::save_png;
