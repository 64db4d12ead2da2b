//! Cutting a script into tokens.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::{BString, ByteSlice};

/// The ABI has room for no longer a token.
pub(super) const MAX_LENGTH: usize = 1023;
/// Those of more than one character, the longest first.
const OPERATORS: &str = ">>= <<= ... ## && || >= <= == != *= /= %= += -= ++ -- &= |= ^= >> << -> :: .*";

/// One word of a script.
#[derive(Clone, Debug)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// A string's is without its quotes, and has its escapes resolved.
    pub text: BString,
    /// The file that it stood in, or that used the macro that it came from.
    pub file: Rc<str>,
    /// The line there.
    pub line: u32,
    pub(super) begins_line: bool,
    pub(super) follows_space: bool,
}

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    String,
    Character(u8),
    Number { value: f64, radix: u32, is_whole: bool },
    Name,
    Punctuation,
}

impl Token {
    /// Whether it is this name, number or punctuation. A string never is.
    pub fn is(&self, word: &str) -> bool {
        self.kind != Kind::String && self.text == word
    }

    /// A fault's text, after this token's file and line.
    pub fn blame(&self, fault: &str) -> String {
        format!("{}, line {}: {fault}", self.file, self.line)
    }

    /// A number in this token's place.
    pub(super) fn number(&self, value: f64, is_whole: bool) -> Self {
        let text = format!("{value:.*}", if is_whole { 0 } else { 2 }).into();
        Self { kind: Kind::Number { value, radix: 10, is_whole }, text, ..self.clone() }
    }
}

/// The tokens, of which there are at most one more than `most`, and the fault that ended them.
pub(super) fn split(mut rest: &[u8], file: &Rc<str>, most: usize) -> (VecDeque<Token>, Option<String>) {
    let (mut tokens, mut line, mut begins_line, mut follows_space) = (VecDeque::new(), 1, true, false);
    while !rest.is_empty() && tokens.len() <= most {
        let skipped = match rest {
            [b'/', b'/', ..] => rest.find_byte(b'\n').unwrap_or(rest.len()),
            [b'/', b'*', inside @ ..] => inside.find("*/").map_or(rest.len(), |end| end + 4),
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            _ => usize::from(rest[0] <= b' '),
        };
        let length = if skipped > 0 {
            (begins_line, follows_space) = (begins_line || rest[0] == b'\n', true);
            skipped
        } else {
            let (kind, text, length) = match word(rest) {
                Ok((_, text, _)) if text.len() > MAX_LENGTH => {
                    return (tokens, Some(format!("{file}, line {line}: a word is too long")));
                }
                Err(fault) => return (tokens, Some(format!("{file}, line {line}: {fault}"))),
                Ok(word) => word,
            };
            tokens.push_back(Token { kind, text, file: file.clone(), line, begins_line, follows_space });
            (begins_line, follows_space) = (false, false);
            length
        };
        line += rest[..length].find_iter("\n").count() as u32;
        rest = &rest[length..];
    }
    (tokens, None)
}

/// The token that `text` begins with, and how many bytes it takes there.
fn word(text: &[u8]) -> Result<(Kind, BString, usize), &'static str> {
    let run = |belongs: fn(&u8) -> bool| text.iter().take_while(|byte| belongs(byte)).count();
    let (kind, length) = match text {
        [b'"', ..] => return quoted(text).map(|(content, length)| (Kind::String, content, length)),
        [b'\'', ..] => {
            quoted(text).map(|(content, length)| (Kind::Character(content.first().copied().unwrap_or(0)), length))?
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(text),
        [first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
            (Kind::Name, run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))
        }
        _ => (
            Kind::Punctuation,
            OPERATORS.split(' ').find(|operator| text.starts_with_str(operator)).map_or(1, str::len),
        ),
    };
    Ok((kind, text[..length].into(), length))
}

fn number(text: &[u8]) -> (Kind, usize) {
    let decimal = text.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    let is_whole = !text[..decimal].contains(&b'.');
    let (radix, start) = match text {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', ..] if is_whole && decimal > 1 && text[..decimal].iter().all(|&digit| digit < b'8') => (8, 1),
        _ => (10, 0),
    };
    let digits = || text[start..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, end) = match is_whole {
        true => (digits().fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit)), start + digits().count()),
        false => (crate::number::float(&text[..decimal]).into(), decimal),
    };
    let suffix = text[end..].iter().take(2).take_while(|byte| b"lLuU".contains(byte)).count();
    (Kind::Number { value, radix, is_whole }, end + suffix)
}

fn quoted(text: &[u8]) -> Result<(BString, usize), &'static str> {
    let (mut content, mut rest) = (BString::default(), &text[1..]);
    loop {
        let (byte, length) = match rest {
            [] | [b'\n', ..] => return Err("a string has no end"),
            [last, ..] if *last == text[0] => return Ok((content, text.len() - rest.len() + 1)),
            [b'\\', b'x', digits @ ..] => code(digits, 16, 2),
            [b'\\', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => code(digits, 10, 1),
            [b'\\', letter, ..] => {
                (b"nrtvbfa".find_byte(*letter).map_or(*letter, |place| b"\n\r\t\x0b\x08\x0c\x07"[place]), 2)
            }
            [byte, ..] => (*byte, 1),
        };
        content.push(byte);
        rest = &rest[length..];
    }
}

/// The byte that some digits stand for, and the length of their escape.
fn code(text: &[u8], radix: u32, before: usize) -> (u8, usize) {
    let digits = text.iter().take(3).map_while(|&byte| char::from(byte).to_digit(radix));
    (digits.clone().fold(0, |sum, digit| sum * radix + digit).min(255) as u8, before + digits.count())
}
