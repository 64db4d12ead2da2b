//! Items in the level: placing, taking, respawning and dropping them.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{ClientId, Contents, EntityId, ServerFlags, Trajectory, TrajectoryKind};
use temblor_module::text::text;
use temblor_rules::wire::{EntityFlags, EntityKind, Event, config};
use temblor_rules::{Entity, ITEM_BOUNDS, ItemId, ItemKind, Motion, Player, WeaponId};

use crate::objects::Kind;
use crate::{Game, Keys, Mod};

const DROPPED_LIFETIME: i32 = 30_000;
const POWERUP_RESPAWN_SOUND: &str = "sound/items/poweruprespawn.wav";
/// Every player starts with these, so they are neither dropped nor left unloaded.
pub(crate) const STARTING_WEAPONS: [WeaponId; 2] = [WeaponId::GAUNTLET, WeaponId::MACHINEGUN];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pickup {
    pub item: ItemId,
    pub quantity: i32,
    /// Seconds until it is back, in place of the usual; negative for never.
    wait: Option<f32>,
    /// Seconds by which that varies.
    variation: f32,
    floats: bool,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Present,
    Dropped { until: i32 },
    Away { until: Option<i32> },
}

impl<M: Mod> Game<M> {
    pub(crate) fn spawn_item(&mut self, id: EntityId, item: ItemId, keys: &Keys) -> Option<Kind> {
        let row = self.tables.item(item).filter(|row| self.tables.is_in_play(row.kind))?;
        let count = Some(keys.int("count", 0)).filter(|&count| count != 0 && row.kind != ItemKind::Armor);
        let quantity = count.unwrap_or(row.quantity).max(0);
        let wait = Some(keys.float("wait", 0.0)).filter(|&wait| wait != 0.0);
        self.shape_as_item(id, item);
        let (variation, floats) = (keys.float("random", 0.0), keys.flag(1));
        Some(Kind::Pickup(Pickup { item, quantity, wait, variation, floats, stage: Stage::Present }))
    }

    /// Lets an item of the map fall to the floor, now that the movers are in place, and decides when it first appears.
    pub(crate) fn settle_item(&mut self, id: EntityId, pickup: Pickup) {
        let origin = self.entities[id].shared.origin;
        self.entities[id].state.ground_entity = EntityId::WORLD;
        if !pickup.floats {
            let floor = self.entities.trace(origin, origin - Vec3::Z * 4096.0, ITEM_BOUNDS, id, Contents::SOLID);
            if floor.start_solid.get() {
                return self.remove(id);
            }
            self.rest_at(id, floor.end);
            self.entities[id].state.ground_entity = floor.entity;
        }
        let waits_its_turn =
            self.state.objects.get(id).is_some_and(|object| object.leader != id || object.name.is_some());
        let stage = if waits_its_turn {
            Stage::Away { until: None }
        } else if self.is_powerup(pickup.item) {
            self.sound_index(POWERUP_RESPAWN_SOUND);
            Stage::Away { until: Some(self.state.now + 45_000 + (15_000.0 * self.state.random.signed()) as i32) }
        } else {
            Stage::Present
        };
        self.set_stage(id, pickup, stage);
    }

    /// Tells clients which items to load before play.
    pub(crate) fn announce_items(&self) {
        let placed = |item| {
            !self
                .state
                .objects
                .matching(|object| matches!(object.kind, Kind::Pickup(pickup) if pickup.item == item))
                .is_empty()
        };
        let carried = |kind| STARTING_WEAPONS.map(ItemKind::Weapon).contains(&kind);
        let digits =
            self.tables.numbered_items().map(|(id, item)| if placed(id) || carried(item.kind) { '1' } else { '0' });
        self.host.set_configstring(config::ITEMS, format!("0{}", digits.collect::<String>()));
    }

    pub(crate) fn run_pickup(&mut self, id: EntityId, pickup: Pickup) {
        match pickup.stage {
            Stage::Dropped { until } if until <= self.state.now => self.remove(id),
            Stage::Away { until: Some(until) } if until <= self.state.now => {
                self.set_stage(id, pickup, Stage::Away { until: None });
                self.respawn_item(id);
            }
            _ => self.toss(id, 0.5),
        }
    }

    /// Brings back an item, or another of its group.
    pub(crate) fn respawn_item(&mut self, id: EntityId) {
        let chosen = self.state.random.pick(&self.state.objects.group_of(id)).copied().unwrap_or(id);
        let Some(Kind::Pickup(pickup)) = self.state.objects.kind(chosen) else { return };
        self.set_stage(chosen, pickup, Stage::Present);
        self.attach(chosen, Event::ItemRespawn, 0);
        if self.is_powerup(pickup.item) {
            let sound = self.sound_index(POWERUP_RESPAWN_SOUND);
            self.broadcast(Event::GlobalSound, |event| event.event_parm = sound);
        }
    }

    pub(crate) fn touch_item(&mut self, id: EntityId, pickup: Pickup, player: ClientId) {
        let Some(item) = self.tables.item(pickup.item) else { return };
        let dropped = matches!(pickup.stage, Stage::Dropped { .. });
        let usual_wait = match item.kind {
            ItemKind::Weapon(_) => self.settings.weapon_respawn.float(),
            ItemKind::Armor => 25.0,
            ItemKind::Health | ItemKind::BonusHealth => 35.0,
            ItemKind::Ammo(_) => 40.0,
            ItemKind::Holdable(_) => 60.0,
            ItemKind::Powerup(_) | ItemKind::Rune(_) | ItemKind::Flag(_) | ItemKind::Objective => 120.0,
        };
        let quantity = match item.kind {
            ItemKind::Weapon(weapon) if !dropped => (pickup.quantity - self.entities[player].rounds(weapon)).max(1),
            _ => pickup.quantity,
        };
        if matches!(pickup.stage, Stage::Away { .. }) || !self.give_item(player, pickup.item, quantity) {
            return;
        }
        if self.state.clients[player].predicts_items {
            self.entities[player].add_event(Event::ItemPickup.wire(), pickup.item.0);
        } else {
            self.attach(player.entity(), Event::ItemPickup, pickup.item.0);
        }
        if self.is_powerup(pickup.item) {
            self.broadcast(Event::GlobalItemPickup, |event| event.event_parm = pickup.item.0);
        }
        if dropped {
            return self.remove(id);
        }
        let wait = pickup.wait.unwrap_or(usual_wait);
        let delay = (wait + pickup.variation * self.state.random.signed()).max(1.0);
        let until = (wait >= 0.0).then(|| self.state.now.saturating_add((delay * 1000.0) as i32));
        self.set_stage(id, pickup, Stage::Away { until });
        self.fire_targets(id, Some(player));
    }

    /// Gives a player that much of an item, and answers whether they had room for it.
    pub fn give_item(&mut self, player: ClientId, id: ItemId, quantity: i32) -> bool {
        let Some(item) = self.tables.item(id).filter(|item| item.is_wanted_by(&self.entities[player])) else {
            return false;
        };
        item.give(id, quantity, &mut self.entities[player], self.state.now);
        self.log(text!("Item: ", player.number(), " ", item.classname));
        true
    }

    /// Scatters a player's weapon and power-ups.
    pub(crate) fn drop_belongings(&mut self, player: ClientId) {
        let (body, now) = (self.entities[player], self.state.now);
        let left_of = |kind, usual: i32| match kind {
            ItemKind::Weapon(weapon) => {
                (weapon == body.held() && body.can_fire(weapon) && !STARTING_WEAPONS.contains(&weapon)).then_some(usual)
            }
            ItemKind::Powerup(powerup) => {
                body.has(powerup).then(|| ((body.powerups[powerup as usize] - now) / 1000).max(1))
            }
            _ => None,
        };
        let belongings: Vec<_> = self
            .tables
            .numbered_items()
            .filter_map(|(id, item)| Some((id, left_of(item.kind, item.quantity)?)))
            .collect();
        for (turn, (item, quantity)) in (0u8..).zip(belongings) {
            let outwards = Basis::new(Vec3::Y * (body.view_angles.y + 45.0 * f32::from(turn))).forward;
            let velocity = 150.0 * outwards + Vec3::Z * (200.0 + 50.0 * self.state.random.signed());
            let stage = Stage::Dropped { until: now + DROPPED_LIFETIME };
            let pickup = Pickup { item, quantity, wait: None, variation: 0.0, floats: false, stage };
            let Some(id) = self.create(Kind::Pickup(pickup), body.origin) else { return };
            self.shape_as_item(id, item);
            let state = &mut self.entities[id].state;
            (state.pos, state.model_index2) =
                (Trajectory::moving(TrajectoryKind::GRAVITY, body.origin, velocity, now), 1);
            self.set_stage(id, pickup, stage);
        }
    }

    fn shape_as_item(&mut self, id: EntityId, item: ItemId) {
        let entity = &mut self.entities[id];
        (entity.state.kind, entity.state.model_index, entity.shared.bounds) =
            (EntityKind::Item.wire(), item.0, ITEM_BOUNDS);
    }

    fn set_stage(&mut self, id: EntityId, pickup: Pickup, stage: Stage) {
        self.state.objects.set_kind(id, Kind::Pickup(Pickup { stage, ..pickup }));
        let (away, entity) = (matches!(stage, Stage::Away { .. }), &mut self.entities[id]);
        entity.state.set_entity_flags(EntityFlags::NO_DRAW, away);
        entity.shared.server_flags.set(ServerFlags::NO_CLIENT, away);
        entity.shared.contents.set(Contents::TRIGGER, !away);
        self.entities.link(id);
    }

    fn is_powerup(&self, item: ItemId) -> bool {
        self.tables.item(item).is_some_and(|item| matches!(item.kind, ItemKind::Powerup(_)))
    }
}
