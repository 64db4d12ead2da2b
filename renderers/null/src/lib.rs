//! A renderer that draws nothing: for measuring the rest of the engine, and for machines with no OpenGL.

use temblor_renderer::table::Canvas;
use temblor_renderer::{Description, Frame, Host, Renderer, Result, export_renderer};

struct Null;

impl Renderer for Null {
    const CANVAS: Canvas = Canvas::Nothing;

    fn new(host: &Host) -> Result<Self> {
        host.describe(&Description {
            device: "nothing".into(),
            vendor: "Temblor".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            max_image_side: 2048,
        });
        Ok(Self)
    }

    fn draw(&mut self, _host: &Host, _frame: &Frame, pixels: &mut [u32]) -> Result {
        pixels.fill(0);
        Ok(())
    }
}

export_renderer!(Null);
