//! The screen that shows while a level loads.

use temblor_canvas::{Ink, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_module::cgame::Host;
use temblor_module::text::{BString, text};

use crate::Canvas;

#[derive(Clone)]
pub(crate) struct LoadingScreen {
    ink: Ink,
    picture: Option<ShaderId>,
    map: BString,
    title: BString,
}

impl LoadingScreen {
    pub(crate) fn new(host: &Host, ink: Ink, map: &[u8], title: BString) -> Self {
        Self { ink, picture: temblor_canvas::map_picture(host, map), map: text!(map), title }
    }

    pub(crate) fn draw(&self, host: &Host, progress: f32, step: &str) {
        let canvas = Canvas::new(host, self.ink);
        let (width, top) = (canvas.width, canvas.height - 110.0);
        canvas.fill(canvas.area(), palette::NIGHT);
        if let Some(picture) = self.picture {
            canvas.photograph(canvas.area(), picture, palette::WHITE);
        }
        canvas.fill(Rect::new(0.0, top, width, 110.0), faded(palette::NIGHT, 0.9));
        canvas.fill(Rect::new(0.0, top, width, 3.0), palette::FAINT);
        canvas.fill(Rect::new(0.0, top, width * progress, 3.0), palette::ACCENT);
        canvas.text(40.0, top + 44.0, Style::new(28.0).within(width - 80.0), &self.title);
        let small = Style::new(14.0).colored(palette::MUTED);
        canvas.text(40.0, top + 76.0, small, &self.map);
        canvas.text(width - 40.0, top + 76.0, small.right(), step);
    }
}
