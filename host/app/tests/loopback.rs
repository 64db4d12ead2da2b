//! Whole matches in one thread: the stock modules, the server and the client, joined by the real protocol.

mod common;

use common::Game;
use glam::Vec3;
use temblor_abi::{ConnectionState, EntityId, Key, angles};
use temblor_console::{Lane, Origin};
use temblor_fixtures::{LOCATE_GAME_DATA, module_text, write};
use temblor_scene::Size;
use tempfile::TempDir;

const FRAMES_A_SECOND: usize = 125;
const DEGREES_A_COUNT: f32 = 5.0 * 0.022;
const HEALTH: usize = 0;
const SCORE: usize = 0;

impl Game {
    /// Turns towards a point with the mouse, and waits for the snapshot that shows it.
    fn aim_at(&mut self, target: Vec3) {
        let turn = (angles::facing(target - self.player().eye()) - self.player().view_angles).map(angles::wrap)
            / DEGREES_A_COUNT;
        self.headless.engine.input(|client| client.move_mouse([-turn.y as i32, turn.x as i32])).unwrap();
        (0..8).for_each(|_| self.headless.frame().unwrap());
    }
}

#[test]
fn the_player_frags_the_opponent() {
    let mut game = Game::new("+name Ann +devmap oa_dm1 +god +give railgun +give slugs +wait 20 +weapon 7 ++attack");
    for _ in 0..300 * FRAMES_A_SECOND / 8 {
        let snapshot = game.headless.engine.client().snapshot().unwrap();
        let opponent = snapshot.entities.iter().find(|entity| entity.number.client().is_some());
        game.aim_at(opponent.map_or(snapshot.player.eye() + Vec3::X, |entity| entity.pos.base));
        if game.has_printed(" by Ann") {
            break;
        }
        game.headless.engine.services.console().append(Lane::Typed, Origin::User, "give ammo");
    }
    game.run("-attack");
    let log = std::fs::read_to_string(game.home.path().join("baseoa/games.log")).unwrap();
    assert!(log.contains(": Ann killed ") && game.player().persistant[SCORE] >= 1, "{log}");
}

#[test]
fn prediction_agrees_with_the_server_until_the_server_knows_better() {
    let mut game = Game::new("+set bot_minplayers 0 +set cg_showmiss 1 +devmap oa_dm1 +god +wait 100");
    let start = game.player().origin;
    for _ in 0..10 {
        game.run("+forward; +left; +moveup; wait 30; -left; -moveup; wait 30; -forward");
    }
    assert!(game.player().origin.distance(start) > 32.0 && !game.has_printed("Prediction missed"));
    // The client learns of this only from the next snapshot.
    game.run("+back; wait 10; g_speed 2000");
    assert!(game.has_printed("Prediction missed"));
}

#[test]
fn a_snapshot_holds_only_what_may_be_seen() {
    let mut game = Game::new("+set bot_minplayers 0 +devmap oa_dm1");
    let [here, there] = ["1128 1424 72", "-64 1183 -104"].map(|place| {
        game.run(&format!("setviewpos {place} 0; wait 60"));
        let entities = game.headless.engine.client().snapshot().unwrap().entities;
        entities.iter().map(|entity| entity.pos.base.truncate().to_array()).collect::<Vec<_>>()
    });
    let shotgun = [-64.0, 1279.0];
    assert!(!here.is_empty() && !here.contains(&shotgun) && there.contains(&shotgun), "{here:?}");
}

#[test]
fn every_map_loads_and_spawns_a_player() {
    let (mut game, maps) = (Game::new("+set bot_minplayers 0"), temblor_fixtures::map_names());
    assert!(maps.len() >= 85, "{} maps", maps.len());
    for map in maps {
        game.run(&format!("map {map}"));
        assert_eq!(
            (game.stage(), game.cvar("mapname")),
            (ConnectionState::ACTIVE, map.clone()),
            "{}",
            game.cvar("com_errorMessage")
        );
        // A player who is stuck in a wall neither stands nor falls.
        let player = game.player();
        let free = player.ground_entity != EntityId::NONE || player.velocity != Vec3::ZERO;
        assert!(player.stats[HEALTH] > 0 && player.weapon > 0 && free, "{map}: {player:?}");
    }
    assert_eq!(game.headless.engine.services.console().failures(), 0);
}

#[test]
fn the_player_plays_on_after_a_restart_and_a_map_that_does_not_load() {
    let mut game = Game::new("+set bot_minplayers 0 +devmap oa_dm1 +give all");
    game.run("map nosuch");
    assert!(game.has_printed("maps/nosuch.bsp") && game.player().ammo[5] > 0);
    game.run("map_restart 0");
    let fresh = game.player();
    game.run("+forward");
    assert!(fresh.ammo[5] == 0 && game.player().origin.distance(fresh.origin) > 16.0);
}

#[test]
fn the_menu_starts_pauses_and_leaves_a_match() {
    let mut game = Game::new("");
    (0..2).for_each(|_| game.tap(Key::ENTER, ""));
    game.run("wait 20");
    assert_eq!((game.stage(), game.cvar("mapname")), (ConnectionState::ACTIVE, "oa_dm1".into()));

    let mut time_after = |key| {
        game.tap(key, "");
        game.run("wait");
        let before = game.player().command_time;
        game.run("wait");
        game.player().command_time - before
    };
    assert_eq!([time_after(Key::ESCAPE), time_after(Key::ESCAPE).signum()], [0, 1]);
    game.run("disconnect");
    assert_eq!((game.stage(), game.cvar("sv_running")), (ConnectionState::DISCONNECTED, "0".into()));
}

#[test]
fn a_config_full_of_unknown_names_does_not_end_the_match() {
    let mut game = Game::new("+set bot_minplayers 0 +map oa_dm1");
    game.run(&"r_unheardOf 1\n".repeat(200));
    assert_eq!(game.stage(), ConnectionState::ACTIVE);
}

#[test]
fn a_resize_restarts_only_a_module_that_cannot_follow_it() {
    let resize = |game: &mut Game| {
        [400, 500].into_iter().for_each(|width| game.headless.engine.client().resize(Size::new(width, 300)));
        game.run("wait 10");
        game.stage()
    };
    let mut stock = Game::new("+map oa_dm1 +togglemenu");
    assert_eq!((resize(&mut stock), stock.cvar("cl_paused")), (ConnectionState::ACTIVE, "1".into()));

    // It asks for the glconfig once and prints a line, as it starts.
    let body = "(if (i32.eqz (local.get $command)) (then
        (drop (call $ask (i32.const 49) (i32.const 4096) (i32.const 0)))
        (drop (call $ask (i32.const 0) (i32.const 256) (i32.const 0))))) (i32.const 0)";
    let home = TempDir::new().unwrap();
    write(home.path().join("old/vm/cgame.wasm"), wat::parse_str(module_text(body, &["started\n"])).unwrap());
    let mut old = Game::in_home(home, "+set fs_game old +map oa_dm1");
    assert_eq!((resize(&mut old), old.times_printed("started")), (ConnectionState::ACTIVE, 2));

    stock.run("vid_restart; wait 10");
    let before = stock.player().origin;
    stock.run("+back");
    assert!(stock.player().origin != before && stock.times_printed("UnnamedPlayer entered") == 1);
}

#[test]
fn chat_stays_text() {
    let mut game = Game::new("+set bot_minplayers 0 +map oa_dm1 +messagemode");
    game.tap(Key::SPACE, "hi\"; quit // $name");
    game.tap(Key::ENTER, "");
    game.run("wait");
    assert!(game.has_printed(" quit // $name") && !game.headless.engine.services.is_quitting());
}

#[test]
fn a_module_that_fails_ends_at_the_menu_with_its_name() {
    let in_second_call = |first| {
        format!("(if (i32.eq (local.get $command) (i32.const {first})) (then (return (i32.const 6)))) unreachable")
    };
    let name_the_game = format!("{LOCATE_GAME_DATA} (call $ask (i32.const 18) (i32.const 20) (i32.const 256))");
    for (module, body, cause) in [
        (
            "qagame",
            format!("(if (i32.eq (local.get $command) (i32.const 7)) (then unreachable)) {name_the_game}"),
            "crashed",
        ),
        (
            "cgame",
            "(call $ask (i32.const 17) (i32.const 0) (i32.const 0)) (loop (br 0))".to_owned(),
            "without returning",
        ),
        ("cgame", "(call $ask (i32.const 41) (i32.const -1) (i32.const 0))".into(), "AddEntity"),
        ("ui", in_second_call(0), "crashed"),
        ("ui", "(i32.const 99)".into(), "99 is not a valid version"),
    ] {
        let home = TempDir::new().unwrap();
        write(
            home.path().join(format!("bad/vm/{module}.wasm")),
            wat::parse_str(module_text(&body, &["baseoa-1"])).unwrap(),
        );
        let mut game = Game::in_home(home, "+set fs_game bad +map oa_dm1");
        let message = game.cvar("com_errorMessage");
        assert!(message.contains(&format!("bad/vm/{module}.wasm")) && message.contains(cause), "{message}");
        assert_eq!(
            (game.stage(), game.headless.engine.services.console().failures()),
            (ConnectionState::DISCONNECTED, 1)
        );

        // The menu that shows it works, and with the module gone, so does the game.
        std::fs::remove_dir_all(game.home.path().join("bad/vm")).unwrap();
        game.run("map oa_dm1");
        assert_eq!(game.stage(), ConnectionState::ACTIVE, "{module}");
    }
}
