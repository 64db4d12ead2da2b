//! Cuts space into convex cells, and finds the openings between them.

use glam::DVec3;
use temblor_formats::bsp::{Child, MAX_TREE_DEPTH};

use crate::geometry::{Extent, ON_PLANE, Plane, PlaneId, Planes, Polygon};

pub(crate) const ROOT: Child = Child::Node(0);
/// Space is first cut into columns this wide, so that no plane cuts the whole of a large map.
const BLOCK: f64 = 1024.0;
/// How many planes are weighed for each cut.
const CANDIDATES: usize = 48;
/// Planes that all cross each other make cells with the cube of their number.
const MAX_CELLS: usize = 1 << 18;

/// A face whose plane must be a cut.
#[derive(Clone)]
pub(crate) struct Cutter {
    pub(crate) plane: PlaneId,
    pub(crate) polygon: Polygon,
    /// A mapper has asked for it, so it comes first.
    pub(crate) is_hint: bool,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// Each with its plane, and what lies in front and behind.
    pub(crate) nodes: Vec<(PlaneId, [Child; 2])>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) portals: Vec<Portal>,
}

#[derive(Default)]
pub(crate) struct Cell {
    pub(crate) portals: Vec<usize>,
    /// Those of its faces, some more than once.
    pub(crate) corners: Vec<DVec3>,
    pub(crate) borders_void: bool,
}

pub(crate) struct Portal {
    pub(crate) plane: PlaneId,
    /// In front, and behind.
    pub(crate) cells: [usize; 2],
    pub(crate) polygon: Polygon,
}

impl Cell {
    pub(crate) fn middle(&self) -> Option<DVec3> {
        (!self.corners.is_empty()).then(|| self.corners.iter().sum::<DVec3>() / self.corners.len() as f64)
    }
}

impl Tree {
    /// Nothing, if it would be deeper than engines allow, or have too many cells.
    pub(crate) fn new(cutters: Vec<Cutter>, extent: Extent, planes: &mut Planes) -> Option<Self> {
        let mut tree = Self::default();
        tree.grow(cutters, extent, planes, 0)?;
        let walls = extent.sides();
        tree.open_portals(ROOT, &mut walls.to_vec(), planes);
        for wall in walls {
            let Some(face) = Polygon::within(wall, walls.into_iter().filter(|&other| other != wall)) else { continue };
            for (cell, piece) in tree.pieces(ROOT, face, -wall.normal, planes) {
                tree.cells[cell].corners.extend(piece.0);
                tree.cells[cell].borders_void = true;
            }
        }
        Some(tree)
    }

    fn grow(&mut self, mut cutters: Vec<Cutter>, block: Extent, planes: &mut Planes, depth: usize) -> Option<Child> {
        let line = |axis: usize| Some((axis, (block.min[axis].midpoint(block.max[axis]) / BLOCK).round() * BLOCK));
        let line = (0..2)
            .filter_map(line)
            .find(|&(axis, at)| block.min[axis] + 1.0 < at && at < block.max[axis] - 1.0 && !cutters.is_empty());
        let mut blocks = [block; 2];
        let cut = match (line, best_cut(&cutters, planes)) {
            _ if depth >= MAX_TREE_DEPTH || self.cells.len() >= MAX_CELLS => return None,
            (Some((axis, distance)), _) => {
                (blocks[0].min[axis], blocks[1].max[axis]) = (distance, distance);
                planes.add(Plane { normal: DVec3::AXES[axis], distance })
            }
            (None, Some(cut)) => cut,
            // A tree has at least one node.
            (None, None) if depth == 0 => {
                planes.add(Plane { normal: DVec3::Z, distance: block.min.z.midpoint(block.max.z) })
            }
            (None, None) => {
                self.cells.push(Cell::default());
                return Some(Child::Leaf(self.cells.len() - 1));
            }
        };
        let (node, mut sides) = (self.nodes.len(), [Vec::new(), Vec::new()]);
        self.nodes.push((cut, [ROOT; 2]));
        for Cutter { plane, polygon, is_hint } in cutters.drain(..).filter(|cutter| cutter.plane.upright() != cut) {
            for (side, piece) in sides.iter_mut().zip(polygon.split(&planes[cut])) {
                side.extend(piece.map(|polygon| Cutter { plane, polygon, is_hint }));
            }
        }
        for (side, (cutters, block)) in sides.into_iter().zip(blocks).enumerate() {
            self.nodes[node].1[side] = self.grow(cutters, block, planes, depth + 1)?;
        }
        Some(Child::Node(node))
    }

    /// `walls` face out of the space that `child` divides.
    fn open_portals(&mut self, child: Child, walls: &mut Vec<Plane>, planes: &Planes) {
        let Child::Node(node) = child else { return };
        let (id, children) = self.nodes[node];
        let plane = planes[id];
        let fronts = Polygon::within(plane, walls.iter().copied())
            .map(|whole| self.pieces(children[0], whole, plane.normal, planes));
        for (front, piece) in fronts.unwrap_or_default() {
            for (back, polygon) in self.pieces(children[1], piece, -plane.normal, planes) {
                for cell in [front, back] {
                    self.cells[cell].portals.push(self.portals.len());
                    self.cells[cell].corners.extend(&polygon.0);
                }
                self.portals.push(Portal { plane: id, cells: [front, back], polygon });
            }
        }
        for (child, wall) in children.into_iter().zip([-plane, plane]) {
            walls.push(wall);
            self.open_portals(child, walls, planes);
            walls.pop();
        }
    }

    /// The piece of a polygon in each cell. What lies on a cut goes to the side that it is `facing`.
    pub(crate) fn pieces(
        &self,
        from: Child,
        polygon: Polygon,
        facing: DVec3,
        planes: &Planes,
    ) -> Vec<(usize, Polygon)> {
        let (mut pending, mut pieces) = (vec![(from, polygon)], Vec::new());
        while let Some((child, polygon)) = pending.pop() {
            let (plane, children) = match child {
                Child::Node(node) => (&planes[self.nodes[node].0], self.nodes[node].1),
                Child::Leaf(cell) => {
                    pieces.push((cell, polygon));
                    continue;
                }
            };
            match plane.span(&polygon.0) {
                (low, high) if low >= -ON_PLANE && high <= ON_PLANE => {
                    pending.push((children[usize::from(plane.normal.dot(facing) < 0.0)], polygon))
                }
                _ => pending.extend(
                    children.into_iter().zip(polygon.split(plane)).filter_map(|(child, piece)| Some((child, piece?))),
                ),
            }
        }
        pieces
    }

    /// The cells that the space between some points may reach into, and perhaps a few more.
    pub(crate) fn cells_about(&self, points: &[DVec3], planes: &Planes) -> Vec<usize> {
        let (mut pending, mut cells) = (vec![ROOT], Vec::new());
        while let Some(child) = pending.pop() {
            match child {
                Child::Leaf(cell) => cells.push(cell),
                Child::Node(node) => {
                    let ((low, high), [front, back]) = (planes[self.nodes[node].0].span(points), self.nodes[node].1);
                    pending.extend((high > ON_PLANE || low >= -ON_PLANE).then_some(front));
                    pending.extend((low < -ON_PLANE || high <= ON_PLANE).then_some(back));
                }
            }
        }
        cells
    }

    pub(crate) fn cell_at(&self, point: DVec3, planes: &Planes) -> usize {
        let mut child = ROOT;
        loop {
            match child {
                Child::Leaf(cell) => return cell,
                Child::Node(node) => {
                    child = self.nodes[node].1[usize::from(planes[self.nodes[node].0].height(point) < 0.0)]
                }
            }
        }
    }

    /// Each portal of a cell, with the cell beyond it.
    pub(crate) fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> {
        self.cells[cell]
            .portals
            .iter()
            .map(move |&portal| (portal, self.portals[portal].cells.iter().sum::<usize>() - cell))
    }
}

/// The plane that settles the most faces and cuts the fewest. Hints come first, and then planes along the axes.
fn best_cut(cutters: &[Cutter], planes: &Planes) -> Option<PlaneId> {
    let rank = |cutter: &Cutter| (cutter.is_hint, planes[cutter.plane].is_axial());
    let best_rank = cutters.iter().map(rank).max()?;
    let mut candidates: Vec<_> =
        cutters.iter().filter(|cutter| rank(cutter) == best_rank).map(|cutter| cutter.plane.upright()).collect();
    candidates.sort();
    candidates.dedup();
    let cost = |&id: &PlaneId| {
        let (mut cost, mut lean) = (0i64, 0i64);
        for cutter in cutters {
            match planes[id].span(&cutter.polygon.0) {
                _ if cutter.plane.upright() == id => cost -= 8,
                (low, high) if low < -ON_PLANE && high > ON_PLANE => cost += 8,
                (_, high) => lean += if high > ON_PLANE { 1 } else { -1 },
            }
        }
        cost + lean.abs() / 4
    };
    candidates.iter().copied().step_by(candidates.len().div_ceil(CANDIDATES)).min_by_key(cost)
}
