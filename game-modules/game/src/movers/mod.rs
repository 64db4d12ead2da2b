//! Brush entities: doors, lifts, buttons, trains, and those that never stop or never start.

mod course;
mod push;
mod travel;
mod use_by_bots;

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{Bounds, ClientId, EntityId, Trajectory, TrajectoryKind};
use temblor_rules::Motion;
use temblor_rules::wire::EntityKind;

use self::course::{Course, Route};
use crate::map::{Class, milliseconds};
use crate::objects::Kind;
use crate::{Game, Keys, Mod, Physics};

/// How near a player must come for a door to open.
const DOOR_APPROACH: f32 = 120.0;
/// How far onto a lift a player must step.
const LIFT_INSET: f32 = 33.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Mover {
    /// Its trajectories say it all.
    Steady,
    Shuttle(Shuttle),
    /// Runs from corner to corner.
    Train {
        speed: f32,
        heading_for: Option<EntityId>,
    },
    /// A train that stands at a corner until it is used.
    Parked {
        speed: f32,
        corner: EntityId,
    },
}

/// Goes between two places when it is used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shuttle {
    role: Role,
    course: Course,
    home: Vec3,
    away: Vec3,
    /// Units or degrees in a second.
    speed: f32,
    /// It is on the second step of a bent course, counted from its home.
    is_past_bend: bool,
    /// It stays away until it is used again.
    toggles: bool,
    /// As in Quake, a use does not turn it back, and a door fires its targets as it sets out.
    is_classic: bool,
    /// Milliseconds spent away; negative for ever.
    wait: i32,
    /// Dealt in each frame to whoever is in the way.
    damage: i32,
    /// It does not turn back for them.
    crushes: bool,
    pub shootable: bool,
    /// It is a door whose home is its open position.
    starts_open: bool,
    start_sound: i32,
    stop_sound: Option<i32>,
    stage: Stage,
    activator: Option<ClientId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Role {
    Door,
    /// A door that looks like a wall, and opens when it is shot.
    Secret,
    Lift,
    Button,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Home,
    Leaving,
    Away { since: i32 },
    Returning,
}

impl Shuttle {
    fn fires_early(&self) -> bool {
        self.is_classic && self.role != Role::Button
    }

    /// Whether it closes the area portal that it stands in.
    fn is_shut(&self) -> bool {
        if self.starts_open { matches!(self.stage, Stage::Away { .. }) } else { self.stage == Stage::Home }
    }
}

impl<M: Mod> Game<M> {
    #[rustfmt::skip]
    pub(crate) const MOVERS: &[Class<M>] = &[
        ("func_door", |game, id, keys| game.spawn_mover(id, keys, |game| game.shuttle(id, keys, Role::Door))),
        ("func_door_rotating", |game, id, keys| game.spawn_mover(id, keys, |game| game.shuttle_on(course::turning(keys), id, keys, Role::Door))),
        ("func_door_secret", |game, id, keys| game.spawn_mover(id, keys, |game| game.shuttle(id, keys, Role::Secret))),
        ("func_plat", |game, id, keys| game.spawn_mover(id, keys, |game| game.shuttle(id, keys, Role::Lift))),
        ("func_button", |game, id, keys| game.spawn_mover(id, keys, |game| game.shuttle(id, keys, Role::Button))),
        ("func_train", |game, id, keys| game.spawn_mover(id, keys, |_| Mover::Train { speed: keys.nonzero("speed", 100.0), heading_for: None })),
        ("func_static", |game, id, keys| game.spawn_mover(id, keys, |_| Mover::Steady)),
        ("func_bobbing", |game, id, keys| game.spawn_mover(id, keys, |game| game.bobbing(id, keys))),
        ("func_rotating", |game, id, keys| game.spawn_mover(id, keys, |game| game.rotating(id, keys))),
        ("func_pendulum", |game, id, keys| game.spawn_mover(id, keys, |game| game.pendulum(id, keys))),
    ];

    fn spawn_mover(&mut self, id: EntityId, keys: &Keys, build: impl FnOnce(&mut Self) -> Mover) -> Option<Kind> {
        self.take_brush_model(id, keys)?;
        self.set_physics(id, Physics::Push, Vec3::ZERO);
        let model = keys.get("model2").map_or(0, |name| self.model_index(name));
        let sound = keys.get("noise").map_or(0, |name| self.sound_index(name));
        let state = &mut self.entities[id].state;
        (state.kind, state.model_index2, state.loop_sound) = (EntityKind::Mover.wire(), model, sound);
        if keys.get("light").or(keys.get("color")).is_some() {
            let [red, green, blue] =
                (keys.vector("color").unwrap_or(Vec3::ONE) * 255.0).to_array().map(|part| part as u8);
            state.constant_light = i32::from_le_bytes([red, green, blue, (keys.float("light", 100.0) / 4.0) as u8]);
        }
        let mover = build(self);
        self.entities.link(id);
        Some(Kind::Mover(mover))
    }

    fn shuttle(&mut self, id: EntityId, keys: &Keys, role: Role) -> Mover {
        let (origin, bounds) = (self.entities[id].shared.origin, self.entities[id].shared.bounds);
        let size = bounds.max - bounds.min;
        let slid = |lip| origin + keys.direction() * (keys.direction().abs().dot(size) - keys.float("lip", lip));
        let lowered = origin - Vec3::Z * keys.float("height", size.z - keys.float("lip", 8.0));
        let route = match role {
            Role::Door => (Course::Straight, [origin, slid(8.0)]),
            Role::Secret => course::secret(keys, origin, size),
            Role::Lift => (Course::Straight, [lowered, origin]),
            Role::Button => (Course::Straight, [origin, slid(4.0)]),
        };
        self.shuttle_on(route, id, keys, role)
    }

    fn shuttle_on(&mut self, (course, [home, away]): Route, id: EntityId, keys: &Keys, role: Role) -> Mover {
        let is_classic = keys.int("classic", 0) != 0;
        let (speed, wait, start, stop) = match role {
            Role::Door => (
                if course == Course::Turning { 100.0 } else { 400.0 },
                keys.nonzero("wait", 2.0),
                "doors/dr1_strt",
                Some("doors/dr1_end"),
            ),
            Role::Secret => (
                50.0,
                if keys.flag(1) { -1.0 } else { keys.nonzero("wait", 5.0) },
                "doors/dr1_strt",
                Some("doors/dr1_end"),
            ),
            Role::Lift => (200.0, if is_classic { 3.0 } else { 1.0 }, "plats/pt1_strt", Some("plats/pt1_end")),
            Role::Button => (40.0, keys.nonzero("wait", 1.0), "switches/butn2", None),
        };
        let (starts_open, toggles) = (role == Role::Door && keys.flag(1), keys.int("toggle", 0) != 0);
        let (home, away) = if starts_open { (away, home) } else { (home, away) };
        let is_free_secret = role == Role::Secret && (keys.get("targetname").is_none() || keys.flag(16));
        self.halt(id, course, home);
        let mut sound = |name| self.sound_index(format!("sound/movers/{name}.wav"));
        Mover::Shuttle(Shuttle {
            role,
            home,
            away,
            course,
            speed: keys.nonzero("speed", speed),
            is_past_bend: false,
            is_classic,
            toggles,
            wait: if toggles { -1 } else { milliseconds(wait) },
            damage: if role == Role::Button { 0 } else { keys.int("dmg", 2) },
            crushes: role == Role::Door && keys.flag(4),
            shootable: role != Role::Lift && keys.int("health", 0) != 0 || is_free_secret,
            starts_open,
            start_sound: sound(start),
            stop_sound: stop.map(sound),
            stage: Stage::Home,
            activator: None,
        })
    }

    fn bobbing(&mut self, id: EntityId, keys: &Keys) -> Mover {
        let axis =
            [(1, Vec3::X), (2, Vec3::Y)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(Vec3::Z, |(_, axis)| axis);
        let entity = &mut self.entities[id];
        entity.state.pos =
            swing(entity.shared.origin, axis * keys.float("height", 32.0), keys.nonzero("speed", 4.0), keys);
        Mover::Steady
    }

    fn rotating(&mut self, id: EntityId, keys: &Keys) -> Mover {
        let axis =
            [(4, Vec3::Z), (8, Vec3::X)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(Vec3::Y, |(_, axis)| axis);
        let spin = axis * keys.nonzero("speed", 100.0);
        self.entities[id].state.apos = Trajectory::moving(TrajectoryKind::LINEAR, Vec3::ZERO, spin, self.state.now);
        Mover::Steady
    }

    fn pendulum(&mut self, id: EntityId, keys: &Keys) -> Mover {
        let length = self.entities[id].shared.bounds.min.z.abs().max(8.0);
        let period = TAU * (3.0 * length / self.settings.gravity.float()).sqrt();
        self.entities[id].state.apos = swing(keys.angles(), Vec3::Z * keys.float("speed", 30.0), period, keys);
        Mover::Steady
    }

    /// Starts a train, or gives a door or a lift that nothing else calls a trigger of its own.
    pub(crate) fn connect_mover(&mut self, id: EntityId, mover: Mover, keys: &Keys) {
        let leads = self.state.objects.get(id).is_some_and(|object| object.leader == id);
        let is_free = leads && self.state.objects.get(id).is_some_and(|object| object.name.is_none());
        if let Mover::Shuttle(Shuttle { starts_open: true, course, home, away, .. }) = mover
            && leads
        {
            // The host finds the portal by where the door is.
            self.halt(id, course, away);
            self.entities.adjust_area_portal(id, true);
            self.halt(id, course, home);
        }
        match mover {
            Mover::Train { speed, .. } => {
                let Some(corner) = self.pick_target(id) else { return };
                if keys.int("on_call", 0) == 0 {
                    return self.leave_corner(id, speed, corner);
                }
                self.park(id, speed, corner);
            }
            Mover::Shuttle(door) if is_free && door.role == Role::Door && !door.shootable => {
                let mut bounds = self.entities[id].shared.world_bounds;
                for leaf in self.state.objects.group_of(id) {
                    bounds = bounds.union(self.entities[leaf].shared.world_bounds);
                    self.change_shuttle(leaf, |leaf| leaf.shootable = true);
                }
                let reach = match keys.float("approach", 0.0) {
                    0.0 => Vec3::AXES[(bounds.max - bounds.min).min_position()] * DOOR_APPROACH,
                    all_round => Vec3::new(all_round, all_round, 8.0),
                };
                self.add_approach(id, Bounds::new(bounds.min - reach, bounds.max + reach));
            }
            Mover::Shuttle(lift) if is_free && lift.role == Role::Lift => {
                let deck = self.entities[id].shared.bounds.moved(lift.home);
                let (inset, middle) = (Vec3::new(LIFT_INSET, LIFT_INSET, 0.0), deck.center());
                let (min, max) = ((deck.min + inset).min(middle), (deck.max - inset).max(middle + 1.0));
                self.add_approach(id, Bounds::new(min, max.with_z(deck.max.z + 8.0)));
            }
            _ => {}
        }
    }
}

fn swing(middle: Vec3, amplitude: Vec3, period: f32, keys: &Keys) -> Trajectory {
    let start = milliseconds(period * keys.float("phase", 0.0));
    Trajectory {
        duration: milliseconds(period).max(1),
        ..Trajectory::moving(TrajectoryKind::SINE, middle, amplitude, start)
    }
}
