//! Where a scene's pictures go: a window, or no display at all.
//!
//! Both give each GL renderer an OpenGL 3.3 core context of its own, and show any other's pixels without OpenGL.
//! Nothing here draws a scene or reads input.

mod context;
#[cfg(not(target_vendor = "apple"))]
mod egl_device;
mod headless;
mod pixels;
mod window;

pub use headless::headless;
pub use window::open_window;
