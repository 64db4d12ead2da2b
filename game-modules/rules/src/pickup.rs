//! Who can take an item, and what it does to them.

use glam::Vec3;
use temblor_abi::{Bounds, EntityState, PlayerState};

use crate::wire::{Powerup, Stat};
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
    /// Whether `player` gets anything from touching `entity`, which shows this item.
    pub fn can_be_taken(&self, entity: &EntityState, player: &PlayerState) -> bool {
        let side = player.team().side();
        match self.kind {
            ItemKind::Flag(team) if team == player.team() => {
                entity.model_index2 != 0 || player.carried_flag().is_some()
            }
            ItemKind::Flag(_) => side.is_some(),
            ItemKind::Rune(_) => {
                // Bits 2 and 4 keep it for red and for blue.
                let kept_for = entity.generic1 & 6;
                self.is_wanted_by(player) && (kept_for == 0 || side.is_some_and(|side| kept_for & 2 << side != 0))
            }
            _ => self.is_wanted_by(player),
        }
    }

    /// Whether `player` has room for it. Flags and runes depend on more than that: see [`Item::can_be_taken`].
    pub fn is_wanted_by(&self, player: &PlayerState) -> bool {
        let (most, brim) = limits(player);
        match self.kind {
            ItemKind::Weapon(_) | ItemKind::Powerup(_) => true,
            ItemKind::Ammo(weapon) => player.rounds(weapon) < MAX_AMMO,
            ItemKind::Armor => player.stat(Stat::Armor) < brim && !player.has(Powerup::Scout),
            ItemKind::Health => player.health() < most,
            ItemKind::BonusHealth => player.health() < brim,
            ItemKind::Holdable(_) => player.stat(Stat::Holdable) == 0,
            ItemKind::Rune(_) => player.stat(Stat::Rune) == 0,
            ItemKind::Flag(_) | ItemKind::Objective => false,
        }
    }

    /// Gives `player` that much of this item, whose number is `id`, at the server time `now`.
    pub fn give(&self, id: ItemId, quantity: i32, player: &mut PlayerState, now: i32) {
        let (most, brim) = limits(player);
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
            ItemKind::Armor => fill(player.stat_mut(Stat::Armor), brim),
            ItemKind::Health => fill(player.stat_mut(Stat::Health), most),
            ItemKind::BonusHealth => fill(player.stat_mut(Stat::Health), brim),
            ItemKind::Powerup(powerup) => {
                // Whole seconds, so that several power-ups count down together.
                let until = player.powerup_mut(powerup);
                *until = (*until).max(now - now % 1000).saturating_add(quantity.saturating_mul(1000));
            }
            ItemKind::Holdable(_) => *player.stat_mut(Stat::Holdable) = id.0,
            ItemKind::Rune(rune) => {
                (*player.stat_mut(Stat::Rune), *player.powerup_mut(rune)) = (id.0, i32::MAX);
                let raised: &[Stat] =
                    if rune == Powerup::Guard { &[Stat::MaxHealth, Stat::Health, Stat::Armor] } else { &[] };
                raised.iter().for_each(|&stat| *player.stat_mut(stat) = 2 * most);
                if rune == Powerup::Scout {
                    *player.stat_mut(Stat::Armor) = 0;
                }
            }
            ItemKind::Flag(team) => team.flag().into_iter().for_each(|flag| *player.powerup_mut(flag) = i32::MAX),
            ItemKind::Objective => {}
        }
    }
}

/// How far plain health fills a player, and how far bonus health and armour do.
fn limits(player: &PlayerState) -> (i32, i32) {
    let most = player.stat(Stat::MaxHealth);
    (most, if player.has(Powerup::Guard) { most } else { 2 * most })
}

#[cfg(test)]
mod tests {
    use super::*;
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
