//! What a server says of the world: once in a gamestate, and then in snapshots.

use temblor_abi::limits::{AREA_MASK_BYTES, MAX_ENTITIES, MAX_SNAPSHOT_ENTITIES};
use temblor_abi::{ClientId, EntityId, EntityState, PlayerState, SnapshotFlags};

use crate::bits::{BitReader, BitWriter};
use crate::{Configstrings, ProtocolError, Section, Subject, delta};

/// How many snapshots each end keeps as sources of deltas.
pub const SNAPSHOT_BACKUP: usize = 32;

/// All that a client needs to enter a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gamestate {
    /// As they were when it was sent.
    pub configstrings: Configstrings,
    /// What entities that come into view are coded against.
    pub baselines: Baselines,
    /// The client's slot.
    pub client: ClientId,
    /// Keys user commands and pure checksums for this level.
    pub checksum_feed: i32,
}

/// A state for each entity number, all zeros unless it is set.
#[derive(Clone, Debug, PartialEq)]
pub struct Baselines(Vec<EntityState>);

impl Default for Baselines {
    fn default() -> Self {
        Self(vec![EntityState::default(); MAX_ENTITIES])
    }
}

impl Baselines {
    /// Sets the one with this state's number.
    pub fn set(&mut self, state: EntityState) {
        if let Some(index) = state.number.index() {
            self.0[index] = state;
        }
    }

    /// Those that are set.
    pub fn iter(&self) -> impl Iterator<Item = &EntityState> {
        self.0.iter().filter(|state| **state != EntityState::default())
    }

    pub(crate) fn get(&self, number: EntityId) -> &EntityState {
        &self.0[number.index().unwrap_or_default()]
    }
}

/// The world as one client sees it at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// The sequence of the message that carries it.
    pub number: i32,
    /// When it was taken.
    pub server_time: i32,
    /// Notes from the server.
    pub flags: SnapshotFlags,
    /// A set bit hides that area. Zeros at the end are not sent.
    pub area_mask: [u8; AREA_MASK_BYTES],
    /// The viewer.
    pub player: PlayerState,
    /// In rising number, each below 1023, and at most 256.
    pub entities: Vec<EntityState>,
    /// The newest server command that had arrived with it; the reader fills this in.
    pub last_command: i32,
}

impl Snapshot {
    /// The bits that it takes when it is coded against no earlier one.
    pub fn whole_bits(&self, baselines: &Baselines) -> usize {
        let mut writer = BitWriter::default();
        writer.byte(crate::server_message::op::SNAPSHOT);
        self.write(&mut writer, None, baselines);
        writer.bit_count()
    }

    pub(crate) fn write(&self, writer: &mut BitWriter, source: Option<&Snapshot>, baselines: &Baselines) {
        self.write_head(writer, source);
        let before = source.into_iter().flat_map(|source| &source.entities);
        write_changes(writer, before, self.entities.iter(), |writer, _, change| change.write(writer, baselines));
    }

    /// All that comes before the entities.
    pub(crate) fn write_head(&self, writer: &mut BitWriter, source: Option<&Snapshot>) {
        writer.int(self.server_time);
        writer.byte(source.map_or(0, |source| (self.number - source.number) as u8));
        writer.byte(self.flags.bits() as u8);
        let mask_length = self.area_mask.iter().rposition(|&byte| byte != 0).map_or(1, |last| last + 1);
        writer.byte(mask_length as u8);
        self.area_mask[..mask_length].iter().for_each(|&byte| writer.byte(byte));

        delta::write_player(writer, source.map_or(&PlayerState::default(), |source| &source.player), &self.player);
    }

    /// Reads the snapshot of message `number`. If `earlier` lacks its source, it is read past and there is none.
    pub(crate) fn read<'a>(
        reader: &mut BitReader,
        number: i32,
        earlier: impl FnOnce(i32) -> Option<&'a Snapshot>,
        baselines: &Baselines,
    ) -> Result<Option<Snapshot>, ProtocolError> {
        let (server_time, distance) = (reader.int()?, reader.byte()?);
        let flags = SnapshotFlags::from_bits_retain(reader.byte()?.into());
        let mut area_mask = [0; AREA_MASK_BYTES];
        for byte in &mut area_mask[..ProtocolError::at_most("area mask length", reader.byte()?, AREA_MASK_BYTES)?] {
            *byte = reader.byte()?;
        }

        let nothing = Snapshot::default();
        let found = if distance == 0 { Some(&nothing) } else { earlier(number.wrapping_sub(distance.into())) };
        let source = found.unwrap_or(&nothing);
        reader.enter(Section::Player);
        let player = delta::read_player(reader, &source.player)?;
        reader.enter(Section::Entity);
        let entities = read_entities(reader, &source.entities, baselines)?;
        Ok(found.map(|_| Snapshot { number, server_time, flags, area_mask, player, entities, last_command: 0 }))
    }
}

/// An entity of a snapshot, and its state in the source if it was there.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub(crate) old: Option<&'a EntityState>,
    pub(crate) new: &'a EntityState,
}

/// Writes a list of entities. It removes those that have gone, and leaves each other, with its turn, to `write`.
pub(crate) fn write_changes<'a>(
    writer: &mut BitWriter,
    before: impl Iterator<Item = &'a EntityState>,
    now: impl Iterator<Item = &'a EntityState>,
    mut write: impl FnMut(&mut BitWriter, usize, Change),
) {
    let mut before = before.peekable();
    for (turn, new) in now.enumerate() {
        while let Some(gone) = before.next_if(|old| old.number < new.number) {
            delta::write_entity(writer, gone.number, gone, None);
        }
        write(writer, turn, Change { old: before.next_if(|old| old.number == new.number), new });
    }
    before.for_each(|gone| delta::write_entity(writer, gone.number, gone, None));
    delta::write_number(writer, EntityId::NONE);
}

fn read_entities(
    reader: &mut BitReader,
    source: &[EntityState],
    baselines: &Baselines,
) -> Result<Vec<EntityState>, ProtocolError> {
    let (mut entities, mut before, mut last) = (Vec::with_capacity(source.len() + 16), source.iter().peekable(), None);
    loop {
        let number = delta::read_number(reader)?;
        if last.replace(number) >= Some(number) {
            return Err(ProtocolError::out_of_range("next entity number", number.0));
        }
        entities.extend(std::iter::from_fn(|| before.next_if(|old| old.number < number)));
        if number == EntityId::NONE {
            return ProtocolError::at_most("entity count", entities.len() as u32, MAX_SNAPSHOT_ENTITIES)
                .map(|_| entities);
        }
        let known = before.next_if(|old| old.number == number);
        let old = known.unwrap_or(baselines.get(number));
        let new = delta::read_entity(reader, number, old)?;
        let kind = new.as_ref().unwrap_or(old).kind;
        reader.settle(Some(Subject { number, kind, stays: known.is_some() && new.is_some() }));
        entities.extend(new);
    }
}
