//! Text as editors save it, and as C structs hold it.

use std::borrow::Cow;

use bstr::{BStr, ByteSlice};

/// A text file's content with no byte-order mark, with a line feed for every kind of line end, and as UTF-8 if it was
/// saved as UTF-16. Other bytes stay as they are, so Latin-1 does too.
pub fn plain_text(file: &[u8]) -> Cow<'_, [u8]> {
    match decoded(file) {
        text if text.contains(&b'\r') => Cow::Owned(text.replace("\r\n", "\n").replace("\r", "\n")),
        text => text,
    }
}

fn decoded(file: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match file {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(rest),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        // With no mark, UTF-16 shows in the zero half of each ASCII letter.
        [1..=127, 0, 1..=127, 0, ..] => from_utf16(file, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => from_utf16(file, u16::from_be_bytes),
        _ => Cow::Borrowed(file),
    }
}

/// The bytes before the first NUL, or all of them.
pub fn until_nul(bytes: &[u8]) -> &BStr {
    bytes[..bytes.find_byte(0).unwrap_or(bytes.len())].as_bstr()
}

/// Copies as much of `text` as leaves room for a NUL, and then the NUL. An empty buffer is left alone.
pub fn write_terminated(buffer: &mut [u8], text: &[u8]) {
    let Some(room) = buffer.len().checked_sub(1) else { return };
    let length = text.len().min(room);
    buffer[..length].copy_from_slice(&text[..length]);
    buffer[length] = 0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_as_the_clean_file() {
        let clean = "set name \"Zoë\"\n\nquit";
        let windows = clean.replace('\n', "\r\n");
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{windows}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        for saved in [
            clean.into(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
            utf16("", u16::to_be_bytes),
        ] {
            assert_eq!(plain_text(&saved).as_bstr(), clean);
        }
    }

    #[test]
    fn long_text_is_cut_and_still_terminated() {
        let mut buffer = [9; 4];
        write_terminated(&mut buffer, b"rocket");
        assert_eq!(&buffer, b"roc\0");
        assert_eq!(until_nul(&buffer), "roc");
    }
}
