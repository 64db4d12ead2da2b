//! Questions about the world and its entities together. Entities are read from the game's memory as they are now,
//! since games change them without linking again.

use glam::{Vec3, Vec3A};
use temblor_abi::{Bool, Bounds, Contents, EntityId, SharedEntity, Trace};
use temblor_vm::{Fault, Memory};
use temblor_world::{Path, Placement, Shape};

use crate::level::Level;

impl Level {
    /// The linked entities whose world bounds meet a box.
    pub(crate) fn entities_in(
        &self,
        memory: &Memory<'_>,
        bounds: Bounds,
    ) -> impl Iterator<Item = Result<EntityId, Fault>> {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        // All six sides at once: which of them fails first cannot be predicted.
        let meets = move |own: Bounds| (Vec3A::from(own.min).cmple(max) & Vec3A::from(own.max).cmpge(min)).all();
        self.links.near(bounds).filter_map(move |id| match memory.read(self.data.world_bounds(id)) {
            Ok(own) => meets(own).then_some(Ok(id)),
            Err(fault) => Some(Err(fault)),
        })
    }

    pub(crate) fn trace(&self, memory: &Memory<'_>, path: Path, pass: EntityId) -> Result<Trace, Fault> {
        let mut nearest = self.map.world.trace(Shape::WORLD, path);
        nearest.entity = if nearest.fraction < 1.0 { EntityId::WORLD } else { EntityId::NONE };
        if nearest.fraction == 0.0 {
            return Ok(nearest);
        }
        let pass = Some(pass).filter(|pass| pass.index().is_some() && *pass != EntityId::NONE);
        let pass_owner = pass.map(|pass| memory.read(self.data.owner(pass))).transpose()?;
        let pass_owner = pass_owner.filter(|owner| *owner != EntityId::NONE);
        let swept = path.bounds.moved(path.start).union(path.bounds.moved(path.end)).grown(1.0);
        for id in self.entities_in(memory, swept) {
            let id = id?;
            if pass == Some(id) || !memory.read(self.data.contents(id))?.intersects(path.mask) {
                continue;
            }
            let entity = memory.read(self.data.entity(id))?;
            if [pass, pass_owner].contains(&Some(entity.shared.owner)) {
                continue;
            }
            let hit = self.trace_entity(&entity, path)?;
            if hit.all_solid.get() {
                nearest.all_solid = Bool::TRUE;
            } else if hit.start_solid.get() {
                nearest.start_solid = Bool::TRUE;
            }
            if hit.fraction < nearest.fraction {
                let start_solid = (nearest.start_solid.get() || hit.start_solid.get()).into();
                nearest = Trace { entity: id, start_solid, ..hit };
            }
            if nearest.all_solid.get() {
                break;
            }
        }
        Ok(nearest)
    }

    pub(crate) fn point_contents(&self, memory: &Memory<'_>, point: Vec3, pass: EntityId) -> Result<Contents, Fault> {
        let mut contents = self.map.world.point_contents(Shape::WORLD, point);
        for id in self.entities_in(memory, Bounds::POINT.moved(point)) {
            if let Some(id) = Some(id?).filter(|id| *id != pass) {
                let (shape, placement) = self.shape(&memory.read(self.data.entity(id))?)?;
                contents |= self.map.world.point_contents_placed(shape, placement, point);
            }
        }
        Ok(contents)
    }

    /// Whether a box in the world overlaps an entity's exact shape.
    pub(crate) fn touches(&self, bounds: Bounds, entity: &SharedEntity) -> Result<bool, Fault> {
        let standing = Path { start: Vec3::ZERO, end: Vec3::ZERO, bounds, mask: Contents::ANY };
        Ok(self.trace_entity(entity, standing)?.start_solid.get())
    }

    fn trace_entity(&self, entity: &SharedEntity, path: Path) -> Result<Trace, Fault> {
        self.shape(entity).map(|(shape, placement)| self.map.world.trace_placed(shape, placement, path))
    }

    fn shape(&self, SharedEntity { state, shared }: &SharedEntity) -> Result<(Shape, Placement), Fault> {
        let shape = match shared.brush_model.get() {
            true => Shape::Model(self.map.world.model(state.model_index).map_err(Fault::abort)?),
            false => Shape::Box(shared.bounds),
        };
        Ok((shape, Placement { origin: shared.origin, angles: shared.angles }))
    }
}
