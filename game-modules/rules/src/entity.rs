//! A typed view of an entity's state.

use temblor_abi::EntityState;

use crate::wire::{EntityFlags, EntityKind, Powerup};

/// What the stock game means by the numbers in an [`EntityState`].
pub trait Entity {
    /// How a client treats it.
    fn entity_kind(&self) -> EntityKind;
    /// Its flags.
    fn entity_flags(&self) -> EntityFlags;
    /// Sets or clears some of them.
    fn set_entity_flags(&mut self, flags: EntityFlags, on: bool);
    /// Whether a player's entity shows a power-up.
    fn has(&self, powerup: Powerup) -> bool;
}

impl Entity for EntityState {
    fn entity_kind(&self) -> EntityKind {
        EntityKind::from_wire(self.kind.min(EntityKind::Event.wire())).unwrap_or(EntityKind::Invisible)
    }

    fn entity_flags(&self) -> EntityFlags {
        EntityFlags::from_bits_retain(self.flags)
    }

    fn set_entity_flags(&mut self, flags: EntityFlags, on: bool) {
        self.flags = if on { self.flags | flags.bits() } else { self.flags & !flags.bits() };
    }

    fn has(&self, powerup: Powerup) -> bool {
        self.powerups & (1 << powerup.wire()) != 0
    }
}
