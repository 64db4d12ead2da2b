//! Finds definitions by name.

use std::collections::HashMap;
use std::ops::Range;

use temblor_text::{BString, ByteSlice, Tokens, plain_text};

use super::{Script, ScriptError, body};

/// The definitions of all script files.
#[derive(Default)]
pub struct Library {
    files: Vec<ScriptFile>,
    definitions: HashMap<BString, Definition>,
}

struct ScriptFile {
    label: String,
    /// Without comments, and with a line feed wherever a line ended.
    text: Vec<u8>,
}

struct Definition {
    file: usize,
    /// From after its opening brace.
    body: Range<usize>,
    /// How many lines end before that.
    lines_before: usize,
}

/// The name under which a material is known: in lower case, without an extension. The two slashes stay different.
pub fn lookup_name(name: &[u8]) -> BString {
    let extension = name.rfind_byteset(b"./").filter(|&at| name[at] == b'.');
    name[..extension.unwrap_or(name.len())].to_ascii_lowercase().into()
}

impl Library {
    /// Adds a file, and returns what had to be skipped in it. `label` names the file in later messages.
    ///
    /// Its definitions replace those of earlier files; within it, the first of a name wins.
    pub fn add_file(&mut self, label: String, content: &[u8]) -> Vec<ScriptError> {
        let (file, text) = (self.files.len(), without_comments(&plain_text(content)));
        let line_ends: Vec<usize> = text.find_iter("\n").collect();
        let lines_before = |offset: usize| line_ends.partition_point(|&end| end < offset);
        let (found, faults) = split_definitions(&text);
        for (name, body) in found.into_iter().rev() {
            let definition = Definition { file, lines_before: lines_before(body.start), body };
            self.definitions.insert(name.to_ascii_lowercase().into(), definition);
        }
        let faults = odd_bytes(&text).chain(faults);
        let faults = faults.map(|(offset, problem)| ScriptError { line: 1 + lines_before(offset), problem }).collect();
        self.files.push(ScriptFile { label, text });
        faults
    }

    /// Every name that is defined, in no order.
    pub fn names(&self) -> impl Iterator<Item = &BString> {
        self.definitions.keys()
    }

    /// Drops the definitions whose names are not wanted.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&BString) -> bool) {
        self.definitions.retain(|name, _| is_wanted(name));
    }

    /// The text of the definition with this [`lookup_name`], for the keywords that only a map's compiler reads.
    pub fn body(&self, name: &BString) -> Option<&[u8]> {
        self.definitions.get(name).map(|Definition { file, body, .. }| &self.files[*file].text[body.clone()])
    }

    /// Parses the definition with this [`lookup_name`], and gives the label of its file too.
    pub fn script(&self, name: &BString) -> Option<(Script, &str)> {
        let Definition { file, body, lines_before } = self.definitions.get(name)?;
        let ScriptFile { label, text } = &self.files[*file];
        let mut script = body::parse(&text[body.clone()]);
        if let Some(fault) = &mut script.fault {
            fault.line += lines_before;
        }
        Some((script, label))
    }
}

/// Unlike in other data files, a comment may start in the middle of a word.
fn without_comments(mut text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    while !text.is_empty() {
        let end_of =
            |close: &[u8], from: usize| text[from..].find(close).map_or(text.len(), |at| from + at + close.len());
        let length = match text {
            [b'/', b'/', ..] => text.find_byte(b'\n').unwrap_or(text.len()),
            [b'/', b'*', ..] => {
                let length = end_of(b"*/", 2);
                kept.extend(text[..length].iter().filter(|&&byte| byte == b'\n'));
                length
            }
            _ => {
                let plain = || text[1..].find_byteset(b"/\"").map_or(text.len(), |at| at + 1);
                let length = if text[0] == b'"' { end_of(b"\"", 1) } else { plain() };
                kept.extend_from_slice(&text[..length]);
                length
            }
        };
        text = &text[length..];
    }
    kept
}

type Named<'a> = (&'a [u8], Range<usize>);
/// A place in a text, and what is wrong there.
type Fault = (usize, String);

/// The first of each kind of byte that makes a file read otherwise than it looks. Quake III reads them so too.
fn odd_bytes(text: &[u8]) -> impl Iterator<Item = Fault> + use<> {
    let mut is_quoted = false;
    let letter = text.iter().position(|&byte| {
        is_quoted ^= byte == b'"';
        !is_quoted && !byte.is_ascii()
    });
    let kinds = [
        (letter, "a character outside ASCII counts as a space: remove it, or put its word in quotes"),
        (text.find_byte(0).filter(|&at| text[at..].iter().any(u8::is_ascii_graphic)), "a NUL byte ends the file here"),
    ];
    kinds.into_iter().filter_map(|(offset, problem)| Some((offset?, problem.to_owned())))
}

fn split_definitions(text: &[u8]) -> (Vec<Named<'_>>, Vec<Fault>) {
    const MAX_FAULTS: usize = 8;
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    // The word before each brace that is open, and the place after that brace.
    let mut open: Vec<(&[u8], usize)> = Vec::new();
    let mut previous: &[u8] = b"}";
    let mut tokens = Tokens::new(text);
    let mut fault = |offset: usize, name: &[u8], problem: &str| {
        if faults.len() < MAX_FAULTS {
            faults.push((offset, format!("{} {problem}", name.as_bstr())));
        }
    };
    while let Some(token) = tokens.next() {
        match token.as_bytes() {
            b"{" => {
                // Stages do not nest, so a third level means that a new definition began inside an unclosed one.
                if open.len() == 2 {
                    let (name, start) = open.remove(0);
                    fault(start, name, "is never closed");
                }
                open.push((previous, tokens.offset()));
            }
            b"}" if !open.is_empty() => {
                let closed = open.pop().filter(|_| open.is_empty());
                found.extend(closed.map(|(name, start)| (name, start..tokens.offset())));
            }
            _ if open.is_empty() && previous != b"}" => fault(tokens.offset(), previous, "is not followed by {"),
            _ => {}
        }
        previous = token;
    }
    if let Some(&(name, start)) = open.first() {
        fault(start, name, "is never closed");
    }
    (found, faults)
}
