//! What goes wrong around a server that runs for months.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use temblor_fixtures::{Program, Run, ask, data_folder, free_port, pk3, read, write};
use tempfile::TempDir;

use crate::{PROGRAM, Served, fates};

#[test]
fn a_pak_that_is_replaced_or_removed_is_noticed_at_the_next_map() {
    let served = Served::new("");
    let pak = served.home.path().join("baseoa/mine.pk3");
    let checksums = ["oa_dm2", "oa_dm3"].map(|original| {
        write(&pak, pk3(&[("maps/mine.bsp", &read(&format!("maps/{original}.bsp")))]));
        assert!(!served.rcon("map mine").contains("error"));
        served.rcon("echo $sv_mapChecksum").lines().last().unwrap().parse::<i32>().unwrap()
    });
    assert_ne!(checksums[0], checksums[1]);
    std::fs::remove_file(pak).unwrap();
    assert!(served.rcon("map mine").contains("no such file in the game data"));
}

#[test]
fn the_limits_of_an_old_config_need_no_set() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/autoexec.cfg"), "fraglimit 10\nTimeLimit 3\n");
    let served = Served::in_home(home, "+capturelimit 5");
    assert_eq!(served.rcon("echo $fraglimit $timelimit $capturelimit"), "print\n10 3 5\n");
}

#[test]
fn the_port_stays_shut_if_a_script_or_the_bans_cannot_be_read() {
    // Permissions would not stop root.
    for (name, content) in [("bans.txt/a folder", Vec::new()), ("baseoa/autoexec.cfg", vec![b' '; 5 << 20])] {
        let home = TempDir::new().unwrap();
        write(home.path().join(name), content);
        let mut server = Program::temblor(PROGRAM, home.path(), "+set net_port 0 +map oa_dm1");
        server.expect("does not open its port");
        assert!(!server.finish() && server.count("Listening") == 0);
    }
    assert_eq!(Served::new("+exec absent").visit(&[]), "played");
}

#[test]
fn a_ban_that_cannot_be_saved_holds_and_is_saved_later() {
    let mut served = Served::new("--journal HOME/run");
    let (file, playing) = (served.home.path().join("bans.txt"), served.crowd(1, 60));
    std::fs::create_dir(&file).unwrap();
    for range in ["127.0.0.1", "192.0.2.1"] {
        assert!(served.rcon(&format!("banaddr {range}")).contains("the change holds"));
    }
    assert!(fates(playing)[0].contains("banned") && served.visit(&[]).contains("banned"));

    std::fs::remove_dir(&file).unwrap();
    write(&file, "ban 192.0.2.2\nnonsense\n");
    assert!(served.rcon("rehashbans").contains("bans.txt:2: this line is ignored"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "ban 192.0.2.2\nnonsense\nban 127.0.0.1/32\nban 192.0.2.1/32\n");

    served.server.say("quit");
    assert!(served.server.finish());
    let replay = Run::new(PROGRAM, served.home.path(), "--replay HOME/run");
    assert!(replay.success, "{}", replay.stderr);
}

#[test]
fn a_log_that_nobody_reads_stops_neither_the_server_nor_its_end() {
    let (home, port) = (TempDir::new().unwrap(), free_port());
    write(home.path().join("baseoa/talk.cfg"), format!("echo {}\n", "x".repeat(1000)).repeat(1000));
    let mut shell = Command::new("sh");
    shell.current_dir(home.path()).args([
        "-c",
        r#"mkfifo log && exec "$0" "$@" 2<>log"#,
        PROGRAM,
        "--home=.",
        "--data",
    ]);
    shell
        .arg(data_folder())
        .args(format!("+set net_ip 127.0.0.1 +set net_port {port} +set rconPassword a +map oa_dm1").split(' '));
    let mut server = Program::start(&mut shell);
    assert!(ask((Ipv4Addr::LOCALHOST, port).into(), "rcon a exec talk").contains("xxx"));
    assert!(ask((Ipv4Addr::LOCALHOST, port).into(), "getinfo").contains("oa_dm1"));
    server.signal("TERM");
    assert!(server.finish());
}

#[test]
fn a_password_that_is_set_from_afar_stays_out_of_the_log() {
    let mut served = Served::new("");
    served.rcon("set g_Password hush");
    assert!(served.server.expect("Rcon from").ends_with("set g_Password ..."));
}

#[test]
fn the_slot_of_a_player_who_has_just_left_is_free() {
    let mut served = Served::new("+set sv_maxclients 1");
    for _ in 0..3 {
        assert_eq!(served.visit(&[]), "played");
        served.server.expect("ClientDisconnect");
    }
}

#[test]
fn a_taken_web_port_is_named_with_the_cause() {
    let (home, taken) = (TempDir::new().unwrap(), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let port = taken.local_addr().unwrap().port();
    Run::new(PROGRAM, home.path(), &format!("+set net_port 0 +set net_httpPort {port} +map oa_dm1"))
        .assert_fails_with(&["net_httpPort", "in use"]);
}
