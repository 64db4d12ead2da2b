//! Curved surfaces.

use glam::{DVec2, DVec3, USizeVec2};

use crate::source::Patch;

/// A point of a patch.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) position: DVec3,
    pub(crate) texture: DVec2,
}

impl Patch {
    /// Control points in a row, and rows.
    pub(crate) fn size(&self) -> USizeVec2 {
        USizeVec2::new(self.width, self.points.len() / self.width)
    }

    /// `place` runs from 0 to 1 along its rows and down its columns.
    pub(crate) fn at(&self, place: DVec2) -> Point {
        let arcs = self.size() / 2;
        let scaled = place.clamp(DVec2::ZERO, DVec2::ONE) * arcs.as_dvec2();
        let arc = scaled.as_usizevec2().min(arcs - 1);
        let weights = (scaled - arc.as_dvec2()).to_array().map(|t| [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t]);
        (0..9).fold(Point { position: DVec3::ZERO, texture: DVec2::ZERO }, |sum, at| {
            let (position, texture) = self.points[(2 * arc.y + at / 3) * self.width + 2 * arc.x + at % 3];
            let weight = weights[0][at % 3] * weights[1][at / 3];
            Point { position: sum.position + position * weight, texture: sum.texture + texture * weight }
        })
    }

    pub(crate) fn normal_at(&self, place: DVec2) -> DVec3 {
        // An edge may be drawn together into a point.
        let place = place.clamp(DVec2::splat(0.01), DVec2::splat(0.99));
        let [along, down] =
            DVec2::AXES.map(|axis| self.at(place + axis * 0.01).position - self.at(place - axis * 0.01).position);
        along.cross(down).normalize_or(DVec3::Z)
    }

    /// The longest way through its control points along a row, and down a column.
    pub(crate) fn lengths(&self) -> DVec2 {
        let length = |count: usize, first: usize, step: usize| -> f64 {
            (1..count).map(|at| self.points[first + at * step].0.distance(self.points[first + (at - 1) * step].0)).sum()
        };
        let USizeVec2 { x: width, y: height } = self.size();
        let rows = (0..height).map(|row| length(width, row * width, 1)).fold(0.0, f64::max);
        DVec2::new(rows, (0..width).map(|column| length(height, column, width)).fold(0.0, f64::max))
    }

    fn cells(&self) -> USizeVec2 {
        (self.size() / 2 * 6).min((self.lengths() / 8.0).ceil().as_usizevec2()).max(self.size() - 1)
    }

    /// The point of [`Self::triangles`] for a place. A point of the curve itself may lie in their shadow.
    pub(crate) fn on_triangles(&self, place: DVec2) -> DVec3 {
        let cells = self.cells().as_dvec2();
        let (cell, within) = ((place * cells).floor(), (place * cells).fract());
        let corner = |x: f64, y: f64| self.at((cell + DVec2::new(x, y)) / cells).position;
        let (near, weights) = if within.element_sum() <= 1.0 {
            (corner(0.0, 0.0), within)
        } else {
            (corner(1.0, 1.0), 1.0 - DVec2::new(within.y, within.x))
        };
        near + (corner(1.0, 0.0) - near) * weights.x + (corner(0.0, 1.0) - near) * weights.y
    }

    /// The places of the corners of triangles that follow it closely.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [DVec2; 3]> {
        let cells = self.cells();
        (0..cells.element_product()).flat_map(move |cell| {
            let corner = |x: usize, y: usize| {
                USizeVec2::new(cell % cells.x + x, cell / cells.x + y).as_dvec2() / cells.as_dvec2()
            };
            [[corner(0, 0), corner(0, 1), corner(1, 0)], [corner(1, 0), corner(0, 1), corner(1, 1)]]
        })
    }
}
