//! The engine's own text and boxes, for the console and the chat line.

use glam::Vec2;
use temblor_abi::ShaderId;
use temblor_console::Prompt;
use temblor_scene::Scene;
use temblor_text::color::{self, Color};

pub(crate) const ACCENT: [f32; 4] = [1.0, 0.55, 0.15, 1.0];
const TEXT: [f32; 4] = [0.9, 0.9, 0.9, 1.0];
const CELL: Vec2 = Vec2::new(11.0, 16.0);
/// A glyph is drawn wider than its cell, because it fills only the middle of its image.
const GLYPH: Vec2 = Vec2::new(14.0 / 11.0, 1.0);

/// A byte and its colour, as [`color::glyphs`] gives them.
pub(crate) type Glyph = (u8, Option<Color>);

/// The materials, which are registered again for each level.
#[derive(Clone, Copy, Default)]
pub(crate) struct Font {
    /// 16 by 16 cells, one for each byte.
    characters: ShaderId,
    white: ShaderId,
}

/// Draws on a grid of character cells.
pub(crate) struct Pen<'a> {
    scene: &'a mut Scene,
    font: Font,
    cell: Vec2,
    /// The window's size in cells.
    pub(crate) grid: Vec2,
}

impl Font {
    pub(crate) fn register(scene: &mut Scene) -> Self {
        Self { characters: scene.register_shader(b"gfx/2d/bigchars"), white: scene.register_shader(b"white") }
    }

    /// A `scale` of 0 keeps the text about as large in any window.
    pub(crate) fn pen(self, scene: &mut Scene, scale: f32) -> Pen<'_> {
        let window = Vec2::new(scene.size().width as f32, scene.size().height as f32);
        let cell =
            (CELL * if scale > 0.0 { scale.clamp(0.5, 8.0) } else { (window.y / 720.0).round().max(1.0) }).round();
        Pen { scene, font: self, cell, grid: window / cell }
    }
}

impl Pen<'_> {
    /// How many characters fit in a row, between margins of one.
    pub(crate) fn columns(&self) -> usize {
        (self.grid.x as usize).saturating_sub(2).max(8)
    }

    pub(crate) fn fill(&mut self, at: Vec2, size: Vec2, color: [f32; 4]) {
        self.quad(at, size, [0.0; 4], self.font.white, color);
    }

    /// Draws one row with a shadow. `plain` is the colour before any code.
    pub(crate) fn write(&mut self, at: Vec2, glyphs: impl IntoIterator<Item = Glyph> + Clone, plain: Option<[f32; 4]>) {
        for shadow in [true, false] {
            for (column, (byte, color)) in glyphs.clone().into_iter().enumerate().filter(|(_, (byte, _))| *byte > b' ')
            {
                let [s, t] = [byte % 16, byte / 16].map(|cell| f32::from(cell) / 16.0);
                // Pure black and blue cannot be read on the console's ground.
                let lit =
                    color.map(|color| color.rgb().map(|channel| channel.max(0.3))).map(|[r, g, b]| [r, g, b, 1.0]);
                let (offset, color) = if shadow {
                    (CELL.recip(), [0.0, 0.0, 0.0, 0.8])
                } else {
                    (Vec2::ZERO, lit.or(plain).unwrap_or(TEXT))
                };
                let corner = at + offset + Vec2::X * column as f32 - (GLYPH - Vec2::ONE) / 2.0;
                self.quad(corner, GLYPH, [s, t, s + 0.0625, t + 0.0625], self.font.characters, color);
            }
        }
    }

    /// Draws a line that is being typed, scrolled to keep its cursor in view. Colour codes show as they are typed.
    pub(crate) fn prompt(&mut self, row: f32, label: &str, prompt: &Prompt, now: i32) {
        self.write(Vec2::new(1.0, row), color::glyphs(label.as_bytes()), Some(ACCENT));
        let (start, room) = (Vec2::new(1.0 + label.len() as f32, row), self.columns().saturating_sub(label.len() + 1));
        let hidden = prompt.cursor().saturating_sub(room);
        self.write(start, prompt.line().iter().skip(hidden).take(room + 1).map(|&byte| (byte, None)), None);
        if now & 256 == 0 {
            self.fill(start + Vec2::new((prompt.cursor() - hidden) as f32, 0.875), Vec2::new(1.0, 0.125), ACCENT);
        }
    }

    fn quad(&mut self, at: Vec2, size: Vec2, part: [f32; 4], shader: ShaderId, color: [f32; 4]) {
        let (at, size) = ((at * self.cell).round(), (size * self.cell).round());
        self.scene.set_color(Some(color));
        self.scene.draw_picture([at.x, at.y, size.x, size.y], part, shader);
        self.scene.set_color(None);
    }
}

/// A line's rows, broken at spaces where it can be.
pub(crate) fn wrap(line: &[u8], columns: usize) -> Vec<Vec<Glyph>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for glyph in color::glyphs(line) {
        if row.len() == columns {
            let word_start = row.iter().rposition(|&(byte, _): &Glyph| byte == b' ').map_or(columns, |space| space + 1);
            let next = row.split_off(word_start);
            rows.push(std::mem::replace(&mut row, next));
        }
        row.push(glyph);
    }
    rows.push(row);
    rows
}

#[cfg(test)]
mod tests {
    #[test]
    fn rows_break_at_spaces_and_codes_take_no_room() {
        let rows = super::wrap(b"one ^1two three abcdefghijk", 8);
        let rows: Vec<String> =
            rows.iter().map(|row| row.iter().map(|&(byte, _)| char::from(byte)).collect()).collect();
        assert_eq!(rows, ["one two ", "three ", "abcdefgh", "ijk"]);
    }
}
