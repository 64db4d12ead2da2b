//! Planes, boxes and convex polygons, in double precision.

use std::collections::HashMap;
use std::ops::{Index, Neg};

use glam::DVec3;

/// No point of a map lies further from the origin along any axis.
pub(crate) const WORLD_LIMIT: f64 = 65536.0;
/// A point this near a plane is on it.
pub(crate) const ON_PLANE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub(crate) normal: DVec3,
    pub(crate) distance: f64,
}

impl Plane {
    /// It faces whoever sees the points run clockwise.
    pub(crate) fn through([first, second, third]: [DVec3; 3]) -> Option<Self> {
        let normal = Some((third - first).cross(second - first))
            .filter(|normal| normal.length_squared() > 1e-12)?
            .try_normalize()?;
        Some(Self { normal, distance: normal.dot(first) })
    }

    pub(crate) fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// The least and the greatest height of some points.
    pub(crate) fn span(&self, points: &[DVec3]) -> (f64, f64) {
        points
            .iter()
            .map(|&point| self.height(point))
            .fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
    }

    pub(crate) fn is_axial(&self) -> bool {
        self.normal.abs().max_element() == 1.0
    }
}

impl Neg for Plane {
    type Output = Self;

    fn neg(self) -> Self {
        Self { normal: -self.normal + 0.0, distance: -self.distance }
    }
}

/// A place in [`Planes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaneId(pub(crate) usize);

impl PlaneId {
    pub(crate) fn flipped(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Of it and its opposite, the one that faces along a positive axis most.
    pub(crate) fn upright(self) -> Self {
        Self(self.0 & !1)
    }
}

/// Each plane once, beside its opposite. Planes that nearly agree are one.
#[derive(Default)]
pub(crate) struct Planes {
    pub(crate) all: Vec<Plane>,
    by_distance: HashMap<i64, Vec<usize>>,
}

impl Planes {
    pub(crate) fn add(&mut self, mut plane: Plane) -> PlaneId {
        let axis = plane.normal.abs().max_position();
        if plane.normal[axis] < 0.0 {
            return self.add(-plane).flipped();
        }
        if plane.normal.abs_diff_eq(DVec3::AXES[axis], 1e-7) {
            plane.normal = DVec3::AXES[axis];
        }
        let is_same = |&&at: &&usize| {
            self.all[at].normal.abs_diff_eq(plane.normal, 1e-6) && (self.all[at].distance - plane.distance).abs() < 0.01
        };
        let bucket = plane.distance.floor() as i64;
        let known = (-1..=1)
            .filter_map(|step| self.by_distance.get(&bucket.saturating_add(step)))
            .flatten()
            .find(is_same)
            .copied();
        PlaneId(known.unwrap_or_else(|| {
            self.by_distance.entry(bucket).or_default().push(self.all.len());
            self.all.extend([plane, -plane]);
            self.all.len() - 2
        }))
    }
}

impl Index<PlaneId> for Planes {
    type Output = Plane;

    fn index(&self, id: PlaneId) -> &Plane {
        &self.all[id.0]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { min: DVec3::MAX, max: DVec3::MIN };

    pub(crate) fn of<'a>(points: impl IntoIterator<Item = &'a DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, &point| all.union(Self { min: point, max: point }))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Facing out, towards −x, +x, −y, +y, −z and +z.
    pub(crate) fn sides(&self) -> [Plane; 6] {
        std::array::from_fn(|side| {
            let plane = Plane { normal: DVec3::AXES[side / 2], distance: [self.min, self.max][side % 2][side / 2] };
            if side % 2 == 0 { -plane } else { plane }
        })
    }
}

/// Convex, and clockwise from the front. It has three corners or more.
#[derive(Clone, Debug)]
pub(crate) struct Polygon(pub(crate) Vec<DVec3>);

impl Polygon {
    /// What lies behind all of `walls` of a whole plane.
    pub(crate) fn within(plane: Plane, walls: impl IntoIterator<Item = Plane>) -> Option<Self> {
        let across = plane.normal.any_orthonormal_vector() * 4.0 * WORLD_LIMIT;
        let (middle, up) = (plane.normal * plane.distance, plane.normal.cross(across));
        let whole = Self(vec![middle + across + up, middle + across - up, middle - across - up, middle - across + up]);
        walls.into_iter().try_fold(whole, |polygon, wall| polygon.in_front_of(&-wall))
    }

    /// Nothing, if it lies in the plane.
    pub(crate) fn in_front_of(self, plane: &Plane) -> Option<Self> {
        match plane.span(&self.0) {
            (_, ..=ON_PLANE) => None,
            (low, _) if low >= -ON_PLANE => Some(self),
            _ => {
                let height = |point| Some(plane.height(point)).filter(|height| height.abs() > ON_PLANE).unwrap_or(0.0);
                let mut kept = Vec::with_capacity(self.0.len() + 1);
                for (from, to) in self.edges() {
                    let (start, end) = (height(from), height(to));
                    kept.extend((start >= 0.0).then_some(from));
                    kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
                }
                Some(Self(kept))
            }
        }
    }

    /// The parts in front and behind.
    pub(crate) fn split(self, plane: &Plane) -> [Option<Self>; 2] {
        match plane.span(&self.0) {
            (low, high) if low < -ON_PLANE && high > ON_PLANE => {
                [self.clone().in_front_of(plane), self.in_front_of(&-*plane)]
            }
            (_, high) if high > ON_PLANE => [Some(self), None],
            (low, _) if low < -ON_PLANE => [None, Some(self)],
            _ => [None, None],
        }
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub(crate) fn middle(&self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / self.0.len() as f64
    }

    pub(crate) fn area(&self) -> f64 {
        self.edges().map(|(from, to)| (from - self.0[0]).cross(to - self.0[0])).sum::<DVec3>().length() / 2.0
    }

    /// The point of it that is nearest to a point of its plane.
    pub(crate) fn nearest(&self, normal: DVec3, point: DVec3) -> DVec3 {
        if self.edges().all(|(from, to)| (to - from).cross(point - from).dot(normal) <= 0.0) {
            return point;
        }
        let on_edge = |(from, to): (DVec3, DVec3)| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0))
        };
        self.edges()
            .map(on_edge)
            .min_by(|one, other| one.distance_squared(point).total_cmp(&other.distance_squared(point)))
            .unwrap_or(point)
    }

    /// The least polygon around some points of a plane.
    pub(crate) fn around(mut points: Vec<DVec3>, normal: DVec3) -> Option<Self> {
        // No edge of a real map is at right angles to this, so rounding cannot put collinear points out of order.
        let along = normal.cross(DVec3::new(0.3711, 0.5923, 0.7151));
        points.sort_by(|one, other| one.dot(along).total_cmp(&other.dot(along)));
        let chain = |points: &mut dyn Iterator<Item = &DVec3>| {
            let mut chain: Vec<DVec3> = Vec::new();
            for &point in points {
                while let [.., before, last] = chain[..]
                    && (last - before).cross(point - before).dot(normal) >= -ON_PLANE * point.distance(before)
                {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            chain
        };
        Some(Self([chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()))
            .filter(|hull| hull.0.len() >= 3)
    }

    /// Pieces that are no longer than `size` along any axis.
    pub(crate) fn diced(self, size: f64) -> Vec<Self> {
        let Extent { min, max } = Extent::of(&self.0);
        let axis = (max - min).max_position();
        if max[axis] - min[axis] <= size {
            return vec![self];
        }
        let cut = Plane {
            normal: DVec3::AXES[axis],
            distance: (min[axis].midpoint(max[axis]) / (size / 4.0)).round() * (size / 4.0),
        };
        self.split(&cut).into_iter().flatten().flat_map(|half| half.diced(size)).collect()
    }
}
