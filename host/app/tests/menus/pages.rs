//! What the pages do to the game.

use std::collections::BTreeMap;

use temblor_abi::{ConnectionState, Key};
use temblor_fixtures::write;
use tempfile::TempDir;

use crate::common::Game;

const SPECTATOR: i32 = 3;

impl Game {
    fn team(&self) -> i32 {
        self.player().persistant[3]
    }

    fn bots(&mut self) -> usize {
        let before = self.times_printed(" bot");
        self.run("status");
        self.times_printed(" bot") - before
    }

    fn cvars(&self) -> BTreeMap<String, String> {
        let console = self.headless.engine.services.console();
        console.cvars.iter().map(|cvar| (cvar.name().to_string(), cvar.text().to_string())).collect()
    }
}

#[test]
fn a_quick_match_is_what_was_set_up_and_its_menu_changes_teams_and_bots() {
    let mut game = Game::new("");
    // Capture the flag, which oa_dm1 does not list; instagib; a bot more; a capture less; warm-up.
    game.keys("ENTER m ENTER c ENTER w RIGHTARROW b RIGHTARROW c LEFTARROW w ENTER HOME ENTER");
    game.run("wait 100");
    let rules = ["g_gametype", "g_instantgib", "g_rockets", "capturelimit", "timelimit", "g_doWarmup"];
    assert_eq!(rules.map(|name| game.cvar(name)), ["4", "1", "0", "7", "10", "1"]);
    let map = game.cvar("mapname");
    assert!(temblor_fixtures::map(&map).entities.to_string().contains("team_CTF_redflag"), "{map}");
    assert!(game.cvar("g_mapRotation").starts_with(&format!("{map} ")));
    assert!(game.bots() == 4 && game.team() != SPECTATOR);

    game.keys("ESCAPE r ENTER");
    game.run("wait 300");
    assert!(game.has_printed("is ready"));

    game.keys("ESCAPE b ENTER ENTER ENTER");
    assert_eq!(game.bots(), 5);
    game.keys("END UPARROW ENTER");
    assert_eq!(game.bots(), 4);
    game.keys("END ENTER");
    assert_eq!(game.bots(), 0);

    game.keys("ESCAPE v ENTER t ENTER END ENTER");
    game.run("wait 600");
    assert_eq!(game.cvar("timelimit"), "30");
    game.keys("ESCAPE t ENTER w ENTER");
    game.run("wait");
    assert_eq!((game.team(), game.cvar("cl_paused")), (SPECTATOR, "0".into()));
}

#[test]
fn every_setting_is_a_real_cvar_whose_default_the_menus_know() {
    let real = Game::new("+map oa_dm1").cvars();
    let mut game = Game::new("");
    let before = game.cvars();
    for page in ["player", "controls", "gamepad", "video", "sound", "hud", "game"] {
        game.run(&format!("menu {page}"));
        // The first line of video is the renderer.
        game.keys(if page == "video" { "HOME DOWNARROW" } else { "HOME" });
        (0..if page == "video" { 11 } else { 20 }).for_each(|_| game.keys("LEFTARROW DOWNARROW"));
    }
    let changed: Vec<_> = game.cvars().into_iter().filter(|(name, now)| before.get(name) != Some(now)).collect();
    assert!(changed.len() > 40, "{changed:?}");
    for (name, _) in changed {
        game.run(&format!("reset {name}"));
        assert_eq!(real.get(&name), Some(&game.cvar(&name)), "{name}");
    }
}

#[test]
fn demos_that_are_sorted_into_folders_play_from_the_menu() {
    let (home, demo) = (TempDir::new().unwrap(), temblor_fixtures::read("demos/demo088-test1.dm_71"));
    let demos = home.path().join("baseoa/demos");
    write(demos.join("Zagreb 2009/finals/Last.DM_71"), &demo);
    write(demos.join("demos/nested.dm_71"), &demo);
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", demos.join("again")).unwrap();
    let mut game = Game::in_home(home, "");
    for (keys, played) in [("z ENTER", "last"), ("d d ENTER", "nested")] {
        game.run("disconnect; menu demos");
        game.keys(keys);
        game.run("wait");
        assert!(game.cvar("cl_demo").to_lowercase().contains(played), "{}", game.cvar("cl_demo"));
    }
}

#[test]
fn names_of_players_demos_maps_and_mods_stay_text() {
    const NAME: &str = "zz; set hacked 1; $name";
    let home = TempDir::new().unwrap();
    write(home.path().join(format!("baseoa/demos/{NAME}.dm_71")), temblor_fixtures::read("demos/demo088-test1.dm_71"));
    write(home.path().join(format!("{NAME}/empty.pk3")), [b"PK\x05\x06".as_slice(), &[0; 18]].concat());
    write(home.path().join(format!("baseoa/maps/{NAME}.bsp")), "not a map");
    let mut game = Game::in_home(home, "");

    game.keys("s ENTER HOME ENTER");
    game.tap(Key::ascii(b'x'), "\";set hacked 1\\");
    game.keys("ENTER");
    assert_eq!(game.cvar("name"), "UnnamedPlayerset hacked 1");

    game.run("menu demos");
    game.keys("z ENTER");
    game.run("wait");
    assert!(game.stage() == ConnectionState::ACTIVE && game.cvar("cl_demo").contains(NAME));
    game.keys("ESCAPE p ENTER");
    game.run("wait");
    assert_eq!(game.cvar("cl_paused"), "1");
    game.keys("ESCAPE s s ENTER");
    game.run("menu maps");
    assert_eq!(game.stage(), ConnectionState::DISCONNECTED);

    game.keys("END ENTER HOME ENTER ENTER");
    game.run("wait");
    assert!(game.cvar("com_errorMessage").contains(NAME), "{}", game.cvar("com_errorMessage"));
    game.keys("ESCAPE");
    assert_eq!(game.cvar("com_errorMessage"), "");

    // A demo that has gone since it was listed is reported over the list.
    game.run("menu demos");
    std::fs::remove_file(game.home.path().join(format!("baseoa/demos/{NAME}.dm_71"))).unwrap();
    game.keys("z ENTER z");
    assert!(game.cvar("com_errorMessage").contains(NAME));
    game.keys("ENTER");
    assert_eq!(game.cvar("com_errorMessage"), "");

    game.run("menu mods");
    game.keys("z ENTER");
    game.run("wait");
    assert_eq!(game.cvar("fs_game"), NAME);
    assert!(!game.cvars().contains_key("hacked"));
}
