//! What an admin does.

use temblor_fixtures::{Run, ask, write};
use temblor_lab::swarm::Swarm;
use tempfile::TempDir;

use crate::{PROGRAM, Served, fates, swarm};

#[test]
fn rcon_works_with_the_console_closed_and_a_stop_tells_the_players() {
    let mut served = Served::new("");
    served.server.close_input();
    assert!(ask(served.address, "rcon wrong status").contains("Bad rconpassword"));
    let playing = served.crowd(2, 60);
    assert!(served.rcon("clientkick 1 camping; echo done").contains("done"));
    assert!(served.rcon("status").contains("swarm0") && !served.rcon("status").contains("swarm1"));
    served.server.signal("TERM");
    assert!(served.server.finish());
    assert_eq!(fates(playing), ["dropped: The server has quit.", "dropped: was kicked: camping"]);
}

#[test]
fn the_ping_is_the_round_trip() {
    let mut served = Served::new("+set net_delay 100");
    let _playing = served.crowd(1, 60);
    let ping = || {
        served.rcon("status").lines().last()?.split_whitespace().nth(2)?.parse::<i32>().ok().filter(|&ping| ping < 999)
    };
    assert!(std::iter::repeat_with(ping).flatten().next().unwrap() >= 200);
}

#[test]
fn a_hang_up_reopens_the_logs() {
    let mut served = Served::new("+set logfile 1");
    let folder = served.home.path().join("baseoa");
    served.rcon("echo before");
    ["qconsole.log", "games.log"]
        .iter()
        .for_each(|log| std::fs::rename(folder.join(log), folder.join(format!("{log}.1"))).unwrap());
    served.server.signal("HUP");
    while !folder.join("qconsole.log").exists() {}
    served.server.say("map_restart 0; echo after; quit");
    assert!(served.server.finish());
    let read = |log: &str| std::fs::read_to_string(folder.join(log)).unwrap();
    assert!(read("qconsole.log").contains("after") && !read("qconsole.log.1").contains("after"));
    assert!(read("games.log").contains("InitGame"));
}

#[test]
fn passwords_private_slots_and_lasting_bans_decide_who_gets_in() {
    let served = Served::new("+set g_password open +set sv_maxclients 1");
    assert!(served.visit(&[]).to_lowercase().contains("password"));
    assert_eq!(served.visit(&[("password", "open")]), "played");
    served.rcon("set g_password none; set sv_privateClients 1; set sv_privatePassword vip; banaddr 10.0.0.0/8");
    assert_eq!(served.visit(&[]), "refused: Server is full.");
    served.rcon("banaddr 127.0.0.0/24 Go away");
    let Served { server, home, .. } = served;
    drop(server);
    let served = Served::in_home(home, "");
    assert_eq!(served.visit(&[]), "refused: You are banned from this server. Go away");
    served.rcon("exceptaddr 127.0.0.1");
    assert_eq!(served.visit(&[]), "played");
}

#[test]
fn a_mistyped_command_does_nothing() {
    let served = Served::new("");
    assert!(served.rcon("banaddr 192.0.2.7 30m spam").contains("30m is not a whole number of minutes"));
    assert!(served.rcon("banaddr 192.0.2.7/33").contains("no address, range or player"));
    assert!(served.rcon("listbans").contains("Nobody") && served.rcon("addbot sarge red").contains("1 to 5"));
}

#[test]
fn people_who_come_at_once_all_get_the_places_of_bots() {
    let mut served = Served::new("+set sv_maxclients 4 +set bot_minplayers 4");
    (0..3).for_each(|_| drop(served.server.expect("ClientBegin:")));
    let records = Swarm { stagger: Some(0), ..swarm(served.address, 4, 1) }.run(None).unwrap();
    assert!(records.iter().all(|record| record.fate.is_none() && record.joined.is_some()));
}

#[test]
fn players_stay_through_restarts_and_changes_of_map_on_a_pure_server() {
    let mut served = Served::new("+set sv_pure 1");
    assert!(served.visit(&[]).contains("pure"));
    let playing = served.crowd(3, 100);
    for command in ["map_restart 0", "map oa_dm2", "set sv_maxclients 12; map_restart 0"] {
        served.server.say(command);
        served.server.expect("InitGame");
        (0..3).for_each(|_| drop(served.server.expect("ClientBegin:")));
    }
    served.server.say("quit");
    assert_eq!(fates(playing), ["dropped: The server has quit."; 3]);
}

#[test]
fn a_client_gets_no_more_than_its_rate_and_its_snaps() {
    let served = Served::new("+set sv_lanForceRate 0 +set bot_minplayers 7");
    let received = |key: &str, value: &str| {
        let swarm = Swarm { userinfo: vec![(key.into(), value.into())], no_delta: true, ..swarm(served.address, 1, 3) };
        let record = swarm.run(None).unwrap().remove(0);
        let seconds = (record.last_heard - record.joined.unwrap()).as_secs_f64() + 0.5;
        (record.bytes as f64 / seconds, record.snapshots as f64 / seconds)
    };
    let ((bytes, _), (_, snapshots)) = (received("rate", "2000"), received("snaps", "5"));
    assert!(bytes > 0.0 && bytes <= 2200.0 && snapshots > 0.0 && snapshots <= 5.5, "{bytes} {snapshots}");
}

#[test]
fn the_example_config_runs_and_a_taken_port_is_named() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/server.cfg"), include_str!("../../examples/server.cfg"));
    let run = Run::new(PROGRAM, home.path(), "+set net_port 0 +exec server.cfg +wait 2 +status +quit");
    assert!(run.success && run.stderr.contains("map: fault") && !run.stderr.contains("warning"), "{}", run.stderr);
    let served = Served::new("");
    let port = served.address.port().to_string();
    Run::new(PROGRAM, home.path(), &format!("+set net_port {port} +map oa_dm1"))
        .assert_fails_with(&[&port, "net_port"]);
}

#[test]
fn what_is_cut_off_a_long_line_of_input_does_not_run() {
    let mut served = Served::new("");
    for (length, end) in [(65_536, "echo cut off"), (65_535, "")] {
        served.server.say(&format!("//{}{end}", "x".repeat(length - 2)));
        served.server.say("echo the next line");
        served.server.expect("the next line");
    }
    assert_eq!(served.server.count("cut off"), 0);
}
