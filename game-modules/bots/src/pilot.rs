//! Choosing where to run.

use glam::Vec3;
use temblor_abi::{EntityId, angles};
use temblor_rules::{Collision, Random};

use crate::Scene;
use crate::goals::Aim;
use crate::probe::{Course, Forecast, Stride, is_swimming};
use crate::trail::Trail;

/// Milliseconds for which a course is kept. A forecast looks further, which leaves room to stop.
const COMMITMENT: i32 = 200;
/// A change of velocity in one frame, in units a second, that the bot's own legs cannot explain.
const SHOVE: f32 = 290.0;
/// A run that covers less than this has met a wall, and the bot looks all around for another.
const FREE_RUN: f32 = 110.0;
/// How far past the end of a run the bot looks for open and unvisited space.
const OUTLOOK: f32 = 400.0;
/// What certain death takes from a course's merit; a full stride towards the goal gives it 1.
const DEATH: f32 = 20.0;
const STRIDE: f32 = 180.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pilot {
    course: Course,
    kept_until: i32,
    trail: Trail,
    last_origin: Vec3,
    last_velocity: Vec3,
}

#[derive(Clone, Copy)]
struct Prospect {
    course: Course,
    forecast: Forecast,
    merit: f32,
}

impl Pilot {
    pub(crate) fn steer(&mut self, scene: &Scene<impl Collision>, aim: Aim, random: &mut Random) -> Stride {
        let me = scene.me;
        self.trail.mark(me.origin, scene.now);
        let on_lift = ![EntityId::WORLD, EntityId::NONE].contains(&me.ground_entity)
            && me.origin.z > self.last_origin.z + 1.0
            && me.velocity.z == 0.0;
        let upset = me.velocity.distance(self.last_velocity) > SHOVE || me.origin.distance(self.last_origin) > STRIDE;
        (self.last_origin, self.last_velocity) = (me.origin, me.velocity);
        if on_lift {
            return Stride { heading: None, rising: false };
        }
        if upset || scene.now >= self.kept_until {
            (self.course, self.kept_until) = (self.plan(scene, aim, random), scene.now + COMMITMENT);
        }
        self.course.stride(scene.now, scene.frame_time, is_swimming(scene))
    }

    fn plan(&self, scene: &Scene<impl Collision>, aim: Aim, random: &mut Random) -> Course {
        let me = scene.me;
        let bearing = |place: Vec3| angles::facing(place - me.origin).y;
        let present = self.course.heading.unwrap_or(me.view_angles.y);
        let obvious = match aim {
            Aim::Explore => [present + 30.0 * random.signed(), present + 100.0 * random.signed()],
            Aim::Reach(place) => [bearing(place), bearing(place) + 60.0 * random.signed()],
            Aim::Duel { enemy, side, .. } => {
                [35.0, 115.0].map(|turn| bearing(enemy) + side * (turn + 30.0 * random.signed()))
            }
        };
        let better = |a: Prospect, b: Prospect| if b.merit > a.merit { b } else { a };
        let consider = |heading: f32| {
            let run = self.judge(scene, aim, Course { heading: Some(heading), jump_at: None });
            let jump = |time| self.judge(scene, aim, Course { jump_at: Some(time), ..run.course });
            run.forecast.hurdle_at.map_or(run, |time| better(run, jump(time)))
        };
        let mut best = obvious.into_iter().map(consider).fold(consider(present), better);
        if me.ground_entity == EntityId::NONE || best.forecast.harm > 0.0 {
            best = better(best, self.judge(scene, aim, Course::default()));
        }
        if best.forecast.harm > 0.0 || best.forecast.end.distance(me.origin) < FREE_RUN {
            let first = 45.0 * random.unit();
            best = (0..8u8).map(|eighth| consider(first + 45.0 * f32::from(eighth))).fold(best, better);
        }
        best.course
    }

    fn judge(&self, scene: &Scene<impl Collision>, aim: Aim, course: Course) -> Prospect {
        let origin = scene.me.origin;
        let forecast = course.forecast(scene, if let Aim::Reach(place) = aim { place } else { origin });
        let travel = forecast.end - origin;
        let pace = (travel.length() / STRIDE).min(1.0);
        let freshness = self.trail.freshness(forecast.end, scene.now);
        let gain = match aim {
            Aim::Explore => freshness + 0.5 * pace + self.outlook(scene, course, forecast.end) + climb(travel),
            Aim::Reach(place) => {
                let progress = (origin.distance(place) - forecast.approach) / origin.distance(place).clamp(1.0, STRIDE);
                progress.min(1.5) + 0.3 * pace + 0.3 * freshness
            }
            Aim::Duel { enemy, range, side } => {
                let misplacement = |place: Vec3| (place.distance(enemy) - range).abs();
                let left = Vec3::Z.cross(enemy - origin).normalize_or_zero();
                let closing = ((misplacement(origin) - misplacement(forecast.end)) / STRIDE).clamp(-1.0, 1.0);
                let in_sight = scene.clear_share(forecast.end + Vec3::Z * 26.0, enemy) == 1.0;
                closing
                    + 0.8 * side * (travel.dot(left) / STRIDE).clamp(-1.0, 1.0)
                    + 0.4 * pace
                    + 0.5 * f32::from(in_sight)
            }
        };
        let turn =
            course.heading.zip(self.course.heading).map_or(0.0, |(new, old)| angles::wrap(new - old).abs() / 180.0);
        let effort = 0.35 * turn + if course.jump_at.is_some() { 0.15 } else { 0.0 };
        Prospect { course, forecast, merit: gain - effort - DEATH * forecast.harm }
    }

    /// How inviting the view is from the end of a run.
    fn outlook(&self, scene: &Scene<impl Collision>, course: Course, end: Vec3) -> f32 {
        let Some(heading) = course.heading else { return 0.0 };
        let (sine, cosine) = heading.to_radians().sin_cos();
        let ahead = Vec3::new(cosine, sine, 0.0) * OUTLOOK;
        let eye = end + Vec3::Z * 26.0;
        let open = scene.clear_share(eye, eye + ahead);
        open * (0.2 + 0.5 * self.trail.freshness(end + ahead * open * 0.9, scene.now))
    }
}

/// Ways up are rarer than ways down, so they are worth more.
fn climb(travel: Vec3) -> f32 {
    (travel.z / 200.0).clamp(-0.3, 0.5)
}
