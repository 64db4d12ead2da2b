//! Drawing in layers. Each change of material is a draw call, and a HUD drawn row by row changes it at every row.

use std::cell::RefCell;
use std::ops::Deref;

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_module::text::BString;

use crate::Canvas;

/// A canvas that holds icons and text back, to draw like with like over the panels when it is finished.
pub(super) struct Sketch<'a> {
    canvas: &'a Canvas,
    icons: RefCell<Vec<(ShaderId, Rect, Color)>>,
    veils: RefCell<Vec<(Rect, Color)>>,
    lines: RefCell<Vec<(Style, [f32; 2], BString)>>,
}

impl Deref for Sketch<'_> {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        self.canvas
    }
}

impl<'a> Sketch<'a> {
    pub(super) fn new(canvas: &'a Canvas) -> Self {
        let (icons, veils, lines) = Default::default();
        Self { canvas, icons, veils, lines }
    }

    /// An icon, if there is one, around a point.
    pub(super) fn icon(&self, [x, y]: [f32; 2], size: f32, icon: Option<ShaderId>, opacity: f32) {
        // Most icons' materials ignore opacity, so they shrink away instead.
        let size = size * (2.0 * opacity).min(1.0);
        let place = Rect::new(x - size / 2.0, y - size / 2.0, size, size);
        self.icons.borrow_mut().extend(icon.map(|icon| (icon, place, faded(palette::WHITE, opacity))));
    }

    /// A fill that goes over the icons.
    pub(super) fn veil(&self, place: Rect, color: Color) {
        self.veils.borrow_mut().push((place, color));
    }

    /// As [`Canvas::text`], over everything else.
    pub(super) fn text(&self, x: f32, y: f32, style: Style, text: impl AsRef<[u8]>) {
        self.lines.borrow_mut().push((style, [x, y], text.as_ref().into()));
    }

    pub(super) fn finish(self) {
        let (mut icons, mut lines) = (self.icons.take(), self.lines.take());
        icons.sort_by_key(|&(icon, ..)| icon);
        icons.into_iter().for_each(|(icon, place, color)| self.canvas.picture(place, icon, color));
        self.veils.take().into_iter().for_each(|(place, color)| self.canvas.fill(place, color));
        // The host keeps a sheet of glyphs for each font in each size.
        lines.sort_by_key(|(style, ..)| (style.font as u8, style.size.to_bits()));
        for (style, [x, y], text) in lines {
            self.canvas.text(x, y, style, text);
        }
    }
}
