//! The host's scalable fonts, and the game data's baked ones. Text is in Windows-1252, a byte to a character.

use crate::macros::{closed_enum, layout};

/// Bytes 128 to 159, where Windows-1252 differs from Latin-1.
const WINDOWS_EXTRAS: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

closed_enum! {
    /// One of the host's fonts. The digits of each have one width.
    Font {
        /// For running text.
        Regular = 0,
        /// For headings and figures.
        Bold = 1,
        /// Every character has the same width.
        Monospace = 2,
    }
}

impl Font {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Monospace];

    /// The character that a byte draws. Control characters draw none.
    pub fn character(byte: u8) -> Option<char> {
        match byte {
            0..32 | 127 => None,
            128..160 => WINDOWS_EXTRAS.chars().nth(usize::from(byte - 128)),
            _ => Some(byte.into()),
        }
    }

    /// The byte that draws a character, or else a question mark.
    pub fn byte(character: char) -> u8 {
        let extra = || WINDOWS_EXTRAS.chars().position(|extra| extra == character).map(|place| 128 + place as u8);
        u8::try_from(character).ok().filter(|byte| !(128..160).contains(byte)).or_else(extra).unwrap_or(b'?')
    }
}

layout! {
    /// A font's measures, as shares of its size. They hold at every size.
    FontMetrics (1028 bytes) {
        /// From the baseline to the top of a capital.
        cap_height: f32,
        /// How far each byte moves the pen. Control characters take no room.
        advances: [f32; 256],
    }
}

layout! {
    /// One character of a [`BakedFont`]. Sizes are in the pixels of its picture.
    #[doc(alias = "glyphInfo_t")]
    Glyph (80 bytes) {
        /// Its height, how far it rises, how far it sinks, its row's bytes, its advance, and its picture's width and
        /// height.
        measures: [i32; 7],
        /// Its corners in the picture.
        corners: [f32; 4],
        /// The picture, once it is registered.
        shader: crate::ShaderId,
        /// The picture's name.
        shader_name: [u8; 32],
    }
}

layout! {
    /// A font that the game data has as pictures. Its file has this same layout.
    #[doc(alias = "fontInfo_t")]
    BakedFont (20548 bytes) {
        /// By their bytes.
        glyphs: [Glyph; 256],
        /// What their sizes are multiplied by.
        scale: f32,
        /// Its file.
        name: [u8; 64],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_and_bytes_match_windows_1252() {
        for (character, byte) in [('A', 0x41), ('€', 0x80), ('…', 0x85), ('Ÿ', 0x9f), ('ë', 0xeb)] {
            assert_eq!((Font::byte(character), Font::character(byte)), (byte, Some(character)));
        }
        assert_eq!((Font::byte('語'), Font::character(b'\n')), (b'?', None));
        assert_eq!(Font::byte('\u{80}'), b'?', "a control character, and not the euro");
    }
}
