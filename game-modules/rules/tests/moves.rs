//! Movement against the results of OpenArena 0.8.8's.

use std::collections::HashMap;

use glam::Vec3;
use temblor_abi::{Bounds, Buttons, Contents, EntityId, PlayerState, Trace, UserCmd};
use temblor_rules::movement::{Physics, Setup, step};
use temblor_rules::wire::{MoveType, Persistent, Powerup, Stat, Team};
use temblor_rules::{Collision, Player, Tables, WeaponId, mask};
use temblor_world::{Path, Shape, World};

type Row<'a> = HashMap<&'a str, &'a str>;

struct BareMap(World);

impl Collision for BareMap {
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace {
        let trace = self.0.trace(Shape::WORLD, Path { start, end, bounds, mask });
        Trace { entity: if trace.fraction == 1.0 { EntityId::NONE } else { EntityId::WORLD }, ..trace }
    }

    fn contents(&self, point: Vec3) -> Contents {
        self.0.point_contents(Shape::WORLD, point)
    }
}

/// Overwrites every part of `player` that the row has a column for.
fn apply(row: &Row, player: &mut PlayerState) {
    let vector = |columns: [&str; 3]| Vec3::from(columns.map(|column| row[column].parse().unwrap()));
    (player.origin, player.velocity) = (vector(["x", "y", "z"]), vector(["vx", "vy", "vz"]));
    let [event0, event1] = &mut player.events;
    let integers = [
        ("time", &mut player.command_time),
        ("ground", &mut player.ground_entity.0),
        ("pm_flags", &mut player.pm_flags),
        ("pm_time", &mut player.pm_time),
        ("delta_pitch", &mut player.delta_angles[0]),
        ("viewheight", &mut player.view_height),
        ("bob", &mut player.bob_cycle),
        ("move_dir", &mut player.movement_dir),
        ("legs_anim", &mut player.legs_anim),
        ("legs_timer", &mut player.legs_timer),
        ("torso_anim", &mut player.torso_anim),
        ("torso_timer", &mut player.torso_timer),
        ("weapon", &mut player.weapon),
        ("weapon_state", &mut player.weapon_state),
        ("weapon_time", &mut player.weapon_time),
        ("bullets", &mut player.ammo[WeaponId::MACHINEGUN.index()]),
        ("eflags", &mut player.flags),
        ("event_seq", &mut player.event_sequence),
        ("event0", event0),
        ("event1", event1),
    ];
    for (column, field) in integers {
        *field = row[column].parse().unwrap();
    }
}

fn command(row: &Row) -> UserCmd {
    let int = |column: &str| row[column].parse::<i32>().unwrap();
    let [forward, right, up] = ["forward", "right", "up"].map(|column| int(column) as i8);
    let (buttons, weapon) = (Buttons::from_bits_retain(int("buttons") as u32), int("cmd_weapon") as u8);
    UserCmd { server_time: int("time"), angles: [int("pitch"), int("yaw"), 0], buttons, weapon, forward, right, up }
}

/// The player and the settings that a sequence starts with.
fn begin<'a>(row: &Row, tables: &'a Tables) -> (PlayerState, Setup<'a>) {
    let mut setup = Setup { physics: Physics::default(), tables, mask: mask::PLAYER, melee_hit: false };
    let mut player = PlayerState { speed: 320, gravity: 800, ammo: [999; 16], ..PlayerState::default() };
    for (stat, value) in [(Stat::Health, 100), (Stat::MaxHealth, 100), (Stat::Weapons, 0x3ffe)] {
        *player.stat_mut(stat) = value;
    }
    for (weapon, rounds) in [(WeaponId::NONE, 0), (WeaponId::GAUNTLET, -1), (WeaponId::HOOK, -1), (WeaponId::BFG, 0)] {
        *player.rounds_mut(weapon) = rounds;
    }
    match row["setup"] {
        "std" | "hook" => {}
        "snap" => setup.physics = Physics::from_cvars(false, false, 11, 0),
        "fixed" => setup.physics = Physics::from_cvars(false, true, 8, 0),
        "flags" => setup.physics = Physics::from_cvars(true, false, 11, 192),
        "haste" => {
            (player.speed, setup.melee_hit) = (416, true);
            *player.powerup_mut(Powerup::Haste) = i32::MAX;
            *player.rounds_mut(WeaponId::BFG) = 999;
            *player.stat_mut(Stat::Weapons) &= !(1 << WeaponId::MINE_LAUNCHER.wire());
        }
        "flight" => *player.powerup_mut(Powerup::Flight) = i32::MAX,
        "spec" => {
            (player.pm_type, player.speed, setup.mask) = (MoveType::Spectator.wire(), 400, mask::GHOST);
            *player.persistent_mut(Persistent::Team) = Team::Spectator.wire();
        }
        "noclip" => player.pm_type = MoveType::Noclip.wire(),
        "dead" => {
            (player.pm_type, setup.mask) = (MoveType::Dead.wire(), mask::GHOST);
            *player.stat_mut(Stat::Health) = 0;
        }
        other => panic!("unknown setup {other}"),
    }
    apply(row, &mut player);
    (player, setup)
}

#[test]
fn golden_moves_are_reproduced_exactly() {
    let tables = Tables::default();
    for file in temblor_fixtures::golden_files("moves") {
        let map = BareMap(World::new(&temblor_fixtures::map(&file.name)).unwrap());
        let mut sequence = None;
        for (line, row) in (2..).zip(file.rows()) {
            if row["start"] != "-" {
                sequence = Some(begin(&row, &tables));
                continue;
            }
            let (player, setup) = sequence.as_mut().expect("a sequence has begun");
            let outcome = step(player, command(&row), setup, &map);
            let mut expected = *player;
            apply(&row, &mut expected);
            let water = row["water"].parse().unwrap();
            assert_eq!((*player, outcome.water.level), (expected, water), "{}, line {line}", file.name);
        }
        assert!(sequence.is_some(), "{} has no rows", file.name);
    }
}
