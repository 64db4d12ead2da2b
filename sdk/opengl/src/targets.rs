//! Pictures off the screen, for multisampling, render scale, gamma and a style that reads depth. With those off, there are none.

#![expect(unsafe_code, reason = "calls OpenGL")]

use glow::{DRAW_FRAMEBUFFER, FRAMEBUFFER, HasContext, READ_FRAMEBUFFER, RENDERBUFFER, TEXTURE_2D};
use temblor_renderer::glam::{IVec2, Vec3, Vec4};
use temblor_renderer::{Blend, Frame, Host, Projection, Rect, Result, View};

use crate::device::Device;
use crate::programs::{ProgramId, Programs};
use crate::textures::{self, DEPTH_UNIT, DRAWN_UNIT};

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    size: IVec2,
    samples: i32,
}

#[derive(Default)]
pub(crate) struct Targets {
    /// For the world's views.
    world: Slot,
    /// The same with one sample in each pixel, since a copy cannot both resolve and scale.
    resolved: Slot,
    /// For the whole picture before its gamma curve.
    whole: Slot,
    /// For a copy of the world's depths.
    depths: Slot,
    gamma: Option<Cover>,
    over_solids: Option<Cover>,
}

/// A fragment program for every pixel, which is compiled when it is first needed.
struct Cover(&'static str, Option<ProgramId>);

impl Cover {
    fn run(&mut self, device: &mut Device, programs: &mut Programs, input: Vec4, blend: Blend) -> Result {
        let text = [include_str!("cover.vert"), self.0];
        let program = self.1.map_or_else(|| programs.get(device, text.map(String::from)), Ok)?;
        self.1 = Some(program);
        programs.run_on_pixels(device, program, input);
        device.cover(blend);
        Ok(())
    }
}

impl Targets {
    pub(crate) fn new(over_solids: Option<&'static str>) -> Self {
        Self { over_solids: over_solids.map(|text| Cover(text, None)), ..Self::default() }
    }
    /// Chooses where the world's views go, and returns their picture's size.
    pub(crate) fn begin_frame(&mut self, device: &mut Device, host: &Host, frame: &Frame) -> Result<IVec2> {
        let (options, whole) = (frame.options, Shape { size: size_of_picture(frame), samples: 1 });
        let largest = IVec2::splat(device.description.max_image_side as i32);
        let size = (whole.size.as_vec2() * options.render_scale).round().as_ivec2().clamp(IVec2::ONE, largest);
        let world = Shape { size, samples: (options.samples as i32).min(device.max_samples).max(1) };
        let resolves = world.samples > 1;
        // Depths can be copied only between buffers of one format, and the window's is not known.
        let reads_depths = self.over_solids.is_some();
        let plain = Shape { size, samples: 1 };
        let mut changed =
            self.world.fit(device, host, (world != whole || reads_depths).then_some(world), Readable::Neither)?;
        changed |= self.resolved.fit(device, host, resolves.then_some(plain), Readable::Neither)?;
        changed |= self.depths.fit(device, host, reads_depths.then_some(plain), Readable::Depths)?;
        changed |= self.whole.fit(device, host, (options.gamma != 1.0).then_some(whole), Readable::Colors)?;

        let first = self.world(frame).or(self.whole.target.as_ref());
        if changed || first.is_some() {
            bind(device, FRAMEBUFFER, first);
        }
        Ok(first.map_or(whole.size, |target| target.size))
    }

    fn world(&self, frame: &Frame) -> Option<&Target> {
        self.world.target.as_ref().filter(|_| frame.world_views > 0)
    }

    /// Runs the style's program over a view of the world, which is the one in hand.
    pub(crate) fn cover_solids(
        &mut self,
        device: &mut Device,
        programs: &mut Programs,
        frame: &Frame,
        view: &View,
    ) -> Result {
        let Self {
            world: Slot { target: Some(world), .. },
            depths: Slot { target: Some(depths), .. },
            over_solids: Some(cover),
            ..
        } = self
        else {
            return Ok(());
        };
        let Projection::Perspective { tan_half_fov, near, far } = view.projection else { return Ok(()) };
        let IVec2 { x, y } = world.size;
        bind(device, DRAW_FRAMEBUFFER, Some(depths));
        // SAFETY: the context is current.
        unsafe { device.gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, glow::DEPTH_BUFFER_BIT, glow::NEAREST) }
        bind(device, DRAW_FRAMEBUFFER, Some(world));
        let height = view.rect.height as f32 * y as f32 / frame.height as f32;
        cover.run(device, programs, Vec4::new(near, far, 2.0 * tan_half_fov.y / height, 0.0), Blend::ALPHA)
    }

    /// Brings the world's views to the picture's own size, where the other views are drawn over them.
    pub(crate) fn end_world(&self, device: &mut Device, frame: &Frame) {
        let Some(mut world) = self.world(frame) else { return };
        if let Some(resolved) = &self.resolved.target {
            copy(device, world, Some(resolved), resolved.size);
            world = resolved;
        }
        copy(device, world, self.whole.target.as_ref(), size_of_picture(frame));
        bind(device, FRAMEBUFFER, self.whole.target.as_ref());
        device.forget_depth();
    }

    /// Leaves the finished picture on the screen.
    pub(crate) fn end_frame(&mut self, device: &mut Device, programs: &mut Programs, frame: &Frame) -> Result {
        if self.whole.target.is_none() {
            return Ok(());
        }
        bind(device, FRAMEBUFFER, None);
        device.set_rect(Rect { x: 0, y: 0, width: frame.width as i32, height: frame.height as i32 });
        let exponents = Vec3::splat(frame.options.gamma.recip()).extend(0.0);
        self.gamma.get_or_insert(Cover(include_str!("gamma.frag"), None)).run(
            device,
            programs,
            exponents,
            Blend::REPLACE,
        )
    }
}

pub(crate) fn size_of_picture(frame: &Frame) -> IVec2 {
    IVec2::new(frame.width as i32, frame.height as i32)
}

/// `None` is the screen.
fn bind(device: &Device, role: u32, target: Option<&Target>) {
    // SAFETY: the context is current.
    unsafe { device.gl.bind_framebuffer(role, target.map(|target| target.frame_buffer)) }
}

fn copy(device: &mut Device, from: &Target, to: Option<&Target>, IVec2 { x: width, y: height }: IVec2) {
    bind(device, READ_FRAMEBUFFER, Some(from));
    bind(device, DRAW_FRAMEBUFFER, to);
    device.set_rect(Rect { x: 0, y: 0, width, height });
    let (IVec2 { x, y }, color) = (from.size, glow::COLOR_BUFFER_BIT);
    // SAFETY: the context is current.
    unsafe { device.gl.blit_framebuffer(0, 0, x, y, 0, 0, width, height, color, glow::LINEAR) }
}

/// The part of a target that is a texture, so that a program can read it.
#[derive(Clone, Copy)]
enum Readable {
    Neither,
    /// On [`DRAWN_UNIT`].
    Colors,
    /// On [`DEPTH_UNIT`].
    Depths,
}

/// A target that follows the shape that is wanted of it. It is absent too if the driver refused that shape.
#[derive(Default)]
struct Slot {
    wanted: Option<Shape>,
    target: Option<Target>,
}

impl Slot {
    /// Returns whether it changed, which leaves any frame buffer bound.
    fn fit(&mut self, device: &mut Device, host: &Host, wanted: Option<Shape>, readable: Readable) -> Result<bool> {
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

struct Target {
    size: IVec2,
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
