//! Crosshairs, which the HUD draws and the menus show.

use temblor_module::text::text;
use temblor_module::{ClientSide, Rect};

use crate::{Canvas, Color};

/// Those that are drawn to the pixel, from number 1: each arm's gap and length, and a dot's radius.
const SHAPES: [[f32; 3]; 3] = [[2.5, 4.0, 0.0], [0.0, 0.0, 1.1], [0.0, 5.0, 0.0]];
/// The size at which the shapes have their measures.
const USUAL_SIZE: f32 = 24.0;

impl<S: ClientSide> Canvas<S> {
    /// Draws the crosshair that `cg_drawCrosshair` gives this number, around a point.
    pub fn crosshair(&self, [x, y]: [f32; 2], number: i32, size: f32, color: Color) {
        let Ok(number @ 1..) = usize::try_from(number) else { return };
        if let Some(shape) = SHAPES.get(number - 1) {
            self.cross([x, y], shape.map(|measure| measure * size / USUAL_SIZE), size / USUAL_SIZE, color);
        } else if let Some(picture) =
            self.host.register_picture(text!("gfx/2d/crosshair", [b'a' + (number % 10) as u8]))
        {
            self.picture(Rect::new(x - size / 2.0, y - size / 2.0, size, size), picture, color);
        }
    }

    /// Four arms and a dot with a dark edge, measured in whole pixels so that they are alike.
    fn cross(&self, middle: [f32; 2], measures: [f32; 3], weight: f32, color: Color) {
        let (pixel, snap) = (1.0 / self.scale, |units: f32| (units * self.scale).round() / self.scale);
        let ([x, y], [gap, length, dot], half) = (middle.map(snap), measures.map(snap), snap(0.55 * weight).max(pixel));
        for (edge, color) in [(pixel, [0.0, 0.0, 0.0, 0.55]), (0.0, color)] {
            let (long, thick, radius) = (length + 2.0 * edge, 2.0 * (half + edge), dot.max(pixel) + edge);
            for along in [gap - edge, -gap - length - edge].into_iter().filter(|_| measures[1] > 0.0) {
                self.fill(Rect::new(x + along, y - thick / 2.0, long, thick), color);
                self.fill(Rect::new(x - thick / 2.0, y + along, thick, long), color);
            }
            if measures[2] > 0.0 {
                self.fill(Rect::new(x - radius, y - radius, 2.0 * radius, 2.0 * radius), color);
            }
        }
    }
}
