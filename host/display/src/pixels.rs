//! Shows a picture from memory in a window, through the window system alone.

use std::sync::{Arc, Mutex, PoisonError};

use softbuffer::{Context, Surface};
use temblor_scene::{OutputError, PixelScreen, Size};
use winit::window::Window;

use crate::context::{failed, sides};

const WHAT: &str = "cannot show pixels in the window";

/// A window has one surface, which renderers take turns on. Only the render thread ever locks it.
#[derive(Clone)]
pub(crate) struct PixelWindow(Arc<Mutex<WindowSurface>>);

type WindowSurface = Surface<Arc<Window>, Arc<Window>>;

impl PixelWindow {
    pub(crate) fn new(window: &Arc<Window>) -> Result<Self, OutputError> {
        let surface = Context::new(window.clone()).and_then(|context| Surface::new(&context, window.clone()));
        Ok(Self(Arc::new(Mutex::new(surface.map_err(failed(WHAT))?))))
    }
}

impl PixelScreen for PixelWindow {
    /// The window systems offer no choice of vsync here.
    fn present(&mut self, pixels: &[u32], size: Size, _vsync: bool) -> Result<(), OutputError> {
        let mut surface = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let [width, height] = sides(size);
        surface.resize(width, height).map_err(failed(WHAT))?;
        let mut buffer = surface.buffer_mut().map_err(failed(WHAT))?;
        buffer.copy_from_slice(pixels);
        buffer.present().map_err(failed(WHAT))?;
        // Under X11 the picture is only queued until someone waits for the server, as asking for the buffer does.
        surface.buffer_mut().map(drop).map_err(failed(WHAT))
    }
}
