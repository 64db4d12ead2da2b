//! A summary of a demo that two decoders can be compared by.

use crc32fast::Hasher;
use serde::Serialize;

use crate::demo::{DemoError, records};
use crate::fields::{ARRAY_LENGTH, ENTITY, PLAYER, PLAYER_ARRAYS, words};
use crate::{Configstrings, Inbox, ProtocolError, Snapshot};

const SAMPLES: usize = 5;

/// Counts, checksums of every decoded state and command, and five sample snapshots.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Digest {
    protocol: i32,
    map: String,
    messages: usize,
    snapshots: usize,
    server_commands: usize,
    total_entities: usize,
    state_crc32: String,
    commands_crc32: String,
    samples: Vec<Sample>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Sample {
    index: usize,
    #[serde(rename = "serverTime")]
    server_time: i32,
    origin: [f64; 3],
    viewangles: [f64; 3],
    weapon: i32,
    entities: Vec<i32>,
}

impl Digest {
    /// Decodes a whole demo file.
    pub fn of(demo: &[u8], protocol: i32) -> Result<Self, DemoError> {
        let mut digest = Self { protocol, ..Self::default() };
        let (mut inbox, mut states, mut commands) = (Inbox::default(), Hasher::new(), Hasher::new());
        let (mut samples, mut map) = (Vec::new(), None);
        for record in records(demo) {
            digest.messages += 1;
            let received = record.and_then(|record| inbox.read(record.sequence, record.message));
            let received = received.map_err(|cause| DemoError { record: digest.messages, cause })?;
            if let (None, Some(gamestate)) = (&map, &inbox.gamestate) {
                map = Some(gamestate.configstrings.info(Configstrings::SERVER_INFO).get("mapname").to_string());
            }
            for text in &received.commands {
                digest.server_commands += 1;
                commands.update(text);
                commands.update(&[0]);
            }
            if let Some(snapshot) = inbox.latest().filter(|_| received.snapshot) {
                state_words(snapshot).for_each(|word| states.update(&word.to_le_bytes()));
                digest.total_entities += snapshot.entities.len();
                samples.push(Sample::new(samples.len(), snapshot));
            }
        }
        digest.map = map.ok_or(DemoError { record: 1, cause: ProtocolError::NoGamestate })?;
        [digest.state_crc32, digest.commands_crc32] = [states, commands].map(|crc| format!("{:08x}", crc.finalize()));
        digest.snapshots = samples.len();
        if let Some(last) = samples.len().checked_sub(1) {
            digest.samples = (0..SAMPLES).map(|step| samples[step * last / (SAMPLES - 1)].clone()).collect();
        }
        Ok(digest)
    }
}

impl Sample {
    fn new(index: usize, Snapshot { server_time, player, entities, .. }: &Snapshot) -> Self {
        Self {
            index,
            server_time: *server_time,
            origin: player.origin.to_array().map(f64::from),
            viewangles: player.view_angles.to_array().map(f64::from),
            weapon: player.weapon,
            entities: entities.iter().map(|entity| entity.number.0).collect(),
        }
    }
}

fn state_words(snapshot: &Snapshot) -> impl Iterator<Item = u32> {
    let player = words(&snapshot.player);
    let arrays = PLAYER_ARRAYS.iter().flat_map(|array| &player[array.word..][..ARRAY_LENGTH]).copied();
    let entities = snapshot.entities.iter().flat_map(|entity| {
        [entity.number.0.cast_unsigned()].into_iter().chain(ENTITY.iter().map(|field| words(entity)[field.word]))
    });
    let time = [snapshot.server_time.cast_unsigned()].into_iter();
    time.chain(PLAYER.iter().map(|field| player[field.word])).chain(arrays).chain(entities)
}
