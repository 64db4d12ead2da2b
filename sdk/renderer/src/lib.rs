//! The renderer ABI, its safe wrapper, and the material maths that renderers share.
//!
//! A renderer is a dynamic library that only draws. The host loads the files, builds the static buffers, decides
//! what is visible and sorts it; the renderer is handed [`Image`]s, [`Material`]s and [`Mesh`]es once, and then a
//! [`Frame`] at a time. Implement [`Renderer`] and name the type in [`export_renderer!`].
//!
//! Everything that crosses the boundary is `#[repr(C)]` and lent for one call. A struct passed by pointer begins
//! with its size, a [`List`] carries the size of its records, and both only grow at the end, so a renderer keeps
//! working under a newer host. Any other change, a new enum value included, raises [`table::VERSION`].

pub mod table;

mod assets;
mod frame;
mod lent;
mod look;
mod material;
mod mesh;
mod options;
mod plugin;
mod shading;
mod wave;

pub use assets::{Image, ImageId, Lightmaps, MaterialId, Mesh, MeshId, PoseVertex, Rgba, Vertex, Wrap};
pub use frame::{DepthRange, Draw, Film, Fog, Frame, Instance, Light, Pass, Plane, Projection, Rect, View};
pub use glam;
pub use lent::{Few, List, Slice, Span, StructSize};
pub use look::Look;
pub use material::{
    AlphaGen, AlphaTest, Blend, BlendFactor, ColorGen, Cull, Deform, DepthTest, FogFade, Material, Source, Stage,
    TcGen, TcMod,
};
pub use mesh::OwnedMesh;
pub use options::{Options, Tally};
pub use plugin::{Description, Host, Renderer, Result, note_panic_places};
pub use shading::{SPECULAR_LIGHT, TextureTransform, Turbulence};
pub use wave::{Wave, Waveform, noise};
