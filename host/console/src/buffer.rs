//! Commands that are waiting to run.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use temblor_abi::Key;
use temblor_text::BString;
use temblor_text::command::Args;

use crate::command::Place;
use crate::{Command, CommandError, Origin, script};

pub(crate) const MAX_WAITING: usize = 1 << 16;
/// Bytes that may wait in a queue, and that `exec`, `vstr` and aliases may bring to it in one frame.
pub(crate) const MAX_TEXT: usize = 16 << 20;
/// Uses of `exec`, `vstr` and aliases in one frame, beyond which a script is taken to be an endless loop.
const MAX_EXPANSIONS: usize = 2000;
/// Loops that are cut in one frame before the queue is emptied, since each costs a whole allowance.
const MAX_CUTS: usize = 2;

/// Which queue a command joins. A `wait` holds only its own, so a script that waits stops no key and no module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Start-up configs and the command line.
    Startup,
    /// What modules ask for. It runs from the next frame on, so a module that answers its own commands with more cannot
    /// keep a frame from ending.
    Modules,
    /// One key's binding, so that its release follows its press.
    Key(Key),
    /// A typed line. Each has a queue of its own.
    Typed,
}

pub(crate) enum Waiting {
    /// Still to be split and expanded.
    Text { line: BString, origin: Origin, place: Option<Place> },
    /// Its words are final, whatever bytes they hold.
    Ready(Command),
}

impl Waiting {
    fn size(&self) -> usize {
        match self {
            Self::Text { line, .. } => line.len(),
            Self::Ready(command) => command.args.words().iter().map(|word| word.len()).sum(),
        }
    }
}

/// The commands of `text`, which know their lines if it has a `file`. It stops at one more than a queue takes.
pub(crate) fn parse(text: &[u8], origin: Origin, file: Option<Rc<str>>) -> Vec<Waiting> {
    let place = |line| file.clone().map(|file| (file, line));
    let commands = script::commands(text).take(MAX_WAITING + 1);
    commands.map(|(line, text)| Waiting::Text { line: text.into(), origin, place: place(line) }).collect()
}

/// Every queue, oldest first.
#[derive(Default)]
pub(crate) struct Buffer {
    queues: Vec<Queue>,
    /// The queue of the command that is running.
    running: usize,
}

pub(crate) struct Queue {
    lane: Lane,
    commands: VecDeque<Waiting>,
    /// The size of those together.
    bytes: usize,
    /// Frames still to pass before the next command.
    pub(crate) wait: u32,
    /// Stopped for the rest of this frame.
    stopped: bool,
    spent: Spent,
    /// The expansions of this frame that have yet to end, outermost first.
    nesting: Vec<Expansion>,
}

/// One use of `exec`, `vstr` or an alias.
struct Expansion {
    /// A hash of its command, which may be long.
    caller: u64,
    /// How many commands wait behind its own.
    behind: usize,
}

/// What `exec`, `vstr` and aliases have cost a queue in this frame.
#[derive(Default)]
struct Spent {
    expansions: usize,
    bytes: usize,
    cuts: usize,
}

impl Buffer {
    /// A lane's queue, to add to.
    pub(crate) fn queue(&mut self, lane: Lane) -> &mut Queue {
        let index = self.index_of(lane);
        self.queues[index].stopped |= lane == Lane::Modules;
        &mut self.queues[index]
    }

    /// Makes a lane's queue the one that `wait`, `exec` and aliases act on.
    pub(crate) fn enter(&mut self, lane: Lane) {
        self.running = self.index_of(lane);
    }

    pub(crate) fn running(&mut self) -> &mut Queue {
        &mut self.queues[self.running]
    }

    pub(crate) fn is_done(&self, lane: Lane) -> bool {
        self.queues.iter().all(|queue| queue.lane != lane || queue.commands.is_empty() && queue.wait == 0)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.queues.iter().all(|queue| queue.commands.is_empty())
    }

    pub(crate) fn pop(&mut self) -> Option<Waiting> {
        self.running =
            self.queues.iter().position(|queue| !queue.stopped && queue.wait == 0 && !queue.commands.is_empty())?;
        self.running().pop()
    }

    pub(crate) fn end_frame(&mut self) {
        for queue in &mut self.queues {
            (queue.wait, queue.stopped) = (queue.wait.saturating_sub(1), false);
            queue.spent = Spent::default();
            queue.nesting.clear();
        }
        self.queues.retain(|queue| queue.wait > 0 || !queue.commands.is_empty());
    }

    fn index_of(&mut self, lane: Lane) -> usize {
        self.queues.iter().position(|queue| queue.lane == lane && lane != Lane::Typed).unwrap_or_else(|| {
            self.queues.push(Queue {
                lane,
                commands: VecDeque::new(),
                bytes: 0,
                wait: 0,
                stopped: false,
                spent: Spent::default(),
                nesting: Vec::new(),
            });
            self.queues.len() - 1
        })
    }
}

impl Queue {
    pub(crate) fn append(&mut self, commands: Vec<Waiting>) -> Result<(), CommandError> {
        let bytes = self.bytes + commands.iter().map(Waiting::size).sum::<usize>();
        if self.commands.len() + commands.len() > MAX_WAITING || bytes > MAX_TEXT {
            return Err(CommandError::BufferFull);
        }
        self.bytes = bytes;
        self.commands.extend(commands);
        Ok(())
    }

    pub(crate) fn insert(&mut self, commands: Vec<Waiting>) -> Result<(), CommandError> {
        let count = commands.len();
        self.append(commands).map(|()| self.commands.rotate_right(count))
    }

    /// Inserts the text that `caller` stands for. If that has become a loop, it is dropped and what follows it stays.
    pub(crate) fn expand(
        &mut self,
        caller: &Args,
        text: &[u8],
        origin: Origin,
        file: Option<Rc<str>>,
    ) -> Result<(), CommandError> {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(caller.words());
        self.nesting.push(Expansion { caller: hash, behind: self.commands.len() });
        self.spent.expansions += 1;
        self.spent.bytes += text.len();
        let inserted = if self.spent.expansions > MAX_EXPANSIONS || self.spent.bytes > MAX_TEXT {
            Err(CommandError::Runaway(caller.to_line()))
        } else {
            self.insert(parse(text, origin, file))
        };
        inserted.inspect_err(|_| self.cut_loop())
    }

    /// A loop begins with the outermost command that has led to itself. If none has, the outermost of all is to blame.
    fn cut_loop(&mut self) {
        self.spent = Spent { cuts: self.spent.cuts + 1, ..Spent::default() };
        let mut inner = HashSet::new();
        let repeated = self.nesting.iter().enumerate().rev().filter(|(_, expansion)| !inner.insert(expansion.caller));
        let start = repeated.map(|(depth, _)| depth).min().unwrap_or(0);
        let behind = self.nesting.drain(start..).next().map_or(0, |first| first.behind);
        let kept = if self.spent.cuts > MAX_CUTS { 0 } else { behind };
        let dropped = self.commands.drain(..self.commands.len().saturating_sub(kept));
        self.bytes -= dropped.map(|command| command.size()).sum::<usize>();
    }

    fn pop(&mut self) -> Option<Waiting> {
        let command = self.commands.pop_front()?;
        self.bytes -= command.size();
        while self.nesting.pop_if(|expansion| expansion.behind > self.commands.len()).is_some() {}
        Some(command)
    }

    /// Stops it for the rest of this frame, which then does not count towards its `wait`.
    pub(crate) fn hold(&mut self) {
        if !std::mem::replace(&mut self.stopped, true) && self.wait > 0 {
            self.wait = self.wait.saturating_add(1);
        }
    }
}
