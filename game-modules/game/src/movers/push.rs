//! Movers carry what stands on them and shove what is in their way.

use glam::Vec3;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Contents, EntityId, TrajectoryKind};
use temblor_rules::wire::MeansOfDeath;
use temblor_rules::{Motion, mask};

use crate::objects::Kind;
use crate::{Game, Hit, Mod};

/// Milliseconds after which a spin counts from where it has got to, before its angle outgrows a float.
const LONGEST_SPIN: i32 = 60_000;

/// Where something was before it was pushed.
struct Pushed {
    id: EntityId,
    origin: Vec3,
    turned: i32,
}

impl<M: Mod> Game<M> {
    /// The group that `id` leads, which may be only itself. A follower leads nothing.
    pub(super) fn led_by(&self, id: EntityId) -> Vec<EntityId> {
        self.state.objects.matching(|object| object.leader == id)
    }

    /// Moves a group to where it should be now. If something is in the way, nothing moves and the group loses the frame.
    pub(crate) fn push(&mut self, leader: EntityId) -> Result<(), EntityId> {
        let mut group = self.led_by(leader);
        group.retain(|&part| {
            let state = &self.entities[part].state;
            [state.pos.kind, state.apos.kind] != [TrajectoryKind::STATIONARY; 2]
        });
        group.iter().for_each(|&part| self.unwind(part));
        let mut pushed = Vec::new();
        let outcome = group.iter().try_for_each(|&part| self.push_with(part, &mut pushed));
        if outcome.is_err() {
            for Pushed { id, origin, turned } in pushed.into_iter().rev() {
                self.shift(id, origin, -turned);
            }
            for part in group {
                let state = &mut self.entities[part].state;
                for path in [&mut state.pos, &mut state.apos] {
                    path.time += self.state.now - self.state.previous_frame;
                }
                self.follow_trajectories(part);
            }
        }
        outcome
    }

    fn unwind(&mut self, mover: EntityId) {
        let (entity, then) = (&mut self.entities[mover], self.state.previous_frame);
        let spin = &mut entity.state.apos;
        if spin.kind == TrajectoryKind::LINEAR && then - spin.time > LONGEST_SPIN {
            (spin.base, spin.time) = (spin.at(then) % 360.0, then);
            entity.shared.angles = spin.base;
        }
    }

    fn follow_trajectories(&mut self, mover: EntityId) {
        let entity = &mut self.entities[mover];
        [entity.shared.origin, entity.shared.angles] =
            [entity.state.pos, entity.state.apos].map(|path| path.at(self.state.now));
        self.entities.link(mover);
    }

    fn push_with(&mut self, mover: EntityId, pushed: &mut Vec<Pushed>) -> Result<(), EntityId> {
        let before = self.entities[mover].shared;
        self.follow_trajectories(mover);
        let after = self.entities[mover].shared;
        let turn = after.angles - before.angles;
        let [forward, left, up] = Basis::new(turn).axes();
        for id in self.entities.in_box(before.world_bounds.union(after.world_bounds)) {
            let Some(origin) = self.loose_origin(id) else { continue };
            let body = self.entities[id].shared.bounds.moved(origin);
            if *self.ground_of(id) != mover && !self.entities.touches(body, mover) {
                continue;
            }
            let arm = origin - before.origin;
            let carried = after.origin + arm.x * forward + arm.y * left + arm.z * up;
            if self.fits(id, carried) {
                pushed.push(Pushed { id, origin, turned: angles::to_short(turn.y) });
                self.shift(id, carried, angles::to_short(turn.y));
                if *self.ground_of(id) != mover {
                    *self.ground_of(id) = EntityId::NONE;
                }
            } else if self.fits(id, origin) {
                *self.ground_of(id) = EntityId::NONE;
            } else if self.is_swinging(mover) {
                self.damage(id, Hit::fatal(None, MeansOfDeath::Crush));
            } else {
                return Err(id);
            }
        }
        Ok(())
    }

    fn is_swinging(&self, mover: EntityId) -> bool {
        let state = &self.entities[mover].state;
        [state.pos.kind, state.apos.kind].contains(&TrajectoryKind::SINE)
    }

    /// Where a player or a loose object is. Nothing else is pushed, nor is a grenade, which would stop a door.
    fn loose_origin(&self, id: EntityId) -> Option<Vec3> {
        match (id.client(), self.state.objects.get(id)) {
            (Some(player), _) => {
                let has_body = !self.state.clients[player].noclip && !self.entities[id].shared.contents.is_empty();
                has_body.then(|| self.entities[player].origin)
            }
            (_, Some(object)) if object.physics.is_loose() && !matches!(object.kind, Kind::Projectile(_)) => {
                Some(self.entities[id].shared.origin)
            }
            _ => None,
        }
    }

    fn ground_of(&mut self, id: EntityId) -> &mut EntityId {
        match id.client() {
            Some(player) => &mut self.entities[player].ground_entity,
            None => &mut self.entities[id].state.ground_entity,
        }
    }

    fn fits(&self, id: EntityId, origin: Vec3) -> bool {
        let mask = if id.client().is_some() { mask::GHOST } else { Contents::SOLID };
        !self.entities.trace(origin, origin, self.entities[id].shared.bounds, id, mask).start_solid.get()
    }

    fn shift(&mut self, id: EntityId, origin: Vec3, turn: i32) {
        if let Some(player) = id.client() {
            let player = &mut self.entities[player];
            (player.origin, player.delta_angles[1]) = (origin, player.delta_angles[1].wrapping_add(turn) & 0xffff);
        }
        let entity = &mut self.entities[id];
        entity.state.pos.base += origin - std::mem::replace(&mut entity.shared.origin, origin);
        self.entities.link(id);
    }
}
