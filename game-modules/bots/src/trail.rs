//! Where a bot has been. Preferring the places that it has neglected takes it round the whole map.

use std::collections::BTreeMap;

use glam::Vec3;

/// The sides of the cells, in units: about a doorway, and about a room.
const SCALES: [Vec3; 2] = [Vec3::new(64.0, 64.0, 64.0), Vec3::new(288.0, 288.0, 128.0)];
/// After this many milliseconds a place is half as fresh as one never seen.
const HALF_FRESH: f32 = 20_000.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail([BTreeMap<[i32; 3], i32>; SCALES.len()]);

impl Trail {
    pub(crate) fn mark(&mut self, place: Vec3, now: i32) {
        for (visits, scale) in self.0.iter_mut().zip(SCALES) {
            visits.insert(cell(place, scale), now);
        }
    }

    /// From 0, for where the bot is, to 1, for where it has never been.
    pub(crate) fn freshness(&self, place: Vec3, now: i32) -> f32 {
        let at_scale = |(visits, scale): (&BTreeMap<_, i32>, Vec3)| {
            visits.get(&cell(place, scale)).map_or(1.0, |then| 1.0 - HALF_FRESH / (HALF_FRESH + (now - then) as f32))
        };
        self.0.iter().zip(SCALES).map(at_scale).sum::<f32>() / SCALES.len() as f32
    }
}

fn cell(place: Vec3, scale: Vec3) -> [i32; 3] {
    (place / scale).floor().as_ivec3().to_array()
}
