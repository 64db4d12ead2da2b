//! What a demo, a journal or a packet capture says of the traffic that it holds.

mod culling;
mod observer;
mod pcap;
mod plots;
mod tables;
mod tally;

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use temblor_net::journal::{self, Entry};
use temblor_net::{Address, Side};
use temblor_protocol::ProtocolError;
use temblor_protocol::demo::{DemoError, records};

use self::observer::Observer;
pub use self::plots::{Plot, plots};
use self::tally::Tally;
use crate::table::{Table, inert_cell, one_line};

/// Which way a packet went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Direction {
    ToClient,
    ToServer,
}

impl Direction {
    const BOTH: [Self; 2] = [Self::ToClient, Self::ToServer];
}

impl std::fmt::Display for Direction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["to client", "to server"][*self as usize])
    }
}

/// The figures of one file.
pub struct Report {
    /// What it is called in tables and plots.
    pub name: String,
    /// What its reader should know of how the figures came about.
    pub notes: Vec<String>,
    tally: Tally,
}

/// The conversations of a file, each known by its server and its client.
#[derive(Default)]
struct Listener {
    conversations: HashMap<(Address, Address), Observer>,
    tally: Tally,
    notes: Vec<String>,
}

impl Listener {
    fn hear(&mut self, time: Duration, ends: (Address, Address), direction: Direction, datagram: &[u8]) {
        self.conversations.entry(ends).or_default().hear(time, direction, datagram, &mut self.tally);
    }

    fn finish(mut self, name: String, place: &str) -> Result<Report> {
        ensure!(!self.conversations.is_empty(), "{place}: it holds no packet of the game");
        self.conversations.values().for_each(|observer| observer.finish(&mut self.tally));
        if let count @ 1.. = self.tally.unread {
            self.notes.push(format!(
                "{count} packets count by their size and time alone: they are late, damaged, or of a connection whose start is missing."
            ));
        }
        Ok(Report { name, notes: self.notes, tally: self.tally })
    }
}

impl Report {
    /// Reads a journal, a pcap or a pcapng file, whichever it begins as. There is none of any other file. In a capture
    /// the server is on `server_port`, or else where handshakes go, or else on one of the usual ports.
    pub fn of_recording(file: &Path, server_port: Option<u16>) -> Result<Option<Self>> {
        let (place, mut start, mut listener) = (file.display().to_string(), [0; 8], Listener::default());
        match std::fs::File::open(file).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)) {
            Ok(()) if start == *journal::MAGIC => read_journal(file, &mut listener)?,
            Ok(()) if pcap::is_capture(&start) => {
                pcap::read(file, server_port, &mut listener).with_context(|| place.clone())?
            }
            _ => return Ok(None),
        }
        listener.finish(file.file_name().unwrap_or_default().display().to_string(), &place).map(Some)
    }

    /// Reads a demo. `place` names it in errors.
    pub fn of_demo(name: String, place: &str, demo: &[u8]) -> Result<Self> {
        let (mut observer, mut tally) = (Observer::default(), Tally::default());
        let damaged = |record, cause| {
            anyhow!("{place}: this is no journal, capture or sound demo: {}", DemoError { record, cause })
        };
        for (number, record) in (1..).zip(records(demo)) {
            record.and_then(|record| observer.replay(record, &mut tally)).map_err(|cause| damaged(number, cause))?;
        }
        ensure!(observer.has_gamestate(), damaged(1, ProtocolError::NoGamestate));
        observer.finish(&mut tally);
        let note = "A demo holds only the server's messages: sizes leave out the channel's header, and times are the server's.";
        Ok(Self { name, notes: vec![note.into()], tally })
    }

    /// All its figures.
    pub fn tables(&self) -> Vec<Table> {
        tables::all(&self.tally)
    }
}

/// A listen server's journal has what crossed the loopback twice, once for each side.
fn read_journal(file: &Path, listener: &mut Listener) -> Result<()> {
    let ((entries, _), mut now) = (journal::Reader::open(file)?, Duration::ZERO);
    let mut is_whole = false;
    for entry in entries {
        let (side, is_sent, datagrams) = match entry? {
            Entry::Frame(time) | Entry::Clock(time) => {
                now = time;
                continue;
            }
            Entry::End => {
                is_whole = true;
                continue;
            }
            Entry::Sent(side, datagrams) => (side, true, datagrams),
            Entry::Received(side, datagrams) => (side, false, datagrams),
            _ => continue,
        };
        let direction = if is_sent == (side == Side::Server) { Direction::ToClient } else { Direction::ToServer };
        for datagram in datagrams.iter().filter(|datagram| side == Side::Client || !datagram.peer.is_local()) {
            let own = Address::Loopback(u16::MAX);
            let ends = if side == Side::Server { (own, datagram.peer) } else { (datagram.peer, own) };
            listener.hear(now, ends, direction, &datagram.bytes);
        }
    }
    listener.notes.extend((!is_whole).then(|| "The journal is cut off, and counts as far as it goes.".into()));
    Ok(())
}

/// Prints the tables of some reports, one report after another.
pub fn print(reports: &[Report], mut out: impl Write) -> Result<()> {
    for report in reports {
        writeln!(out, "== {} ==", one_line(&report.name))?;
        report.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        report.tables().iter().filter(|table| !table.rows.is_empty()).try_for_each(|table| write!(out, "\n{table}"))?;
        writeln!(out)?;
    }
    Ok(())
}

/// Each table's name and its CSV, with the rows of every report.
pub fn csv(reports: &[Report]) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let tables: Vec<Vec<Table>> = reports.iter().map(Report::tables).collect();
    let file = |(index, first): (usize, &Table)| {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["source"].iter().chain(first.columns))?;
        for (report, tables) in reports.iter().zip(&tables) {
            let source = inert_cell(&report.name);
            tables[index].rows.iter().try_for_each(|row| writer.write_record([&source].into_iter().chain(row)))?;
        }
        Ok((first.name, writer.into_inner()?))
    };
    tables.iter().take(1).flatten().enumerate().map(file).collect()
}

/// Writes a CSV file for each table and an SVG file for each plot, and says where.
pub fn save(reports: &[Report], folder: &Path) -> Result<Vec<PathBuf>> {
    let tables = csv(reports)?.into_iter().map(|(name, content)| (format!("{name}.csv"), content));
    let pictures = plots(reports)?.into_iter().map(|Plot { name, svg }| (format!("{name}.svg"), svg.into_bytes()));
    let write = |(name, content): (String, Vec<u8>)| {
        temblor_files::replace_file(&folder.join(&name), &content).map(|()| folder.join(name))
    };
    Ok(tables.chain(pictures).map(write).collect::<Result<_, _>>()?)
}
