//! OpenArena's own maps.

use std::collections::BTreeSet;

use temblor_rules::Player;
use temblor_rules::wire::{GameType, config};

use crate::listed::listed_modes;
use crate::rig::{ANN, BOB, Rig};

/// What OpenArena's own game skips too.
const UNKNOWN_TO_OPENARENA: [&str; 12] = [
    "ammo_chaingun",
    "ammo_nailgun",
    "ammo_proxmine",
    "event_lightning",
    "func_illusionary",
    "info_intermission",
    "info_location",
    "info_teleport_destination",
    "item_kamikaze",
    "trigger_changelevel",
    "trigger_relay",
    "weapon_proxmine",
];

#[test]
fn every_map_spawns_in_each_mode_that_it_lists() {
    let (mut rig, listed, maps) = (Rig::idle(), listed_modes(), temblor_fixtures::map_names());
    let (mut unknown, mut levels) = (BTreeSet::new(), 0);
    rig.admin("set g_teamAutoJoin 1; set g_runes 1; set g_log \"\"; map oa_dm1");
    ["\\name\\Ann", "\\name\\Bob"].into_iter().for_each(|userinfo| rig.join(userinfo));
    for map in &maps {
        let modes = listed.get(map).filter(|modes| !modes.is_empty()).cloned().unwrap_or([GameType::FreeForAll].into());
        for mode in modes {
            rig.admin(&format!("clear; g_gametype {}; map {map}", mode.wire()));
            rig.wait(1000);
            let level = format!("{map} in {mode:?}");
            assert_eq!([rig.cvar("mapname"), rig.cvar("g_gametype")], [map.clone(), mode.wire().to_string()]);
            for line in rig.console().iter().filter(|line| line.contains(".bsp: ")) {
                // Any other complaint, such as a missing flag, fails here.
                let (_, classes) =
                    line.split_once("skipped unknown classes: ").unwrap_or_else(|| panic!("{level}: {line}"));
                unknown.extend(classes.split(' ').map(String::from));
            }
            for player in [ANN, BOB].map(|who| rig.player(who)) {
                assert!(
                    player.is_alive() && player.weapon > 0 && player.team().side().is_some() == mode.has_teams(),
                    "{level}"
                );
            }
            let items = rig.configstring(config::ITEMS);
            assert_eq!(&items[34..36] == "11", mode == GameType::CaptureTheFlag, "{level}");
            assert_eq!(
                items[1..8].contains('1') || items[18..26].contains('1'),
                mode != GameType::Elimination,
                "{level}"
            );
            levels += 1;
        }
    }
    println!("{levels} levels");
    assert!(maps.len() >= 85 && levels > 2 * maps.len(), "{levels} levels of {} maps", maps.len());
    assert_eq!(Vec::from_iter(unknown), UNKNOWN_TO_OPENARENA);
}
