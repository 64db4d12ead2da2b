//! What a view can show, and the cutting of triangles that reach beyond it.

use std::ops::{BitOr, Range};

use temblor_renderer::Few;
use temblor_renderer::glam::{DVec3, DVec4, IVec2, Vec4, Vec4Swizzles};

use crate::MAX_SIDE;

/// How far a triangle may reach over the picture's edge, in pixels, before it is worth cutting.
const GUARD_BAND: i32 = MAX_SIDE / 2;

#[derive(Clone, Copy)]
pub(crate) struct Frustum {
    /// The left, top, right and bottom at which triangles are cut.
    pub(super) limits: Vec4,
    depths: [f32; 2],
    /// The first and the last pixel that the view has in the picture.
    pub(super) pixels: [IVec2; 2],
}

/// A bit for each limit of a frustum.
#[derive(Clone, Copy, Default)]
pub(super) struct Sides(u32);

impl Sides {
    const NOT_FINITE: u32 = 1 << 7;

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether any part may be left of a triangle whose corners are beyond these.
    pub(super) fn may_show([Self(a), Self(b), Self(c)]: [Self; 3]) -> bool {
        a & b & c == 0 && (a | b | c) & Self::NOT_FINITE == 0
    }
}

impl BitOr for Sides {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A corner of what is left of a triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Cut {
    pub(super) place: DVec4,
    /// Of the triangle's own corners.
    pub(super) weights: DVec3,
}

/// Each of the seven limits adds a corner at the most.
type Polygon = Few<Cut, 10>;

impl Frustum {
    /// The view reaches from `start` up to `end`, in a picture of that size.
    pub(crate) fn new([start, end]: [IVec2; 2], depths: Range<f32>, size: IVec2) -> Self {
        let least = IVec2::select(start.cmpgt(IVec2::ZERO), start.min(size), IVec2::splat(-GUARD_BAND));
        let most = IVec2::select(end.cmplt(size), end.max(IVec2::ZERO), size + GUARD_BAND);
        Self {
            limits: (least.as_vec2(), most.as_vec2()).into(),
            depths: [depths.start.max(1e-3), depths.end],
            pixels: [start.max(IVec2::ZERO), end.clamp(IVec2::ZERO, size) - 1],
        }
    }

    pub(crate) fn near(&self) -> f32 {
        self.depths[0]
    }

    #[inline]
    pub(super) fn beyond(&self, place: Vec4) -> Sides {
        let across = (place.xyxy() - self.limits * place.z) * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let along = Vec4::new(place.z - self.depths[0], self.depths[1] - place.z, place.w, 0.0);
        let [across, along] = [across, along].map(|heights| heights.cmplt(Vec4::ZERO).bitmask());
        Sides(across | along << 4 | if place.is_finite() { 0 } else { Sides::NOT_FINITE })
    }

    pub(super) fn clip(&self, places: [Vec4; 3]) -> Polygon {
        let ([near, far], [left, top, right, bottom]) = (self.depths.map(f64::from), self.limits.as_dvec4().to_array());
        let planes = [
            (DVec4::Z, -near),
            (DVec4::NEG_Z, far),
            (DVec4::W, 0.0),
            (DVec4::X - DVec4::Z * left, 0.0),
            (DVec4::Y - DVec4::Z * top, 0.0),
            (DVec4::Z * right - DVec4::X, 0.0),
            (DVec4::Z * bottom - DVec4::Y, 0.0),
        ];
        let whole =
            places.into_iter().zip(DVec3::AXES).map(|(place, weights)| Cut { place: place.as_dvec4(), weights });
        planes
            .into_iter()
            .fold(whole.collect(), |polygon, (normal, offset)| cut(polygon, |place| normal.dot(place) + offset))
    }
}

fn cut(polygon: Polygon, height: impl Fn(DVec4) -> f64) -> Polygon {
    let is_kept = |corner: &Cut| height(corner.place) >= 0.0;
    if polygon.iter().all(is_kept) {
        return polygon;
    }
    let mut kept = Polygon::default();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if is_kept(from) {
            kept.push(*from);
        }
        if is_kept(from) != is_kept(to) {
            // Always from the inside, so that both triangles along an edge find the very same point.
            let (inner, outer) = if is_kept(from) { (from, to) } else { (to, from) };
            let share = height(inner.place) / (height(inner.place) - height(outer.place));
            kept.push(Cut {
                place: inner.place.lerp(outer.place, share),
                weights: inner.weights.lerp(outer.weights, share),
            });
        }
    }
    kept
}
