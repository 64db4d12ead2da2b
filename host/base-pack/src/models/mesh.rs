//! Solids, and ways to place and join them. Forward is +x, left +y and up +z.

use std::f32::consts::{PI, TAU};
use std::ops::Add;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::Paint;

#[derive(Clone, Default)]
pub(super) struct Mesh(pub(super) Vec<Face>);

/// Convex, and anticlockwise from outside.
#[derive(Clone)]
pub(super) struct Face {
    pub(super) corners: Vec<Vec3>,
    pub(super) paint: Paint,
}

impl Face {
    pub(super) fn normal(&self) -> Vec3 {
        let first = self.corners[0];
        self.corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum::<Vec3>().normalize_or_zero()
    }
}

/// Joins outlines that follow each other along x, and closes both ends.
fn loft(paint: Paint, rings: &[Vec<Vec3>]) -> Mesh {
    let band = |pair: &[Vec<Vec3>]| {
        let quad = |at: usize| {
            [(0, at), (0, at + 1), (1, at + 1), (1, at)].map(|(ring, at)| pair[ring][at % pair[0].len()]).to_vec()
        };
        (0..pair[0].len()).map(quad).collect::<Vec<_>>()
    };
    let is_closed = rings.first() == rings.last();
    let ends =
        [rings[0].iter().rev().copied().collect(), rings[rings.len() - 1].clone()].into_iter().filter(|_| !is_closed);
    let faces = rings.windows(2).flat_map(band).chain(ends).map(|corners| Face { corners, paint });
    Mesh(faces.filter(|face| face.normal() != Vec3::ZERO).collect())
}

/// Along x, with so many sides. Each row of the profile is an x and a radius.
pub(super) fn tube(paint: Paint, sides: usize, profile: &[[f32; 2]]) -> Mesh {
    let corner = |side: usize| Vec2::from_angle(TAU * (side as f32 + 0.5) / sides as f32);
    let ring = |&[x, radius]: &[f32; 2]| {
        (0..sides).map(corner).map(|way| Vec3::new(x, way.x * radius, way.y * radius)).collect()
    };
    loft(paint, &profile.iter().map(ring).collect::<Vec<_>>())
}

/// Along x, with its long edges cut off. Each row is an x, half a width and half a height.
pub(super) fn bar(paint: Paint, profile: &[[f32; 3]]) -> Mesh {
    let ring = |&[x, y, z]: &[f32; 3]| {
        let cut = 0.35 * y.min(z);
        let half = [(y, cut - z), (y, z - cut), (y - cut, z), (cut - y, z)];
        [1.0, -1.0].into_iter().flat_map(|turn| half.map(|(y, z)| Vec3::new(x, y * turn, z * turn))).collect()
    };
    loft(paint, &profile.iter().map(ring).collect::<Vec<_>>())
}

/// About the origin.
pub(super) fn block(paint: Paint, [length, width, height]: [f32; 3]) -> Mesh {
    slab(
        paint,
        width,
        &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, z]| [x * length / 2.0, z * height / 2.0]),
    )
}

/// A convex outline of x and z, anticlockwise with x to the right, made this thick along y.
pub(super) fn slab(paint: Paint, thickness: f32, outline: &[[f32; 2]]) -> Mesh {
    loft(paint, &[0.5, -0.5].map(|side| outline.iter().map(|&[x, z]| Vec3::new(x, side * thickness, z)).collect()))
}

pub(super) fn ball(paint: Paint, sides: usize, radius: f32) -> Mesh {
    let row = |step: usize| Vec2::from_angle(PI * step as f32 / (sides / 2) as f32) * radius;
    tube(
        paint,
        sides,
        &(0..=sides / 2).map(row).map(|row| [-row.x, if row.y < 1e-3 { 0.0 } else { row.y }]).collect::<Vec<_>>(),
    )
    .upright()
}

/// About x.
pub(super) fn hoop(paint: Paint, sides: usize, radius: f32, thickness: f32) -> Mesh {
    let (half, inner) = (thickness / 2.0, radius - thickness);
    tube(paint, sides, &[[-half, inner], [-half, radius], [half, radius], [half, inner], [-half, inner]])
}

/// One quad that faces x.
pub(super) fn sheet(radius: f32) -> Mesh {
    let corners =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(y, z)| Vec3::new(0.0, y, z) * radius).to_vec();
    Mesh(vec![Face { corners, paint: Paint::Flash }])
}

impl Mesh {
    pub(super) fn placed(mut self, place: Affine3A) -> Self {
        for face in &mut self.0 {
            face.corners.iter_mut().for_each(|corner| *corner = place.transform_point3(*corner));
            if place.matrix3.determinant() < 0.0 {
                face.corners.reverse();
            }
        }
        self
    }

    pub(super) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3A::from_translation(Vec3::new(x, y, z)))
    }

    pub(super) fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.placed(Affine3A::from_quat(Quat::from_axis_angle(axis, degrees.to_radians())))
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        self.placed(Affine3A::from_scale(Vec3::splat(factor)))
    }

    /// What lay along x stands along z.
    pub(super) fn upright(self) -> Self {
        self.turned(Vec3::Y, -90.0)
    }

    /// With its mirror image on the other side.
    pub(super) fn paired(self) -> Self {
        self.clone().placed(Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0))) + self
    }

    /// So many copies about an axis.
    pub(super) fn around(self, axis: Vec3, count: usize) -> Self {
        Self((0..count).flat_map(|copy| self.clone().turned(axis, 360.0 * copy as f32 / count as f32).0).collect())
    }

    /// So many copies, each this much further along x.
    pub(super) fn repeated(self, count: usize, step: f32) -> Self {
        Self((0..count).flat_map(|copy| self.clone().at(copy as f32 * step, 0.0, 0.0).0).collect())
    }

    /// Its least and its greatest corner.
    pub(super) fn bounds(&self) -> [Vec3; 2] {
        let corners = || self.0.iter().flat_map(|face| &face.corners).copied();
        [corners().reduce(Vec3::min), corners().reduce(Vec3::max)].map(Option::unwrap_or_default)
    }
}

impl Add for Mesh {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}
