//! Sound: effects placed in the world, loops and music.
//!
//! [`Audio`] lives on the main thread. It loads, decides who is heard how loudly on which side, and decodes music. A
//! [`Mixer`] turns that into samples wherever it is run: in a [`Device`]'s callback, or onto a [`Tape`]. The two
//! speak through lock-free queues, and the mixer neither allocates nor frees.

mod audio;
mod device;
mod keeper;
mod library;
mod mixer;
mod music;
mod space;
mod tape;
mod voices;

pub use audio::{Audio, Volume};
pub use device::Device;
pub use mixer::Mixer;
pub use space::{Listener, Loop};
pub use tape::{Tape, TapeError};
