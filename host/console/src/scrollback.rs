//! Printed text.

use std::collections::VecDeque;

use temblor_text::{BString, ByteSlice};

const MAX_LINES: usize = 2048;
const MAX_LINE_BYTES: usize = 4096;

/// One printed line, with its colour codes.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The text, without its newline.
    pub text: BString,
    /// When it was printed, while it may still be shown over the game.
    pub printed_at: Option<i32>,
    /// It is for the console alone.
    pub is_quiet: bool,
}

/// The last lines that were printed.
#[derive(Debug, Default)]
pub struct Scrollback {
    lines: VecDeque<Line>,
    /// Whether the last line still lacks its newline.
    open: bool,
    now: i32,
}

impl Scrollback {
    /// Sets the time that later lines are stamped with.
    pub fn set_time(&mut self, now: i32) {
        self.now = now;
    }

    /// Adds text without echoing it.
    pub fn push(&mut self, text: &[u8]) {
        self.add(text, false);
    }

    /// The same for text that is not to be shown over the game.
    pub fn push_quietly(&mut self, text: &[u8]) {
        self.add(text, true);
    }

    fn add(&mut self, text: &[u8], is_quiet: bool) {
        for piece in text.lines_with_terminator() {
            let continued = self.lines.pop_back_if(|last| self.open && last.text.len() < MAX_LINE_BYTES);
            let mut line = Line { printed_at: Some(self.now), is_quiet, ..continued.unwrap_or_default() };
            line.text.extend(piece.iter().filter(|byte| !b"\r\n".contains(byte)).take(MAX_LINE_BYTES));
            self.open = !piece.ends_with(b"\n");
            self.lines.push_back(line);
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
            }
        }
    }

    /// The lines, newest first.
    pub fn newest_first(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().rev()
    }

    /// Keeps what has been printed so far from showing over the game.
    pub fn dismiss_notices(&mut self) {
        self.lines.iter_mut().for_each(|line| line.printed_at = None);
    }

    pub(crate) fn clear(&mut self) {
        self.lines.clear();
    }
}
