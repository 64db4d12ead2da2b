//! A pure server with more paks than the protocol can list.

use temblor_fixtures::{Program, pk3};

use crate::common::Game;
use crate::{PROGRAM, home_with, map_pak};

/// Serves the map `mine` among 2,000 paks of other maps in `folder`, which all sort above it and the game's own.
/// Gives the warnings of the server, once a player has fetched the map and got in.
fn join(folder: &str) -> Vec<String> {
    let home = home_with(&[("baseoa/mine.pk3", &map_pak(0))]);
    std::fs::create_dir_all(home.path().join(folder)).unwrap();
    for number in 0..2000 {
        let pak = pk3(&[(&format!("maps/other{number}.bsp"), number.to_string().as_bytes())]);
        std::fs::write(home.path().join(format!("{folder}/pak9{number:04}-of-a-long-name.pk3")), pak).unwrap();
    }
    let program = std::path::Path::new(PROGRAM).with_file_name("temblor-server");
    let arguments = format!("+set fs_game {folder} +set sv_pure 1 +set sv_dlRate 0 +map mine");
    let (mut server, address) = Program::server(program, home.path(), &arguments);
    let game = Game::joining(address, "");
    game.assert_plays();

    let listed = game.cvar("sv_paks");
    let is_listed = |checksum: i32| listed.split(' ').any(|word| word == checksum.to_string());
    assert_eq!(listed.split_whitespace().count(), 300);
    assert!(
        temblor_fixtures::files()
            .paks()
            .filter(|pak| pak.name.starts_with(b"baseoa/pak"))
            .all(|pak| is_listed(pak.checksum))
    );
    let [names, checksums] = ["sv_referencedPakNames", "sv_referencedPaks"].map(|name| game.cvar(name));
    assert_eq!(names.split_whitespace().count(), checksums.split_whitespace().count());
    assert!(names.split(' ').any(|name| name == "baseoa/mine"), "{names}");
    server.expect("ClientBegin");
    server.log.iter().filter(|line| line.starts_with("warning: ")).cloned().collect()
}

#[test]
fn the_level_and_the_games_own_paks_are_listed_and_the_others_are_counted() {
    let count = temblor_fixtures::files().paks().count() + 2001;
    let warnings = join("baseoa");
    let start = format!("warning: sv_paks has room for 300 of {count} paks, and leaves out baseoa/pak9");
    let end = format!("-of-a-long-name.pk3 and {} more", count - 303);
    assert!(matches!(&warnings[..], [only] if only.starts_with(&start) && only.ends_with(&end)), "{warnings:?}");
}

#[test]
fn a_mod_with_too_many_paks_to_send_does_not_crowd_out_the_map() {
    let warnings = join("huge");
    assert_eq!(
        Vec::from_iter(warnings.iter().filter_map(|line| line.split(' ').nth(1))),
        ["sv_paks", "sv_referencedPaks"]
    );
}
