//! Triangles on the screen, and the pixels that they cover.
//!
//! All that varies over a triangle is kept as a *ramp*: the vector whose dot product with a pixel's (x, y, 1) gives
//! the value there. Ramps come straight from the corners before the division by depth, so a triangle that reaches
//! behind the eye needs no clipping: a plane that cuts it is only one more ramp that must not be negative.

use std::ops::Range;

use temblor_renderer::glam::{DVec3, Mat3, Vec3};
use temblor_renderer::{Frame, View};

/// The pixels of a view that lie within the picture.
#[derive(Clone, Debug)]
pub struct Area {
    /// From the left.
    pub columns: Range<usize>,
    /// From the top.
    pub rows: Range<usize>,
    /// The picture's width.
    pub stride: usize,
}

impl Area {
    /// The area of `view`.
    pub fn of(frame: &Frame, view: &View) -> Self {
        let within = |start: i32, length: i32, side: u32| {
            let [start, end] = [start, start.saturating_add(length.max(0))].map(|at| at.clamp(0, side as i32) as usize);
            start..end
        };
        Self {
            columns: within(view.rect.x, view.rect.width, frame.width),
            rows: within(view.rect.y, view.rect.height, frame.height),
            stride: frame.width as usize,
        }
    }

    /// Each row, as places in a buffer of the picture's size.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.rows.clone().map(|y| y * self.stride + self.columns.start..y * self.stride + self.columns.end)
    }
}

/// One pixel of a [`Triangle`].
#[derive(Clone, Copy, Debug)]
pub struct Pixel {
    /// Its place in a buffer of the picture's size.
    pub at: usize,
    /// Its centre's x, y and 1.
    pub center: Vec3,
    /// Greater in front.
    pub(crate) rank: f32,
}

/// A triangle that faces the right way and may be in view.
#[derive(Clone, Debug)]
pub struct Triangle {
    /// In the world.
    pub corners: [Vec3; 3],
    /// For each corner, a ramp of its weight over the depth. It is 0 along the opposite edge, and positive inside.
    pub edges: [Vec3; 3],
    /// A ramp of one over the depth.
    pub nearness: Vec3,
    pub(crate) indexes: [u32; 3],
    /// A ramp for the depth buffer.
    pub(crate) rank: Vec3,
    /// The ramps that are positive inside: the edges, the near plane and the view's clip plane. Two triangles get
    /// exact opposites for an edge that they share, so that no pixel along it is missed or painted twice.
    pub(crate) limits: [DVec3; 5],
    pub(crate) bounds: Area,
    /// In pixels; infinite if it reaches behind the eye.
    pub(crate) size: f32,
}

impl Triangle {
    /// Calls `take` for each of its pixels, a row at a time.
    #[inline]
    pub fn scan(&self, mut take: impl FnMut(Pixel)) {
        let ramp = self.rank;
        for y in self.bounds.rows.clone() {
            let (columns, row) = (self.columns(y), y * self.bounds.stride);
            let mut center = Vec3::new(columns.start as f32 + 0.5, y as f32 + 0.5, 1.0);
            let at_left = ramp.y * center.y + ramp.z;
            for at in row + columns.start..row + columns.end {
                take(Pixel { at, center, rank: ramp.x * center.x + at_left });
                center.x += 1.0;
            }
        }
    }

    /// How much of each corner is in the point at a pixel's `center`.
    #[inline]
    pub fn weights(&self, center: Vec3) -> Vec3 {
        Vec3::from_array(self.edges.map(|edge| edge.dot(center))) * self.depth(center)
    }

    /// How far ahead of the eye that point is.
    #[inline]
    pub fn depth(&self, center: Vec3) -> f32 {
        self.nearness.dot(center).recip()
    }

    /// Where that point is in the world.
    #[inline]
    pub fn point(&self, center: Vec3) -> Vec3 {
        let [first, second, third] = self.corners;
        first + Mat3::from_cols(Vec3::ZERO, second - first, third - first) * self.weights(center)
    }

    /// The direction that its front faces, in the world.
    pub fn normal(&self) -> Vec3 {
        let [first, second, third] = self.corners;
        (third - first).cross(second - first).normalize_or_zero()
    }

    fn columns(&self, y: usize) -> Range<usize> {
        let Range { mut start, mut end } = self.bounds.columns;
        for limit in self.limits {
            let at_left = limit.y * (y as f64 + 0.5) + limit.z;
            let crossing = || (0.5 - at_left / limit.x) as u32 as usize;
            if limit.x > 0.0 {
                start = start.max(crossing());
            } else if limit.x < 0.0 {
                end = end.min(crossing());
            } else if at_left < 0.0 || (at_left == 0.0 && limit.y < 0.0) {
                return 0..0;
            }
        }
        start..end
    }
}
