//! What hides what.

use temblor_renderer::{Frame, View};

use crate::{Area, Pixel};

/// How near the nearest thing is at each pixel.
#[derive(Default)]
pub struct DepthBuffer(Vec<f32>);

impl DepthBuffer {
    /// Empties the part that `view` covers. Do this before each view.
    pub fn clear(&mut self, frame: &Frame, view: &View) {
        self.0.resize(frame.width as usize * frame.height as usize, 0.0);
        Area::of(frame, view).runs().for_each(|run| self.0[run].fill(0.0));
    }

    /// Whether nothing that was written lies in front of `pixel`.
    #[inline]
    pub fn shows(&self, pixel: Pixel) -> bool {
        pixel.rank >= self.0[pixel.at]
    }

    /// Makes `pixel` hide what lies behind it.
    #[inline]
    pub fn write(&mut self, pixel: Pixel) {
        self.0[pixel.at] = pixel.rank;
    }
}
