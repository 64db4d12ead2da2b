//! The name, in blocks that a tremor runs through.

use temblor_canvas::palette;
use temblor_module::Rect;

use crate::Canvas;

const NAME: [&str; 7] = [
    "###### ##### ##   ## #####  ##    ###### ##### ",
    "  ##   ##    ### ### ##  ## ##    ##  ## ##  ##",
    "  ##   ##    ####### ##  ## ##    ##  ## ##  ##",
    "  ##   ####  ## # ## #####  ##    ##  ## ##### ",
    "  ##   ##    ##   ## ##  ## ##    ##  ## ## ## ",
    "  ##   ##    ##   ## ##  ## ##    ##  ## ##  ##",
    "  ##   ##### ##   ## #####  ##### ###### ##  ##",
];
/// The rows from this one down have slipped along a fault.
const FAULT: usize = 4;
/// Milliseconds from one tremor to the next.
const PERIOD: i32 = 5000;

/// Draws it from its top left corner.
pub(crate) fn paint(canvas: &Canvas, x: f32, y: f32, width: f32, now: i32) {
    let cell = (width / NAME[0].len() as f32 * canvas.scale).floor() / canvas.scale;
    let age = (now % PERIOD) as f32 / 1000.0;
    for (row, line) in NAME.iter().enumerate() {
        let tremor = (40.0 * age + 0.9 * row as f32).sin() * (-6.0 * age).exp();
        let (slip, color) = if row < FAULT { (0.0, palette::TEXT) } else { (0.5, palette::ACCENT) };
        let mut column = 0;
        for run in line.as_bytes().chunk_by(|a, b| a == b) {
            if run[0] == b'#' {
                let (left, top) =
                    (x + cell * (column as f32 + slip + 0.8 * tremor), y + cell * (row as f32 + 0.5 * slip));
                canvas.fill(Rect::new(left, top, cell * run.len() as f32, cell), color);
            }
            column += run.len();
        }
    }
}
