//! Hazards, triggers, targets, shooters, speakers and portals.

use glam::Vec3;
use temblor_abi::{Buttons, Contents};
use temblor_rules::wire::{EntityKind, Event, Powerup, config};
use temblor_rules::{Player, WeaponId};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, Rig};

/// Ann, at 100 health, has just stepped on a switch for whatever is called `it`.
fn switched(arena: Arena) -> Rig {
    let mut rig = Rig::new(&arena.with_switch(0, "it"), "", 1);
    rig.send(ANN, "give health; setviewpos 0 500 23.25 0");
    rig
}

/// Each loss of Ann's health, with the milliseconds since the one before.
fn wounds(rig: &mut Rig, count: usize) -> Vec<(i32, i32)> {
    let wound = |_| {
        let before = rig.condition(ANN)[0];
        (rig.until(15_000, |rig| rig.condition(ANN)[0] != before), before - rig.condition(ANN)[0])
    };
    (0..count).map(wound).collect()
}

#[test]
fn a_fall_hurts_by_its_height() {
    let lost = |cvars, height: i32| {
        let mut rig = Rig::new(&Arena::new(), cvars, 1);
        rig.send(ANN, &format!("give health; setviewpos 0 0 {} 0", 23 + height));
        rig.wait(2000);
        100 - rig.condition(ANN)[0]
    };
    assert_eq!([lost("", 200), lost("", 300), lost("", 600), lost("dmflags=8", 600)], [0, 5, 10, 0]);
}

#[test]
fn air_lasts_twelve_seconds() {
    let mut rig = Rig::new(&Arena::new().filled(Contents::WATER, [-100, -100, 0], [100, 100, 200]), "", 1);
    rig.send(ANN, "give health; give item_armor_body; setviewpos 0 0 24 0");
    assert_eq!(
        wounds(&mut rig, 8),
        [12_000, 1000, 1000, 1000, 1000, 1000, 1000, 1000]
            .into_iter()
            .zip([4, 6, 8, 10, 12, 14, 15, 15])
            .collect::<Vec<_>>()
    );
}

#[test]
fn lava_and_slime_burn_by_depth_unless_a_suit_is_worn() {
    for (liquid, depth, damage) in [(Contents::LAVA, 10, 30), (Contents::SLIME, 10, 10), (Contents::SLIME, 100, 30)] {
        let mut rig = Rig::new(&Arena::new().filled(liquid, [-100, -100, 0], [100, 100, depth]), "", 1);
        rig.send(ANN, "give health; setviewpos 0 0 23.25 0");
        assert_eq!((rig.condition(ANN)[0], rig.player(ANN).loop_sound), (100 - damage, 1));
        assert_eq!(wounds(&mut rig, 1), [(700, damage)]);
        rig.send(ANN, "give health; give item_enviro");
        rig.wait(3000);
        assert_eq!(rig.condition(ANN)[0], 100);
    }
}

#[test]
fn a_hurt_trigger_burns_at_its_rate_and_can_be_switched_on() {
    let pit = |keys| Arena::new().with_box(&format!("trigger_hurt {keys}"), [-50, 450, 0], [50, 550, 50]);
    assert_eq!(wounds(&mut switched(pit("dmg=0")), 2), [(100, 5); 2]);
    assert_eq!(wounds(&mut switched(pit("dmg=20 spawnflags=16")), 2), [(1000, 20); 2]);
    assert_eq!(wounds(&mut switched(pit("spawnflags=1 targetname=it")), 1), [(50, 5)]);
    let mut off = switched(pit("spawnflags=1"));
    off.wait(500);
    assert_eq!(off.condition(ANN)[0], 100);
}

#[test]
fn knocking_someone_into_a_pit_is_a_frag() {
    let mut rig = Rig::new(&Arena::new().with_box("trigger_hurt dmg=999", [250, -50, 0], [400, 50, 50]), "", 2);
    rig.arm(ANN, WeaponId::RAILGUN);
    rig.put(ANN, [0, 0], 0);
    rig.put(BOB, [200, 0], 0);
    rig.tap(ANN, Buttons::ATTACK);
    rig.wait(500);
    rig.assert_logged(&["Kill: 0 1 22: Ann killed Bob by MOD_TRIGGER_HURT"]);
}

#[test]
fn a_teleporter_throws_its_traveller_out_and_telefrags() {
    let arena = Arena::new().with("misc_teleporter_dest targetname=exit origin=1000,0,24 angle=90");
    let mut rig = Rig::new(&arena.with_box("trigger_teleport target=exit", [-8, -8, 0], [8, 8, 64]), "", 2);
    rig.send(BOB, "god; setviewpos 1000 0 24 0");
    rig.put(ANN, [0, 0], 0);
    let player = rig.player(ANN);
    assert_eq!((player.origin, player.velocity.y, player.pm_time), (Vec3::new(1000.0, 0.0, 25.0), 400.0, 160));
    rig.assert_logged(&["Kill: 0 1 18: Ann killed Bob by MOD_TELEFRAG"]);
    assert_eq!(rig.seen(EntityKind::TeleportTrigger).len(), 1);
}

#[test]
fn a_teleporter_for_spectators_takes_nobody_else() {
    let arena = Arena::new().with("target_position targetname=exit origin=1000,0,24");
    let mut rig =
        Rig::new(&arena.with_box("trigger_teleport target=exit spawnflags=1", [-8, -8, 0], [8, 8, 64]), "", 2);
    rig.send(BOB, "team spectator");
    [ANN, BOB].into_iter().for_each(|who| rig.put(who, [0, 0], 0));
    assert_eq!([ANN, BOB].map(|who| rig.player(who).origin.x), [0.0, 1000.0]);
    assert!(rig.seen(EntityKind::TeleportTrigger).is_empty());
}

#[test]
fn pads_and_pushes_throw_a_player_at_their_targets() {
    let apex = Arena::new().with("info_notnull targetname=apex origin=300,500,132");
    let pad = switched(apex.clone().with_box("trigger_push target=apex", [-32, 468, 0], [32, 532, 64]));
    let aimed = switched(apex.with("target_push targetname=it target=apex origin=0,500,32"));
    assert_eq!([pad, aimed].map(|rig| rig.player(ANN).velocity), [Vec3::new(600.0, 0.0, 400.0); 2]);
    assert_eq!(
        switched(Arena::new().with("target_push targetname=it angle=-1")).player(ANN).velocity,
        Vec3::Z * 1000.0
    );
}

#[test]
fn targets_act_on_their_activator() {
    let with = |entity: &str| Arena::new().with(&format!("{entity} targetname=it"));
    let moved = switched(with("target_teleporter target=exit").with("target_position targetname=exit origin=700,0,24"));
    assert_eq!(moved.player(ANN).origin.x, 700.0);
    let given = switched(with("target_give target=gift").with("weapon_bfg targetname=gift origin=0,0,24"));
    assert_eq!((given.player(ANN).rounds(WeaponId::BFG), given.seen(EntityKind::Item).len()), (20, 0));
    switched(with("target_kill")).assert_logged(&["<world> killed Ann by MOD_TELEFRAG"]);
    assert_eq!(switched(with("target_print message=one\\ntwo")).puppets[ANN].last("cp"), "cp \"one\ntwo\"");

    let mut stripped = Rig::new(&with("target_remove_powerups").with_switch(0, "it"), "", 1);
    stripped.send(ANN, "give item_quad; setviewpos 0 500 24 0");
    assert!(!stripped.player(ANN).has(Powerup::Quad));
}

#[test]
fn relays_delays_and_timers_pass_a_firing_on() {
    let wired =
        |entity: &str| Arena::new().with(&format!("{entity} target=point")).with("target_score targetname=point");
    let twice = |arena: Arena| arena.with("target_score targetname=point");
    assert_eq!(switched(twice(wired("target_relay targetname=it"))).scores(), [2]);
    assert_eq!(switched(twice(wired("target_relay targetname=it spawnflags=4"))).scores(), [1]);
    assert_eq!(switched(wired("target_delay targetname=it wait=2")).until(3000, |rig| rig.scores() == [1]), 1950);
    assert_eq!(
        switched(wired("func_timer targetname=it wait=2 random=0")).until(9000, |rig| rig.scores() == [3]),
        4000
    );

    let circle = Arena::new().with("target_relay targetname=it target=it targetShaderName=a targetShaderNewName=b");
    assert!(switched(circle).configstring(config::REMAPS).starts_with("a=b:"));
    let always = Arena::new().with("trigger_always target=prize").with("item_quad targetname=prize origin=0,0,24");
    assert_eq!(Rig::new(&always, "", 1).seen(EntityKind::Item).len(), 1);
}

#[test]
fn a_switch_or_a_relay_can_be_kept_for_one_team() {
    let arena = Arena::new()
        .with_box("trigger_multiple spawnflags=1 target=one", [-8, -8, 0], [8, 8, 64])
        .with_box("trigger_multiple wait=0.05 target=relay", [192, -8, 0], [208, 8, 64])
        .with("target_relay targetname=relay spawnflags=2 target=ten")
        .with("target_score targetname=one")
        .with("target_score targetname=ten count=10");
    let mut rig = Rig::with_teams(&arena, "g_gametype=3", 2);
    for who in [BOB, ANN] {
        [0, 200, 400 + 100 * who as i32].into_iter().for_each(|x| rig.put(who, [x, 0], 0));
    }
    assert_eq!(rig.scores(), [1, 10]);
}

#[test]
fn shooters_fire_their_missiles() {
    for (class, weapon) in [("rocket", 5), ("grenade", 4), ("plasma", 8)] {
        let arena = Arena::new().with("target_position targetname=mark origin=0,-1000,200");
        let rig = switched(arena.with(&format!("shooter_{class} targetname=it target=mark origin=0,0,200")));
        let missile = rig.seen(EntityKind::Missile)[0];
        assert!(missile.weapon == weapon && missile.pos.delta.with_z(0.0).angle_between(Vec3::NEG_Y) < 0.02, "{class}");
        assert_eq!(rig.puppets[ANN].saw(Event::FireWeapon)[0].weapon, weapon);
    }
}

#[test]
fn a_laser_burns_what_crosses_it() {
    let mut rig = switched(Arena::new().with("target_laser targetname=it angle=0 dmg=4 origin=-200,500,30"));
    // Whoever switches it on does the damage, and one's own is halved.
    assert_eq!(wounds(&mut rig, 2), [(100, 2); 2]);
    assert_eq!(rig.seen(EntityKind::Beam)[0].origin2.x.round(), -15.0);
}

#[test]
fn speakers_loop_toggle_and_play() {
    let speaker = |keys| switched(Arena::new().with(&format!("target_speaker noise=sound/hum targetname=it {keys}")));
    let loops = ["spawnflags=1", "spawnflags=2"].map(|keys| speaker(keys).seen(EntityKind::Speaker)[0].loop_sound);
    assert_eq!(loops, [0, 2]);
    for (keys, event) in
        [("wait=3", Event::GeneralSound), ("spawnflags=4", Event::GlobalSound), ("spawnflags=8", Event::GeneralSound)]
    {
        let rig = speaker(keys);
        assert_eq!(
            rig.configstring(config::SOUNDS + rig.puppets[ANN].saw(event)[0].event_parm as usize),
            "sound/hum.wav"
        );
    }
}

#[test]
fn a_portal_shows_its_cameras_area_and_a_mirror_its_own() {
    let arena = Arena::new()
        .with("misc_portal_surface origin=0,0,50")
        .with("misc_portal_surface origin=0,100,50 target=eye")
        .with("misc_portal_camera targetname=eye origin=2000,0,50 roll=90 spawnflags=1")
        .with("item_health origin=2100,0,24");
    let rig = Rig::new(&arena, "", 1);
    let [mirror, portal] = [0, 1].map(|index| rig.seen(EntityKind::Portal)[index]);
    assert_eq!((mirror.origin2, portal.origin2.x, portal.client_num, portal.frame), (mirror.origin, 2000.0, 64, 25));
    assert_eq!(rig.seen(EntityKind::Item).len(), 1);
}
