//! Beams that burn whoever crosses them.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{Bounds, ClientId, EntityId};
use temblor_rules::mask;
use temblor_rules::wire::{EntityKind, MeansOfDeath};

use super::Target;
use crate::objects::Kind;
use crate::{Game, Hit, Keys, Mod};

const RANGE: f32 = 2048.0;
const INTERVAL: i32 = 100;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Laser {
    direction: Vec3,
    damage: i32,
    /// `None` while it is off.
    next_burn: Option<i32>,
    activator: Option<ClientId>,
}

impl<M: Mod> Game<M> {
    pub(super) fn spawn_laser(&mut self, id: EntityId, keys: &Keys) -> Option<Kind> {
        self.entities[id].state.kind = EntityKind::Beam.wire();
        let (damage, next_burn) = (keys.nonzero("dmg", 1.0) as i32, keys.flag(1).then_some(self.state.now));
        Some(Kind::Target(Target::Laser(Laser { direction: keys.direction(), damage, next_burn, activator: None })))
    }

    pub(super) fn toggle_laser(&mut self, id: EntityId, laser: Laser, activator: Option<ClientId>) {
        let next_burn = laser.next_burn.xor(Some(self.state.now));
        self.state.objects.set_kind(id, Kind::Target(Target::Laser(Laser { next_burn, activator, ..laser })));
        self.entities.unlink(id);
    }

    pub(super) fn run_laser(&mut self, id: EntityId, laser: Laser) {
        if laser.next_burn.is_none_or(|time| time > self.state.now) {
            return;
        }
        let next_burn = Some(self.state.now + INTERVAL);
        self.state.objects.set_kind(id, Kind::Target(Target::Laser(Laser { next_burn, ..laser })));
        let start = self.entities[id].shared.origin;
        let mark = self.state.objects.targets_of(id).first().map(|&mark| self.entities[mark].shared);
        let aimed = mark.and_then(|mark| (mark.origin + mark.bounds.center() - start).try_normalize());
        let end = start + RANGE * aimed.unwrap_or(laser.direction);
        let hit = self.entities.trace(start, end, Bounds::POINT, id, mask::SHOT);
        let beam = &mut self.entities[id];
        // It is seen from anywhere along its length.
        (beam.state.origin2, beam.shared.bounds) = (hit.end, Bounds::POINT.union(Bounds::POINT.moved(hit.end - start)));
        self.entities.link(id);
        let attacker = laser.activator.filter(|&player| self.state.clients[player].is_playing());
        self.damage(hit.entity, Hit { attacker, ..Hit::by_world(laser.damage, MeansOfDeath::TargetLaser) });
    }
}
