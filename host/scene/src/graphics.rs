//! The player's settings for the picture, and the figures that show what it costs.

use std::time::{Duration, Instant};

use temblor_renderer::{Options, Tally};

/// What to draw, and how. The default is the picture of Quake III in a window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Graphics {
    /// What is left to the renderer.
    pub options: Options,
    /// Whether the map's flares are drawn.
    pub flares: bool,
    /// Whether dynamic lights are left out.
    pub no_dynamic_lights: bool,
    /// Whether models that have a shadow plane are flattened onto it.
    pub projected_shadows: bool,
    /// By how many levels of detail models are coarser than their size asks; finer if negative.
    pub detail_bias: isize,
    /// Where the map's visibility table is read.
    pub pvs: Pvs,
}

/// Where the map's visibility table is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pvs {
    /// At the eye.
    #[default]
    Followed,
    /// Where the eye last was while it was followed.
    Locked,
    /// Nowhere: everything in the view is drawn.
    Ignored,
}

/// The cost of the latest frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Speeds {
    /// The renderer's count for a recent frame.
    pub tally: Tally,
    /// The world's surfaces in the last view of it.
    pub surfaces: usize,
    /// The share of the last 128 views of the world that needed no new walk of the map.
    pub reuse: f32,
    /// From [`Scene::begin_screen`](crate::Scene::begin_screen) to the end of the frame.
    pub main: Duration,
    /// The worker's time over the last list that it made.
    pub visibility: Duration,
    /// Drawing and showing a frame, with any wait for the display.
    pub render: Duration,
    /// When the frame in flight will probably have been shown.
    pub shown_by: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Meter {
    pub(crate) speeds: Speeds,
    started: Option<Instant>,
    /// A bit for each recent view, the newest lowest: whether it reused the walk.
    reused: u128,
    views: u32,
}

impl Meter {
    pub(crate) fn start(&mut self) {
        self.started = Some(Instant::now());
    }

    pub(crate) fn stop(&mut self) {
        self.speeds.main = self.started.take().map_or(Duration::ZERO, |started| started.elapsed());
    }

    pub(crate) fn count_view(&mut self, surfaces: usize, reused: bool) {
        (self.reused, self.views) = (self.reused << 1 | u128::from(reused), u128::BITS.min(self.views + 1));
        (self.speeds.surfaces, self.speeds.reuse) = (surfaces, self.reused.count_ones() as f32 / self.views as f32);
    }
}
