//! The map as a bot's feet meet it.

use glam::Vec3;
use temblor_abi::{Bounds, Contents, EntityId, Trace};
use temblor_rules::movement::{STANDING, STEP_HEIGHT, Setup};
use temblor_rules::{Collision, mask};

/// The least upward part of the normal of a floor.
pub(crate) const LEVEL_ENOUGH: f32 = 0.7;
/// What must be over a floor for a walk to count as safe, though the whole box may hang on by a unit.
const SOLES: Bounds = Bounds::new(Vec3::new(-5.0, -5.0, -24.0), Vec3::new(5.0, 5.0, 0.0));
/// A standing box without the part that steps climb over.
const ABOVE_STEPS: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, STEP_HEIGHT - 24.0), STANDING.max);
/// Units between the places where a walk's floor is checked.
const PACE: f32 = 36.0;
/// How far the floor of a walk may lie below its straight line.
const DIP: f32 = 36.0;

/// What the game lets bots ask of the map.
pub trait Terrain: Collision {
    /// Whether a box touches a trigger's brushes.
    fn touches(&self, bounds: Bounds, trigger: EntityId) -> bool;
}

/// What a player who has played the map knows of its workings.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Its pits, pads and teleporters.
    pub zones: Vec<Zone>,
    /// Its lifts.
    pub lifts: Vec<Lift>,
    /// Its doors.
    pub doors: Vec<Door>,
    /// Where players spawn.
    pub starts: Vec<Vec3>,
}

/// A part of the map that does something to whoever enters it.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// Its trigger.
    pub entity: EntityId,
    /// Around that.
    pub bounds: Bounds,
    /// What it does.
    pub effect: ZoneEffect,
}

/// What a [`Zone`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneEffect {
    /// Wounds or kills.
    Hurt,
    /// Sets this velocity.
    Launch(Vec3),
    /// Throws the player out at a place.
    Teleport {
        /// The place.
        exit: Vec3,
        /// The throw.
        velocity: Vec3,
    },
}

/// Something that rises when it is stood on.
#[derive(Clone, Copy, Debug)]
pub struct Lift {
    /// The mover.
    pub entity: EntityId,
    /// Its origin while it is down.
    pub bottom: Vec3,
    /// Its box then.
    pub deck: Bounds,
    /// How far it goes up.
    pub rise: f32,
}

/// A door, where it is while it is shut.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    /// Its box.
    pub bounds: Bounds,
    /// Whether coming near opens it. Bots work no buttons.
    pub is_automatic: bool,
}

impl Lift {
    /// Where a player stands in the middle of it while it is down.
    pub(crate) fn middle(&self) -> Vec3 {
        self.deck.center().with_z(self.deck.max.z - STANDING.min.z)
    }
}

/// All that it takes to try a move in the mind. Other players are not in the way of those.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// What there is to bump into.
    pub terrain: &'a dyn Terrain,
    /// What else the map does.
    pub features: &'a Features,
    /// How players move.
    pub setup: Setup<'a>,
}

impl Collision for Field<'_> {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        self.terrain.trace(start, end, bounds, mask - Contents::BODY)
    }

    fn contents(&self, point: Vec3) -> Contents {
        self.terrain.contents(point)
    }
}

impl Field<'_> {
    /// Moves a box as a player's would be.
    pub(crate) fn sweep(&self, start: Vec3, end: Vec3, bounds: Bounds) -> Trace {
        self.trace(start, end, bounds, self.setup.mask)
    }

    /// Whether no wall stands between two points.
    pub(crate) fn is_clear(&self, start: Vec3, end: Vec3) -> bool {
        self.trace(start, end, Bounds::POINT, Contents::SOLID).fraction == 1.0
    }

    /// Where a player at `point` would come to stand, within `depth` below it.
    pub(crate) fn floor_under(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        let trace = self.sweep(point, point - Vec3::Z * depth, STANDING);
        (!trace.start_solid.get() && trace.fraction < 1.0 && trace.plane.normal.z >= LEVEL_ENOUGH).then_some(trace.end)
    }

    /// The first zone that a box is in.
    pub(crate) fn zone_at(&self, bounds: Bounds) -> Option<&Zone> {
        let mut near = self.features.zones.iter().filter(|zone| zone.bounds.touches(bounds));
        near.find(|zone| self.terrain.touches(bounds, zone.entity))
    }

    /// What the feet of a player at `origin` are in.
    pub(crate) fn underfoot(&self, origin: Vec3) -> Contents {
        self.contents(origin + Vec3::Z * (STANDING.min.z + 1.0))
    }

    /// Whether a player at `origin` has a harmless floor a little below. Being within a wall counts as having one.
    pub(crate) fn has_footing(&self, origin: Vec3) -> bool {
        let floor = self.sweep(origin + Vec3::Z * STEP_HEIGHT, origin - Vec3::Z * DIP, SOLES);
        let is_firm = floor.start_solid.get() || floor.fraction < 1.0 && floor.plane.normal.z >= LEVEL_ENOUGH;
        is_firm
            && !self.underfoot(floor.end).intersects(mask::HARMFUL)
            && self.zone_at(STANDING.moved(floor.end)).is_none()
    }

    /// Whether a straight walk gets there, meeting no edge, hazard, pad or teleporter.
    pub(crate) fn is_plain_walk(&self, start: Vec3, end: Vec3) -> bool {
        let length = (end - start).truncate().length();
        let checks = (length / PACE).ceil();
        end.z - start.z <= STEP_HEIGHT + 0.8 * length
            && self.sweep(start, end, ABOVE_STEPS).fraction == 1.0
            && (1..=checks as u32).all(|check| self.has_footing(start.lerp(end, check as f32 / checks)))
    }
}
