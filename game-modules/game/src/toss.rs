//! Things that fall and bounce until they lie still.

use temblor_module::abi::{Contents, EntityId, Trace, Trajectory, TrajectoryKind};
use temblor_rules::{Motion, mask};

use crate::{Game, Mod};

/// Slower than this, in units a second, a bounce is the last.
pub(crate) const SETTLING_SPEED: f32 = 40.0;

impl<M: Mod> Game<M> {
    /// Moves an item or a corpse for one frame, keeping `bounce` of its speed at each impact.
    pub(crate) fn toss(&mut self, id: EntityId, bounce: f32) {
        let (now, entity) = (self.state.now, &mut self.entities[id]);
        if entity.state.pos.kind != TrajectoryKind::GRAVITY {
            if entity.state.ground_entity != EntityId::NONE {
                return;
            }
            entity.state.pos = Trajectory::moving(TrajectoryKind::GRAVITY, entity.shared.origin, glam::Vec3::ZERO, now);
        }
        let (start, end, bounds) = (entity.shared.origin, entity.state.pos.at(now), entity.shared.bounds);
        let hit = self.entities.trace(start, end, bounds, id, mask::GHOST);
        self.entities[id].shared.origin = hit.end;
        if hit.fraction < 1.0 {
            if self.entities.point_contents(hit.end, id).contains(Contents::NO_DROP) {
                return self.remove(id);
            }
            let rebound = self.rebound(id, &hit, bounce);
            if hit.all_solid.get() || (hit.plane.normal.z > 0.0 && rebound.delta.z < SETTLING_SPEED) {
                self.rest_at(id, hit.end);
                self.entities[id].state.ground_entity = hit.entity;
            } else {
                (self.entities[id].state.pos, self.entities[id].shared.origin) = (rebound, rebound.base);
            }
        }
        self.entities.link(id);
    }

    /// The path of an entity that has hit a surface during this frame.
    pub(crate) fn rebound(&self, id: EntityId, hit: &Trace, bounce: f32) -> Trajectory {
        let (before, now) = (self.state.previous_frame, self.state.now);
        let velocity = self.entities[id].state.pos.velocity_at(before + ((now - before) as f32 * hit.fraction) as i32);
        let normal = hit.plane.normal;
        let reflected = velocity - 2.0 * velocity.dot(normal) * normal;
        Trajectory::moving(TrajectoryKind::GRAVITY, hit.end + normal, reflected * bounce, now)
    }
}
