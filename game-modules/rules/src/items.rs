//! The item table.

use crate::wire::{Holdable, Powerup, Team};
use crate::{Tables, WeaponId};

/// An item's number on the wire: its place in [`Tables::items`], from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ItemId(pub i32);

/// Something to pick up.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// What maps call it.
    pub classname: &'static str,
    /// What players call it.
    pub name: &'static str,
    /// What it gives.
    pub kind: ItemKind,
    /// Points, rounds or seconds.
    pub quantity: i32,
    /// Under `models/`, without `.md3`: its body, and any shell or ring around that.
    pub models: &'static [&'static str],
    /// Under `icons/`.
    pub icon: &'static str,
    /// Under `sound/`, without `.wav`; empty for none.
    pub sound: &'static str,
}

/// What an [`Item`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// A weapon, with some rounds.
    Weapon(WeaponId),
    /// Rounds for a weapon.
    Ammo(WeaponId),
    /// Armour, up to twice the maximum health.
    Armor,
    /// Health, up to the maximum.
    Health,
    /// Health, up to twice the maximum.
    BonusHealth,
    /// A power for some seconds.
    Powerup(Powerup),
    /// Something to use later.
    Holdable(Holdable),
    /// A power that lasts until death.
    Rune(Powerup),
    /// Red's or blue's flag.
    Flag(Team),
    /// The neutral flag, a skull or a point of another team game.
    Objective,
}

impl Tables {
    /// The item with this number.
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.get(usize::try_from(id.0).ok()?.checked_sub(1)?)
    }

    /// Every item with its number.
    pub fn numbered_items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        (1..).map(ItemId).zip(&self.items)
    }

    /// The first item of a kind.
    pub fn item_of_kind(&self, kind: ItemKind) -> Option<(ItemId, &Item)> {
        self.numbered_items().find(|(_, item)| item.kind == kind)
    }

    /// Whether the stock game gives this kind its effect. It leaves the others out of a level.
    pub fn is_in_play(&self, kind: ItemKind) -> bool {
        match kind {
            ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) => self.attack(weapon).is_some(),
            _ => kind != ItemKind::Objective,
        }
    }
}

#[rustfmt::skip]
pub(crate) fn stock() -> Vec<Item> {
    use ItemKind::{Ammo, Armor, BonusHealth, Flag, Health, Objective, Rune, Weapon};
    use {Holdable as H, Powerup as P, WeaponId as W};
    let (power, hold) = (ItemKind::Powerup, ItemKind::Holdable);
    let item = |classname, name, kind, quantity, models, icon, sound| Item { classname, name, kind, quantity, models, icon, sound };
    vec![
        // classname, name, kind, quantity,
        //     models, icon, sound
        item("item_armor_shard", "Armor Shard", Armor, 5,
            &["powerups/armor/shard"], "iconr_shard", "misc/ar1_pkup"),
        item("item_armor_combat", "Armor", Armor, 50,
            &["powerups/armor/armor_yel"], "iconr_yellow", "misc/ar2_pkup"),
        item("item_armor_body", "Heavy Armor", Armor, 100,
            &["powerups/armor/armor_red"], "iconr_red", "misc/ar2_pkup"),
        item("item_health_small", "5 Health", BonusHealth, 5,
            &["powerups/health/small_cross", "powerups/health/small_sphere"], "iconh_green", "items/s_health"),
        item("item_health", "25 Health", Health, 25,
            &["powerups/health/medium_cross", "powerups/health/medium_sphere"], "iconh_yellow", "items/n_health"),
        item("item_health_large", "50 Health", Health, 50,
            &["powerups/health/large_cross", "powerups/health/large_sphere"], "iconh_red", "items/l_health"),
        item("item_health_mega", "Mega Health", BonusHealth, 100,
            &["powerups/health/mega_cross", "powerups/health/mega_sphere"], "iconh_mega", "items/m_health"),
        item("weapon_gauntlet", "Gauntlet", Weapon(W::GAUNTLET), 0,
            &["weapons2/gauntlet/gauntlet"], "iconw_gauntlet", "misc/w_pkup"),
        item("weapon_shotgun", "Shotgun", Weapon(W::SHOTGUN), 10,
            &["weapons2/shotgun/shotgun"], "iconw_shotgun", "misc/w_pkup"),
        item("weapon_machinegun", "Machinegun", Weapon(W::MACHINEGUN), 40,
            &["weapons2/machinegun/machinegun"], "iconw_machinegun", "misc/w_pkup"),
        item("weapon_grenadelauncher", "Grenade Launcher", Weapon(W::GRENADE_LAUNCHER), 10,
            &["weapons2/grenadel/grenadel"], "iconw_grenade", "misc/w_pkup"),
        item("weapon_rocketlauncher", "Rocket Launcher", Weapon(W::ROCKET_LAUNCHER), 10,
            &["weapons2/rocketl/rocketl"], "iconw_rocket", "misc/w_pkup"),
        item("weapon_lightning", "Lightning Gun", Weapon(W::LIGHTNING), 100,
            &["weapons2/lightning/lightning"], "iconw_lightning", "misc/w_pkup"),
        item("weapon_railgun", "Railgun", Weapon(W::RAILGUN), 10,
            &["weapons2/railgun/railgun"], "iconw_railgun", "misc/w_pkup"),
        item("weapon_plasmagun", "Plasma Gun", Weapon(W::PLASMA_GUN), 50,
            &["weapons2/plasma/plasma"], "iconw_plasma", "misc/w_pkup"),
        item("weapon_bfg", "BFG10K", Weapon(W::BFG), 20,
            &["weapons2/bfg/bfg"], "iconw_bfg", "misc/w_pkup"),
        item("weapon_grapplinghook", "Grappling Hook", Weapon(W::HOOK), 0,
            &["weapons2/grapple/grapple"], "iconw_grapple", "misc/w_pkup"),
        item("ammo_shells", "Shells", Ammo(W::SHOTGUN), 10,
            &["powerups/ammo/shotgunam"], "icona_shotgun", "misc/am_pkup"),
        item("ammo_bullets", "Bullets", Ammo(W::MACHINEGUN), 50,
            &["powerups/ammo/machinegunam"], "icona_machinegun", "misc/am_pkup"),
        item("ammo_grenades", "Grenades", Ammo(W::GRENADE_LAUNCHER), 5,
            &["powerups/ammo/grenadeam"], "icona_grenade", "misc/am_pkup"),
        item("ammo_cells", "Cells", Ammo(W::PLASMA_GUN), 30,
            &["powerups/ammo/plasmaam"], "icona_plasma", "misc/am_pkup"),
        item("ammo_lightning", "Lightning", Ammo(W::LIGHTNING), 60,
            &["powerups/ammo/lightningam"], "icona_lightning", "misc/am_pkup"),
        item("ammo_rockets", "Rockets", Ammo(W::ROCKET_LAUNCHER), 5,
            &["powerups/ammo/rocketam"], "icona_rocket", "misc/am_pkup"),
        item("ammo_slugs", "Slugs", Ammo(W::RAILGUN), 10,
            &["powerups/ammo/railgunam"], "icona_railgun", "misc/am_pkup"),
        item("ammo_bfg", "Bfg Ammo", Ammo(W::BFG), 15,
            &["powerups/ammo/bfgam"], "icona_bfg", "misc/am_pkup"),
        item("holdable_teleporter", "Personal Teleporter", hold(H::Teleporter), 60,
            &["powerups/holdable/teleporter"], "teleporter", "items/holdable"),
        item("holdable_medkit", "Medkit", hold(H::Medkit), 60,
            &["powerups/holdable/medkit"], "medkit", "items/holdable"),
        item("item_quad", "Quad Damage", power(P::Quad), 30,
            &["powerups/instant/quad", "powerups/instant/quad_ring"], "quad", "items/quaddamage"),
        item("item_enviro", "Battle Suit", power(P::BattleSuit), 30,
            &["powerups/instant/enviro", "powerups/instant/enviro_ring"], "envirosuit", "items/protect"),
        item("item_haste", "Speed", power(P::Haste), 30,
            &["powerups/instant/haste", "powerups/instant/haste_ring"], "haste", "items/haste"),
        item("item_invis", "Invisibility", power(P::Invisibility), 30,
            &["powerups/instant/invis"], "invis", "items/invisibility"),
        item("item_regen", "Regeneration", power(P::Regeneration), 30,
            &["powerups/instant/regen", "powerups/instant/regen_ring"], "regen", "items/regeneration"),
        item("item_flight", "Flight", power(P::Flight), 60,
            &["powerups/instant/flight", "powerups/instant/flight_ring"], "flight", "items/flight"),
        item("team_CTF_redflag", "Red Flag", Flag(Team::Red), 0,
            &["flags/r_flag"], "iconf_red1", ""),
        item("team_CTF_blueflag", "Blue Flag", Flag(Team::Blue), 0,
            &["flags/b_flag"], "iconf_blu1", ""),
        item("holdable_kamikaze", "Kamikaze", hold(H::Kamikaze), 60,
            &["powerups/kamikazi"], "kamikaze", "items/holdable"),
        item("holdable_portal", "Portal", hold(H::Portal), 60,
            &["powerups/holdable/porter"], "portal", "items/holdable"),
        item("holdable_invulnerability", "Invulnerability", hold(H::Invulnerability), 60,
            &["powerups/holdable/invulnerability"], "invulnerability", "items/holdable"),
        item("ammo_nails", "Nails", Ammo(W::NAILGUN), 20,
            &["powerups/ammo/nailgunam"], "icona_nailgun", "misc/am_pkup"),
        item("ammo_mines", "Proximity Mines", Ammo(W::MINE_LAUNCHER), 10,
            &["powerups/ammo/proxmineam"], "icona_proxlauncher", "misc/am_pkup"),
        item("ammo_belt", "Chaingun Belt", Ammo(W::CHAINGUN), 100,
            &["powerups/ammo/chaingunam"], "icona_chaingun", "misc/am_pkup"),
        item("item_scout", "Scout", Rune(P::Scout), 30,
            &["powerups/scout"], "scout", "items/scout"),
        item("item_guard", "Guard", Rune(P::Guard), 30,
            &["powerups/guard"], "guard", "items/guard"),
        item("item_doubler", "Doubler", Rune(P::Doubler), 30,
            &["powerups/doubler"], "doubler", "items/doubler"),
        item("item_ammoregen", "Ammo Regen", Rune(P::AmmoRegeneration), 30,
            &["powerups/ammo"], "ammo_regen", "items/ammoregen"),
        item("team_CTF_neutralflag", "Neutral Flag", Objective, 0,
            &["flags/n_flag"], "iconf_neutral1", ""),
        item("item_redcube", "Red Cube", Objective, 0,
            &["powerups/orb/r_orb"], "iconh_rorb", "misc/am_pkup"),
        item("item_bluecube", "Blue Cube", Objective, 0,
            &["powerups/orb/b_orb"], "iconh_borb", "misc/am_pkup"),
        item("weapon_nailgun", "Nailgun", Weapon(W::NAILGUN), 10,
            &["weapons/nailgun/nailgun"], "iconw_nailgun", "misc/w_pkup"),
        item("weapon_prox_launcher", "Prox Launcher", Weapon(W::MINE_LAUNCHER), 5,
            &["weapons/proxmine/proxmine"], "iconw_proxlauncher", "misc/w_pkup"),
        item("weapon_chaingun", "Chaingun", Weapon(W::CHAINGUN), 80,
            &["weapons/vulcan/vulcan"], "iconw_chaingun", "misc/w_pkup"),
        item("team_DD_pointAblue", "Point A (Blue)", Objective, 0,
            &["dpoints/a_blue"], "icona_blue", ""),
        item("team_DD_pointBblue", "Point B (Blue)", Objective, 0,
            &["dpoints/b_blue"], "iconb_blue", ""),
        item("team_DD_pointAred", "Point A (Red)", Objective, 0,
            &["dpoints/a_red"], "icona_red", ""),
        item("team_DD_pointBred", "Point B (Red)", Objective, 0,
            &["dpoints/b_red"], "iconb_red", ""),
        item("team_DD_pointAwhite", "Point A (White)", Objective, 0,
            &["dpoints/a_white"], "icona_white", ""),
        item("team_DD_pointBwhite", "Point B (White)", Objective, 0,
            &["dpoints/b_white"], "iconb_white", ""),
        item("team_dom_pointWhite", "Neutral domination point", Objective, 0,
            &["flags/n_flag"], "iconf_neutral1", ""),
        item("team_dom_pointRed", "Red domination point", Objective, 0,
            &["flags/r_flag"], "iconf_red1", ""),
        item("team_dom_pointBlue", "Blue domination point", Objective, 0,
            &["flags/b_flag"], "iconf_blu1", ""),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_openarenas() {
        let tables = Tables::default();
        let classnames = [0, 1, 12, 28, 51, 60, 61].map(|id| tables.item(ItemId(id)).map_or("", |item| item.classname));
        let expected =
            ["", "item_armor_shard", "weapon_rocketlauncher", "item_quad", "weapon_chaingun", "team_dom_pointBlue", ""];
        assert_eq!(classnames, expected);
    }
}
