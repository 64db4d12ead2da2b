//! Matches on the maps of Quake and Quake II.

use glam::Vec3;
use temblor_abi::{Buttons, Contents};
use temblor_fixtures::older::{self, Format, Room};
use temblor_rules::Motion;
use temblor_rules::movement::STANDING;
use temblor_rules::wire::EntityKind;
use temblor_services::Map;
use temblor_world::{Path, Shape};

use crate::rig::{ANN, Rig};

const FORMATS: [Format; 3] = [Format::Quake, Format::Bsp2, Format::Quake2];

fn play(room: &Room, format: Format) -> Rig {
    Rig::on_map(&room.to_bsp(format), "", 1)
}

fn mover(rig: &Rig) -> [Vec3; 2] {
    let mover = rig.seen(EntityKind::Mover)[0];
    [mover.pos, mover.apos].map(|path| path.at(rig.now()).round())
}

fn run_ahead(rig: &mut Rig, milliseconds: i32) -> Vec3 {
    rig.puppets[ANN].input.forward = 127;
    rig.wait(milliseconds);
    rig.puppets[ANN].input.forward = 0;
    rig.player(ANN).origin
}

#[test]
fn a_player_opens_a_door_rides_a_lift_and_takes_a_teleporter() {
    for format in FORMATS {
        let room = Room::default().with_box("func_door angle=-1", [0, -256, 0], [16, 256, 128]);
        let room = room.with_box("func_plat height=96", [160, -64, 92], [256, 64, 100]);
        let (room, exit_speed) = match format {
            Format::Quake2 => (
                room.with("misc_teleporter origin=232,0,124 target=out")
                    .with("misc_teleporter_dest targetname=out origin=-200,100,16"),
                0.0,
            ),
            _ => {
                let room = room.with_box("trigger_teleport target=out", [220, -16, 140], [256, 16, 160]);
                (room.with("info_teleport_destination targetname=out origin=-200,100,0"), 300.0)
            }
        };
        let mut rig = play(&room, format);
        rig.put(ANN, [-150, 0], 0);
        rig.puppets[ANN].input.forward = 127;
        rig.until(4000, |rig| rig.player(ANN).origin.x > 200.0);
        rig.until(2000, |rig| rig.player(ANN).origin.z > 70.0);
        rig.puppets[ANN].input.forward = 0;
        rig.until(2000, |rig| rig.player(ANN).origin.y == 100.0);
        assert_eq!(rig.player(ANN).velocity.x.round(), exit_speed, "{format:?}");
    }
}

#[test]
fn walls_stop_a_player_where_the_maps_own_game_does_and_items_rest_on_the_floor() {
    for (format, reach) in FORMATS.into_iter().zip([240.0, 240.0, 241.0]) {
        let mut rig = play(&Room::default().with("item_health origin=100,100,40"), format);
        rig.put(ANN, [200, 0], 0);
        assert_eq!(run_ahead(&mut rig, 1000).round(), Vec3::new(reach, 0.0, 24.0), "{format:?}");
        assert!((15.0..17.0).contains(&rig.seen(EntityKind::Item)[0].pos.base.z), "{format:?}");
    }
}

#[test]
fn only_quake_2_has_ladders_and_a_low_crouch() {
    let room =
        Room::default().with_ladder([100, -64, 0], [256, 64, 150]).with_box("func_wall", [0, 100, 32], [256, 256, 64]);
    for (format, profile) in [(Format::Quake2, "quake2"), (Format::Quake, "")] {
        let mut rig = play(&room, format);
        assert_eq!(rig.puppets[ANN].configstrings.info(1).get("pmove_profile"), profile);
        rig.put(ANN, [-40, 200], 0);
        rig.puppets[ANN].input.up = -127;
        assert_eq!(run_ahead(&mut rig, 1500).x > 0.0, format == Format::Quake2);
        rig.put(ANN, [70, 0], 0);
        rig.puppets[ANN].input.up = 127;
        assert_eq!(run_ahead(&mut rig, 3000).z.round() >= 174.0, format == Format::Quake2);
    }
}

#[test]
fn a_rotating_door_swings_open_and_shut() {
    let room = Room::default().with_box("func_door_rotating origin=0,0,0 wait=1", [0, 0, 0], [8, 64, 96]);
    let mut rig = play(&room, Format::Quake2);
    rig.put(ANN, [60, 32], 0);
    rig.put(ANN, [200, 0], 0);
    rig.until(1200, |rig| mover(rig) == [Vec3::ZERO, Vec3::Y * 90.0]);
    rig.until(2500, |rig| mover(rig) == [Vec3::ZERO; 2]);
}

#[test]
fn a_secret_door_that_is_shot_goes_back_then_aside_and_returns() {
    let room = Room::default().with_box("func_door_secret angle=90 wait=1", [100, -32, 0], [116, 32, 96]);
    let mut rig = play(&room, Format::Quake);
    rig.put(ANN, [0, 0], 0);
    rig.tap(ANN, Buttons::ATTACK);
    for place in [[18.0, 0.0], [18.0, 66.0], [18.0, 0.0], [0.0, 0.0]] {
        rig.until(4000, |rig| mover(rig)[0].truncate().to_array() == place);
    }
}

#[test]
fn a_counter_that_has_had_its_uses_removes_its_killtarget() {
    let room = Room::default().with_box("func_wall targetname=bars", [100, 0, 0], [116, 32, 96]);
    let room = room.with("trigger_counter targetname=both killtarget=bars delay=0.5");
    let room = [0, 100]
        .into_iter()
        .fold(room, |room, x| room.with_box("trigger_once target=both", [x, 200, 0], [x + 8, 208, 64]));
    let mut rig = play(&room, Format::Quake);
    for (x, walls) in [(0, 1), (100, 0)] {
        rig.put(ANN, [x, 200], 0);
        rig.wait(700);
        assert_eq!(rig.seen(EntityKind::Mover).len(), walls);
    }
}

#[test]
fn a_trigger_that_is_stood_in_neither_puts_off_its_delay_nor_turns_its_door_back() {
    let room = Room::default().with_box("func_door angle=-1 targetname=door", [100, 0, 0], [116, 32, 108]);
    let mut rig =
        play(&room.with_box("trigger_multiple target=door delay=0.5", [0, 200, 0], [8, 208, 64]), Format::Quake);
    rig.put(ANN, [0, 200], 0);
    rig.until(2000, |rig| mover(rig)[0].z == 100.0);
}

#[test]
#[ignore = "needs other people's maps in $TEMBLOR_OLDER"]
fn on_real_maps_nobody_spawns_in_a_wall_and_bots_fight() {
    let mut rig = Rig::with_data(older::real_folders().into());
    let files = rig.services.files();
    for name in files.list("maps", ".bsp") {
        let path = Map::path(&name).unwrap();
        if !files.is_older(&files.locate(&path).unwrap()) {
            continue;
        }
        let map = Map::load(&files, &path).unwrap();
        let spawns = map
            .entity_tokens
            .split(|token| token == "}")
            .filter(|keys| keys.contains(&"info_player_deathmatch".into()));
        let origin = |keys: &[temblor_text::BString]| {
            temblor_text::number::floats(&keys[keys.iter().position(|key| key == "origin").unwrap() + 1])
        };
        let spawns: Vec<_> = spawns.map(|keys| Vec3::from(origin(keys)) + Vec3::Z * 9.0).collect();
        for &start in &spawns {
            let trace = map.world.trace(
                Shape::WORLD,
                Path { start, end: start, bounds: STANDING, mask: Contents::SOLID | Contents::PLAYER_CLIP },
            );
            assert!(!trace.start_solid.get(), "{name}: {start}");
        }
        if spawns.len() >= 4 {
            let is_frag = |line: &&str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], [_, "Kill:", killer, victim, ..] if killer != victim && killer != "1022");
            let frags = |rig: &Rig| rig.log().lines().filter(is_frag).count();
            let before = frags(&rig);
            rig.admin(&format!("set fraglimit 0; set bot_minplayers 4; map {name}"));
            rig.wait(600_000);
            println!("{name}: {} frags", frags(&rig) - before);
            assert!(frags(&rig) - before >= 25, "{name}");
        }
    }
}
