//! The tokeniser of data files: materials, entities, arena lists and `animation.cfg`.

use bstr::{BStr, ByteSlice};

use crate::until_nul;

/// Words and quoted strings, with comments skipped. Braces are not punctuation: `{map` is one word.
///
/// Outside quotes, control bytes and bytes above 127 separate words. An empty quoted string is a token.
#[derive(Clone, Debug)]
#[doc(alias = "COM_Parse")]
pub struct Tokens<'a> {
    text: &'a [u8],
    offset: usize,
    /// The highest byte that a bare word may go on with.
    last_letter: u8,
}

fn separates(byte: u8) -> bool {
    byte <= b' ' || byte > 127
}

impl<'a> Tokens<'a> {
    /// Starts at the beginning of `text`, which ends at its first NUL.
    pub fn new(text: &'a [u8]) -> Self {
        Self { text: until_nul(text), offset: 0, last_letter: 127 }
    }

    /// The same, but a byte above 127 that follows a word's first byte is a letter of it, as in the name of a file.
    pub fn with_any_letters(text: &'a [u8]) -> Self {
        Self { last_letter: u8::MAX, ..Self::new(text) }
    }

    /// The next token if it is on the current line. Otherwise the line's end is consumed.
    pub fn next_on_line(&mut self) -> Option<&'a BStr> {
        let start = self.offset;
        self.skip_blanks();
        let same_line = self.text[start..self.offset].find_byteset(b"\r\n").is_none();
        if same_line { self.next() } else { None }
    }

    /// Skips what is left of the current line.
    pub fn skip_line(&mut self) {
        self.offset += self.rest().find_byteset(b"\r\n").unwrap_or(self.rest().len());
    }

    /// How many bytes have been consumed.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The current line, from 1. It is counted on demand, for error messages.
    pub fn line(&self) -> usize {
        let read = &self.text[..self.offset];
        1 + read.find_iter(b"\n").count().max(read.find_iter(b"\r").count())
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [byte, ..] if separates(*byte) => self.offset += 1,
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', body @ ..] => self.offset += 2 + body.find(b"*/").map_or(body.len(), |end| end + 2),
                _ => return,
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a BStr;

    fn next(&mut self) -> Option<&'a BStr> {
        self.skip_blanks();
        let (token, length) = match self.rest() {
            [] => return None,
            [b'"', body @ ..] => body.find_byte(b'"').map_or((body, body.len() + 1), |end| (&body[..end], end + 2)),
            rest => {
                let end = rest.iter().position(|&byte| byte <= b' ' || byte > self.last_letter).unwrap_or(rest.len());
                (&rest[..end], end)
            }
        };
        self.offset += length;
        Some(token.as_bstr())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_strings_and_comments() {
        let text = b"\xef\xbb\xbf{map a//b // gone\r/* gone\n */ \"two\nlines\" \"\" (1 \"open\0 never";
        let tokens: Vec<_> = Tokens::new(text).collect();
        assert_eq!(tokens, ["{map", "a//b", "two\nlines", "", "(1", "open"]);
    }

    #[test]
    fn a_high_byte_ends_a_word_unless_it_is_taken_for_a_letter() {
        assert_eq!(Tokens::new("jürgen x".as_bytes()).collect::<Vec<_>>(), ["j", "rgen", "x"]);
        assert_eq!(Tokens::with_any_letters("jürgen x".as_bytes()).collect::<Vec<_>>(), ["jürgen", "x"]);
    }

    #[test]
    fn a_same_line_read_stops_at_the_line_end() {
        let mut tokens = Tokens::new(b"cull none // note\r\nsort 3");
        assert_eq!(tokens.next().unwrap(), "cull");
        assert_eq!(tokens.next_on_line().unwrap(), "none");
        assert_eq!(tokens.next_on_line(), None);
        assert_eq!(tokens.line(), 2);
        assert_eq!(tokens.next_on_line().unwrap(), "sort");
    }
}
