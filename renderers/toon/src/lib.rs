//! A renderer with banded light and ink outlines.

use temblor_opengl::{OpenGl, Style};

struct Toon;

impl Style for Toon {
    const SOLIDS: Option<&str> = Some(include_str!("solids.glsl"));
    const OVER_SOLIDS: Option<&str> = Some(include_str!("ink.frag"));
}

temblor_renderer::export_renderer!(OpenGl<Toon>);
