//! How text is set, and how much room it takes.

use std::borrow::Cow;
use std::sync::OnceLock;

use temblor_module::abi::{Font, FontMetrics};
use temblor_module::text::color::{self, glyphs};
use temblor_module::{ClientSide, Host};

use crate::{Color, faded, palette};

/// "…" in the fonts' encoding.
const ELLIPSIS: u8 = 0x85;

/// They never change, so a style can measure text with no host at hand.
static METRICS: OnceLock<[FontMetrics; Font::ALL.len()]> = OnceLock::new();
/// Until [`Ink::load`](crate::Ink::load), and in native tests.
const ROUGH_METRICS: &FontMetrics = &FontMetrics { cap_height: 0.7, advances: [0.5; 256] };

pub(crate) fn load_metrics(host: &Host<impl ClientSide>) {
    METRICS.get_or_init(|| Font::ALL.map(|font| host.font_metrics(font)));
}

/// A character, and the colour code in force.
pub(crate) type Glyph = (u8, Option<color::Color>);

/// Which part of a line of text stands at the position given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Align {
    Left,
    Center,
    Right,
}

/// What becomes of a line that is too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// It is set smaller.
    Shrink,
    /// It is cut short, and ends in "…".
    Elide,
}

/// How a line of text is set. Digits have one width, so a changing number stands still.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The font's size, in units. Capitals are about two thirds as tall.
    pub size: f32,
    /// Its face.
    pub font: Font,
    /// Until a colour code changes it.
    pub color: Color,
    /// Where the position is in the line.
    pub align: Align,
    /// Extra room after each character, as a share of the size.
    pub tracking: f32,
    /// Whether it has a shadow, to stand out over the game.
    pub shadow: bool,
    /// In units.
    pub max_width: f32,
    /// What happens beyond that.
    pub overflow: Overflow,
    /// Whether colour codes show as they were typed.
    pub verbatim: bool,
}

impl Style {
    /// Ordinary text with a shadow, from the left.
    pub const fn new(size: f32) -> Self {
        Self {
            size,
            font: Font::Regular,
            color: palette::TEXT,
            align: Align::Left,
            tracking: 0.0,
            shadow: true,
            max_width: f32::MAX,
            overflow: Overflow::Shrink,
            verbatim: false,
        }
    }

    /// In the heavier weight.
    pub const fn bold(self) -> Self {
        Self { font: Font::Bold, ..self }
    }

    /// In the console's font.
    pub const fn monospace(self) -> Self {
        Self { font: Font::Monospace, ..self }
    }

    /// Spaced out by this share of the size, as suits capitals.
    pub const fn tracked(self, tracking: f32) -> Self {
        Self { tracking, ..self }
    }

    /// With no shadow, for text on a panel.
    pub const fn flat(self) -> Self {
        Self { shadow: false, ..self }
    }

    /// With colour codes shown instead of obeyed, as suits a file's name.
    pub const fn verbatim(self) -> Self {
        Self { verbatim: true, ..self }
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

    /// Set smaller if it is wider than this.
    pub const fn within(self, max_width: f32) -> Self {
        Self { max_width, overflow: Overflow::Shrink, ..self }
    }

    /// Cut short if it is wider than this.
    pub const fn elided(self, max_width: f32) -> Self {
        Self { max_width, overflow: Overflow::Elide, ..self }
    }

    /// The width of a line in this style.
    pub fn width(&self, text: impl AsRef<[u8]>) -> f32 {
        let (style, line) = self.fit(text.as_ref());
        style.span(&line)
    }

    /// The height of a capital.
    pub fn cap_height(&self) -> f32 {
        self.size * self.metrics().cap_height
    }

    /// Text in lines no wider than `width`, broken at its own line ends and, where it can be, at spaces.
    pub fn wrap<'a>(&self, text: &'a [u8], width: f32) -> Vec<&'a [u8]> {
        let mut lines = Vec::new();
        for mut rest in text.trim_ascii().split(|&byte| byte == b'\n') {
            while let Some(end) = self.first_beyond(rest.iter().copied(), width) {
                let space = rest[..=end].iter().rposition(|&byte| byte == b' ').filter(|&space| space > 0);
                let (line, tail) = rest.split_at(space.unwrap_or(end.max(1)));
                lines.push(line);
                rest = tail.trim_ascii_start();
            }
            lines.push(rest);
        }
        lines
    }

    /// The style and the characters that keep a line within its width.
    pub(crate) fn fit(&self, text: &[u8]) -> (Self, Vec<Glyph>) {
        let text = single_bytes(text);
        let mut line: Vec<Glyph> =
            if self.verbatim { text.iter().map(|&byte| (byte, None)).collect() } else { glyphs(&text).collect() };
        let (width, room) = (self.span(&line), self.max_width.max(0.0));
        if width > room && self.overflow == Overflow::Shrink {
            return (Self { size: self.size * room / width, ..*self }, line);
        } else if width > room
            && let Some(end) = self.first_beyond(line.iter().map(|glyph| glyph.0), room - self.advance(ELLIPSIS))
        {
            line.truncate(end + 1);
            line[end].0 = ELLIPSIS;
        }
        (*self, line)
    }

    pub(crate) fn span(&self, line: &[Glyph]) -> f32 {
        (line.iter().map(|&(byte, _)| self.advance(byte)).sum::<f32>() - self.size * self.tracking).max(0.0)
    }

    pub(crate) fn advance(&self, byte: u8) -> f32 {
        self.size * (self.metrics().advances[usize::from(byte)] + self.tracking)
    }

    /// The place of the first character that ends beyond `width`.
    fn first_beyond(&self, mut bytes: impl Iterator<Item = u8>, width: f32) -> Option<usize> {
        let mut pen = 0.0;
        bytes.position(|byte| {
            pen += self.advance(byte);
            pen > width
        })
    }

    fn metrics(&self) -> &'static FontMetrics {
        METRICS.get().map_or(ROUGH_METRICS, |all| &all[self.font as usize])
    }
}

/// The fonts have a byte for a character, but file names and the host's messages are UTF-8.
pub fn single_bytes(text: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(text) {
        Ok(wide) if !wide.is_ascii() => wide.chars().map(Font::byte).collect(),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STYLE: Style = Style::new(2.0);

    #[test]
    fn codes_take_no_room_and_a_letter_is_one_in_either_encoding() {
        let widths = [&b"^1a^7I"[..], "Zoë".as_bytes(), b"Zo\xeb", b""].map(|text| STYLE.width(text));
        assert_eq!(widths, [2.0, 3.0, 3.0, 0.0]);
        assert_eq!(STYLE.verbatim().width("^1a"), 3.0);
    }

    #[test]
    fn a_long_line_shrinks_or_ends_in_an_ellipsis() {
        assert_eq!(STYLE.within(4.0).fit(b"Grenades").0.size, 1.0);
        let elided = |width| Vec::from_iter(STYLE.elided(width).fit(b"^1Grenades").1.iter().map(|glyph| glyph.0));
        assert_eq!([8.0, 4.0, -1.0].map(elided), [&b"Grenades"[..], b"Gre\x85", b"\x85"]);
    }

    #[test]
    fn lines_break_at_spaces_unless_a_word_is_too_long() {
        let lines = STYLE.wrap(b"no map maps/nowhere.bsp\nhere\n", 8.0);
        assert_eq!(lines, [&b"no map"[..], b"maps/now", b"here.bsp", b"here"]);
    }
}
