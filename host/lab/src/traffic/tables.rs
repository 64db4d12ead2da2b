//! A tally as tables.

use std::cmp::Reverse;

use super::Direction;
use super::tally::{Flow, Histogram, Tally};
use crate::table::{Table, row};

const QUANTILES: [f64; 6] = [0.0, 0.05, 0.5, 0.95, 0.99, 1.0];

pub(super) fn all(tally: &Tally) -> Vec<Table> {
    let each = |rows: &dyn Fn(&Flow) -> Vec<Vec<String>>| {
        let flows = Direction::BOTH.into_iter().zip(&tally.flows).filter(|(_, flow)| flow.bits() > 0);
        flows
            .flat_map(|(direction, flow)| rows(flow).into_iter().map(move |cells| [row![direction], cells].concat()))
            .collect()
    };
    let entity_bits = tally.entity_kinds.values().map(|sum| sum.bits).sum();
    let kinds = largest_first(&tally.entity_kinds, |sum| sum.bits).into_iter();
    vec![
        Table {
            name: "flows",
            title: "Packets on the channel, without the headers of IP and UDP; rates are for one client",
            columns: &["direction", "clients", "seconds", "packets", "bytes", "packets_a_second", "bytes_a_second"],
            rows: each(&|Flow { clients, seconds, sizes, .. }| {
                let [packets, bytes] = [sizes.count(), sizes.sum()];
                let rate = |amount: u64| if *seconds > 0.0 { tenths(amount as f64 / seconds) } else { String::new() };
                vec![row![
                    clients,
                    tenths(seconds / (*clients).max(1) as f64),
                    packets,
                    bytes,
                    rate(packets),
                    rate(bytes)
                ]]
            }),
        },
        Table {
            name: "sizes",
            title: "Packet sizes, in bytes",
            columns: &["direction", "mean", "least", "5%", "median", "95%", "99%", "most"],
            rows: each(&|flow| vec![spread(&flow.sizes, 1.0)]),
        },
        Table {
            name: "gaps",
            title: "Inter-arrival times, in milliseconds",
            columns: &["direction", "mean", "least", "5%", "median", "95%", "99%", "most"],
            rows: each(&|flow| vec![spread(&flow.gaps, 10.0)]),
        },
        Table {
            name: "messages",
            title: "Bits by kind of message",
            columns: &["direction", "message", "count", "bits", "bits_each", "percent"],
            rows: each(&|flow| {
                let kinds = largest_first(&flow.messages, |sum| sum.bits).into_iter();
                kinds
                    .map(|(kind, sum)| {
                        row![kind, sum.count, sum.bits, mean(sum.bits, sum.count), percent(sum.bits, flow.bits())]
                    })
                    .collect()
            }),
        },
        Table {
            name: "parts",
            title: "Bits by part of a message",
            columns: &["direction", "part", "bits", "percent"],
            rows: each(&|flow| {
                let parts = largest_first(&flow.parts, |&bits| bits).into_iter().filter(|(_, bits)| **bits > 0);
                parts.map(|(part, &bits)| row![part, bits, percent(bits, flow.bits())]).collect()
            }),
        },
        Table {
            name: "entities",
            title: "Bits by type of entity",
            columns: &["type", "updates", "bits", "bits_each", "percent"],
            rows: kinds
                .map(|(kind, sum)| {
                    row![kind, sum.count, sum.bits, mean(sum.bits, sum.count), percent(sum.bits, entity_bits)]
                })
                .collect(),
        },
        Table {
            name: "fields",
            title: "Bits by field",
            columns: &["direction", "part", "field", "changes", "bits", "bits_each", "percent"],
            rows: each(&|flow| {
                let fields = largest_first(&flow.fields, |sum| sum.bits).into_iter();
                fields
                    .map(|((part, name), sum)| {
                        row![part, name, sum.count, sum.bits, mean(sum.bits, sum.count), percent(sum.bits, flow.bits())]
                    })
                    .collect()
            }),
        },
        Table {
            name: "players",
            title: "Bytes of a snapshot or a move, by the number of clients on the server",
            columns: &["direction", "clients", "count", "mean", "median", "95%"],
            rows: each(&|flow| {
                let line = |(clients, sizes): (&usize, &Histogram)| {
                    row![clients, sizes.count(), tenths(sizes.mean()), sizes.quantile(0.5), sizes.quantile(0.95)]
                };
                flow.by_clients.iter().map(line).collect()
            }),
        },
        savings(tally),
    ]
}

fn savings(tally: &Tally) -> Table {
    let techniques = [
        (Direction::ToClient, "delta coding", tally.saved_by_deltas),
        (Direction::ToClient, "Huffman coding", tally.flows[0].saved_by_huffman),
        (Direction::ToClient, "PVS culling (estimate)", tally.culling.saved_bits()),
        (Direction::ToServer, "Huffman coding", tally.flows[1].saved_by_huffman),
    ];
    let line = |(direction, technique, saved): (Direction, &str, i64)| {
        let sent = Some(tally.flows[direction as usize].bits() as i64).filter(|&sent| sent > 0)?;
        Some(row![
            direction,
            technique,
            sent / 8,
            (sent + saved) / 8,
            tenths(100.0 * saved as f64 / (sent + saved) as f64)
        ])
    };
    Table {
        name: "savings",
        title: "What each technique saved, with the others left on",
        columns: &["direction", "technique", "bytes", "bytes_without_it", "percent_saved"],
        rows: techniques.into_iter().filter_map(line).collect(),
    }
}

fn largest_first<'a, Key, Item: 'a>(
    all: impl IntoIterator<Item = (Key, &'a Item)>,
    size: impl Fn(&Item) -> u64,
) -> Vec<(Key, &'a Item)> {
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_key(|(_, item)| Reverse(size(item)));
    all
}

/// `per_unit` of the histogram's steps make one of the table's.
fn spread(histogram: &Histogram, per_unit: f64) -> Vec<String> {
    let quantiles = QUANTILES.map(|share| (f64::from(histogram.quantile(share)) / per_unit).to_string());
    [tenths(histogram.mean() / per_unit)].into_iter().chain(quantiles).collect()
}

fn tenths(number: f64) -> String {
    format!("{number:.1}")
}

fn mean(sum: u64, count: u64) -> String {
    if count == 0 { String::new() } else { tenths(sum as f64 / count as f64) }
}

fn percent(part: u64, whole: u64) -> String {
    mean(100 * part, whole)
}
