//! The counts that a report is made from. They take no more room for a longer recording.

use std::collections::BTreeMap;

use temblor_protocol::{Meter, Section};
use temblor_rules::wire::EntityKind;

use super::Direction;
use super::culling::Culling;

#[derive(Default)]
pub(super) struct Tally {
    /// By direction.
    pub(super) flows: [Flow; 2],
    pub(super) entity_kinds: BTreeMap<String, Sum>,
    pub(super) saved_by_deltas: i64,
    pub(super) culling: Culling,
    pub(super) unread: u64,
}

/// One direction, over all conversations.
#[derive(Default)]
pub(super) struct Flow {
    pub(super) clients: usize,
    /// The sum of the times for which each was connected.
    pub(super) seconds: f64,
    /// The bytes of each packet on a channel.
    pub(super) sizes: Histogram,
    /// The time since the last of the same conversation, in tenths of a millisecond.
    pub(super) gaps: Histogram,
    /// The bytes of each snapshot or move, by the number of clients on the server.
    pub(super) by_clients: BTreeMap<usize, Histogram>,
    pub(super) messages: BTreeMap<&'static str, Sum>,
    pub(super) parts: BTreeMap<&'static str, u64>,
    pub(super) fields: BTreeMap<(&'static str, &'static str), Sum>,
    pub(super) saved_by_huffman: i64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub(super) count: u64,
    pub(super) bits: u64,
}

/// How often each value has come.
#[derive(Default)]
pub(super) struct Histogram(pub(super) BTreeMap<u32, u64>);

impl Sum {
    fn add(&mut self, count: u64, bits: u64) {
        *self = Self { count: self.count + count, bits: self.bits + bits };
    }
}

impl Histogram {
    pub(super) fn add(&mut self, value: u32) {
        *self.0.entry(value).or_default() += 1;
    }

    pub(super) fn count(&self) -> u64 {
        self.0.values().sum()
    }

    pub(super) fn sum(&self) -> u64 {
        self.0.iter().map(|(&value, count)| u64::from(value) * count).sum()
    }

    pub(super) fn mean(&self) -> f64 {
        self.sum() as f64 / self.count().max(1) as f64
    }

    /// Each value, with the share of all that are no greater.
    pub(super) fn cumulative(&self) -> impl Iterator<Item = (u32, f64)> {
        let all = self.count() as f64;
        self.0.iter().scan(0, move |so_far, (&value, count)| {
            *so_far += count;
            Some((value, *so_far as f64 / all))
        })
    }

    /// The least value that this share of all do not exceed.
    pub(super) fn quantile(&self, share: f64) -> u32 {
        self.cumulative().find(|&(_, so_far)| so_far >= share).map_or(0, |(value, _)| value)
    }
}

impl Flow {
    pub(super) fn bits(&self) -> u64 {
        self.messages.values().map(|sum| sum.bits).sum()
    }
}

impl Tally {
    /// A message that took `size` bytes of datagrams; and if it was decoded, its own length and where that went.
    pub(super) fn add_message(
        &mut self,
        direction: Direction,
        kind: &'static str,
        size: usize,
        decoded: Option<(usize, &Meter)>,
    ) {
        let (flow, bits) = (&mut self.flows[direction as usize], 8 * size as u64);
        flow.messages.entry(kind).or_default().add(1, bits);
        let mut add_part = |part, bits: u64| *flow.parts.entry(part).or_default() += bits;
        let Some((length, Meter { charges, .. })) = decoded else { return add_part(kind, bits) };
        add_part("channel header", bits - 8 * length as u64);
        add_part("padding", 8 * length as u64 - charges.iter().map(|charge| u64::from(charge.bits)).sum::<u64>());
        for charge in charges {
            let (part, bits) = (part_name(charge.section), charge.bits.into());
            add_part(part, bits);
            flow.saved_by_huffman += i64::from(charge.plain_bits) - i64::from(charge.bits);
            if matches!(charge.section, Section::Player | Section::Entity | Section::UserCmd) {
                let field = flow.fields.entry((part, charge.field.unwrap_or("(numbers and flags)"))).or_default();
                field.add(charge.field.is_some().into(), bits);
            }
        }
        for run in charges.chunk_by(|a, b| a.subject == b.subject) {
            if let Some(subject) = run[0].subject {
                let kind =
                    EntityKind::from_wire(subject.kind.min(EntityKind::Event.wire())).unwrap_or(EntityKind::General);
                let bits = run.iter().map(|charge| u64::from(charge.bits)).sum();
                self.entity_kinds.entry(format!("{kind:?}").to_lowercase()).or_default().add(1, bits);
            }
        }
    }
}

fn part_name(section: Section) -> &'static str {
    match section {
        Section::Envelope => "acknowledgements",
        Section::Command => "reliable commands",
        Section::Configstring => "configstrings",
        Section::Baseline => "baselines",
        Section::SnapshotHeader => "snapshot header",
        Section::Player => "player state",
        Section::Entity => "entities",
        Section::UserCmd => "user commands",
        Section::Download => "download",
        Section::Voice => "voice",
    }
}
