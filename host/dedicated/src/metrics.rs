//! The server's figures in Prometheus's text format.

use std::fmt::Write;
use std::time::Duration;

use temblor_server_core::{Census, Counters};

/// The upper ends of the buckets, in seconds. A frame of the usual 20 a second has 0.05.
const BOUNDS: [f64; 9] = [0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 1.0];

/// How long the frames have taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickTimes {
    at_most: [u64; BOUNDS.len()],
    count: u64,
    sum: Duration,
}

impl TickTimes {
    pub(crate) fn add(&mut self, time: Duration) {
        let within = self.at_most.iter_mut().zip(BOUNDS).filter(|(_, bound)| time.as_secs_f64() <= *bound);
        within.for_each(|(count, _)| *count += 1);
        (self.count, self.sum) = (self.count + 1, self.sum + time);
    }
}

pub(crate) fn render(census: &Census, ticks: &TickTimes) -> String {
    let Counters {
        packets_in, bytes_in, packets_out, bytes_out, limited, malformed, held_back, dropped_clients, ..
    } = census.counters;
    let by = |label: &str, pairs: &[(&str, u64)]| -> Vec<(String, f64)> {
        pairs.iter().map(|&(value, count)| (format!("{{{label}={value:?}}}"), count as f64)).collect()
    };
    let alone = |count: u64| vec![(String::new(), count as f64)];
    let buckets =
        BOUNDS.map(|bound| bound.to_string()).into_iter().zip(ticks.at_most).chain([("+Inf".into(), ticks.count)]);
    let buckets = buckets.map(|(bound, count)| (format!("_bucket{{le={bound:?}}}"), count as f64));
    let totals = [("_sum".into(), ticks.sum.as_secs_f64()), ("_count".into(), ticks.count as f64)];
    // A map's name is printable ASCII, which Rust quotes as Prometheus does.
    let map = census.map.as_deref().unwrap_or_default();
    #[rustfmt::skip]
    let families = [
        ("up", "gauge", "1 while a level is running.", by("map", &[(map, census.map.is_some().into())])),
        ("tick_seconds", "histogram", "The time that a frame of the game takes, with its snapshots.", buckets.chain(totals).collect()),
        ("clients", "gauge", "Who is connected.", by("kind", &[("human", census.humans as u64), ("bot", census.bots as u64)])),
        ("slots", "gauge", "Places for clients.", alone(census.slots as u64)),
        ("bytes_total", "counter", "The bytes of UDP payloads.", by("direction", &[("in", bytes_in), ("out", bytes_out)])),
        ("packets_total", "counter", "Datagrams.", by("direction", &[("in", packets_in), ("out", packets_out)])),
        ("dropped_packets_total", "counter", "Datagrams that were ignored.", by("reason", &[("rate_limit", limited), ("malformed", malformed)])),
        ("dropped_clients_total", "counter", "Humans who timed out, or were removed.", alone(dropped_clients)),
        ("held_snapshots_total", "counter", "Snapshots that a client's rate had no room for.", alone(held_back)),
    ];
    let mut page = String::new();
    for (name, kind, help, samples) in families {
        _ = writeln!(page, "# HELP temblor_{name} {help}\n# TYPE temblor_{name} {kind}");
        samples.iter().for_each(|(suffix, value)| _ = writeln!(page, "temblor_{name}{suffix} {value}"));
    }
    page
}
