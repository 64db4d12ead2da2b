//! Objects that are only a model and a kind of physics. What they mean is up to a mod's hooks.

use glam::Vec3;
use temblor_module::abi::{Bounds, Contents, EntityId, Trajectory};
use temblor_module::text::{ByteSlice, text};
use temblor_rules::{ITEM_BOUNDS, Motion, mask};

use crate::objects::Kind;
use crate::{Game, Keys, Mod, Physics};

/// An object to make with [`Game::spawn_prop`].
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    /// From [`Game::model_index`]; 0 for none.
    pub model: i32,
    /// Where it starts.
    pub origin: Vec3,
    /// Its box, about that point.
    pub bounds: Bounds,
    /// How it moves.
    pub physics: Physics,
    /// What it starts with.
    pub velocity: Vec3,
    /// Whether it and players stop each other, and shots hit it.
    pub solid: bool,
}

impl Default for Prop {
    fn default() -> Self {
        let (origin, velocity) = (Vec3::ZERO, Vec3::ZERO);
        Self { model: 0, origin, bounds: ITEM_BOUNDS, physics: Physics::Fixed, velocity, solid: false }
    }
}

impl<M: Mod> Game<M> {
    /// Adds a prop, unless the level is full.
    pub fn spawn_prop(&mut self, prop: Prop) -> Option<EntityId> {
        let id = self.create(Kind::Prop, prop.origin)?;
        self.shape_as_prop(id, prop);
        Some(id)
    }

    fn shape_as_prop(&mut self, id: EntityId, prop: Prop) {
        let entity = &mut self.entities[id];
        (entity.state.model_index, entity.shared.bounds) = (prop.model, prop.bounds);
        entity.shared.contents = if prop.solid { Contents::BODY } else { Contents::empty() };
        self.set_mask(id, if prop.solid { mask::PLAYER } else { Contents::SOLID });
        self.set_physics(id, prop.physics, prop.velocity);
        self.entities.link(id);
    }

    /// A `misc_prop`, which lets a map try each kind of physics.
    pub(crate) fn spawn_map_prop(&mut self, id: EntityId, keys: &Keys) -> Option<Kind> {
        let physics = match keys.get("physics").map_or(b"fixed".as_slice(), |name| name.as_bytes()) {
            // One that follows is fastened once its target is there.
            b"fixed" | b"follow" => Physics::Fixed,
            b"push" => Physics::Push,
            b"step" => Physics::Step,
            b"toss" => Physics::Toss,
            b"bounce" => Physics::Bounce(keys.float("bounce", 0.5).clamp(0.0, 1.0)),
            b"fly" => Physics::Fly,
            b"noclip" => Physics::Noclip,
            other => {
                let known = "fixed, push, step, toss, bounce, fly, follow or noclip";
                self.warn_of_map(text!("a misc_prop has the physics \"", other, "\", not ", known));
                return None;
            }
        };
        let model = keys.get("model").map_or(0, |name| self.model_index(name));
        let velocity = keys.vector("velocity").unwrap_or_default();
        (self.entities[id].state.apos, self.entities[id].state.frame) =
            (Trajectory::resting(keys.angles()), keys.int("frame", 0));
        self.shape_as_prop(id, Prop { model, physics, velocity, solid: keys.flag(1), ..Prop::default() });
        Some(Kind::Prop)
    }

    pub(crate) fn connect_map_prop(&mut self, id: EntityId, keys: &Keys) {
        if let Some(leader) = self.pick_target(id).filter(|_| keys.get("physics").is_some_and(|name| name == "follow"))
        {
            self.fasten(id, leader);
        }
    }
}
