//! Movers as bots think of them.

use temblor_bots::{Door, Lift};
use temblor_module::abi::{Contents, EntityId, TrajectoryKind};

use super::{Course, DOOR_APPROACH, Mover, Role, Shuttle};
use crate::map::Trigger;
use crate::objects::Kind;
use crate::{Game, Mod};

/// A door that rises, and is at least this wide both ways, is there to be stood on.
const DECK_WIDTH: f32 = 56.0;
/// A mover that swings no further than this from its middle is as good as a floor.
const GENTLE_SWING: f32 = 24.0;

impl<M: Mod> Game<M> {
    pub(crate) fn as_lift(&self, id: EntityId) -> Option<Lift> {
        let Shuttle { role, home, away, .. } =
            self.shuttle_at(id).filter(|shuttle| shuttle.course == Course::Straight && self.is_automatic(id))?;
        let deck = self.entities[id].shared.bounds.moved(home);
        let is_named = self.state.objects.get(id).is_some_and(|object| object.name.is_some());
        let is_deck = is_named && (deck.max - deck.min).truncate().min_element() >= DECK_WIDTH;
        let carries = role == Role::Lift || role == Role::Door && is_deck;
        (carries && away.z > home.z + 1.0).then_some(Lift { entity: id, bottom: home, deck, rise: away.z - home.z })
    }

    pub(crate) fn as_door(&self, id: EntityId) -> Option<Door> {
        let door = self.shuttle_at(id).filter(|door| door.role == Role::Door && self.as_lift(id).is_none())?;
        Some(Door {
            bounds: self.entities[id].shared.bounds.moved(self.home_of(id, door)),
            is_automatic: self.is_automatic(id),
        })
    }

    /// Runs `work` with the movers as a survey needs them, whatever they are doing: lifts down, locked doors shut, and
    /// other doors and whatever roams out of the way.
    pub(crate) fn with_movers_at_rest<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let movers = self.state.objects.matching(|object| matches!(object.kind, Kind::Mover(_)));
        let before: Vec<_> = movers.iter().map(|&id| self.entities[id].shared).collect();
        for &id in &movers {
            let (pos, apos) = (self.entities[id].state.pos, self.entities[id].state.apos);
            let place = match self.state.objects.kind(id) {
                _ if self.as_door(id).is_some_and(|door| door.is_automatic) => None,
                Some(Kind::Mover(Mover::Shuttle(shuttle))) => Some(self.home_of(id, shuttle)),
                Some(Kind::Mover(Mover::Steady)) if apos.kind == TrajectoryKind::STATIONARY => {
                    (pos.delta.length() <= GENTLE_SWING || pos.delta.truncate() == glam::Vec2::ZERO).then_some(pos.base)
                }
                _ => None,
            };
            let shared = &mut self.entities[id].shared;
            match place {
                Some(place) => shared.origin = place,
                None => shared.contents = Contents::empty(),
            }
            self.entities.link(id);
        }
        let result = work(self);
        for (id, shared) in movers.into_iter().zip(before) {
            self.entities[id].shared = shared;
            self.entities.link(id);
        }
        result
    }

    fn home_of(&self, id: EntityId, shuttle: Shuttle) -> glam::Vec3 {
        if shuttle.course == Course::Turning { self.entities[id].shared.origin } else { shuttle.home }
    }

    /// Whether a player sets it off just by coming near.
    fn is_automatic(&self, id: EntityId) -> bool {
        let objects = &self.state.objects;
        let (group, near) = (objects.group_of(id), self.entities[id].shared.world_bounds.grown(DOOR_APPROACH));
        objects.ids().any(|trigger| match objects.kind(trigger) {
            Some(Kind::Trigger(Trigger::Approach { mover })) => group.contains(&mover),
            Some(Kind::Trigger(Trigger::Switch(_))) => {
                self.entities[trigger].shared.world_bounds.touches(near)
                    && objects.targets_of(trigger).iter().any(|target| group.contains(target))
            }
            _ => false,
        })
    }
}
