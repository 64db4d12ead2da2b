//! A line that is being typed, and the lines typed before it.

use temblor_abi::Key;
use temblor_abi::limits::MAX_STRING;
use temblor_text::{BStr, BString, ByteSlice, plain_text, text};

use crate::{Console, Scripts};

const MAX_HISTORY: usize = 200;

/// An editable line with a history.
#[derive(Debug, Default)]
pub struct Prompt {
    line: BString,
    cursor: usize,
    /// Oldest first.
    history: Vec<BString>,
    /// While the history is browsed: which entry shows, and the line that was being typed.
    browsing: Option<(usize, BString)>,
}

impl Prompt {
    /// An empty line, with the history that [`Prompt::history`] gave.
    pub fn with_history(saved: &[u8]) -> Self {
        let mut prompt = Self::default();
        plain_text(saved).lines().for_each(|line| prompt.remember(line));
        prompt
    }

    /// The earlier lines, as a text file.
    pub fn history(&self) -> BString {
        self.history.iter().map(|line| text!(line, "\n")).collect()
    }

    /// The line.
    pub fn line(&self) -> &BStr {
        self.line.as_ref()
    }

    /// How many bytes lie before the cursor.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// A key, with the text that it typed. AltGr counts as Ctrl on some systems, so text wins over editing.
    pub fn press(&mut self, key: Key, typed: &[u8], control: bool) {
        if typed.is_empty() { self.edit(key, control) } else { self.type_text(typed) }
    }

    fn type_text(&mut self, text: &[u8]) {
        for &byte in text.iter().filter(|byte| !byte.is_ascii_control()).take(MAX_STRING - 1 - self.line.len()) {
            self.line.insert(self.cursor, byte);
            self.cursor += 1;
        }
    }

    /// Edits as a shell does: arrows, Home, End, Backspace and Del; with `control`, words and A, E, U, K, W, P, N.
    fn edit(&mut self, key: Key, control: bool) {
        let (before, after) = self.line.split_at(self.cursor);
        let word_left = before.trim_ascii_end().rfind_byte(b' ').map_or(0, |space| space + 1);
        let word = after.trim_ascii_start();
        let word_right = self.line.len() - word.len() + word.find_byte(b' ').unwrap_or(word.len());
        let left = if control { word_left } else { self.cursor.saturating_sub(1) };
        let right = if control { word_right } else { (self.cursor + 1).min(self.line.len()) };
        let letter = u8::try_from(key.code()).ok().filter(|_| control);
        match (key, letter) {
            (Key::LEFTARROW, _) => self.cursor = left,
            (Key::RIGHTARROW, _) => self.cursor = right,
            (Key::HOME, _) | (_, Some(b'a')) => self.cursor = 0,
            (Key::END, _) | (_, Some(b'e')) => self.cursor = self.line.len(),
            (Key::BACKSPACE, _) | (_, Some(b'w')) => self.delete(left..self.cursor),
            (Key::DEL, _) => self.delete(self.cursor..right),
            (_, Some(b'u')) => self.delete(0..self.cursor),
            (_, Some(b'k')) => self.delete(self.cursor..self.line.len()),
            (Key::UPARROW, _) | (_, Some(b'p')) => self.browse(-1),
            (Key::DOWNARROW, _) | (_, Some(b'n')) => self.browse(1),
            _ => {}
        }
    }

    /// Completes the word before the cursor, and prints the candidates if there are several.
    pub fn complete(&mut self, console: &mut Console, scripts: &dyn Scripts) {
        let completion = console.complete(&self.line[..self.cursor], scripts);
        if completion.candidates.len() > 1 {
            console.print_line(text!("]", self.line));
            for name in &completion.candidates {
                let value = console.cvars.get(name).map(|cvar| text!(" = \"", cvar.text(), "^7\""));
                console.print_line(text!("    ", name, value.unwrap_or_default()));
            }
        }
        self.delete(0..self.cursor);
        self.type_text(&completion.line);
    }

    /// Takes the line, and keeps it in the history.
    pub fn submit(&mut self) -> BString {
        let line = std::mem::take(&mut self.line);
        (self.cursor, self.browsing) = (0, None);
        self.remember(&line);
        line
    }

    fn remember(&mut self, line: &[u8]) {
        if !line.trim_ascii().is_empty() && self.history.last().is_none_or(|last| last != line) {
            self.history.push(line[..line.len().min(MAX_STRING - 1)].into());
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        }
    }

    fn delete(&mut self, range: std::ops::Range<usize>) {
        self.cursor = range.start;
        self.line.drain(range);
    }

    fn browse(&mut self, step: isize) {
        let (shown, draft) = self.browsing.take().unwrap_or((self.history.len(), self.line.clone()));
        let index = shown.saturating_add_signed(step);
        self.line = self.history.get(index).unwrap_or(&draft).clone();
        self.cursor = self.line.len();
        self.browsing = (index < self.history.len()).then_some((index, draft));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_history_gives_the_draft_back() {
        let mut prompt = Prompt::with_history(b"one\r\ntwo\ntwo\n");
        prompt.type_text(b"dra\x08ft");
        let seen = [Key::UPARROW, Key::UPARROW, Key::UPARROW, Key::DOWNARROW, Key::DOWNARROW].map(|key| {
            prompt.edit(key, false);
            prompt.line().to_string()
        });
        assert_eq!(seen, ["two", "one", "one", "two", "draft"]);
        prompt.submit();
        assert_eq!(prompt.history(), "one\ntwo\ndraft\n");
    }

    #[test]
    fn editing_happens_at_the_cursor() {
        let mut prompt = Prompt::default();
        prompt.type_text(b"set a bc");
        prompt.edit(Key::LEFTARROW, true);
        prompt.edit(Key::DEL, false);
        prompt.edit(Key::ascii(b'w'), true);
        prompt.type_text(b"x ");
        assert_eq!((prompt.line().to_string(), prompt.cursor()), ("set x c".into(), 6));
    }
}
