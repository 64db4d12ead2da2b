//! Bots on small maps that each need one ability, with navigation of their own making.

use glam::Vec3;
use temblor_abi::{Buttons, Contents};
use temblor_rules::{Player, WeaponId};

use crate::arena::Arena;
use crate::rig::{ANN, Rig};

/// A corridor from x = −400 to 1200, with a spawn point at its west end.
fn corridor() -> Arena {
    let walls = [
        ([-416, -176], [1216, -160]),
        ([-416, 160], [1216, 176]),
        ([-416, -160], [-400, 160]),
        ([1200, -160], [1216, 160]),
    ];
    let arena =
        walls.into_iter().fold(Arena::bare(), |arena, ([x0, y0], [x1, y1])| arena.wall([x0, y0, 0], [x1, y1, 1200]));
    arena.with("info_player_deathmatch origin=-300,0,24")
}

/// The corridor with its east end raised, and the prize there. A teleporter beyond that leads back.
fn ledge(height: i32) -> Arena {
    let arena = corridor()
        .wall([400, -160, 0], [1200, 160, height])
        .with("misc_teleporter_dest targetname=back origin=-200,100,30");
    let arena = arena.with_box("trigger_teleport target=back", [1150, -160, height], [1200, 160, height + 80]);
    arena.with(&format!("item_armor_body origin=900,0,{}", height + 20))
}

fn fetches_the_prize(arena: &Arena) -> bool {
    let mut rig = Rig::new(arena, "", 0);
    rig.admin("addbot sarge 5");
    rig.wait(40_000);
    assert!(!rig.log().contains("Kill: 1022"), "{}", rig.log());
    rig.log().contains("item_armor_body")
}

#[test]
fn a_bot_gets_past_each_kind_of_obstacle_and_not_past_a_wall() {
    let across = |x: [i32; 2], z: [i32; 2]| ([x[0], -160, z[0]], [x[1], 160, z[1]]);
    let wall = |arena: Arena, (min, max)| arena.wall(min, max);
    let with = |arena: Arena, entity: &str, (min, max)| arena.with_box(entity, min, max);
    let fill = |arena: Arena, contents, (min, max)| arena.filled(contents, min, max);
    let exit = ledge(0).with("misc_teleporter_dest targetname=over origin=600,0,30");
    let apex = ledge(300).with("target_position targetname=apex origin=420,0,420");
    let ways = [
        ("a step to jump onto", ledge(44)),
        ("a gap to crouch through", wall(ledge(0), across([200, 300], [46, 1200]))),
        ("a trench of lava", fill(ledge(0), Contents::LAVA, across([200, 310], [0, 8]))),
        (
            "a door",
            with(wall(ledge(0), across([200, 216], [128, 1200])), "func_door angle=-1", across([200, 216], [0, 128])),
        ),
        (
            "a teleporter",
            with(
                wall(exit, across([200, 216], [0, 1200])),
                "trigger_teleport target=over",
                across([150, 200], [0, 80]),
            ),
        ),
        ("a jump pad", apex.with_box("trigger_push target=apex", [70, -30, 0], [130, 30, 16])),
        ("a lift", ledge(256).with_box("func_plat height=248", [272, -64, 240], [400, 64, 256])),
        (
            "a pool with a bank",
            fill(wall(ledge(200), across([-100, -50], [0, 40])), Contents::WATER, across([-50, 400], [0, 190])),
        ),
    ];
    let missed: Vec<_> = ways.iter().filter(|(_, arena)| !fetches_the_prize(arena)).map(|(name, _)| name).collect();
    assert!(missed.is_empty(), "{missed:?}");
    assert!(!fetches_the_prize(&ledge(150)));
    assert!(fetches_the_prize(&ledge(150).with("weapon_rocketlauncher origin=-150,0,20")), "by a rocket jump");
}

#[test]
fn a_bot_stays_out_of_a_pit_that_has_the_prize() {
    let (min, max) = ([400, -160, 0], [1200, 160, 30]);
    assert!(!fetches_the_prize(&corridor().with("item_armor_body origin=900,0,20").with_box(
        "trigger_hurt dmg=50",
        min,
        max
    )));
}

/// Ann in a cell of her own, and a bot that has had time to learn the corridor.
fn with_onlooker(cell: Contents) -> Rig {
    let arena = corridor().filled(cell, [600, -160, 0], [616, 160, 1200]);
    let mut rig = Rig::new(&arena, "", 1);
    rig.put(ANN, [700, 0], 0);
    rig.admin("addbot sarge 5");
    rig
}

#[test]
fn a_bot_shoots_at_whom_it_sees_and_not_at_whom_it_only_hears() {
    let mut unseen = with_onlooker(Contents::SOLID);
    unseen.puppets[ANN].input.buttons = Buttons::ATTACK;
    for _ in 0..200 {
        unseen.step();
        let mut bots = unseen.puppets[ANN].snapshot.entities.iter().filter(|entity| entity.number.client().is_some());
        assert!(bots.all(|bot| !temblor_rules::Entity::entity_flags(bot).contains(temblor_rules::wire::EntityFlags::FIRING)));
    }
    let mut seen = with_onlooker(Contents::PLAYER_CLIP);
    seen.until(30_000, |rig| !rig.player(ANN).is_alive());
}

#[test]
fn a_bot_holds_its_fire_while_a_team_mate_is_in_the_way() {
    // In a passage one player wide and high, between barriers that stop players and not shots.
    let passage = Arena::bare().wall([-100, -40, 0], [900, -17, 200]).wall([-100, 17, 0], [900, 40, 200]);
    let passage = passage.wall([-100, -17, 58], [900, 17, 200]);
    let barred = [-50, 50, 250, 350]
        .into_iter()
        .fold(passage, |arena, x| arena.filled(Contents::PLAYER_CLIP, [x, -17, 0], [x + 8, 17, 200]));
    let spawns = ["0,0,24 nohumans=1", "0,500,24 nobots=1", "200,500,24 nobots=1"];
    let arena = spawns.iter().fold(barred, |arena, keys| arena.with(&format!("info_player_deathmatch origin={keys}")));
    let mut rig = Rig::with_teams(&arena, "g_gametype=3 g_friendlyFire=1 g_instantgib=1", 2);
    [(ANN, 300), (1, 600)].into_iter().for_each(|(who, x)| rig.put(who, [x, 0], 0));
    rig.admin("addbot sarge 5 red");
    rig.wait(7000);
    assert!(!rig.log().contains("MOD_RAILGUN"), "{}", rig.log());
    rig.put(ANN, [0, 500], 0);
    rig.until(6000, |rig| rig.log().contains("Sarge killed Bob"));
}

#[test]
fn a_bots_view_turns_no_faster_than_a_hand_and_it_takes_up_a_better_weapon() {
    let mut rig = Rig::idle();
    rig.admin("set fraglimit 0; map oa_dm1");
    rig.join("\\name\\Ann");
    rig.admin("addbot sarge 1; addbot major 1");
    rig.send(ANN, "follow sarge");
    rig.wait(1000);
    let (mut fastest, mut weapons, mut places) = (0.0_f32, Vec::new(), Vec::<Vec3>::new());
    for _ in 0..1200 {
        let before = rig.player(ANN);
        rig.step();
        let after = rig.player(ANN);
        if before.is_alive() && after.is_alive() && before.origin.distance(after.origin) < 60.0 {
            fastest = fastest.max(temblor_abi::angles::wrap(after.view_angles.y - before.view_angles.y).abs());
        }
        weapons.push(after.held());
        places.extend(places.iter().all(|place| place.distance(after.origin) > 300.0).then_some(after.origin));
    }
    // A beginner's 220 degrees a second.
    assert!((8.0..11.1).contains(&fastest), "{fastest}");
    assert!(weapons.iter().any(|&weapon| weapon > WeaponId::MACHINEGUN) && places.len() >= 6, "{places:?}");
}
