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

use crate::context::{core_profile, extras, failed, sides, template};
use crate::pixels::PixelWindow;

/// Opens a window, with or without OpenGL. The window is for input; the output is for a scene.
pub fn open_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Arc<Window>, Box<dyn Output>), OutputError> {
    // Under X11, Mesa's software drivers share a picture's memory through GLX, but send it down the socket through EGL.
    let open = |preference| open_for_gl(event_loop, attributes.clone(), preference);
    let (window, gl) = match open(ApiPreference::FallbackEgl).or_else(|_| open(ApiPreference::PreferEgl)) {
        Ok((window, config, target)) => (window, Ok((config, target))),
        Err(error) => {
            (Arc::new(event_loop.create_window(attributes).map_err(failed("cannot open a window"))?), Err(error))
        }
    };
    // Some systems give out a window's handle only on the main thread, so both ways to draw are readied here.
    let output = WindowOutput { gl, pixels: PixelWindow::new(&window), size: size_of(&window) };
    Ok((window, Box::new(output)))
}

fn size_of(window: &Window) -> Size {
    Size::new(window.inner_size().width, window.inner_size().height)
}

fn open_for_gl(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    preference: ApiPreference,
) -> Result<(Arc<Window>, Config, SharedTarget), OutputError> {
    const WHAT: &str = "cannot use OpenGL";
    let builder = DisplayBuilder::new().with_preference(preference).with_window_attributes(Some(attributes));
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
    let target = Target { surface, size: size_of(&window), vsync: None, window: window.clone() };
    Ok((window, config, Arc::new(Mutex::new(target))))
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
    gl: Result<(Config, SharedTarget), OutputError>,
    pixels: Result<PixelWindow, OutputError>,
    size: Size,
}

impl Output for WindowOutput {
    fn size(&self) -> Size {
        self.size
    }

    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        let (config, target) = self.gl.clone()?;
        let handle = lock(&target).window.window_handle().ok().map(|handle| handle.as_raw());
        // SAFETY: the context keeps the window through `target`.
        let context = unsafe { config.display().create_context(&config, &core_profile().build(handle)) };
        let context =
            context.map(NotCurrentContext::treat_as_possibly_current).map_err(failed("no OpenGL 3.3 context"))?;
        Ok(Box::new(WindowContext { context, target }))
    }

    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError> {
        Ok(Box::new(self.pixels.clone()?))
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
            let [width, height] = sides(size);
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
