//! Getting through a reachability that has to be lined up for. Nothing is attempted that has not worked in the mind.

use glam::Vec3;
use temblor_abi::{EntityId, angles};
use temblor_rules::movement::STANDING;
use temblor_rules::{Motion, Player};

use super::{Demand, Steering, guarded, is_afloat};
use crate::nav::{Reach, ReachId, Travel};
use crate::plan::{Air, Forecast, Plan, STEP, Stride, is_on_pad};
use crate::{Atlas, Lift, Scene, ZoneEffect, weapons};

/// Within this distance of its start, a bot begins to try the move in its mind.
const NEAR: f32 = 88.0;
/// The length of a run-up.
const RUN_UP: f32 = 110.0;
/// Milliseconds to allow for lining up, and for a lift to come and go.
const PATIENCE: i32 = 3000;
const LIFT_PATIENCE: i32 = 12_000;

#[derive(Clone, Debug)]
pub(super) struct Crossing {
    pub id: ReachId,
    reach: Reach,
    stage: Stage,
    has_backed_up: bool,
    deadline: i32,
    /// The count of wounds at the start. A bot that was knocked about has learnt nothing of the way.
    wounds: i32,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Approaching,
    BackingUp {
        to: Vec3,
        until: i32,
    },
    Committed {
        plan: Plan,
        ends_at: i32,
    },
    /// The pad has done its part.
    Launched,
}

pub(super) enum Progress {
    Going(Steering),
    Over,
    Failed,
}

/// Whether a reachability starts near, and on this floor.
pub(super) fn is_at_hand(scene: &Scene, reach: &Reach, distance: f32) -> bool {
    let (origin, offset) = (scene.me.origin, reach.start - scene.me.origin);
    let is_zone = matches!(reach.travel, Travel::JumpPad | Travel::Teleporter);
    offset.truncate().length() < distance
        && offset.z.abs() < 48.0
        && (is_zone && scene.field.is_clear(origin, reach.start)
            || scene.field.is_plain_walk(origin, origin + offset * 0.7))
}

impl Crossing {
    pub(super) fn new(scene: &Scene, id: ReachId, reach: Reach) -> Self {
        let patience = if reach.travel == Travel::Lift { LIFT_PATIENCE } else { PATIENCE };
        let deadline = scene.now + patience + (4.0 * scene.me.origin.distance(reach.start)) as i32;
        Self { id, reach, stage: Stage::Approaching, has_backed_up: false, deadline, wounds: scene.me.damage_event }
    }

    /// For a frame in the air: what was planned for it, if the bot meant to be there.
    pub(super) fn fly(&mut self, scene: &Scene) -> Option<Plan> {
        if self.reach.travel == Travel::JumpPad && (is_on_pad(scene.me) || scene.me.velocity.z > 400.0) {
            self.stage = Stage::Launched;
        }
        if let Stage::Committed { plan, .. } = self.stage { Some(plan) } else { None }
    }

    /// For a frame on the ground or in water.
    pub(super) fn advance(&mut self, scene: &Scene, atlas: &Atlas) -> Progress {
        let (me, now, reach) = (scene.me, scene.now, self.reach);
        let is_shaken = me.damage_event != self.wounds;
        let has_arrived = self.is_across(me.origin, atlas);
        match self.stage {
            Stage::Committed { ends_at, .. } if has_arrived && now + 6 * STEP >= ends_at => Progress::Over,
            Stage::Launched if me.origin.distance(reach.end) < me.origin.distance(reach.start) => Progress::Over,
            Stage::Committed { .. } | Stage::Launched if is_shaken => Progress::Over,
            Stage::Committed { plan, ends_at } if now <= ends_at => go(scene, plan),
            Stage::Committed { .. } | Stage::Launched => Progress::Failed,
            _ if has_arrived && me.origin.distance(reach.end) < me.origin.distance(reach.start) => Progress::Over,
            _ if now > self.deadline => {
                if is_shaken {
                    Progress::Over
                } else {
                    Progress::Failed
                }
            }
            _ if reach.travel == Travel::Lift => self.ride(scene),
            _ if (me.origin.z - reach.start.z).abs() > 64.0 + (me.origin - reach.start).truncate().length()
                && now > self.deadline - PATIENCE / 2 =>
            {
                Progress::Over
            }
            Stage::BackingUp { to, until } if now < until && me.origin.distance(to) > 16.0 => {
                approach(scene, to, reach.end)
            }
            _ if reach.travel == Travel::RocketJump => self.blast_off(scene),
            _ => self.line_up(scene, atlas),
        }
    }

    fn is_across(&self, origin: Vec3, atlas: &Atlas) -> bool {
        let miss = origin - self.reach.end;
        let is_near =
            miss.truncate().length() < 56.0 && miss.z.abs() < 20.0 && miss.length() < origin.distance(self.reach.start);
        is_near || atlas.routes.navigation().locate(origin) == Some(self.reach.to)
    }

    fn line_up(&mut self, scene: &Scene, atlas: &Atlas) -> Progress {
        let (me, Reach { start, end, .. }) = (scene.me, self.reach);
        let distance = (start - me.origin).truncate().length();
        let was_backing_up = matches!(std::mem::replace(&mut self.stage, Stage::Approaching), Stage::BackingUp { .. });
        if (distance < NEAR || was_backing_up || self.reach.travel == Travel::JumpPad && distance < 4.0 * NEAR)
            && let Some((plan, seen)) = self.rehearse(scene, atlas)
        {
            self.stage = Stage::Committed { plan, ends_at: seen.ends_at + 2 * STEP };
            self.wounds = me.damage_event;
            return go(scene, plan);
        }
        if distance > 12.0 || is_afloat(scene) {
            return approach(scene, start, end);
        } else if std::mem::replace(&mut self.has_backed_up, true) {
            return Progress::Failed;
        }
        let back = (start - end).with_z(0.0).normalize_or_zero();
        let room = [1.0, 0.6, 0.3].map(|share| start + back * RUN_UP * share);
        let Some(to) = room.into_iter().find(|&to| scene.field.is_plain_walk(me.origin, to)) else {
            return Progress::Failed;
        };
        self.stage = Stage::BackingUp { to, until: scene.now + 700 };
        approach(scene, to, end)
    }

    /// The first of the ways to do it from here that works.
    fn rehearse(&self, scene: &Scene, atlas: &Atlas) -> Option<(Plan, Forecast)> {
        let (me, now, Reach { start, end, travel, to, .. }) = (scene.me, scene.now, self.reach);
        let is_zone = |travel| matches!(travel, Travel::JumpPad | Travel::Teleporter);
        let wants_zone = is_zone(travel) || atlas.routes.navigation().leaving(to).any(|next| is_zone(next.travel));
        let works = |seen: &Forecast| match seen.zone {
            Some((zone, entry)) => {
                wants_zone
                    && zone.effect != ZoneEffect::Hurt
                    && entry.distance(if is_zone(travel) { start } else { end }) < 160.0
            }
            None => {
                !is_zone(travel)
                    && !seen.is_deadly
                    && (self.is_across(seen.end, atlas) || self.is_on_the_way(seen.end, scene))
            }
        };
        let target = if is_zone(travel) {
            let zones = scene.field.features.zones.iter().filter(|zone| zone.effect != ZoneEffect::Hurt);
            let middles = zones.map(|zone| zone.bounds.center());
            let middle = middles.min_by(|a, b| a.distance(start).total_cmp(&b.distance(start)))?;
            start + (middle - start).with_z(0.0).clamp_length_max(64.0)
        } else {
            // The end of a drop may lie right under its edge, which a player has to get past.
            end + (end - start).with_z(0.0).normalize_or_zero() * 12.0
        };
        let run = Plan { air: Air::Aim, ..Plan::run(target, now + 16 * STEP) };
        let unjumped = run.forecast(&scene.field, me, now);
        if works(&unjumped) {
            return Some((run, unjumped));
        }
        let others: Vec<Plan> = match (travel, unjumped.edge_at) {
            (Travel::Drop, edge) => {
                let leap = edge.map(|edge| Plan { jump_at: Some(edge), ..run });
                [Plan { pace: 0.45, until: now + 30 * STEP, ..run }].into_iter().chain(leap).collect()
            }
            (_, edge) => {
                let last = edge.map_or(now, |edge| edge.max(now));
                let moments = [last, (last - 2 * STEP).max(now), now];
                let distinct = moments.iter().enumerate().filter(|&(at, moment)| !moments[..at].contains(moment));
                distinct.map(|(_, &moment)| Plan { jump_at: Some(moment), ..run }).collect()
            }
        };
        others.into_iter().map(|plan| (plan, plan.forecast(&scene.field, me, now))).find(|(_, seen)| works(seen))
    }

    /// Whether the end is a short walk from a landing.
    fn is_on_the_way(&self, landing: Vec3, scene: &Scene) -> bool {
        let Reach { start, end, .. } = self.reach;
        landing.distance(end) < 128.0_f32.min(landing.distance(start))
            && (landing.z - end.z).abs() < 24.0
            && scene.field.is_plain_walk(landing, end)
    }

    fn blast_off(&mut self, scene: &Scene) -> Progress {
        let (me, now, Reach { start, end, .. }) = (scene.me, scene.now, self.reach);
        let Some(launcher) = weapons::for_rocket_jump(scene.field.setup.tables, me) else { return Progress::Over };
        let distance = (start - me.origin).truncate().length();
        let is_set = me.held() == launcher && me.weapon_time <= 0 && angles::wrap(me.view_angles.x) > 80.0;
        let steering = if distance < 40.0 && is_set {
            let plan = Plan { jump_at: Some(now), ..Plan::run(end, now) };
            self.stage = Stage::Committed { plan, ends_at: now + 4 * STEP };
            Steering {
                stride: plan.stride(me, now, scene.frame_time, false),
                outlook: Some(end),
                demand: Demand::RocketJump { now: true },
            }
        } else {
            let stride =
                if distance < 24.0 { Stride::braking(me) } else { guarded(scene, Stride::running(me, start, 1.0)) };
            let demand = if distance < 2.0 * NEAR { Demand::RocketJump { now: false } } else { Demand::Nothing };
            Steering { stride, outlook: Some(end), demand }
        };
        Progress::Going(steering)
    }

    /// Waits clear of the lift until it is down, stands in its middle, and steps off at the top.
    fn ride(&self, scene: &Scene) -> Progress {
        let (me, Reach { start, end, .. }) = (scene.me, self.reach);
        let distance = |lift: &&Lift| start.clamp(lift.deck.min, lift.deck.max).distance(start) as i32;
        let Some(lift) = scene.field.features.lifts.iter().min_by_key(distance).filter(|lift| distance(lift) < 128)
        else {
            return Progress::Failed;
        };
        let height = |id: EntityId| {
            scene.entities.iter().find(|entity| entity.number == id).map(|entity| entity.pos.at(scene.now).z)
        };
        let is_down = height(lift.entity).is_none_or(|height| height < lift.bottom.z + 16.0);
        let offset = (lift.middle() - me.origin).with_z(0.0);
        let is_in_shaft = lift.deck.grown(24.0).touches(STANDING.moved(me.origin.with_z(lift.deck.max.z)));
        let stride = match (me.ground_entity == lift.entity, is_down) {
            _ if me.origin.z > end.z - 18.0 => Stride::running(me, end, 1.0),
            (true, _) | (_, true) if offset.length() > 12.0 => {
                Stride::running(me, lift.middle(), (offset.length() / 64.0).min(1.0))
            }
            (false, false) if is_in_shaft => Stride::along(-offset.truncate().normalize_or(glam::Vec2::X)),
            _ => Stride::braking(me),
        };
        Progress::Going(Steering { stride: guarded(scene, stride), outlook: Some(end), demand: Demand::Nothing })
    }
}

fn go(scene: &Scene, plan: Plan) -> Progress {
    let stride = plan.stride(scene.me, scene.now, scene.frame_time, is_afloat(scene));
    Progress::Going(Steering { stride, outlook: Some(plan.target), demand: Demand::Nothing })
}

fn approach(scene: &Scene, place: Vec3, beyond: Vec3) -> Progress {
    let me = scene.me;
    let stride =
        if is_afloat(scene) { Stride::swimming(me, place) } else { guarded(scene, Stride::running(me, place, 1.0)) };
    let outlook = if me.origin.distance(place) > 2.0 * NEAR { place } else { beyond };
    Progress::Going(Steering { stride, outlook: Some(outlook), demand: Demand::Nothing })
}
