//! The real program, with the stock game and with small games that misbehave.

use temblor_fixtures::{LOCATE_GAME_DATA, Run, module_text, write};
use tempfile::TempDir;

fn server(home: &TempDir, arguments: &str) -> Run {
    Run::new(env!("CARGO_BIN_EXE_temblor-server"), home.path(), arguments)
}

fn with_game(body: &str, strings: &[&str], arguments: &str) -> Run {
    let home = TempDir::new().unwrap();
    write(home.path().join("probe/vm/qagame.wasm"), wat::parse_str(module_text(body, strings)).unwrap());
    server(&home, &format!("--simulate=1 +set fs_game probe +map oa_dm1 {arguments}"))
}

#[test]
fn the_same_seed_gives_the_same_log() {
    let home = TempDir::new().unwrap();
    let log = |seed| server(&home, &format!("--simulate=120 --seed={seed} +set bot_minplayers 4 +map oa_dm1")).stdout;
    let first = log(1);
    assert!(first.contains(" Kill: ") && first.contains(" Item: ") && first.contains("2:00 ShutdownGame:"), "{first}");
    assert_eq!(log(1), first);
    assert_ne!(log(2), first);
}

#[test]
fn a_match_ends_and_the_next_begins_with_the_same_bots() {
    let home = TempDir::new().unwrap();
    write(
        home.path().join("baseoa/autoexec.cfg"),
        "set fraglimit 2\r\nmap oa_dm1\r\nnextmap \"map oa_dm2\"\r\naddbot major; addbot sarge",
    );
    let log = server(&home, "--simulate=600").stdout;
    let (first, later) = log.split_once("\\mapname\\oa_dm2").expect(&log);
    assert!(
        first.contains("Exit: Fraglimit hit.") && later.contains("killed Major") && later.contains("InitGame"),
        "{log}"
    );
}

#[test]
fn bad_data_is_named() {
    let home = TempDir::new().unwrap();
    server(&home, "--simulate=1 --data HOME/nowhere +map oa_dm1").assert_fails_with(&["nowhere", "data folder"]);
    server(&home, "--simulate=1 +map nosuch").assert_fails_with(&["maps/nosuch.bsp", "no such file"]);
    server(&home, "--simulate=1 +set fs_game nomod +map oa_dm1").assert_fails_with(&["nomod"]);
    server(&home, "--simulate=1 +exec nope +map oa_dm1").assert_fails_with(&["nope.cfg"]);
    server(&home, "--simulate=1 +map oa_dm1 +wait +map nosuch").assert_fails_with(&["maps/nosuch.bsp"]);
    server(&home, "--simulate=1").assert_fails_with(&["no level is running"]);
    write(home.path().join("baseoa/maps/cut.bsp"), &temblor_fixtures::read("maps/oa_dm1.bsp")[..500_000]);
    server(&home, "--simulate=1 +map cut").assert_fails_with(&["cut.bsp", "lump"]);
    write(home.path().join("baseoa/cut.pk3"), b"PK\x03\x04 and no more");
    server(&home, "--simulate=1 +map oa_dm1").assert_fails_with(&["cut.pk3", "truncated"]);
}

#[test]
fn a_game_that_fails_is_named() {
    for (body, cause) in [
        ("unreachable", "crashed"),
        ("(loop (br 0)) unreachable", "without returning"),
        ("(loop (drop (call $ask (i32.const 10) (i32.const 256) (i32.const 64))) (br 0)) unreachable", "more than 3s"),
        ("(if (i32.eq (local.get $command) (i32.const 1)) (then unreachable)) (i32.const 0)", "crashed"),
        ("(call $ask (i32.const 1) (i32.const 256) (i32.const 0))", "gave up"),
        ("(call $ask (i32.const 30) (i32.const -8) (i32.const 0))", "LinkEntity"),
        ("(call $ask (i32.const 18) (i32.const 1024) (i32.const 256))", "1024 is not a valid configstring index"),
    ] {
        with_game(body, &["gave up"], "").assert_fails_with(&["probe/vm/qagame.wasm", cause]);
    }
}

#[test]
fn a_dropped_client_is_disconnected_before_the_syscall_returns() {
    let print = |address| format!("(drop (call $ask (i32.const 0) (i32.const {address}) (i32.const 0)))");

    let drop_a_bot =
        "(drop (call $ask (i32.const 16) (call $ask (i32.const 34) (i32.const 0) (i32.const 0)) (i32.const 256)))";
    let body = format!(
        "(if (i32.eqz (local.get $command)) (then {LOCATE_GAME_DATA} {} {drop_a_bot} {}))
         (if (i32.eq (local.get $command) (i32.const 5)) (then {})) (i32.const 0)",
        print(256),
        print(768),
        print(512)
    );
    let run = with_game(&body, &["before ", "inside ", "after"], "");
    assert!(run.success && run.stderr.contains("before inside after"), "{}", run.stderr);
}

#[test]
fn a_game_that_keeps_restarting_itself_does_not_stop_the_clock() {
    let body = "(if (i32.eqz (local.get $command)) (then (drop (call $ask (i32.const 14) (i32.const 2) (i32.const 256))))) (i32.const 0)";
    let run = with_game(body, &["echo again; map_restart 0"], "");
    assert!(run.success && run.stderr.matches("again").count() == 20, "{}", run.stderr);
}

#[test]
fn a_command_that_would_unload_the_game_waits_until_it_has_returned() {
    let now = |address| format!("(drop (call $ask (i32.const 14) (i32.const 0) (i32.const {address})))");
    let body = format!("(if (i32.eqz (local.get $command)) (then {} {})) (i32.const 0)", now(256), now(512));
    let run = with_game(&body, &["status", "echo at once"], "");
    assert!(run.success && run.stderr.starts_with("at once\nmap: oa_dm1"), "{}", run.stderr);
}

#[test]
fn a_name_cannot_forge_a_line_of_the_log() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/scripts/bots.txt"), "{\nname \"x\n  0:00 Kill: 0 1 2: forged\x1b[2J\u{9b}\"\n}");
    let log = server(&home, "--simulate=1 +map oa_dm1 +addbot").stdout;
    let events = log.lines().filter(|line| line.contains("forged")).map(|line| line.split_whitespace().nth(1));
    assert_eq!(Vec::from_iter(events), [Some("ClientUserinfoChanged:")], "{log}");
    assert!(!log.contains(['\x1b', '\u{9b}']), "{log}");
}

#[test]
fn no_game_can_move_the_terminals_cursor_through_its_log() {
    let line = "say: a\r\x1b[2K\u{9b}2K\x08Kill:\tü\n";
    // Opens the file to append, with its handle at address 64, and writes to it.
    let body = format!(
        "(if (i32.eqz (local.get $command)) (then
            (i32.store (i32.const 24) (i32.const 2))
            (drop (call $ask (i32.const 10) (i32.const 256) (i32.const 64)))
            (i32.store (i32.const 24) (i32.load (i32.const 64)))
            (drop (call $ask (i32.const 12) (i32.const 512) (i32.const {}))))) (i32.const 0)",
        line.len()
    );
    assert_eq!(with_game(&body, &["games.log", line], "+set g_log games.log").stdout, "say: a[2K2KKill:\tü\n");
}

#[test]
fn a_game_has_4096_debug_polygons_of_64_corners() {
    let create = |corners: i32| format!("(call $ask (i32.const 39) (i32.const 0) (i32.const {corners}))");
    let fill = format!(
        "(local $made i32)
         (if (i32.eqz (local.get $command)) (then
            (i32.store (i32.const 24) (i32.const 4096))
            (loop (if {} (then (local.set $made (i32.add (local.get $made) (i32.const 1))) (br 1))))
            (if (i32.ne (local.get $made) (i32.const 4096)) (then unreachable)))) (i32.const 0)",
        create(64)
    );
    let run = with_game(&fill, &[], "");
    assert!(run.success, "{}", run.stderr);
    with_game(&create(65), &[], "").assert_fails_with(&["65 is not a valid count of corners"]);
}
