//! Lists of arenas and bots.

use crate::{Info, Tokens};

/// Each block of `{ key value … }` in `text`, where a value stands on its key's line.
///
/// Whatever lies between blocks is skipped, and so is a pair that an info string cannot carry.
pub fn info_blocks(text: &[u8]) -> Vec<Info> {
    let (mut tokens, mut blocks) = (Tokens::with_any_letters(text), Vec::new());
    while tokens.any(|token| token == "{") {
        let mut block = Info::default();
        while let Some(key) = tokens.next().filter(|&key| key != "}") {
            if let Some(value) = tokens.next_on_line() {
                block.set(key, value).unwrap_or_default();
            }
        }
        blocks.push(block);
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_brace_or_a_bad_value_costs_no_record() {
        let blocks = info_blocks(b"{\r\nmap a\r\nlongname \"x;y\"\r\n}\r\njunk {\r\n{\r\nMAP \"b c\"\r\n}");
        assert_eq!(blocks, [Info::new("\\map\\a"), Info::new("\\MAP\\b c")]);
    }
}
