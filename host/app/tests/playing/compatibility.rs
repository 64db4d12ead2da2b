//! What version 0.1.0 wrote, built and named still works. `host/fixtures/keepsakes/README.md` says how each file was
//! made.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{Extension, Syscall};
use temblor_fixtures::{Run, write};
use temblor_net::journal::{self, Reader};
use tempfile::TempDir;

use crate::common::Game;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor");
const NAVIGATION: &str = "cell-eb4bb716.nav";

fn path(name: &str) -> PathBuf {
    temblor_fixtures::keepsake("0.1.0").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// With the map `cell` in the base game, and each of these files at its place.
fn home_with(places: &[&str]) -> TempDir {
    let (home, mut map) = (TempDir::new().unwrap(), Vec::new());
    let mut pack = zip::ZipArchive::new(std::fs::File::open(path("keepsake.pk3")).unwrap()).unwrap();
    pack.by_name("maps/cell.bsp").unwrap().read_to_end(&mut map).unwrap();
    write(home.path().join("baseoa/maps/cell.bsp"), map);
    for place in places {
        write(home.path().join(place), std::fs::read(path(place.rsplit('/').next().unwrap())).unwrap());
    }
    home
}

fn program(name: &str) -> String {
    Path::new(PROGRAM).with_file_name(name).to_str().unwrap().into()
}

#[track_caller]
fn run(name: &str, home: &TempDir, arguments: &str) -> Run {
    let run = Run::new(&program(name), home.path(), &format!("--no-data {arguments}"));
    assert!(run.success && !run.stderr.contains("warning"), "{}", run.stderr);
    run
}

#[track_caller]
fn assert_playing_prints(home: &TempDir, commands: &str, parts: &[&str]) {
    let log = run("temblor", home, &format!("--headless --renderer=null {commands}")).stderr;
    parts.iter().for_each(|part| assert!(log.contains(part), "no {part:?} in {log}"));
}

#[test]
fn a_packed_mod_runs_its_three_modules_on_its_map_and_keeps_its_match_through_a_reload() {
    assert_playing_prints(
        &home_with(&["keepsake/keepsake.pk3", "favorites.txt"]),
        "+set fs_game keepsake +set r_mode 3 +map cell +wait 30 +tick +mod reload game +wait 30 +tick +where +kept \
         +help g_keepsake",
        &[
            "game: 26 tokens, floor at 1 eighths",
            "the match goes on",
            "game: tick 2",
            "From an old module.",
            "cgame: at [10, 20, 30] in a window of [640, 480]",
            "ui: Old Haunt at 192.0.2.1:27961",
        ],
    );
}

#[test]
fn settings_bans_and_the_players_identity_stay() {
    assert_playing_prints(
        &home_with(&["baseoa/temblor.cfg", "bans.txt", "identity.key"]),
        "+map cell +dumpuser 0 +bind k +alias +echo $sensitivity $my_own +listbans",
        &[
            "name Ann Example",
            "cl_guid 5891B5B0ADCFD321001C91AFB44FDC47",
            "k = \"say hello\"",
            "zoom = \"cg_fov 30\"",
            "3.5 two words",
            "1 ban 192.0.2.0/24 # noise",
            "2 except 192.0.2.7/32",
            "3 ban 2001:db8::/32",
        ],
    );
}

#[test]
fn the_console_remembers_its_last_line() {
    let mut game = Game::in_home(home_with(&["history.txt"]), "+toggleconsole");
    game.keys("UPARROW ENTER");
    game.run("");
    assert_eq!(game.cvar("remembered"), "42");
}

#[test]
fn a_demo_has_the_same_digest_and_plays() {
    let home = home_with(&["baseoa/demos/match.dm_71"]);
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let digest = json(&run("temblor", &home, "demo digest HOME/baseoa/demos/match.dm_71").stdout);
    // A later version may add keys.
    for (key, value) in json(&text("digest.json")).as_object().unwrap() {
        assert_eq!(&digest[key], value, "{key}");
    }
    assert_playing_prints(&home, "+demo match", &["Ann Example: hello"]);
}

/// Whether a journal replays depends on the game and the engine being the same, which is not promised.
#[test]
fn a_journal_and_a_capture_give_up_their_packets() {
    let (entries, start) = Reader::open(&path("match.journal")).unwrap();
    assert_eq!((start.version.as_str(), start.seed), ("0.1.0", 7));
    let entries: Vec<_> = entries.map(Result::unwrap).collect();
    assert_eq!(entries.iter().filter(|entry| matches!(entry, journal::Entry::Frame(_))).count(), 36);
    assert!(entries.contains(&journal::Entry::State(0x27d7_61b6)) && entries.contains(&journal::Entry::End));

    let home = home_with(&["match.journal", "match.pcap"]);
    let flows = run("temblor", &home, "traffic --csv=flows HOME/match.journal HOME/match.pcap").stdout;
    for row in ["to client,1,1.6,33,3294,", "to server,1,1.6,36,1087,"] {
        assert_eq!(flows.matches(row).count(), 2, "{flows}");
    }
}

#[test]
fn a_journal_of_a_later_format_is_refused_with_both_versions() {
    let (home, mut file) = (TempDir::new().unwrap(), std::fs::read(path("match.journal")).unwrap());
    file[journal::MAGIC.len()] = 99;
    write(home.path().join("later.journal"), file);
    let (own, replay) = (format!("reads {}", journal::VERSION), "--no-data --replay HOME/later.journal");
    Run::new(PROGRAM, home.path(), replay).assert_fails_with(&["later.journal", "version 99", &own]);
}

/// This fails when surveys come out differently and the cache's version has not been raised.
#[test]
fn bots_play_with_a_kept_survey_as_they_do_with_a_new_one() {
    let homes = [home_with(&[&format!("baseoa/navigation/{NAVIGATION}")]), home_with(&[])];
    let play = "--simulate=30 --seed=1 +set bot_minplayers 2 +map cell";
    let [kept, fresh] = homes.each_ref().map(|home| run("temblor-server", home, play));
    assert!(kept.stdout == fresh.stdout && kept.stdout.contains("Kill:"), "{}\n{}", kept.stdout, fresh.stdout);
    let [old, new] = homes.map(|home| std::fs::read(home.path().join("baseoa/navigation").join(NAVIGATION)).unwrap());
    assert!(old == new && !kept.stderr.contains("damaged"), "{}", kept.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_renderer_that_is_compiled_against_the_old_header_reads_the_right_values() {
    let home = home_with(&[]);
    let mut cc = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
    Run::succeeding(
        cc.args(["-shared", "-fPIC"]).arg(path("source/renderer.c")).arg("-o").arg(home.path().join("old.so")),
    );
    let shot = "shot cell --at=10,20,30 --time=1500 --size=8x8 --renderer=HOME/old.so --out=HOME/shot.png";
    let log = run("temblor", &home, shot).stderr;
    assert!(log.contains("image 16, stages 2, lightmap 128, triangles 8 of 12, eye 10 20 30 at 1.5 s"), "{log}");
    assert_eq!(image::open(home.path().join("shot.png")).unwrap().into_rgb8()[(7, 7)].0, [0x10, 0x20, 0x30]);
}

#[test]
fn no_field_of_the_renderer_interface_has_moved_and_no_constant_has_changed() {
    let (old, new) =
        (text("source/temblor_renderer.h"), include_str!("../../../../sdk/renderer/include/temblor_renderer.h"));
    let is_fixed = |line: &&str| line.trim_start().starts_with("TEMBLOR_") && !line.starts_with("TEMBLOR_SIZE");
    let fixed: Vec<_> = old.lines().filter(is_fixed).collect();
    let changed: Vec<_> = fixed.iter().filter(|&&line| !new.lines().any(|kept| kept == line)).collect();
    assert!(fixed.len() > 200 && changed.is_empty(), "{changed:#?}");
}

/// Modules in Rust have these numbers compiled in, and others ask for them by these keys.
#[test]
fn the_module_extensions_keep_their_numbers_and_keys() {
    let keys = [
        "trap_GetValue",
        "trap_R_AnnounceView_Temblor",
        "trap_GetWindowSize_Temblor",
        "trap_Cvar_SetDescription_Q3E",
        "trap_Cmd_SetDescription_Temblor",
        "trap_R_GetFontMetrics_Temblor",
        "trap_R_DrawText_Temblor",
    ];
    for (number, key) in (700..).zip(keys) {
        let call = Syscall::from_number(ModuleKind::Cgame, number);
        assert!(matches!(call, Some(Syscall::Extension(call)) if Extension::key(call) == key), "{number}: {call:?}");
    }
}

#[test]
fn every_cvar_command_and_option_keeps_its_name() {
    let reference = Game::new("+map oa_dm1").headless.engine.services.console().reference();
    let rows_under = |heading: &str| {
        let tables = reference.split("\n\n").filter(|table| table.starts_with(heading));
        tables.flat_map(str::lines).filter_map(|row| row.split(['`', ' ']).nth(2)).collect::<Vec<_>>().join(" ")
    };
    let (names, mut gone) = (text("names.txt"), Vec::new());
    for (owner, released) in names.lines().map(|line| line.split_once(": ").unwrap()) {
        let words: Vec<_> = owner.split(' ').collect();
        let present = match owner {
            "command" => rows_under("| Command"),
            "cvar" => rows_under("| Cvar"),
            _ => Run::of(Command::new(program(words[0])).args(&words[1..]).arg("--help")).stdout,
        };
        let is_gone = |name: &&str| !present.split([' ', '[', '=', '\n']).any(|word| word == *name);
        gone.extend(released.split(' ').filter(is_gone).map(|name| format!("{owner} {name}")));
    }
    assert_eq!(gone, [""; 0]);
}
