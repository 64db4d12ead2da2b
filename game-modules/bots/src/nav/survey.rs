//! Making a map's navigation by trying moves: a flood from the spawn points and the items, one cell at a time.

mod trials;

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::Vec3;
use temblor_abi::{Bounds, Contents, EntityId, PlayerState, Trace};
use temblor_rules::wire::Stat;
use temblor_rules::{Collision, Player};

use super::grid::{CELL, Grid, WATER_CELL};
use super::{Area, AreaId, Finder, Footing, Navigation, Reach};
use crate::plan::{Air, Plan};
use crate::{Features, Field, Terrain};
use trials::{Move, Trials};

/// It bounds the time and the memory that a vast map takes. What lies furthest from every spawn point is left out.
const MOST_AREAS: usize = 60_000;
/// Water is explored this many strokes from land or from an item, and no further out to sea.
const MOST_STROKES: u8 = 14;

/// Navigation in the making.
pub struct Survey {
    key: u32,
    /// A player at rest, with the map's gravity and the server's speed.
    player: PlayerState,
    seeds: Vec<Vec3>,
    areas: Vec<Area>,
    /// For each area, how far out in the water it is.
    strokes: Vec<u8>,
    reaches: Vec<Reach>,
    grid: Grid,
    explored: usize,
    /// Where each pad and teleporter can bring a player.
    landings: BTreeMap<EntityId, Vec<Move>>,
}

/// Counts the questions that are asked of the map, which is where a survey's time goes.
struct Metered<'a>(&'a dyn Terrain, Cell<u32>);

impl Survey {
    /// Begins one. It spreads from the spawn points and from `items`.
    pub fn new(map_checksum: i32, features: &Features, items: &[Vec3], gravity: i32, speed: i32) -> Self {
        let mut player = PlayerState { gravity, speed, ground_entity: EntityId::WORLD, ..PlayerState::default() };
        *player.stat_mut(Stat::Health) = 100;
        let seeds: Vec<Vec3> = features.starts.iter().chain(items).rev().copied().collect();
        // Entities' numbers differ from one mode to the next, and make no difference.
        let zones: Vec<_> = features.zones.iter().map(|zone| (zone.bounds, zone.effect)).collect();
        let lifts: Vec<_> = features.lifts.iter().map(|lift| (lift.deck, lift.rise)).collect();
        let key = format!("{:?}", (map_checksum, gravity, speed, zones, lifts, &features.doors, &seeds));
        let (areas, strokes, reaches, grid, explored, landings) = Default::default();
        Self { key: crc32fast::hash(key.as_bytes()), player, seeds, areas, strokes, reaches, grid, explored, landings }
    }

    /// Stands for all that the result depends on.
    pub fn key(&self) -> u32 {
        self.key
    }

    /// How many areas have been explored, and how many have been found.
    pub fn progress(&self) -> (usize, usize) {
        (self.explored, self.areas.len())
    }

    /// Works for about this many traces, and gives the result once it is whole. That does not depend on `effort`.
    ///
    /// In `field`, automatic doors and whatever never rests must be out of the way, and lifts must be down.
    pub fn advance(&mut self, field: &Field, effort: u32) -> Option<Navigation> {
        let terrain = Metered(field.terrain, Cell::new(0));
        let field = &Field { terrain: &terrain, ..*field };
        while terrain.1.get() < effort {
            if let Some(seed) = self.seeds.pop() {
                self.sow(field, seed);
            } else if self.explored < self.areas.len() {
                self.explore(field);
            } else {
                let (areas, reaches) = (std::mem::take(&mut self.areas), std::mem::take(&mut self.reaches));
                return Some(Navigation { areas, reaches, finder: Finder::Grid(std::mem::take(&mut self.grid)) });
            }
        }
        None
    }

    /// Drops a player at a point. An item lies lower than a player's origin.
    fn sow(&mut self, field: &Field, point: Vec3) {
        let player = PlayerState { origin: point + Vec3::Z * 10.0, ground_entity: EntityId::NONE, ..self.player };
        let fall = Plan::fly(player.origin, Air::Drift).forecast(field, &player, 0);
        if !fall.is_deadly {
            self.area_at(fall.end, fall.ends_swimming, 0);
        }
    }

    fn explore(&mut self, field: &Field) {
        let (from, first) = (AreaId(self.explored as u32), self.reaches.len());
        let Area { middle, footing, .. } = self.areas[self.explored];
        let known = |point| self.grid.find(point, false, &self.areas).map(|id| self.areas[id.0 as usize].middle);
        let mut trials = Trials::new(field, PlayerState { origin: middle, ..self.player }, &mut self.landings);
        if footing == Footing::Water {
            trials.swim()
        } else {
            trials.leave(known)
        }
        let Trials { moves, has_met_death, .. } = trials;

        for Move { start, end, ends_swimming, travel, cost } in moves {
            let Some(to) = self.area_at(end, ends_swimming, self.strokes[self.explored] + 1) else { continue };
            let end = if travel.is_plain() { self.areas[to.0 as usize].middle } else { end };
            let reach = Reach { from, to, start, end, travel, cost };
            match self.reaches[first..].iter_mut().find(|other| other.to == to) {
                Some(other) if cost < other.cost => *other = reach,
                None if to != from => self.reaches.push(reach),
                _ => {}
            }
        }
        let area = &mut self.areas[self.explored];
        area.reaches = first as u32..self.reaches.len() as u32;
        if has_met_death && footing == Footing::Firm {
            area.footing = Footing::Brink;
        }
        self.explored += 1;
    }

    /// The area that takes in a point, which is made if need be.
    fn area_at(&mut self, point: Vec3, is_water: bool, strokes: u8) -> Option<AreaId> {
        let strokes = if is_water { strokes } else { 0 };
        self.grid.find(point, is_water, &self.areas).or_else(|| {
            let id = (self.areas.len() < MOST_AREAS && strokes <= MOST_STROKES)
                .then_some(AreaId(self.areas.len() as u32))?;
            self.areas.push(cell_area(point, if is_water { Footing::Water } else { Footing::Firm }));
            self.strokes.push(strokes);
            self.grid.insert(id, point);
            Some(id)
        })
    }
}

/// The area around the point at which a survey first entered it.
pub(super) fn cell_area(middle: Vec3, footing: Footing) -> Area {
    let bounds = if footing == Footing::Water {
        Bounds::POINT.grown(WATER_CELL / 2.0).moved(middle)
    } else {
        let corner = ((middle / CELL).floor() * CELL).with_z(middle.z);
        Bounds::new(corner, corner + Vec3::new(CELL, CELL, 0.0))
    };
    Area { bounds, middle, footing, reaches: 0..0 }
}

impl Collision for Metered<'_> {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        self.1.update(|count| count + 1);
        self.0.trace(start, end, bounds, mask)
    }

    fn contents(&self, point: Vec3) -> Contents {
        self.0.contents(point)
    }
}

impl Terrain for Metered<'_> {
    fn touches(&self, bounds: Bounds, trigger: EntityId) -> bool {
        self.0.touches(bounds, trigger)
    }
}
