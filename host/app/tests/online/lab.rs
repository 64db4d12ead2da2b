//! Demos as they are watched and filmed, and what the analyser makes of recordings.

use std::process::Command;

use temblor_fixtures::{Program, Run};
use temblor_lab::Table;
use temblor_lab::traffic::Report;

use crate::common::Game;
use crate::{Host, PROGRAM, dump, home_with};

const DEMO: &str = "demo088-test1";

impl Game {
    fn demo_time(&self) -> i32 {
        self.headless.engine.client().demo_position().unwrap().0
    }
}

#[test]
fn seeking_either_way_gives_what_playing_does() {
    let mut game = Game::new(&format!("+demo {DEMO} +cl_demoSpeed 16"));
    game.until(|game| game.demo_time() > 60_000);
    game.run("pause");
    let state = |game: &Game| (game.headless.engine.client().snapshot(), game.cvar("cl_paused"));
    let (time, played) = (game.demo_time(), state(&game));
    for detour in ["10", "95%", "9999"] {
        game.run(&format!("seek {detour}"));
        assert!(state(&game) != played);
        game.run(&format!("seek {}", f64::from(time + 1) / 1000.0));
        assert!(state(&game) == played, "after {detour}");
    }
    game.keys("LEFTARROW DOWNARROW DOWNARROW DOWNARROW DOWNARROW DOWNARROW");
    assert!((time - 10_150..time - 9900).contains(&game.demo_time()) && game.cvar("cl_demoSpeed") == "0.5");
    let before = game.demo_time();
    game.keys("p");
    (0..249).for_each(|_| game.headless.frame().unwrap());
    assert_eq!(game.demo_time() - before, 1000);
}

#[test]
fn a_seek_crosses_levels_with_their_configstrings() {
    let mut game = Game::new(
        "+set bot_minplayers 0 +map oa_dm1 +record two +wait 300 +map oa_dm2 +name Later +wait 400 +demo two +pause",
    );
    for (time, name) in [("100%", "Later"), ("0", "UnnamedPlayer")] {
        game.run(&format!("seek {time}; record cut; seek {time}"));
        game.assert_plays();
        let level = &dump(&game.home.path().join("baseoa/demos/cut.dm_71"), "gamestate");
        game.run("record cut; stoprecord");
        let strings = &dump(&game.home.path().join("baseoa/demos/cut.dm_71"), "gamestate")[0]["configstrings"];
        assert!(level.len() == 1 && strings["544"].as_str().unwrap().contains(name), "{strings}");
    }
}

#[test]
fn the_free_camera_flies_while_the_demo_is_paused_and_outlasts_a_seek() {
    let mut game = Game::new(&format!("+demo {DEMO} +pause"));
    game.keys("f");
    game.run("set cg_freeCameraAt \"0 0 100 0 90\"; wait 2; +forward; wait 125; -forward; seek 30");
    let [x, y, z, pitch, yaw] = temblor_text::number::floats(game.cvar("cg_freeCameraAt"));
    assert!(x.abs() < 1.0 && (y - 500.0).abs() < 10.0 && [z, pitch, yaw] == [100.0, 0.0, 90.0], "{x} {y}");
}

#[test]
fn the_server_records_a_bot_through_a_change_of_level() {
    let script =
        "+addbot sarge 4 +wait 5 +sv_record sarge bot +wait 40 +say watch this +wait 2 +map oa_dm2 +wait 40 +quit";
    let mut host = Host::new(&format!("+map oa_dm1 {script}"));
    assert!(host.server.finish());
    let demo = host.home.path().join("baseoa/demos/bot.dm_71");
    assert_eq!((dump(&demo, "gamestate").len(), dump(&demo, "snapshot").len() / 10), (2, 8));
    let mut game = Game::new(&format!("+demo {}", demo.display()));
    game.headless.finish_demos().unwrap();
    assert!(game.has_printed("watch this") && game.error().is_empty());
}

#[test]
fn a_video_has_sound_and_is_the_same_each_time() {
    let home = home_with(&[]);
    let film = |name: &str| {
        let run = Run::new(
            PROGRAM,
            home.path(),
            &format!("demo video {DEMO} --from 0:20 --to 22 --fps 10 --size 160x120 --out HOME/{name}"),
        );
        assert!(run.success, "{}", run.stderr);
        std::fs::read(home.path().join(name)).unwrap()
    };
    assert!(film("a.mp4") == film("b.mp4"));
    let decode = |format: &str| {
        Command::new("ffmpeg").arg("-i").arg(home.path().join("a.mp4")).args(format.split(' ')).output().unwrap().stdout
    };
    let (pictures, sound) = (decode("-f rawvideo -pix_fmt gray -"), decode("-f s8 -ac 1 -ar 8000 -"));
    let frames: Vec<_> = pictures.chunks(160 * 120).collect();
    assert!(frames.len() == 20 && frames.windows(2).all(|pair| pair[0] != pair[1]), "{}", frames.len());
    assert!(
        (15_500..17_500).contains(&sound.len()) && sound.iter().any(|level| level.cast_signed() > 5),
        "{}",
        sound.len()
    );
    Run::new(PROGRAM, home.path(), "demo video nothing --out HOME/c.mp4").assert_fails_with(&["nothing"]);
    assert!(!home.path().join("c.mp4").exists());
}

#[test]
fn an_interrupted_video_leaves_the_older_one_and_nothing_else() {
    let home = home_with(&[("clips/a.mp4", b"older")]);
    let arguments = format!("demo video {DEMO} --fps 10 --size 160x120 --out HOME/clips/a.mp4");
    let mut filming = Program::temblor(PROGRAM, home.path(), &arguments);
    filming.expect("10 of ");
    filming.signal("INT");
    assert!(!filming.finish());
    assert_eq!(filming.count("a.mp4: interrupted"), 1);
    assert_eq!(home.path().join("clips").read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read(home.path().join("clips/a.mp4")).unwrap(), b"older");
}

fn figure(tables: &[Table], table: &str, key: &[&str], column: &str) -> f64 {
    tables
        .iter()
        .find(|own| own.name == table)
        .and_then(|table| table.cell(key, column))
        .expect(column)
        .parse()
        .unwrap()
}

/// The tables of a capture, and of the journal, of one seeded minute among bots.
fn measure(settings: &str) -> [Vec<Table>; 2] {
    let home = home_with(&[]);
    let script =
        format!("{settings} +set net_capture run +set bot_minplayers 8 +set com_maxfps 20 +map oa_dm4 +wait 1200");
    let run = Run::new(PROGRAM, home.path(), &format!("--headless --renderer null --seed 1 --journal HOME/j {script}"));
    assert!(run.success, "{}", run.stderr);
    ["baseoa/captures/run.pcap", "j"]
        .map(|file| Report::of_recording(&home.path().join(file), None).unwrap().unwrap().tables())
}

#[test]
fn the_analyser_accounts_for_every_bit_and_its_savings_are_those_of_real_runs() {
    let [usual, journal] = measure("");
    assert!(
        usual
            .iter()
            .zip(&journal)
            .filter(|(table, _)| table.name != "gaps" && table.name != "flows")
            .all(|(a, b)| a.rows == b.rows)
    );
    let sum = |name| {
        usual.iter().find(|table| table.name == name).map(|table| {
            let column = table.columns.iter().position(|column| *column == "bits").unwrap();
            table.rows.iter().map(|row| row[column].parse::<u64>().unwrap()).sum::<u64>()
        })
    };
    assert_eq!(sum("parts"), sum("messages"));
    assert!(usual.iter().flat_map(|table| &table.rows).all(|row| row[1] != "not decoded"));
    assert_eq!(figure(&usual, "gaps", &["to client"], "median"), 50.0);
    for (settings, technique, tolerance) in
        [("+set cl_nodelta 1", "delta coding", 0.01), ("+set sv_novis 1", "PVS culling (estimate)", 0.15)]
    {
        let key = ["to client", technique];
        let (foretold, real) = (
            figure(&usual, "savings", &key, "bytes_without_it"),
            figure(&measure(settings)[0], "savings", &key, "bytes"),
        );
        println!("without {technique}: {foretold} bytes foretold, {real} sent");
        assert!((foretold / real - 1.0).abs() < tolerance && real > 1.1 * figure(&usual, "savings", &key, "bytes"));
    }
}

#[test]
fn snapshots_of_a_match_stay_small() {
    let [tables, _] = measure("+set sv_novis 1");
    let [mean, most] = ["mean", "most"].map(|column| figure(&tables, "sizes", &["to client"], column));
    let bytes = figure(&tables, "messages", &["to client", "snapshot"], "bits_each") / 8.0;
    println!("a snapshot takes {bytes:.0} bytes; packets take {mean}, and at most {most}");
    assert!((50.0..=200.0).contains(&bytes));
}

#[test]
fn a_capture_is_decoded_through_a_reconnection_and_replaces_no_file() {
    let (host, home) = (Host::new("+map oa_dm1"), home_with(&[("run.pcap", b"older")]));
    let script = format!("+set net_capture HOME/run.pcap +connect {} +wait 50 +reconnect +wait 50", host.address);
    assert!(Run::new(PROGRAM, home.path(), &format!("--headless --renderer null {script}")).success);
    let tables = Report::of_recording(&home.path().join("run.pcap"), None).unwrap().unwrap().tables();
    assert_eq!(figure(&tables, "messages", &["to client", "gamestate"], "count"), 2.0);
    assert_eq!(std::fs::read(home.path().join("run-1.pcap")).unwrap(), b"older");
}

#[test]
fn the_command_writes_tables_and_plots_and_names_a_file_that_is_none() {
    let home =
        home_with(&[("notes.txt", b"This is no recording at all."), ("cut.pcap", b"\xd4\xc3\xb2\xa1\x02\0\x04\0\0")]);
    let run = |arguments: &str| Run::new(PROGRAM, home.path(), &format!("traffic {arguments}"));
    let table = run(&format!("{DEMO} --out HOME/out")).stdout;
    assert!(["pos.trBase[0]", "missile", "Huffman coding"].iter().all(|part| table.contains(part)), "{table}");
    let read = |name: &str| std::fs::read_to_string(home.path().join("out").join(name)).unwrap();
    assert!(read("sizes.svg").contains("<polyline") && read("fields.svg").contains("pos.trBase[0]"));
    assert_eq!(run(&format!("{DEMO} --csv=fields")).stdout, read("fields.csv"));
    ["notes.txt", "cut.pcap", "gone.pcap"]
        .iter()
        .for_each(|name| run(&format!("HOME/{name}")).assert_fails_with(&[name]));
}

#[test]
fn the_swarm_reports_and_fails_if_anyone_is_left_out() {
    let host = Host::new("+set sv_maxclients 3 +map oa_dm1");
    let swarm = |players| {
        Run::new(PROGRAM, host.home.path(), &format!("swarm {} --players {players} --seconds 1", host.address))
    };
    assert_eq!(swarm(2).stdout.matches("played to the end").count(), 2);
    swarm(4).assert_fails_with(&["did not play to the end", "Server is full"]);
}
