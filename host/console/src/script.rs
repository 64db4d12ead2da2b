//! Splitting a script into commands.

use temblor_text::{BStr, ByteSlice};

/// Each command of a script that is not blank, with the line that it starts on.
///
/// A command ends at a line's end, even inside quotes; at `;` outside quotes and comments; and after `*/`.
pub(crate) fn commands(script: &[u8]) -> impl Iterator<Item = (usize, &BStr)> {
    let (mut rest, mut line) = (script, 1);
    let next = move || {
        let (length, consumed) = (!rest.is_empty()).then(|| first_command(rest))?;
        let command = (line, rest[..length].trim_ascii().as_bstr());
        let ends_line = |&at: &usize| b"\r\n".contains(&rest[at]) && !rest[at..].starts_with(b"\r\n");
        line += (0..consumed).filter(ends_line).count();
        rest = &rest[consumed..];
        Some(command)
    };
    std::iter::from_fn(next).filter(|(_, command)| !command.is_empty())
}

/// The first command's length without its comment, and with everything that ends it.
fn first_command(text: &[u8]) -> (usize, usize) {
    let mut quoted = false;
    for at in 0..text.len() {
        let through = |end: Option<usize>| (at, end.map_or(text.len(), |end| at + end));
        match &text[at..] {
            [b'\n' | b'\r', ..] => return (at, at + 1),
            [b'"', ..] => quoted = !quoted,
            _ if quoted => {}
            [b';', ..] => return (at, at + 1),
            comment @ [b'/', b'/', ..] => return through(comment.find_byteset(b"\r\n")),
            [b'/', b'*', body @ ..] => return through(body.find("*/").map(|end| end + 4)),
            _ => {}
        }
    }
    (text.len(), text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_end_where_quake_ends_them() {
        let script = b"a 1; b \"x;y//z\" // c; d\r\n\r\nsay \"open\re /* f;\ng */ h";
        let found: Vec<_> = commands(script).map(|(line, text)| (line, text.to_str().unwrap())).collect();
        assert_eq!(found, [(1, "a 1"), (1, "b \"x;y//z\""), (3, "say \"open"), (4, "e"), (5, "h")]);
    }
}
