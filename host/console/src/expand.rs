//! `$name`, `${name}` and `${#22}`.

use temblor_text::command::{Args, quoted, words};
use temblor_text::{BString, ByteSlice, text};

use crate::{CommandError, Cvars, Origin};

/// Room for the longest value of a cvar, with every byte of it spelled as a code.
const MAX_COMMAND: usize = 64 << 10;

/// Splits a command and then puts cvars' values into its unquoted words, so a value can never add a word or a command.
/// `$$` is a dollar, and a name that is no cvar stays as it was typed. The result is as trusted as the least trusted
/// of its parts.
pub(crate) fn expand(line: &[u8], origin: Origin, cvars: &Cvars) -> Result<(Args, Origin), CommandError> {
    let (mut combined, mut length) = (origin, line.len());
    let check = |length| match length {
        ..=MAX_COMMAND => Ok(()),
        _ => Err(CommandError::TooLong { what: "a command", most: MAX_COMMAND }),
    };
    check(length)?;
    let mut expand_word = |mut rest: &[u8]| -> Result<BString, CommandError> {
        let mut word = BString::default();
        while let Some((before, after)) = rest.split_once_str("$") {
            word.extend_from_slice(before);
            let (name, tail) = split_name(after);
            // Mods put players' words into commands after checking them for `;`, which a code would get past.
            if let Some(byte) = byte_of(name).filter(|_| origin == Origin::User) {
                word.push(byte);
                rest = tail;
            } else if let Some(cvar) = cvars.get_for(origin, name) {
                length += cvar.text().len();
                check(length)?;
                word.extend_from_slice(cvar.text());
                (combined, rest) = (combined.and(cvar.origin), tail);
            } else {
                word.push(b'$');
                rest = after.strip_prefix(b"$").unwrap_or(after);
            }
        }
        word.extend_from_slice(rest);
        Ok(word)
    };
    let expanded = words(line).map(|word| if word.quoted { Ok(word.text.into()) } else { expand_word(word.text) });
    let args = expanded.collect::<Result<Args, _>>()?;
    Ok((args, combined))
}

/// One word that [`expand`] gives the user back as `value`. What quotes cannot hold is written with codes instead.
pub(crate) fn spell(value: &[u8]) -> BString {
    if value.find_byteset(b"\"\r\n").is_none() {
        return quoted(value);
    }
    let is_safe = |byte: u8| byte > b' ' && !b"\";$/".contains(&byte);
    value.iter().map(|&byte| if is_safe(byte) { text!([byte]) } else { text!(format!("${{#{byte:02x}}}")) }).collect()
}

fn byte_of(name: &[u8]) -> Option<u8> {
    let digits = name.strip_prefix(b"#").filter(|digits| digits.len() == 2)?;
    u8::from_str_radix(digits.to_str().ok()?, 16).ok().filter(|&byte| byte != 0)
}

fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    let braced = text.strip_prefix(b"{").and_then(|body| body.split_once_str("}"));
    braced.unwrap_or_else(|| {
        text.split_at(text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count())
    })
}
