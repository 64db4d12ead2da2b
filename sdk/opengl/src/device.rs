//! The context and its fixed state. Each setter remembers its value, and calls OpenGL only to change it.
//!
//! The host makes the context current before every call into the renderer, and a `Device` cannot leave the thread.
//! So holding one proves that OpenGL may be called, which is what every `unsafe` block in this crate relies on.

#![expect(unsafe_code, reason = "calls OpenGL")]

use std::ffi::c_void;
use std::marker::PhantomData;

use glow::{HasContext, PixelPackData};
use temblor_renderer::glam::{IVec2, Vec2};
use temblor_renderer::*;

use crate::calls::Calls;

const SOFTWARE_DEVICES: [&str; 3] = ["llvmpipe", "softpipe", "Software"];

// glow does not wrap these.
type MultiDrawElements = unsafe extern "system" fn(u32, *const i32, u32, *const usize, i32);
type BindTextures = unsafe extern "system" fn(u32, i32, *const u32);

/// How a pass meets the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PassState {
    pub(crate) blend: Blend,
    pub(crate) depth_test: DepthTest,
    pub(crate) depth_write: bool,
}

pub(crate) struct Device {
    pub(crate) gl: Calls,
    pub(crate) multi_draw_elements: MultiDrawElements,
    /// From OpenGL 4.4, which macOS lacks.
    pub(crate) bind_textures: Option<BindTextures>,
    /// Whether a buffer may stay mapped while it is drawn from. That too is from OpenGL 4.4.
    pub(crate) keeps_mappings: bool,
    pub(crate) description: Description,
    /// Whether the processor shades the pixels, at far more than a GPU's cost.
    pub(crate) is_software: bool,
    pub(crate) max_samples: i32,
    /// 1 where the driver has no anisotropic filter.
    pub(crate) max_anisotropy: u32,
    state: State,
    /// Whether nothing has been drawn since depth was last cleared.
    depth_is_clear: bool,
    on_one_thread: PhantomData<*const ()>,
}

/// What OpenGL was last told; `None` until it has been.
#[derive(Default)]
struct State {
    blends: Option<bool>,
    blend: Option<Blend>,
    tests_depth: Option<bool>,
    depth_test: Option<DepthTest>,
    depth_write: Option<bool>,
    depth_range: Option<DepthRange>,
    culls: Option<bool>,
    cull: Option<Cull>,
    mirrored: Option<bool>,
    polygon_offset: Option<bool>,
    rect: Option<Rect>,
    unit: Option<u32>,
}

/// Stores `value`, and says whether that is a change.
pub(crate) fn changes<T: PartialEq + Copy>(known: &mut Option<T>, value: T) -> bool {
    known.replace(value) != Some(value)
}

fn switch(gl: &Calls, known: &mut Option<bool>, feature: u32, on: bool) {
    if changes(known, on) {
        // SAFETY: the context is current.
        unsafe { if on { gl.enable(feature) } else { gl.disable(feature) } }
    }
}

impl Device {
    pub(crate) fn new(host: &Host) -> Result<Self> {
        let multi_draw_elements = host.gl_function(c"glMultiDrawElements");
        if multi_draw_elements.is_null() {
            return Err("the driver lacks OpenGL 3.3".into());
        }
        // SAFETY: the context is current, and the functions have those signatures: offsets are pointer-sized.
        unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| host.gl_function(name));
            gl.enable(glow::SCISSOR_TEST);
            gl.enable(glow::CLIP_DISTANCE0);
            gl.disable(glow::DITHER);
            gl.polygon_offset(-1.0, -2.0);
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            let description = Description {
                device: gl.get_parameter_string(glow::RENDERER),
                vendor: gl.get_parameter_string(glow::VENDOR),
                version: gl.get_parameter_string(glow::VERSION),
                max_image_side: gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32,
            };
            let slants = gl.supported_extensions().iter().any(|name| name.ends_with("_texture_filter_anisotropic"));
            let bind_textures =
                gl.supported_extensions().contains("GL_ARB_multi_bind").then(|| host.gl_function(c"glBindTextures"));
            Ok(Self {
                bind_textures: bind_textures
                    .and_then(|address| std::mem::transmute::<*const c_void, Option<BindTextures>>(address)),
                keeps_mappings: gl.supported_extensions().contains("GL_ARB_buffer_storage"),
                is_software: SOFTWARE_DEVICES.iter().any(|name| description.device.contains(name)),
                max_samples: gl.get_parameter_i32(glow::MAX_SAMPLES),
                max_anisotropy: if slants { gl.get_parameter_f32(glow::MAX_TEXTURE_MAX_ANISOTROPY) as u32 } else { 1 },
                gl: Calls::new(gl),
                multi_draw_elements: std::mem::transmute::<*const c_void, MultiDrawElements>(multi_draw_elements),
                description,
                state: State::default(),
                depth_is_clear: false,
                on_one_thread: PhantomData,
            })
        }
    }

    pub(crate) fn begin_frame(&mut self, size: IVec2) {
        self.set_rect(Rect { x: 0, y: 0, width: size.x, height: size.y });
        self.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        self.depth_is_clear = true;
    }

    /// For when another depth buffer has been bound.
    pub(crate) fn forget_depth(&mut self) {
        self.depth_is_clear = false;
    }

    /// `size` is that of the picture that is bound, which may be scaled from the frame's.
    pub(crate) fn begin_view(&mut self, frame: &Frame, view: &View, size: IVec2) {
        let scale = size.as_vec2() / Vec2::new(frame.width as f32, frame.height as f32);
        let scaled = |x: i32, y: i32| (IVec2::new(x, y).as_vec2() * scale).round().as_ivec2();
        let Rect { x, y, width, height } = view.rect;
        let (low, high) = (scaled(x, y), scaled(x + width, y + height));
        self.set_rect(Rect { x: low.x, y: size.y - high.y, width: high.x - low.x, height: high.y - low.y });
        let has_depth = view.projection != Projection::Flat;
        switch(&self.gl, &mut self.state.tests_depth, glow::DEPTH_TEST, has_depth);
        if has_depth && !std::mem::take(&mut self.depth_is_clear) {
            self.clear(glow::DEPTH_BUFFER_BIT);
        }
        if changes(&mut self.state.mirrored, view.mirrored) {
            // SAFETY: the context is current.
            unsafe { self.gl.front_face(if view.mirrored { glow::CCW } else { glow::CW }) }
        }
    }

    /// `rect` counts from the bottom, as OpenGL does.
    pub(crate) fn set_rect(&mut self, rect: Rect) {
        if changes(&mut self.state.rect, rect) {
            // SAFETY: the context is current.
            unsafe {
                self.gl.viewport(rect.x, rect.y, rect.width, rect.height);
                self.gl.scissor(rect.x, rect.y, rect.width, rect.height);
            }
        }
    }

    fn clear(&mut self, buffers: u32) {
        self.set_depth_write(true);
        // SAFETY: the context is current.
        unsafe { self.gl.clear(buffers) }
    }

    fn set_depth_write(&mut self, write: bool) {
        if changes(&mut self.state.depth_write, write) {
            // SAFETY: the context is current.
            unsafe { self.gl.depth_mask(write) }
        }
    }

    pub(crate) fn set_geometry_state(&mut self, cull: Cull, polygon_offset: bool, depth_range: DepthRange) {
        let Self { gl, state, .. } = self;
        switch(gl, &mut state.culls, glow::CULL_FACE, cull != Cull::None);
        switch(gl, &mut state.polygon_offset, glow::POLYGON_OFFSET_FILL, polygon_offset);
        // SAFETY: the context is current.
        unsafe {
            if cull != Cull::None && changes(&mut state.cull, cull) {
                gl.cull_face(if cull == Cull::Front { glow::FRONT } else { glow::BACK });
            }
            if changes(&mut state.depth_range, depth_range) {
                let [near, far] = depth_range.limits().map(f64::from);
                gl.depth_range_f64(near, far);
            }
        }
    }

    pub(crate) fn set_pass_state(&mut self, PassState { blend, depth_test, depth_write }: PassState) {
        self.set_depth_write(depth_write);
        let Self { gl, state, .. } = self;
        switch(gl, &mut state.blends, glow::BLEND, blend != Blend::REPLACE);
        // SAFETY: the context is current.
        unsafe {
            if blend != Blend::REPLACE && changes(&mut state.blend, blend) {
                gl.blend_func(factor(blend.source), factor(blend.destination));
            }
            if changes(&mut state.depth_test, depth_test) {
                gl.depth_func(match depth_test {
                    DepthTest::LessOrEqual => glow::LEQUAL,
                    DepthTest::Equal => glow::EQUAL,
                    DepthTest::Always => glow::ALWAYS,
                });
            }
        }
    }

    /// Has the driver start on what it has queued.
    pub(crate) fn flush(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl.flush() }
    }

    pub(crate) fn set_color_write(&self, write: bool) {
        // SAFETY: the context is current.
        unsafe { self.gl.color_mask(write, write, write, write) }
    }

    /// Later triangles are drawn as `glow::LINE`s, or `glow::FILL`ed.
    pub(crate) fn set_polygon_mode(&self, mode: u32) {
        // SAFETY: the context is current.
        unsafe { self.gl.polygon_mode(glow::FRONT_AND_BACK, mode) }
    }

    /// Blends into every pixel of the rectangle by means of the current program, which makes a triangle of its own.
    pub(crate) fn cover(&mut self, blend: Blend) {
        self.set_geometry_state(Cull::None, false, DepthRange::Full);
        self.set_pass_state(PassState { blend, depth_test: DepthTest::Always, depth_write: false });
        self.gl.count_draw(1);
        // SAFETY: the context is current, and the program reads no vertex.
        unsafe { self.gl.draw_arrays(glow::TRIANGLES, 0, 3) }
    }

    /// Later texture calls act on this unit.
    pub(crate) fn select_unit(&mut self, unit: u32) {
        if changes(&mut self.state.unit, unit) {
            // SAFETY: the context is current.
            unsafe { self.gl.active_texture(glow::TEXTURE0 + unit) }
        }
    }

    pub(crate) fn read_pixels(&self, frame: &Frame, pixels: &mut [u32]) {
        let (width, height) = (frame.width as usize, frame.height as usize);
        let bytes = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels[..width * height])));
        // SAFETY: the context is current, and the slice holds every pixel.
        unsafe {
            self.gl.read_pixels(0, 0, width as i32, height as i32, glow::BGRA, glow::UNSIGNED_INT_8_8_8_8_REV, bytes)
        }
        pixels.reverse();
        pixels.chunks_exact_mut(width).for_each(<[u32]>::reverse);
        pixels.iter_mut().for_each(|pixel| *pixel &= 0x00ff_ffff);
    }

    pub(crate) fn error(&self) -> Option<u32> {
        // SAFETY: the context is current.
        Some(unsafe { self.gl.get_error() }).filter(|&error| error != glow::NO_ERROR)
    }
}

fn factor(factor: BlendFactor) -> u32 {
    match factor {
        BlendFactor::Zero => glow::ZERO,
        BlendFactor::One => glow::ONE,
        BlendFactor::StageColor => glow::SRC_COLOR,
        BlendFactor::OneMinusStageColor => glow::ONE_MINUS_SRC_COLOR,
        BlendFactor::StageAlpha => glow::SRC_ALPHA,
        BlendFactor::OneMinusStageAlpha => glow::ONE_MINUS_SRC_ALPHA,
        BlendFactor::PictureColor => glow::DST_COLOR,
        BlendFactor::OneMinusPictureColor => glow::ONE_MINUS_DST_COLOR,
    }
}
