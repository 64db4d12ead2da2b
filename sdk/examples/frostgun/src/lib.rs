//! The frost gun, whose bolts slow whoever they hit. This is what its game and its cgame share.

use temblor_module::abi::EntityState;
use temblor_rules::wire::MeansOfDeath;
use temblor_rules::{Attack, Flight, Item, ItemKind, Missile, Tables, Weapon, WeaponId};

/// One of the two slots that are free for mods.
pub const FROST_GUN: WeaponId = WeaponId::from_wire(14);

/// The wire has no spare cause of death, so this stands for a bolt.
pub const MEANS: MeansOfDeath = MeansOfDeath::Nail;

/// The stock weapons and items, and one more of each. The nailgun goes, since the obituaries are now this one's.
pub fn tables() -> Tables {
    let mut tables = Tables::default();
    let bolt = Missile { speed: 1400.0, flight: Flight::Straight, fuse: 5000, splash: None };
    tables.weapons[WeaponId::NAILGUN.index()] = None;
    tables.weapons[FROST_GUN.index()] =
        Some(Weapon { refire: 400, damage: 25, means: MEANS, attack: Some(Attack::Missile(bolt)) });
    tables.items.push(Item {
        classname: "weapon_frostgun",
        name: "Frost Gun",
        kind: ItemKind::Weapon(FROST_GUN),
        quantity: 20,
        models: &["weapons2/plasma/plasma"],
        icon: "iconw_plasma",
        sound: "misc/w_pkup",
    });
    tables
}

/// The server says so in a field that the stock game leaves alone.
pub fn is_chilled(player: &EntityState) -> bool {
    player.generic1 != 0
}
