//! A facet's polygon, cut from a huge square.
//!
//! Its rounding errors end up in the bevel planes, and so in where a player stops. Taking the outline from the
//! cell's corners would be more accurate and would disagree with every other engine.

use glam::Vec3;

use super::TOLERANCE;
use crate::geometry::Plane;

/// No map reaches farther than this from its origin.
pub(super) const MAP_REACH: f32 = 65535.0;

/// The part of `surface` that is behind every border, if any is.
pub(super) fn outline(surface: Plane, mut borders: impl Iterator<Item = Plane>) -> Option<Vec<Vec3>> {
    borders.try_fold(huge_square(surface), |polygon, border| keep_front(&polygon, -border))
}

fn huge_square(Plane { normal, distance }: Plane) -> Vec<Vec3> {
    let size = normal.abs();
    let rough_up = if size.z > size.x && size.z > size.y { Vec3::X } else { Vec3::Z };
    let up = (rough_up + -rough_up.dot(normal) * normal).normalize_or_zero();
    let (right, up, centre) = (up.cross(normal) * MAP_REACH, up * MAP_REACH, normal * distance);
    vec![centre - right + up, centre + right + up, centre + right - up, centre - right - up]
}

fn keep_front(polygon: &[Vec3], plane: Plane) -> Option<Vec<Vec3>> {
    if !polygon.iter().any(|&point| plane.height(point) > TOLERANCE) {
        return None;
    }
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (point, next) in edges(polygon) {
        let (height, next_height) = (plane.height(point), plane.height(next));
        if height >= -TOLERANCE {
            kept.push(point);
        }
        if height.min(next_height) < -TOLERANCE && height.max(next_height) > TOLERANCE {
            let crossing = point + height / (height - next_height) * (next - point);
            kept.push(Vec3::select(plane.normal.abs().cmpeq(Vec3::ONE), plane.normal * plane.distance, crossing));
        }
    }
    Some(kept)
}

/// Each vertex with its successor.
pub(super) fn edges(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
