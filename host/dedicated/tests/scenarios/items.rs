//! Taking, using, dropping and respawning each item.

use glam::Vec3;
use temblor_abi::{Buttons, Contents, PlayerState};
use temblor_rules::wire::{EntityKind, Event, Persistent, Powerup, Stat};
use temblor_rules::{ItemId, Player, Tables, WeaponId};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, Rig};

fn lying_about(rig: &Rig) -> Vec<&'static str> {
    let tables = Tables::default();
    rig.seen(EntityKind::Item).iter().map(|item| tables.item(ItemId(item.model_index)).unwrap().classname).collect()
}

/// Ann, at 100 health, takes an item once it is there. This answers with her state then, and with the seconds until it is back.
fn take(entity: &str) -> (PlayerState, i32, i32) {
    let mut rig = Rig::new(&Arena::new().with(&format!("{entity} origin=0,0,24")), "", 1);
    rig.until(60_000, |rig| !lying_about(rig).is_empty());
    rig.send(ANN, "give health; setviewpos 0 0 24 0");
    let (taken, now) = (rig.player(ANN), rig.now() - 50);
    assert_eq!(rig.puppets[ANN].saw(Event::ItemPickup).len(), 1, "{entity}");
    rig.assert_logged(&[&format!("Item: 0 {}", entity.split(' ').next().unwrap())]);
    rig.put(ANN, [500, 0], 0);
    (taken, now, (100 + rig.until(121_000, |rig| !lying_about(rig).is_empty())) / 1000)
}

#[test]
fn weapons_and_ammunition_give_their_rounds() {
    for (number, weapon, rounds, ammunition, more) in [
        (2, "machinegun", 101, "bullets", 150),
        (3, "shotgun", 10, "shells", 10),
        (4, "grenadelauncher", 10, "grenades", 5),
        (5, "rocketlauncher", 10, "rockets", 5),
        (6, "lightning", 100, "lightning", 60),
        (7, "railgun", 10, "slugs", 10),
        (8, "plasmagun", 50, "cells", 30),
        (9, "bfg", 20, "bfg", 15),
        (11, "nailgun", 10, "nails", 20),
        (12, "prox_launcher", 5, "mines", 10),
        (13, "chaingun", 80, "belt", 100),
    ] {
        let id = WeaponId::from_wire(number);
        let (player, _, respawn) = take(&format!("weapon_{weapon}"));
        assert_eq!((player.owns(id), player.rounds(id), respawn), (true, rounds, 5), "{weapon}");
        let (player, _, respawn) = take(&format!("ammo_{ammunition}"));
        assert_eq!((player.rounds(id), respawn), (more, 40), "{ammunition}");
    }
    for (id, weapon) in [(WeaponId::GAUNTLET, "weapon_gauntlet"), (WeaponId::HOOK, "weapon_grapplinghook")] {
        let (player, ..) = take(weapon);
        assert_eq!((player.owns(id), player.rounds(id)), (true, -1));
    }
}

#[test]
fn armour_and_bonus_health_give_their_points() {
    for (item, stat, amount, seconds) in [
        ("item_armor_shard", Stat::Armor, 5, 25),
        ("item_armor_combat", Stat::Armor, 50, 25),
        ("item_armor_body count=7", Stat::Armor, 100, 25),
        ("item_health_small", Stat::Health, 105, 35),
        ("item_health_mega", Stat::Health, 200, 35),
        ("item_health_mega count=7 wait=3", Stat::Health, 107, 3),
        ("holdable_teleporter", Stat::Holdable, 26, 60),
        ("holdable_medkit", Stat::Holdable, 27, 60),
        ("holdable_kamikaze", Stat::Holdable, 36, 60),
        ("holdable_portal", Stat::Holdable, 37, 60),
        ("holdable_invulnerability", Stat::Holdable, 38, 60),
    ] {
        let (player, _, respawn) = take(item);
        assert_eq!((player.stat(stat), respawn), (amount, seconds), "{item}");
    }
}

#[test]
fn plain_health_stops_at_the_maximum_and_a_medkit_goes_beyond() {
    let arena = Arena::new().with("item_health origin=0,0,24").with("item_health_large origin=200,0,24");
    let mut rig = Rig::new(&arena.with_box("trigger_hurt dmg=60 spawnflags=16", [400, -8, 0], [408, 8, 64]), "", 1);
    rig.send(ANN, "give health; give medkit");
    let health = [0, 400, 0, 200].map(|x| {
        rig.put(ANN, [x, 0], 0);
        rig.condition(ANN)[0]
    });
    assert_eq!(health, [100, 40, 65, 100]);
    rig.tap(ANN, Buttons::USE_HOLDABLE);
    assert_eq!((rig.condition(ANN)[0], rig.player(ANN).stat(Stat::Holdable)), (125, 0));
    rig.wait(10_000);
    assert_eq!((rig.condition(ANN)[0], lying_about(&rig).len()), (115, 0));
    rig.wait(25_000);
    assert_eq!(lying_about(&rig).len(), 2);
}

#[test]
fn power_ups_come_late_and_last_their_seconds() {
    for (item, powerup, seconds) in [
        ("item_quad", Powerup::Quad, 30),
        ("item_enviro", Powerup::BattleSuit, 30),
        ("item_haste", Powerup::Haste, 30),
        ("item_invis", Powerup::Invisibility, 30),
        ("item_regen", Powerup::Regeneration, 30),
        ("item_flight", Powerup::Flight, 60),
    ] {
        let (player, now, respawn) = take(item);
        assert!((30_000..=60_000).contains(&now), "{item} came at {now}");
        assert_eq!((player.powerups[powerup as usize], respawn), (now / 1000 * 1000 + seconds * 1000, 120), "{item}");
    }
}

#[test]
fn haste_regeneration_and_flight_work_until_they_run_out() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.send(ANN, "give health; give item_haste; give item_regen; give item_flight");
    rig.puppets[ANN].input.up = 127;
    rig.wait(4000);
    assert!(rig.player(ANN).origin.z > 500.0);
    assert_eq!((rig.player(ANN).speed, rig.condition(ANN)[0]), (416, 120));
    rig.puppets[ANN].input.up = 0;
    rig.wait(27_000);
    assert_eq!((rig.player(ANN).speed, rig.player(ANN).has(Powerup::Regeneration)), (320, false));
}

#[test]
fn the_dead_drop_their_weapon_and_power_ups_for_thirty_seconds() {
    let mut rig = Rig::new(&Arena::new(), "", 2);
    rig.arm(BOB, WeaponId::PLASMA_GUN);
    rig.send(BOB, "setviewpos 0 0 24 0; give item_quad; kill");
    rig.wait(2000);
    assert_eq!(lying_about(&rig), ["weapon_plasmagun", "item_quad"]);
    let [gun, quad] = [0, 1].map(|index| rig.seen(EntityKind::Item)[index]);
    assert!(gun.pos.base.x > 100.0 && gun.model_index2 == 1 && (quad.pos.base.x - quad.pos.base.y).abs() < 1.0);
    rig.put(ANN, [quad.pos.base.x as i32, quad.pos.base.y as i32], 0);
    assert!((28_000..=30_000).contains(&(rig.player(ANN).powerups[Powerup::Quad as usize] - rig.now())));
    assert_eq!(rig.until(30_000, |rig| lying_about(rig).is_empty()), 27_900);
}

#[test]
fn nothing_is_dropped_in_a_pit() {
    let mut rig = Rig::new(&Arena::new().filled(Contents::NO_DROP, [50, -500, 0], [500, 500, 100]), "", 2);
    for x in [100, 0] {
        rig.send(BOB, &format!("setviewpos {x} 0 24 0; give item_quad; kill"));
        assert_eq!(lying_about(&rig).len(), usize::from(x == 0));
        rig.revive(BOB);
        assert!(lying_about(&rig).is_empty());
    }
}

#[test]
fn one_of_a_group_is_there_at_a_time_and_a_named_item_waits_to_be_used() {
    let arena = Arena::new()
        .with("weapon_railgun team=a origin=0,0,24")
        .with("weapon_bfg team=a origin=0,0,24")
        .with("item_armor_body targetname=prize spawnflags=1 origin=300,0,200")
        .with_switch(0, "prize");
    let mut rig = Rig::new(&arena, "", 1);
    assert_eq!(lying_about(&rig), ["weapon_railgun"]);
    rig.put(ANN, [0, 0], 0);
    rig.wait(59_000);
    assert_eq!(rig.log().matches("Item: 0 weapon_").count(), 12);
    assert!(rig.player(ANN).owns(WeaponId::BFG));
    rig.put(ANN, [0, 500], 0);
    assert_eq!(rig.seen(EntityKind::Item).last().unwrap().pos.base, Vec3::new(300.0, 0.0, 200.0));
}

#[test]
fn an_enemy_who_faces_a_power_up_is_denied_it() {
    let mut rig = Rig::new(&Arena::new().with("item_quad origin=0,0,24"), "", 2);
    rig.put(BOB, [150, 0], 180);
    rig.put(ANN, [0, 0], 0);
    rig.until(60_000, |rig| rig.player(ANN).has(Powerup::Quad));
    assert_eq!((rig.count(BOB, Persistent::PlayerEvents), rig.puppets[BOB].saw(Event::GlobalItemPickup).len()), (1, 1));
}

#[test]
fn runes_last_until_death_and_then_go_back() {
    let runes = ["item_scout", "item_guard", "item_ammoregen", "item_doubler"];
    let arena =
        (0..).zip(runes).fold(Arena::new(), |arena, (n, rune)| arena.with(&format!("{rune} origin={},0,24", 200 * n)));
    assert!(lying_about(&Rig::new(&arena, "", 1)).is_empty());
    let mut rig = Rig::new(&arena, "g_runes=1", 1);
    let [scout, guard, regenerator, doubler] = [0, 200, 400, 600].map(|x| {
        rig.send(ANN, "give item_armor_combat");
        rig.put(ANN, [x, 0], 0);
        rig.put(ANN, [(x + 200) % 800, 0], 0);
        rig.wait(3500);
        let player = rig.player(ANN);
        assert_eq!(lying_about(&rig).len(), 3);
        rig.send(ANN, "kill");
        rig.revive(ANN);
        assert_eq!(lying_about(&rig), runes);
        player
    });
    assert_eq!((scout.speed, scout.stat(Stat::Armor)), (480, 0));
    assert_eq!([Stat::MaxHealth, Stat::Health, Stat::Armor].map(|stat| guard.stat(stat)), [200; 3]);
    assert_eq!([WeaponId::ROCKET_LAUNCHER, WeaponId::MACHINEGUN].map(|weapon| regenerator.rounds(weapon)), [2, 100]);
    assert!(doubler.has(Powerup::Doubler));
}

#[test]
fn the_teleporter_and_the_portal_carry_their_user() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.send(ANN, "give holdable_teleporter; setviewpos 0 0 24 0");
    rig.tap(ANN, Buttons::USE_HOLDABLE);
    assert_eq!(rig.player(ANN).origin.y, -3000.0);

    rig.send(ANN, "give holdable_portal");
    for x in [0, 1000] {
        rig.put(ANN, [x, 0], 90);
        rig.tap(ANN, Buttons::USE_HOLDABLE);
    }
    assert_eq!(rig.until(2000, |rig| rig.player(ANN).origin.x < 1.0), 950);
    assert_eq!(rig.player(ANN).stat(Stat::Holdable), 0);
}

#[test]
fn a_shield_holds_for_ten_seconds_and_sends_shots_back() {
    let mut rig = Rig::new(&Arena::new(), "", 2);
    rig.arm(ANN, WeaponId::RAILGUN);
    // Ann's eyes are level with the middle of Bob's sphere.
    rig.send(BOB, "give health; give holdable_invulnerability; give item_flight; setviewpos 300 0 49 0");
    rig.tap(BOB, Buttons::USE_HOLDABLE);
    rig.send(ANN, "give health; setviewpos 0 0 23.25 0");
    rig.tap(ANN, Buttons::ATTACK);
    assert_eq!([ANN, BOB].map(|who| rig.condition(who)[0]), [50, 100]);
    assert_eq!(rig.puppets[ANN].saw(Event::InvulnerabilityImpact).len(), 1);
    assert_eq!(rig.until(11_000, |rig| !rig.player(BOB).has(Powerup::Invulnerability)), 9800);
}

#[test]
fn a_kamikaze_kills_near_by_and_shakes_far_off() {
    let mut rig = Rig::new(&Arena::new(), "", 4);
    for (who, x) in [0, 500, 1200, 1500].into_iter().enumerate() {
        rig.send(who, &format!("give health; give holdable_kamikaze; setviewpos {x} 0 24 0"));
    }
    rig.tap(ANN, Buttons::USE_HOLDABLE);
    rig.wait(2500);
    assert_eq!([0, 1, 2, 3].map(|who| rig.condition(who)[0].max(0)), [0, 0, 75, 100]);
    rig.assert_logged(&["Ann killed Ann by MOD_KAMIKAZE", "Ann killed Bob by MOD_KAMIKAZE"]);
    // Bob has burst, and his own is lost with him.
    rig.wait(6000);
    assert_eq!(rig.puppets[ANN].saw(Event::Kamikaze).len(), 1);
}

#[test]
fn a_kamikaze_on_a_corpse_goes_off_after_five_seconds() {
    let mut rig = Rig::new(&Arena::new(), "", 2);
    rig.send(BOB, "give holdable_kamikaze; setviewpos 0 0 24 0");
    rig.frag(ANN, BOB);
    let died_at = rig.now() - 50;
    rig.revive(BOB);
    rig.until(5000, |rig| !rig.puppets[ANN].saw(Event::Kamikaze).is_empty());
    assert_eq!(rig.now() - died_at, 5000);
}
