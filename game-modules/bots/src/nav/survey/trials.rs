//! The moves that a survey tries from one place.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use temblor_abi::{Bounds, EntityId, PlayerState};
use temblor_rules::mask;
use temblor_rules::movement::{STANDING, STEP_HEIGHT};

use crate::nav::grid::{CELL, WATER_CELL, cell_of};
use crate::nav::{RUN_SPEED, Travel};
use crate::plan::{Air, Forecast, Plan, STEP, compass};
use crate::{Field, Zone, ZoneEffect};

const CROUCHING: Bounds = Bounds::new(STANDING.min, Vec3::new(15.0, 15.0, 16.0));
/// A jump, with a step at its top, gets onto a ledge a little higher than this.
const JUMP_HEIGHT: f32 = 58.0;
/// What a rocket jump can be relied on for.
const ROCKET_HEIGHT: f32 = 200.0;
/// A target this far off gives only a direction.
const FAR: f32 = 4000.0;
/// The shares of full speed at which a gap is tried.
const LEAP_PACES: [f32; 2] = [0.95, 0.6];

/// Milliseconds that are added for the risk and the trouble of a move.
mod dread {
    pub(super) const DOOR: u32 = 100;
    pub(super) const DROP: u32 = 250;
    pub(super) const JUMP: u32 = 600;
    pub(super) const HARD_LANDING: u32 = 1500;
    pub(super) const LIFT: u32 = 2500;
    pub(super) const ROCKET_JUMP: u32 = 5000;
}

/// One that worked.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub start: Vec3,
    pub end: Vec3,
    pub ends_swimming: bool,
    pub travel: Travel,
    pub cost: u32,
}

pub(super) struct Trials<'a> {
    pub moves: Vec<Move>,
    /// Whether a step in some direction is deadly.
    pub has_met_death: bool,
    field: &'a Field<'a>,
    me: PlayerState,
    landings: &'a mut BTreeMap<EntityId, Vec<Move>>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(field: &'a Field<'a>, me: PlayerState, landings: &'a mut BTreeMap<EntityId, Vec<Move>>) -> Self {
        Self { moves: Vec::new(), has_met_death: false, field, me, landings }
    }

    /// Tries each way out of a cell on land. `known` gives the middle of a cell that has been reached before.
    pub(super) fn leave(&mut self, known: impl Fn(Vec3) -> Option<Vec3>) {
        let origin = self.me.origin;
        for step in compass() {
            let middle = ((cell_of(origin, CELL).as_vec2() + step + 0.5) * CELL).extend(origin.z);
            let target = known(middle).unwrap_or(middle);
            if self.stroll(target) {
                continue;
            }
            let walk = self.attempt(Plan { air: Air::Aim, ..Plan::run(target, 6 * STEP) }, self.me, Travel::Walk);
            self.has_met_death |= walk.is_deadly;
            if walk.is_deadly || walk.has_flown && walk.zone.is_none() {
                self.leap(step.normalize());
            } else if walk.zone.is_none() && cell_of(walk.end, CELL) != cell_of(target, CELL) {
                self.climb(step.normalize(), step.x * step.y == 0.0);
            }
        }
        self.ride();
    }

    pub(super) fn swim(&mut self) {
        // A little upward, so as to stay at the surface and to climb out where there is a bank.
        let level = compass().map(|step| step.normalize().extend(0.15));
        for way in level.chain([Vec3::Z, Vec3::NEG_Z]) {
            self.attempt(Plan::run(self.me.origin + way * WATER_CELL, 16 * STEP), self.me, Travel::Swim);
        }
    }

    /// Most steps are over a level floor, which two traces show as well as the movement code would.
    fn stroll(&mut self, target: Vec3) -> bool {
        let (field, start) = (self.field, self.me.origin);
        let [above, across] = [start, target.with_z(start.z)].map(|point| point + Vec3::Z * STEP_HEIGHT);
        let floor = (field.sweep(above, across, STANDING).fraction == 1.0)
            .then(|| field.floor_under(across, 2.0 * STEP_HEIGHT));
        let is_dull = |&end: &Vec3| {
            !field.underfoot(end).intersects(mask::LIQUID) && field.zone_at(STANDING.moved(end)).is_none()
        };
        let Some(end) = floor.flatten().filter(is_dull) else { return false };
        self.note(end, false, Travel::Walk, (start.distance(end) * 1000.0 / RUN_SPEED) as u32);
        true
    }

    /// Runs off an edge, and jumps from it.
    fn leap(&mut self, way: Vec2) {
        let running = |pace: f32| PlayerState { velocity: way.extend(0.0) * self.me.speed as f32 * pace, ..self.me };
        let plan = Plan::run(self.me.origin + way.extend(0.0) * FAR, 4 * STEP);
        let jumps = LEAP_PACES.map(|pace| (Plan { pace, jump_at: Some(0), ..plan }, running(pace), Travel::Jump));
        for (plan, me, travel) in [(plan, running(0.9), Travel::Walk)].into_iter().chain(jumps) {
            self.attempt(plan, me, travel);
        }
    }

    /// Tries to get over or under what is in the way.
    fn climb(&mut self, way: Vec2, may_use_rockets: bool) {
        let (field, origin, ahead) = (self.field, self.me.origin, way.extend(0.0) * 1.5 * CELL);
        let room_at = |height: f32, bounds| {
            let raised = field.sweep(origin, origin + Vec3::Z * height, bounds).end;
            let across = field.sweep(raised, raised + ahead, bounds);
            (across.fraction > 0.7).then_some(across.end)
        };
        if room_at(JUMP_HEIGHT, STANDING).is_some() {
            self.attempt(Plan { jump_at: Some(0), ..Plan::run(origin + ahead, 12 * STEP) }, self.me, Travel::Jump);
        } else if room_at(1.0, CROUCHING).is_some() {
            self.attempt(Plan { crouches: true, ..Plan::run(origin + ahead, 16 * STEP) }, self.me, Travel::Crouch);
        } else if may_use_rockets
            && let Some(above) = room_at(ROCKET_HEIGHT, STANDING)
            && let Some(ledge) = field.floor_under(above, above.z - origin.z - JUMP_HEIGHT)
            && field.has_footing(ledge)
        {
            self.note(ledge, false, Travel::RocketJump, dread::ROCKET_JUMP);
        }
    }

    /// From the middle of a lift, to wherever one can step off at its top.
    fn ride(&mut self) {
        let (field, origin) = (self.field, self.me.origin);
        for lift in field.features.lifts.iter().filter(|lift| lift.middle().distance(origin) < CELL) {
            let (top, size) = (lift.middle() + Vec3::Z * (lift.rise + STEP_HEIGHT), lift.deck.max - lift.deck.min);
            for step in compass() {
                let beyond = top + (step * (size.truncate() / 2.0 + CELL)).extend(0.0);
                let floor = field.floor_under(field.sweep(top, beyond, STANDING).end, 3.0 * STEP_HEIGHT);
                floor.into_iter().for_each(|floor| self.note(floor, false, Travel::Lift, dread::LIFT));
            }
        }
    }

    /// Follows a plan and notes where it leads. A walk may turn out to be a drop, and anything to be a pad.
    fn attempt(&mut self, plan: Plan, me: PlayerState, travel: Travel) -> Forecast {
        let seen = plan.forecast(self.field, &me, 0);
        let time = (seen.ends_at + STEP) as u32 + if seen.is_hard_landing { dread::HARD_LANDING } else { 0 };
        match (seen.zone, travel) {
            (Some((zone, entry)), Travel::Walk | Travel::Swim | Travel::Jump) if zone.effect != ZoneEffect::Hurt => {
                self.enter(zone, entry, travel != Travel::Jump && seen.edge_at.is_none());
            }
            _ if seen.is_deadly => {}
            (_, Travel::Swim) if seen.has_left_water => {
                self.note(seen.end, seen.ends_swimming, Travel::WaterJump, time)
            }
            (_, Travel::Walk) if seen.has_flown => {
                self.note(seen.end, seen.ends_swimming, Travel::Drop, time + dread::DROP)
            }
            (_, Travel::Jump) => self.note(seen.end, seen.ends_swimming, travel, time + dread::JUMP),
            _ => self.note(seen.end, seen.ends_swimming, travel, time),
        }
        seen
    }

    /// Notes the places that a pad or a teleporter leads to. One that takes a flight to get into counts as a jump.
    fn enter(&mut self, zone: Zone, entry: Vec3, is_at_hand: bool) {
        let (field, me) = (self.field, self.me);
        let landings = self
            .landings
            .entry(zone.entity)
            .or_insert_with(|| landings(field, zone, PlayerState { origin: entry, ..me }));
        let extra = if is_at_hand { 0 } else { dread::JUMP };
        self.moves.extend(landings.iter().map(|landing| Move { start: entry, cost: landing.cost + extra, ..*landing }));
    }

    fn note(&mut self, end: Vec3, ends_swimming: bool, travel: Travel, cost: u32) {
        let start = self.me.origin;
        let is_doorway = travel == Travel::Walk
            && self
                .field
                .features
                .doors
                .iter()
                .any(|door| door.is_automatic && door.bounds.touches(STANDING.moved(end)));
        let (travel, cost) = if is_doorway { (Travel::Door, cost + dread::DOOR) } else { (travel, cost) };
        self.moves.push(Move { start, end, ends_swimming, travel, cost });
    }
}

/// Where a zone throws a player who lets it, and on a pad, one who steers in each direction.
fn landings(field: &Field, zone: Zone, entering: PlayerState) -> Vec<Move> {
    let (origin, velocity, travel) = match zone.effect {
        ZoneEffect::Teleport { exit, velocity } => (exit, velocity, Travel::Teleporter),
        ZoneEffect::Launch(velocity) => (entering.origin, velocity, Travel::JumpPad),
        ZoneEffect::Hurt => return Vec::new(),
    };
    let me = PlayerState { origin, velocity, ground_entity: EntityId::NONE, ..entering };
    let drift = Plan::fly(origin, Air::Drift).forecast(field, &me, 0);
    let top = origin.z + velocity.z.max(0.0).powi(2) / (2.0 * me.gravity.max(1) as f32);
    let targets = [96.0, 224.0, 448.0].into_iter().flat_map(|reach| compass().map(move |way| way.normalize() * reach));
    let targets = targets.map(|aside| (drift.end.truncate() + aside).extend(top - 96.0));
    let plans = targets.flat_map(|target| [Air::Aim, Air::AimLate].map(|air| Plan::fly(target, air)));
    let steered = plans.filter(|_| travel == Travel::JumpPad).map(|plan| (plan.forecast(field, &me, 0), dread::JUMP));

    let mut found: Vec<Move> = Vec::new();
    for (seen, extra) in [(drift, 0)].into_iter().chain(steered) {
        let is_news = found.iter().all(|known| known.end.distance(seen.end) > 4.0 * CELL);
        let has_landed = seen.ends_swimming || field.has_footing(seen.end);
        if is_news && !seen.is_deadly && has_landed {
            let cost = seen.ends_at as u32 + dread::DROP + extra;
            found.push(Move { start: origin, end: seen.end, ends_swimming: seen.ends_swimming, travel, cost });
        }
    }
    found
}
