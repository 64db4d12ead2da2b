//! An output that nobody sees, for screenshots and tests.

use temblor_scene::{GlContext, Output, OutputError, PixelScreen, Size};

/// An output that needs no display. It touches OpenGL only if a renderer asks for a context.
pub fn headless(size: Size) -> Box<dyn Output> {
    Box::new(Headless(Size::new(size.width, size.height)))
}

struct Headless(Size);

impl Output for Headless {
    fn size(&self) -> Size {
        self.0
    }

    #[cfg(not(target_vendor = "apple"))]
    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        Ok(Box::new(crate::egl_device::DeviceContext::new(self.0)?))
    }

    #[cfg(target_vendor = "apple")]
    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        Err(OutputError("OpenGL needs a window on this system".into()))
    }

    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError> {
        Ok(Box::new(Unseen))
    }
}

struct Unseen;

impl PixelScreen for Unseen {
    fn present(&mut self, _pixels: &[u32], _size: Size, _vsync: bool) -> Result<(), OutputError> {
        Ok(())
    }
}
