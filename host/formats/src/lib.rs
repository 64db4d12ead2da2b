//! Bytes to values: maps, models, materials, images, films and sounds.
//!
//! Nothing here reads a file or knows the engine. A parser checks all that it hands out, so its users may index
//! freely; an error names the field at fault, and the caller adds the file's name.

pub mod bsp;
pub mod film;
pub mod image;
pub mod material;
pub mod md3;
pub mod model;
pub mod patch;
pub mod skin;
pub mod sound;

mod checksum;
mod embedded;
mod legacy;
mod record;

pub use checksum::block_checksum;
pub use embedded::{Embedded, Neighbours};
