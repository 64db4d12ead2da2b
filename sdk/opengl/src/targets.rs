//! The pictures that a frame goes through on its way to the screen.
//!
//! They are for multisampling, render scale, gamma and a style that reads depth. With those off, there are none.

use glow::FRAMEBUFFER;
use temblor_renderer::glam::{IVec2, Vec3, Vec4};
use temblor_renderer::{Blend, Frame, Host, Projection, Rect, Result, View};

use crate::device::Device;
use crate::offscreen::{Readable, Shape, Slot, Target, bind, copy_colors, copy_depths};
use crate::programs::{ProgramId, Programs};

pub(crate) struct Targets {
    /// For the world's views.
    world: Slot,
    /// The same with one sample in each pixel, since a copy cannot both resolve and scale.
    resolved: Slot,
    /// For the whole picture before its gamma curve.
    whole: Slot,
    /// For a copy of the world's depths.
    depths: Slot,
    gamma: Cover,
    over_solids: Option<Cover>,
}

/// A fragment program for every pixel, which is compiled when it is first needed.
struct Cover {
    text: &'static str,
    program: Option<ProgramId>,
}

impl Cover {
    fn new(text: &'static str) -> Self {
        Self { text, program: None }
    }

    fn run(&mut self, device: &mut Device, programs: &mut Programs, input: Vec4, blend: Blend) -> Result {
        let text = [include_str!("cover.vert"), self.text];
        let program = self.program.map_or_else(|| programs.get(device, text.map(String::from)), Ok)?;
        self.program = Some(program);
        programs.run_on_pixels(device, program, input);
        device.cover(blend);
        Ok(())
    }
}

impl Targets {
    pub(crate) fn new(over_solids: Option<&'static str>) -> Self {
        Self {
            world: Slot::default(),
            resolved: Slot::default(),
            whole: Slot::default(),
            depths: Slot::default(),
            gamma: Cover::new(include_str!("gamma.frag")),
            over_solids: over_solids.map(Cover::new),
        }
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
        copy_depths(device, world, depths);
        let height = view.rect.height as f32 * world.size.y as f32 / frame.height as f32;
        cover.run(device, programs, Vec4::new(near, far, 2.0 * tan_half_fov.y / height, 0.0), Blend::ALPHA)
    }

    /// Brings the world's views to the picture's own size, where the other views are drawn over them.
    pub(crate) fn end_world(&self, device: &mut Device, frame: &Frame) {
        let Some(mut world) = self.world(frame) else { return };
        if let Some(resolved) = &self.resolved.target {
            copy_colors(device, world, Some(resolved), resolved.size);
            world = resolved;
        }
        copy_colors(device, world, self.whole.target.as_ref(), size_of_picture(frame));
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
        self.gamma.run(device, programs, exponents, Blend::REPLACE)
    }
}

pub(crate) fn size_of_picture(frame: &Frame) -> IVec2 {
    IVec2::new(frame.width as i32, frame.height as i32)
}
