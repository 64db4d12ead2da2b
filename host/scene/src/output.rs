//! Where pictures go: what the scene needs from a window, or from the lack of one.

use std::ffi::{CStr, c_void};

use crate::OutputError;

/// The size of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// From 1 to [`Size::MAX_SIDE`].
    pub width: u32,
    /// Likewise.
    pub height: u32,
}

impl Size {
    /// The longest side of a picture or a view.
    pub const MAX_SIDE: u32 = 16384;

    /// The nearest size that can be drawn. A minimised window may report 0.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width: width.clamp(1, Self::MAX_SIDE), height: height.clamp(1, Self::MAX_SIDE) }
    }

    pub(crate) fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// A window or a hidden surface. It moves to the render thread, and what it makes stays there.
pub trait Output: Send {
    /// Its size at the start.
    fn size(&self) -> Size;

    /// Makes an OpenGL 3.3 core context that shares nothing with any other. Two exist while a renderer is replaced.
    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError>;

    /// Makes a way to show pictures that are drawn by the processor.
    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError>;
}

/// One renderer's OpenGL context. Dropping it frees all that was made in it.
pub trait GlContext {
    /// Makes it current on this thread, with a default frame buffer of this size that has 24 bits of depth.
    fn make_current(&mut self, size: Size) -> Result<(), OutputError>;

    /// The address of an OpenGL function, or null.
    fn function(&self, name: &CStr) -> *const c_void;

    /// Shows what was drawn. With `vsync` this waits for the display, for as long as a hidden window likes.
    fn present(&mut self, vsync: bool) -> Result<(), OutputError>;
}

/// Shows pictures that are drawn by the processor.
pub trait PixelScreen {
    /// Shows a `0x00RRGGBB` for each pixel of `size`, top row first.
    fn present(&mut self, pixels: &[u32], size: Size, vsync: bool) -> Result<(), OutputError>;
}
