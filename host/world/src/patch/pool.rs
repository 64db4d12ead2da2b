//! The planes of one patch. Near matches are merged, the earliest winning, so the order of look-ups shapes the result.

use glam::Vec3;

use super::TOLERANCE;
use crate::geometry::Plane;

/// A plane in a [`Pool`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PlaneId(usize);

/// A pooled plane that bounds a facet.
#[derive(Clone, Copy)]
pub(super) struct Oriented {
    pub id: PlaneId,
    /// The pooled plane faces into the facet.
    pub reversed: bool,
}

#[derive(Default)]
pub(super) struct Pool(Vec<Plane>);

impl Pool {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, id: PlaneId) -> Plane {
        self.0[id.0]
    }

    pub(super) fn outward(&self, border: Oriented) -> Plane {
        if border.reversed { -self.get(border.id) } else { self.get(border.id) }
    }

    /// The plane through three points, unless they are in a line.
    pub(super) fn through(&mut self, points: [Vec3; 3]) -> Option<PlaneId> {
        let [p, q, s] = points;
        let cross = (s - p).cross(q - p);
        if cross.length() == 0.0 {
            return None;
        }
        let normal = cross.normalize_or_zero();
        let holds = |plane: &Plane| {
            normal.dot(plane.normal) >= 0.0 && points.iter().all(|&point| plane.height(point).abs() <= TOLERANCE)
        };
        let found = self.0.iter().position(holds).map(PlaneId);
        Some(found.unwrap_or_else(|| self.push(Plane { normal, distance: p.dot(normal) })))
    }

    /// The pooled plane that is `plane`, or its opposite.
    pub(super) fn like(&mut self, plane: Plane) -> Oriented {
        let found = self.0.iter().enumerate().find_map(|(index, pooled)| {
            let reversed = !same(*pooled, plane);
            (!reversed || same(*pooled, -plane)).then_some(Oriented { id: PlaneId(index), reversed })
        });
        found.unwrap_or_else(|| Oriented { id: self.push(plane), reversed: false })
    }

    /// Whether a pooled plane is `plane`, or its opposite.
    pub(super) fn is_like(&self, id: PlaneId, plane: Plane) -> bool {
        same(self.get(id), plane) || same(self.get(id), -plane)
    }

    fn push(&mut self, plane: Plane) -> PlaneId {
        self.0.push(plane);
        PlaneId(self.0.len() - 1)
    }
}

fn same(a: Plane, b: Plane) -> bool {
    (a.normal - b.normal).abs().max_element() < 0.0001 && (a.distance - b.distance).abs() < 0.02
}
