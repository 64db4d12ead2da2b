//! Trying a run in the mind, with the real movement code.

use glam::Vec3;
use temblor_abi::{Bounds, EntityId, PlayerState, UserCmd, angles};
use temblor_rules::movement::{self, STANDING};
use temblor_rules::wire::Powerup;
use temblor_rules::{Collision, Player, mask};

use crate::{Scene, ZoneEffect};

/// How long a run is followed on the ground, in milliseconds.
const RUN: i32 = 550;
/// And how long at most, for a fall or a flight from a pad to end.
const FLIGHT: i32 = 3500;
/// A server with shorter frames than this does not make a forecast dearer.
const SHORTEST_STEP: i32 = 50;
/// Slower than this, in units a second, a run is blocked.
const BLOCKED_SPEED: f32 = 120.0;
/// A landing at more than this speed hurts.
const SAFE_LANDING: f32 = 630.0;

/// What the feet do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Course {
    /// The yaw to run along; `None` touches no key.
    pub heading: Option<f32>,
    /// The server time of a jump on the way.
    pub jump_at: Option<i32>,
}

/// The keys of one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub heading: Option<f32>,
    pub rising: bool,
}

/// How a [`Course`] would turn out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    pub end: Vec3,
    /// The least distance from the place that was asked about.
    pub approach: f32,
    /// From 0, for none, to 1, for death.
    pub harm: f32,
    /// The last moment on the ground before an obstacle or an edge, where a jump might help.
    pub hurdle_at: Option<i32>,
}

impl Course {
    pub(crate) fn stride(&self, now: i32, frame_time: i32, swimming: bool) -> Stride {
        let jumping = self.jump_at.is_some_and(|time| (time..time + frame_time).contains(&now));
        Stride { heading: self.heading, rising: jumping || swimming }
    }

    pub(crate) fn forecast(mut self, scene: &Scene<impl Collision>, place: Vec3) -> Forecast {
        let mut player = *scene.me;
        player.delta_angles = [0; 3];
        let mut forecast = Forecast { end: player.origin, approach: f32::MAX, harm: 0.0, hurdle_at: None };
        let (mut swimming, mut launches) = (is_swimming(scene), 0);
        let step = scene.frame_time.max(SHORTEST_STEP);
        for time in (scene.now..scene.now + FLIGHT).step_by(step as usize) {
            let before = player;
            let yaw = self.heading.unwrap_or_default();
            let mut command =
                UserCmd { server_time: time, angles: [0, angles::to_short(yaw), 0], ..UserCmd::default() };
            self.stride(time, step, swimming).press_keys(yaw, &mut command);
            let water = movement::step(&mut player, command, &scene.setup, scene.world).water;
            swimming = water.level > 1;
            forecast.end = player.origin;
            forecast.approach = forecast.approach.min(player.origin.distance(place));

            let blocked = time > scene.now && player.velocity.truncate().length() < BLOCKED_SPEED;
            if is_standing(&before) && (blocked || !is_standing(&player)) {
                forecast.hurdle_at.get_or_insert(time);
            }
            if is_standing(&player) && before.velocity.z < -SAFE_LANDING {
                forecast.harm += 0.05;
            }
            let swept = STANDING.moved(before.origin).union(STANDING.moved(player.origin));
            match zone_effect(scene, swept, STANDING.moved(player.origin)) {
                Some(ZoneEffect::Hurt) => return Forecast { harm: 1.0, ..forecast },
                Some(ZoneEffect::Teleport(exit)) => return Forecast { end: exit, ..forecast },
                Some(ZoneEffect::Launch(velocity)) => {
                    // Pads are aimed for a player who lets them do their work.
                    launches += i32::from(velocity.distance(player.velocity) > 100.0);
                    (player.velocity, player.ground_entity, self.heading) = (velocity, EntityId::NONE, None);
                }
                None => {}
            }
            let burning = water.contents.intersects(mask::HARMFUL);
            if burning {
                forecast.harm += 0.03;
            }
            let supported = is_standing(&player) || swimming || player.has(Powerup::Flight);
            if (supported && time >= scene.now + RUN) || launches > 1 {
                forecast.harm += if burning { 0.5 } else { 0.0 };
                return forecast;
            }
        }
        Forecast { harm: 1.0, ..forecast }
    }
}

impl Stride {
    /// Sets the keys that move along the heading while the view faces `yaw`.
    pub(crate) fn press_keys(&self, yaw: f32, command: &mut UserCmd) {
        if let Some(heading) = self.heading {
            let (left, forward) = (heading - yaw).to_radians().sin_cos();
            let scale = 127.0 / left.abs().max(forward.abs());
            (command.forward, command.right) = ((forward * scale) as i8, (-left * scale) as i8);
        }
        command.up = if self.rising { 127 } else { 0 };
    }
}

pub(crate) fn is_swimming(scene: &Scene<impl Collision>) -> bool {
    scene.world.contents(scene.me.origin).intersects(mask::LIQUID)
}

fn is_standing(player: &PlayerState) -> bool {
    player.ground_entity != EntityId::NONE
}

/// Danger counts anywhere along the way, since a fast fall can skip a thin zone; the rest only where the frame ends.
fn zone_effect(scene: &Scene<impl Collision>, swept: Bounds, arrived: Bounds) -> Option<ZoneEffect> {
    let entered = scene
        .zones
        .iter()
        .find(|zone| zone.bounds.touches(if zone.effect == ZoneEffect::Hurt { swept } else { arrived }));
    entered.map(|zone| zone.effect)
}
