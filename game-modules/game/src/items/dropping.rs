//! What players leave behind.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{ClientId, EntityId};
use temblor_rules::wire::Stat;
use temblor_rules::{ItemId, ItemKind, Player, WeaponId};

use super::{BOUNCE, Pickup, Stage};
use crate::objects::Kind;
use crate::{Game, Mod, Physics};

const LIFETIME: i32 = 30_000;

/// Why a player lets go of their things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Death,
    /// By their own choice, which sends a flag home.
    Departure,
}

impl<M: Mod> Game<M> {
    /// Throws an item from a point, along a yaw. It is gone after thirty seconds.
    pub fn drop_item(&mut self, item: ItemId, quantity: i32, origin: Vec3, yaw: f32) -> Option<EntityId> {
        let velocity =
            150.0 * Basis::new(Vec3::Y * yaw).forward + Vec3::Z * (200.0 + 50.0 * self.state.random.signed());
        let stage = Stage::Dropped { until: self.state.now + LIFETIME };
        let pickup = Pickup { item, quantity, wait: None, variation: 0.0, floats: false, home: origin, stage };
        let id = self.create(Kind::Pickup(pickup), origin)?;
        self.shape_as_item(id, item);
        self.entities[id].state.model_index2 = 1;
        self.set_physics(id, Physics::Bounce(BOUNCE), velocity);
        self.set_stage(id, pickup, stage);
        Some(id)
    }

    /// Scatters a player's weapon, power-ups and flag.
    pub(crate) fn drop_belongings(&mut self, player: ClientId, loss: Loss) {
        let (body, now, terms) = (self.entities[player], self.state.now, self.terms);
        let is_prize = |weapon: WeaponId| terms.pickups && !terms.loadout.has(weapon) && body.rounds(weapon) > 0;
        let left_of = |kind, usual: i32| match kind {
            ItemKind::Weapon(weapon) => (weapon == body.held() && is_prize(weapon)).then_some(usual),
            ItemKind::Powerup(powerup) if terms.drops_powerups && body.has(powerup) => {
                Some(((body.powerups[powerup as usize] - now) / 1000).max(1))
            }
            _ => None,
        };
        let items = self.tables.numbered_items();
        let mut belongings: Vec<_> =
            items.filter_map(|(id, item)| Some((id, left_of(item.kind, item.quantity)?))).collect();
        belongings.sort_by_key(|&(item, _)| !matches!(self.kind_of(item), Some(ItemKind::Weapon(_))));
        for (turn, (item, quantity)) in (0u8..).zip(belongings) {
            self.drop_item(item, quantity, body.origin, body.view_angles.y + 45.0 * f32::from(turn));
        }
        if loss == Loss::Death {
            self.drop_flag(player);
        }
    }

    /// Lets go of the flag that a player carries, if there is one.
    pub fn drop_flag(&mut self, player: ClientId) {
        let body = &mut self.entities[player];
        let Some((team, flag)) = body.carried_flag().and_then(|team| Some((team, team.flag()?))) else { return };
        *body.powerup_mut(flag) = 0;
        let (origin, yaw) = (body.origin, body.view_angles.y);
        if let Some((item, _)) = self.tables.item_of_kind(ItemKind::Flag(team)) {
            self.drop_item(item, 0, origin, yaw - 45.0);
        }
    }

    pub(crate) fn return_rune(&mut self, player: ClientId) {
        if let Some(rune) = self.state.clients[player].life.rune.take() {
            *self.entities[player].stat_mut(Stat::Rune) = 0;
            self.respawn_item(rune);
        }
    }
}
