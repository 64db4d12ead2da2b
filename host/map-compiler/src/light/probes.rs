//! The points at which a lightmap's texels are measured.

use glam::{DVec2, DVec3, USizeVec2, Vec3};

use super::Stage;
use crate::Quality;
use crate::surfaces::{Chart, Form};

/// How far off its surface a probe stands. A patch often lies a little within the brushes that seal it.
const FLAT_LIFT: f64 = 0.25;
const CURVED_LIFTS: [f64; 3] = [1.0, 4.0, 10.0];
const QUARTERS: [DVec2; 4] =
    [DVec2::new(-0.375, -0.125), DVec2::new(0.125, -0.375), DVec2::new(0.375, 0.125), DVec2::new(-0.125, 0.375)];

/// A point in the open.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) position: Vec3,
    /// Zero for one that takes light from all sides.
    pub(super) normal: Vec3,
    pub(super) cluster: usize,
}

impl Stage<'_> {
    pub(super) fn probe(&self, position: Vec3, normal: Vec3) -> Option<Probe> {
        Some(Probe { position, normal, cluster: self.space.open_cluster_at(position.as_dvec3(), self.level)? })
    }

    /// Those of each texel of a chart. One that lies inside a wall has none.
    pub(super) fn probes(&self, chart: &Chart, spacing: f64, quality: Quality) -> Vec<Vec<Probe>> {
        let offsets = if quality == Quality::Full { &QUARTERS[..] } else { &[DVec2::ZERO] };
        let of_texel = |at: usize| {
            let texel = USizeVec2::new(at % chart.size.x, at / chart.size.x).as_dvec2();
            offsets.iter().filter_map(|offset| self.probe_at(chart, spacing, texel + offset)).collect()
        };
        (0..chart.size.element_product()).map(of_texel).collect()
    }

    fn probe_at(&self, chart: &Chart, spacing: f64, texel: DVec2) -> Option<Probe> {
        match &chart.form {
            Form::Flat { polygon, plane, axes, first } => {
                let (mut point, depth) = (DVec3::ZERO, 3 - axes[0] - axes[1]);
                [point[axes[0]], point[axes[1]]] = ((first + texel) * spacing).to_array();
                point[depth] = -plane.height(point) / plane.normal[depth];
                let nearest = polygon.nearest(plane.normal, point);
                if nearest.distance(point) > 2.5 * spacing {
                    return None;
                }
                // Beyond its edge a face goes on, so that it matches the next one, unless something stands in the way.
                let within = if nearest == point { point } else { nearest.move_towards(polygon.middle(), 1.0) };
                let [point, within] = [point, within].map(|point| (point + plane.normal * FLAT_LIFT).as_vec3());
                let probe = |position| self.probe(position, plane.normal.as_vec3());
                probe(point)
                    .filter(|_| point == within || !self.tracer.is_blocked(within, point))
                    .or_else(|| probe(within))
            }
            Form::Curved(patch) => {
                let place = (texel / (chart.size - 1).as_dvec2()).clamp(DVec2::splat(0.005), DVec2::splat(0.995));
                let (point, normal) = (patch.on_triangles(place), patch.normal_at(place));
                CURVED_LIFTS
                    .into_iter()
                    .find_map(|lift| self.probe((point + normal * lift).as_vec3(), normal.as_vec3()))
            }
            Form::Loose => None,
        }
    }
}
