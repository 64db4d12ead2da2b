//! Commands that are waiting to run.

use std::collections::VecDeque;
use std::rc::Rc;

use temblor_abi::Key;
use temblor_text::BString;

use crate::command::Place;
use crate::{CommandError, Origin, script};

const MAX_WAITING: usize = 1 << 16;
/// Uses of `exec`, `vstr` and aliases in one frame, beyond which a script is taken to be an endless loop.
const MAX_EXPANSIONS: usize = 2000;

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

pub(crate) struct Waiting {
    pub(crate) line: BString,
    pub(crate) origin: Origin,
    pub(crate) place: Option<Place>,
}

/// The commands of `text`, which know their lines if it has a `file`.
pub(crate) fn parse(text: &[u8], origin: Origin, file: Option<Rc<str>>) -> Vec<Waiting> {
    let place = |line| file.clone().map(|file| (file, line));
    script::commands(text).map(|(line, text)| Waiting { line: text.into(), origin, place: place(line) }).collect()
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
    /// Frames still to pass before the next command.
    pub(crate) wait: u32,
    /// Stopped for the rest of this frame.
    stopped: bool,
    /// This frame's uses of `exec`, `vstr` and aliases.
    expansions: usize,
    /// The fewest commands that it has held in this frame. A loop lies in front of those.
    untouched: usize,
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
        self.queues[self.running].note_length();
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
        let command = self.running().commands.pop_front();
        self.running().note_length();
        command
    }

    pub(crate) fn end_frame(&mut self) {
        for queue in &mut self.queues {
            (queue.wait, queue.stopped) = (queue.wait.saturating_sub(1), false);
            (queue.expansions, queue.untouched) = (0, usize::MAX);
        }
        self.queues.retain(|queue| queue.wait > 0 || !queue.commands.is_empty());
    }

    fn index_of(&mut self, lane: Lane) -> usize {
        self.queues.iter().position(|queue| queue.lane == lane && lane != Lane::Typed).unwrap_or_else(|| {
            self.queues.push(Queue {
                lane,
                commands: VecDeque::new(),
                wait: 0,
                stopped: false,
                expansions: 0,
                untouched: usize::MAX,
            });
            self.queues.len() - 1
        })
    }
}

impl Queue {
    pub(crate) fn append(&mut self, commands: Vec<Waiting>) -> Result<(), CommandError> {
        if self.commands.len() + commands.len() > MAX_WAITING {
            return Err(CommandError::BufferFull(MAX_WAITING));
        }
        self.commands.extend(commands);
        Ok(())
    }

    pub(crate) fn insert(&mut self, commands: Vec<Waiting>) -> Result<(), CommandError> {
        let count = commands.len();
        self.append(commands).map(|()| self.commands.rotate_right(count))
    }

    /// Inserts what `caller` stands for. If that has become a loop, it is dropped and what follows it stays.
    pub(crate) fn expand(
        &mut self,
        caller: impl FnOnce() -> BString,
        commands: Vec<Waiting>,
    ) -> Result<(), CommandError> {
        self.expansions += 1;
        let inserted =
            if self.expansions > MAX_EXPANSIONS { Err(CommandError::Runaway(caller())) } else { self.insert(commands) };
        inserted.inspect_err(|_| {
            self.commands.drain(..self.commands.len().saturating_sub(self.untouched));
            self.expansions = 0;
        })
    }

    /// Stops it for the rest of this frame, which then does not count towards its `wait`.
    pub(crate) fn hold(&mut self) {
        if !std::mem::replace(&mut self.stopped, true) && self.wait > 0 {
            self.wait = self.wait.saturating_add(1);
        }
    }

    fn note_length(&mut self) {
        self.untouched = self.untouched.min(self.commands.len());
    }
}
