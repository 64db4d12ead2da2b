//! The kinds of physics that a mod can pick from.

use glam::Vec3;
use temblor_abi::EntityState;
use temblor_rules::Motion;
use temblor_rules::wire::EntityKind;

use crate::arena::Arena;
use crate::rig::{ANN, Rig};

/// A step of 16 from x = 100 to 200, and a wall at 400.
fn course(keys: &str) -> Arena {
    let arena = Arena::new().wall([100, -500, 0], [200, 500, 16]).wall([400, -500, 0], [450, 500, 500]);
    arena.with(&format!("misc_prop model=box.md3 {keys}"))
}

fn prop(rig: &Rig) -> EntityState {
    rig.seen(EntityKind::General).into_iter().find(|entity| entity.model_index != 0).unwrap()
}

#[test]
fn each_kind_ends_up_where_it_should() {
    for (keys, [x, y, z]) in [
        ("physics=fixed origin=0,0,100 velocity=100,0,0", [0, 0, 100]),
        // It falls 85 units, in 0.46 seconds.
        ("physics=toss origin=0,0,100 velocity=100,0,0", [46, 0, 15]),
        ("physics=fly origin=0,0,100 velocity=100,0,0", [385, 0, 100]),
        ("physics=noclip origin=0,0,100 velocity=100,0,0", [600, 0, 100]),
        ("physics=push origin=0,0,100 velocity=100,0,0", [600, 0, 100]),
        // Over the step, and along the wall.
        ("physics=step origin=0,0,100 velocity=100,50,0", [385, 300, 15]),
    ] {
        let mut rig = Rig::new(&course(keys), "", 1);
        rig.wait(6000 - rig.now());
        let place = prop(&rig).pos.at(rig.now());
        assert!(place.distance(Vec3::new(x as f32, y as f32, z as f32)) < 4.0, "{keys}: {place}");
    }
}

#[test]
fn a_bounce_keeps_its_share_of_the_speed() {
    // It lands after two seconds, at 1600 a second.
    let mut rig = Rig::new(&course("physics=bounce bounce=0.25 origin=0,0,1615"), "", 1);
    rig.until(2000, |rig| prop(rig).pos.delta.z > 0.0);
    assert!((prop(&rig).pos.delta.z - 400.0).abs() < 2.0);
    rig.until(3000, |rig| prop(rig).pos.delta == Vec3::ZERO);
}

#[test]
fn a_follower_goes_round_with_its_leader() {
    let arena = Arena::new().with_box("func_rotating targetname=wheel speed=90", [-8, -8, 0], [8, 8, 16]);
    let mut rig = Rig::new(&arena.with("misc_prop model=box.md3 physics=follow target=wheel origin=100,0,50"), "", 1);
    rig.wait(5000 - rig.now());
    assert!(prop(&rig).pos.base.distance(Vec3::new(0.0, 100.0, 50.0)) < 0.1, "{}", prop(&rig).pos.base);
}

#[test]
fn a_pusher_shoves_a_player() {
    let mut rig = Rig::new(
        &Arena::new().with("misc_prop model=box.md3 physics=push spawnflags=1 origin=0,0,20 velocity=50,0,0"),
        "",
        1,
    );
    rig.put(ANN, [200, 0], 0);
    rig.wait(10_000 - rig.now());
    assert!((530.0..535.0).contains(&rig.player(ANN).origin.x), "{}", rig.player(ANN).origin);
}

#[test]
fn an_unknown_kind_is_named() {
    let rig = Rig::new(&course("physics=hover"), "", 0);
    assert!(rig.console().iter().any(|line| line.starts_with("maps/arena.bsp: a misc_prop has the physics \"hover\"")));
}
