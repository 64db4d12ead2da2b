//! Items in the level: placing, taking and respawning them.

mod dropping;
mod holdables;
mod kamikaze;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Bounds, ClientId, Contents, EntityId, ServerFlags};
use temblor_module::text::text;
use temblor_rules::wire::{EntityFlags, EntityKind, Event, Persistent, PlayerEvents, config};
use temblor_rules::{Entity, ITEM_BOUNDS, ItemId, ItemKind, Player};

use crate::map::{Target, milliseconds};
use crate::objects::Kind;
use crate::{Contact, Game, Keys, Mod, Physics};
pub(crate) use dropping::Loss;
pub(crate) use holdables::Gate;
pub(crate) use kamikaze::Blast;

const POWERUP_RESPAWN_SOUND: &str = "sound/items/poweruprespawn.wav";
/// The share of its speed that an item keeps at a bounce.
const BOUNCE: f32 = 0.5;
/// An enemy this near a power-up, and facing it, is denied it.
const DENIAL_RANGE: f32 = 192.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pickup {
    pub item: ItemId,
    pub quantity: i32,
    /// Seconds until it is back, in place of the usual; negative for never.
    wait: Option<f32>,
    /// Seconds by which that varies.
    variation: f32,
    floats: bool,
    /// Where the map puts it.
    home: Vec3,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Present,
    Dropped { until: i32 },
    Away { until: Option<i32> },
}

impl Pickup {
    pub(crate) fn is_dropped(&self) -> bool {
        matches!(self.stage, Stage::Dropped { .. })
    }
}

impl<M: Mod> Game<M> {
    /// What kind of item an entity is, if it is one.
    pub fn item_kind(&self, id: EntityId) -> Option<ItemKind> {
        self.kind_of(self.pickup(id)?.item)
    }

    /// The map's own items of a kind, whether or not they are there to be taken.
    pub fn placed_items(&self, kind: ItemKind) -> Vec<EntityId> {
        self.pickups(|pickup| !pickup.is_dropped() && self.kind_of(pickup.item) == Some(kind))
    }

    /// Those of a kind that players have dropped.
    pub fn dropped_items(&self, kind: ItemKind) -> Vec<EntityId> {
        self.pickups(|pickup| pickup.is_dropped() && self.kind_of(pickup.item) == Some(kind))
    }

    /// Whether an item is there to be taken.
    pub fn is_item_present(&self, id: EntityId) -> bool {
        self.pickup(id).is_some_and(|pickup| !matches!(pickup.stage, Stage::Away { .. }))
    }

    pub(crate) fn pickups(&self, wanted: impl Fn(&Pickup) -> bool) -> Vec<EntityId> {
        self.state.objects.matching(|object| matches!(&object.kind, Kind::Pickup(pickup) if wanted(pickup)))
    }

    pub(crate) fn pickup(&self, id: EntityId) -> Option<Pickup> {
        match self.state.objects.kind(id)? {
            Kind::Pickup(pickup) => Some(pickup),
            _ => None,
        }
    }

    fn kind_of(&self, item: ItemId) -> Option<ItemKind> {
        self.tables.item(item).map(|item| item.kind)
    }

    pub(crate) fn spawn_item(&mut self, id: EntityId, item: ItemId, keys: &Keys) -> Option<Kind> {
        let row = self.tables.item(item).filter(|row| self.tables.is_in_play(row.kind))?;
        self.state.map_has_flags |= matches!(row.kind, ItemKind::Flag(_));
        let is_wanted = match row.kind {
            ItemKind::Flag(_) => self.terms.flags,
            ItemKind::Rune(_) => self.terms.pickups && self.settings.runes.is_on(),
            _ => self.terms.pickups,
        };
        if !is_wanted {
            return None;
        }
        let count = Some(keys.int("count", 0)).filter(|&count| count != 0 && row.kind != ItemKind::Armor);
        let quantity = count.unwrap_or(row.quantity).max(0);
        if matches!(row.kind, ItemKind::Rune(_)) {
            self.entities[id].state.generic1 = keys.int("spawnflags", 0) & 255;
        }
        self.shape_as_item(id, item);
        let wait = Some(keys.float("wait", 0.0)).filter(|&wait| wait != 0.0);
        let (variation, floats, home) = (keys.float("random", 0.0), keys.flag(1), self.entities[id].shared.origin);
        Some(Kind::Pickup(Pickup { item, quantity, wait, variation, floats, home, stage: Stage::Present }))
    }

    /// Lets an item of the map fall to the floor, now that the movers are in place, and decides when it first appears.
    pub(crate) fn settle_item(&mut self, id: EntityId, mut pickup: Pickup) {
        let mut ground = EntityId::WORLD;
        if !pickup.floats {
            let floor =
                self.entities.trace(pickup.home, pickup.home - Vec3::Z * 4096.0, ITEM_BOUNDS, id, Contents::SOLID);
            if floor.start_solid.get() {
                return self.remove(id);
            }
            (pickup.home, ground) = (floor.end, floor.entity);
        }
        self.set_physics(id, Physics::Bounce(BOUNCE), Vec3::ZERO);
        self.rest_at(id, pickup.home);
        self.entities[id].state.ground_entity = ground;
        let waits_its_turn =
            self.state.objects.get(id).is_some_and(|object| object.leader != id || object.name.is_some());
        let stage = if waits_its_turn {
            Stage::Away { until: None }
        } else if matches!(self.kind_of(pickup.item), Some(ItemKind::Powerup(_))) {
            self.sound_index(POWERUP_RESPAWN_SOUND);
            Stage::Away { until: Some(self.state.now + 45_000 + (15_000.0 * self.state.random.signed()) as i32) }
        } else {
            Stage::Present
        };
        self.set_stage(id, pickup, stage);
    }

    /// Tells clients which items to load before play.
    pub(crate) fn announce_items(&self) {
        let is_fired = |wanted| {
            let shoots = |kind| matches!(kind, Kind::Target(Target::Shooter { weapon, .. }) if weapon == wanted);
            self.terms.loadout.has(wanted) || !self.state.objects.matching(|object| shoots(object.kind)).is_empty()
        };
        let is_used = |id, kind| {
            matches!(kind, ItemKind::Weapon(weapon) if is_fired(weapon))
                || !self.pickups(|one| one.item == id).is_empty()
        };
        let digits = self.tables.numbered_items().map(|(id, item)| if is_used(id, item.kind) { '1' } else { '0' });
        self.host.set_configstring(config::ITEMS, format!("0{}", digits.collect::<String>()));
    }

    pub(crate) fn run_pickup(&mut self, id: EntityId, pickup: Pickup, contact: Option<Contact>) {
        match pickup.stage {
            _ if self.has_fallen_in_pit(id, contact) => self.destroy(id),
            Stage::Dropped { until } if until <= self.state.now => self.remove(id),
            Stage::Away { until: Some(until) } if until <= self.state.now => {
                self.set_stage(id, pickup, Stage::Away { until: None });
                self.respawn_item(id);
            }
            _ => {}
        }
    }

    /// Removes what has been crushed or lost. A flag's stand cannot be spared, and goes back where the map puts it.
    pub(crate) fn destroy(&mut self, id: EntityId) {
        match self.pickup(id).filter(|pickup| !pickup.is_dropped()).zip(self.item_kind(id)) {
            Some((stand, ItemKind::Flag(_))) => {
                self.rest_at(id, stand.home);
                self.entities[id].state.ground_entity = EntityId::WORLD;
                self.entities.link(id);
            }
            _ => self.remove(id),
        }
    }

    /// Brings back an item of the map, or another of its group.
    pub fn respawn_item(&mut self, id: EntityId) {
        let chosen = self.state.random.pick(&self.state.objects.group_of(id)).copied().unwrap_or(id);
        let Some(pickup) = self.pickup(chosen) else { return };
        self.set_stage(chosen, pickup, Stage::Present);
        self.attach(chosen, Event::ItemRespawn, 0);
        if matches!(self.kind_of(pickup.item), Some(ItemKind::Powerup(_))) {
            let sound = self.sound_index(POWERUP_RESPAWN_SOUND);
            self.broadcast(Event::GlobalSound, |event| event.event_parm = sound);
        }
    }

    pub(crate) fn touch_item(&mut self, id: EntityId, pickup: Pickup, player: ClientId) {
        let Some(item) = self.tables.item(pickup.item).filter(|_| self.is_item_present(id)) else { return };
        match (item.kind, item.can_be_taken(&self.entities[id].state, &self.entities[player])) {
            (ItemKind::Flag(_), true) | (ItemKind::Objective, _) => self.mode.touch_objective(self, id, player),
            (_, true) => self.take_item(id, player),
            (_, false) => {}
        }
    }

    /// Has a player pick up an item of the level, whether or not they have room for it.
    pub fn take_item(&mut self, id: EntityId, player: ClientId) {
        let Some((pickup, kind)) = self.pickup(id).zip(self.item_kind(id)) else { return };
        let quantity = match kind {
            ItemKind::Weapon(weapon) if !pickup.is_dropped() && !self.terms.full_weapons => {
                (pickup.quantity - self.entities[player].rounds(weapon)).max(1)
            }
            _ => pickup.quantity,
        };
        self.hand_over(player, pickup.item, quantity);
        if self.state.clients[player].predicts_items {
            self.entities[player].add_event(Event::ItemPickup.wire(), pickup.item.0);
        } else {
            self.attach(player.entity(), Event::ItemPickup, pickup.item.0);
        }
        if matches!(kind, ItemKind::Powerup(_) | ItemKind::Flag(_)) {
            self.broadcast(Event::GlobalItemPickup, |event| event.event_parm = pickup.item.0);
        }
        match kind {
            ItemKind::Powerup(_) => self.deny_rivals(self.entities[id].shared.origin, player),
            ItemKind::Rune(_) => self.state.clients[player].life.rune = Some(id),
            _ => {}
        }
        if pickup.is_dropped() {
            self.remove(id);
        } else {
            let wait = self.usual_wait(&pickup);
            let delay = wait.map(|wait| (wait + pickup.variation * self.state.random.signed()).max(1.0));
            self.set_stage(id, pickup, Stage::Away { until: delay.map(|delay| self.state.now + milliseconds(delay)) });
            self.fire_targets(id, Some(player));
        }
        M::picked_up(self, player, pickup.item);
    }

    /// The seconds for which an item of the map stays away, but for its variation.
    pub(crate) fn usual_wait(&self, pickup: &Pickup) -> Option<f32> {
        let usual = self.respawn_time(self.kind_of(pickup.item)?)?;
        Some(pickup.wait.unwrap_or(usual)).filter(|&wait| wait >= 0.0)
    }

    /// In seconds. Runes and objectives come back when their holder loses them.
    fn respawn_time(&self, kind: ItemKind) -> Option<f32> {
        match kind {
            ItemKind::Weapon(_) => Some(self.terms.weapon_respawn),
            ItemKind::Armor => Some(25.0),
            ItemKind::Health | ItemKind::BonusHealth => Some(35.0),
            ItemKind::Ammo(_) => Some(40.0),
            ItemKind::Holdable(_) => Some(60.0),
            ItemKind::Powerup(_) => Some(120.0),
            ItemKind::Rune(_) | ItemKind::Flag(_) | ItemKind::Objective => None,
        }
    }

    /// Gives a player that much of an item, and answers whether they had room for it. Flags cannot be given.
    pub fn give_item(&mut self, player: ClientId, item: ItemId, quantity: i32) -> bool {
        let has_room = self.tables.item(item).is_some_and(|item| item.is_wanted_by(&self.entities[player]));
        if has_room {
            self.hand_over(player, item, quantity);
        }
        has_room
    }

    fn hand_over(&mut self, player: ClientId, id: ItemId, quantity: i32) {
        let Some(item) = self.tables.item(id) else { return };
        item.give(id, quantity, &mut self.entities[player], self.state.now);
        self.log(text!("Item: ", player.number(), " ", item.classname));
    }

    fn deny_rivals(&mut self, place: Vec3, taker: ClientId) {
        for rival in self.state.clients.embodied() {
            let (origin, facing) = (self.entities[rival].origin, Basis::new(self.entities[rival].view_angles).forward);
            if self.is_living_opponent(rival.entity(), Some(taker))
                && origin.distance(place) <= DENIAL_RANGE
                && (place - origin).normalize_or_zero().dot(facing) >= 0.4
                && self.entities.trace(origin, place, Bounds::POINT, EntityId::NONE, Contents::SOLID).fraction == 1.0
            {
                self.state.clients[rival].tally[Persistent::PlayerEvents] ^= PlayerEvents::DENIED.bits();
            }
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
}
