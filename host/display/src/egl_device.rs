//! OpenGL with no display: a context on an EGL device, drawing into a pixel buffer surface.

#![expect(unsafe_code, reason = "glutin's constructors take native handles")]

use std::ffi::{CStr, c_void};

use glutin::api::egl::config::Config;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::ConfigSurfaceTypes;
use glutin::display::GetGlDisplay;
use glutin::error::ErrorKind;
use glutin::prelude::*;
use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};
use temblor_scene::{GlContext, OutputError, Size};

use crate::context::{core_profile, extras, failed, sides, template};

pub(crate) struct DeviceContext {
    context: PossiblyCurrentContext,
    surface: Surface<PbufferSurface>,
    config: Config,
    size: Size,
}

impl DeviceContext {
    /// On the first device that will do. Mesa lists its software device last.
    pub(crate) fn new(size: Size) -> Result<Self, OutputError> {
        const WHAT: &str = "no OpenGL 3.3 without a display (it needs EGL, from Mesa or a GPU's driver)";
        let mut failure = OutputError(format!("{WHAT}: there is no device"));
        for device in Device::query_devices().map_err(failed(WHAT))? {
            match Self::on(&device, size) {
                Ok(context) => return Ok(context),
                Err(cause) => failure = failed(WHAT)(cause),
            }
        }
        Err(failure)
    }

    fn on(device: &Device, size: Size) -> glutin::error::Result<Self> {
        // SAFETY: no native display or window is passed to any of these.
        let (config, context) = unsafe {
            let display = Display::with_device(device, None)?;
            let configs = display.find_configs(template().with_surface_type(ConfigSurfaceTypes::PBUFFER).build())?;
            let config = configs.min_by_key(extras).ok_or(ErrorKind::BadConfig)?;
            let context = display.create_context(&config, &core_profile().build(None))?;
            (config, context.treat_as_possibly_current())
        };
        Ok(Self { context, surface: pbuffer(&config, size)?, config, size })
    }
}

fn pbuffer(config: &Config, size: Size) -> glutin::error::Result<Surface<PbufferSurface>> {
    let [width, height] = sides(size);
    let attributes = SurfaceAttributesBuilder::<PbufferSurface>::new().build(width, height);
    // SAFETY: the configuration is the display's own.
    unsafe { config.display().create_pbuffer_surface(config, &attributes) }
}

impl GlContext for DeviceContext {
    fn make_current(&mut self, size: Size) -> Result<(), OutputError> {
        if size != self.size {
            self.surface = pbuffer(&self.config, size).map_err(failed("cannot make a picture of that size"))?;
            self.size = size;
        } else if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current(&self.surface).map_err(failed("cannot use the OpenGL context"))
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.config.display().get_proc_address(name)
    }

    /// With no swap to wait for, the driver would queue frames without end, and a screenshot would wait for them all.
    fn present(&mut self, _vsync: bool) -> Result<(), OutputError> {
        // SAFETY: this core function has this signature, and the context is current while it presents.
        let finish =
            unsafe { std::mem::transmute::<*const c_void, Option<extern "system" fn()>>(self.function(c"glFinish")) };
        finish.inspect(|finish| finish());
        Ok(())
    }
}

impl Drop for DeviceContext {
    /// A context is not freed while it is current.
    fn drop(&mut self) {
        if self.context.is_current() {
            _ = self.context.make_not_current_in_place();
        }
    }
}
