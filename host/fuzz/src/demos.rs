//! Demo files, and so all that a server's messages may hold.

use temblor_lab::dump;
use temblor_lab::traffic::Report;
use temblor_protocol::demo::{END_MARK, Encoder, records};
use temblor_protocol::{Digest, Inbox, PROTOCOL, Snapshot};

use crate::inputs::ints;
use crate::session;

/// Digests, dumps, analyses and records anew.
pub fn read(input: &[u8]) -> bool {
    let is_sound = Digest::of(input, PROTOCOL).is_ok();
    assert_eq!(dump::write(input, "demo", std::io::sink()).is_ok(), is_sound);
    if let Ok(report) = Report::of_demo("demo".into(), "demo", input) {
        report.tables();
    }
    record_anew(input);
    is_sound
}

/// Whatever can be played can be cut into a new demo, which shows the same entities.
fn record_anew(demo: &[u8]) -> Option<()> {
    let (mut inbox, mut encoder, mut copy) = (Inbox::default(), Encoder::default(), Inbox::default());
    let outline = |snapshot: &Snapshot| {
        (snapshot.server_time, snapshot.entities.iter().map(|entity| entity.number).collect::<Vec<_>>())
    };
    let play = |copy: &mut Inbox, bytes: Vec<u8>| {
        for record in records(&bytes).map(|record| record.expect("a sound record")) {
            copy.read(record.sequence, record.message).expect("a sound message");
        }
    };
    for record in records(demo).map_while(Result::ok) {
        let received = inbox.read(record.sequence, record.message).ok()?;
        let Some(gamestate) = &inbox.gamestate else { continue };
        if received.gamestate {
            play(&mut copy, encoder.gamestate(gamestate, inbox.commands.latest()).ok()?);
        }
        if let Some(snapshot) = inbox.latest().filter(|_| received.snapshot) {
            play(&mut copy, encoder.snapshot(snapshot, &inbox.commands, gamestate).ok()?);
            assert_eq!(copy.latest().map(outline), Some(outline(snapshot)));
        }
    }
    Some(())
}

/// A short one.
pub fn seeds() -> Vec<Vec<u8>> {
    let record = |(sequence, message): (i32, Vec<u8>)| [ints(&[sequence, message.len() as i32]), message].concat();
    vec![(1..).zip(session::messages()).flat_map(record).chain(END_MARK).collect()]
}
