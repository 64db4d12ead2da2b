//! The light that the map compiler measured on a grid, for whatever moves.

use glam::{USizeVec3, Vec3};
use temblor_formats::bsp::{Bsp, LightSample};
use temblor_renderer::{Options, PoseVertex};

use super::brightened;

/// The share of the measured ambient light that models get.
const AMBIENT_SCALE: f32 = 0.6;

/// The light at a point. Colours run from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GridLight {
    /// From all around.
    pub ambient: Vec3,
    /// From one direction.
    pub directed: Vec3,
    /// Towards that light: of unit length, or zero inside a wall.
    pub direction: Vec3,
}

pub(super) struct LightGrid {
    origin: Vec3,
    cell: Vec3,
    counts: USizeVec3,
}

impl LightGrid {
    pub(super) const DEFAULT_CELL: Vec3 = Vec3::new(64.0, 64.0, 128.0);

    /// None unless the map has exactly the samples that fill its bounds.
    pub(super) fn new(map: &Bsp, cell: Vec3) -> Option<Self> {
        let first = (map.models[0].mins / cell).ceil();
        let counts = ((map.models[0].maxs / cell).floor() - first + 1.0).as_usizevec3();
        let samples = counts.x.checked_mul(counts.y)?.checked_mul(counts.z)?;
        (samples > 0 && samples == map.light_grid.len()).then_some(Self { origin: first * cell, cell, counts })
    }

    pub(super) fn sample(&self, samples: &[LightSample], point: Vec3, options: &Options) -> GridLight {
        let place = (point - self.origin) / self.cell;
        if !place.is_finite() {
            return GridLight::default();
        }
        let (low, within) = (place.floor().as_usizevec3().min(self.counts - 1), place - place.floor());
        let (mut light, mut total) = (GridLight::default(), 0.0);
        for corner in 0..8 {
            let step = USizeVec3::new(corner, corner >> 1, corner >> 2) & 1;
            let at = low + step;
            if at.cmpge(self.counts).any() {
                continue;
            }
            let sample = samples[at.x + self.counts.x * (at.y + self.counts.y * at.z)];
            let in_a_wall = sample.ambient == [0; 3];
            let weight = if in_a_wall { 0.0 } else { (1.0 - step.as_vec3() - within).abs().element_product() };
            let color = |stored| brightened(stored, options);
            light.ambient += color(sample.ambient) * weight;
            light.directed += color(sample.directed) * weight;
            light.direction += PoseVertex::direction(sample.direction) * weight;
            total += weight;
        }
        let scale = if total > 0.0 && total < 0.99 { total.recip() } else { 1.0 };
        GridLight {
            ambient: light.ambient * scale * AMBIENT_SCALE,
            directed: light.directed * scale,
            direction: light.direction.normalize_or_zero(),
        }
    }
}
