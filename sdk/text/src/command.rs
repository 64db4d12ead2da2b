//! Splitting console and network commands into words, and keeping text from becoming commands.

use bstr::{BStr, BString, ByteSlice};

/// The most words that a command has.
pub const MAX_WORDS: usize = 1024;

/// One word of a command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// The word, without its quotes.
    pub text: &'a BStr,
    /// Whether it stood in double quotes.
    pub quoted: bool,
}

/// The words of a command. Quotes group, with no escapes; outside them `//` ends the line and `/* */` is skipped.
#[doc(alias = "Cmd_TokenizeString")]
pub fn words(line: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let mut rest: &[u8] = crate::until_nul(line);
    let next = move || loop {
        match rest {
            [] | [b'/', b'/', ..] => return None,
            [..=b' ', tail @ ..] => rest = tail,
            [b'/', b'*', body @ ..] => rest = body.split_once_str("*/")?.1,
            [b'"', body @ ..] => {
                let text;
                (text, rest) = body.split_once_str("\"").unwrap_or((body, b""));
                return Some(Word { text: text.as_bstr(), quoted: true });
            }
            _ => {
                let ends = |&at: &usize| matches!(rest[at..], [..=b' ' | b'"', ..] | [b'/', b'/' | b'*', ..]);
                let text;
                (text, rest) = rest.split_at((0..rest.len()).find(ends).unwrap_or(rest.len()));
                return Some(Word { text: text.as_bstr(), quoted: false });
            }
        }
    };
    std::iter::from_fn(next).take(MAX_WORDS)
}

/// A command that has been split into words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Args(Vec<BString>);

impl Args {
    /// Splits `line` as [`words`] does.
    pub fn parse(line: impl AsRef<[u8]>) -> Self {
        words(line.as_ref()).map(|word| word.text).collect()
    }

    /// The command's name: word 0.
    pub fn name(&self) -> &BStr {
        self.word(0)
    }

    /// Whether the name is `name`, in any case.
    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name.as_bytes())
    }

    /// A word, if there are that many.
    pub fn get(&self, index: usize) -> Option<&BStr> {
        self.0.get(index).map(AsRef::as_ref)
    }

    /// A word, or nothing if it is missing.
    pub fn word(&self, index: usize) -> &BStr {
        self.get(index).unwrap_or_default()
    }

    /// All words, the name included.
    pub fn words(&self) -> &[BString] {
        &self.0
    }

    /// The words from `first` on, joined by single spaces.
    pub fn joined_from(&self, first: usize) -> BString {
        bstr::join(" ", self.0.get(first..).unwrap_or_default()).into()
    }

    /// A line that splits into these words again, with quotes only where they are needed.
    pub fn to_line(&self) -> BString {
        let spell = |word: &BString| {
            let plain = |byte: &u8| *byte > b' ' && !b"\";$".contains(byte);
            let bare =
                !word.is_empty() && word.iter().all(plain) && !word.contains_str("//") && !word.contains_str("/*");
            if bare { word.clone() } else { quoted(word) }
        };
        bstr::join(" ", self.0.iter().map(spell)).into()
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Args {
    fn from_iter<I: IntoIterator<Item = T>>(words: I) -> Self {
        Self(words.into_iter().map(|word| word.as_ref().into()).collect())
    }
}

/// `text` as one quoted word of a console command. There are no escapes, so `"` becomes `'` and a line end a space.
pub fn quoted(text: impl AsRef<[u8]>) -> BString {
    let harmless = text.as_ref().iter().map(|&byte| match byte {
        b'"' => b'\'',
        b'\n' | b'\r' | 0 => b' ',
        other => other,
    });
    [b'"'].into_iter().chain(harmless).chain([b'"']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_and_comments_vanish() {
        assert_eq!(Args::parse("say \"a; b\"c/* x */d//e").words(), ["say", "a; b", "c", "d"]);
        assert_eq!(Args::parse("cp \"").words(), ["cp", ""]);
        assert_eq!(Args::parse("set url \"http://host\"").word(2), "http://host");
        assert_eq!(Args::parse("  /* open").words().len(), 0);
    }

    #[test]
    fn a_line_splits_into_the_same_words() {
        let args: Args = ["say", "", "a b", "x;quit", "$pass", "http://host", "ü"].into_iter().collect();
        assert_eq!(Args::parse(args.to_line()), args);
    }

    #[test]
    fn quoted_text_stays_one_word() {
        assert_eq!(Args::parse(quoted("\"; quit\n")).words(), ["'; quit "]);
    }
}
