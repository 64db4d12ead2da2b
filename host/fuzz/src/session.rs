//! A short visit to a server, which demos, packets, journals and captures are made from.

use temblor_abi::{ClientId, EntityId, EntityState, PlayerState, UserCmd};
use temblor_net::Side;
use temblor_protocol::{
    Baselines, Channel, Commands, Configstrings, Download, Framing, Handshake, Inbox, Progress, Role, ServerMessage,
    Snapshot, Versions, connectionless,
};
use temblor_text::Info;

const CHALLENGE: i32 = 1234;

pub(crate) fn handshake() -> Handshake {
    Handshake::new(Versions::default(), 9, 7)
}

pub(crate) fn servers_channel() -> Channel {
    Channel::new(Role::Server, CHALLENGE, Framing::Legacy)
}

/// What the server says, numbered from 1: a gamestate too long for one datagram, two snapshots and a block of a file.
pub(crate) fn messages() -> Vec<Vec<u8>> {
    let entity = |number, time| EntityState { number: EntityId(number), time, kind: 2, ..EntityState::default() };
    let snapshot = |number, entities| {
        let (origin, stats) = (glam::Vec3::new(0.5, 8.0, number as f32), [number; 16]);
        let player = PlayerState { origin, stats, ..PlayerState::default() };
        Snapshot { number, server_time: 50 * number, player, entities, ..Snapshot::default() }
    };
    let [first, second] =
        [snapshot(2, vec![entity(3, 1), entity(9, 2)]), snapshot(3, vec![entity(3, 5), entity(70, 1)])];

    let (mut strings, mut baselines, mut commands) =
        (Configstrings::default(), Baselines::default(), Commands::default());
    strings.set(Configstrings::SERVER_INFO, br"\mapname\room").expect("room");
    strings.set(700, &[b'~'; 1400]).expect("room");
    baselines.set(entity(3, 7));
    let gamestate = ServerMessage::new(0, &commands).gamestate(&strings, &baselines, ClientId::default(), 77);
    for command in [r#"cs 544 "n\Ann""#, "bcs0 5 a", "bcs2 5 b"] {
        commands.push(command.as_bytes()).expect("room");
    }
    let message = || ServerMessage::new(0, &commands);
    let rest = [
        message().snapshot(&first, None, &baselines),
        message().snapshot(&second, Some(&first), &baselines),
        message().download(&Download::Block { number: 0, size: Some(3), bytes: vec![1, 2, 3] }),
    ];
    [gamestate].into_iter().chain(rest).map(|message| message.expect("a short message")).collect()
}

/// Every datagram from the first request on, with its sender.
pub(crate) fn datagrams() -> Vec<(Side, Vec<u8>)> {
    let (mut said, mut handshake) = (Vec::new(), handshake());
    let mut exchange = |answer: String| {
        let (request, answer) = (handshake.request(|| Info::new(r"\name\Ann")), connectionless::plain(answer));
        said.extend([(Side::Client, request), (Side::Server, answer.clone())]);
        handshake.receive(&connectionless::parse(&answer).expect("a marked datagram"))
    };
    exchange(format!("challengeResponse {CHALLENGE} 9 71"));
    let Progress::Accepted(mut uplink) = exchange(format!("connectResponse {CHALLENGE}")) else {
        panic!("the client is not let in")
    };
    uplink.commands.push(b"say hello").expect("room");
    let (mut channel, mut inbox) = (servers_channel(), Inbox::default());
    for (server_time, message) in (0..).step_by(50).zip(messages()) {
        let deliver = |datagram: Vec<u8>| {
            if let Some(message) = uplink.receive(&datagram) {
                inbox.read(message.sequence, &message.bytes).expect("a sound message");
            }
            said.push((Side::Server, datagram));
        };
        channel.send(message, &Commands::default(), deliver).expect("a whole header");
        let moves = vec![UserCmd { server_time, forward: 127, ..UserCmd::default() }];
        uplink.send(&inbox, moves, |datagram| said.push((Side::Client, datagram))).expect("a whole header");
    }
    said
}
