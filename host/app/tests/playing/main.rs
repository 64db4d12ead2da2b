//! What surrounds a match: demos, gamepads, settings, mods and sound.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/limited.rs"]
mod limited;

mod compatibility;
mod failing_disk;
mod gamepad;
mod odd_files;
mod recording;
mod reference;
mod settings;
mod sound;
