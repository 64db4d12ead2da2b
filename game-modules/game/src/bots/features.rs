//! What a player who knows the map knows of its entities.

use glam::Vec3;
use temblor_bots::{Features, ItemSpot, Zone, ZoneEffect};
use temblor_module::abi::EntityId;
use temblor_module::abi::angles::Basis;

use crate::map::{Target, Trigger, launch_velocity};
use crate::objects::Kind;
use crate::{Game, Mod};

impl<M: Mod> Game<M> {
    /// The level's pits, pads, teleporters, lifts, doors and spawn points.
    pub(super) fn features(&self) -> Features {
        let objects = &self.state.objects;
        let starts = objects.matching(|object| matches!(object.kind, Kind::SpawnPoint(_)));
        Features {
            zones: objects.ids().filter_map(|id| self.zone(id)).collect(),
            lifts: objects.ids().filter_map(|id| self.as_lift(id)).collect(),
            doors: objects.ids().filter_map(|id| self.as_door(id)).collect(),
            starts: starts.into_iter().map(|id| self.entities[id].shared.origin).collect(),
        }
    }

    pub(super) fn item_spot(&self, entity: EntityId) -> Option<ItemSpot> {
        let pickup = self.pickup(entity)?;
        Some(ItemSpot {
            entity,
            item: pickup.item,
            origin: self.entities[entity].shared.origin,
            is_there: self.is_item_present(entity),
            respawn_time: self.usual_wait(&pickup).map(crate::map::milliseconds),
        })
    }

    fn zone(&self, id: EntityId) -> Option<Zone> {
        let entity = Some(&self.entities[id]).filter(|entity| entity.shared.linked.get())?;
        let effect = match self.state.objects.kind(id)? {
            Kind::Trigger(Trigger::Hurt(_)) => ZoneEffect::Hurt,
            Kind::Trigger(Trigger::JumpPad) => ZoneEffect::Launch(entity.state.origin2),
            Kind::Trigger(Trigger::Teleporter { spectators_only: false }) => self.teleport_effect(id)?,
            Kind::Trigger(Trigger::Switch(_)) => {
                self.state.objects.targets_of(id).into_iter().find_map(|target| self.target_effect(target))?
            }
            _ => return None,
        };
        Some(Zone { entity: id, bounds: entity.shared.world_bounds, effect })
    }

    fn target_effect(&self, id: EntityId) -> Option<ZoneEffect> {
        match self.state.objects.kind(id)? {
            Kind::Target(Target::Kill) => Some(ZoneEffect::Hurt),
            Kind::Target(Target::Teleporter) => self.teleport_effect(id),
            Kind::Target(Target::Push { velocity, .. }) => {
                let (start, gravity) = (self.entities[id].shared.origin, self.settings.gravity.float());
                let apex = self.state.objects.targets_of(id).first().map(|&apex| self.entities[apex].shared.origin);
                Some(ZoneEffect::Launch(
                    apex.and_then(|apex| launch_velocity(start, apex, gravity)).unwrap_or(velocity),
                ))
            }
            _ => None,
        }
    }

    /// Of several exits, bots count on the first.
    fn teleport_effect(&self, id: EntityId) -> Option<ZoneEffect> {
        let exit = *self.state.objects.targets_of(id).first()?;
        let (speed, exit) = (self.exit_speed(exit), &self.entities[exit].shared);
        Some(ZoneEffect::Teleport { exit: exit.origin + Vec3::Z, velocity: Basis::new(exit.angles).forward * speed })
    }
}
