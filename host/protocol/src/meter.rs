//! Where the bits of a message went, as its reader found.

use temblor_abi::EntityId;

/// A part of a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Acknowledgements, and the mark at the end.
    #[default]
    Envelope,
    /// Reliable commands.
    Command,
    /// A gamestate's configstrings.
    Configstring,
    /// A gamestate's baselines.
    Baseline,
    /// A snapshot's time, flags and area mask.
    SnapshotHeader,
    /// A snapshot's player state.
    Player,
    /// A snapshot's entities.
    Entity,
    /// A client's user commands.
    UserCmd,
    /// A block of a file.
    Download,
    /// Voice chat.
    Voice,
}

/// An entity of a snapshot that bits were spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    /// Its number.
    pub number: EntityId,
    /// Its `eType`.
    pub kind: i32,
    /// Whether it is both in the snapshot and in that one's source.
    pub stays: bool,
}

/// A run of bits with one purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    /// Where they were.
    pub section: Section,
    /// The field's name on the wire; none for the numbers, counts and flags that say which fields follow.
    pub field: Option<&'static str>,
    /// Whose they were.
    pub subject: Option<Subject>,
    /// How many there were.
    pub bits: u32,
    /// How many there would have been without Huffman coding.
    pub plain_bits: u32,
}

/// The charges of one message, which add up to all of it but the padding of its last byte.
#[derive(Debug, Default)]
pub struct Meter {
    /// In the order of the message.
    pub charges: Vec<Charge>,
    pub(crate) section: Section,
    /// The reader's two counts at the last charge.
    counted: (usize, usize),
    /// How many charges came before the entity that is being read.
    settled: usize,
}

impl Meter {
    pub(crate) fn charge(&mut self, field: Option<&'static str>, (bits, plain_bits): (usize, usize)) {
        let before = std::mem::replace(&mut self.counted, (bits, plain_bits));
        let (bits, plain_bits) = ((bits - before.0) as u32, (plain_bits - before.1) as u32);
        self.charges.extend((bits > 0).then_some(Charge {
            section: self.section,
            field,
            subject: None,
            bits,
            plain_bits,
        }));
    }

    /// Names the subject of the charges since this was last called.
    pub(crate) fn settle(&mut self, subject: Option<Subject>) {
        let first = std::mem::replace(&mut self.settled, self.charges.len());
        self.charges[first..].iter_mut().for_each(|charge| charge.subject = subject);
    }
}
