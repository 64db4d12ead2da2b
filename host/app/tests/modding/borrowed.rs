//! Other people's modules, which `cargo xtask test` fetches: OpenArena's C, and ioquake3's game as bytecode.

use std::sync::OnceLock;

use temblor_abi::{ConnectionState, ModuleKind};
use temblor_fixtures::{borrowed, write};

use temblor_rules::{Player, WeaponId};
use tempfile::TempDir;

use crate::common::Game;
use crate::plot::Plot;
use crate::{succeed, tool};

/// With these of OpenArena's modules as the mod `oa`, and the stock ones for the rest.
fn with_openarenas(modules: &[&str], commands: &str) -> Game {
    static BUILT: OnceLock<std::path::PathBuf> = OnceLock::new();
    let built = BUILT.get_or_init(|| {
        let home = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("openarena");
        succeed(tool(&borrowed("openarena"), &home, "mod build --name oa"));
        home
    });
    let home = TempDir::new().unwrap();
    for file in modules.iter().map(|name| format!("oa/vm/{name}.wasm")) {
        write(home.path().join(&file), std::fs::read(built.join(&file)).unwrap());
    }
    Game::in_home(home, &format!("+set fs_game oa +set com_introplayed 1 +set bot_minplayers 0 {commands}"))
}

impl Game {
    /// Runs, fires, speaks, dies, and stays through a restart and a change of map.
    #[track_caller]
    fn play_a_round(&mut self) {
        assert_eq!(self.stage(), ConnectionState::ACTIVE, "{}", self.cvar("com_errorMessage"));
        self.run("wait 100");
        let before = self.player();
        self.run("+attack; wait 100; -attack");
        assert!(self.player().rounds(WeaponId::MACHINEGUN) < before.rounds(WeaponId::MACHINEGUN));
        self.run("+forward; wait 30; -forward; say hello there");
        assert!(self.player().origin.distance(before.origin) > 10.0 && self.has_printed("hello there"));
        self.run("kill");
        assert!(!self.player().is_alive());
        self.run("map_restart 0; wait 100; map oa_dm2; wait 50");
        assert!(self.player().is_alive() && self.headless.engine.services.console().failures() == 0);
    }
}

#[test]
fn openarenas_menu_starts_a_match_on_its_game_with_its_cgame() {
    let mut game = with_openarenas(&["qagame", "cgame", "ui"], "+set r_mode 3 +wait 20");
    // Single player, skirmish, next, fight.
    for place in [[320, 148], [400, 450], [580, 450], [580, 450]] {
        game.headless
            .engine
            .input(|client| client.move_mouse([-9999; 2]).and_then(|()| client.move_mouse(place)))
            .unwrap();
        game.keys("MOUSE1");
        game.run("wait");
    }
    game.run("wait 100");
    game.play_a_round();
    assert_eq!(game.times_printed("need botlib"), 1);
}

#[test]
fn openarenas_cgame_plays_its_demo() {
    let mut game = with_openarenas(&["cgame"], "+demo demo088-test1 +cl_demoSpeed 8");
    assert!(game.headless.engine.client().is_playing_demo() && game.cvar("cg_railTrailTime") == "600");
    game.headless.finish_demos().unwrap();
    assert_eq!(game.headless.engine.services.console().failures(), 0);
}

#[test]
fn either_of_openarenas_modules_plays_with_the_other_of_ours() {
    ["qagame", "cgame"].into_iter().for_each(|module| with_openarenas(&[module], "+map oa_dm1").play_a_round());
}

#[test]
fn real_bytecode_runs_a_level() {
    // The stock cgame speaks OpenArena's dialect, not Quake III's, so this client has one that draws nothing.
    let home = Plot::new(ModuleKind::Cgame).home();
    write(home.path().join("evil/vm/qagame.qvm"), std::fs::read(borrowed("qagame.qvm")).unwrap());
    let mut game = Game::in_home(home, "+set fs_game evil +map oa_dm1");
    let before = game.player();
    game.run("+forward; +attack; wait 100; -forward; -attack; cmd kill; wait 40; disconnect");
    let log = std::fs::read_to_string(game.home.path().join("evil/games.log")).unwrap();
    assert!(["gamename\\baseq3", "ClientBegin: 0", "MOD_SUICIDE"].iter().all(|part| log.contains(part)), "{log}");
    game.run("map oa_dm1; +attack; wait 100");
    assert!(game.player().rounds(WeaponId::MACHINEGUN) < before.rounds(WeaponId::MACHINEGUN));
}
