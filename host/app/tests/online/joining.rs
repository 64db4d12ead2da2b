//! Joining and leaving a Temblor server, and being told why not.

use temblor_abi::ConnectionState;
use temblor_fixtures::{Program, Run, free_port, module_text, pk3, read};

use crate::common::Game;
use crate::{Host, PROGRAM, home_with, map_pak};

#[test]
fn each_protocol_plays_and_the_servers_settings_end_with_the_visit() {
    for numbers in [
        "",
        "+set com_legacyprotocol 68",
        "+set com_legacyprotocol 0",
        "+set com_legacyprotocol 68 +set com_protocol 68",
    ] {
        let mut host = Host::new("+set sv_fps 40 +set pmove_fixed 1 +map oa_dm1");
        let mut game = Game::joining(host.address, numbers);
        game.run("say hello");
        host.server.expect("hello");
        // The second is the server's before cgame has registered it.
        assert_eq!([game.cvar("sv_fps"), game.cvar("pmove_fixed")], ["40", "1"]);
        game.run("disconnect");
        assert_eq!([game.cvar("sv_fps"), game.cvar("pmove_fixed")], ["20", "0"]);
        game.run("reconnect");
        game.assert_plays();
    }
}

#[test]
fn a_refusal_a_kick_and_silence_say_why() {
    let mut host = Host::new("+set g_password open +map oa_dm1");
    let mut game = Game::joining(host.address, "+set cl_timeout 3");
    assert!(game.error().contains("refused") && game.error().to_lowercase().contains("password"), "{}", game.error());
    game.run("set password open; reconnect");
    game.run("set rconPassword secret; rcon clientkick 0 too good");
    game.until(|game| game.error().contains("was kicked: too good"));
    game.run("reconnect");
    game.assert_plays();
    host.server.signal("KILL");
    assert!(!host.server.finish());
    game.until(|game| game.error().contains("silent for 3 seconds"));
    game.run("reconnect");
    assert!(game.error().contains("has not answered"), "{}", game.error());
    let other = Host::new("+set com_legacyprotocol 0 +set com_protocol 99 +map oa_dm1");
    assert!(Game::joining(other.address, "").error().contains("protocol version 99"));
}

#[test]
fn a_pure_server_with_real_bytecode_in_its_base_paks_plays_with_the_stock_modules() {
    let bytecode = [0x1272_1444_u32, 1, 32, 1, 33, 0, 0, 0, 0].map(u32::to_le_bytes).concat();
    let pak = pk3(&["vm/qagame.qvm", "vm/cgame.qvm", "vm/ui.qvm"].map(|name| (name, bytecode.as_slice())));
    let files = [("baseoa/pak9.pk3", pak.as_slice())];
    let host = Host::with_files(&files, "+set sv_pure 1 +map oa_dm1");
    // A pure server rules out the player's own cgame, which here would crash.
    let crashing = wat::parse_str(module_text("unreachable", &[])).unwrap();
    let game = Game::in_home(
        home_with(&[files[0], ("baseoa/vm/cgame.wasm", &crashing)]),
        &format!("+connect {}", host.address),
    );
    game.assert_plays();
    assert_eq!([game.cvar("sv_cgame"), game.cvar("sv_pure")], ["stock", "1"]);

    let lacking = Game::joining(host.address, "+set cl_allowDownload 0");
    assert!(
        ["is not pure", "pak9.pk3", "cl_allowDownload"].iter().all(|part| lacking.error().contains(part)),
        "{}",
        lacking.error()
    );
}

#[test]
fn another_version_of_the_map_or_of_a_module_is_named() {
    let host = Host::with_files(&[("baseoa/mine.pk3", &map_pak(0))], "+set sv_allowDownload 0 +map mine");
    let connect = format!("+connect {}", host.address);
    let game = Game::in_home(home_with(&[("baseoa/maps/mine.bsp", &read("maps/oa_dm2.bsp"))]), &connect);
    assert!(game.error().contains("another version of") && game.error().contains("mine.bsp"), "{}", game.error());
    assert!(
        ["needs the map mine", "allows no downloads"].iter().all(|part| Game::new(&connect).error().contains(part))
    );

    let host = Host::with_files(&[("loose/vm/cgame.wasm", temblor_bundle::CGAME)], "+set fs_game loose +map oa_dm1");
    assert!(Game::joining(host.address, "").error().contains("vm/cgame module that is not installed"));
}

#[test]
fn a_clients_journal_replays_a_visit_with_a_download() {
    let host = Host::with_files(&[("baseoa/mine.pk3", &map_pak(0))], "+set sv_dlRate 0 +map mine");
    let home = home_with(&[]);
    let script = format!("+set net_loss 3 +connect {} ++forward +wait 200 +say hi +wait 50", host.address);
    let first = Run::new(PROGRAM, home.path(), &format!("--headless --renderer null --journal HOME/j {script}"));
    drop(host);
    let again = Run::new(PROGRAM, home.path(), "--replay HOME/j");
    assert!(first.success && again.success, "{}{}", first.stderr, again.stderr);
    assert!(again.stdout.contains("final state") && first.stderr.contains(again.stdout.trim()));
}

#[test]
fn a_match_that_is_hosted_from_the_menu_can_be_joined() {
    let port = free_port();
    let mut host = Game::new(&format!("+set net_port {port} +set sv_listen 0"));
    host.run("menu host");
    host.keys("p ENTER o k ENTER HOME ENTER");
    host.until(|game| game.stage() == ConnectionState::ACTIVE);
    let home = home_with(&[]);
    let script = format!("+set password ok +connect 127.0.0.1:{port} +say knock knock +wait 100");
    let _guest = Program::temblor(PROGRAM, home.path(), &format!("--headless --renderer null {script}"));
    host.until(|game| game.has_printed("knock knock"));
    assert_eq!(host.cvar("g_needpass"), "1");
}

#[test]
fn a_restart_during_a_download_or_a_load_holds_nobody_up_and_a_signal_says_goodbye() {
    for (map, settings, cue) in [("mine", "", "Downloading"), ("oa_dm1", "+set net_delay 300", "Loading")] {
        let mut host = Host::with_files(&[("baseoa/mine.pk3", &map_pak(0))], &format!("+set sv_dlRate 400 +map {map}"));
        let home = home_with(&[]);
        let script = format!("--headless --renderer null {settings} +connect {} +wait 99999", host.address);
        let mut guest = Program::temblor(PROGRAM, home.path(), &script);
        if cue == "Downloading" {
            guest.expect(cue);
        } else {
            host.server.expect("connects from");
            // The gamestate has left by now, and the answer to it is still on its way.
            std::thread::sleep(std::time::Duration::from_millis(900));
        }
        host.server.say("map_restart 0");
        host.server.expect("ClientBegin:");
        guest.signal("TERM");
        assert!(guest.finish());
        if settings.is_empty() {
            host.server.expect("disconnected");
        }
    }
}
