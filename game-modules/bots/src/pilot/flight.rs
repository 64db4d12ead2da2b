//! Steering in the air: to where the jump was meant to go, or failing that, to anywhere that is not deadly.

use glam::Vec3;
use temblor_abi::{EntityId, PlayerState};

use crate::Scene;
use crate::nav::Reach;
use crate::plan::{Air, Forecast, Plan, compass, is_on_pad};

/// A gain of this much speed in a frame comes from a pad or a blast.
const JOLT: f32 = 90.0;
/// Milliseconds from one look for a better plan to the next, while the present one is deadly.
const RETHINK: i32 = 400;

#[derive(Clone, Debug, Default)]
pub(super) struct Flight {
    plan: Option<Plan>,
    rethink_at: Option<i32>,
    last_velocity: Vec3,
    last_pad: EntityId,
    last_ground: Vec3,
}

impl Flight {
    pub(super) fn land(&mut self, me: &PlayerState) {
        *self = Self { last_velocity: me.velocity, last_ground: me.origin, ..Self::default() };
    }

    /// `rehearsed` is the jump that was meant, if any, and `pad` the next on the route.
    pub(super) fn plan(&mut self, scene: &Scene, rehearsed: Option<Plan>, pad: Option<Reach>, waypoint: Vec3) -> Plan {
        let me = scene.me;
        let change = me.velocity - std::mem::replace(&mut self.last_velocity, me.velocity);
        let has_jumped =
            self.plan.is_none() && (200.0..300.0).contains(&me.velocity.z) && change.truncate().length() < JOLT;
        let pad_changed = std::mem::replace(&mut self.last_pad, me.jump_pad_entity) != me.jump_pad_entity;
        let is_jolted = pad_changed && is_on_pad(me)
            || !has_jumped && change.with_z(change.z.max(0.0)).length() > JOLT && change.dot(me.velocity) > 0.0;
        let kept =
            self.plan.or(rehearsed).filter(|_| !is_jolted && self.rethink_at.is_none_or(|time| scene.now < time));
        let plan = kept.unwrap_or_else(|| {
            let is_launched = |pad: &Reach| is_jolted && pad.start.distance(me.origin) < 200.0;
            let earlier = self
                .plan
                .or(rehearsed)
                .map(|plan| plan.target)
                .filter(|target| !is_on_pad(me) || target.distance(me.origin) > 200.0);
            let meant = pad.filter(is_launched).map(|pad| pad.end).or(earlier);
            let (plan, seen) = self.choose(scene, meant, waypoint);
            self.rethink_at = (seen.is_deadly && !seen.enters_target).then_some(scene.now + RETHINK);
            plan
        });
        *self.plan.insert(plan)
    }

    fn choose(&self, scene: &Scene, meant: Option<Vec3>, waypoint: Vec3) -> (Plan, Forecast) {
        let (me, target) = (scene.me, meant.unwrap_or(waypoint));
        let miss = |seen: &Forecast| {
            let off = seen.end - target;
            match seen {
                Forecast { enters_target: true, .. } if meant.is_some() => 0.0,
                Forecast { is_deadly: true, .. } => f32::MAX,
                _ => off.truncate().length() + 4.0 * off.z.abs(),
            }
        };
        let is_good = |seen: &Forecast| match meant {
            Some(_) => miss(seen) < 64.0,
            None => !seen.is_deadly && seen.end.z > target.z.min(self.last_ground.z) - 64.0,
        };
        let airs = if meant.is_some() {
            [Air::Aim, Air::Drift, Air::AimLate, Air::Push]
        } else {
            [Air::Push, Air::Aim, Air::Drift, Air::Brake]
        };
        let home = Plan::fly(self.last_ground, Air::Aim);
        let escapes = compass().map(|way| Plan::fly(me.origin + way.extend(0.0) * 4000.0, Air::Aim));

        let mut best: Option<(Plan, Forecast)> = None;
        for (number, plan) in
            airs.map(|air| Plan::fly(target, air)).into_iter().chain([home]).chain(escapes).enumerate()
        {
            if best.is_some_and(|(_, seen)| is_good(&seen) || number >= airs.len() && !seen.is_deadly) {
                break;
            }
            let seen = plan.forecast(&scene.field, me, scene.now);
            best = best.filter(|(_, known)| miss(known) <= miss(&seen) && !is_good(&seen)).or(Some((plan, seen)));
        }
        best.unwrap_or((home, Forecast::default()))
    }
}
