//! A record of all that reached a program from outside, from which its run can be repeated.
//!
//! The file is [`MAGIC`], a 32-bit [`VERSION`], and entries: each a 32-bit length and an [`Entry`] in postcard's format.
//! Numbers are little-endian. A later version may add variants at the end of an enum, and nothing else.

mod file;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::file::Writer;
pub use self::file::{JournalError, MAGIC, Reader, VERSION};
use crate::{Datagram, Side};

/// One thing that happened. A replay takes what came in from the journal, and checks what goes out against it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// The first entry.
    Start(Start),
    /// A frame began at this reading of the clock.
    Frame(Duration),
    /// The clock was read between frames.
    Clock(Duration),
    /// An event in the program's own format: a key, a typed line, a signal.
    Input(Vec<u8>),
    /// What the machine answered to a question: a file's content, the address of a name.
    Answer(Vec<u8>),
    /// What one side found waiting. It may be nothing.
    Received(Side, Vec<Datagram>),
    /// What one side sent.
    Sent(Side, Vec<Datagram>),
    /// A checksum of the match as a frame left it.
    State(u32),
    /// The program began to shut down.
    End,
}

/// How a run began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// The dedicated server, or the game.
    pub program: Side,
    /// The engine's version.
    pub version: String,
    /// The source of all its randomness.
    pub seed: u64,
    /// The local date and time, as RFC 3339 has it.
    pub date: String,
    /// The `+commands`.
    pub commands: Vec<Vec<u8>>,
}

/// A shared handle on a journal that is being written or replayed. The default is neither, and costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Journal(Option<Rc<RefCell<Tape>>>);

#[derive(Debug)]
struct Tape {
    mode: Mode,
    frames: u64,
    state: u32,
    failure: Option<JournalError>,
}

#[derive(Debug)]
enum Mode {
    Recording(Writer),
    Replaying(Reader, Option<Entry>),
}

/// How far a journal has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The frames that have begun.
    pub frames: u64,
    /// The last [`Entry::State`].
    pub state: u32,
}

impl Journal {
    /// Starts writing a file.
    pub fn record(file: &Path, start: Start) -> Result<Self, JournalError> {
        let mut writer = Writer::create(file)?;
        writer.write(&Entry::Start(start))?;
        Ok(Self::new(Mode::Recording(writer)))
    }

    /// Starts replaying one.
    pub fn replay(file: &Path) -> Result<(Self, Start), JournalError> {
        let (mut reader, start) = Reader::open(file)?;
        let first = reader.next().transpose()?;
        Ok((Self::new(Mode::Replaying(reader, first)), start))
    }

    fn new(mode: Mode) -> Self {
        Self(Some(Rc::new(RefCell::new(Tape { mode, frames: 0, state: 0, failure: None }))))
    }

    /// Whether the outside is being read from a file.
    pub fn is_replaying(&self) -> bool {
        self.0.as_ref().is_some_and(|tape| matches!(tape.borrow().mode, Mode::Replaying(..)))
    }

    /// The next step of a replay: a frame, a clock reading or an input, which the program is to [`note`](Self::note) as
    /// it takes it. There is none at the end, or once the run has differed.
    pub fn upcoming(&self) -> Option<Entry> {
        let tape = &mut *self.0.as_ref()?.borrow_mut();
        match &tape.mode {
            Mode::Replaying(_, Some(step @ (Entry::Frame(_) | Entry::Clock(_) | Entry::Input(_)))) => {
                Some(step.clone())
            }
            Mode::Replaying(_, Some(Entry::End)) => None,
            _ => tape.take("nothing more", |_| None),
        }
    }

    /// Records an entry, or checks that the recorded run had the same here.
    pub fn note(&self, entry: impl FnOnce() -> Entry) {
        let Some(tape) = &self.0 else { return };
        let (entry, tape) = (entry(), &mut *tape.borrow_mut());
        match entry {
            Entry::Frame(_) => tape.frames += 1,
            Entry::State(state) => tape.state = state,
            Entry::End => tape.warn_if_cut_off(),
            _ => {}
        }
        tape.write(&entry);
        tape.take(entry.kind(), |recorded| (recorded == entry).then_some(()));
    }

    /// Notes an [`Entry::Input`].
    pub fn note_input(&self, input: &impl Serialize) {
        self.note(|| Entry::Input(postcard::to_stdvec(input).unwrap_or_default()));
    }

    /// The event in the [`Entry::Input`] that is [`upcoming`](Self::upcoming). One that is unknown ends the replay.
    pub fn read_input<T: DeserializeOwned>(&self, bytes: &[u8]) -> Option<T> {
        postcard::from_bytes(bytes).ok().or_else(|| self.0.as_ref()?.borrow_mut().take("an unknown input", |_| None))
    }

    /// Asks the machine and records its answer, or gives the recorded one without asking.
    pub fn ask<T: Serialize + DeserializeOwned + Default>(&self, machine: impl FnOnce() -> T) -> T {
        self.obtain(
            machine,
            |answer| Entry::Answer(postcard::to_stdvec(answer).unwrap_or_default()),
            |entry| if let Entry::Answer(bytes) = entry { postcard::from_bytes(&bytes).ok() } else { None },
        )
    }

    pub(crate) fn receive(&self, side: Side, network: impl FnOnce() -> Vec<Datagram>) -> Vec<Datagram> {
        self.obtain(
            network,
            |batch| Entry::Received(side, batch.clone()),
            |entry| match entry {
                Entry::Received(recorded, batch) if recorded == side => Some(batch),
                _ => None,
            },
        )
    }

    fn obtain<T: Default>(
        &self,
        live: impl FnOnce() -> T,
        wrap: impl FnOnce(&T) -> Entry,
        unwrap: impl FnOnce(Entry) -> Option<T>,
    ) -> T {
        let Some(tape) = &self.0 else { return live() };
        if self.is_replaying() {
            return tape.borrow_mut().take(wrap(&T::default()).kind(), unwrap).unwrap_or_default();
        }
        let value = live();
        tape.borrow_mut().write(&wrap(&value));
        value
    }

    /// Ends the file, and says how far it got or why it went no further. There is nothing to say of no journal.
    pub fn finish(&self) -> Result<Option<Progress>, JournalError> {
        let Some(tape) = &self.0 else { return Ok(None) };
        let tape = &mut *tape.borrow_mut();
        if let Mode::Recording(writer) = &mut tape.mode {
            writer.flush()?;
        }
        tape.failure.take().map_or(Ok(Some(Progress { frames: tape.frames, state: tape.state })), Err)
    }
}

impl Tape {
    fn warn_if_cut_off(&self) {
        if let (Mode::Replaying(reader, None), None) = (&self.mode, &self.failure) {
            log::warn!("{} is cut off: it was replayed as far as it goes", reader.path().display());
        }
    }

    fn write(&mut self, entry: &Entry) {
        if let (Mode::Recording(writer), None) = (&mut self.mode, &self.failure) {
            self.failure = writer.write(entry).inspect_err(|error| log::warn!("{error}")).err();
        }
    }

    /// Hands the next recorded entry to `accept`. If that will not have it the run has differed, and the replay ends.
    fn take<T>(&mut self, now: &'static str, accept: impl FnOnce(Entry) -> Option<T>) -> Option<T> {
        let Mode::Replaying(reader, next) = &mut self.mode else { return None };
        let recorded = next.take()?;
        let then = recorded.kind();
        let accepted = accept(recorded);
        match accepted.as_ref().map(|_| reader.next().transpose()) {
            Some(Ok(entry)) => *next = entry,
            Some(Err(error)) => self.failure = Some(error),
            None => self.failure = Some(reader.difference(self.frames, then, now)),
        }
        accepted
    }
}

impl Entry {
    fn kind(&self) -> &'static str {
        match self {
            Self::Start(_) => "a start",
            Self::Frame(_) => "a new frame",
            Self::Clock(_) => "a reading of the clock",
            Self::Input(_) => "an input",
            Self::Answer(_) => "a look at a file or a name",
            Self::Received(..) => "a look for packets",
            Self::Sent(Side::Server, _) => "a packet from the server",
            Self::Sent(Side::Client, _) => "a packet from the client",
            Self::State(_) => "the state of the match",
            Self::End => "the end",
        }
    }
}
