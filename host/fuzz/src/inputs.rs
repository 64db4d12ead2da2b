//! Making inputs, and taking them apart.

/// A form feed parts the files of one input.
const FILE_END: u8 = 0x0c;

pub(crate) fn ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub(crate) fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Files that name each other as `0`, `1` and so on.
pub(crate) fn joined(files: &[&str]) -> Vec<u8> {
    files.iter().map(|file| file.as_bytes()).collect::<Vec<_>>().join(&FILE_END)
}

/// The one of those that the first character of `name` stands for.
pub(crate) fn file_of(input: &[u8], name: &[u8]) -> Option<Vec<u8>> {
    input.split(|&byte| byte == FILE_END).nth(name.first()?.checked_sub(b'0')?.into()).map(<[u8]>::to_vec)
}

/// As Notepad saves it.
pub(crate) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}
