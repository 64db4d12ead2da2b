//! Outlines and gradients, which are made of filled rectangles.

use temblor_module::{ClientSide, Rect};

use crate::{Canvas, Color};

/// More bands than this cannot be told apart.
const MAX_BANDS: f32 = 96.0;

impl<S: ClientSide> Canvas<S> {
    /// Draws a border inside a rectangle. Its sides are equally thick, in whole pixels.
    pub fn outline(&self, Rect { x, y, width, height }: Rect, thickness: f32, color: Color) {
        let edge = (thickness * self.scale).round().max(1.0) / self.scale;
        for top in [y, y + height - edge] {
            self.fill(Rect::new(x, top, width, edge), color);
        }
        for left in [x, x + width - edge] {
            self.fill(Rect::new(left, y + edge, edge, height - 2.0 * edge), color);
        }
    }

    /// Fills a rectangle with a blend from its left edge to its right.
    pub fn blend_across(&self, place: Rect, left: Color, right: Color) {
        for (x, width, color) in self.bands(place.x, place.width, left, right) {
            self.fill(Rect { x, width, ..place }, color);
        }
    }

    /// Fills a rectangle with a blend from its top edge to its bottom.
    pub fn blend_down(&self, place: Rect, top: Color, bottom: Color) {
        for (y, height, color) in self.bands(place.y, place.height, top, bottom) {
            self.fill(Rect { y, height, ..place }, color);
        }
    }

    /// Each band's start, length and colour. They meet on pixels' edges, so none overlap.
    fn bands(&self, start: f32, length: f32, from: Color, to: Color) -> impl Iterator<Item = (f32, f32, Color)> {
        let (scale, count) = (self.scale, (length * self.scale).clamp(1.0, MAX_BANDS).floor());
        let edge = move |band: f32| ((start + length * band / count) * scale).round() / scale;
        (0..count as u16).map(f32::from).map(move |band| {
            let color =
                std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * (band + 0.5) / count);
            (edge(band), edge(band + 1.0) - edge(band), color)
        })
    }
}
