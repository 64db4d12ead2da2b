//! Everything between a module's drawing calls and a renderer: assets, visibility, frames and the renderer loader.
//!
//! A [`Scene`] turns each screen's calls into one frame of plain data. While it adds entities, a worker walks the
//! map into a list of visible surfaces; when the frame ends, the render thread hands it to a renderer library. With
//! [`Settings::threads`] off the same steps run in line and draw the same picture.
//!
//! The scene keeps its own copy of every asset, so a renderer can be replaced without a handle changing. It makes no
//! GL call and opens no window: an [`Output`] does that.

mod assets;
mod compose;
mod error;
mod frame;
mod geometry;
mod graphics;
mod output;
mod render;
mod scene;
mod techniques;
mod visibility;
mod worker;
mod world;

pub use assets::read_scripts;
pub use error::{OutputError, SceneError};
pub use graphics::{Graphics, Pvs, Speeds};
pub use output::{GlContext, Output, PixelScreen, Size};
pub use render::{LinkedRenderer, RendererCode, RendererSource, Screenshot};
pub use scene::{Scene, Settings};
pub use techniques::{Techniques, UnknownTechnique};
pub use temblor_renderer::{Description, Options, Tally};
pub use world::{GridLight, Marks};
