//! Who can take an item, and what it does to them.

use glam::Vec3;
use temblor_abi::{Bounds, PlayerState};

use crate::wire::Stat;
use crate::{Item, ItemId, ItemKind, Player};

/// An item's box.
pub const ITEM_BOUNDS: Bounds = Bounds::new(Vec3::splat(-15.0), Vec3::splat(15.0));
/// Pick-ups fill a weapon no further.
pub const MAX_AMMO: i32 = 200;

/// Whether a player at `player` touches an item at `item`. The reach is lopsided in x, as on every other server.
pub fn within_reach(player: Vec3, item: Vec3) -> bool {
    let offset = player - item;
    offset.cmpge(Vec3::new(-50.0, -36.0, -36.0)).all() && offset.cmple(Vec3::new(44.0, 36.0, 36.0)).all()
}

impl Item {
    /// Whether `player` has room for it.
    pub fn is_wanted_by(&self, player: &PlayerState) -> bool {
        let most = player.stat(Stat::MaxHealth);
        match self.kind {
            ItemKind::Weapon(_) | ItemKind::Powerup(_) => true,
            ItemKind::Ammo(weapon) => player.rounds(weapon) < MAX_AMMO,
            ItemKind::Armor => player.stat(Stat::Armor) < 2 * most,
            ItemKind::Health => player.health() < most,
            ItemKind::BonusHealth => player.health() < 2 * most,
            ItemKind::Holdable(_) => player.stat(Stat::Holdable) == 0,
            ItemKind::Rune(_) | ItemKind::Objective => false,
        }
    }

    /// Gives `player` that much of this item, whose number is `id`, at the server time `now`.
    pub fn give(&self, id: ItemId, quantity: i32, player: &mut PlayerState, now: i32) {
        let most = player.stat(Stat::MaxHealth);
        let fill = |amount: &mut i32, limit: i32| *amount = amount.saturating_add(quantity).min(limit).max(*amount);
        match self.kind {
            ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) => {
                if self.kind == ItemKind::Weapon(weapon) {
                    player.grant(weapon);
                }
                if player.rounds(weapon) >= 0 {
                    fill(player.rounds_mut(weapon), MAX_AMMO);
                }
            }
            ItemKind::Armor => fill(player.stat_mut(Stat::Armor), 2 * most),
            ItemKind::Health => fill(player.stat_mut(Stat::Health), most),
            ItemKind::BonusHealth => fill(player.stat_mut(Stat::Health), 2 * most),
            ItemKind::Powerup(powerup) => {
                // Whole seconds, so that several power-ups count down together.
                let until = player.powerup_mut(powerup);
                *until = (*until).max(now - now % 1000).saturating_add(quantity.saturating_mul(1000));
            }
            ItemKind::Holdable(_) => *player.stat_mut(Stat::Holdable) = id.0,
            ItemKind::Rune(_) | ItemKind::Objective => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Powerup;
    use crate::{Tables, WeaponId};

    fn take(classname: &str, player: &mut PlayerState) -> bool {
        let tables = Tables::default();
        let (id, item) = tables.numbered_items().find(|(_, item)| item.classname == classname).unwrap();
        let wanted = item.is_wanted_by(player);
        if wanted {
            item.give(id, item.quantity, player, 4321);
        }
        wanted
    }

    #[test]
    fn only_small_and_mega_health_go_beyond_the_maximum() {
        let mut player = PlayerState::default();
        (*player.stat_mut(Stat::MaxHealth), *player.stat_mut(Stat::Health)) = (100, 90);
        let steps = ["item_health", "item_health_large", "item_health_small", "item_health_mega", "item_health_small"];
        let results = steps.map(|classname| (take(classname, &mut player), player.health()));
        assert_eq!(results, [(true, 100), (false, 100), (true, 105), (true, 200), (false, 200)]);
    }

    #[test]
    fn ammunition_is_capped_and_powerups_add_up() {
        let mut player = PlayerState::default();
        *player.rounds_mut(WeaponId::MACHINEGUN) = 180;
        for classname in ["ammo_bullets", "item_quad", "item_quad"] {
            assert!(take(classname, &mut player));
        }
        assert_eq!((player.rounds(WeaponId::MACHINEGUN), *player.powerup_mut(Powerup::Quad)), (200, 64_000));
        assert!(!player.owns(WeaponId::MACHINEGUN));
    }
}
