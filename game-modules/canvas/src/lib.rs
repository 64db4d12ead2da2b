//! Text and shapes on a screen of any aspect, for HUDs and menus.
//!
//! A [`Canvas`] measures in square units, and is at least 640 by 480 of them. A wider or taller window has more units
//! instead of stretched ones, so a layout hangs from the edges and the middle.

mod crosshair;
mod named_color;
pub mod palette;
mod shapes;
mod style;
mod text;

use temblor_module::abi::ShaderId;
use temblor_module::text::text;
use temblor_module::{ClientSide, Host, Rect};

pub use named_color::parse_color;
pub use style::{Align, Overflow, Style, single_bytes};

/// Red, green, blue and opacity, from 0 to 1.
pub type Color = [f32; 4];

/// The same colour with its opacity scaled.
pub fn faded([red, green, blue, alpha]: Color, share: f32) -> Color {
    [red, green, blue, alpha * share.clamp(0.0, 1.0)]
}

/// The materials that a canvas draws with.
#[derive(Clone, Copy, Debug)]
pub struct Ink {
    solid: ShaderId,
}

impl Ink {
    /// Registers them, and learns the fonts' measures.
    pub fn load(host: &Host<impl ClientSide>) -> Self {
        style::load_metrics(host);
        Self { solid: host.register_picture("white").unwrap_or_default() }
    }
}

/// The window, for one frame.
pub struct Canvas<S> {
    /// In units.
    pub width: f32,
    /// In units.
    pub height: f32,
    /// The window's width and height in pixels.
    pub pixels: [i32; 2],
    /// Pixels in a unit.
    pub scale: f32,
    host: Host<S>,
    ink: Ink,
}

impl<S: ClientSide> Canvas<S> {
    /// Measures the window as it is now.
    pub fn new(host: &Host<S>, ink: Ink) -> Self {
        let pixels = host.window_size().map(|side| side.max(1));
        let [width, height] = pixels.map(|size| size as f32);
        let scale = (width / 640.0).min(height / 480.0);
        Self { width: width / scale, height: height / scale, pixels, scale, host: *host, ink }
    }

    /// The same window in units that are `factor` times as large, so that there are fewer of them.
    pub fn zoomed(self, factor: f32) -> Self {
        Self { width: self.width / factor, height: self.height / factor, scale: self.scale * factor, ..self }
    }

    /// The whole window.
    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width, self.height)
    }

    /// Fills a rectangle. Its edges fall on pixels, so they are sharp at any size.
    pub fn fill(&self, place: Rect, color: Color) {
        let snap = |position: f32| (position * self.scale).round();
        let (x, y) = (snap(place.x), snap(place.y));
        let (width, height) = (snap(place.x + place.width) - x, snap(place.y + place.height) - y);
        if place.width > 0.0 && place.height > 0.0 && color[3] > 0.0 {
            self.host.set_color(color);
            self.host.draw_picture(Rect::new(x, y, width.max(1.0), height.max(1.0)), Rect::UNIT, self.ink.solid);
        }
    }

    /// Draws a material into a rectangle.
    pub fn picture(&self, place: Rect, shader: ShaderId, color: Color) {
        self.host.set_color(color);
        self.stamp(place, Rect::UNIT, shader);
    }

    /// Fills a rectangle with the middle of a 4:3 picture, such as a map's, without stretching it.
    pub fn photograph(&self, place: Rect, shader: ShaderId, color: Color) {
        self.cropped(place, shader, 4.0 / 3.0, color);
    }

    /// The same for a picture that is `aspect` times as wide as it is tall.
    pub fn cropped(&self, place: Rect, shader: ShaderId, aspect: f32, color: Color) {
        let wideness = place.width / place.height / aspect;
        let (width, height) = (wideness.min(1.0), wideness.recip().min(1.0));
        self.host.set_color(color);
        self.stamp(place, Rect::new((1.0 - width) / 2.0, (1.0 - height) / 2.0, width, height), shader);
    }

    fn stamp(&self, place: Rect, part: Rect, shader: ShaderId) {
        let [x, y, width, height] = [place.x, place.y, place.width, place.height].map(|units| units * self.scale);
        self.host.draw_picture(Rect::new(x, y, width, height), part, shader);
    }
}

/// The model that players have unless they choose another.
pub const USUAL_MODEL: &[u8] = b"sarge";

/// That one, or the built-in one where there is no game data.
pub fn stand_in_model(host: &Host<impl ClientSide>) -> &'static [u8] {
    if host.file_exists(text!("models/players/", USUAL_MODEL, "/lower.md3")) { USUAL_MODEL } else { b"tremor" }
}

/// A map's picture, if it has one.
pub fn map_picture(host: &Host<impl ClientSide>, map: &[u8]) -> Option<ShaderId> {
    find_picture(host, &text!("levelshots/", map))
}

/// The image that has this path and any extension. A missing one is not reported.
pub fn find_picture(host: &Host<impl ClientSide>, path: &[u8]) -> Option<ShaderId> {
    let mut paths = [".tga", ".jpg", ".png"].into_iter().map(|extension| text!(path, extension));
    host.register_picture(paths.find(|path| host.file_exists(path))?)
}
