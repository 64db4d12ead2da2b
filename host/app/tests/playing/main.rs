//! What surrounds a match: demos, gamepads, settings, mods and sound.

#[path = "../common/mod.rs"]
mod common;

mod gamepad;
mod recording;
mod reference;
mod settings;
mod sound;
