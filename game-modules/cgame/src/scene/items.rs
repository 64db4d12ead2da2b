//! Items, which turn and bob.

use glam::{Mat3, Vec3};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, RefEntity, RenderFlags};
use temblor_rules::wire::EntityFlags;
use temblor_rules::{Entity, ItemId, ItemKind, WeaponId};

use super::{model_at, scaled, sprite_at};
use crate::snapshots::find;
use crate::{Cgame, Mod};

/// Milliseconds in which a respawned item grows to its size.
const GROWTH: f32 = 1000.0;
const WEAPON_SCALE: f32 = 1.5;

impl<M: Mod> Cgame<M> {
    pub(super) fn add_item(&mut self, entity: &EntityState, origin: Vec3) {
        let is_there = !entity.entity_flags().contains(EntityFlags::NO_DRAW) && !self.is_taken(entity);
        let (now, respawned_at) = (self.now, self.timeline.memory(entity.number).timer);
        let Some(item) = self.tables.item(ItemId(entity.model_index)).filter(|_| is_there) else { return };
        let is_simple =
            self.settings.simple_items.is_on() && !matches!(item.kind, ItemKind::Flag(_) | ItemKind::Objective);
        if let Some(icon) = is_simple.then(|| self.media.icon_sprite(item.icon)).flatten() {
            return self.host.add_entity(&sprite_at(icon, origin, 14.0));
        }
        let size = respawned_at.map_or(1.0, |since| ((now - since) as f32 / GROWTH).clamp(0.01, 1.0));
        // Each bobs at a pace of its own. An `f32` would lose the milliseconds on a server that has run for hours.
        let phase = (f64::from(now) + 1000.0) * (0.005 + 0.00001 * f64::from(entity.number.0));
        let origin = origin + Vec3::Z * (4.0 + 4.0 * phase.cos() as f32);
        let turned = |period: i32| 360.0 * (now % period) as f32 / period as f32;
        let place = |model, lift: f32, yaw: f32, scale: f32| {
            let placed = model_at(model, origin + Vec3::Z * lift, Basis::new(Vec3::Y * yaw).axes());
            RefEntity { flags: RenderFlags::MIN_LIGHT, ..scaled(placed, scale * size) }
        };
        for (index, model) in item.models.iter().filter_map(|name| self.media.model(name)).enumerate() {
            let placed = match (item.kind, index) {
                (ItemKind::Weapon(weapon), 0) => {
                    self.dress_weapon(weapon, place(model, 8.0, turned(2048), WEAPON_SCALE))
                }
                (ItemKind::Health | ItemKind::BonusHealth, 0) => place(model, 0.0, turned(1024), 1.0),
                (_, 0) => place(model, 0.0, turned(2048), 1.0),
                (ItemKind::Powerup(_), _) => place(model, 12.0, -turned(1024), 1.0),
                _ => place(model, 0.0, 0.0, 1.0),
            };
            self.host.add_entity(&placed);
        }
    }

    /// Whether the viewer has picked an item up, in a moment that is still to come for the rest of the scene.
    fn is_taken(&self, item: &EntityState) -> bool {
        let is_gone = |next| find(next, item.number).is_none();
        self.prediction.touched.items.contains(&item.number)
            || (self.is_predicting() && self.timeline.upcoming().is_some_and(is_gone))
    }

    /// Centres a weapon, whose origin is its grip, and adds its barrel.
    fn dress_weapon(&self, weapon: WeaponId, mut gun: RefEntity) -> RefEntity {
        let [x, y, z] = gun.axes;
        gun.origin -= Mat3::from_cols(x, y, z) * self.host.model_bounds(gun.model).center() / WEAPON_SCALE;
        gun.color =
            self.viewer().client().and_then(|viewer| self.level.profile(viewer)).map_or(gun.color, |own| own.colors[0]);
        if let Some(model) = self.gun_models(weapon).and_then(|models| models.barrel) {
            let mut barrel = RefEntity { model, axes: Vec3::AXES, ..gun };
            self.hang(&mut barrel, &gun, "tag_barrel");
            self.host.add_entity(&barrel);
        }
        gun
    }
}
