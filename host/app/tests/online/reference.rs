//! Playing with Debian's ioquake3 and OpenArena, in both directions.

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;

use temblor_fixtures::{Program, ask, free_port, lasting};
use temblor_text::text;

use crate::{Host, PROGRAM, dump, home_with, map_pak};

/// Running in circles and against walls, jumping and firing, for 100 waits.
const ANTICS: &str = "+forward; wait 20; +left; +attack; wait 20; +moveup; -attack; wait 10; -moveup; +moveright; wait 30; \
    -left; -moveright; wait 20";
/// Each packet takes this long, each way.
const DELAY: &str = "+set net_delay 100";
/// Waits count frames, so on a busy machine the antics go further, and find weapons whose splash pushes their own user.
/// Nobody can predict that, so there is only a railgun.
const NO_SPLASH: &str = "+set g_instantgib 1";

/// `sv_pure` and `com_legacyprotocol`.
const TERMS: [(i32, i32); 3] = [(0, 71), (1, 71), (0, 0)];

const FIRING: i32 = 3;

/// It listens on the loopback alone, and asks no master.
fn ioquake3(program: &str, home: &Path, arguments: &str) -> Command {
    let settings = "set cl_motd 0; set sv_master1 \"\"; set sv_master2 \"\"; set com_introplayed 1; set s_initsound 0; \
        set r_fullscreen 0; set r_mode 0; set cg_optimizePrediction 0; set com_ansiColor 0\n";
    temblor_fixtures::write(home.join("baseoa/autoexec.cfg"), settings);
    let mut command = Command::new(Path::new("/usr/lib/ioquake3").join(program));
    command.args("+set com_basegame baseoa +set com_protocol 71 +set net_enabled 1 +set net_ip 127.0.0.1".split(' '));
    command.args(["+set", "fs_basepath", "/usr/lib/openarena", "+set", "fs_homepath"]).arg(home).env("HOME", home);
    command.args(arguments.split_whitespace());
    command
}

/// Mesa drops the drawing, which two cores have no time for.
fn their_client(home: &Path, arguments: &str) -> (Program, Program) {
    let (display, name) = Program::display();
    let mut command =
        ioquake3("ioquake3", home, &format!("+set cl_renderer opengl1 +set net_port {} {arguments}", free_port()));
    (Program::start(command.env("DISPLAY", name).env("GALLIUM_NOOP", "1").env_remove("WAYLAND_DISPLAY")), display)
}

fn their_server(home: &Path, arguments: &str) -> (Program, SocketAddr) {
    let address = SocketAddr::from(([127, 0, 0, 1], free_port()));
    let settings = format!("+set dedicated 1 +set net_port {} +set bot_enable 0", address.port());
    let server = Program::start(&mut ioquake3("ioq3ded", home, &format!("{settings} {arguments}")));
    ask(address, "getinfo");
    (server, address)
}

/// A script that plays for a while between two echoes, and how many waits that is.
fn antics() -> (String, usize) {
    let rounds = lasting(20, 100);
    (
        format!(
            "cg_showmiss 1; echo from here\n{}-forward; echo to here; say hello there\n",
            format!("{ANTICS}\n").repeat(rounds)
        ),
        100 * rounds,
    )
}

/// The share of `frames` between those echoes in which prediction missed by more than 0.1 unit.
fn missed(client: &Program, frames: usize) -> f64 {
    let playing =
        client.log.iter().skip_while(|line| !line.contains("from here")).take_while(|line| !line.contains("to here"));
    let misses =
        playing.filter_map(|line| line.split_once("Prediction miss")?.1.rsplit(' ').next()?.parse::<f32>().ok());
    let misses = misses.filter(|&units| units > 0.1).count();
    println!("{misses} of {frames} frames were mispredicted");
    misses as f64 / frames as f64
}

#[track_caller]
fn assert_moved_and_fired(demo: &Path) {
    let snapshots = dump(demo, "snapshot");
    let mut places: Vec<_> = snapshots.iter().map(|snapshot| snapshot["player"]["origin[0]"].to_string()).collect();
    places.dedup();
    assert!(places.len() > 20 && snapshots.iter().any(|snapshot| snapshot["player"]["weaponstate"] == FIRING));
}

#[test]
fn their_client_plays_on_our_server() {
    for (pure, legacy) in TERMS {
        let mut host = Host::new(&format!("{DELAY} {NO_SPLASH} +set sv_pure {pure} +map oa_dm1"));
        let (script, waits) = antics();
        let home = home_with(&[("baseoa/play.cfg", script.as_bytes())]);
        let (mut client, _display) =
            their_client(home.path(), &format!("+set com_legacyprotocol {legacy} +connect {}", host.address));
        host.server.expect("ClientBegin:");
        host.server.say("sv_record 0 theirs");
        client.expect("entered the game");
        client.say("exec play.cfg");
        host.server.expect("hello there");
        client.expect("hello there");
        // It counts a wait twice in each frame.
        assert!(missed(&client, waits / 2) < 0.01);
        // Nobody could foresee this, so it shows that a miss would have been counted.
        client.say("+forward; +left");
        host.server.say("sv_stoprecord; wait 20; set g_speed 20; wait 20; set g_speed 900");
        client.expect("Prediction miss:");
        host.server.say("map oa_dm2");
        host.server.expect("ClientBegin:");
        client.say("say still here");
        host.server.expect("still here");
        assert_moved_and_fired(&host.home.path().join("baseoa/demos/theirs.dm_71"));
    }
}

/// Each visit takes real time and little of the processor, so they go on side by side.
#[test]
fn our_client_plays_on_their_server() {
    std::thread::scope(|scope| {
        for (pure, legacy) in TERMS {
            scope.spawn(move || visit_their_server(pure, legacy));
        }
    });
}

fn visit_their_server(pure: i32, legacy: i32) {
    let their_home = home_with(&[]);
    let (mut server, address) = their_server(
        their_home.path(),
        &format!("{NO_SPLASH} +set com_legacyprotocol {legacy} +set sv_pure {pure} +map oa_dm1"),
    );
    let (script, frames) = antics();
    let home = home_with(&[("baseoa/play.cfg", format!("{script}stoprecord; wait 1000000").as_bytes())]);
    let arguments = format!("--headless --renderer null {DELAY} +connect {address} +record ours +exec play.cfg");
    let mut client = Program::temblor(PROGRAM, home.path(), &arguments);
    server.expect("hello there");
    client.expect("hello there");
    assert!(missed(&client, frames) < 0.01);
    server.say("map oa_dm2");
    server.expect("Server: oa_dm2");
    server.expect("ClientBegin:");
    server.say("say welcome back");
    client.expect("welcome back");
    let demo = home.path().join("baseoa/demos/ours.dm_71");
    assert_moved_and_fired(&demo);
    assert_eq!(client.count("error"), 0);

    temblor_fixtures::write(their_home.path().join("baseoa/demos/ours.dm_71"), std::fs::read(&demo).unwrap());
    let (mut player, _display) =
        their_client(their_home.path(), "+set com_legacyprotocol 71 +set timedemo 1 +demo ours");
    let played: usize = player.expect(" fps").split(' ').next().unwrap().parse().unwrap();
    assert!(played + 20 > dump(&demo, "snapshot").len(), "{played}");
}

#[test]
fn a_map_is_downloaded_either_way_round() {
    let pak = map_pak(0);
    let (files, settings) =
        ([("baseoa/mine.pk3", pak.as_slice())], "+set sv_allowDownload 1 +set sv_dlRate 0 +set sv_pure 1 +map mine");
    let (mut host, home) = (Host::with_files(&files, settings), home_with(&[]));
    let _client = their_client(
        home.path(),
        &format!("+set com_legacyprotocol 71 +set cl_allowDownload 1 +connect {}", host.address),
    );
    host.server.expect("ClientBegin:");
    assert!(std::fs::read(home.path().join("baseoa/mine.pk3")).unwrap() == pak);

    let home = home_with(&files);
    let (_server, address) = their_server(home.path(), &format!("+set com_legacyprotocol 71 {settings}"));
    let game = crate::common::Game::joining(address, "");
    game.assert_plays();
    assert!(game.downloaded("baseoa/mine.pk3") == Some(pak));
}

#[test]
fn their_client_gets_the_configstrings_that_a_gamestate_has_no_room_for() {
    // That letter takes most bits on the wire.
    let sound = |number: usize| format!("{number:#<58}.wav");
    let speaker = |number| format!("{{\n\"classname\" \"target_speaker\"\n\"noise\" \"{}\"\n}}\n", sound(number));
    let entities = text!(temblor_fixtures::map("oa_dm1").entities, (0..250).map(speaker).collect::<String>(), "\0");
    let mut map = temblor_fixtures::read("maps/oa_dm1.bsp");
    let lump = [map.len(), entities.len()].map(|number| (number as u32).to_le_bytes());
    map[8..16].copy_from_slice(lump.as_flattened());
    map.extend_from_slice(&entities);
    let files = [("baseoa/maps/loud.bsp", map.as_slice())];

    // The map's strings stop just short of a full message, and the note tips it over.
    let settings = format!("+sets note {} +set sv_pure 0 +map loud", "#".repeat(400));
    let (mut host, home) = (Host::with_files(&files, &settings), home_with(&files));
    let (mut client, _display) =
        their_client(home.path(), &format!("+set com_legacyprotocol 71 +set name Late +connect {}", host.address));
    host.server.expect("its last configstrings follow after loading");
    client.expect("entered the game");
    client.say("configstrings; echo that is all");
    client.expect("that is all");

    // The sounds end where the server says that they do, and the player's own string comes after them.
    let first_lost = host.server.log.iter().find_map(|line| line.split_once("configstring ")?.1.split_once(" is not"));
    let first_lost: usize = first_lost.unwrap().0.parse().unwrap();
    let strings = client.log.iter().filter_map(|line| line.trim_start().split_once(": "));
    let (indexes, sounds): (Vec<_>, Vec<_>) = strings.filter(|(_, text)| text.ends_with("#.wav")).unzip();
    assert_eq!(sounds, Vec::from_iter((0..sounds.len()).map(sound)));
    assert_eq!(indexes.last(), Some(&(first_lost - 1).to_string().as_str()));
    assert_eq!(client.count(r"544: n\Late\"), 1);
}
