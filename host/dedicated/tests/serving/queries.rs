//! What browsers, masters and monitors see.

use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::process::Command;

use temblor_fixtures::{PATIENCE, ask, free_port, http, noise, pk3, write};
use tempfile::TempDir;

use crate::{PROGRAM, Served, fates, swarm};

#[test]
fn it_links_no_window_picture_or_sound() {
    let libraries = String::from_utf8(Command::new("ldd").arg(PROGRAM).output().unwrap().stdout).unwrap();
    assert!(libraries.contains("libc.so"));
    assert!(
        ["libGL", "libEGL", "libX", "wayland", "asound", "udev"].iter().all(|name| !libraries.contains(name)),
        "{libraries}"
    );
}

#[test]
fn qstat_and_a_browser_read_it() {
    let mut served = Served::new("+set sv_hostname Lounge +set sv_maxclients 9 +set sv_privateClients 2");
    let playing = served.crowd(2, 60);
    let info = ask(served.address, "getinfo token");
    for pair in [
        r"\challenge\token",
        r"\protocol\71",
        r"\mapname\oa_dm1",
        r"\clients\2",
        r"\sv_maxclients\7",
        r"\hostname\Lounge",
    ] {
        assert!(info.starts_with("infoResponse\n") && info.contains(pair), "{info}");
    }
    let qstat = Command::new("quakestat")
        .args(["-P", "-retry", "9", "-openarenas", &served.address.to_string()])
        .output()
        .unwrap();
    let table = String::from_utf8_lossy(&qstat.stdout);
    assert!([" 2/9 ", "oa_dm1", "Lounge", "swarm0", "swarm1"].iter().all(|part| table.contains(part)), "{table}");
    served.server.say("killserver");
    assert_eq!(fates(playing), ["dropped: The server was stopped."; 2]);
}

#[test]
fn it_is_reached_over_ipv6() {
    if UdpSocket::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this machine has no IPv6");
    }
    let mut served = Served::new("");
    let address = served.server.next_address();
    assert!(address.is_ipv6() && swarm(address, 1, 0).run(None).unwrap()[0].is_playing());
    served.server.expect("connects from [::1]:");
}

#[test]
fn only_a_public_server_reports_to_its_master() {
    let master = UdpSocket::bind("127.0.0.1:0").unwrap();
    master.set_read_timeout(Some(PATIENCE)).unwrap();
    let named = format!("+set sv_master1 {}", master.local_addr().unwrap());
    let private = Served::new(&named);
    private.rcon("heartbeat; echo done");
    let (public, mut beat) = (Served::new(&format!("{named} +set dedicated 2")), [0; 64]);
    let (length, sender) = master.recv_from(&mut beat).unwrap();
    assert_eq!((&beat[4..length], sender), (b"heartbeat QuakeArena-1\n".as_slice(), public.address));
}

#[test]
fn the_endpoint_has_health_metrics_and_only_the_paks_of_the_level() {
    let (home, port) = (TempDir::new().unwrap(), free_port());
    let pak = pk3(&[("maps/mine.bsp", &temblor_fixtures::read("maps/oa_dm1.bsp")), ("noise", &noise(99_999))]);
    write(home.path().join("baseoa/my map#1.pk3"), &pak);
    write(home.path().join("baseoa/server.cfg"), "secret");
    let mut served = Served::in_home(home, &format!("+set net_httpPort {port}"));
    served.rcon("map mine");
    let playing = served.crowd(1, 60);
    let text = |request| String::from_utf8_lossy(&http(port, request)).into_owned();
    while !text("GET /metrics").contains("temblor_clients{kind=\"human\"} 1\n") {}
    assert!(text("GET /health").starts_with("HTTP/1.1 200") && text("GET /health?x").ends_with("\r\n\r\nok\n"));
    let metrics = text("GET /metrics");
    let value =
        |name: &str| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<f64>().ok()).expect(name);
    assert!(value("temblor_bytes_total{direction=\"out\"}") > 1000.0 && value("temblor_tick_seconds_sum") > 0.0);
    assert_eq!(value("temblor_tick_seconds_count"), value("temblor_tick_seconds_bucket{le=\"+Inf\"}"));
    assert!(http(port, "GET /baseoa/my_map%231.pk3").ends_with(&pak));
    assert!(text("HEAD /baseoa/my_map%231.pk3").ends_with(&format!("{}\r\nConnection: close\r\n\r\n", pak.len())));
    for path in ["/baseoa/pak0.pk3", "/baseoa/server.cfg", "/baseoa/../baseoa/my_map%231.pk3", "/"] {
        assert!(http(port, &format!("GET {path}")).starts_with(b"HTTP/1.1 404"), "{path}");
    }
    assert!(text("POST /health").starts_with("HTTP/1.1 405") && text("\u{1}").starts_with("HTTP/1.1 400"));
    let (mut endless, mut answer) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    endless.write_all(format!("{:x<8192}", "GET /").as_bytes()).unwrap();
    endless.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 400"), "{answer}");
    served.server.say("killserver");
    assert_eq!(fates(playing).len(), 1);
    while !text("GET /health").starts_with("HTTP/1.1 503") {}
}
