//! `$name` and `${name}`.

use temblor_text::command::{Args, words};
use temblor_text::{BString, ByteSlice};

use crate::{Cvars, Origin};

/// Splits a command and then puts cvars' values into its unquoted words, so a value can never add a word or a command.
/// `$$` is a dollar, and a name that is no cvar stays as it was typed. The result is as trusted as the least trusted
/// of its parts.
pub(crate) fn expand(line: &[u8], origin: Origin, cvars: &Cvars) -> (Args, Origin) {
    let mut combined = origin;
    let mut expand_word = |mut rest: &[u8]| {
        let mut word = BString::default();
        while let Some((before, after)) = rest.split_once_str("$") {
            word.extend_from_slice(before);
            let (name, tail) = split_name(after);
            if let Some(cvar) = cvars.get_for(origin, name) {
                word.extend_from_slice(cvar.text());
                (combined, rest) = (combined.and(cvar.origin), tail);
            } else {
                word.push(b'$');
                rest = after.strip_prefix(b"$").unwrap_or(after);
            }
        }
        word.extend_from_slice(rest);
        word
    };
    let args = words(line).map(|word| if word.quoted { word.text.into() } else { expand_word(word.text) }).collect();
    (args, combined)
}

fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    let braced = text.strip_prefix(b"{").and_then(|body| body.split_once_str("}"));
    braced.unwrap_or_else(|| {
        text.split_at(text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count())
    })
}
