//! What the pages do to the game.

use std::collections::BTreeMap;

use temblor_abi::{ConnectionState, Key};
use temblor_fixtures::write;
use tempfile::TempDir;

use crate::common::Game;

impl Game {
    fn cvars(&self) -> BTreeMap<String, String> {
        let console = self.headless.engine.services.console();
        console.cvars.iter().map(|cvar| (cvar.name().to_string(), cvar.text().to_string())).collect()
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

    game.run("menu mods");
    game.keys("z ENTER");
    game.run("wait");
    assert_eq!(game.cvar("fs_game"), NAME);
    assert!(!game.cvars().contains_key("hacked"));
}
