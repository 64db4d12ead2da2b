//! The OpenGL 3.3 renderer.
