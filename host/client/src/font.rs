//! The engine's own text and boxes, for the console and the chat line.

use glam::Vec2;
use temblor_abi::{Font::Monospace, ShaderId};
use temblor_console::Prompt;
use temblor_scene::Scene;
use temblor_text::color::{self, Color};

pub(crate) const ACCENT: [f32; 4] = [1.0, 0.55, 0.15, 1.0];
const TEXT: [f32; 4] = [0.9, 0.9, 0.9, 1.0];
/// A cell's width in pixels, in a window 720 high.
const CELL_WIDTH: f32 = 9.0;
/// A cell's height and its baseline, as shares of the font's size.
const LINE: f32 = 1.25;
const BASELINE: f32 = 0.97;

/// A byte and its colour, as [`color::glyphs`] gives them.
pub(crate) type Glyph = (u8, Option<Color>);

/// The material of boxes, which is registered again for each level.
#[derive(Clone, Copy, Default)]
pub(crate) struct Font {
    white: ShaderId,
}

/// Draws on a grid of character cells.
pub(crate) struct Pen<'a> {
    scene: &'a mut Scene,
    font: Font,
    /// In pixels, as is `cell`.
    size: f32,
    cell: Vec2,
    /// The window's size in cells.
    pub(crate) grid: Vec2,
}

impl Font {
    pub(crate) fn register(scene: &mut Scene) -> Self {
        Self { white: scene.register_shader(b"white") }
    }

    /// A `scale` of 0 keeps the text about as large in any window.
    pub(crate) fn pen(self, scene: &mut Scene, scale: f32) -> Pen<'_> {
        let window = Vec2::new(scene.size().width as f32, scene.size().height as f32);
        let scale = if scale > 0.0 { scale.clamp(0.5, 8.0) } else { (0.35 + 0.65 * window.y / 720.0).max(0.9) };
        let width = (CELL_WIDTH * scale).round();
        let size = width / Scene::font_metrics(Monospace).advances[usize::from(b' ')];
        let cell = Vec2::new(width, (size * LINE).round());
        Pen { scene, font: self, size, cell, grid: window / cell }
    }
}

impl Pen<'_> {
    /// How many characters fit in a row, between margins of one.
    pub(crate) fn columns(&self) -> usize {
        (self.grid.x as usize).saturating_sub(2).max(8)
    }

    pub(crate) fn fill(&mut self, at: Vec2, size: Vec2, color: [f32; 4]) {
        let (at, size) = ((at * self.cell).round(), (size * self.cell).round());
        self.scene.set_color(Some(color));
        self.scene.draw_picture([at.x, at.y, size.x, size.y], [0.0; 4], self.font.white);
        self.scene.set_color(None);
    }

    /// Draws one row with a shadow. `plain` is the colour before any code.
    pub(crate) fn write(&mut self, at: Vec2, glyphs: impl IntoIterator<Item = Glyph> + Clone, plain: Option<[f32; 4]>) {
        for shadow in [true, false] {
            for (column, (byte, color)) in glyphs.clone().into_iter().enumerate().filter(|(_, (byte, _))| *byte > b' ')
            {
                // Pure black and blue cannot be read on the console's ground.
                let lit =
                    color.map(|color| color.rgb().map(|channel| channel.max(0.3))).map(|[r, g, b]| [r, g, b, 1.0]);
                let (offset, color) = if shadow {
                    (Vec2::splat((self.size / 20.0).round().max(1.0)), [0.0, 0.0, 0.0, 0.8])
                } else {
                    (Vec2::ZERO, lit.or(plain).unwrap_or(TEXT))
                };
                let corner = ((at + Vec2::X * column as f32) * self.cell).round() + offset;
                self.scene.set_color(Some(color));
                self.scene.draw_text([corner.x, corner.y + self.size * BASELINE], Monospace, self.size, &[byte]);
            }
        }
        self.scene.set_color(None);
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
