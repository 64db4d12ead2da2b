//! The light in the open, for whatever moves.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{USizeVec3, Vec2, Vec3};
use temblor_formats::bsp::{LightSample, Model};

use super::{Stage, spiral};
use crate::Workers;
use crate::parts::Level;

const USUAL_CELL: Vec3 = Vec3::new(64.0, 64.0, 128.0);
const MAX_SAMPLES: f32 = (1 << 19) as f32;
const RAYS: usize = 48;

fn counts(world: &Model, cell: Vec3) -> Vec3 {
    ((world.maxs / cell).floor() - (world.mins / cell).ceil() + 1.0).max(Vec3::ZERO)
}

/// The map's `gridsize`, or a greater one if that would make too many samples.
pub(super) fn cell(level: &Level, world: &Model) -> Vec3 {
    let mut cell =
        level.world().vector("gridsize").map_or(USUAL_CELL, |cell| cell.as_vec3().max(Vec3::splat(8.0)).round());
    while counts(world, cell).element_product() > MAX_SAMPLES {
        cell *= 2.0;
    }
    cell
}

impl Stage<'_> {
    pub(super) fn grid(&self, world: &Model, cell: Vec3, workers: Workers) -> Vec<LightSample> {
        let (first, counts) = ((world.mins / cell).ceil(), counts(world, cell).as_usizevec3());
        workers.map("light grid", counts.element_product(), |at| {
            let point = (first
                + USizeVec3::new(at % counts.x, at / counts.x % counts.y, at / counts.x / counts.y).as_vec3())
                * cell;
            self.sample(point, &mut Rng::with_seed(at as u64)).unwrap_or(LightSample {
                ambient: [0; 3],
                directed: [0; 3],
                direction: [0; 2],
            })
        })
    }

    /// Nothing, deep in a wall.
    fn sample(&self, point: Vec3, random: &mut Rng) -> Option<LightSample> {
        let nudges =
            (0..8).map(|corner: usize| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { 18.0 } else { -18.0 })));
        let probe = [Vec3::ZERO].into_iter().chain(nudges).find_map(|nudge| self.probe(point + nudge, Vec3::ZERO))?;
        let mut lights = Vec::new();
        self.shine(&probe, &self.lamps.near([&probe].into_iter(), self.visibility), random, |light, way| {
            lights.push((light, way))
        });
        // A surface takes a quarter of what comes evenly from all around.
        lights.extend((0..RAYS).map(|ray| spiral(ray, RAYS, Vec2::splat(0.5))).map(|(share, turn)| {
            let height = 2.0 * share - 1.0;
            let way = (turn * (1.0 - height * height).sqrt()).extend(height);
            (self.arriving(probe.position, way) * 4.0 / RAYS as f32, way)
        }));
        let way = lights.iter().map(|(light, way)| way * light.element_sum()).sum::<Vec3>().normalize_or(Vec3::Z);
        let facing = |side: Vec3| lights.iter().map(|(light, own)| light * own.dot(side).max(0.0)).sum::<Vec3>();
        // Engines take six tenths of the ambient part.
        let (across, up) = way.any_orthonormal_pair();
        let sides = [across, -across, up, -up, -way].into_iter().map(facing).sum::<Vec3>() / 5.0;
        Some(LightSample {
            ambient: self.to_bytes((sides / 0.6).max(Vec3::ONE)),
            directed: self.to_bytes((facing(way) - sides - self.ambient).max(Vec3::ZERO)),
            direction: [way.z.clamp(-1.0, 1.0).acos(), way.y.atan2(way.x)]
                .map(|angle| (angle / TAU * 256.0).round() as i32 as u8),
        })
    }
}
