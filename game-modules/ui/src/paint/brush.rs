//! The canvas, with the shapes that several parts of the menus share.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::ui::Host;

use super::Media;
use crate::{Canvas, Item};

/// Behind a line of a list, and behind a card.
pub(super) const SURFACE: Color = [0.09, 0.1, 0.13, 0.94];
const KEYCAP: Style = Style::new(12.0).bold().flat().centered().verbatim();
const KEYCAP_HEIGHT: f32 = 19.0;

/// What a page's illustration paints with.
#[derive(Clone)]
pub struct Brush<'a> {
    /// For text and rectangles.
    pub canvas: &'a Canvas,
    /// The engine.
    pub host: Host,
    /// The host's clock.
    pub now: i32,
    /// The item that has the focus.
    pub focused: Option<&'a Item>,
    pub(super) media: &'a Media,
}

impl Brush<'_> {
    /// Small spaced capitals, for headings.
    pub const CAPITALS: Style = Style::new(11.0).bold().tracked(0.14).flat().colored(palette::MUTED);

    /// The ground of a group of things.
    pub fn card(&self, place: Rect) {
        self.canvas.fill(place, SURFACE);
    }

    /// The image with this path, less its extension. It is cropped to fit: a map's as 4:3, and any other as a square.
    pub fn picture(&self, place: Rect, path: &[u8], light: f32) {
        let aspect = if path.starts_with(b"levelshots/") { 4.0 / 3.0 } else { 1.0 };
        self.canvas.fill(place, palette::NIGHT);
        if let Some(picture) = self.media.picture(path) {
            self.canvas.cropped(place, picture, aspect, [light, light, light, 1.0]);
        } else {
            let style = Style::new(0.5 * place.height).bold().flat().centered().colored(palette::FAINT);
            self.canvas.text(place.x + place.width / 2.0, middle(place), style, "?");
        }
    }

    /// A map's picture over a card of this height that begins with `title`. Returns the height at which they meet.
    pub(crate) fn map_card(&self, room: Rect, picture: &[u8], title: &[u8], text_height: f32) -> f32 {
        let place = Rect { height: (room.height - text_height).min(0.75 * room.width), ..room };
        let top = place.y + place.height;
        self.card(Rect { y: top, height: text_height, ..room });
        self.picture(place, picture, 1.0);
        self.canvas.fill(Rect { y: top, height: 2.0, ..room }, palette::ACCENT);
        let style = Style::new(19.0).bold().flat().verbatim().elided(room.width - 24.0);
        self.canvas.text(room.x + 12.0, top + 21.0, style, title);
        top
    }

    /// A key's name in a frame, from `x` and around the height `y`. Returns its width.
    pub(super) fn keycap(&self, x: f32, y: f32, label: &str, color: Color) -> f32 {
        let place = Rect::new(x, y - KEYCAP_HEIGHT / 2.0, keycap_width(label), KEYCAP_HEIGHT);
        self.canvas.fill(place, faded(color, 0.1));
        self.canvas.outline(place, 0.7, faded(color, 0.4));
        self.canvas.text(x + place.width / 2.0, y, KEYCAP.colored(color), label);
        place.width
    }

    /// Swings between 0 and 1 about once a second.
    pub(super) fn pulse(&self) -> f32 {
        0.5 + 0.5 * ((self.now % 1100) as f32 / 1100.0 * std::f32::consts::TAU).cos()
    }
}

pub(crate) fn keycap_width(label: &str) -> f32 {
    (KEYCAP.width(label) + 12.0).max(KEYCAP_HEIGHT)
}

pub(super) fn middle(place: Rect) -> f32 {
    place.y + place.height / 2.0
}
