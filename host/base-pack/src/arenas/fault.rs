//! Fault Line, for duels and free-for-all: a court with a pool, a gallery around two sides, and a tower with a bridge.

use glam::IVec2;

use super::parts::{DECK, GROUND, SLATE, TERRACE, WALL};
use super::plan::{Finish, Plan, all};

const EDGE: i32 = 768;
const GALLERY: i32 = 160;
const TOP: i32 = 288;

pub(super) fn plan() -> Plan {
    let mut plan = Plan::new("Fault Line");
    for turns in (0..4).rev() {
        plan.turns = turns;
        plan.rampart(EDGE, EDGE, ["orange", "glow_white"]);
        plan.wall([-EDGE, 192, -160], [192, EDGE, 0], GROUND);
        plan.block([-216, 192, 0], [192, 216, 4], all("wall"));
        plan.block([-192, 190, -48], [190, 192, -40], all("glow_cyan"));
    }
    plan.wall([-EDGE - 64, -EDGE - 64, 1024], [EDGE + 64, EDGE + 64, 1040], all("sky"));
    plan.wall([-192, -192, -160], [192, 192, -96], GROUND);
    plan.water([-192, -192, -96], [192, 192, -8]);
    plan.stairs([32, -64, -96], [32, 64], IVec2::X, 5);
    gallery(&mut plan);
    tower(&mut plan);
    plan.jump_pad([192, -520, 0], [72, -190, TOP + 90]);
    plan.jump_pad([-400, 160, 0], [-330, 430, GALLERY + 100]);
    // Cover in the court.
    plan.block([-560, -200, 0], [-464, -104, 96], Finish(["deck", "orange", "slate"]));
    plan.block([-464, -184, 0], [-400, -120, 40], DECK);
    plan.block([-120, -600, 0], [-24, -504, 96], Finish(["deck", "orange", "slate"]));
    furnish(&mut plan);
    plan
}

/// An arcade to the north and a solid terrace to the east, with stairs at both ends.
fn gallery(plan: &mut Plan) {
    plan.wall([-EDGE, 448, GALLERY - 32], [448, EDGE, GALLERY], DECK);
    plan.block([-608, 446, GALLERY - 20], [448, 448, GALLERY - 12], all("glow_cyan"));
    plan.block([-EDGE, EDGE - 4, 96], [448, EDGE, 104], all("glow_cyan"));
    for x in [-560, -240, 80, 400] {
        plan.column([x, 488], [0, GALLERY - 32], "glow_cyan");
        plan.lamp([x - 120, 630, 84], 45, "0.4,0.85,1");
    }
    plan.stairs([-EDGE, 128, 0], [-608, 128], IVec2::Y, 10);
    plan.wall([448, -320, 0], [EDGE, EDGE, GALLERY], TERRACE);
    plan.block([444, -320, 0], [448, 448, 32], SLATE);
    plan.block([446, -320, GALLERY - 20], [448, 446, GALLERY - 12], all("glow_orange"));
    plan.stairs([608, -640, 0], [EDGE, -640], IVec2::Y, 10);
    // A gateway parts the two, and breaks the line of fire.
    for x in [448, 704] {
        plan.block([x, 256, GALLERY], [x + 64, 320, GALLERY + 144], WALL);
    }
    plan.block([448, 248, GALLERY + 144], [EDGE, 328, GALLERY + 192], all("orange"));
    plan.block([512, 280, GALLERY + 140], [704, 296, GALLERY + 144], all("glow_white"));
    plan.block([-96, 448, GALLERY], [160, 472, GALLERY + 44], WALL);
}

/// A lift to its roof, a teleporter beneath, and a bridge to the island that floats over the pool.
fn tower(plan: &mut Plan) {
    plan.wall([-EDGE, -EDGE, 160], [-448, -448, TOP], TERRACE);
    plan.wall([-480, -EDGE, 0], [-448, -608, 160], WALL);
    plan.column([-488, -488], [0, 160], "glow_orange");
    plan.block([-EDGE, -450, 168], [-446, -446, 176], all("glow_orange"));
    plan.lamp([-620, -600, 110], 55, "1,0.7,0.45");
    plan.lift([-446, -EDGE + 8, 0], [-320, -636, TOP]);
    plan.turns = 2;
    plan.teleporter([624, EDGE, 0], [-640, -640, GALLERY], 0);
    plan.turns = 0;

    let span = |z: i32, half: i32| {
        [
            [-470 - half, -470 + half, z],
            [-470 + half, -470 - half, z],
            [-100 - half, -100 + half, z],
            [-100 + half, -100 - half, z],
        ]
    };
    plan.solid(&[span(TOP - 2, 36), span(TOP - 24, 28)].concat(), Finish(["floor", "slate", "slate"]));
    plan.solid(&[span(TOP - 24, 6), span(TOP - 28, 6)].concat(), all("glow_cyan"));
    plan.drum([0, 0], [(TOP - 24, 160), (TOP, 160)], Finish(["deck", "orange", "slate"]));
    plan.drum([0, 0], [(TOP - 32, 150), (TOP - 24, 150)], all("glow_cyan"));
    plan.drum([0, 0], [(TOP - 120, 36), (TOP - 32, 144)], SLATE);
    plan.drum([0, 0], [(TOP - 168, 4), (TOP - 120, 30)], all("glow_cyan"));
    plan.halo(640, 260.0, "glow_cyan");
}

fn furnish(plan: &mut Plan) {
    for (place, yaw) in [
        ([-680, 680, GALLERY], 315),
        ([300, 680, GALLERY], 250),
        ([680, 60, GALLERY], 180),
        ([500, -690, 0], 135),
        ([-680, -300, 0], 20),
        ([-100, 690, 0], 270),
        ([340, 320, 0], 225),
        ([-690, -540, TOP], 20),
    ] {
        plan.point("info_player_deathmatch", [place[0], place[1], place[2] + 24], yaw);
    }
    plan.point("info_player_intermission angles=10,128,0", [560, -640, 330], 0);
    plan.items("weapon_rocketlauncher", &[[0, 0, TOP], [340, -60, 0]]);
    plan.items("weapon_railgun", &[[-660, -660, TOP]]);
    plan.items("weapon_lightning", &[[-400, 640, 0]]);
    plan.items("weapon_plasmagun", &[[30, 600, GALLERY]]);
    plan.items("weapon_shotgun", &[[-620, 20, 0], [600, -160, GALLERY]]);
    plan.items("weapon_grenadelauncher", &[[-200, -690, 0]]);
    plan.items("item_health_mega", &[[-60, 0, -96]]);
    plan.items("item_armor_body", &[[340, 660, 0]]);
    plan.items("item_armor_combat", &[[-512, -152, 96]]);
    plan.items("item_quad !gametype=tournament", &[[690, 440, GALLERY]]);
    plan.items("item_armor_shard", &[[-380, -380, TOP], [-300, -300, TOP], [-220, -220, TOP]]);
    plan.items("item_health_small", &[[-480, 700, GALLERY], [-400, 700, GALLERY], [-320, 700, GALLERY]]);
    plan.items("item_health", &[[380, -420, 0], [-200, 330, 0], [700, -260, GALLERY], [-700, -500, 0]]);
    plan.items("item_health_large", &[[-690, 680, 0]]);
    plan.items("ammo_rockets", &[[160, 330, 0], [520, 120, GALLERY]]);
    plan.items("ammo_slugs", &[[60, -700, 0]]);
    plan.items("ammo_lightning", &[[120, 690, 0]]);
    plan.items("ammo_cells", &[[-180, 560, GALLERY]]);
    plan.items("ammo_shells", &[[-690, -100, 0]]);
    plan.items("ammo_bullets", &[[690, -700, 0], [-320, -60, 0]]);
}
