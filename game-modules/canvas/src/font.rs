//! The two bitmap fonts of the game data.

use temblor_module::text::color::glyphs;
use temblor_module::{ClientSide, Rect};

use crate::{Canvas, Color, faded, palette};

const SHEET: f32 = 256.0;
const GLYPH_HEIGHT: f32 = 27.0;
const GLYPH_GAP: f32 = 2.0;
const SPACE: f32 = 8.0;
/// A monospaced character's advance, as a share of its height.
const MONOSPACE_PITCH: f32 = 0.62;

/// Which part of a line of text stands at the position given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Align {
    Left,
    Center,
    Right,
}

/// How a line of capitals is set.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The height of the line, in units.
    pub size: f32,
    /// Until a colour code changes it.
    pub color: Color,
    /// Where the position is in the line.
    pub align: Align,
    /// What is longer is set smaller.
    pub max_width: f32,
}

impl Style {
    /// Ordinary text, from the left.
    pub const fn new(size: f32) -> Self {
        Self { size, color: palette::TEXT, align: Align::Left, max_width: f32::MAX }
    }

    /// In another colour.
    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With its opacity scaled.
    pub fn faded(self, share: f32) -> Self {
        self.colored(faded(self.color, share))
    }

    /// Around the position.
    pub const fn centered(self) -> Self {
        Self { align: Align::Center, ..self }
    }

    /// Ending at the position.
    pub const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    /// No wider than this.
    pub const fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    /// The width of a line in this style.
    pub fn width(&self, text: impl AsRef<[u8]>) -> f32 {
        (sheet_width(text.as_ref()) * self.size / GLYPH_HEIGHT).min(self.max_width)
    }
}

impl<S: ClientSide> Canvas<S> {
    /// Draws a line of capitals, with a shadow, whose middle is at the height `y`. Returns its width.
    pub fn text(&self, x: f32, y: f32, style: Style, text: impl AsRef<[u8]>) -> f32 {
        let (text, width) = (text.as_ref(), style.width(&text));
        let zoom = width / sheet_width(text).max(1.0);
        let left = x - width * [0.0, 0.5, 1.0][style.align as usize];
        let (top, drop) = (y - zoom * GLYPH_HEIGHT / 2.0, (zoom * 1.5).max(1.0 / self.scale));
        let set = |offset: f32, paint: &dyn Fn(Option<[f32; 3]>) -> Color| {
            let (mut pen, mut current) = (left + offset, None);
            for (byte, code) in glyphs(text) {
                let color = paint(code.map(|code| code.rgb()));
                if current.replace(color) != Some(color) {
                    self.host.set_color(color);
                }
                if let Some([x, y, width]) = capital(byte) {
                    let part = Rect::new(x / SHEET, y / SHEET, width / SHEET, GLYPH_HEIGHT / SHEET);
                    self.stamp(
                        Rect::new(pen, top + offset, width * zoom, GLYPH_HEIGHT * zoom),
                        part,
                        self.ink.capitals,
                    );
                }
                pen += advance(byte) * zoom;
            }
        };
        set(drop, &|_| [0.0, 0.0, 0.0, 0.6 * style.color[3]]);
        // Codes are lightened, or black and blue names would vanish on a dark panel.
        set(0.0, &|code| {
            code.map_or(style.color, |[r, g, b]| [0.3 + 0.7 * r, 0.3 + 0.7 * g, 0.3 + 0.7 * b, style.color[3]])
        });
        width
    }

    /// Sets text in both cases from the top of `place`, broken into lines, as far as it fits. Returns its height.
    pub fn paragraph(&self, place: Rect, size: f32, color: Color, text: impl AsRef<[u8]>) -> f32 {
        let (pitch, leading) = (size * MONOSPACE_PITCH, size * 1.2);
        let plain = temblor_module::text::color::strip(text.as_ref());
        let mut lines = wrapped(&plain, (place.width / pitch) as usize);
        lines.truncate((place.height / leading) as usize);
        self.host.set_color(color);
        for (row, line) in lines.iter().enumerate() {
            for (column, &byte) in line.iter().enumerate().filter(|&(_, &byte)| byte > b' ') {
                let part = Rect::new(f32::from(byte % 16) / 16.0, f32::from(byte / 16) / 16.0, 1.0 / 16.0, 1.0 / 16.0);
                let cell = Rect::new(place.x + column as f32 * pitch, place.y + row as f32 * leading, size * 0.8, size);
                self.stamp(cell, part, self.ink.monospace);
            }
        }
        lines.len() as f32 * leading
    }
}

/// Text in lines of at most `columns` bytes, broken at its own line ends and, where it can be, at spaces.
pub fn wrapped(text: &[u8], columns: usize) -> Vec<&[u8]> {
    let (columns, mut lines) = (columns.max(1), Vec::new());
    for mut rest in text.trim_ascii().split(|&byte| byte == b'\n') {
        while rest.len() > columns {
            let space = rest[..=columns].iter().rposition(|&byte| byte == b' ').filter(|&space| space > 0);
            let (line, tail) = rest.split_at(space.unwrap_or(columns));
            lines.push(line);
            rest = tail.trim_ascii_start();
        }
        lines.push(rest);
    }
    lines
}

fn sheet_width(text: &[u8]) -> f32 {
    glyphs(text).map(|(byte, _)| advance(byte)).sum()
}

fn advance(byte: u8) -> f32 {
    capital(byte).map_or(SPACE, |[_, _, width]| width) + GLYPH_GAP
}

/// The left, top and width of a character on the sheet.
fn capital(byte: u8) -> Option<[f32; 3]> {
    let byte = if byte.is_ascii() { byte.to_ascii_uppercase() } else { b'?' };
    let index = CAPITALS.binary_search_by_key(&byte, |&(character, _)| character).ok()?;
    Some(CAPITALS[index].1.map(f32::from))
}

#[rustfmt::skip]
const CAPITALS: [(u8, [u8; 3]); 68] = [
    (b'!', [11, 122, 7]), (b'"', [154, 181, 14]), (b'#', [55, 122, 17]), (b'$', [79, 122, 18]), (b'%', [101, 122, 23]),
    (b'&', [153, 122, 18]), (b'\'', [9, 93, 7]), (b'(', [207, 122, 8]), (b')', [230, 122, 9]), (b'*', [177, 122, 18]),
    (b'+', [30, 152, 18]), (b',', [85, 181, 7]), (b'-', [34, 93, 11]), (b'.', [110, 181, 6]), (b'/', [130, 152, 14]),
    (b'0', [22, 64, 17]), (b'1', [41, 64, 12]), (b'2', [58, 64, 17]), (b'3', [78, 64, 18]), (b'4', [98, 64, 19]),
    (b'5', [120, 64, 18]), (b'6', [141, 64, 18]), (b'7', [204, 64, 16]), (b'8', [162, 64, 17]), (b'9', [182, 64, 18]),
    (b':', [59, 181, 7]), (b';', [35, 181, 7]), (b'<', [203, 152, 14]), (b'=', [56, 93, 14]), (b'>', [228, 152, 14]),
    (b'?', [177, 181, 18]), (b'@', [28, 122, 22]), (b'A', [5, 4, 18]), (b'B', [27, 4, 18]), (b'C', [48, 4, 18]),
    (b'D', [69, 4, 17]), (b'E', [90, 4, 13]), (b'F', [106, 4, 13]), (b'G', [121, 4, 18]), (b'H', [143, 4, 17]),
    (b'I', [164, 4, 8]), (b'J', [175, 4, 16]), (b'K', [195, 4, 18]), (b'L', [216, 4, 12]), (b'M', [230, 4, 23]),
    (b'N', [6, 34, 18]), (b'O', [27, 34, 18]), (b'P', [48, 34, 18]), (b'Q', [68, 34, 18]), (b'R', [90, 34, 17]),
    (b'S', [110, 34, 18]), (b'T', [130, 34, 14]), (b'U', [146, 34, 18]), (b'V', [166, 34, 19]), (b'W', [185, 34, 29]),
    (b'X', [215, 34, 18]), (b'Y', [234, 34, 18]), (b'Z', [5, 64, 14]), (b'[', [60, 152, 7]), (b'\\', [106, 151, 13]),
    (b']', [83, 152, 7]), (b'^', [128, 122, 17]), (b'_', [4, 152, 21]), (b'`', [134, 181, 5]), (b'{', [153, 152, 13]),
    (b'|', [11, 181, 5]), (b'}', [180, 152, 13]), (b'~', [79, 93, 17]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_character_has_a_glyph_and_codes_take_no_room() {
        assert!((b'!'..=b'~').all(|byte| capital(byte).is_some()));
        let style = Style::new(27.0);
        assert_eq!([style.width("^1a^7I"), style.within(10.0).width("AI")], [30.0, 10.0]);
    }

    #[test]
    fn lines_break_at_spaces_unless_a_word_is_too_long() {
        let lines = wrapped(b"no map maps/nowhere.bsp\nhere\n", 8);
        assert_eq!(lines, [&b"no map"[..], b"maps/now", b"here.bsp", b"here"]);
    }
}
