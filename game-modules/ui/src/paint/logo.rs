//! The name, cut by a fault along which a tremor now and then runs.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;

use super::Brush;

const NAME: &str = "TEMBLOR";
/// The letters from this one on have slipped.
const FAULT: usize = 3;
/// Milliseconds from one tremor to the next.
const PERIOD: i32 = 7000;

/// Draws it from `x`, around the height `y`.
pub(super) fn paint(brush: &Brush, x: f32, y: f32, width: f32) {
    let unit = Style::new(1.0).bold().tracked(0.05).flat();
    let style = Style { size: width / unit.width(NAME), ..unit };
    let (age, slip) = ((brush.now % PERIOD) as f32 / 1000.0, 0.055 * style.size);
    let mut pen = x;
    for (place, letter) in NAME.bytes().enumerate() {
        let tremor = (45.0 * age - 0.9 * place as f32).sin() * (-5.0 * age).exp();
        let (drop, color) = if place < FAULT { (-slip, palette::TEXT) } else { (slip, palette::ACCENT) };
        let (y, left) = (y + drop + 1.3 * slip * tremor, pen);
        pen += brush.canvas.text(pen, y, style.colored(color), [letter]) + style.size * style.tracking;
        // The ground that each letter stands on.
        let ground = y + style.cap_height() / 2.0 + 2.4 * slip;
        brush.canvas.fill(Rect::new(left, ground, pen.min(x + width) - left, 0.8 * slip), color);
    }
}
