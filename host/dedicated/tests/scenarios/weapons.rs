//! What each weapon does, and what protects from it.

use glam::Vec3;
use temblor_abi::{Buttons, TrajectoryKind};
use temblor_rules::wire::{EntityFlags, EntityKind, Event, MoveFlags, Persistent};
use temblor_rules::{Entity, Player, WeaponId};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, CAT, Rig};

/// Ann faces Bob, who has 100 health and 100 armour. Neither of those fades.
fn duel(cvars: &str, weapon: WeaponId, distance: i32) -> Rig {
    let mut rig = Rig::new(&Arena::new().wall([-1000, -500, 0], [-900, 500, 500]), cvars, 2);
    rig.arm(ANN, weapon);
    rig.put(ANN, [0, 0], 0);
    rig.put(BOB, [distance, 0], 180);
    rig.send(BOB, "give health; give item_armor_body");
    rig
}

fn damage_of_a_shot(rig: &mut Rig) -> i32 {
    let before: i32 = rig.condition(BOB).iter().sum();
    rig.tap(ANN, Buttons::ATTACK);
    rig.wait(400);
    before - rig.condition(BOB).iter().sum::<i32>()
}

#[test]
fn each_weapon_does_its_damage() {
    for (weapon, distance, damage) in [
        (WeaponId::GAUNTLET, 50, 50),
        (WeaponId::GAUNTLET, 70, 0),
        (WeaponId::MACHINEGUN, 100, 7),
        (WeaponId::SHOTGUN, 50, 110),
        (WeaponId::GRENADE_LAUNCHER, 45, 100),
        (WeaponId::ROCKET_LAUNCHER, 300, 100),
        (WeaponId::LIGHTNING, 790, 8),
        (WeaponId::LIGHTNING, 805, 0),
        (WeaponId::RAILGUN, 1500, 100),
        (WeaponId::PLASMA_GUN, 300, 20),
        (WeaponId::BFG, 300, 100),
    ] {
        assert_eq!(damage_of_a_shot(&mut duel("", weapon, distance)), damage, "{weapon:?} at {distance}");
    }
    // It fires faster than a frame.
    let mut rig = duel("", WeaponId::CHAINGUN, 50);
    assert_eq!(damage_of_a_shot(&mut rig), 7 * rig.count(ANN, Persistent::Hits).max(1));
}

#[test]
fn fifteen_nails_do_twenty_each_and_a_handicap_halves_that() {
    let mut rig = duel("", WeaponId::NAILGUN, 40);
    rig.send(ANN, "userinfo \"\\name\\Ann\\handicap\\50\"");
    assert_eq!((damage_of_a_shot(&mut rig), rig.count(ANN, Persistent::Hits)), (150, 15));
}

#[test]
fn quad_and_the_doubler_multiply_and_the_suit_halves() {
    for (who, item, damage) in [(ANN, "item_quad", 60), (ANN, "item_doubler", 40), (BOB, "item_enviro", 10)] {
        let mut rig = duel("", WeaponId::PLASMA_GUN, 200);
        rig.send(who, &format!("give {item}"));
        assert_eq!(damage_of_a_shot(&mut rig), damage, "{item}");
    }
}

#[test]
fn a_hit_pushes_by_five_for_each_point_and_armour_takes_two_thirds() {
    let mut rig = duel("", WeaponId::RAILGUN, 200);
    // With no commands, his velocity stays as the hit leaves it.
    rig.puppets[BOB].is_silent = true;
    rig.tap(ANN, Buttons::ATTACK);
    assert_eq!((rig.player(BOB).velocity.x.round(), rig.condition(BOB)), (500.0, [66, 34]));
    assert_eq!((rig.player(BOB).damage_count, rig.count(ANN, Persistent::VictimCondition)), (100, 100 << 8 | 100));
}

#[test]
fn missiles_leave_at_their_speeds() {
    let lob = Vec3::new(686.0, 0.0, 137.0);
    for (weapon, path, velocity) in [
        (WeaponId::ROCKET_LAUNCHER, TrajectoryKind::LINEAR, Vec3::X * 900.0),
        (WeaponId::PLASMA_GUN, TrajectoryKind::LINEAR, Vec3::X * 2000.0),
        (WeaponId::BFG, TrajectoryKind::LINEAR, Vec3::X * 2000.0),
        (WeaponId::GRENADE_LAUNCHER, TrajectoryKind::GRAVITY, lob),
        (WeaponId::MINE_LAUNCHER, TrajectoryKind::GRAVITY, lob),
    ] {
        let mut rig = duel("", weapon, -500);
        let fired_at = rig.now();
        rig.tap(ANN, Buttons::ATTACK);
        let pos = rig.seen(EntityKind::Missile)[0].pos;
        assert_eq!((pos.kind, pos.delta, pos.time), (path, velocity, fired_at - 50), "{weapon:?}");
    }
}

#[test]
fn splash_falls_off_and_a_rocket_jump_costs_half() {
    // The rocket lands at Ann's feet, 60 units from Bob's box.
    let mut rig = duel("", WeaponId::ROCKET_LAUNCHER, 76);
    rig.send(ANN, "give health; setviewpos 0 0 23.25 90 87.8");
    assert_eq!((damage_of_a_shot(&mut rig), rig.condition(ANN)), (50, [50, 0]));
    assert!(rig.player(ANN).origin.z > 100.0);
}

#[test]
fn a_grenade_bounces_and_goes_off_after_its_fuse() {
    let mut rig = duel("", WeaponId::GRENADE_LAUNCHER, -500);
    rig.tap(ANN, Buttons::ATTACK);
    let first = rig.until(1000, |rig| !rig.puppets[ANN].saw(Event::GrenadeBounce).is_empty());
    assert_eq!(rig.seen(EntityKind::Missile)[0].pos.delta.x.round(), (686.0_f32 * 0.65).round());
    assert_eq!(100 + first + rig.until(3000, |rig| !rig.puppets[ANN].saw(Event::MissileMiss).is_empty()), 2500);
}

#[test]
fn a_rail_passes_through_bodies_and_two_hits_are_impressive() {
    let mut rig = duel("", WeaponId::RAILGUN, 200);
    rig.join("\\name\\Cat");
    rig.wait(600);
    rig.put(CAT, [400, 0], 0);
    rig.send(CAT, "give health");
    assert_eq!((damage_of_a_shot(&mut rig), rig.condition(CAT)), (100, [0, 0]));
    rig.assert_logged(&["Kill: 0 2 10: Ann killed Cat by MOD_RAILGUN", "Award: 0 2: Ann gained the IMPRESSIVE award!"]);
    rig.send(ANN, "acc");
    assert_eq!(rig.puppets[ANN].last("accs"), format!("accs{} 1 1{}", " 0 0".repeat(5), " 0 0".repeat(6)));
}

#[test]
fn two_quick_gauntlet_frags_earn_three_medals() {
    let mut rig = Rig::new(&Arena::new(), "", 3);
    rig.arm(ANN, WeaponId::GAUNTLET);
    rig.send(ANN, "give item_quad");
    for (victim, y) in [(BOB, 0), (CAT, 200)] {
        rig.put(victim, [50, y], 0);
        rig.put(ANN, [0, y], 0);
        rig.tap(ANN, Buttons::ATTACK);
        rig.wait(500);
    }
    assert_eq!([Persistent::GauntletFrags, Persistent::Excellent].map(|slot| rig.count(ANN, slot)), [2, 1]);
    assert!(rig.player(ANN).entity_flags().contains(EntityFlags::AWARD_EXCELLENT));
    assert_eq!(rig.count(BOB, Persistent::PlayerEvents), 2);
    rig.wait(2000);
    assert!(!rig.player(ANN).entity_flags().intersects(EntityFlags::AWARDS));
}

#[test]
fn a_mine_arms_and_waits_for_an_enemy() {
    let mut rig = duel("", WeaponId::MINE_LAUNCHER, -500);
    rig.send(ANN, "give health; setviewpos 0 0 23.25 0 45");
    rig.tap(ANN, Buttons::ATTACK);
    rig.wait(4000);
    let mine = rig.seen(EntityKind::Missile)[0].pos.base;
    assert!(mine.length() < 100.0 && rig.puppets[ANN].saw(Event::MineTrigger).is_empty());
    // Bob's box is 75 from it: half its reach.
    rig.put(BOB, [mine.x as i32 + 91, 0], 0);
    assert_eq!(rig.until(1000, |rig| rig.condition(BOB) != [100, 100]), 500);
    assert_eq!((rig.condition(BOB).iter().sum::<i32>(), rig.condition(ANN)), (150, [100, 0]));
}

#[test]
fn a_mine_on_a_player_ticks_for_ten_seconds() {
    let mut rig = duel("", WeaponId::MINE_LAUNCHER, 45);
    assert_eq!(damage_of_a_shot(&mut rig), 0);
    assert!(rig.player(BOB).entity_flags().contains(EntityFlags::TICKING));
    rig.put(BOB, [900, 900], 0);
    assert_eq!(rig.until(10_000, |rig| rig.condition(BOB) == [66, 34]), 9500);
}

#[test]
fn the_hook_pulls_until_the_trigger_is_released() {
    let mut rig = duel("", WeaponId::MACHINEGUN, 500);
    rig.puppets[ANN].input.weapon = WeaponId::HOOK.wire();
    rig.send(ANN, "give weapon_grapplinghook; setviewpos 0 0 24 180 -10");
    rig.wait(600);
    rig.puppets[ANN].input.buttons = Buttons::ATTACK;
    rig.until(1300, |rig| rig.player(ANN).move_flags().contains(MoveFlags::GRAPPLE_PULL));
    rig.wait(200);
    assert!((rig.player(ANN).velocity.length() - 800.0).abs() < 45.0, "{}", rig.player(ANN).velocity);
    assert_eq!([EntityKind::Grapple, EntityKind::Missile].map(|kind| rig.seen(kind).len()), [1, 0]);
    rig.tap(ANN, Buttons::empty());
    assert!(
        rig.seen(EntityKind::Grapple).is_empty() && !rig.player(ANN).move_flags().contains(MoveFlags::GRAPPLE_PULL)
    );
}

#[test]
fn hitscan_hits_where_a_lagging_shooter_saw_its_target() {
    let damage = |cvars| {
        let mut rig = duel(cvars, WeaponId::RAILGUN, 300);
        rig.puppets[ANN].lag = 300;
        rig.wait(1000);
        rig.puppets[BOB].input.right = 127;
        rig.wait(300);
        assert!(rig.player(BOB).origin.y > 40.0);
        damage_of_a_shot(&mut rig)
    };
    assert_eq!([damage("g_delagHitscan=1"), damage("g_delagHitscan=0")], [100, 0]);
}

#[test]
fn a_silent_player_is_shown_to_be_lagging() {
    let mut rig = duel("", WeaponId::RAILGUN, 300);
    let is_lagging = |rig: &Rig| rig.seen(EntityKind::Player)[0].entity_flags().contains(EntityFlags::CONNECTION);
    assert!(!is_lagging(&rig));
    rig.puppets[BOB].is_silent = true;
    rig.until(300, is_lagging);
}

#[test]
fn a_new_body_is_protected_for_a_while() {
    let mut rig = duel("g_spawnprotect=5000", WeaponId::MACHINEGUN, 100);
    assert_eq!(damage_of_a_shot(&mut rig), 0);
    rig.tap(BOB, Buttons::ATTACK);
    assert_eq!(damage_of_a_shot(&mut rig), 7);
}

#[test]
fn instagib_and_all_rockets_replace_the_arsenal() {
    let arena = Arena::new().with("item_armor_body origin=0,100,24");
    for (cvars, weapons) in [("g_instantgib=1", 1 << 7), ("g_instantgib=2", 1 << 7 | 1 << 1), ("g_rockets=1", 1 << 5)] {
        let mut rig = Rig::new(&arena, cvars, 2);
        let held = rig.player(ANN).held();
        rig.put(ANN, [0, 0], 0);
        rig.put(BOB, [300, 0], 0);
        rig.send(BOB, "give health; give item_armor_body");
        rig.puppets[ANN].input.weapon = held.wire();
        assert_eq!(damage_of_a_shot(&mut rig), if held == WeaponId::RAILGUN { 800 } else { 100 });
        assert_eq!((rig.player(ANN).stats[3], rig.player(ANN).rounds(held)), (weapons, 999));
        assert!(rig.seen(EntityKind::Item).is_empty());
    }
}
