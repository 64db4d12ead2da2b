//! The sphere around an invulnerable player.

use glam::Vec3;
use temblor_module::abi::{Bounds, ClientId, EntityId, Trace, angles};
use temblor_rules::Player;
use temblor_rules::wire::{Event, MoveFlags, Powerup};

use crate::{Game, Mod};

const RADIUS: f32 = 42.0;

impl<M: Mod> Game<M> {
    pub(super) fn is_invulnerable(&self, player: ClientId) -> bool {
        self.entities[player].has(Powerup::Invulnerability)
    }

    /// The invulnerable player whose entity this is.
    pub(super) fn shield_of(&self, id: EntityId) -> Option<ClientId> {
        id.client().filter(|&player| self.is_invulnerable(player))
    }

    /// Gives the shield its full size, once nobody stands in the way.
    pub(crate) fn expand_shield(&mut self, player: ClientId) {
        let space = Bounds::POINT.moved(self.entities[player].origin).grown(RADIUS);
        if self.is_invulnerable(player) && self.occupants(space, player).is_empty() {
            self.entities[player].set_move_flags(MoveFlags::SHIELD_EXPANDED, true);
        }
    }

    /// Where and which way something leaves a shield that it has hit. One that only grazes the box goes straight on.
    pub(super) fn deflect(&mut self, hit: &Trace, direction: Vec3) -> Option<(Vec3, Vec3)> {
        self.shield_of(hit.entity)?;
        let centre = self.entities[hit.entity].shared.origin;
        let Some(normal) = entry(hit.end - centre, direction) else { return Some((hit.end, direction)) };
        // The flash's model points up.
        let tilt = angles::facing(normal) + Vec3::X * 90.0;
        self.emit(Event::InvulnerabilityImpact, centre, |flash| flash.state.angles = tilt);
        Some((centre + normal * RADIUS, direction.reflect(normal)))
    }
}

/// The outward normal where the line through `point` enters a shield that is centred on the origin.
fn entry(point: Vec3, direction: Vec3) -> Option<Vec3> {
    let nearest = point - direction * point.dot(direction);
    let depth_squared = RADIUS * RADIUS - nearest.length_squared();
    (depth_squared > 0.0).then(|| (nearest - direction * depth_squared.sqrt()).normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_enters_on_the_near_side_or_misses() {
        assert_eq!(entry(Vec3::X * -15.0, Vec3::X), Some(Vec3::NEG_X));
        assert_eq!(entry(Vec3::new(-42.0, 35.0, 35.0), Vec3::X), None);
    }
}
