//! Playing and recording demos.

mod file;
mod playback;
mod recorder;

pub use file::{DemoFile, NoDemo};
pub use playback::DemoProgress;

pub(crate) use playback::Playback;
pub(crate) use recorder::{Recorder, Start};
