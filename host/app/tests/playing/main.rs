//! What surrounds a match: demos, gamepads, settings, mods and sound.

#[path = "../common/mod.rs"]
mod common;

mod gamepad;
mod recording;
mod settings;
mod sound;
