//! Load and bad packets, for seconds in the tests and for minutes under `cargo xtask soak`.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use temblor_fixtures::{Run, lasting};
use temblor_lab::swarm::Player;
use temblor_text::Info;

use crate::{PROGRAM, Served, fates};

/// How many status queries come in a second, which makes 200,000 in a minute; and as many bad packets.
const FLOOD: u32 = 3334;

#[test]
fn a_full_server_drops_nobody() {
    let mut served = Served::new("+set sv_maxclients 64 +set fraglimit 0");
    let playing = served.crowd(64, lasting(3, 300));
    assert_eq!(served.visit(&[]), "refused: Server is full.");
    assert_eq!(fates(playing), [""; 0]);
}

/// A copy of a packet with a few things wrong in it, or bytes that never were one.
fn spoiled(samples: &[Vec<u8>], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = random.choice(samples).cloned().unwrap_or_default();
    for _ in 0..random.usize(1..4) {
        let place = random.usize(..=bytes.len());
        match random.u8(..5) {
            0 => bytes.truncate(place),
            1 => drop(bytes.splice(place.., std::iter::repeat_n((), random.usize(..1500)).map(|()| random.u8(..)))),
            2 => bytes.iter_mut().skip(place).take(4).for_each(|byte| *byte = 0xff),
            _ => bytes.iter_mut().skip(place).take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        }
    }
    bytes
}

/// Keeps a player of its own joined, so that spoiled packets get past the channel's checks and reach the parser.
fn flood(server: SocketAddr, length: Duration) -> u32 {
    let (started, mut random, mut queries) = (Instant::now(), fastrand::Rng::with_seed(7), 0);
    let mut samples: Vec<_> =
        ["getinfo x", "getstatus", "rcon wrong status"].map(temblor_protocol::connectionless::plain).into();
    let open = |host: u8| UdpSocket::bind(SocketAddr::from(([127, 0, 0, host], 0))).unwrap();
    let strangers: Vec<UdpSocket> = (2..50).map(open).collect();
    while started.elapsed() < length {
        let (socket, mut buffer, joined) = (open(random.u8(50..).min(250)), [0; 2000], started.elapsed());
        socket.set_nonblocking(true).unwrap();
        let mut player = Player::new(Info::new(r"\name\noisy"), random.fork(), joined);
        while player.record.fate.is_none() && started.elapsed() < length.min(joined + Duration::from_secs(2)) {
            while let Ok(size) = socket.recv(&mut buffer) {
                player.receive(&buffer[..size], started.elapsed());
            }
            for bytes in player.frame(started.elapsed()) {
                let is_spoiled = player.record.is_playing() && random.bool();
                socket
                    .send_to(
                        &if is_spoiled { spoiled(std::slice::from_ref(&bytes), &mut random) } else { bytes.clone() },
                        server,
                    )
                    .unwrap();
                let old = (samples.len() > 200).then(|| random.usize(3..samples.len()));
                old.map(|old| samples.swap_remove(old));
                samples.push(bytes);
            }
            while f64::from(queries) < started.elapsed().as_secs_f64() * f64::from(FLOOD) {
                let stranger = random.choice(&strangers).unwrap();
                stranger.send_to(&samples[1], server).unwrap();
                stranger.send_to(&spoiled(&samples, &mut random), server).unwrap();
                queries += 1;
            }
            std::thread::sleep(Duration::from_millis(4));
        }
        player.leave(started.elapsed()).iter().for_each(|bytes| drop(socket.send_to(bytes, server)));
    }
    queries
}

#[test]
fn floods_and_bad_packets_drop_nobody_and_take_no_memory() {
    let mut served = Served::new("+set sv_maxclients 32 +set sv_timeout 10 +set fraglimit 0");
    let (playing, length) = (served.crowd(4, 3600), Duration::from_secs(lasting(3, 60)));
    let memory = [(); 4].map(|()| (flood(served.address, length), served.server.status("VmRSS")));
    println!("queries, and KiB after them: {memory:?}");
    assert!(memory[3].1 < memory[0].1 + 2048, "{memory:?}");
    assert_eq!(served.visit(&[]), "played");
    served.server.say("quit");
    assert!(served.server.finish());
    assert_eq!(fates(playing), ["dropped: The server has quit."; 4]);
}

#[test]
fn a_journal_replays_to_the_same_state_and_names_the_frame_that_differs() {
    let mut served = Served::new("--journal HOME/run.journal +set net_loss 5 +set bot_minplayers 6 +set fraglimit 0");
    let playing = served.crowd(3, lasting(3, 300));
    served.rcon("addbot sarge 3; echo done");
    served.server.say("map_restart 0");
    assert_eq!(fates(playing), [""; 0]);
    served.server.signal("TERM");
    let summary = served.server.expect("The journal holds ");
    assert!(served.server.finish());
    let replay = || Run::new(PROGRAM, served.home.path(), "--replay HOME/run.journal");
    let again = replay();
    println!("{summary}");
    assert!(
        again.success && summary.ends_with(again.stdout.trim()) && again.stdout.contains("final state"),
        "{}",
        again.stderr
    );

    let file = served.home.path().join("run.journal");
    let mut bytes = std::fs::read(&file).unwrap();
    let typed = bytes.windows(13).position(|text| text == b"map_restart 0").unwrap();
    bytes[typed + 12] = b'9';
    std::fs::write(file, bytes).unwrap();
    replay().assert_fails_with(&["run.journal", "differs at frame"]);
}
