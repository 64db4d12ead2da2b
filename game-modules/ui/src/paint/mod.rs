//! Drawing the open page.

mod backdrop;
mod brush;
mod chrome;
mod connection;
mod figure;
mod logo;
mod media;
mod widgets;

use temblor_canvas::{faded, palette};

use crate::input::Task;
use crate::stack::View;
use crate::{Canvas, Look, Mod, Ui};
pub use brush::Brush;
pub(crate) use brush::keycap_width;
pub(crate) use media::{Cue, Media};

/// The canvas's height in a window that has the pixels for it.
const FULL_HEIGHT: f32 = 600.0;
/// Milliseconds in which a page's items slide in.
const ENTRANCE: f32 = 140.0;

impl<M: Mod> Ui<M> {
    /// A small window gets fewer units, so that its text stays readable.
    pub(crate) fn canvas(&self) -> Canvas {
        let canvas = Canvas::new(&self.context.host, self.media.ink);
        let factor = (480.0 / FULL_HEIGHT).max(canvas.scale.recip()).min(1.0);
        canvas.zoomed(factor)
    }

    fn brush<'a>(&'a self, canvas: &'a Canvas, now: i32) -> Brush<'a> {
        Brush { canvas, host: self.context.host, now, focused: None, media: &self.media }
    }

    pub(crate) fn paint(&self, view: &View, now: i32) {
        let canvas = self.canvas();
        let brush = self.brush(&canvas, now);
        let beneath = self.stack.iter().rev().skip(1).map(|open| self.view_of(open));
        let beneath =
            beneath.take_while(|_| view.page.look == Look::Dialog).find(|view| view.page.look != Look::Dialog);
        if self.context.is_in_game() {
            backdrop::over_game(&brush, beneath.as_ref().unwrap_or(view));
        } else {
            backdrop::alone(&brush, beneath.as_ref().unwrap_or(view).page.look == Look::Front);
        }
        if let Some(beneath) = &beneath {
            paint_page(&brush, beneath, &Task::Browsing, 1.0);
            brush.canvas.fill(brush.canvas.area(), faded(palette::NIGHT, 0.78));
        }
        let age = now.wrapping_sub(self.stack.last().map_or(0, |open| open.since));
        paint_page(&brush, view, &self.input.task, (age as f32 / ENTRANCE).clamp(0.0, 1.0));
        chrome::footer(&brush, view, &self.hints(view), &self.input);
        if let Some(cursor) = self.input.shown_cursor() {
            chrome::cursor(&brush, cursor);
        }
    }

    pub(crate) fn paint_connection(&self, now: i32) {
        connection::paint(&self.brush(&self.canvas(), now));
    }
}

/// `arrived` goes from 0 to 1 as the page opens.
fn paint_page(brush: &Brush, view: &View, task: &Task, arrived: f32) {
    chrome::heading(brush, view);
    chrome::aside(brush, view);
    for (index, mut place) in view.layout.places(view.scroll) {
        if view.page.look != Look::Dialog {
            place.x -= (8.0 + 0.04 * (place.y - view.layout.list.y)) * (1.0 - arrived).powi(2);
        }
        let task = (Some(index) == view.focus).then_some(task);
        widgets::Placed { brush, item: &view.page.items[index], place, look: view.page.look, task }.paint();
    }
    for (part, color) in view.layout.scroll_bar(view.scroll).into_iter().flatten().zip([palette::FAINT, palette::MUTED])
    {
        brush.canvas.fill(part, color);
    }
}
