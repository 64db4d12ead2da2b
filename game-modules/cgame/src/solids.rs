//! The map and a snapshot's entities, to collide with.

use glam::Vec3;
use temblor_module::abi::{Bounds, Contents, EntityId, EntityState, Snapshot, Trace};
use temblor_module::cgame::{Host, Shape};
use temblor_rules::wire::EntityKind;
use temblor_rules::{Collision, Entity, Motion, mask};

use crate::level::Level;
use crate::{Cgame, Mod};

#[derive(Default)]
pub(crate) struct Solids(Vec<Solid>);

struct Solid {
    id: EntityId,
    shape: Shape,
    /// Spares a syscall for each entity that is far from a trace.
    reach: Option<Bounds>,
}

/// The solids as one entity meets them.
pub(crate) struct Surroundings<'a> {
    host: &'a Host,
    solids: &'a Solids,
    own: EntityId,
}

impl Solids {
    pub(crate) fn gather(&mut self, snapshot: &Snapshot, level: &Level) {
        let solid = |entity: &EntityState| {
            let (origin, angles) = (entity.pos.at(snapshot.server_time), entity.apos.at(snapshot.server_time));
            let (shape, bounds) = match entity.entity_kind() {
                EntityKind::Item | EntityKind::PushTrigger | EntityKind::TeleportTrigger | EntityKind::Event => {
                    return None;
                }
                _ if entity.solid == EntityState::SOLID_MODEL => {
                    let turned = |bounds: Bounds| {
                        if angles == Vec3::ZERO { bounds } else { Bounds::POINT.grown(bounds.radius()) }
                    };
                    (
                        Shape::Model { index: entity.model_index, origin, angles },
                        level.inline_model(entity.model_index)?.bounds.map(turned),
                    )
                }
                _ => (Shape::Box { bounds: entity.solid_box()?, origin }, entity.solid_box()),
            };
            Some(Solid { id: entity.number, shape, reach: bounds.map(|bounds| bounds.moved(origin).grown(2.0)) })
        };
        self.0.clear();
        self.0.extend(snapshot.entities().iter().filter_map(solid));
    }
}

impl Surroundings<'_> {
    fn near(&self, region: Bounds) -> impl Iterator<Item = &Solid> {
        self.solids
            .0
            .iter()
            .filter(move |solid| solid.id != self.own && solid.reach.is_none_or(|reach| reach.touches(region)))
    }
}

impl Collision for Surroundings<'_> {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        let mut nearest = self.host.trace(Shape::World, start, end, bounds, mask);
        nearest.entity = if nearest.fraction < 1.0 { EntityId::WORLD } else { EntityId::NONE };
        for solid in self.near(bounds.moved(start).union(bounds.moved(nearest.end))) {
            if nearest.all_solid.get() {
                break;
            }
            let hit = self.host.trace(solid.shape, start, end, bounds, mask);
            let start_solid = (nearest.start_solid.get() || hit.start_solid.get()).into();
            if hit.all_solid.get() || hit.fraction < nearest.fraction {
                nearest = Trace { entity: solid.id, ..hit };
            }
            nearest.start_solid = start_solid;
        }
        nearest
    }

    fn contents(&self, point: Vec3) -> Contents {
        let models = self
            .near(Bounds::POINT.moved(point))
            .map(|solid| solid.shape)
            .filter(|shape| matches!(shape, Shape::Model { .. }));
        models.chain([Shape::World]).map(|shape| self.host.point_contents(shape, point)).collect()
    }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn surroundings(&self, own: EntityId) -> Surroundings<'_> {
        Surroundings { host: &self.host, solids: &self.solids, own }
    }

    /// The viewer's entity.
    pub fn viewer(&self) -> EntityId {
        EntityId(self.player.client_num)
    }

    /// What a ray from `shooter` meets first, of the map and the entities.
    pub fn ray(&self, shooter: EntityId, start: Vec3, end: Vec3, mask: Contents) -> Trace {
        self.surroundings(shooter).trace(start, end, Bounds::POINT, mask)
    }

    /// Whether a point is in water, slime or lava.
    pub fn is_wet(&self, point: Vec3) -> bool {
        self.surroundings(EntityId::NONE).contents(point).intersects(mask::LIQUID)
    }
}
