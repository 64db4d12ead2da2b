//! Turns the cells of a grid into thin convex solids.

use glam::Vec3;

use super::grid::Grid;
use super::outline::{MAP_REACH, edges, outline};
use super::pool::{Oriented, PlaneId, Pool};
use super::{Border, Facet, TOLERANCE, TooComplex};
use crate::geometry::{Extent, Plane};

const MAX_BORDERS: usize = 26;
const MAX_FACETS: usize = 1024;
const MAX_PLANES: usize = 4096;
/// How far a merged bevel can lie from the outline that it was made for.
const BEVEL_SLACK: f32 = 4.0;
const DIRECTIONS: [Vec3; 6] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];

/// The planes of a cell's two triangles: corners a, b, c and corners c, d, a.
type Triangles = [Option<PlaneId>; 2];

/// The facets, and how many planes they have.
pub(super) fn facets(grid: &Grid) -> Result<(Vec<Facet>, usize), TooComplex> {
    let (across, along) = grid.cells();
    let cells = || (0..across).flat_map(|i| (0..along).map(move |j| (i, j)));
    let mut builder = Builder::default();
    let mut triangles = Vec::new();
    for (i, j) in cells() {
        let [a, b, c, d] = grid.corners(i, j);
        triangles.push([builder.pool.through([a, b, c]), builder.pool.through([c, d, a])]);
        builder.check_limits()?;
    }
    let at = |i: Option<usize>, j: Option<usize>, half: usize| triangles[i? * along + j?][half];
    for (i, j) in cells() {
        let [i_before, i_after] = neighbours(i, across, grid.wraps_across);
        let [j_before, j_after] = neighbours(j, along, grid.wraps_along);
        let beside =
            [at(Some(i), j_before, 1), at(Some(i), j_after, 0), at(i_before, Some(j), 0), at(i_after, Some(j), 1)];
        builder.add_cell(grid.corners(i, j), triangles[i * along + j], beside);
        builder.check_limits()?;
    }
    Ok((builder.facets, builder.pool.len()))
}

fn neighbours(index: usize, count: usize, wraps: bool) -> [Option<usize>; 2] {
    [
        (index > 0 || wraps).then(|| (index + count - 1) % count),
        (index + 1 < count || wraps).then(|| (index + 1) % count),
    ]
}

#[derive(Default)]
struct Builder {
    pool: Pool,
    facets: Vec<Facet>,
}

impl Builder {
    fn check_limits(&self) -> Result<(), TooComplex> {
        if self.pool.len() > MAX_PLANES || self.facets.len() > MAX_FACETS { Err(TooComplex) } else { Ok(()) }
    }

    /// `beside` holds the surfaces beyond the edges ab, dc, ad and bc.
    fn add_cell(&mut self, [a, b, c, d]: [Vec3; 4], [first, second]: Triangles, beside: [Option<PlaneId>; 4]) {
        let ab = self.border(beside[0], [first, second], [a, b, a]);
        let dc = self.border(beside[1], [second, first], [c, d, d]);
        let ad = self.border(beside[2], [second, first], [d, a, a]);
        let bc = self.border(beside[3], [first, second], [b, c, b]);
        if first == second {
            self.facets.extend(facet(&mut self.pool, first, &[a, b, c, d], &[ab, bc, dc, ad]));
            return;
        }
        let diagonal = second.or(dc).or_else(|| self.border(None, [first, second], [c, a, c]));
        self.facets.extend(facet(&mut self.pool, first, &[a, b, c], &[ab, bc, diagonal]));
        let diagonal = first.or(ab).or_else(|| self.border(None, [second, first], [a, c, a]));
        self.facets.extend(facet(&mut self.pool, second, &[c, d, a], &[dc, ad, diagonal]));
    }

    /// The surface beyond an edge where the patch bends there, else a wall raised on the edge from `foot`.
    fn border(&mut self, beyond: Option<PlaneId>, [own, other]: Triangles, [p, q, foot]: [Vec3; 3]) -> Option<PlaneId> {
        beyond.filter(|_| beyond != own).or_else(|| {
            let normal = self.pool.get(own.or(other)?).normal;
            self.pool.through([p, q, foot + 4.0 * normal])
        })
    }
}

/// A facet, unless it is degenerate.
fn facet(pool: &mut Pool, surface: Option<PlaneId>, corners: &[Vec3], sides: &[Option<PlaneId>]) -> Option<Facet> {
    let surface = surface?;
    let mut borders = sides.iter().map(|&side| orient(pool, side?, corners)).collect::<Option<Vec<_>>>()?;
    let polygon = outline(pool.get(surface), borders.iter().map(|&border| pool.outward(border)))?;
    let extent = Extent::around(polygon.iter().copied());
    let (min, max) = (Vec3::from(extent.min), Vec3::from(extent.max));
    if (max - min).max_element() > MAP_REACH || min.max_element() >= MAP_REACH || max.min_element() <= -MAP_REACH {
        return None;
    }
    add_bevels(pool, surface, &polygon, &mut borders);
    let borders = borders.iter().map(|&border| Border { plane: pool.outward(border), reversed: border.reversed });
    Some(Facet { extent: extent.grown(BEVEL_SLACK), surface: pool.get(surface), borders: borders.collect() })
}

fn orient(pool: &Pool, id: PlaneId, corners: &[Vec3]) -> Option<Oriented> {
    let heights = || corners.iter().map(|&corner| pool.get(id).height(corner));
    let behind = heights().any(|height| height < -TOLERANCE);
    (behind || heights().any(|height| height > TOLERANCE)).then_some(Oriented { id, reversed: !behind })
}

/// Adds the planes that keep a box from snagging far beyond a sharp corner, and last the facet's back.
fn add_bevels(pool: &mut Pool, surface: PlaneId, polygon: &[Vec3], borders: &mut Vec<Oriented>) {
    let is_new = |pool: &Pool, borders: &[Oriented], plane: Plane| {
        borders.len() < MAX_BORDERS
            && !pool.is_like(surface, plane)
            && !borders.iter().any(|border| pool.is_like(border.id, plane))
    };
    for normal in DIRECTIONS {
        let distance = polygon.iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
        let plane = Plane { normal, distance };
        if is_new(pool, borders, plane) {
            borders.push(pool.like(plane));
        }
    }
    for plane in edge_bevels(polygon) {
        if is_new(pool, borders, plane) {
            let bevel = pool.like(plane);
            if polygon.iter().any(|&point| pool.outward(bevel).height(point) < -TOLERANCE) {
                borders.push(bevel);
            }
        }
    }
    if borders.len() < MAX_BORDERS {
        borders.push(Oriented { id: surface, reversed: true });
    }
}

/// The planes along a slanted edge and an axis that have the whole polygon behind them.
fn edge_bevels(polygon: &[Vec3]) -> impl Iterator<Item = Plane> {
    let is_axial = |direction: Vec3| (direction.abs() - 1.0).abs().min_element() < 0.0001;
    edges(polygon)
        .filter(|&(point, next)| (point - next).length() >= 0.5)
        .map(|(point, next)| (point, (point - next).normalize()))
        .filter(move |&(_, edge)| !is_axial(edge))
        .flat_map(|(point, edge)| DIRECTIONS.map(|axis| (point, edge.cross(axis))))
        .filter(|(_, cross)| cross.length() >= 0.5)
        .map(|(point, cross)| Plane { normal: cross.normalize(), distance: point.dot(cross.normalize()) })
        .filter(|plane| polygon.iter().all(|&point| plane.height(point) <= TOLERANCE))
}
