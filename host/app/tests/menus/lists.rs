//! The lists of arenas, however an editor has saved them.

use temblor_fixtures::{read, savings, write};
use tempfile::TempDir;

use crate::common::Game;

#[test]
fn each_gives_its_map_a_title_and_a_mode() {
    let (home, mut names) = (TempDir::new().unwrap(), Vec::new());
    let list = |name: &str| savings(&format!("{{\nmap {name} // mine\nlongname \"0{name}\"\ntype \"ffa ctf\"\n}}\n"));
    for (number, letter) in ('a'..).take(list("").len()).enumerate() {
        let (name, folder) = (format!("z{letter}"), home.path().join("baseoa"));
        write(folder.join(format!("Scripts/{name}.Arena")), &list(&name)[number]);
        // Only the first is played.
        write(folder.join(format!("maps/{name}.bsp")), if number == 0 { read("maps/oa_ctf4ish.bsp") } else { vec![0] });
        names.push(name);
    }
    let mut game = Game::in_home(home, "+set ui_gametype 4 +set ui_map za +set ui_opponents 0");
    game.keys("ENTER HOME ENTER");
    game.run("wait");
    assert_eq!(Vec::from_iter(game.cvar("g_mapRotation").split(' ').take(names.len())), names);
}
