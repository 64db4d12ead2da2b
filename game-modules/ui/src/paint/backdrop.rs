//! What is behind a page.

use temblor_canvas::{Color, faded, palette};
use temblor_module::Rect;

use super::Brush;
use crate::Look;
use crate::stack::View;

const SLATE: Color = [0.055, 0.065, 0.095, 1.0];
const EMBER: Color = [0.2, 0.075, 0.03, 1.0];
/// Units from one bar of the seismogram to the next, and from one quake to the next.
const BAR: f32 = 5.0;
const QUAKE: f32 = 430.0;
/// Units a second.
const PAPER_SPEED: f64 = 26.0;

/// Night over glowing ground. A front page has a larger seismogram across it.
pub(super) fn alone(brush: &Brush, is_front: bool) {
    let screen = brush.canvas.area();
    let horizon = Rect { height: 0.55 * screen.height, ..screen };
    brush.canvas.blend_down(horizon, SLATE, palette::NIGHT);
    brush.canvas.blend_down(
        Rect { y: horizon.height, height: screen.height - horizon.height, ..screen },
        palette::NIGHT,
        EMBER,
    );
    if is_front {
        brush.seismogram(Rect { y: 0.32 * screen.height, height: 0.5 * screen.height, ..screen }, 0.5);
    } else {
        brush.seismogram(Rect { y: 0.76 * screen.height, height: 0.22 * screen.height, ..screen }, 0.16);
    }
}

/// The game stays in sight, most of all beside the list.
pub(super) fn over_game(brush: &Brush, view: &View) {
    let (screen, list) = (brush.canvas.area(), view.layout.list);
    let [dark, clear] =
        if view.page.look == Look::Front { [0.85, 0.1] } else { [0.85, 0.3] }.map(|share| faded(palette::NIGHT, share));
    let edge = list.x + list.width / 2.0;
    brush.canvas.fill(Rect { width: edge, ..screen }, dark);
    brush.canvas.blend_across(Rect { x: edge, width: screen.width - edge, ..screen }, dark, clear);
}

impl Brush<'_> {
    /// Bars that drift to the left and fade as they go.
    pub fn seismogram(&self, place: Rect, opacity: f32) {
        let travelled = f64::from(self.now) / 1000.0 * PAPER_SPEED / f64::from(BAR);
        let pixel = self.canvas.scale.recip();
        let width = (2.0 / pixel).round().max(1.0) * pixel;
        // A quake is always in sight.
        let period = (QUAKE.min(0.6 * place.width) / BAR).max(1.0) as u32;
        for column in 1..(place.width / BAR) as u32 {
            let sample = (travelled as u32).wrapping_add(column);
            let since_quake = (sample % period) as f32 / period as f32;
            let strength = (12.0 * since_quake).min(1.0).powi(2) * (-5.0 * since_quake).exp() * 1.45;
            let height = place.height * (0.025 + strength) * (0.25 + 0.75 * noise(sample));
            let x = ((column as f32 - travelled.fract() as f32) * BAR / pixel).round() * pixel;
            let color = faded(palette::ACCENT, opacity * (0.06 + (x / place.width).powi(3)));
            self.canvas.fill(Rect::new(place.x + x, place.y + (place.height - height) / 2.0, width, height), color);
        }
    }
}

/// From 0 to 1, and always the same for a sample.
fn noise(sample: u32) -> f32 {
    let mixed = sample.wrapping_mul(0x9e37_79b9);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 24) as f32 / 255.0
}
