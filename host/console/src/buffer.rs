//! Commands that are waiting to run.

use std::collections::VecDeque;
use std::rc::Rc;

use temblor_text::BString;

use crate::command::Place;
use crate::{CommandError, Origin, script};

const MAX_WAITING: usize = 1 << 16;

/// One of three queues. A `wait` holds only its own, so a script that waits stops neither the keys nor the modules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lane {
    /// Start-up configs and the command line.
    #[default]
    Startup,
    /// Bindings and typed lines.
    Input,
    /// What modules and the engine ask for.
    Modules,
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

#[derive(Default)]
pub(crate) struct Queue {
    commands: VecDeque<Waiting>,
    /// Frames still to pass before the next command.
    pub(crate) wait: u32,
    /// Stopped for this frame, which does not count towards `wait`.
    pub(crate) held: bool,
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

    pub(crate) fn pop(&mut self) -> Option<Waiting> {
        if self.held || self.wait > 0 { None } else { self.commands.pop_front() }
    }

    pub(crate) fn len(&self) -> usize {
        self.commands.len()
    }

    /// Drops commands from the front until `length` are left.
    pub(crate) fn cut_back_to(&mut self, length: usize) {
        self.commands.drain(..self.commands.len().saturating_sub(length));
    }

    pub(crate) fn end_frame(&mut self) {
        if !std::mem::take(&mut self.held) {
            self.wait = self.wait.saturating_sub(1);
        }
    }
}
