//! Weapons, ammunition, health, armour and power-ups, each as its nearest in the stock game.

use glam::Vec3;
use temblor_text::ByteSlice;

use super::{Entity, Rewriter};
use crate::bsp::Game;

/// From a Quake pick-up's origin to the middle of the stock box, lifted as Quake lifts it before it drops.
const FROM_CORNER: Vec3 = Vec3::new(16.0, 16.0, 21.0);
const FROM_FLOOR: Vec3 = Vec3::new(0.0, 0.0, 21.0);
const FROM_MIDDLE: Vec3 = Vec3::new(0.0, 0.0, -3.0);

/// The old class, the spawnflag that the row is for, and the new class. The first row that fits counts.
const QUAKE: [(&str, i32, &str, Vec3); 22] = [
    ("weapon_supershotgun", 0, "weapon_shotgun", FROM_FLOOR),
    ("weapon_nailgun", 0, "weapon_plasmagun", FROM_FLOOR),
    ("weapon_supernailgun", 0, "weapon_plasmagun", FROM_FLOOR),
    ("weapon_grenadelauncher", 0, "weapon_grenadelauncher", FROM_FLOOR),
    ("weapon_rocketlauncher", 0, "weapon_rocketlauncher", FROM_FLOOR),
    ("weapon_lightning", 0, "weapon_lightning", FROM_FLOOR),
    ("item_shells", 0, "ammo_shells", FROM_CORNER),
    ("item_spikes", 0, "ammo_cells", FROM_CORNER),
    ("item_cells", 0, "ammo_lightning", FROM_CORNER),
    ("item_rockets", 0, "ammo_rockets", FROM_CORNER),
    ("item_weapon", 2, "ammo_rockets", FROM_CORNER),
    ("item_weapon", 4, "ammo_cells", FROM_CORNER),
    ("item_weapon", 0, "ammo_shells", FROM_CORNER),
    ("item_health", 2, "item_health_mega", FROM_CORNER),
    ("item_health", 0, "item_health", FROM_CORNER),
    ("item_armor1", 0, "item_armor_combat", FROM_FLOOR),
    ("item_armor2", 0, "item_armor_combat", FROM_FLOOR),
    ("item_armorInv", 0, "item_armor_body", FROM_FLOOR),
    ("item_artifact_super_damage", 0, "item_quad", FROM_MIDDLE),
    ("item_artifact_envirosuit", 0, "item_enviro", FROM_MIDDLE),
    ("item_artifact_invulnerability", 0, "item_enviro", FROM_MIDDLE),
    ("item_artifact_invisibility", 0, "item_invis", FROM_MIDDLE),
];

/// The new class, and the old ones that it stands for.
const QUAKE_2: [(&str, &[&str]); 24] = [
    ("weapon_shotgun", &["weapon_shotgun", "weapon_supershotgun"]),
    ("weapon_machinegun", &["weapon_machinegun"]),
    ("weapon_lightning", &["weapon_chaingun"]),
    ("weapon_plasmagun", &["weapon_hyperblaster"]),
    ("weapon_grenadelauncher", &["weapon_grenadelauncher"]),
    ("weapon_rocketlauncher", &["weapon_rocketlauncher"]),
    ("weapon_railgun", &["weapon_railgun"]),
    ("weapon_bfg", &["weapon_bfg"]),
    ("ammo_shells", &["ammo_shells", "item_bandolier"]),
    ("ammo_bullets", &["ammo_bullets"]),
    ("ammo_cells", &["ammo_cells"]),
    ("ammo_grenades", &["ammo_grenades"]),
    ("ammo_rockets", &["ammo_rockets", "item_pack"]),
    ("ammo_slugs", &["ammo_slugs"]),
    ("item_health_small", &["item_health_small"]),
    ("item_health", &["item_health"]),
    ("item_health_large", &["item_health_large"]),
    ("item_health_mega", &["item_health_mega"]),
    ("item_armor_shard", &["item_armor_shard"]),
    ("item_armor_combat", &["item_armor_jacket", "item_armor_combat", "item_power_screen"]),
    ("item_armor_body", &["item_armor_body", "item_power_shield"]),
    ("item_quad", &["item_quad"]),
    ("item_enviro", &["item_enviro", "item_breather", "item_invulnerability"]),
    ("holdable_medkit", &["item_adrenaline", "item_ancient_head"]),
];

/// Where one kind of ammunition feeds two guns, every other box is for the second, if the map has that.
const SHARED: [(Game, &str, &str, &str); 2] = [
    (Game::Quake, "item_rockets", "weapon_grenadelauncher", "ammo_grenades"),
    (Game::Quake2, "ammo_bullets", "weapon_chaingun", "ammo_lightning"),
];

impl Rewriter<'_> {
    pub(super) fn pickup(&mut self, number: usize) -> Option<()> {
        let old = self.old[number];
        let name = old.class().to_str().ok()?;
        let (class, offset) = match self.game {
            Game::Quake => {
                QUAKE.iter().find(|row| row.0 == name && old.flags(row.1) == row.1).map(|row| (row.2, row.3))?
            }
            // Those that lie on the floor would start in it.
            _ => (QUAKE_2.iter().find(|row| row.1.contains(&name))?.0, Vec3::Z * 0.25),
        };
        let shared = SHARED.iter().find(|&&(game, ammunition, gun, _)| {
            (game, ammunition) == (self.game, name)
                && !self.of_class(gun).is_empty()
                && self.of_class(name).partition_point(|&other| other < number) % 2 == 1
        });
        let mut new = Entity::of(shared.map_or(class, |row| row.3)).with_keys(old, &["team"]).at(old.origin() + offset);

        self.aim(&mut new, old);
        self.add(new, None)
    }
}
