//! The ways in which everything but a player moves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Contents, EntityId, Trace, Trajectory, TrajectoryKind};
use temblor_rules::Motion;
use temblor_rules::movement::STEP_HEIGHT;

use crate::{Game, Mod};

/// Slower than this, in units a second, a bounce is the last.
const SETTLING_SPEED: f32 = 40.0;
/// The least upward part of the normal of a surface that a thing can lie on, and of one that it can walk on.
const LEDGE: f32 = 0.2;
const FLOOR: f32 = 0.7;

/// How an object moves in each frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Physics {
    /// It stays where it is.
    Fixed,
    /// It follows its trajectories through the world, and carries and shoves what is loose: a door.
    Push,
    /// It walks at its velocity, along walls and up steps, and falls off edges: a monster.
    Step,
    /// It falls, and lies where it lands: a corpse.
    Toss,
    /// It falls, and keeps this share of its speed at each impact: a grenade.
    Bounce(f32),
    /// It goes straight, and stops at the first thing in its way: a rocket.
    Fly,
    /// It keeps its place on another entity, and falls if that is gone: a mine on a lift.
    Follow {
        /// What it is on.
        leader: EntityId,
        /// Where, along the leader's own axes.
        offset: Vec3,
    },
    /// It goes straight, through everything.
    Noclip,
}

/// What an object met as it moved.
#[derive(Clone, Copy, Debug)]
pub enum Contact {
    /// It ran into this, and has already stopped, slid or bounced.
    Struck(Trace),
    /// It could not push this entity, and has lost the frame.
    Blocked(EntityId),
}

impl Physics {
    /// Whether a mover carries it.
    pub(crate) fn is_loose(self) -> bool {
        matches!(self, Self::Step | Self::Toss | Self::Bounce(_))
    }
}

impl<M: Mod> Game<M> {
    /// Sets an object off from where it is.
    pub fn set_physics(&mut self, id: EntityId, physics: Physics, velocity: Vec3) {
        let Some(object) = self.state.objects.get_mut(id) else { return };
        object.physics = physics;
        let path = match physics {
            Physics::Toss | Physics::Bounce(_) => TrajectoryKind::GRAVITY,
            Physics::Step | Physics::Follow { .. } => TrajectoryKind::INTERPOLATE,
            Physics::Push | Physics::Fly | Physics::Noclip if velocity != Vec3::ZERO => TrajectoryKind::LINEAR,
            _ => TrajectoryKind::STATIONARY,
        };
        let entity = &mut self.entities[id];
        entity.state.pos = Trajectory::moving(path, entity.shared.origin, velocity, self.state.now);
        entity.state.ground_entity = EntityId::NONE;
    }

    /// Says what an object's physics collides with.
    pub fn set_mask(&mut self, id: EntityId, mask: Contents) {
        if let Some(object) = self.state.objects.get_mut(id) {
            object.mask = mask;
        }
    }

    /// Whether an object has just landed where the map wants nothing to lie.
    pub(crate) fn has_fallen_in_pit(&self, id: EntityId, contact: Option<Contact>) -> bool {
        contact.is_some()
            && self.entities.point_contents(self.entities[id].shared.origin, id).contains(Contents::NO_DROP)
    }

    /// Fastens an object, where it is now, to another entity or to the world.
    pub fn fasten(&mut self, id: EntityId, leader: EntityId) {
        let anchor = &self.entities[leader].shared;
        let arm = self.entities[id].shared.origin - anchor.origin;
        let offset = Basis::new(anchor.angles).axes().map(|axis| axis.dot(arm)).into();
        let physics = if anchor.linked.get() { Physics::Follow { leader, offset } } else { Physics::Fixed };
        self.set_physics(id, physics, Vec3::ZERO);
    }

    pub(crate) fn run_physics(&mut self, id: EntityId) -> Option<Contact> {
        let object = self.state.objects.get(id)?;
        let mask = object.mask;
        let impact = match object.physics {
            Physics::Fixed => return None,
            Physics::Push => return self.push(id).err().map(Contact::Blocked),
            Physics::Step => self.walk(id, mask),
            Physics::Toss => self.fall(id, mask, 0.0),
            Physics::Bounce(kept) => self.fall(id, mask, kept),
            Physics::Fly => self.advance(id, mask).inspect(|hit| self.rest_at(id, hit.end)),
            Physics::Follow { leader, offset } => {
                self.follow(id, leader, offset);
                None
            }
            Physics::Noclip => {
                self.entities[id].shared.origin = self.entities[id].state.pos.at(self.state.now);
                None
            }
        };
        let shared = &self.entities[id].shared;
        if shared.world_bounds != shared.bounds.moved(shared.origin).grown(1.0) {
            self.entities.link(id);
        }
        impact.map(Contact::Struck)
    }

    /// An object passes through its owner.
    fn sweep(&self, id: EntityId, from: Vec3, to: Vec3, mask: Contents) -> Trace {
        let shared = &self.entities[id].shared;
        let pass = if shared.owner == EntityId::NONE { id } else { shared.owner };
        self.entities.trace(from, to, shared.bounds, pass, mask)
    }

    /// Goes along the trajectory as far as the first impact.
    fn advance(&mut self, id: EntityId, mask: Contents) -> Option<Trace> {
        let entity = &self.entities[id];
        let hit = self.sweep(id, entity.shared.origin, entity.state.pos.at(self.state.now), mask);
        self.entities[id].shared.origin = hit.end;
        (hit.fraction < 1.0).then_some(hit)
    }

    fn fall(&mut self, id: EntityId, mask: Contents, kept: f32) -> Option<Trace> {
        let (before, now, entity) = (self.state.previous_frame, self.state.now, &mut self.entities[id]);
        if entity.state.pos.kind != TrajectoryKind::GRAVITY {
            if entity.state.ground_entity != EntityId::NONE {
                // At rest, it can still be walked into.
                let origin = entity.shared.origin;
                let contact = mask.contains(Contents::BODY).then(|| self.sweep(id, origin, origin, Contents::BODY));
                return contact.filter(|hit| hit.fraction < 1.0);
            }
            entity.state.pos = Trajectory::moving(TrajectoryKind::GRAVITY, entity.shared.origin, Vec3::ZERO, now);
        }
        let hit = self.advance(id, mask)?;
        let velocity = self.entities[id].state.pos.velocity_at(before + ((now - before) as f32 * hit.fraction) as i32);
        let normal = hit.plane.normal;
        let rebound = kept * (velocity - 2.0 * velocity.dot(normal) * normal);
        if hit.all_solid.get() || (normal.z > LEDGE && rebound.length() < SETTLING_SPEED) {
            self.rest_at(id, hit.end);
            self.entities[id].state.ground_entity = hit.entity;
        } else {
            let entity = &mut self.entities[id];
            entity.shared.origin = hit.end + normal;
            entity.state.pos = Trajectory::moving(TrajectoryKind::GRAVITY, entity.shared.origin, rebound, now);
        }
        Some(hit)
    }

    /// Lifts the object by a step, moves it along, and sets it down again.
    fn walk(&mut self, id: EntityId, mask: Contents) -> Option<Trace> {
        let seconds = (self.state.now - self.state.previous_frame) as f32 / 1000.0;
        let entity = &self.entities[id];
        let (origin, mut velocity) = (entity.shared.origin, entity.state.pos.delta);
        let step = if entity.state.ground_entity == EntityId::NONE { 0.0 } else { STEP_HEIGHT };
        let sweep = |from, offset| self.sweep(id, from, from + offset, mask);

        let (lifted, stride) = (sweep(origin, Vec3::Z * step).end, velocity.with_z(0.0) * seconds);
        let ahead = sweep(lifted, stride);
        let (left, wall) = (stride * (1.0 - ahead.fraction), ahead.plane.normal);
        let beyond = sweep(ahead.end, (left - wall * left.dot(wall)).with_z(0.0)).end;

        velocity.z -= self.settings.gravity.float() * seconds;
        let level = origin.z + velocity.z * seconds;
        let down = sweep(beyond, Vec3::Z * (level - step - beyond.z));
        let has_landed = down.fraction < 1.0;
        let place = if has_landed { down.end } else { beyond.with_z(level) };
        let entity = &mut self.entities[id];
        entity.state.ground_entity =
            if has_landed && down.plane.normal.z > FLOOR { down.entity } else { EntityId::NONE };
        (entity.shared.origin, entity.state.pos.base) = (place, place);
        entity.state.pos.delta = if has_landed { velocity.with_z(0.0) } else { velocity };
        (ahead.fraction < 1.0).then_some(ahead)
    }

    fn follow(&mut self, id: EntityId, leader: EntityId, offset: Vec3) {
        let anchor = self.entities[leader].shared;
        if !anchor.linked.get() {
            return self.set_physics(id, Physics::Toss, Vec3::ZERO);
        }
        let [forward, left, up] = Basis::new(anchor.angles).axes();
        let place = anchor.origin + offset.x * forward + offset.y * left + offset.z * up;
        (self.entities[id].shared.origin, self.entities[id].state.pos.base) = (place, place);
    }
}
