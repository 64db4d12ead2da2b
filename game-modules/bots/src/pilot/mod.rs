//! The feet: from where a bot wants to be to the keys of one frame.

mod crossing;
mod flight;
mod footwork;
mod headway;

use glam::Vec3;
use temblor_abi::PlayerState;
use temblor_rules::wire::{EntityFlags, Powerup};
use temblor_rules::{Player, Random};

use crate::nav::{AreaId, Means, Place, RUN_SPEED, Reach, ReachId, Travel};
use crate::plan::{Air, Plan, STEP, Stride, is_on_pad, is_standing, is_swimming};
use crate::{Atlas, Scene};
use crossing::{Crossing, Progress};
use flight::Flight;
pub(crate) use footwork::Duel;
use footwork::Footwork;
use headway::{Headway, Trouble};

/// How far along its route a bot looks for a corner to cut.
const LOOK_AHEAD: f32 = 280.0;
const MOST_WAYPOINTS: usize = 12;
/// A jump or a pad that is this near is lined up for.
const LINE_UP: f32 = 96.0;

/// Milliseconds for which a bot keeps to its route in a place that has no area. Some files have such holes.
const UNCHARTED: i32 = 2000;
/// Another player who is this near is in the way.
const ELBOW_ROOM: f32 = 64.0;
/// Milliseconds under water after which a bot goes up for air, if there is any above.
const BREATH: i32 = 8000;

/// What the mind asks of the feet.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Errand {
    /// Under fire if `evades`.
    Reach {
        goal: Place,
        means: Means,
        evades: bool,
    },
    Duel(Duel),
    Wander,
}

/// What the feet do in a frame, and what they need of the eyes and the hands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steering {
    pub stride: Stride,
    /// Where to look when there is nothing better to look at.
    pub outlook: Option<Vec3>,
    pub demand: Demand,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Demand {
    #[default]
    Nothing,
    /// Look at the outlook, whatever else goes on: a bank is climbed only by facing it.
    Face,
    /// Point a rocket at the floor, and fire it if `now`.
    RocketJump { now: bool },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pilot {
    /// Where the bot last stood or swam.
    pub area: Option<AreaId>,
    /// The reachabilities ahead, as far as it has looked.
    pub route: Vec<(ReachId, Reach)>,
    /// What it is heading for in a straight line.
    pub waypoint: Vec3,
    crossing: Option<Crossing>,
    flight: Flight,
    footwork: Footwork,
    headway: Headway,
    located_at: i32,
    wanders_until: i32,
    breathed_at: i32,
    teleport_bit: bool,
}

impl Pilot {
    /// Finds the bot's area. It must come first in each frame.
    pub(crate) fn take_bearings(&mut self, scene: &Scene, atlas: Option<&Atlas>) {
        let (me, field) = (scene.me, &scene.field);
        let teleport_bit = me.entity_flags().contains(EntityFlags::TELEPORTED);
        if teleport_bit != self.teleport_bit {
            *self = Self { teleport_bit, waypoint: me.origin, breathed_at: scene.now, ..Self::default() };
        }
        if !is_swimming(field, me.eye()) {
            self.breathed_at = scene.now;
        }
        if let Some(atlas) = atlas
            && (is_standing(me) || is_afloat(scene) || is_on_pad(me) || self.area.is_none())
        {
            let found = atlas.locate(field, me.origin).inspect(|_| self.located_at = scene.now);
            self.area = found.or(self.area.filter(|_| scene.now < self.located_at + UNCHARTED));
        }
    }

    pub(crate) fn steer(
        &mut self,
        scene: &Scene,
        atlas: Option<&mut Atlas>,
        errand: Errand,
        random: &mut Random,
    ) -> Steering {
        let me = scene.me;
        if !is_standing(me) && !is_afloat(scene) {
            // One pad may throw a player into another, which is then where the route goes on from.
            if let (Errand::Reach { goal, means, .. }, Some(atlas), true) = (errand, atlas, is_on_pad(me))
                && self
                    .route
                    .last()
                    .is_none_or(|(_, reach)| reach.travel != Travel::JumpPad || reach.start.distance(me.origin) > 200.0)
                && let Some(area) = atlas.routes.navigation().locate(me.origin)
                && let Some(route) = atlas.routes.follow(area, goal.area, means, scene.now)
            {
                self.look_ahead(me, route);
                self.crossing = None;
            }
            let next_pad = self.route.last().map(|&(_, reach)| reach).filter(|reach| reach.travel == Travel::JumpPad);
            let plan = self.flight.plan(
                scene,
                self.crossing.as_mut().and_then(|crossing| crossing.fly(scene)),
                next_pad,
                self.waypoint,
            );
            self.headway.excuse(scene.frame_time / 2);
            let stride = plan.stride(me, scene.now, scene.frame_time, false);
            return Steering { stride, outlook: Some(plan.target), ..Steering::default() };
        }
        self.flight.land(me);
        if me.ground_entity.client().is_some() {
            self.wanders_until = scene.now + 200;
        }
        let steering = match (errand, atlas) {
            (Errand::Reach { goal, means, evades }, Some(atlas)) if scene.now >= self.wanders_until => {
                let steering = self.travel(scene, atlas, goal, means);
                let weaves =
                    evades && self.crossing.is_none() && self.waypoint.distance(me.origin) > 128.0 && !is_afloat(scene);
                let weave = weaves.then(|| self.footwork.weave(scene, self.waypoint, random)).flatten();
                steering.map(|steering| Steering {
                    stride: weave.map_or(steering.stride, |stride| guarded(scene, stride)),
                    ..steering
                })
            }
            (Errand::Duel(duel), _) if !is_afloat(scene) => Some(self.stray(scene, Some(duel), random)),
            _ => None,
        };
        let mut steering = steering.unwrap_or_else(|| self.stray(scene, None, random));
        if scene.now > self.breathed_at + BREATH && scene.has_air_above() {
            steering.stride = Stride { wish: Vec3::Z, ..Stride::default() };
        }
        steering
    }

    /// Moves with no route.
    fn stray(&mut self, scene: &Scene, duel: Option<Duel>, random: &mut Random) -> Steering {
        let stride = match duel {
            Some(duel) => self.footwork.circle(scene, duel, random),
            None => self.footwork.wander(scene, random),
        };
        self.route.clear();
        (self.crossing, self.headway) = (None, Headway::default());
        self.waypoint = scene.me.origin + stride.wish * 128.0;
        Steering { stride: guarded(scene, stride), outlook: Some(self.waypoint), ..Steering::default() }
    }

    /// Follows the route, if there is one.
    fn travel(&mut self, scene: &Scene, atlas: &mut Atlas, goal: Place, means: Means) -> Option<Steering> {
        let (me, now) = (scene.me, scene.now);
        match self.crossing.as_mut().map(|crossing| (crossing.id, crossing.advance(scene, atlas))) {
            Some((_, Progress::Going(steering))) => {
                self.headway = Headway::default();
                self.waypoint = steering.outlook.unwrap_or(self.waypoint);
                return Some(steering);
            }
            Some((id, Progress::Failed)) => return self.give_way(scene, atlas, [id]),
            _ => {}
        }
        self.crossing = None;

        self.look_ahead(me, atlas.routes.follow(self.area?, goal.area, means, now)?);
        let special = self.route.last().filter(|(_, reach)| !reach.travel.is_plain() && !me.has(Powerup::Flight));
        if let Some(&(id, reach)) = special
            && (self.route.len() == 1 || crossing::is_at_hand(scene, &reach, LINE_UP))
        {
            let crossing = self.crossing.insert(Crossing::new(scene, id, reach));
            if let Progress::Going(steering) = crossing.advance(scene, atlas) {
                return Some(steering);
            }
            return self.give_way(scene, atlas, [id]);
        }

        let next = self.route.first().map_or(goal.point, |(_, reach)| reach.start);
        let left =
            atlas.routes.time(self.area?, goal.area, means)? as f32 / 1000.0 * RUN_SPEED + next.distance(me.origin);
        let trouble = self.headway.judge(scene, goal.area, left);
        if trouble == Trouble::Stuck {
            let near = self
                .route
                .iter()
                .enumerate()
                .filter(|(at, (_, reach))| *at == 0 || reach.start.distance(me.origin) < 48.0);
            let near: Vec<ReachId> = near.map(|(_, &(id, _))| id).collect();
            return self.give_way(scene, atlas, near);
        }
        Some(self.walk(scene, goal, trouble))
    }

    /// Leaves the route for a moment, so that the next try starts from elsewhere. A crowd is not the route's fault.
    fn give_way(
        &mut self,
        scene: &Scene,
        atlas: &mut Atlas,
        failed: impl IntoIterator<Item = ReachId>,
    ) -> Option<Steering> {
        if neighbor(scene).is_none() {
            failed.into_iter().for_each(|id| atlas.routes.blame(id));
        }
        self.wanders_until = scene.now + 300;
        None
    }

    /// Takes the route up to the first reachability that needs lining up for.
    fn look_ahead(&mut self, me: &PlayerState, route: impl Iterator<Item = (ReachId, Reach)>) {
        self.route.clear();
        for (id, reach) in route.take(MOST_WAYPOINTS) {
            self.route.push((id, reach));
            if !reach.travel.is_plain() || reach.end.distance(me.origin) > LOOK_AHEAD {
                break;
            }
        }
    }

    /// Heads for the furthest point of the route that can be had in a straight line.
    fn walk(&mut self, scene: &Scene, goal: Place, trouble: Trouble) -> Steering {
        let (me, field, afloat) = (scene.me, &scene.field, is_afloat(scene));
        let corner = |reach: &Reach| if reach.travel.is_plain() || afloat { reach.end } else { reach.start };
        let ends_at_goal = self.route.last().is_none_or(|(_, reach)| reach.to == goal.area && reach.travel.is_plain());
        let point = |number: usize| self.route.get(number).map_or(goal.point, |(_, reach)| corner(reach));
        let is_straight = |&point: &Vec3| match afloat {
            true => field.sweep(me.origin, point, temblor_rules::movement::STANDING).fraction == 1.0,
            false => field.is_plain_walk(me.origin, me.origin + (point - me.origin).clamp_length_max(1.5 * LOOK_AHEAD)),
        };
        let last = self.route.len() + usize::from(ends_at_goal) - 1;
        let further = std::iter::successors(Some(last), |number| Some(number * 3 / 5)).take_while(|&number| number > 0);
        let first = self.route.first().map(|&(_, reach)| reach);
        // A corner may be in the way of the first one's end, but none is in the way of its start.
        let nearest = first.filter(|_| trouble == Trouble::Cornered).map_or(point(0), |reach| reach.start);
        let waypoint = further.filter(|_| trouble == Trouble::None).map(point).find(is_straight).unwrap_or(nearest);
        self.waypoint = waypoint;

        let is_next = |travel| {
            self.route.iter().take(2).any(|(_, reach)| reach.travel == travel && reach.start.distance(me.origin) < 80.0)
        };
        let (stride, demand) = if afloat {
            // The bank's top is what is aimed for, but it is level eyes at the surface that climb it.
            let climbs = is_next(Travel::WaterJump) || waypoint.z > me.origin.z && !is_swimming(field, waypoint);
            (
                Stride::swimming(me, waypoint + Vec3::Z * if climbs { 24.0 } else { 0.0 }),
                if climbs { Demand::Face } else { Demand::Nothing },
            )
        } else {
            let is_under_goal = self.route.is_empty() && (goal.point - me.origin).truncate().length() < 40.0;
            let jumps = is_under_goal && goal.point.z > me.origin.z + 30.0 || trouble == Trouble::Blocked;
            let stride = Stride::running(me, waypoint, 1.0);
            let stride = Stride { crouches: is_next(Travel::Crouch), jumps, wish: around_neighbor(scene, stride.wish) };
            (guarded(scene, stride), Demand::Nothing)
        };
        // A player looks to where the way goes on, not at the corner that is next.
        let beyond = Some(point(last))
            .filter(|&far| demand == Demand::Nothing && field.is_clear(me.eye(), far + Vec3::Z * 24.0));
        Steering { stride, outlook: Some(beyond.unwrap_or(waypoint)), demand }
    }
}

/// The stride, unless it would be too late to stop after it before something deadly.
fn guarded(scene: &Scene, stride: Stride) -> Stride {
    let (me, field, now) = (scene.me, &scene.field, scene.now);
    let soon = me.origin + me.velocity.with_z(0.0) * 0.16 + stride.wish * 16.0;
    let is_plain = || field.has_footing(soon) && field.has_footing(me.origin.lerp(soon, 0.5));
    if is_afloat(scene) || scene.is_in_harm() || !stride.jumps && is_plain() {
        return stride;
    }
    let target = me.origin + stride.wish.normalize_or_zero() * 1000.0;
    let air = if stride.jumps { Air::Push } else { Air::Brake };
    let plan = Plan {
        pace: stride.wish.length(),
        jump_at: stride.jumps.then_some(now),
        air,
        ..Plan::run(target, now + STEP / 2)
    };
    let seen = plan.forecast(field, me, now);
    // Falling to a floor below is not deadly, but it is not the way.
    match seen.is_deadly || seen.zone.is_none() && seen.end.z < me.origin.z - 90.0 {
        false => stride,
        true if stride.jumps => guarded(scene, Stride { jumps: false, ..stride }),
        true => Stride::braking(me),
    }
}

/// The way to another player who is near enough to bump into.
fn neighbor(scene: &Scene) -> Option<Vec3> {
    let others = scene.players().filter(|other| other.number.0 != scene.me.client_num);
    others.map(|other| other.pos.base - scene.me.origin).find(|offset| offset.length() < ELBOW_ROOM)
}

fn around_neighbor(scene: &Scene, wish: Vec3) -> Vec3 {
    let Some(offset) = neighbor(scene).filter(|offset| offset.normalize_or_zero().dot(wish) > 0.6) else { return wish };
    let left = Vec3::Z.cross(wish);
    (wish - left * 1.5 * left.dot(offset).signum()).normalize_or_zero()
}

/// Whether the bot moves in three dimensions.
fn is_afloat(scene: &Scene) -> bool {
    scene.me.has(Powerup::Flight) || is_swimming(&scene.field, scene.me.origin)
}
