//! Drawing the open page.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::text::text;

use crate::arenas::Arena;
use crate::layout::{COLUMN_WIDTH, INSET, Layout, OpenPage, VALUE_WIDTH};
use crate::{Canvas, Mod, Page, Row, Ui};

const CARD_WIDTH: f32 = 400.0;

impl<M: Mod> Ui<M> {
    pub(crate) fn paint(&self, canvas: &Canvas, now: i32) {
        let Some(open) = self.stack.last() else { return };
        let (layout, rows) = (Layout::new(canvas.width, canvas.height), self.rows(open.page));
        let index = || if open.page == Page::Maps { open.focus } else { self.arenas.chosen(&self.host) };
        let arena = if self.is_over_game() { None } else { self.arenas.all(&self.host).get(index()) };
        let shows_card = matches!(open.page, Page::NewMatch | Page::Maps);
        if !self.is_over_game() {
            canvas.fill(canvas.area(), palette::NIGHT);
        }
        if let Some(picture) = arena.and_then(|arena| arena.picture(&self.host)) {
            let light = if shows_card { 0.3 } else { 0.75 };
            canvas.photograph(canvas.area(), picture, [light, light, light, 1.0]);
        }
        let column = Rect::new(layout.left, 0.0, COLUMN_WIDTH, canvas.height);
        canvas.fill(column, faded(palette::NIGHT, 0.92));
        crate::logo::paint(canvas, column.x + INSET, layout.top + 60.0, COLUMN_WIDTH - 2.0 * INSET, now);
        canvas.text(column.x + INSET, layout.top + 140.0, Style::new(14.0).colored(palette::MUTED), open.page.title());
        for index in open.in_sight(rows.len()) {
            self.paint_row(canvas, layout.row(open, index), &rows[index], index == open.focus);
        }
        paint_scroll_bar(canvas, layout, open, rows.len());
        let hint = if open.page == Page::Main { "Arrows and Enter, or the mouse" } else { "Escape goes back" };
        canvas.text(column.x + INSET, layout.top + 452.0, Style::new(12.0).colored(faded(palette::MUTED, 0.8)), hint);

        let room = canvas.width - column.x - column.width;
        let width = (room - 2.0 * 24.0).min(CARD_WIDTH);
        let card = Rect::new(
            canvas.width - (room + width) / 2.0,
            canvas.height / 2.0 - 0.375 * width - 28.0,
            width,
            0.75 * width,
        );
        match arena {
            Some(arena) if shows_card => self.paint_arena(canvas, card, arena),
            _ if open.page == Page::Main => self.paint_error(canvas, card),
            _ => {}
        }
        if let Some([x, y]) = self.cursor {
            paint_cursor(canvas, x, y);
        }
    }

    fn paint_row(&self, canvas: &Canvas, place: Rect, row: &Row, has_focus: bool) {
        if has_focus {
            canvas.fill(place, faded(palette::ACCENT, 0.14));
            canvas.fill(Rect { width: 4.0, ..place }, palette::ACCENT);
        }
        let color = if has_focus { palette::ACCENT } else { palette::TEXT };
        let (y, right) = (place.y + place.height / 2.0, place.x + place.width - INSET / 2.0);
        let Some(value) = self.value_of(&row.action) else {
            let style = Style::new((place.height * 0.58).max(15.0)).colored(color).within(place.width - 2.0 * INSET);
            canvas.text(place.x + INSET, y, style, &row.label);
            return;
        };
        let style = Style::new(15.0);
        let label = style.colored(if has_focus { color } else { palette::MUTED });
        canvas.text(place.x + INSET, y, label.within(place.width - VALUE_WIDTH - 1.7 * INSET), &row.label);
        canvas.text(right - VALUE_WIDTH / 2.0, y, style.centered().within(VALUE_WIDTH - 32.0), value);
        let arrows = if has_focus { palette::ACCENT } else { faded(palette::MUTED, 0.45) };
        paint_arrow(canvas, right - VALUE_WIDTH + 10.0, y, -6.0, arrows);
        paint_arrow(canvas, right - 10.0, y, 6.0, arrows);
    }

    fn paint_arena(&self, canvas: &Canvas, card: Rect, arena: &Arena) {
        canvas.fill(Rect { height: card.height + 56.0, ..card }, faded(palette::NIGHT, 0.92));
        match arena.picture(&self.host) {
            Some(picture) => canvas.photograph(card, picture, palette::WHITE),
            None => {
                canvas.fill(card, palette::FAINT);
                let style = Style::new(14.0).centered().colored(palette::MUTED);
                canvas.text(card.x + card.width / 2.0, card.y + card.height / 2.0, style, "No picture");
            }
        }
        let (left, top, width) = (card.x + 14.0, card.y + card.height, card.width - 28.0);
        canvas.fill(Rect { y: top, height: 2.0, ..card }, palette::ACCENT);
        canvas.text(left, top + 21.0, Style::new(19.0).within(width), &arena.title);
        let note = text!(arena.name, if arena.is_for_teams { "  -  built for teams" } else { "" });
        canvas.text(left, top + 42.0, Style::new(12.0).colored(palette::MUTED).within(width), note);
    }

    fn paint_error(&self, canvas: &Canvas, card: Rect) {
        let message = self.host.cvar("com_errorMessage");
        if !message.is_empty() {
            canvas.fill(card, faded(palette::NIGHT, 0.95));
            canvas.fill(Rect { height: 2.0, ..card }, palette::DANGER);
            canvas.text(
                card.x + 14.0,
                card.y + 22.0,
                Style::new(17.0).colored(palette::DANGER),
                "Something went wrong",
            );
            canvas.paragraph(
                Rect::new(card.x + 14.0, card.y + 42.0, card.width - 28.0, card.height - 50.0),
                13.0,
                palette::TEXT,
                message,
            );
        }
    }
}

fn paint_scroll_bar(canvas: &Canvas, layout: Layout, open: &OpenPage, count: usize) {
    if count > open.room() {
        let first = layout.row(open, open.scroll);
        let track = Rect::new(first.x + first.width - 12.0, first.y, 3.0, first.height * open.room() as f32);
        let length = |rows: usize| track.height * rows as f32 / count as f32;
        canvas.fill(track, palette::FAINT);
        canvas.fill(
            Rect { y: track.y + length(open.scroll), height: length(open.in_sight(count).len()), ..track },
            palette::MUTED,
        );
    }
}

/// A triangle whose base is centred on a point, and whose tip is `reach` to the right of that.
fn paint_arrow(canvas: &Canvas, x: f32, y: f32, reach: f32, color: Color) {
    let columns = (reach.abs() * canvas.scale).round();
    for column in (0..columns as u16).map(f32::from) {
        let half = (columns - column) / canvas.scale;
        canvas.fill(
            Rect::new(x + (column / canvas.scale).copysign(reach), y - half, 1.0 / canvas.scale, 2.0 * half),
            color,
        );
    }
}

fn paint_cursor(canvas: &Canvas, x: f32, y: f32) {
    const SIZE: f32 = 14.0;
    let pixel = 1.0 / canvas.scale;
    for (edge, color) in [(pixel, palette::NIGHT), (0.0, palette::WHITE)] {
        for depth in (0..(SIZE * canvas.scale) as u16).map(|row| f32::from(row) * pixel) {
            let width = depth.min(2.6 * (SIZE - depth)) + pixel;
            canvas.fill(Rect::new(x - edge, y + depth - edge, width + 2.0 * edge, pixel + 2.0 * edge), color);
        }
    }
}
