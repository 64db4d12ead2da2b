//! Which cells are inside the map, and their clusters and areas.

use std::collections::VecDeque;

use glam::DVec3;
use temblor_abi::Contents;
use temblor_formats::bsp::MAX_AREAS;

use crate::Fault;
use crate::brush::Brush;
use crate::geometry::{Extent, Planes, Polygon};
use crate::parts::Level;
use crate::tree::{Cutter, ROOT, Tree};

/// A PVS grows with the square of this, and its making with the square of the portals.
const MAX_CLUSTERS: usize = 16384;
const MAX_PORTALS: usize = 1 << 15;

/// The world's tree, and what is in its cells.
pub(crate) struct Space {
    pub(crate) tree: Tree,
    /// For each cell that is inside the map, its number among those.
    pub(crate) clusters: Vec<Option<usize>>,
    pub(crate) areas: Vec<Option<usize>>,
    /// The world's brushes that may reach into each cell.
    pub(crate) brushes: Vec<Vec<usize>>,
}

impl Space {
    /// A first tree of all walls shows which of their faces are seen from inside. Those alone make the second.
    pub(crate) fn new(level: &mut Level) -> Result<Self, Fault> {
        let too_complex = Fault::at(
            level.world().line,
            "the structural brushes cut space into too many pieces: make the small ones detail",
        );
        let (extent, mut cutters) = (level.models[0].extent().grown(16.0), Vec::new());
        for brush in &level.models[0].brushes {
            let sides = brush.sides.iter().map(|side| (side, brush.guides(&level.materials[side.material])));
            let sides = sides.filter(|&(_, is_hint)| is_hint || brush.is_wall());
            cutters.extend(sides.map(|(side, is_hint)| Cutter {
                plane: side.plane,
                polygon: side.polygon.clone(),
                is_hint,
            }));
        }
        let mut rough =
            Self::around(Tree::new(cutters.clone(), extent, &mut level.planes).ok_or(too_complex.clone())?, level);
        rough.clusters = numbered(rough.flood_from_entities(level)?);

        let seen = |cutter: Cutter| {
            Some(Cutter {
                polygon: rough.seen_part(&cutter.polygon, level.planes[cutter.plane].normal, &level.planes)?.0,
                ..cutter
            })
        };
        let cutters = cutters.into_iter().filter_map(seen).collect();
        let mut space = Self::around(Tree::new(cutters, extent, &mut level.planes).ok_or(too_complex.clone())?, level);
        let is_inside = |middle: DVec3| rough.cluster_at(middle, &level.planes).is_some();
        space.clusters = numbered(space.tree.cells.iter().map(|cell| cell.middle().is_some_and(is_inside)));
        space.areas = space.flood_areas(level)?;
        let portals = space
            .tree
            .portals
            .iter()
            .filter(|portal| portal.cells.iter().all(|&cell| space.clusters[cell].is_some()))
            .count();
        match space.cluster_count() {
            0 => Err(Fault::at(level.world().line, "the map has no room inside")),
            count if count > MAX_CLUSTERS || portals > MAX_PORTALS => Err(too_complex),
            _ => Ok(space),
        }
    }

    fn around(tree: Tree, level: &Level) -> Self {
        let mut brushes = vec![Vec::new(); tree.cells.len()];
        let extents: Vec<_> = tree.cells.iter().map(|cell| Extent::of(&cell.corners).grown(1.0)).collect();
        for (number, brush) in level.models[0].brushes.iter().enumerate() {
            let cells = tree.cells_about(&brush.corners(), &level.planes);
            cells
                .into_iter()
                .filter(|&cell| extents[cell].meets(&brush.extent))
                .for_each(|cell| brushes[cell].push(number));
        }
        Self { tree, clusters: Vec::new(), areas: Vec::new(), brushes }
    }

    pub(crate) fn cluster_count(&self) -> usize {
        self.clusters.iter().flatten().count()
    }

    pub(crate) fn cluster_at(&self, point: DVec3, planes: &Planes) -> Option<usize> {
        self.clusters[self.tree.cell_at(point, planes)]
    }

    /// The cluster of a point that is inside the map and in no opaque brush.
    pub(crate) fn open_cluster_at(&self, point: DVec3, level: &Level) -> Option<usize> {
        let cell = self.tree.cell_at(point, &level.planes);
        self.clusters[cell].filter(|_| !self.is_filled(cell, point, level, Brush::is_opaque))
    }

    /// The least polygon around what lies inside the map of a face, and the cells that it shows in.
    pub(crate) fn seen_part(&self, face: &Polygon, normal: DVec3, planes: &Planes) -> Option<(Polygon, Vec<usize>)> {
        let pieces = self.tree.pieces(ROOT, face.clone(), normal, planes);
        let all = pieces.len();
        let (cells, seen): (Vec<_>, Vec<_>) =
            pieces.into_iter().filter(|&(cell, _)| self.clusters[cell].is_some()).unzip();
        let hull = if seen.len() == all {
            face.clone()
        } else {
            Polygon::around(seen.into_iter().flat_map(|piece| piece.0).collect(), normal)?
        };
        Some((hull, cells))
    }

    fn is_filled(&self, cell: usize, point: DVec3, level: &Level, kind: impl Fn(&Brush) -> bool) -> bool {
        self.brushes[cell]
            .iter()
            .map(|&brush| &level.models[0].brushes[brush])
            .any(|brush| kind(brush) && brush.holds(&level.planes, point, 0.01))
    }

    fn is_cell_of(&self, cell: usize, level: &Level, kind: impl Fn(&Brush) -> bool) -> bool {
        self.tree.cells[cell].middle().is_none_or(|middle| self.is_filled(cell, middle, level, kind))
    }

    fn flood_from_entities(&self, level: &Level) -> Result<Vec<bool>, Fault> {
        #[derive(Clone, Copy)]
        enum Arrival {
            Start(usize, DVec3),
            Through { portal: usize, from: usize },
        }
        let is_wall: Vec<_> =
            (0..self.tree.cells.len()).map(|cell| self.is_cell_of(cell, level, Brush::is_wall)).collect();
        let (mut arrivals, mut pending) = (vec![None; is_wall.len()], VecDeque::new());
        for (number, entity) in level.entities.iter().enumerate().skip(1) {
            // What stands on a floor has its origin in that floor's plane.
            let Some(point) = entity.vector("origin").map(|origin| origin + DVec3::Z) else { continue };
            let cell = self.tree.cell_at(point, &level.planes);
            if !is_wall[cell] && arrivals[cell].is_none() {
                arrivals[cell] = Some(Arrival::Start(number, point));
                pending.push_back(cell);
            }
        }
        if pending.is_empty() {
            return Err(Fault::at(
                level.world().line,
                "no entity stands in open space, so the map has no inside: add an info_player_deathmatch",
            ));
        }
        while let Some(cell) = pending.pop_front() {
            if self.tree.cells[cell].borders_void {
                let (mut trail, mut at) = (Vec::from_iter(self.tree.cells[cell].middle()), cell);
                while let Some(Arrival::Through { portal, from }) = arrivals[at] {
                    trail.push(self.tree.portals[portal].polygon.middle());
                    at = from;
                }
                let Some(Arrival::Start(number, start)) = arrivals[at] else { continue };
                let way_out = trail.get(1).or(trail.first()).unwrap_or(&start);
                let (entity, [x, y, z]) = (&level.entities[number], way_out.round().to_array());
                let problem = format!(
                    "the map leaks: from this {} there is a way out into the void, by ({x} {y} {z})",
                    entity.class()
                );
                return Err(Fault {
                    trail: trail.into_iter().chain([start]).rev().collect(),
                    ..Fault::at(entity.line, problem)
                });
            }
            for (portal, beyond) in self.tree.neighbours(cell) {
                if !is_wall[beyond] && arrivals[beyond].is_none() {
                    arrivals[beyond] = Some(Arrival::Through { portal, from: cell });
                    pending.push_back(beyond);
                }
            }
        }
        Ok(arrivals.iter().map(Option::is_some).collect())
    }

    /// An area portal belongs to the first area that reaches it, which ends there.
    fn flood_areas(&self, level: &Level) -> Result<Vec<Option<usize>>, Fault> {
        let is_door = |cell| self.is_cell_of(cell, level, |brush| brush.contents.contains(Contents::AREA_PORTAL));
        let (mut areas, mut count) = (vec![None; self.clusters.len()], 0);
        for first in 0..areas.len() {
            if self.clusters[first].is_none() || areas[first].is_some() || is_door(first) {
                continue;
            }
            areas[first] = Some(count);
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                for (_, beyond) in self.tree.neighbours(cell) {
                    if self.clusters[beyond].is_some() && areas[beyond].is_none() && (is_door(beyond) || !is_door(cell))
                    {
                        areas[beyond] = Some(count);
                        pending.push(beyond);
                    }
                }
            }
            count += 1;
        }
        if count > MAX_AREAS {
            Err(Fault::at(level.world().line, format!("the map has {count} separate areas, and may have {MAX_AREAS}")))
        } else {
            Ok(areas)
        }
    }
}

fn numbered(chosen: impl IntoIterator<Item = bool>) -> Vec<Option<usize>> {
    let mut numbers = 0..;
    chosen.into_iter().map(|is_chosen| is_chosen.then(|| numbers.next()).flatten()).collect()
}
