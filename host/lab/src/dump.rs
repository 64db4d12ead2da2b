//! A demo as JSON Lines: an object for each gamestate, server command and snapshot.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use temblor_abi::EntityState;
use temblor_protocol::demo::{DemoError, records};
use temblor_protocol::{Inbox, ProtocolError, Value, entity_fields, player_fields};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Line<'a> {
    Gamestate {
        sequence: i32,
        client_num: i32,
        checksum_feed: i32,
        configstrings: Pairs<usize, String>,
        baselines: Vec<Fields<'a>>,
    },
    Command {
        sequence: i32,
        text: String,
    },
    Snapshot {
        sequence: i32,
        server_time: i32,
        flags: u32,
        bytes: usize,
        player: Fields<'a>,
        entities: Vec<Fields<'a>>,
    },
}

/// An object whose keys keep their order.
struct Pairs<Key, Item>(Vec<(Key, Item)>);

type Fields<'a> = Pairs<&'static str, Value<'a>>;

impl<Key: Serialize, Item: Serialize> Serialize for Pairs<Key, Item> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        self.0.iter().try_for_each(|(key, item)| map.serialize_entry(key, item))?;
        map.end()
    }
}

/// Most of an entity's fields are zero, and those are left out.
fn entity(state: &EntityState) -> Fields<'_> {
    let set = entity_fields(state).filter(|(_, value)| ![Value::Int(0), Value::Float(0.0)].contains(value));
    Pairs([("number", Value::Int(state.number.0))].into_iter().chain(set).collect())
}

/// Writes the lines of a demo, up to any damage. `place` names it in errors.
pub fn write(demo: &[u8], place: &str, mut out: impl Write) -> Result<()> {
    let (mut inbox, damaged) = (Inbox::default(), |record, cause| anyhow!("{place}: {}", DemoError { record, cause }));
    let mut print =
        |line: Line<'_>| serde_json::to_writer(&mut out, &line).map_err(io::Error::from).and_then(|()| writeln!(out));
    for (number, record) in (1..).zip(records(demo)) {
        let record = record.map_err(|cause| damaged(number, cause))?;
        let (sequence, bytes) = (record.sequence, record.message.len());
        let received = inbox.read(sequence, record.message).map_err(|cause| damaged(number, cause))?;
        received.commands.iter().try_for_each(|text| print(Line::Command { sequence, text: text.to_string() }))?;
        if let Some(gamestate) = inbox.gamestate.as_ref().filter(|_| received.gamestate) {
            let configstrings =
                Pairs(gamestate.configstrings.iter().map(|(index, text)| (index, text.to_string())).collect());
            let (client_num, baselines) = (gamestate.client.number(), gamestate.baselines.iter().map(entity).collect());
            print(Line::Gamestate {
                sequence,
                client_num,
                checksum_feed: gamestate.checksum_feed,
                configstrings,
                baselines,
            })?;
        }
        if let Some(snapshot) = inbox.latest().filter(|_| received.snapshot) {
            let (player, entities) =
                (Pairs(player_fields(&snapshot.player).collect()), snapshot.entities.iter().map(entity).collect());
            print(Line::Snapshot {
                sequence,
                server_time: snapshot.server_time,
                flags: snapshot.flags.bits(),
                bytes,
                player,
                entities,
            })?;
        }
    }
    inbox.gamestate.ok_or_else(|| damaged(1, ProtocolError::NoGamestate))?;
    Ok(out.flush()?)
}
