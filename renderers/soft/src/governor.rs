//! Holds a frame rate by drawing the world smaller.

use std::time::Duration;

use temblor_renderer::Options;

/// The share of a frame's time that drawing may take. Showing the picture and running the game take the rest.
const BUDGET: f32 = 0.8;
const LEAST_SCALE: f32 = 0.25;
/// The scale moves in steps of this, so that the picture does not swim.
const STEP: f32 = 1.0 / 16.0;

pub(crate) struct Governor {
    /// On the player's render scale.
    factor: f32,
    /// Of the last few frames, as a share of the budget.
    load: f32,
}

impl Default for Governor {
    fn default() -> Self {
        Self { factor: 1.0, load: 0.9 }
    }
}

impl Governor {
    pub(crate) fn scale(&self, options: &Options) -> f32 {
        let factor = if options.target_rate > 0.0 { self.factor } else { 1.0 };
        // The player may lower their scale while the factor is low.
        (options.render_scale * factor).max(LEAST_SCALE.min(options.render_scale))
    }

    pub(crate) fn learn(&mut self, options: &Options, drawing: Duration) {
        // One stall, as for a level's textures, says nothing of the next frame.
        let load = (drawing.as_secs_f32() * options.target_rate / BUDGET).min(2.0);
        self.load += (load - self.load) / 8.0;
        let load_at = |factor: f32| self.load * (factor / self.factor).powi(2);
        let factor = match self.load {
            1.0.. if (self.factor - STEP) * options.render_scale >= LEAST_SCALE => self.factor - STEP,
            _ if self.factor < 1.0 && load_at(self.factor + STEP) < 0.9 => self.factor + STEP,
            _ => return,
        };
        (self.load, self.factor) = (load_at(factor), factor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scales of the last hundred frames, where a whole picture takes that long.
    fn settle(governor: &mut Governor, options: &Options, whole_ms: f32) -> Vec<f32> {
        let frame = |_| {
            let scale = governor.scale(options);
            governor.learn(options, Duration::from_secs_f32((2.0 + whole_ms * scale * scale) / 1e3));
            scale
        };
        let mut scales = (0..300).map(frame).collect::<Vec<_>>().split_off(200);
        scales.dedup();
        scales
    }

    #[test]
    fn the_scale_settles_where_the_rate_is_held_and_comes_back() {
        let (mut governor, options) = (Governor::default(), Options { target_rate: 50.0, ..Options::default() });
        assert_eq!(settle(&mut governor, &options, 50.0), [0.5]);
        assert_eq!(settle(&mut governor, &options, 5000.0), [LEAST_SCALE]);
        assert_eq!(governor.scale(&Options { render_scale: 0.5, ..options }), LEAST_SCALE);
        assert_eq!(settle(&mut governor, &options, 10.0), [1.0]);
        assert_eq!(settle(&mut governor, &Options::default(), 50.0), [1.0]);
    }
}
