//! A winit window as an output.

#![expect(unsafe_code, reason = "glutin's constructors take native handles")]

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glutin::config::Config;
use glutin::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use temblor_scene::{GlContext, Output, OutputError, PixelScreen, Size};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use crate::blit::Blitter;
use crate::context::{core_profile, extras, failed, template};

/// Opens a window that OpenGL can draw in. The window is for input; the output is for a scene.
pub fn open_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Arc<Window>, Box<dyn Output>), OutputError> {
    const WHAT: &str = "cannot open a window for OpenGL";
    let builder =
        DisplayBuilder::new().with_preference(ApiPreference::PreferEgl).with_window_attributes(Some(attributes));
    // glutin's picker has no way to fail, so it is left by unwinding, which prints nothing.
    let build = || {
        builder.build(event_loop, template(), |configs| {
            configs.min_by_key(extras).unwrap_or_else(|| resume_unwind(Box::new(())))
        })
    };
    let built =
        catch_unwind(AssertUnwindSafe(build)).unwrap_or_else(|_| Err("the display has no usable pixel format".into()));
    let (window, config) = built.map_err(failed(WHAT))?;
    let window = Arc::new(window.ok_or_else(|| OutputError(WHAT.into()))?);
    let attributes = window.build_surface_attributes(Default::default()).map_err(failed(WHAT))?;
    // SAFETY: `Target` keeps the window for as long as the surface.
    let surface = unsafe { config.display().create_window_surface(&config, &attributes) }.map_err(failed(WHAT))?;
    let size = Size::new(window.inner_size().width, window.inner_size().height);
    let target = Target { surface, size, vsync: None, window: window.clone() };
    Ok((window, Box::new(WindowOutput { config, target: Arc::new(Mutex::new(target)) })))
}

/// A window has one surface, which its contexts take turns on. Only the render thread ever locks it.
type SharedTarget = Arc<Mutex<Target>>;

struct Target {
    surface: Surface<WindowSurface>,
    size: Size,
    /// Unknown until it is set, because defaults differ between platforms.
    vsync: Option<bool>,
    /// Last, so that it outlives the surface.
    window: Arc<Window>,
}

fn lock(target: &SharedTarget) -> MutexGuard<'_, Target> {
    target.lock().unwrap_or_else(PoisonError::into_inner)
}

struct WindowOutput {
    config: Config,
    target: SharedTarget,
}

impl Output for WindowOutput {
    fn size(&self) -> Size {
        lock(&self.target).size
    }

    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        let handle = lock(&self.target).window.window_handle().ok().map(|handle| handle.as_raw());
        // SAFETY: the context keeps the window through `target`.
        let context = unsafe { self.config.display().create_context(&self.config, &core_profile().build(handle)) };
        let context =
            context.map(NotCurrentContext::treat_as_possibly_current).map_err(failed("no OpenGL 3.3 context"))?;
        Ok(Box::new(WindowContext { context, target: self.target.clone() }))
    }

    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError> {
        Ok(Box::new(Blitter::new(self.gl_context()?, self.size())?))
    }
}

struct WindowContext {
    context: PossiblyCurrentContext,
    target: SharedTarget,
}

impl GlContext for WindowContext {
    fn make_current(&mut self, size: Size) -> Result<(), OutputError> {
        let mut target = lock(&self.target);
        if !self.context.is_current() {
            self.context.make_current(&target.surface).map_err(failed("cannot use the OpenGL context"))?;
            target.vsync = None;
        }
        if std::mem::replace(&mut target.size, size) != size {
            let [width, height] =
                [size.width, size.height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
            target.surface.resize(&self.context, width, height);
        }
        Ok(())
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    fn present(&mut self, vsync: bool) -> Result<(), OutputError> {
        let mut target = lock(&self.target);
        if target.vsync.replace(vsync) != Some(vsync) {
            let interval = if vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
            if let Err(cause) = target.surface.set_swap_interval(&self.context, interval) {
                log::info!("the display does not let vsync be set: {cause}");
            }
        }
        target.surface.swap_buffers(&self.context).map_err(failed("cannot show the picture"))
    }
}

impl Drop for WindowContext {
    /// A context is not freed while it is current.
    fn drop(&mut self) {
        if self.context.is_current() {
            _ = self.context.make_not_current_in_place();
        }
    }
}
