//! Boxes against planes and lines, and polygons cut by planes.

use glam::{Mat3, Vec3};
use temblor_abi::Bounds;
use temblor_renderer::{Instance, Plane};

/// The box that every union replaces.
pub(crate) const NO_BOUNDS: Bounds = Bounds::new(Vec3::MAX, Vec3::MIN);

pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    points.into_iter().fold(NO_BOUNDS, |bounds, point| bounds.union(Bounds::new(point, point)))
}

pub(crate) fn half_size(bounds: Bounds) -> Vec3 {
    (bounds.max - bounds.min) * 0.5
}

/// The box in the world around a box in an instance's space.
pub(crate) fn placed(bounds: Bounds, instance: &Instance) -> Bounds {
    let center = instance.origin + instance.axes * bounds.center();
    let half = instance.axes.abs() * half_size(bounds);
    Bounds::new(center - half, center + half)
}

/// How far the corner of a box that is most in front of a plane is in front of it.
pub(crate) fn greatest_height(plane: Plane, bounds: Bounds) -> f32 {
    plane.height(bounds.center()) + plane.normal.abs().dot(half_size(bounds))
}

pub(crate) fn flipped(plane: Plane) -> Plane {
    Plane { normal: -plane.normal, distance: -plane.distance }
}

pub(crate) fn axes([forward, left, up]: [Vec3; 3]) -> Mat3 {
    Mat3::from_cols(forward, left, up)
}

/// The front normal of a clockwise triangle, or zero.
pub(crate) fn triangle_normal([first, second, third]: [Vec3; 3]) -> Vec3 {
    (third - first).cross(second - first).normalize_or_zero()
}

/// The four side planes of a view, facing in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frustum(pub(crate) [Plane; 4]);

impl Frustum {
    pub(crate) fn meets(&self, bounds: Bounds) -> bool {
        self.0.iter().all(|&plane| greatest_height(plane, bounds) >= 0.0)
    }
}

/// The points from `start` to `start + step`.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) start: Vec3,
    pub(crate) step: Vec3,
}

impl Segment {
    /// Whether it comes within about a unit of a box, so that a flat box is not missed by rounding.
    pub(crate) fn meets(self, bounds: Bounds) -> bool {
        let Bounds { min, max } = bounds.grown(1.0);
        let [one, other] = [min, max].map(|corner| (corner - self.start) / self.step);
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
    }

    /// Whether it passes through a triangle, from either side.
    pub(crate) fn crosses(self, triangle: [Vec3; 3]) -> bool {
        let [first, second, third] = triangle.map(|corner| corner - self.start);
        let sides = Vec3::from(
            [(first, second), (second, third), (third, first)].map(|(from, to)| from.cross(to).dot(self.step)),
        );
        let share = first.cross(second).dot(third) / sides.element_sum();
        (sides.min_element() >= 0.0 || sides.max_element() <= 0.0) && (0.0..=1.0).contains(&share)
    }
}

/// Cuts convex polygons, in buffers that it keeps.
#[derive(Default)]
pub(crate) struct Clipper {
    polygon: Vec<Vec3>,
    kept: Vec<Vec3>,
}

impl Clipper {
    /// What is left of a triangle in front of all planes. A point within `tolerance` of a plane counts as on it.
    pub(crate) fn clip(&mut self, triangle: [Vec3; 3], planes: &[Plane], tolerance: f32) -> &[Vec3] {
        self.polygon.clear();
        self.polygon.extend(triangle);
        for plane in planes {
            let height = |point| Some(plane.height(point)).filter(|height| height.abs() > tolerance).unwrap_or(0.0);
            if !self.polygon.iter().any(|&point| height(point) > 0.0) {
                return &[];
            }
            self.kept.clear();
            for (&from, &to) in self.polygon.iter().zip(self.polygon.iter().cycle().skip(1)) {
                let (start, end) = (height(from), height(to));
                if start >= 0.0 {
                    self.kept.push(from);
                }
                if start * end < 0.0 {
                    self.kept.push(from.lerp(to, start / (start - end)));
                }
            }
            std::mem::swap(&mut self.polygon, &mut self.kept);
        }
        &self.polygon
    }
}
