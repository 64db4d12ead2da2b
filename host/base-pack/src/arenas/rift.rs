//! The Rift, for capture the flag: two keeps that face each other across a canal. One is the other, turned about the
//! middle.

use glam::IVec2;

use super::parts::{DECK, GROUND, SLATE, TERRACE, WALL};
use super::plan::{Finish, Plan, all};

const HALF_WIDTH: i32 = 768;
const HALF_LENGTH: i32 = 1728;
const BANK: i32 = 160;
const DAIS: i32 = 96;
const WALK: i32 = 208;

pub(super) fn plan() -> Plan {
    let mut plan = Plan::new("The Rift");
    plan.wall([-HALF_WIDTH - 64, -HALF_LENGTH - 64, 1024], [HALF_WIDTH + 64, HALF_LENGTH + 64, 1040], all("sky"));
    plan.wall([-HALF_WIDTH, -BANK, -160], [HALF_WIDTH, BANK, -96], GROUND);
    plan.water([-HALF_WIDTH, -BANK, -96], [HALF_WIDTH, BANK, -8]);
    plan.drum([0, 0], [(-16, 208), (16, 208)], Finish(["deck", "orange", "slate"]));
    plan.drum([0, 0], [(-96, 64), (-16, 160)], SLATE);
    plan.halo(600, 240.0, "glow_white");
    plan.items("item_quad", &[[0, 0, 16]]);
    plan.point("info_player_intermission angles=9,105,0", [420, -420, 300], 0);
    for (turns, team, glow, hue) in [(0, "red", "glow_red", "1,0.45,0.4"), (2, "blue", "glow_blue", "0.4,0.6,1")] {
        plan.turns = turns + 1;
        plan.rampart(HALF_LENGTH, HALF_WIDTH, ["slate", "glow_white"]);
        plan.turns = turns;
        plan.rampart(HALF_WIDTH, HALF_LENGTH, [team, glow]);
        field(&mut plan, team, glow);
        keep(&mut plan, team, glow, hue);
        furnish(&mut plan, team);
    }
    plan
}

/// From the canal to the keep's wall, with a raised walk along its west side.
fn field(plan: &mut Plan, team: &'static str, glow: &'static str) {
    plan.wall([-HALF_WIDTH, BANK, -160], [HALF_WIDTH, HALF_LENGTH, 0], GROUND);
    plan.block([-HALF_WIDTH, BANK - 2, -48], [HALF_WIDTH, BANK, -40], all("glow_cyan"));
    plan.stairs([288, 0, -96], [416, 0], IVec2::Y, 5);
    plan.block([-HALF_WIDTH, 0, WALK - 32], [-576, 896, WALK], DECK);
    plan.block([576, 0, WALK - 32], [HALF_WIDTH, 256, WALK], DECK);
    plan.block([-576, 0, WALK - 20], [-574, 896, WALK - 12], all(glow));
    plan.block([574, 0, WALK - 20], [576, 256, WALK - 12], all(glow));
    for middle in [[-616, 216], [-616, 560], [616, 216]] {
        plan.column(middle, [0, WALK - 32], glow);
    }
    plan.jump_pad([-320, 420, 0], [-560, 400, WALK + 90]);
    plan.lift([600, 258, 0], [HALF_WIDTH - 8, 390, WALK]);
    plan.block([-96, 520, 0], [160, 584, 112], Finish(["deck", team, "slate"]));
    plan.block([160, 520, 0], [224, 584, 40], DECK);
}

/// A wall with two gates and a door from the walk, and behind it the flag on a dais.
fn keep(plan: &mut Plan, team: &'static str, glow: &'static str, hue: &str) {
    const FRONT: i32 = 896;
    const BACK: i32 = 960;
    for [west, east] in [[-HALF_WIDTH, -384], [-160, 320], [544, HALF_WIDTH]] {
        plan.wall([west, FRONT, 0], [east, BACK, WALK - 32], WALL);
        plan.block([west, FRONT - 4, 0], [east, BACK + 4, 32], SLATE);
    }
    plan.wall([-HALF_WIDTH, FRONT, WALK - 32], [HALF_WIDTH, BACK + 128, WALK], DECK);
    plan.wall([-576, FRONT, WALK], [HALF_WIDTH, BACK, 352], all(team));
    plan.block([-576, FRONT - 8, 352], [HALF_WIDTH, BACK + 8, 376], SLATE);
    plan.block([-574, FRONT - 2, WALK - 20], [HALF_WIDTH, FRONT, WALK - 12], all(glow));
    plan.block([-HALF_WIDTH, BACK + 128, WALK - 20], [608, BACK + 130, WALK - 12], all(glow));
    for x in [-272, 432] {
        plan.lamp([x, BACK + 20, 130], 60, hue);
    }
    plan.stairs([608, BACK + 544, 0], [HALF_WIDTH, BACK + 544], IVec2::NEG_Y, 13);

    plan.wall([-256, 1440, 0], [256, HALF_LENGTH, DAIS], TERRACE);
    plan.stairs([-128, 1248, 0], [128, 1248], IVec2::Y, 6);
    for x in [-216, 216] {
        plan.column([x, 1480], [DAIS, 288], glow);
    }
    plan.block([-272, 1424, 288], [272, HALF_LENGTH, 320], Finish(["deck", team, "wall"]));
    plan.block([-96, HALF_LENGTH - 8, DAIS], [96, HALF_LENGTH, 288], all(team));
    plan.block([-12, HALF_LENGTH - 10, DAIS + 24], [12, HALF_LENGTH - 8, 264], all(glow));
    plan.lamp([0, 1560, 240], 80, hue);
    plan.teleporter([-560, HALF_LENGTH, 0], [-672, 700, WALK], 270);
}

fn furnish(plan: &mut Plan, team: &str) {
    plan.items(&format!("team_CTF_{team}flag"), &[[0, 1600, DAIS]]);
    for ([x, y, z], yaw) in
        [([-420, 1500, 0], 270), ([420, 1620, 0], 270), ([-660, 1200, 0], 0), ([100, 1030, WALK], 180)]
    {
        for class in
            [format!("team_CTF_{team}player"), format!("team_CTF_{team}spawn"), "info_player_deathmatch".into()]
        {
            plan.point(&class, [x, y, z + 24], yaw);
        }
    }
    plan.items("weapon_rocketlauncher", &[[30, 720, 0]]);
    plan.items("weapon_railgun", &[[-672, 120, WALK]]);
    plan.items("weapon_lightning", &[[440, 1200, 0]]);
    plan.items("weapon_shotgun", &[[-400, 1260, 0]]);
    plan.items("weapon_plasmagun", &[[-300, 1030, WALK]]);
    plan.items("item_armor_combat", &[[690, 1640, 0]]);
    plan.items("item_health_mega", &[[-640, 60, -96]]);
    plan.items("item_health", &[[-690, 800, 0], [660, 780, 0], [-340, 1660, 0]]);
    plan.items("item_armor_shard", &[[-672, 300, WALK], [-672, 500, WALK], [420, 480, 0]]);
    plan.items("ammo_rockets", &[[260, 830, 0]]);
    plan.items("ammo_slugs", &[[420, 1030, WALK]]);
    plan.items("ammo_lightning", &[[340, 1400, 0]]);
    plan.items("ammo_shells", &[[-690, 1420, 0]]);
    plan.items("ammo_cells", &[[-100, 1030, WALK]]);
    plan.items("ammo_bullets", &[[60, 1040, 0]]);
}
