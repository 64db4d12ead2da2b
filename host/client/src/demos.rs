//! Playing and recording demos.

mod controls;
mod file;
mod playback;
mod recorder;
mod seeking;

pub use file::{DemoFile, NoDemo};
pub use playback::DemoProgress;

pub(crate) use playback::Playback;
pub(crate) use recorder::{Recorder, Start};
pub use seeking::parse_demo_time;
