//! The codec against real recordings.

use proptest::prelude::*;
use serde_json::Value;
use temblor_abi::UserCmd;
use temblor_protocol::demo::records;
use temblor_protocol::{Channel, ClientHeader, ClientMessage, Commands, Digest, Framing, Inbox, Role, ServerMessage};

/// Digests are compared with their floats narrowed to `f32`.
fn narrowed(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap() as f32).into(),
        Value::Array(items) => items.into_iter().map(narrowed).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, narrowed(value))).collect(),
        other => other,
    }
}

fn recording() -> Vec<u8> {
    temblor_fixtures::read("demos/demo088-test1.dm_71")
}

#[test]
fn golden_digests() {
    for golden in temblor_fixtures::golden_files("demos") {
        let expected: Value = serde_json::from_str(&golden.text).unwrap();
        let protocol = expected["protocol"].as_i64().unwrap() as i32;
        let digest = Digest::of(&temblor_fixtures::read(&format!("demos/{}.dm_{protocol}", golden.name)), protocol);
        assert_eq!(narrowed(serde_json::to_value(digest.unwrap()).unwrap()), narrowed(expected), "{}", golden.name);
    }
}

#[test]
fn a_whole_match_survives_our_own_writer_and_a_lossy_link() {
    let (demo, mut original, mut copy) = (recording(), Inbox::default(), Inbox::default());
    let (mut compared, no_commands) = (0, Commands::default());
    for record in records(&demo).map(Result::unwrap) {
        let received = original.read(record.sequence, record.message).unwrap();
        let (gamestate, message) = (original.gamestate.as_ref().unwrap(), ServerMessage::new(0, &no_commands));
        if received.gamestate {
            let written = message.gamestate(
                &gamestate.configstrings,
                &gamestate.baselines,
                gamestate.client,
                gamestate.checksum_feed,
            );
            copy.read(record.sequence, &written.unwrap()).unwrap();
            assert_eq!(copy.gamestate.as_ref(), Some(gamestate));
        } else if received.snapshot && record.sequence % 7 > 2 {
            let snapshot = original.latest().unwrap();
            let written = message.snapshot(snapshot, copy.latest(), &gamestate.baselines).unwrap();
            copy.read(record.sequence, &written).unwrap();
            assert_eq!(copy.latest(), Some(&temblor_protocol::Snapshot { last_command: 0, ..snapshot.clone() }));
            compared += 1;
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn a_cut_demo_is_read_up_to_the_cut_and_a_foreign_file_is_refused() {
    let demo = recording();
    let messages =
        |length: usize| serde_json::to_value(Digest::of(&demo[..length], 71).unwrap()).unwrap()["messages"].clone();
    let ten: usize = records(&demo).take(10).map(|record| 8 + record.unwrap().message.len()).sum();
    assert_eq!([messages(ten - 1), messages(ten), messages(ten + 9)], [9, 10, 10]);
    assert!(Digest::of(b"", 71).unwrap_err().to_string().starts_with("record 1: there is no gamestate"));
    assert!(Digest::of(b"a text file", 71).unwrap_err().to_string().contains("not a valid record length"));
}

#[test]
fn a_message_has_at_most_32_user_commands() {
    let none = Commands::default();
    let read = |count: usize| {
        let message = ClientMessage { user_cmds: vec![UserCmd::default(); count], ..ClientMessage::default() };
        ClientMessage::read(&message.write(0, &none), 0, &none).map(|message| message.user_cmds.len())
    };
    assert_eq!(read(32), Ok(32));
    assert!(read(33).is_err_and(|error| error.to_string().contains("count of user commands")));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_damaged_demo_gives_a_digest_or_names_the_record(damage in proptest::collection::vec((0..20_000_usize, any::<u8>()), 1..8)) {
        let mut demo = recording()[..20_000].to_vec();
        damage.into_iter().for_each(|(at, byte)| demo[at] = byte);
        if let Err(error) = Digest::of(&demo, 71) {
            prop_assert!((1..=records(&demo).count().max(1)).contains(&error.record));
        }
    }

    #[test]
    fn a_clients_message_survives_scrambling(
        challenge: i32,
        feed: i32,
        moves in proptest::collection::vec((any::<i32>(), any::<u16>(), -127..=127_i8), 1..=32),
    ) {
        let (mut servers, mut own) = (Commands::default(), Commands::default());
        servers.push("print \"100% ü\"\n".as_bytes()).unwrap();
        own.push(b"say hello").unwrap();
        let cmd = |(server_time, yaw, up): (i32, u16, i8)| UserCmd { server_time, angles: [0, yaw.into(), 0], up, ..<_>::default() };
        let header = ClientHeader { server_id: 9, message_ack: 500, command_ack: 1 };
        let sent = ClientMessage { user_cmds: moves.into_iter().map(cmd).collect(), ..ClientMessage::new(header, &own) };

        let [mut client, mut server] = [Role::Client { qport: 1 }, Role::Server].map(|role| Channel::new(role, challenge | 1, Framing::Legacy));
        let mut datagram = Vec::new();
        client.send(sent.write(feed, &servers), &servers, |bytes| datagram = bytes).unwrap();
        prop_assert!(!datagram.ends_with(&sent.write(feed, &servers)));
        let bytes = server.receive(&datagram, &servers).unwrap().bytes;
        prop_assert_eq!(ClientMessage::read(&bytes, feed, &servers), Ok(sent));
    }
}
