//! The figures of `docs/performance.md`. It needs Linux, Xvfb and Debian's ioquake3.

mod demo;
mod figures;
mod latency;
mod loading;
mod rig;
mod server;
mod traces;

use clap::{Parser, ValueEnum};

use crate::rig::Rig;

/// Runs Temblor and ioquake3 in turn on the same work, and prints medians, spread and ratios.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench speed")]
struct Arguments {
    /// What to measure [default: all, which takes about 40 minutes]
    parts: Vec<Part>,
    /// How often each thing is run
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Cargo adds this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// The demo with its drawing dropped
    Dropped,
    /// The demo's start, drawn by llvmpipe
    Drawn,
    /// From the start of the program to the first frame of a map
    Start,
    /// The server with 63 players
    Server,
    /// Traces a second
    Traces,
    /// The demo with each technique of the renderer switched off
    Techniques,
    /// The server with more and more players
    Crowds,
    /// The start with larger and larger maps
    Maps,
    /// The start with more and more archives
    Archives,
    /// From a key to the picture that shows it
    Latency,
}

fn main() {
    let Arguments { parts, rounds, .. } = Arguments::parse();
    let rig = Rig::new(rounds.into());
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        let measure = match part {
            Part::Dropped => demo::dropped,
            Part::Drawn => demo::drawn,
            Part::Start => loading::start,
            Part::Server => server::full,
            Part::Traces => traces::golden,
            Part::Techniques => demo::techniques,
            Part::Crowds => server::crowds,
            Part::Maps => loading::maps,
            Part::Archives => loading::archives,
            Part::Latency => latency::key_to_picture,
        };
        measure(&rig);
    }
}
