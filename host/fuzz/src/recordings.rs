//! Journals and packet captures, through the traffic analyser.

use std::fs::File;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use temblor_lab::traffic::{self, Report};
use temblor_net::journal::{Entry, Start};
use temblor_net::{Address, Capture, DEFAULT_PORT, Datagram, Journal, Side};

use crate::session;

const STEP: Duration = Duration::from_millis(25);
/// Plots take far longer than the rest, so only one length of input in so many gets them.
const PLOTTED: usize = 16;

/// Makes the tables of a file.
pub fn read(input: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, input).expect("room for a file");
    let Ok(Some(report)) = Report::of_recording(file.path(), None) else { return false };
    let reports = [report];
    traffic::csv(&reports).expect("tables");
    if input.len().is_multiple_of(PLOTTED) {
        traffic::plots(&reports).expect("plots");
    }
    true
}

/// One visit in each form.
pub fn seeds() -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [journal, capture] = ["journal", "capture"].map(|name| folder.path().join(name));
    write_journal(&journal);
    write_capture(&capture);
    [journal, capture].map(|file| std::fs::read(file).expect("what was written")).into()
}

fn address(side: Side) -> SocketAddr {
    ([127, 0, 0, 1], if side == Side::Server { DEFAULT_PORT } else { 5000 }).into()
}

fn write_journal(file: &Path) {
    let start =
        Start { program: Side::Server, version: "1".into(), seed: 1, date: String::new(), commands: Vec::new() };
    let journal = Journal::record(file, start).expect("a new file");
    for (frame, (sender, bytes)) in (0..).zip(session::datagrams()) {
        let batch = vec![Datagram { peer: Address::Udp(address(Side::Client)), bytes }];
        journal.note(|| Entry::Frame(STEP * frame));
        journal.note(|| {
            if sender == Side::Server { Entry::Sent(sender, batch) } else { Entry::Received(Side::Server, batch) }
        });
    }
    journal.note(|| Entry::End);
    journal.finish().expect("room for a file");
}

fn write_capture(file: &Path) {
    let mut capture = File::create(file).and_then(|file| Capture::new(file, Duration::ZERO)).expect("a new file");
    for (frame, (sender, bytes)) in (0..).zip(session::datagrams()) {
        let receiver = if sender == Side::Server { Side::Client } else { Side::Server };
        capture.write(STEP * frame, address(sender), address(receiver), &bytes).expect("room for a file");
    }
    capture.flush().expect("room for a file");
}
