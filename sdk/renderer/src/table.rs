//! The C boundary: one exported function, and a table of calls in each direction.
//!
//! The host makes every call to one renderer from one thread, with that renderer's GL context current if it has one.
//! A call that returns `false` or null has first said why through [`HostTable::report`], at [`Level::Failure`]; after
//! that the host calls only `destroy`. A renderer ends its own threads before `destroy` returns.

use std::ffi::{CStr, c_char, c_void};

use crate::{Frame, Image, Lightmaps, Material, Mesh, Slice, StructSize};

/// Host and renderer must agree on this.
pub const VERSION: u32 = 1;

/// The name of the one function that a renderer exports, an [`Entry`].
pub const ENTRY_NAME: &CStr = c"temblor_renderer";

/// Returns a table that lasts as long as the library is loaded.
pub type Entry = extern "C" fn() -> *const RendererTable;

/// What a renderer offers. Each call but the first takes what `create` returned.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RendererTable {
    /// Of this struct.
    pub size: StructSize,
    /// [`VERSION`]. These two fields are the same in every version.
    pub version: u32,
    /// A [`Canvas`], by number.
    pub canvas: u32,
    /// Makes a renderer. The host's table outlives it.
    pub create: unsafe extern "C" fn(host: *const HostTable) -> *mut c_void,
    /// Ends it. The host then destroys its GL context, and so whatever is left in that.
    pub destroy: unsafe extern "C" fn(renderer: *mut c_void),
    /// Drops every asset. Numbers start again from 0.
    pub clear_assets: unsafe extern "C" fn(renderer: *mut c_void) -> bool,
    /// Takes the next image.
    pub add_image: unsafe extern "C" fn(renderer: *mut c_void, image: *const Image) -> bool,
    /// Takes the next material. Its images have been added.
    pub add_material: unsafe extern "C" fn(renderer: *mut c_void, material: *const Material) -> bool,
    /// Takes the next mesh.
    pub add_mesh: unsafe extern "C" fn(renderer: *mut c_void, mesh: *const Mesh) -> bool,
    /// Replaces the lightmaps.
    pub set_lightmaps: unsafe extern "C" fn(renderer: *mut c_void, lightmaps: *const Lightmaps) -> bool,
    /// Draws a frame. `pixels` is null, or has a `0x00RRGGBB` to fill for each pixel, top row first.
    pub draw: unsafe extern "C" fn(renderer: *mut c_void, frame: *const Frame, pixels: *mut u32) -> bool,
}

/// What a renderer draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Canvas {
    /// The default frame buffer of an OpenGL 3.3 core context of its own. It gets pixels to fill for screenshots.
    Gl,
    /// The pixels that come with every frame, which the host then shows.
    Pixels,
    /// Nothing that is shown. It too gets pixels only for screenshots.
    Nothing,
}

impl Canvas {
    /// The canvas with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Gl, Self::Pixels, Self::Nothing].into_iter().find(|&canvas| canvas as u32 == number)
    }
}

/// What the host offers. Call it only from within a call that the host made, on the same thread.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HostTable {
    /// Of this struct.
    pub size: StructSize,
    /// The first argument of each call.
    pub context: *const c_void,
    /// Passes on a line of UTF-8 at a [`Level`], given by number.
    pub report: unsafe extern "C" fn(context: *const c_void, level: u32, text: Slice<u8>),
    /// Says what device it draws with. Call it during `create`.
    pub describe: unsafe extern "C" fn(context: *const c_void, device: *const Device),
    /// Finds an OpenGL function; null if there is none, or no context.
    pub gl_function: unsafe extern "C" fn(context: *const c_void, name: *const c_char) -> *const c_void,
}

/// How much a report matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Level {
    /// For the console.
    Note,
    /// Something will look wrong.
    Warning,
    /// Why the current call is about to fail.
    Failure,
}

/// What a renderer draws with. The texts are UTF-8.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Device<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// The longest side of an image that it shows in full detail.
    pub max_image_side: u32,
    /// Its name.
    pub name: Slice<'a, u8>,
    /// Its maker.
    pub vendor: Slice<'a, u8>,
    /// Its driver's version.
    pub version: Slice<'a, u8>,
}
