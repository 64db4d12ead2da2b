//! Doors, lifts, buttons, trains, and the movers that never stop.

use glam::Vec3;
use temblor_abi::{Buttons, TrajectoryKind};
use temblor_rules::wire::{EntityKind, Event};
use temblor_rules::{Motion, Player};

use crate::arena::{Arena, BORDER};
use crate::rig::{ANN, BOB, Rig};

/// How far a mover is from where it is drawn.
fn offset(rig: &Rig, index: usize) -> Vec3 {
    rig.seen(EntityKind::Mover)[index].pos.at(rig.now())
}

fn door(keys: &str) -> Arena {
    Arena::new().with_box(&format!("func_door {keys}"), [200, -64, 0], [216, 64, 126])
}

#[test]
fn a_door_opens_for_whoever_comes_near_and_shuts_after_its_wait() {
    let mut rig = Rig::new(&door("angle=-1"), "", 1);
    rig.put(ANN, [60, 0], 0);
    assert_eq!(rig.seen(EntityKind::Mover)[0].pos.kind, TrajectoryKind::STATIONARY);
    rig.put(ANN, [70, 0], 0);
    let path = rig.seen(EntityKind::Mover)[0].pos;
    // Its model is 128 high with its margins, less a lip of 8, at 400 a second.
    assert_eq!((path.kind, path.duration, path.delta), (TrajectoryKind::LINEAR_STOP, 300, Vec3::Z * 400.0));
    rig.put(ANN, [0, 0], 0);
    assert_eq!(rig.until(1000, |rig| offset(rig, 0).z == 120.0), 250);
    assert_eq!(rig.until(3000, |rig| offset(rig, 0).z == 0.0), 2300);
    assert_eq!(rig.puppets[ANN].saw(Event::GeneralSound).len(), 4);
}

#[test]
fn the_leaves_of_a_door_move_together_even_at_different_speeds() {
    let arena =
        door("angle=90 team=gate").with_box("func_door angle=270 team=gate speed=50", [200, -192, 0], [216, -64, 126]);
    let mut rig = Rig::new(&arena, "", 1);
    rig.put(ANN, [100, -150], 0);
    rig.put(ANN, [0, 0], 0);
    rig.wait(950);
    assert_eq!([0, 1].map(|leaf| offset(&rig, leaf).y.round()), [122.0, -50.0]);
    rig.wait(5000);
    assert!(rig.seen(EntityKind::Mover).iter().all(|leaf| leaf.pos == Motion::resting(Vec3::ZERO)));
}

#[test]
fn a_door_hides_the_area_behind_it_while_it_is_shut() {
    let border = BORDER as i32;
    let sees_beyond = |rig: &Rig| !rig.seen(EntityKind::Item).is_empty();
    for starts_open in [false, true] {
        let keys = format!("func_door angle=-1 targetname=door wait=1 spawnflags={}", i32::from(starts_open));
        let arena = Arena::new().with_box(&keys, [border - 8, -64, 0], [border + 8, 64, 128]).with_switch(0, "door");
        let mut rig = Rig::new(&arena.with("item_health origin=2000,0,24"), "", 1);
        assert_eq!(sees_beyond(&rig), starts_open);
        rig.put(ANN, [0, 500], 0);
        rig.wait(600);
        assert_eq!(sees_beyond(&rig), !starts_open);
        rig.wait(2000);
        assert_eq!(sees_beyond(&rig), starts_open);
    }
}

#[test]
fn a_blocked_door_turns_back_unless_it_is_a_crusher() {
    for (flags, health) in [(1, 90), (5, 0)] {
        let arena = door(&format!("angle=-1 targetname=door dmg=10 spawnflags={flags}")).with_switch(0, "door");
        let mut rig = Rig::new(&arena, "", 2);
        rig.send(BOB, "give health; setviewpos 208 0 23.25 0");
        rig.put(ANN, [0, 500], 0);
        rig.wait(1000);
        assert_eq!((rig.condition(BOB)[0].max(0), offset(&rig, 0).z == 120.0), (health, health > 0));
        assert_eq!(rig.log().contains("<world> killed Bob by MOD_CRUSH"), health == 0);
    }
}

#[test]
fn a_door_pops_an_item_and_shoves_a_player() {
    let arena = door("angle=-1 targetname=go spawnflags=1")
        .with("item_armor_shard origin=208,0,24")
        .with_box("func_door angle=0 targetname=go", [0, 100, 0], [206, 200, 100])
        .with_switch(0, "go");
    let mut rig = Rig::new(&arena, "", 2);
    rig.put(BOB, [230, 150], 0);
    rig.put(ANN, [0, 500], 0);
    rig.wait(1000);
    assert_eq!((rig.seen(EntityKind::Item).len(), rig.puppets[ANN].saw(Event::ItemPop).len()), (0, 1));
    assert!(rig.player(BOB).origin.x > 421.0);
}

#[test]
fn a_button_is_pressed_by_a_touch_or_with_health_by_a_shot() {
    for health in [0, 1] {
        let arena = Arena::new().with("target_score targetname=prize count=3");
        let keys = format!("func_button angle=0 target=prize health={health}");
        let mut rig = Rig::new(&arena.with_box(&keys, [100, -32, 0], [122, 32, 100]), "", 1);
        rig.put(ANN, [80, 0], 0);
        if health == 0 {
            rig.puppets[ANN].input.forward = 127;
        } else {
            rig.tap(ANN, Buttons::ATTACK);
        }
        rig.until(500, |rig| offset(rig, 0).x > 0.0);
        rig.puppets[ANN].input.forward = 0;
        assert_eq!((rig.seen(EntityKind::Mover)[0].pos.duration, rig.scores()), (500, vec![0]));
        rig.until(500, |rig| rig.scores() == [3]);
        rig.put(ANN, [0, 0], 0);
        assert_eq!((offset(&rig, 0).x, rig.until(2000, |rig| offset(rig, 0).x == 0.0)), (20.0, 1450));
    }
}

#[test]
fn a_lift_carries_a_player_and_an_item_and_waits_at_the_top() {
    let arena = Arena::new().with_box("func_plat height=200", [-100, -100, 192], [100, 100, 208]);
    let mut rig = Rig::new(&arena.with("ammo_slugs origin=80,80,50"), "", 1);
    assert_eq!(offset(&rig, 0).z, -200.0);
    rig.send(ANN, "setviewpos 0 0 31.25 0");
    assert_eq!(rig.until(2000, |rig| offset(rig, 0).z == 0.0), 1000);
    rig.wait(3000);
    let heights = [rig.player(ANN).origin.z, rig.seen(EntityKind::Item)[0].pos.base.z];
    assert_eq!(heights.map(f32::round), [232.0, 223.0]);
    rig.put(ANN, [500, 0], 0);
    assert_eq!(rig.until(3000, |rig| offset(rig, 0).z == -200.0), 1900);
}

#[test]
fn a_train_runs_its_loop_with_a_rider() {
    let arena = Arena::new()
        .with_box("func_train target=a", [-64, -64, 0], [64, 64, 16])
        .with("path_corner targetname=a target=b origin=0,0,0")
        .with("path_corner targetname=b target=a origin=500,0,0 wait=1 speed=250");
    let mut rig = Rig::new(&arena, "", 1);
    let boarded_at = offset(&rig, 0).x;
    rig.send(ANN, &format!("setviewpos {boarded_at} 0 39.25 0"));
    rig.until(5000, |rig| offset(rig, 0).x == 500.0);
    assert_eq!((rig.now(), rig.player(ANN).origin.x.round()), (5000, 500.0));
    assert_eq!(rig.until(4000, |rig| offset(rig, 0).x == 0.0), 3000);
}

#[test]
fn a_bobbing_mover_carries_what_is_on_it_and_crushes_what_is_under_it() {
    let mut rig =
        Rig::new(&Arena::new().with_box("func_bobbing height=64 speed=8", [-64, -64, 70], [64, 64, 90]), "", 2);
    let path = rig.seen(EntityKind::Mover)[0].pos;
    assert_eq!((path.kind, path.duration, path.delta), (TrajectoryKind::SINE, 8000, Vec3::Z * 64.0));
    rig.send(ANN, "setviewpos 0 0 180 0");
    rig.put(BOB, [0, 0], 0);
    rig.wait(10_000 - rig.now());
    assert_eq!(rig.player(ANN).origin.z.round(), 90.0 + 64.0 + 24.0);
    rig.assert_logged(&["Kill: 1022 1 17: <world> killed Bob by MOD_CRUSH"]);
}

#[test]
fn a_rotating_mover_turns_its_rider() {
    let mut rig = Rig::new(&Arena::new().with_box("func_rotating speed=90", [-200, -200, 0], [200, 200, 16]), "", 1);
    rig.send(ANN, "setviewpos 100 0 39.25 0");
    rig.wait(950);
    let player = rig.player(ANN);
    assert!(player.origin.truncate().distance([0.0, 100.0].into()) < 1.0, "{}", player.origin);
    assert!((player.view_angles.y - 90.0).abs() < 5.0);
}

#[test]
fn a_pendulum_swings_by_its_length_and_a_static_model_stands_in_the_way() {
    let arena = Arena::new().with_box("func_pendulum origin=0,900,400", [-8, -8, -149], [8, 8, 0]).with_box(
        "func_static light=200 color=1,0,0 noise=hum.wav",
        [100, -64, 0],
        [116, 64, 100],
    );
    let mut rig = Rig::new(&arena, "", 1);
    let [pendulum, wall] = [0, 1].map(|index| rig.seen(EntityKind::Mover)[index]);
    // 2π × √(3 × 150 / 800) seconds.
    assert_eq!(
        (pendulum.apos.kind, pendulum.apos.duration, pendulum.apos.delta),
        (TrajectoryKind::SINE, 4712, Vec3::Z * 30.0)
    );
    assert_eq!(
        (wall.constant_light, rig.configstring(288 + wall.loop_sound as usize)),
        (50 << 24 | 255, "hum.wav".into())
    );
    rig.put(ANN, [0, 0], 0);
    rig.puppets[ANN].input.forward = 127;
    rig.wait(1000);
    assert_eq!(rig.player(ANN).origin.x.round(), 85.0);
}

#[test]
fn a_spectator_slips_through_a_shut_door() {
    let mut rig = Rig::new(&door("angle=-1"), "", 1);
    rig.send(ANN, "team spectator; setviewpos 0 0 50 0");
    rig.puppets[ANN].input.forward = 127;
    rig.until(1500, |rig| rig.player(ANN).origin.x > 300.0);
    assert!(rig.player(ANN).is_spectator() && offset(&rig, 0) == Vec3::ZERO);
}
