//! Curved surfaces, as one-sided facets.

mod facets;
mod grid;
mod outline;
mod pool;

use glam::Vec3;
use temblor_abi::{Contents, SurfaceFlags};

use crate::geometry::{Extent, Plane};
use crate::sweep::{SKIN, Sweep, crossing};

/// Points this close to each other, or to a plane, count as on it.
const TOLERANCE: f32 = 0.1;
/// A cell costs as much as a search through this many planes.
const CELL_EFFORT: usize = 256;

/// The patch needs more facets or planes than any map compiler makes.
pub(crate) struct TooComplex;

pub(crate) struct Patch {
    pub extent: Extent,
    pub contents: Contents,
    /// What it cost to make: each cell of its grid takes memory, and searches all its planes.
    pub effort: usize,
    surface: SurfaceFlags,
    facets: Vec<Facet>,
}

struct Facet {
    extent: Extent,
    surface: Plane,
    /// The last is the facet's back.
    borders: Box<[Border]>,
}

struct Border {
    /// Faces away from the facet.
    plane: Plane,
    /// Decides the side of a point that is exactly on the plane, so that no ray slips between two facets.
    reversed: bool,
}

impl Patch {
    /// `points` are whole rows of `width`, at least one.
    pub(crate) fn new(
        points: &[Vec3],
        width: usize,
        contents: Contents,
        surface: SurfaceFlags,
    ) -> Result<Self, TooComplex> {
        let grid = grid::Grid::new(points, width)?;
        let extent = Extent::around(grid.lines.iter().flatten().copied()).grown(1.0);
        let ((across, along), (facets, planes)) = (grid.cells(), facets::facets(&grid)?);
        let effort = points.len() + across * along * (CELL_EFFORT + planes);
        Ok(Self { extent, contents, effort, surface, facets })
    }

    pub(crate) fn clip(&self, sweep: &mut Sweep) {
        let (before, extent) = (sweep.fraction, sweep.extent);
        let stop = if sweep.is_ray() { Facet::stop_ray } else { Facet::stop_box };
        for facet in self.facets.iter().filter(|facet| facet.extent.meets(&extent)) {
            if let Some(hit) = stop(facet, sweep) {
                (sweep.fraction, sweep.plane) = hit;
            }
        }
        if sweep.fraction < before {
            (sweep.contents, sweep.surface) = (self.contents, self.surface);
        }
    }

    pub(crate) fn overlaps(&self, resting: &Sweep) -> bool {
        self.facets.iter().any(|facet| {
            facet.extent.meets(&resting.extent) && facet.planes().all(|plane| resting.starts_behind(plane))
        })
    }
}

impl Facet {
    fn planes(&self) -> impl Iterator<Item = Plane> {
        std::iter::once(self.surface).chain(self.borders.iter().map(|border| border.plane))
    }

    fn stop_box(&self, sweep: &Sweep) -> Option<(f32, Plane)> {
        let passage = sweep.passage(self.planes())?;
        let from_behind = passage.leading == self.borders.len();
        if from_behind || passage.enter < 0.0 || passage.enter >= passage.leave.min(sweep.fraction) {
            return None;
        }
        Some((passage.enter, self.planes().nth(passage.leading)?))
    }

    fn stop_ray(&self, ray: &Sweep) -> Option<(f32, Plane)> {
        const NEVER: f32 = 99999.0;
        let heights = |plane: &Plane| (plane.height(ray.start), plane.height(ray.end));
        let crossed_at = |(from, to): (f32, f32)| match from / (from - to) {
            fraction if from != to && fraction > 0.0 => fraction,
            _ => NEVER,
        };
        let (from, to) = heights(&self.surface);
        let impact = crossed_at((from, to));
        let is_inside_at_impact = |border: &Border| {
            let (from, to) = heights(&border.plane);
            let starts_outside = from > 0.0 || (from == 0.0 && border.reversed);
            if starts_outside { crossed_at((from, to)) <= impact } else { crossed_at((from, to)) >= impact }
        };
        (from > 0.0 && impact <= ray.fraction && self.borders.iter().all(is_inside_at_impact))
            .then(|| (crossing(from, to, SKIN).max(0.0), self.surface))
    }
}
