//! Colour codes: `^` followed by a letter or digit.

use bstr::BString;

/// One of the eight text colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Color {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Cyan,
    Magenta,
    #[default]
    White,
}

impl Color {
    fn from_code(code: u8) -> Self {
        use Color::*;
        [Black, Red, Green, Yellow, Blue, Cyan, Magenta, White][usize::from(code.wrapping_sub(b'0') % 8)]
    }

    /// Red, green and blue, from 0 to 1.
    pub fn rgb(self) -> [f32; 3] {
        match self {
            Self::Black => [0.0, 0.0, 0.0],
            Self::Red => [1.0, 0.0, 0.0],
            Self::Green => [0.0, 1.0, 0.0],
            Self::Yellow => [1.0, 1.0, 0.0],
            Self::Blue => [0.0, 0.0, 1.0],
            Self::Cyan => [0.0, 1.0, 1.0],
            Self::Magenta => [1.0, 0.0, 1.0],
            Self::White => [1.0, 1.0, 1.0],
        }
    }
}

/// Each visible byte with its colour, which is `None` before the first code.
pub fn glyphs(text: &[u8]) -> impl Iterator<Item = (u8, Option<Color>)> + Clone + '_ {
    let (mut rest, mut color) = (text, None);
    std::iter::from_fn(move || {
        while let [b'^', code, tail @ ..] = rest
            && code.is_ascii_alphanumeric()
        {
            (rest, color) = (tail, Some(Color::from_code(*code)));
        }
        rest.split_off_first().map(|&byte| (byte, color))
    })
}

/// The text without its colour codes.
pub fn strip(text: &[u8]) -> BString {
    glyphs(text).map(|(byte, _)| byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_colour_what_follows() {
        let seen: Vec<_> = glyphs(b"a^1^2b^^").collect();
        let green = Some(Color::Green);
        assert_eq!(seen, [(b'a', None), (b'b', green), (b'^', green), (b'^', green)]);
        assert_eq!(strip(b"^9Sar^7ge^"), "Sarge^");
    }
}
