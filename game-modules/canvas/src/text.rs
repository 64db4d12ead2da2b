//! Drawing text, which the host rasterises at the window's own resolution.

use temblor_module::text::color;
use temblor_module::{ClientSide, Rect};

use crate::style::single_bytes;
use crate::{Canvas, Color, Style};

/// From one line of a paragraph to the next, as a share of the size.
const LEADING: f32 = 1.3;
/// The most characters in one call to the host.
const LONGEST_RUN: usize = 32;

impl<S: ClientSide> Canvas<S> {
    /// Draws a line whose capitals have their middle at the height `y`. Returns its width.
    pub fn text(&self, x: f32, y: f32, style: Style, text: impl AsRef<[u8]>) -> f32 {
        let (style, line) = style.fit(text.as_ref());
        let (width, size, opacity) = (style.span(&line), style.size * self.scale, style.color[3]);
        let left = (x - width * [0.0, 0.5, 1.0][style.align as usize]) * self.scale;
        let baseline = (y + style.cap_height() / 2.0) * self.scale;
        let set = |offset: f32, paint: &dyn Fn(Option<color::Color>) -> Color| {
            let (mut pen, mut current) = (left.round() + offset, None);
            // The host knows nothing of tracking, so spaced letters go one by one.
            let runs = line.chunk_by(|one, next| one.1 == next.1 && style.tracking == 0.0);
            for run in runs.flat_map(|run| run.chunks(LONGEST_RUN)) {
                let (code, mut bytes) = (run[0].1, [0; LONGEST_RUN]);
                if current.replace(code) != Some(code) {
                    self.host.set_color(paint(code));
                }
                bytes.iter_mut().zip(run).for_each(|(byte, glyph)| *byte = glyph.0);
                self.host.draw_text([pen, baseline + offset], style.font, size, &bytes[..run.len()]);
                pen += run.iter().map(|glyph| style.advance(glyph.0)).sum::<f32>() * self.scale;
            }
        };
        if style.shadow {
            set((size / 20.0).round().max(1.0), &|_| [0.0, 0.0, 0.0, 0.7 * opacity]);
        }
        // Codes are lightened, or black and blue names would vanish on a dark panel.
        let lightened = |code: color::Color| code.rgb().map(|channel| 0.3 + 0.7 * channel);
        set(0.0, &|code| code.map(lightened).map_or(style.color, |[red, green, blue]| [red, green, blue, opacity]));
        width
    }

    /// Sets text from the top of `place`, broken into lines, as far as it fits. Returns its height.
    pub fn paragraph(&self, place: Rect, size: f32, color: Color, text: impl AsRef<[u8]>) -> f32 {
        let (style, leading) = (Style::new(size).colored(color).flat().elided(place.width), size * LEADING);
        let plain = color::strip(&single_bytes(text.as_ref()));
        let (lines, room) = (style.wrap(&plain, place.width), (place.height / leading) as usize);
        for (row, line) in lines.iter().take(room).enumerate() {
            // A last line that runs on into the rest is elided.
            let line = if row + 1 == room { lines[row..].join(&b' ') } else { line.to_vec() };
            self.text(place.x, place.y + (row as f32 + 0.5) * leading, style, line);
        }
        lines.len().min(room) as f32 * leading
    }

    /// Draws a bold number from its top left corner, with digits `height` tall.
    pub fn number(&self, x: f32, y: f32, height: f32, value: i32, color: Color) {
        self.text(x, y + height / 2.0, figures(height).colored(color), value.to_string());
    }

    /// The width that [`Canvas::number`] takes.
    pub fn number_width(&self, height: f32, value: i32) -> f32 {
        figures(height).width(value.to_string())
    }
}

fn figures(height: f32) -> Style {
    Style::new(height / Style::new(1.0).bold().cap_height()).bold()
}
