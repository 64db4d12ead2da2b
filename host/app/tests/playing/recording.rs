//! Recording demos and playing them back.

use std::collections::BTreeMap;

use temblor_abi::ConnectionState;
use temblor_console::{Lane, Origin};
use temblor_fixtures::{Run, write};
use temblor_protocol::Snapshot;
use tempfile::TempDir;

use crate::common::Game;

/// The snapshots that pass while `script` runs and any demo plays, by their time and without their numbers.
fn watch(game: &mut Game, script: &str) -> BTreeMap<i32, Snapshot> {
    game.headless.engine.services.console().append(Lane::Startup, Origin::User, script);
    let mut seen = BTreeMap::new();
    while game.headless.engine.is_scripted() || game.headless.engine.client().is_playing_demo() {
        game.headless.frame().unwrap();
        let snapshot = game.headless.engine.client().snapshot();
        seen.extend(snapshot.map(|snapshot| (snapshot.server_time, Snapshot { number: 0, ..snapshot })));
    }
    seen
}

fn demos(game: &Game) -> Vec<String> {
    let files = std::fs::read_dir(game.home.path().join("baseoa/demos")).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn a_recording_plays_back_every_snapshot_and_message_through_a_change_of_map() {
    let mut game = Game::new("+set bot_minplayers 4 +map oa_dm1 +wait 200");
    let script = "record duel; +forward; +attack; wait 300; say first-map; wait 50; map oa_dm4; wait 300; \
                  say second-map; wait 50; stoprecord";
    let live = watch(&mut game, script);
    let played = watch(&mut game, "disconnect; clear; demo duel");
    assert!(played.len() > 80 && played.len() + 4 >= live.len(), "{} of {}", played.len(), live.len());
    assert!(played.iter().all(|(time, snapshot)| live.get(time).is_none_or(|seen| seen == snapshot)));
    assert!(played.keys().filter(|time| !live.contains_key(time)).count() <= 1);
    assert_eq!(["first-map", "second-map"].map(|text| game.times_printed(text)), [1, 1]);
    assert_eq!((game.stage(), game.cvar("cl_demo")), (ConnectionState::DISCONNECTED, String::new()));
}

#[test]
fn no_recording_is_overwritten_and_automatic_ones_hold_a_level_each() {
    let mut game = Game::new("+map oa_dm1 +record take +wait 50 +stoprecord");
    let first = std::fs::read(game.home.path().join("baseoa/demos/take.dm_71")).unwrap();
    game.run("record take.dm_71; wait 20; record other; stoprecord");
    assert!(game.has_printed("is being recorded already"));
    assert_eq!(std::fs::read(game.home.path().join("baseoa/demos/take-1.dm_71")).unwrap(), first);

    game.run("cl_autoRecordDemo 1; map oa_dm4; wait 50; map oa_dm1; wait 50; demo take; wait 20; disconnect");
    let names = demos(&game);
    let ends = ["_oa_dm1.dm_71", "_oa_dm4.dm_71"].map(|end| names.iter().filter(|name| name.ends_with(end)).count());
    assert_eq!((names.len(), ends), (4, [1, 1]), "{names:?}");
}

#[test]
fn a_demo_can_be_paused_slowed_cut_and_followed() {
    let mut game = Game::new("+demo demo088-test1 +wait 100");
    let time = |game: &Game| game.headless.engine.client().snapshot().unwrap().server_time;
    let mut passed = |script| {
        let before = time(&game);
        game.run(script);
        time(&game) - before
    };
    assert!((950..=1050).contains(&passed("wait 84")));
    assert!((200..=300).contains(&passed("timescale 0.25; wait 84")));
    assert_eq!(passed("pause; wait 84"), 0);
    assert!((3900..=4100).contains(&passed("pause; timescale 4; record clip; wait 84")));

    let clip = watch(&mut game, "set nextdemo echo all-over; demo clip");
    game.run("echo");
    assert!((75..=85).contains(&clip.len()), "{}", clip.len());
    assert_eq!(["timescale", "sv_cheats", "nextdemo"].map(|name| game.cvar(name)), ["1", "0", ""]);
    assert_eq!(game.times_printed("all-over"), 1);
}

#[test]
fn a_timedemo_draws_a_frame_for_each_50_ms_and_leaves_no_settings() {
    let home = TempDir::new().unwrap();
    let temblor = |arguments| Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), arguments);
    // A file that was cut off plays as far as it goes.
    let whole = temblor_fixtures::read("demos/demo088-test1.dm_71");
    write(home.path().join("cut.dm_71"), &whole[..60_000]);
    let digest: serde_json::Value = serde_json::from_str(&temblor("demo digest HOME/cut.dm_71").stdout).unwrap();
    let [first, last] = [0, 4].map(|sample| digest["samples"][sample]["serverTime"].as_i64().unwrap());

    let run = temblor("timedemo HOME/cut.dm_71 --size=320x200 --renderer=null");
    let words: Vec<&str> = run.stdout.lines().last().unwrap_or_default().split_whitespace().collect();
    assert!(matches!(words[..], [_, "frames", _, "seconds", _, "fps"]), "{}{}", run.stdout, run.stderr);
    assert!(words[0].parse::<i64>().unwrap().abs_diff((last - first) / 50) <= 1, "{words:?}");
    assert!(!home.path().join("baseoa/temblor.cfg").exists());

    write(home.path().join("text.dm_71"), "not a demo at all");
    write(home.path().join("empty.dm_71"), "");
    write(home.path().join("spoilt.dm_71"), [&whole[..30_000], &[0x55; 2000], &whole[32_000..]].concat());
    for (demo, parts) in [
        ("timedemo nosuch --renderer=null", ["demos/nosuch", "no such file"]),
        ("timedemo HOME/nosuch.dm_71 --renderer=null", ["nosuch.dm_71", "No such file"]),
        ("timedemo HOME/text.dm_71 --renderer=null", ["text.dm_71", "record 1"]),
        ("timedemo HOME/empty.dm_71 --renderer=null", ["empty.dm_71", "no gamestate"]),
        ("timedemo HOME/spoilt.dm_71 --renderer=null", ["spoilt.dm_71", "record"]),
    ] {
        temblor(demo).assert_fails_with(&parts);
    }
}

#[test]
fn only_the_user_may_name_a_demo_outside_the_game() {
    let mut game = Game::new("+map oa_dm1");
    let file = game.home.path().join("outside.dm_71");
    write(&file, temblor_fixtures::read("demos/demo088-test1.dm_71"));
    game.run_as(Origin::Server, &format!("demo \"{}\"", file.display()));
    assert_eq!((game.stage(), game.cvar("cl_demo")), (ConnectionState::ACTIVE, String::new()));
    game.run(&format!("demo \"{}\"", file.display()));
    assert_eq!([game.cvar("cl_demo"), game.cvar("sv_running")], ["outside.dm_71", "0"]);
}
