//! The client shows the player's own doings before the server has told of them, and is right.

mod common;

use common::Game;
use glam::Vec3;
use temblor_abi::Bounds;
use temblor_console::{Lane, Origin};
use temblor_services::terminal;
use temblor_text::{Info, info_blocks, number};

const MISSED: &str = "Prediction missed";

/// Alone on a map, with snapshots so late and so far apart that prediction has much to do.
fn alone_on(map: &str) -> Game {
    Game::new(&format!(
        "+set bot_minplayers 0 +set sv_fps 10 +set net_delay 16 +set cg_showmiss 1 +devmap {map} +wait 100 +god"
    ))
}

fn entities(map: &str, classname: &str) -> Vec<Info> {
    let all = info_blocks(temblor_fixtures::map(map).entities.as_ref());
    all.into_iter().filter(|entity| entity.get("classname") == classname).collect()
}

fn brushes(map: &str, classname: &str) -> Vec<Bounds> {
    let models = temblor_fixtures::map(map).models;
    let model = |entity: &Info| &models[number::int(&entity.get("model")[1..]) as usize];
    entities(map, classname).iter().map(model).map(|model| Bounds::new(model.mins, model.maxs)).collect()
}

impl Game {
    /// Runs a frame, and gives the player's eye as the client has it and as the newest snapshot does.
    fn eyes(&mut self) -> [Vec3; 2] {
        self.headless.frame().unwrap();
        let told = self.player().eye();
        self.headless.engine.services.console().append(Lane::Typed, Origin::User, "viewpos");
        self.headless.frame().unwrap();
        let console = self.headless.engine.services.console();
        let mut lines = console.scrollback.newest_first().map(|line| terminal::printable(&line.text).to_string());
        [number::floats(&lines.find(|line| line.contains(") : ")).unwrap()[1..]).into(), told]
    }

    /// Runs at a place from each side, and gives the eyes along each run.
    fn run_at(&mut self, target: Vec3, distance: f32) -> [Vec<[Vec3; 2]>; 4] {
        [(Vec3::X, 0), (Vec3::Y, 90), (Vec3::NEG_X, 180), (Vec3::NEG_Y, 270)].map(|(heading, yaw)| {
            let Vec3 { x, y, z } = target - heading * distance;
            self.run(&format!("setviewpos {x} {y} {z} {yaw}; wait 1"));
            self.headless.engine.services.console().append(Lane::Typed, Origin::User, "clear; +forward");
            let eyes = (0..50).map(|_| self.eyes()).collect();
            let has_missed = self.has_printed(MISSED);
            self.run("-forward");
            assert!(!has_missed, "towards {target} at a yaw of {yaw}");
            eyes
        })
    }
}

/// The first step of a run that is `is_sudden`, as the client has it and as the snapshots do.
fn first_steps(run: &[[Vec3; 2]], is_sudden: impl Fn(Vec3) -> bool) -> [Option<usize>; 2] {
    [0, 1].map(|side| run.windows(2).position(|pair| is_sudden(pair[1][side] - pair[0][side])))
}

#[test]
fn a_teleporter_is_foreseen() {
    let mut game = alone_on("oa_dm3");
    let runs = brushes("oa_dm3", "trigger_teleport").into_iter().flat_map(|gate| game.run_at(gate.center(), 130.0));
    let jumps = runs.map(|run| first_steps(&run, |step| step.length() > 200.0));
    let leads: Vec<i32> = jumps.filter_map(|[shown, told]| Some(told? as i32 - shown.unwrap() as i32)).collect();
    assert!(!leads.is_empty() && leads.iter().all(|&lead| lead > 0), "{leads:?}");
}

#[test]
fn a_jump_pad_is_foreseen() {
    let mut game = alone_on("wrackdm17");
    let pad = brushes("wrackdm17", "trigger_push")[0];
    let runs = game.run_at(pad.center().with_z(pad.max.z + 24.0), 200.0);
    let launches = runs.iter().map(|run| first_steps(run, |step| step.z > 4.0));
    let leads: Vec<i32> = launches.filter_map(|[shown, told]| Some(told? as i32 - shown.unwrap() as i32)).collect();
    assert!(!leads.is_empty() && leads.iter().all(|&lead| lead > 0), "{leads:?}");
}

#[test]
fn a_rider_moves_smoothly_with_a_mover() {
    let mut game = alone_on("oa_shine");
    let platform = brushes("oa_shine", "func_bobbing")[0];
    let Vec3 { x, y, z } = platform.center().with_z(platform.max.z + 80.0);
    game.run(&format!("sv_fps 20; setviewpos {x} {y} {z} 0 90; wait 300; clear"));
    let ride: Vec<[Vec3; 2]> = (0..200).map(|_| game.eyes()).collect();
    let [shown, told] =
        [0, 1].map(|side| ride.windows(2).map(|pair| pair[1][side].distance(pair[0][side])).fold(0.0, f32::max));
    assert!(told > 0.5 && shown < told / 2.0 && !game.has_printed(MISSED), "{shown} {told}");
}

#[test]
fn an_item_is_taken_once_and_before_the_server_says_so_unless_that_is_off() {
    const WEAPONS: usize = 3;
    let Vec3 { x, y, z } = number::floats(entities("oa_dm1", "weapon_shotgun")[0].get("origin")).into();
    let is_foreseen = |settings: &str| {
        let mut game = alone_on("oa_dm1");
        game.run(&format!("{settings}; setviewpos {x} {} {} 90; wait 60; clear", y - 200.0, z + 16.0));
        game.headless.engine.services.console().append(Lane::Typed, Origin::User, "+forward");
        let owned = game.player().stats[WEAPONS];
        assert!((0..250).any(|_| game.headless.frame().is_ok() && game.has_printed("Shotgun")), "{settings}");
        let is_early = game.player().stats[WEAPONS] == owned;
        game.run("-forward; wait 100");
        assert_eq!((game.times_printed("Shotgun"), game.player().weapon), (1, 3), "{settings}");
        is_early
    };
    assert_eq!(["echo", "cg_predictItems 0", "cg_nopredict 1"].map(is_foreseen), [true, false, false]);
}
