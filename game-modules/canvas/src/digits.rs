//! Large numbers, built from bars so that they are sharp at any size.

use temblor_module::{ClientSide, Rect};

use crate::{Canvas, Color};

const CHARACTERS: &[u8] = b"0123456789-";
/// Five rows of three cells for each of [`CHARACTERS`], an octal digit to a row.
const SHAPES: [u16; 11] =
    [0o75557, 0o62227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717, 0o00700];
/// As shares of the height.
const STROKE: f32 = 0.15;
const WIDTH: f32 = 0.62;
const ADVANCE: f32 = 0.76;

impl<S: ClientSide> Canvas<S> {
    /// The width that [`Canvas::number`] takes.
    pub fn number_width(&self, height: f32, value: i32) -> f32 {
        height * (ADVANCE * (value.to_string().len() - 1) as f32 + WIDTH)
    }

    /// Draws a number from its top left corner.
    pub fn number(&self, x: f32, y: f32, height: f32, value: i32, color: Color) {
        let whole = |units: f32| (units * self.scale).round().max(1.0) / self.scale;
        let (stroke, width) = (whole(STROKE * height), whole(WIDTH * height));
        let waist = whole((height - stroke) / 2.0);
        let rows = [0.0, stroke, waist, waist + stroke, 2.0 * waist, 2.0 * waist + stroke];
        for (place, character) in (0u8..).zip(value.to_string().bytes()) {
            let shape = CHARACTERS.iter().position(|&known| known == character).map_or(0, |index| SHAPES[index]);
            let side = if character == b'1' { whole((width - stroke) / 2.0) } else { stroke };
            let columns = [0.0, side, if character == b'1' { side + stroke } else { width - side }, width];
            let left = x + f32::from(place) * whole(ADVANCE * height);
            for (row, span) in rows.windows(2).enumerate() {
                let runs: &[(usize, usize)] = match shape >> (12 - 3 * row) & 7 {
                    0b111 => &[(0, 3)],
                    0b101 => &[(0, 1), (2, 3)],
                    0b110 => &[(0, 2)],
                    0b100 => &[(0, 1)],
                    0b010 => &[(1, 2)],
                    0b001 => &[(2, 3)],
                    _ => &[],
                };
                for &(from, to) in runs {
                    self.fill(
                        Rect::new(left + columns[from], y + span[0], columns[to] - columns[from], span[1] - span[0]),
                        color,
                    );
                }
            }
        }
    }
}
