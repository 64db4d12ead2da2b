//! The stands of flags, and the obelisks of Overload and Harvester.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, RefEntity};
use temblor_rules::wire::{GameType, Team};

use super::model_at;
use crate::{Cgame, Mod};

/// An obelisk's `frame` while it is destroyed.
const DESTROYED: i32 = 2;

/// Each model of a team's base, and how high it stands. The first is all that is left of a destroyed one.
pub(crate) fn base_parts(game_type: GameType, team: Team) -> &'static [(&'static str, f32)] {
    match (game_type, team) {
        (GameType::Overload, _) => {
            &[("powerups/overload_base", 0.0), ("powerups/overload_lights", 0.0), ("powerups/overload_target", 56.0)]
        }
        (GameType::Harvester, Team::Free) => &[("powerups/obelisk/obelisk", 0.0)],
        (_, Team::Red) => &[("mapobjects/flagbase/red_base", 0.0)],
        (_, Team::Blue) => &[("mapobjects/flagbase/blue_base", 0.0)],
        _ => &[("mapobjects/flagbase/ntrl_base", 0.0)],
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn add_base(&self, base: &EntityState, origin: Vec3) {
        let parts = base_parts(self.level.game_type, Team::from_wire(base.model_index).unwrap_or(Team::Free));
        let parts = if base.frame == DESTROYED { &parts[..1] } else { parts };
        let health = if self.level.game_type == GameType::Overload { base.model_index2 as u8 } else { 255 };
        for &(name, height) in parts {
            if let Some(model) = self.media.model(name) {
                let placed = model_at(model, origin + Vec3::Z * height, Basis::new(base.angles).axes());
                self.host.add_entity(&RefEntity { color: [255, health, health, 255], ..placed });
            }
        }
    }
}
