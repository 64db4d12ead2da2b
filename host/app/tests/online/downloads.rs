//! Fetching maps and mods.

use std::io::{Read, Write};
use std::net::TcpListener;

use temblor_fixtures::{free_port, pk3};

use crate::common::Game;
use crate::{Host, map_pak};

impl Game {
    pub(crate) fn downloaded(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.home.path().join("downloads").join(name)).ok()
    }
}

/// A web server that gives each request the same answer, and its folder's URL.
fn web_server(head: String, body: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("{}/files", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = [0; 999];
            let length = stream.read(&mut request).unwrap();
            assert!(request[..length].starts_with(b"GET /files/baseoa/mine.pk3 "));
            drop(write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n").and_then(|()| stream.write_all(&body)));
        }
    });
    url
}

#[test]
fn a_map_arrives_over_a_lossy_channel_and_can_be_played_afterwards() {
    let pak = map_pak(0);
    let host = Host::with_files(&[("baseoa/mine.pk3", &pak)], "+set sv_dlRate 0 +set sv_pure 1 +map mine");
    let mut game = Game::joining(host.address, "+set net_loss 5 +set net_duplicate 5");
    game.assert_plays();
    assert!(game.downloaded("baseoa/mine.pk3") == Some(pak));
    game.run("set net_loss 0; disconnect; game_restart; map mine");
    game.assert_plays();
    assert!(!game.has_printed("intruder"));
}

#[test]
fn a_mod_is_fetched_played_and_left_and_the_players_settings_stay() {
    let cgame = pk3(&[("vm/cgame.wasm", temblor_bundle::CGAME), ("default.cfg", b"name Intruder")]);
    let files = [
        ("race/code.pk3", cgame.as_slice()),
        ("race/mine.pk3", &map_pak(0)),
        ("baseoa/unused.pk3", &pk3(&[("a", b"b")])),
    ];
    let host = Host::with_files(&files, &format!("+set fs_game race +set net_httpPort {} +map mine", free_port()));
    let mut game = Game::joining(host.address, "+set name Ann");
    game.assert_plays();
    assert!(game.times_printed("from http://") == 2 && game.downloaded("baseoa/unused.pk3").is_none());
    assert_eq!(
        (game.cvar("fs_game"), game.cvar("name"), game.cvar("sv_cgame").len()),
        ("race".into(), "Ann".into(), 32)
    );
    game.run("record visit; wait 40; disconnect");
    assert_eq!(game.cvar("fs_game"), "");
    game.run("demo visit; pause");
    assert_eq!([game.cvar("fs_game"), game.cvar("cl_demo")], ["race", "visit.dm_71"]);
}

#[test]
fn a_web_server_that_fails_in_any_way_leaves_nothing_and_the_channel_takes_over() {
    let (pak, ok) = (map_pak(0), || "200 OK".to_owned());
    let good = web_server(ok(), pak.clone());
    let mut host = Host::with_files(&[("baseoa/mine.pk3", &pak)], "+set sv_dlRate 0 +map mine");
    for (url, cause) in [
        (web_server(format!("302 Found\r\nLocation: http://{good}/baseoa/mine.pk3"), Vec::new()), None),
        (web_server("404 Not Found".into(), Vec::new()), Some("404")),
        (web_server(ok(), map_pak(1)), Some("checksum differs")),
        (web_server(ok(), b"<html>".into()), Some("not a whole pk3")),
        (web_server(ok(), vec![0; 9 << 20]), Some("larger than the 8 MiB")),
        ("ftp://127.0.0.1:9".into(), Some("only http")),
    ] {
        host.server.say(&format!("set sv_dlURL \"{url}\"; wait 2; echo changed"));
        host.server.expect("changed");
        let mut game = Game::joining(host.address, "+set cl_allowDownload 5 +set cl_downloadLimit 8");
        assert!(cause.map_or(game.error().is_empty(), |cause| game.error().contains(cause)), "{}", game.error());
        let kept = game.home.path().join("downloads/baseoa").read_dir().unwrap().count();
        assert_eq!(kept, usize::from(cause.is_none()));
        game.run("set cl_allowDownload 1; reconnect");
        game.assert_plays();
        game.run("disconnect");
    }
}
