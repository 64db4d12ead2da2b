//! Shows a picture from memory in a window, by copying it through a texture.

#![expect(unsafe_code, reason = "calls OpenGL")]

use glow::{HasContext, PixelUnpackData};
use temblor_scene::{GlContext, OutputError, PixelScreen, Size};

pub(crate) struct Blitter {
    gl: glow::Context,
    context: Box<dyn GlContext>,
}

impl Blitter {
    /// The texture and frame buffer stay bound for the life of the context, and go with it.
    pub(crate) fn new(mut context: Box<dyn GlContext>, size: Size) -> Result<Self, OutputError> {
        context.make_current(size)?;
        // SAFETY: the context is current.
        let gl = unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.function(name));
            let texture = Some(gl.create_texture().map_err(OutputError)?);
            gl.bind_texture(glow::TEXTURE_2D, texture);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(gl.create_framebuffer().map_err(OutputError)?));
            gl.framebuffer_texture_2d(glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
            gl
        };
        Ok(Self { gl, context })
    }
}

impl PixelScreen for Blitter {
    fn present(&mut self, pixels: &[u32], size: Size, vsync: bool) -> Result<(), OutputError> {
        self.context.make_current(size)?;
        let (width, height) = (size.width as i32, size.height as i32);
        let pixels = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&pixels[..(width * height) as usize])));
        let (format, packing) = (glow::BGRA, glow::UNSIGNED_INT_8_8_8_8_REV);
        // SAFETY: the context is current, and the slice holds every pixel.
        unsafe {
            self.gl.tex_image_2d(glow::TEXTURE_2D, 0, glow::RGB8 as i32, width, height, 0, format, packing, pixels);
            self.gl.blit_framebuffer(0, 0, width, height, 0, height, width, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
        self.context.present(vsync)
    }
}
