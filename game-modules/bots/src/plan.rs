//! A few seconds of footwork: the keys that carry it out, and how it turns out when the real movement code runs them.

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, PlayerState, UserCmd, angles};
use temblor_rules::movement::{self, STANDING};
use temblor_rules::wire::MoveFlags;
use temblor_rules::{Player, mask};

use crate::{Field, Zone, ZoneEffect};

/// The milliseconds of a step of a forecast. A server with shorter frames does not make one dearer.
pub(crate) const STEP: i32 = 50;
/// A flight that is longer than this, in ordinary gravity, is a fall into the void.
const LONGEST_FLIGHT: f32 = 5000.0;
/// Being off the ground for less than this is only going down a stair.
const HOP_TIME: i32 = 200;
/// Slower than this, in units a second, a player has stopped.
const STILL: f32 = 50.0;
/// A landing at more than this speed hurts.
const SAFE_LANDING: f32 = 630.0;
/// No slope makes a runner rise this fast.
const THROWN: f32 = 330.0;
/// More pads than this in a row are one pad that is landed on again and again.
const MOST_LAUNCHES: u8 = 4;

/// The keys of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    /// Where to go; a length of 1 is full speed. Only a swimmer's leaves the level.
    pub wish: Vec3,
    pub jumps: bool,
    pub crouches: bool,
}

/// How to get to a place that is not far off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub target: Vec3,
    /// The share of full speed to run at.
    pub pace: f32,
    /// The server time at which to stop running.
    pub until: i32,
    pub jump_at: Option<i32>,
    pub crouches: bool,
    pub air: Air,
}

/// What to do in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Air {
    /// Nothing. Most pads are aimed for that.
    Drift,
    /// Push on towards the target.
    Push,
    /// Speed up or slow down, so as to land on it.
    Aim,
    /// The same, but only near the top of the flight, so as to clear a ledge.
    AimLate,
    /// Push against the motion.
    Brake,
}

/// How a [`Plan`] turns out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub end: Vec3,
    pub ends_at: i32,
    /// Or endless.
    pub is_deadly: bool,
    pub is_hard_landing: bool,
    pub ends_swimming: bool,
    pub has_flown: bool,
    pub has_left_water: bool,
    /// Whether the target is a pad or a teleporter, and was got into.
    pub enters_target: bool,
    /// The last step that began on the ground before the first that ended off it.
    pub edge_at: Option<i32>,
    /// The first pad or teleporter, and the player as it was entered.
    pub zone: Option<(Zone, Vec3)>,
}

impl Stride {
    pub(crate) fn along(wish: Vec2) -> Self {
        Self { wish: wish.extend(0.0), ..Self::default() }
    }

    /// Runs towards a place, and works against any slide to the side.
    pub(crate) fn running(me: &PlayerState, target: Vec3, pace: f32) -> Self {
        let (ahead, velocity) = ((target - me.origin).truncate().normalize_or_zero(), me.velocity.truncate());
        let slide = velocity - ahead * velocity.dot(ahead);
        Self::along((ahead * me.speed as f32 - slide).normalize_or_zero() * pace)
    }

    pub(crate) fn braking(me: &PlayerState) -> Self {
        Self::along((-me.velocity.truncate() / (3.0 * STILL)).clamp_length_max(1.0))
    }

    pub(crate) fn swimming(me: &PlayerState, target: Vec3) -> Self {
        Self { wish: (target - me.origin).normalize_or_zero(), ..Self::default() }
    }

    /// Sets the keys that do this while the eyes are at `view`.
    pub(crate) fn press_keys(&self, view: Vec3, command: &mut UserCmd) {
        let ahead = Vec2::from_angle(view.y.to_radians());
        let mut keys = Vec3::new(self.wish.truncate().dot(ahead), -self.wish.truncate().dot(ahead.perp()), 0.0);
        if self.wish.z != 0.0 {
            // A swimmer goes where the eyes point.
            let (down, level) = angles::wrap(view.x).to_radians().sin_cos();
            keys.x /= level.max(0.2);
            keys.z = self.wish.z + keys.x * down;
        }
        // The game takes the speed from the longest of the three.
        let keys = keys * 127.0 * self.wish.length().min(1.0) / keys.abs().max_element().max(f32::EPSILON);
        [command.forward, command.right, command.up] = keys.round().to_array().map(|key| key as i8);
        if self.jumps || self.crouches {
            command.up = if self.jumps { 127 } else { -127 };
        }
    }
}

impl Plan {
    /// A run at full speed for some milliseconds.
    pub(crate) fn run(target: Vec3, until: i32) -> Self {
        Self { target, pace: 1.0, until, jump_at: None, crouches: false, air: Air::Push }
    }

    /// For a player who is in the air, and will stop on landing.
    pub(crate) fn fly(target: Vec3, air: Air) -> Self {
        Self { air, ..Self::run(target, i32::MIN) }
    }

    /// The keys for the frame that ends at `now`.
    pub(crate) fn stride(&self, me: &PlayerState, now: i32, frame_time: i32, is_swimming: bool) -> Stride {
        let stride = if is_swimming {
            Stride::swimming(me, self.target)
        } else if !is_standing(me) {
            self.flying(me)
        } else if now <= self.until {
            Stride::running(me, self.target, self.pace)
        } else {
            Stride::braking(me)
        };
        let jumps = self.jump_at.is_some_and(|time| (time..time + frame_time).contains(&now));
        Stride { jumps, crouches: self.crouches, ..stride }
    }

    fn flying(&self, me: &PlayerState) -> Stride {
        let (offset, gravity) = (self.target - me.origin, me.gravity.max(1) as f32);
        let headroom = me.velocity.z.powi(2) - 2.0 * gravity * offset.z;
        Stride::along(match self.air {
            Air::Drift => Vec2::ZERO,
            Air::AimLate if me.velocity.z > 0.4 * gravity => Vec2::ZERO,
            Air::Aim | Air::AimLate if headroom > 0.0 => {
                let seconds = ((me.velocity.z + headroom.sqrt()) / gravity).max(0.05);
                let shortfall = offset.truncate() / seconds - me.velocity.truncate();
                if shortfall.length() > 10.0 { shortfall.normalize() } else { Vec2::ZERO }
            }
            Air::Brake => -me.velocity.truncate().normalize_or_zero(),
            _ => offset.truncate().normalize_or_zero(),
        })
    }

    /// Follows the plan until the player arrives, stops or dies. Its first step ends at `now`.
    pub(crate) fn forecast(mut self, field: &Field, me: &PlayerState, now: i32) -> Forecast {
        let mut me = PlayerState { delta_angles: [0; 3], command_time: now - STEP, ..*me };
        if !is_standing(&me) {
            (me.ground_entity, me.jump_pad_entity) = (EntityId::NONE, EntityId(0));
        }
        let mut seen = Forecast::default();
        let heading = (self.target - me.origin).truncate();
        let view = Vec3::Y * heading.to_angle().to_degrees();
        let (mut launches, mut aloft) = (0, if is_standing(&me) { 0 } else { HOP_TIME });
        let mut is_swimming = is_swimming(field, me.origin);
        let was_swimming = is_swimming;
        let longest = LONGEST_FLIGHT * (800.0 / me.gravity.clamp(100, 800) as f32).sqrt();
        for time in (now..now + longest as i32).step_by(STEP as usize) {
            let (before, fall, stood) = (me.origin, -me.velocity.z, is_standing(&me));
            let mut command =
                UserCmd { server_time: time, angles: view.to_array().map(angles::to_short), ..UserCmd::default() };
            self.stride(&me, time, STEP, is_swimming).press_keys(view, &mut command);
            let water = movement::step(&mut me, command, &field.setup, field).water;
            let is_leaping_out = me.move_flags().contains(MoveFlags::TIME_WATER_JUMP);
            is_swimming = water.level > 1 && !is_leaping_out;
            seen.has_left_water |= is_leaping_out;
            (seen.end, seen.ends_at, seen.ends_swimming) = (me.origin, time, is_swimming);
            if water.contents.intersects(mask::HARMFUL) {
                break;
            }

            // A fast fall can skip a thin pit, which is still meant to be the end.
            let body = STANDING.moved(me.origin);
            let passed =
                || field.zone_at(body.union(STANDING.moved(before))).filter(|zone| zone.effect == ZoneEffect::Hurt);
            if let Some(&zone) = field.zone_at(body).or_else(|| (fall > 1000.0).then(passed).flatten()) {
                seen.zone.get_or_insert((zone, me.origin));
                seen.enters_target |=
                    zone.effect != ZoneEffect::Hurt && zone.bounds.touches(STANDING.moved(self.target));
                match zone.effect {
                    ZoneEffect::Hurt => break,
                    ZoneEffect::Launch(velocity) => {
                        launches += u8::from(velocity.distance(me.velocity) > 100.0);
                        me.velocity = velocity;
                    }
                    ZoneEffect::Teleport { exit, velocity } => {
                        (me.origin, me.velocity, self.air, launches) = (exit, velocity, Air::Drift, launches + 1);
                    }
                }
                // Whoever did not mean to be thrown lets it happen.
                self.air = if matches!(self.air, Air::Push | Air::Brake) { Air::Drift } else { self.air };
                (me.ground_entity, self.until, aloft, is_swimming) = (EntityId::NONE, i32::MIN, HOP_TIME, false);
                if launches > MOST_LAUNCHES {
                    break;
                }
            }

            if !is_standing(&me) && !is_swimming {
                aloft += STEP;
                seen.edge_at = seen.edge_at.or(stood.then_some(time));
                continue;
            }
            if std::mem::take(&mut aloft) >= HOP_TIME {
                seen.has_flown = true;
                seen.is_hard_landing |= fall > SAFE_LANDING && !is_swimming;
                self.until = i32::MIN;
            }
            let rest = self.target - me.origin;
            let has_arrived =
                if was_swimming { rest.length() < 16.0 } else { rest.truncate().dot(heading) < 8.0 * heading.length() };
            let is_blocked =
                time > now + STEP && me.origin.distance(before) < 1.0 && self.jump_at.is_none_or(|jump| time > jump);
            let has_stopped = time >= self.until && (is_swimming || me.velocity.truncate().length() < STILL);
            if has_arrived && !seen.has_flown || is_blocked || has_stopped || is_swimming && !was_swimming {
                return seen;
            }
        }
        Forecast { is_deadly: true, ..seen }
    }
}

/// In the frame in which a pad or a blast throws a player, the state still names the ground.
pub(crate) fn is_standing(player: &PlayerState) -> bool {
    player.ground_entity != EntityId::NONE && player.velocity.z < THROWN && !is_on_pad(player)
}

pub(crate) fn is_on_pad(player: &PlayerState) -> bool {
    player.jump_pad_entity.0 != 0
}

pub(crate) fn is_swimming(field: &Field, origin: Vec3) -> bool {
    field.terrain.contents(origin + Vec3::Z).intersects(mask::LIQUID)
}

/// The eight points of the compass, the axes first.
pub(crate) fn compass() -> impl Iterator<Item = Vec2> {
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]]
        .into_iter()
        .map(|step| glam::IVec2::from(step).as_vec2())
}
