//! What the game knows of each entity that is not a player.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::abi::{Contents, EntityId, Trajectory};
use temblor_rules::Motion;

use crate::combat::{Corpse, Projectile};
use crate::items::{Blast, Gate, Pickup};
use crate::map::{Name, Remap, SpawnPoint, Target, Trigger};
use crate::movers::Mover;
use crate::{Game, Mod, Physics};

/// The numbers after the clients' are kept for corpses.
pub(crate) const FIRST_CORPSE: i32 = MAX_CLIENTS as i32;
pub(crate) const CORPSE_SLOTS: i32 = 8;
const FIRST_FREE: usize = (FIRST_CORPSE + CORPSE_SLOTS) as usize;
/// A number is left unused this long, so that clients do not blend one entity into the next.
const SLOT_REST: i32 = 1000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Object {
    pub kind: Kind,
    pub physics: Physics,
    /// What its physics collides with.
    pub mask: Contents,
    /// What others call it.
    pub name: Option<Name>,
    /// What it calls those that it acts on.
    pub target: Option<Name>,
    /// What it calls those that it removes when it acts.
    pub kills: Option<Name>,
    /// What it does to a material when it acts.
    pub remap: Option<Remap>,
    /// The first of the doors that move together, or of the items that take turns; else itself.
    pub leader: EntityId,
    /// When it was last given an event.
    pub event_at: Option<i32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// Only a position, for others to aim at.
    Marker,
    /// Where a teleporter leads, and how fast players come out.
    Exit {
        speed: f32,
    },
    /// Lives until clients have seen its event.
    Event,
    SpawnPoint(SpawnPoint),
    /// Where the match is watched from once it is over.
    Viewpoint,
    /// A stop on a train's route.
    Corner {
        speed: f32,
        wait: i32,
        /// The train stays until it is used.
        stops: bool,
    },
    Pickup(Pickup),
    Projectile(Projectile),
    Corpse(Corpse),
    Mover(Mover),
    Trigger(Trigger),
    Target(Target),
    Blast(Blast),
    Gate(Gate),
    /// A mod's own, or a `misc_prop`.
    Prop,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Slot {
    Free { from: i32 },
    Used(Object),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Objects(Vec<Slot>);

impl Objects {
    /// Every number that has been used so far. It borrows nothing, so that the loop can change objects.
    pub(crate) fn ids(&self) -> impl Iterator<Item = EntityId> + use<> {
        (FIRST_CORPSE..self.0.len() as i32).map(EntityId)
    }

    pub(crate) fn get(&self, id: EntityId) -> Option<&Object> {
        match self.0.get(id.index()?)? {
            Slot::Used(object) => Some(object),
            Slot::Free { .. } => None,
        }
    }

    pub(crate) fn get_mut(&mut self, id: EntityId) -> Option<&mut Object> {
        match self.0.get_mut(id.index()?)? {
            Slot::Used(object) => Some(object),
            Slot::Free { .. } => None,
        }
    }

    pub(crate) fn kind(&self, id: EntityId) -> Option<Kind> {
        self.get(id).map(|object| object.kind)
    }

    pub(crate) fn set_kind(&mut self, id: EntityId, kind: Kind) {
        if let Some(object) = self.get_mut(id) {
            object.kind = kind;
        }
    }

    pub(crate) fn matching(&self, wanted: impl Fn(&Object) -> bool) -> Vec<EntityId> {
        self.ids().filter(|&id| self.get(id).is_some_and(&wanted)).collect()
    }

    /// Those that share a leader with `id`, the leader first.
    pub(crate) fn group_of(&self, id: EntityId) -> Vec<EntityId> {
        let leader = self.get(id).map(|object| object.leader);
        self.matching(|object| Some(object.leader) == leader)
    }

    /// Those that `id` acts on.
    pub(crate) fn targets_of(&self, id: EntityId) -> Vec<EntityId> {
        let target = self.get(id).and_then(|object| object.target);
        target.map_or_else(Vec::new, |target| self.matching(|object| object.name == Some(target)))
    }

    pub(crate) fn put(&mut self, id: EntityId, kind: Kind) {
        let index = id.0 as usize;
        self.0.resize(self.0.len().max(index + 1), Slot::Free { from: i32::MIN });
        self.0[index] = Slot::Used(Object {
            kind,
            physics: Physics::Fixed,
            mask: Contents::SOLID,
            name: None,
            target: None,
            kills: None,
            remap: None,
            leader: id,
            event_at: None,
        });
    }

    /// A rested number, else a new one, else any that is free.
    fn vacancy(&self, now: i32) -> Option<EntityId> {
        let free_by = |time: i32| {
            (FIRST_FREE..self.0.len()).find(|&index| matches!(self.0[index], Slot::Free { from } if from <= time))
        };
        let fresh = Some(self.0.len().max(FIRST_FREE)).filter(|&index| index < EntityId::WORLD.0 as usize);
        free_by(now).or(fresh).or_else(|| free_by(i32::MAX)).map(|index| EntityId(index as i32))
    }
}

impl<M: Mod> Game<M> {
    /// A blank entity at `origin`, not yet linked; `None` if all numbers are in use.
    pub(crate) fn create(&mut self, kind: Kind, origin: Vec3) -> Option<EntityId> {
        let id = self.state.objects.vacancy(self.state.now)?;
        self.state.objects.put(id, kind);
        self.entities.reset(id);
        self.rest_at(id, origin);
        Some(id)
    }

    /// Takes anything but a player out of the level.
    pub fn remove(&mut self, id: EntityId) {
        if self.state.objects.get(id).is_none() {
            return;
        }
        // No client has seen what is removed while the level loads.
        let rest = if self.state.now == self.state.started_at { 0 } else { SLOT_REST };
        self.entities.reset(id);
        self.state.objects.0[id.0 as usize] = Slot::Free { from: self.state.now + rest };
    }

    /// Stops an entity at a point. It is not linked anew.
    pub(crate) fn rest_at(&mut self, id: EntityId, origin: Vec3) {
        (self.entities[id].state.pos, self.entities[id].shared.origin) = (Trajectory::resting(origin), origin);
    }

    /// One of the entities that `id` acts on, at random.
    pub(crate) fn pick_target(&mut self, id: EntityId) -> Option<EntityId> {
        self.state.random.pick(&self.state.objects.targets_of(id)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_freed_number_rests_unless_there_is_no_other() {
        let mut objects = Objects::default();
        assert_eq!(objects.vacancy(0), Some(EntityId(72)));
        objects.put(EntityId(72), Kind::Marker);
        objects.0[72] = Slot::Free { from: 1000 };
        assert_eq!([objects.vacancy(999), objects.vacancy(1000)], [Some(EntityId(73)), Some(EntityId(72))]);

        (73..1022).for_each(|number| objects.put(EntityId(number), Kind::Marker));
        assert_eq!(objects.vacancy(0), Some(EntityId(72)));
        objects.put(EntityId(72), Kind::Marker);
        assert_eq!(objects.vacancy(5000), None);
    }
}
