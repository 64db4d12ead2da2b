//! The safe side of the table: a trait to implement and a macro to export it.

#![expect(unsafe_code, reason = "turns the host's pointers into references")]

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use crate::table::{Canvas, Device, HostTable, Level, RendererTable, VERSION};
use crate::{Frame, Image, Lightmaps, Material, Mesh, StructSize};

/// An error, like a panic, ends the renderer and is shown to the player.
pub type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Draws frames. Copy what you need from an asset: it is lent for the call only.
pub trait Renderer: Sized {
    /// What it draws on.
    const CANVAS: Canvas;

    /// Starts. With [`Canvas::Gl`], its context is current now and in every later call.
    fn new(host: &Host) -> Result<Self>;

    /// Drops every asset. Numbers start again from 0.
    fn clear_assets(&mut self) -> Result {
        Ok(())
    }

    /// Takes the next image.
    fn add_image(&mut self, _image: &Image) -> Result {
        Ok(())
    }

    /// Takes the next material. Its images have been added.
    fn add_material(&mut self, _material: &Material) -> Result {
        Ok(())
    }

    /// Takes the next mesh.
    fn add_mesh(&mut self, _mesh: &Mesh) -> Result {
        Ok(())
    }

    /// Replaces the lightmaps.
    fn set_lightmaps(&mut self, _lightmaps: &Lightmaps) -> Result {
        Ok(())
    }

    /// Draws a frame. Unless `pixels` is empty, it gets the picture as `0x00RRGGBB`, top row first.
    fn draw(&mut self, host: &Host, frame: &Frame, pixels: &mut [u32]) -> Result;
}

/// Makes a `cdylib` a renderer: `export_renderer!(MyRenderer);`
#[macro_export]
macro_rules! export_renderer {
    ($renderer:ty) => {
        /// The renderer's table.
        #[unsafe(no_mangle)]
        pub extern "C" fn temblor_renderer() -> *const $crate::table::RendererTable {
            $crate::note_panic_places();
            static TABLE: $crate::table::RendererTable = $crate::table::RendererTable::of::<$renderer>();
            &TABLE
        }
    };
}

thread_local! {
    /// The file and line of this thread's last panic.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Lets the console show where a panic was. The hook is the library's own, since each has its own standard library.
#[doc(hidden)]
pub fn note_panic_places() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            _ = PANIC_PLACE.try_with(|place| place.set(panic.location().map(ToString::to_string)));
            print(panic);
        }));
    });
}

/// The host's services.
pub struct Host(HostTable);

/// What a renderer draws with, for the console and for mods that ask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// The device's name.
    pub device: String,
    /// Its maker.
    pub vendor: String,
    /// Its driver's version.
    pub version: String,
    /// The longest side of an image that it shows in full detail.
    pub max_image_side: u32,
}

impl Host {
    /// Prints a line on the console.
    pub fn note(&self, text: &str) {
        self.report(Level::Note, text);
    }

    /// Says that something will look wrong.
    pub fn warn(&self, text: &str) {
        self.report(Level::Warning, text);
    }

    /// Says what the renderer draws with. Call it from [`Renderer::new`].
    pub fn describe(&self, description: &Description) {
        let device = Device {
            size: StructSize::of::<Device>(),
            max_image_side: description.max_image_side,
            name: description.device.as_bytes().into(),
            vendor: description.vendor.as_bytes().into(),
            version: description.version.as_bytes().into(),
        };
        // SAFETY: a `Host` is lent only within a call from the host, and cannot leave that thread.
        unsafe { (self.0.describe)(self.0.context, &device) }
    }

    /// The address of an OpenGL function, or null.
    pub fn gl_function(&self, name: &CStr) -> *const c_void {
        // SAFETY: as in `describe`.
        unsafe { (self.0.gl_function)(self.0.context, name.as_ptr()) }
    }

    fn report(&self, level: Level, text: &str) {
        // SAFETY: as in `describe`.
        unsafe { (self.0.report)(self.0.context, level as u32, text.as_bytes().into()) }
    }

    /// Runs `work`, and reports its error or panic. A panic that reached the C boundary would abort the game.
    fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work().map_err(|error| error.to_string())));
        let outcome = outcome.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let place = PANIC_PLACE.take().map(|place| format!(" at {place}")).unwrap_or_default();
            Err(format!("it panicked{place}: {}", text.unwrap_or("no message")))
        });
        outcome.map_err(|why| self.report(Level::Failure, &why)).ok()
    }
}

/// What `create` returns.
struct Running<R> {
    host: Host,
    renderer: R,
}

impl RendererTable {
    /// The table that runs `R`.
    pub const fn of<R: Renderer>() -> Self {
        Self {
            size: StructSize::of::<Self>(),
            version: VERSION,
            canvas: R::CANVAS as u32,
            create: create::<R>,
            destroy: destroy::<R>,
            clear_assets: clear_assets::<R>,
            add_image: add_image::<R>,
            add_material: add_material::<R>,
            add_mesh: add_mesh::<R>,
            set_lightmaps: set_lightmaps::<R>,
            draw: draw::<R>,
        }
    }
}

/// # Safety
/// `pointer` leads to a struct that begins with its size, and that the host lends for `'a`.
unsafe fn borrow<'a, T>(pointer: *const T) -> Result<&'a T> {
    // SAFETY: the size is always there, and says whether the rest of `T` is.
    unsafe { pointer.cast::<StructSize>().read().holds::<T>().then(|| &*pointer) }
        .ok_or_else(|| "it was built for a newer version of Temblor".into())
}

/// # Safety
/// `running` came from `create::<R>`, and no other call is using it.
unsafe fn enter<R>(running: *mut c_void, work: impl FnOnce(&mut R, &Host) -> Result) -> bool {
    // SAFETY: the caller's promise.
    let Running { host, renderer } = unsafe { &mut *running.cast::<Running<R>>() };
    host.guard(|| work(renderer, host)).is_some()
}

unsafe extern "C" fn create<R: Renderer>(table: *const HostTable) -> *mut c_void {
    // SAFETY: the host passes its table.
    let Ok(&table) = (unsafe { borrow(table) }) else { return std::ptr::null_mut() };
    let host = Host(table);
    match host.guard(|| R::new(&host)) {
        Some(renderer) => Box::into_raw(Box::new(Running { host, renderer })).cast(),
        None => std::ptr::null_mut(),
    }
}

unsafe extern "C" fn destroy<R>(running: *mut c_void) {
    // SAFETY: `create` made this box, and the host ends each renderer once.
    let Running { host, renderer } = *unsafe { Box::from_raw(running.cast::<Running<R>>()) };
    host.guard(move || {
        drop(renderer);
        Ok(())
    });
}

unsafe extern "C" fn clear_assets<R: Renderer>(running: *mut c_void) -> bool {
    // SAFETY: the host passes what `create` returned.
    unsafe { enter(running, |renderer: &mut R, _| renderer.clear_assets()) }
}

macro_rules! asset_entries {
    ($($entry:ident takes $asset:ident,)*) => {$(
        unsafe extern "C" fn $entry<R: Renderer>(running: *mut c_void, asset: *const $asset) -> bool {
            // SAFETY: the host passes what `create` returned, and lends the asset for this call.
            unsafe { enter(running, |renderer: &mut R, _| renderer.$entry(borrow(asset)?)) }
        }
    )*};
}
asset_entries! {
    add_image takes Image,
    add_material takes Material,
    add_mesh takes Mesh,
    set_lightmaps takes Lightmaps,
}

unsafe extern "C" fn draw<R: Renderer>(running: *mut c_void, frame: *const Frame, pixels: *mut u32) -> bool {
    // SAFETY: the host passes what `create` returned, and lends the frame and all of its pixels for this call.
    unsafe {
        enter(running, |renderer: &mut R, host| {
            let frame: &Frame = borrow(frame)?;
            borrow(frame.options)?;
            let count = frame.width as usize * frame.height as usize;
            let pixels = if pixels.is_null() { &mut [] } else { std::slice::from_raw_parts_mut(pixels, count) };
            renderer.draw(host, frame, pixels)
        })
    }
}
