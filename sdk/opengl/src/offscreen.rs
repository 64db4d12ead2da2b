//! One picture off the screen.

#![expect(unsafe_code, reason = "calls OpenGL")]

use glow::{DRAW_FRAMEBUFFER, FRAMEBUFFER, HasContext, READ_FRAMEBUFFER, RENDERBUFFER, TEXTURE_2D};
use temblor_renderer::glam::IVec2;
use temblor_renderer::{Host, Rect, Result};

use crate::device::Device;
use crate::textures::{self, DEPTH_UNIT, DRAWN_UNIT};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub(crate) size: IVec2,
    pub(crate) samples: i32,
}

/// `None` is the screen.
pub(crate) fn bind(device: &Device, role: u32, target: Option<&Target>) {
    // SAFETY: the context is current.
    unsafe { device.gl.bind_framebuffer(role, target.map(|target| target.frame_buffer)) }
}

pub(crate) fn copy_colors(
    device: &mut Device,
    from: &Target,
    to: Option<&Target>,
    IVec2 { x: width, y: height }: IVec2,
) {
    bind(device, READ_FRAMEBUFFER, Some(from));
    bind(device, DRAW_FRAMEBUFFER, to);
    device.set_rect(Rect { x: 0, y: 0, width, height });
    let (IVec2 { x, y }, color) = (from.size, glow::COLOR_BUFFER_BIT);
    // SAFETY: the context is current.
    unsafe { device.gl.blit_framebuffer(0, 0, x, y, 0, 0, width, height, color, glow::LINEAR) }
}

/// From the target that is bound, and stays so, to another of its size.
pub(crate) fn copy_depths(device: &Device, from: &Target, to: &Target) {
    let IVec2 { x, y } = from.size;
    bind(device, DRAW_FRAMEBUFFER, Some(to));
    // SAFETY: the context is current.
    unsafe { device.gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, glow::DEPTH_BUFFER_BIT, glow::NEAREST) }
    bind(device, DRAW_FRAMEBUFFER, Some(from));
}

/// The part of a target that is a texture, so that a program can read it.
#[derive(Clone, Copy)]
pub(crate) enum Readable {
    Neither,
    /// On [`DRAWN_UNIT`].
    Colors,
    /// On [`DEPTH_UNIT`].
    Depths,
}

/// A target that follows the shape that is wanted of it. It is absent too if the driver refused that shape.
#[derive(Default)]
pub(crate) struct Slot {
    wanted: Option<Shape>,
    pub(crate) target: Option<Target>,
}

impl Slot {
    /// Returns whether it changed, which leaves any frame buffer bound.
    pub(crate) fn fit(
        &mut self,
        device: &mut Device,
        host: &Host,
        wanted: Option<Shape>,
        readable: Readable,
    ) -> Result<bool> {
        if std::mem::replace(&mut self.wanted, wanted) == wanted {
            return Ok(false);
        }
        self.release(device);
        let Some(shape @ Shape { size, samples }) = wanted else { return Ok(true) };
        self.target = Some(Target::new(device, shape, readable)?);
        // SAFETY: the context is current.
        if unsafe { device.gl.check_framebuffer_status(FRAMEBUFFER) } != glow::FRAMEBUFFER_COMPLETE {
            host.warn(&format!("the driver cannot draw {} by {} pixels of {samples} samples each", size.x, size.y));
            self.release(device);
        }
        Ok(true)
    }

    fn release(&mut self, device: &Device) {
        let Some(Target { frame_buffer, buffers, texture, .. }) = self.target.take() else { return };
        // SAFETY: the context is current.
        unsafe {
            device.gl.delete_framebuffer(frame_buffer);
            buffers.into_iter().for_each(|buffer| device.gl.delete_renderbuffer(buffer));
            texture.into_iter().for_each(|texture| device.gl.delete_texture(texture));
        }
    }
}

pub(crate) struct Target {
    pub(crate) size: IVec2,
    frame_buffer: glow::Framebuffer,
    buffers: Vec<glow::Renderbuffer>,
    texture: Option<glow::Texture>,
}

impl Target {
    /// Leaves it bound.
    fn new(device: &mut Device, Shape { size, samples }: Shape, readable: Readable) -> Result<Self> {
        let texture = match readable {
            Readable::Neither => None,
            Readable::Colors => Some((glow::COLOR_ATTACHMENT0, textures::create_blank(device, DRAWN_UNIT, size)?)),
            Readable::Depths => Some((glow::DEPTH_ATTACHMENT, textures::create_blank(device, DEPTH_UNIT, size)?)),
        };
        let (gl, samples) = (&device.gl, if samples > 1 { samples } else { 0 });
        // SAFETY: the context is current.
        unsafe {
            let frame_buffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(FRAMEBUFFER, Some(frame_buffer));
            let attach_buffer = |attachment, format| -> Result<_> {
                let buffer = gl.create_renderbuffer()?;
                gl.bind_renderbuffer(RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, size.x, size.y);
                gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(buffer));
                Ok(buffer)
            };
            let mut buffers = Vec::new();
            for (attachment, format) in
                [(glow::COLOR_ATTACHMENT0, glow::RGBA8), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24)]
            {
                match texture.filter(|&(taken, _)| taken == attachment) {
                    Some((_, texture)) => {
                        gl.framebuffer_texture_2d(FRAMEBUFFER, attachment, TEXTURE_2D, Some(texture), 0)
                    }
                    None => buffers.push(attach_buffer(attachment, format)?),
                }
            }
            Ok(Self { size, frame_buffer, buffers, texture: texture.map(|(_, texture)| texture) })
        }
    }
}
