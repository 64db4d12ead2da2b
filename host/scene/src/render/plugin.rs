//! One running renderer with its canvas: every call through the C table is here.

#![expect(unsafe_code, reason = "calls a library through its table")]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{NonNull, null, null_mut};
use std::rc::Rc;

use temblor_renderer::table::{Canvas, Device, HostTable, Level};
use temblor_renderer::{Description, Slice, StructSize};

use super::library::Library;
use crate::assets::Upload;
use crate::frame::FrameData;
use crate::{GlContext, Output, OutputError, PixelScreen, SceneError, Size};

pub(super) struct Plugin {
    library: Library,
    renderer: NonNull<c_void>,
    /// The renderer holds a pointer to this, so it must not move.
    host: Rc<Host>,
    screen: Option<Box<dyn PixelScreen>>,
    size: Size,
}

/// What the renderer's calls to the host reach.
struct Host {
    table: HostTable,
    name: String,
    gl: Option<RefCell<Box<dyn GlContext>>>,
    description: RefCell<Description>,
    failure: RefCell<Option<String>>,
}

impl Plugin {
    pub(super) fn start(library: Library, output: &mut dyn Output, size: Size) -> Result<Self, SceneError> {
        let failed = |cause: OutputError| SceneError::Renderer { name: library.name.clone(), cause: cause.0 };
        let no_gl = |cause: OutputError| SceneError::NoOpenGl { name: library.name.clone(), cause: cause.0 };
        let gl = (library.canvas == Canvas::Gl).then(|| output.gl_context()).transpose().map_err(no_gl)?;
        let screen = (library.canvas == Canvas::Pixels).then(|| output.pixel_screen()).transpose().map_err(failed)?;
        let host = Rc::<Host>::new_cyclic(|host| Host {
            table: HostTable {
                size: StructSize::of::<HostTable>(),
                context: host.as_ptr().cast(),
                report,
                describe,
                gl_function,
            },
            name: library.name.clone(),
            gl: gl.map(RefCell::new),
            description: RefCell::default(),
            failure: RefCell::default(),
        });
        host.with_gl(|gl| gl.make_current(size))?;
        // SAFETY: the table lives until `drop` has destroyed the renderer, and its context is current.
        let renderer = NonNull::new(unsafe { (library.table.create)(&host.table) }).ok_or_else(|| host.failure())?;
        Ok(Self { library, renderer, host, screen, size })
    }

    pub(super) fn description(&self) -> Description {
        self.host.description.borrow().clone()
    }

    /// Hands over new assets and draws. `pixels` gets the picture if `capture` is set or it is the canvas.
    pub(super) fn draw(
        &mut self,
        uploads: &[Upload],
        frame: &FrameData,
        pixels: &mut Vec<u32>,
        capture: bool,
    ) -> Result<(), SceneError> {
        self.size = frame.size;
        // A renderer need not count, and must not show the last one's figures.
        frame.tally.take();
        self.host.with_gl(|gl| gl.make_current(frame.size))?;
        let pixels = if capture || self.screen.is_some() {
            pixels.resize(frame.size.pixels(), 0);
            pixels.as_mut_ptr()
        } else {
            null_mut()
        };
        // SAFETY: the renderer is live and its context current; the frame and pixels outlast the call.
        let draw = || unsafe { (self.library.table.draw)(self.renderer.as_ptr(), &frame.lend(), pixels) };
        if uploads.iter().all(|upload| self.upload(upload)) && draw() { Ok(()) } else { Err(self.host.failure()) }
    }

    /// Shows what was last drawn.
    pub(super) fn present(&mut self, pixels: &[u32], vsync: bool) -> Result<(), SceneError> {
        match &mut self.screen {
            Some(screen) => screen.present(pixels, self.size, vsync).map_err(|cause| self.host.error(cause.0)),
            None => self.host.with_gl(|gl| gl.present(vsync)),
        }
    }

    fn upload(&self, upload: &Upload) -> bool {
        let (table, renderer) = (&self.library.table, self.renderer.as_ptr());
        // SAFETY: the renderer is live and its context current; each asset outlasts its call.
        unsafe {
            match upload {
                Upload::Clear => (table.clear_assets)(renderer),
                Upload::Image(image) => (table.add_image)(renderer, &image.lend()),
                Upload::Material(material) => (table.add_material)(renderer, &material.lend()),
                Upload::Mesh(mesh) => (table.add_mesh)(renderer, &mesh.lend()),
                Upload::Lightmaps(lightmaps) => (table.set_lightmaps)(renderer, &lightmaps.lend()),
            }
        }
    }
}

impl Drop for Plugin {
    fn drop(&mut self) {
        // With another context current, the renderer would delete another's objects. Leaking it is the lesser harm.
        match self.host.with_gl(|gl| gl.make_current(self.size)) {
            // SAFETY: the renderer is live, and is not used again.
            Ok(()) => unsafe { (self.library.table.destroy)(self.renderer.as_ptr()) },
            Err(error) => log::warn!("{error}"),
        }
    }
}

impl Host {
    fn error(&self, cause: String) -> SceneError {
        SceneError::Renderer { name: self.name.clone(), cause }
    }

    fn failure(&self) -> SceneError {
        self.error(self.failure.take().unwrap_or_else(|| "it gave no reason".into()))
    }

    fn with_gl(&self, act: impl FnOnce(&mut dyn GlContext) -> Result<(), OutputError>) -> Result<(), SceneError> {
        self.gl.as_ref().map_or(Ok(()), |gl| act(gl.borrow_mut().as_mut())).map_err(|cause| self.error(cause.0))
    }
}

fn text(bytes: Slice<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

unsafe extern "C" fn report(context: *const c_void, level: u32, line: Slice<u8>) {
    // SAFETY: a renderer passes back the table's context, within a call from its `Plugin`.
    let host = unsafe { &*context.cast::<Host>() };
    match level {
        _ if level == Level::Failure as u32 => _ = host.failure.replace(Some(text(line))),
        _ if level == Level::Warning as u32 => log::warn!("renderer {}: {}", host.name, text(line)),
        _ => log::info!("renderer {}: {}", host.name, text(line)),
    }
}

unsafe extern "C" fn describe(context: *const c_void, device: *const Device) {
    // SAFETY: as in `report`; and the device is lent for this call.
    let (host, device) = unsafe { (&*context.cast::<Host>(), &*device) };
    host.description.replace(Description {
        device: text(device.name),
        vendor: text(device.vendor),
        version: text(device.version),
        max_image_side: device.max_image_side,
    });
}

unsafe extern "C" fn gl_function(context: *const c_void, name: *const c_char) -> *const c_void {
    // SAFETY: as in `report`; and the name is a C string.
    let (host, name) = unsafe { (&*context.cast::<Host>(), CStr::from_ptr(name)) };
    host.gl.as_ref().map_or(null(), |gl| gl.borrow().function(name))
}
