//! Where a scene's pictures go: a window, or no display at all.
//!
//! Both give each GL renderer an OpenGL 3.3 core context of its own. Nothing here draws a scene or reads input.

mod blit;
mod context;
#[cfg(not(target_vendor = "apple"))]
mod egl_device;
mod headless;
mod window;

pub use headless::headless;
pub use window::open_window;
