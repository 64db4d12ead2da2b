//! A small rasteriser, so that a renderer on the processor can start with the part that makes it different.
//!
//! [`Assets`] keeps what the host lends. With it each draw becomes a [`Batch`], which is posed, deformed, culled and
//! projected into [`Triangle`]s, which yield [`Pixel`]s. What to do with those is the renderer's business;
//! [`Batch::paint`] does the ordinary thing, which the HUD, the menus and the console need.
//!
//! It is written to be read, and uses one thread. Lightmaps count as white, and there is no fog or dynamic light.

mod assets;
mod batch;
mod color;
mod depth;
mod texture;
mod triangle;

pub use assets::Assets;
pub use batch::{Batch, Shader};
pub use color::{pack, unpack};
pub use depth::DepthBuffer;
pub use triangle::{Area, Pixel, Triangle};
