//! A triangle in the picture. Its corners are whole numbers, so that neighbours leave no gap and never overlap.

use temblor_renderer::Cull;
use temblor_renderer::glam::{IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Frustum;
use crate::plan::Placement;

const SUBPIXEL_BITS: i32 = 8;
const PIXEL: i32 = 1 << SUBPIXEL_BITS;
/// The least that a polygon offset adds to the rank: what a depth buffer of 24 bits is given.
const LEAST_OFFSET: f32 = 2.0 / (1 << 23) as f32;

pub(crate) struct Triangle {
    /// In subpixels, clockwise.
    corners: [IVec2; 3],
    /// The first and the last pixel that it may cover.
    pub(crate) bounds: [IVec2; 2],
    /// What changes evenly over the picture, at the first of those: the weights of the mesh's second and third
    /// corners, each over the depth; the inverse of the depth; and the rank.
    start: Vec4,
    /// The change for a pixel to the right.
    pub(crate) across: Vec4,
    /// The change for a pixel down.
    pub(crate) down: Vec4,
    pub(crate) paint: Paint,
}

/// Where a triangle's colours come from.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub(crate) batch: u32,
    /// Each corner's first, in its share.
    pub(crate) varyings: [u32; 3],
    pub(crate) lightmap_page: u32,
    pub(crate) light_styles: [u8; 4],
}

/// A number that is not negative at the pixels on the inner side of an edge.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// It is cut off where it is so large that no pixel of a tile has another sign.
    pub(crate) start: i32,
    /// The change for a pixel to the right, and for one down.
    pub(crate) step: IVec2,
}

impl Triangle {
    /// What changes evenly, at the centre of a pixel.
    #[inline]
    pub(crate) fn at(&self, pixel: IVec2) -> Vec4 {
        let Vec2 { x, y } = (pixel - self.bounds[0]).as_vec2();
        self.start + self.across * x + self.down * y
    }

    /// Its edges, starting from a pixel.
    #[inline]
    pub(crate) fn edges(&self, pixel: IVec2) -> [Edge; 3] {
        let edge = |from: IVec2, to: IVec2| {
            let along = to - from;
            // A pixel whose centre is on an edge belongs to the triangle that has it at the top or the left.
            let owns_ties = along.y < 0 || along.y == 0 && along.x > 0;
            let height = along.as_i64vec2().perp_dot((center(pixel) - from).as_i64vec2()) - i64::from(!owns_ties);
            Edge { start: (height >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32, step: along.perp() }
        };
        let [a, b, c] = self.corners;
        [edge(a, b), edge(b, c), edge(c, a)]
    }
}

#[inline]
fn center(pixel: IVec2) -> IVec2 {
    pixel * PIXEL + PIXEL / 2
}

/// A vertex in the picture.
#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    subpixel: IVec2,
    /// The inverse of its depth.
    nearness: f32,
}

impl Point {
    #[inline]
    pub(super) fn new(place: Vec4, frustum: &Frustum) -> Self {
        let nearness = place.z.recip();
        // A cut can miss its limit by a rounding error, which is large if the triangle is.
        let pixel = (place * nearness).max(frustum.limits).min(frustum.limits.zwzw());
        let scaled = (pixel * PIXEL as f32).xy();
        Self { subpixel: (scaled + Vec2::splat(0.5).copysign(scaled)).as_ivec2(), nearness }
    }
}

/// A triangle that faces the right way and may cover a pixel.
pub(super) struct Outline {
    points: [Point; 3],
    /// Twice its own, in subpixels; positive if it is clockwise.
    area: i64,
    bounds: [IVec2; 2],
}

impl Outline {
    #[inline]
    pub(super) fn new(points: [Point; 3], placement: &Placement) -> Option<Self> {
        let [a, b, c] = [points[0].subpixel, points[1].subpixel, points[2].subpixel];
        let area = (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2());
        let faces = match placement.cull {
            Cull::Back => area > 0,
            Cull::Front => area < 0,
            Cull::None => area != 0,
        };
        let first = ((a.min(b).min(c) + (PIXEL / 2 - 1)) >> SUBPIXEL_BITS).max(placement.frustum.pixels[0]);
        let last = ((a.max(b).max(c) - PIXEL / 2) >> SUBPIXEL_BITS).min(placement.frustum.pixels[1]);
        (faces & (first.x <= last.x) & (first.y <= last.y)).then_some(Self { points, area, bounds: [first, last] })
    }

    /// `weights` say where in the mesh's triangle each corner is.
    #[inline]
    pub(super) fn fill(self, weights: [Vec3; 3], placement: &Placement, paint: Paint) -> Triangle {
        let Self { points, area, bounds } = self;
        // In a long sliver these products nearly cancel, which single precision does not survive.
        let value = |corner: usize| {
            (Vec4::new(weights[corner].y, weights[corner].z, 1.0, placement.rank.y) * points[corner].nearness)
                .as_dvec4()
        };
        let [a, b, c] = [points[0].subpixel, points[1].subpixel, points[2].subpixel];
        let (to_b, to_c, scale) = ((b - a).as_dvec2(), (c - a).as_dvec2(), f64::from(PIXEL) / area as f64);
        let (rise_to_b, rise_to_c) = (value(1) - value(0), value(2) - value(0));
        let across = (rise_to_b * to_c.y - rise_to_c * to_b.y) * scale;
        let down = (rise_to_c * to_b.x - rise_to_b * to_c.x) * scale;
        let to_start = (center(bounds[0]) - a).as_dvec2() / f64::from(PIXEL);
        let start = value(0) + across * to_start.x + down * to_start.y;

        let (across, down) = (across.as_vec4(), down.as_vec4());
        let offset = if placement.polygon_offset { across.w.abs().max(down.w.abs()) + LEAST_OFFSET } else { 0.0 };
        let start = start.as_vec4() + Vec4::W * (placement.rank.x + offset);
        Triangle { corners: if area > 0 { [a, b, c] } else { [a, c, b] }, bounds, start, across, down, paint }
    }
}
