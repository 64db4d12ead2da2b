//! A whole OpenGL 3.3 renderer, but for its [`Style`]: `export_renderer!(OpenGl<MyStyle>);`
//!
//! All meshes share one set of static buffers and all lightmaps one array texture, so a draw seldom binds more than
//! its images. A material's stages collapse into as few passes as blending allows, and each pass gets a program
//! written for its shape: the GPU does all that varies by vertex, and the processor only what is the same for a draw.

mod arena;
mod calls;
mod device;
mod foresight;
mod glsl;
mod inputs;
mod library;
mod materials;
mod meshes;
mod offscreen;
mod order;
mod passes;
mod programs;
mod renderer;
mod stream;
mod style;
mod targets;
mod textures;

pub use renderer::OpenGl;
pub use style::Style;
