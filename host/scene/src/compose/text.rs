//! A line of text, as a picture for each glyph.

use temblor_abi::Font;
use temblor_renderer::Rgba;

use super::add_picture;
use crate::assets::{Assets, Stamp, Typeface, oversampling};
use crate::frame::FrameData;

/// The line starts at `x`, on the baseline `y`. All is in pixels.
pub(crate) fn add_text(
    frame: &mut FrameData,
    assets: &mut Assets,
    [mut x, y]: [f32; 2],
    font: Font,
    size: f32,
    text: &[u8],
    color: Rgba,
) {
    if !size.is_finite() || size <= 0.0 {
        return;
    }
    for &byte in text {
        if x >= frame.size.width as f32 || frame.is_full() {
            break;
        }
        if let Some(Stamp { material, cutout, size: made_at }) = assets.glyph(font, size, byte) {
            let (zoom, steps) = (size.round() / f32::from(made_at), oversampling(made_at));
            let [left, top, width, height] = cutout.area.map(|pixels| pixels * zoom);
            let area = [(x * steps).round() / steps + left, y.round() + top, width, height];
            add_picture(frame, &assets.materials, material, area, cutout.image, color);
        }
        x += size * Typeface::of(font).metrics.advances[usize::from(byte)];
    }
}
