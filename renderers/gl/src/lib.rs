//! The OpenGL 3.3 renderer: the game as its materials describe it.

use temblor_opengl::{OpenGl, Style};

struct Faithful;

impl Style for Faithful {}

temblor_renderer::export_renderer!(OpenGl<Faithful>);
