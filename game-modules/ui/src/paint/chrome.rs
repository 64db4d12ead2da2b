//! What surrounds a page's items.

use temblor_canvas::{Style, faded, palette, single_bytes};
use temblor_module::Rect;

use super::brush::middle;
use super::{Brush, logo};
use crate::Look;
use crate::input::{Hint, Input};
use crate::layout::{LOGO, PADDING, TAB};
use crate::stack::View;

const HELP: Style = Style::new(13.0);
/// Milliseconds for which a notice shows.
const NOTICE: f32 = 5000.0;

/// The title and the tabs; or the logo; or a dialog's box.
pub(super) fn heading(brush: &Brush, View { id, page, layout, .. }: &View) {
    let (canvas, frame, list) = (brush.canvas, layout.frame, layout.list);
    let title = Style::new(30.0).bold().flat();
    match page.look {
        Look::Front => {
            logo::paint(brush, list.x + PADDING, list.y - 0.21 * frame.height, LOGO * list.width);
            let style = Style { size: 12.0, ..Brush::CAPITALS }.elided(list.width);
            canvas.text(list.x + PADDING, list.y - 22.0, style, page.title.to_ascii_uppercase());
        }
        Look::Dialog => {
            canvas.fill(frame, [0.065, 0.072, 0.095, 1.0]);
            canvas.outline(frame, 0.7, palette::FAINT);
            canvas.fill(Rect { height: 3.0, ..frame }, palette::ACCENT);
            let style = Style { size: 20.0, ..title }.within(list.width - 2.0 * PADDING);
            canvas.text(list.x + PADDING, frame.y + 30.0, style, &page.title);
        }
        Look::Sheet | Look::Gallery => {
            canvas.fill(Rect::new(frame.x, frame.y + 34.0, 4.0, 24.0), palette::ACCENT);
            canvas.text(frame.x + PADDING + 2.0, frame.y + 46.0, title.elided(frame.width - 150.0), &page.title);
            logo::paint(brush, frame.x + frame.width - 96.0, frame.y + 44.0, 96.0);
        }
    }
    if let Some(first) = layout.tabs.first() {
        canvas.fill(Rect::new(frame.x, first.y + first.height - 1.0, frame.width, 1.0), palette::FAINT);
    }
    for (&tab, &place) in page.tabs.iter().zip(&layout.tabs) {
        let is_open = Some(tab) == *id;
        let style = TAB.centered().colored(if is_open { palette::TEXT } else { palette::MUTED });
        canvas.text(place.x + place.width / 2.0, middle(place) - 1.0, style, tab.name.to_uppercase());
        if is_open {
            canvas.fill(Rect { y: place.y + place.height - 2.0, height: 2.0, ..place }, palette::ACCENT);
        }
    }
}

/// The page's illustration, and under it the focused item's help.
pub(super) fn aside(brush: &Brush, view: &View) {
    let (canvas, mut room) = (brush.canvas, view.layout.aside);
    let help_lines = if room.width < 280.0 { 4 } else { 3 };
    let help_room = if view.page.look == Look::Sheet { help_height(help_lines) + 8.0 } else { 0.0 };
    if let Some(illustration) = &view.page.illustration {
        let taken = illustration(
            &Brush { focused: view.focused(), ..brush.clone() },
            Rect { height: room.height - help_room, ..room },
        ) + 8.0;
        (room.y, room.height) = (room.y + taken, room.height - taken);
    }
    let Some(item) = view.focused().filter(|item| view.page.look == Look::Sheet && !item.help.is_empty()) else {
        return;
    };
    let (left, width) = (room.x + PADDING, room.width - 2.0 * PADDING);
    let lines = HELP.wrap(&single_bytes(&item.help), width).len();
    let card = Rect { height: room.height.min(help_height(lines)), ..room };
    brush.card(card);
    let mut title = Brush::CAPITALS.colored(palette::ACCENT).elided(width);
    title.verbatim = item.is_verbatim;
    canvas.text(left, card.y + 17.0, title, item.label.to_ascii_uppercase());
    canvas.paragraph(Rect::new(left, card.y + 30.0, width, card.height - 32.0), HELP.size, palette::TEXT, &item.help);
}

fn help_height(lines: usize) -> f32 {
    42.0 + 17.0 * lines as f32
}

pub(super) fn footer(brush: &Brush, view: &View, hints: &[Hint], input: &Input) {
    let (canvas, line) = (brush.canvas, view.layout.footer);
    for hint in hints {
        let is_pointed_at = input.shown_cursor().is_some_and(|[x, y]| hint.place.contains(x, y));
        let color = if is_pointed_at { palette::ACCENT } else { faded(palette::TEXT, 0.75) };
        let key = brush.keycap(hint.place.x, middle(line), &hint.key, color);
        canvas.text(hint.place.x + key + 7.0, middle(line), Hint::STYLE.colored(color), hint.label);
    }
    if let Some((notice, since)) = &input.notice {
        let opacity = (NOTICE - brush.now.wrapping_sub(*since) as f32) / 400.0;
        let style = Hint::STYLE.right().verbatim().colored(palette::ACCENT).faded(opacity);
        let (left, right) = (hints.last().map_or(line.x, |hint| hint.place.x + hint.place.width), line.x + line.width);
        canvas.text(right, middle(line), style.elided(right - left), notice);
    }
}

/// An arrowhead, row by row of pixels.
pub(super) fn cursor(brush: &Brush, [x, y]: [f32; 2]) {
    const SIZE: f32 = 16.0;
    let pixel = brush.canvas.scale.recip();
    let [x, y] = [x, y].map(|units| (units / pixel).round() * pixel);
    for (edge, color) in [(pixel, palette::NIGHT), (0.0, palette::WHITE)] {
        for depth in (0..(SIZE / pixel) as u16).map(|row| f32::from(row) * pixel) {
            let width = depth.min(2.4 * (SIZE - depth)) + pixel;
            brush.canvas.fill(Rect::new(x - edge, y + depth - edge, width + 2.0 * edge, pixel + 2.0 * edge), color);
        }
    }
}
