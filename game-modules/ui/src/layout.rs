//! Where the parts of a page are.

use std::ops::Range;

use temblor_canvas::{Style, single_bytes};
use temblor_module::Rect;

use crate::kit::Widget;
use crate::{Item, Look, Page};

/// From an item's edge to its text.
pub(crate) const PADDING: f32 = 12.0;
pub(crate) const NOTE: Style = Style::new(14.0).flat();
pub(crate) const TAB: Style = Style::new(13.0).bold().tracked(0.08).flat();
/// The room for a tile's label under its picture.
pub(crate) const CAPTION: f32 = 20.0;
/// How many times as wide as a front page's list its logo is.
pub(crate) const LOGO: f32 = 1.1;
const GAP: f32 = 2.0;
const TILE_GAP: f32 = 8.0;
const FOOTER: f32 = 44.0;
const DIALOG_TITLE: f32 = 54.0;
/// The greatest stage. More room than this is left empty, so that a wide screen does not spread a line out.
const STAGE: [f32; 2] = [900.0, 600.0];

/// The parts of a page on a canvas of some size.
pub(crate) struct Layout {
    /// What holds all the rest.
    pub frame: Rect,
    pub list: Rect,
    /// The room beside the list.
    pub aside: Rect,
    /// The line of hints.
    pub footer: Rect,
    pub tabs: Vec<Rect>,
    rows: Vec<Row>,
}

/// One item, or tiles side by side.
struct Row {
    items: Range<usize>,
    /// Of one item.
    size: [f32; 2],
    gap: f32,
}

impl Layout {
    pub(crate) fn new(page: &Page, screen: Rect) -> Self {
        let (width, height) = ((screen.width - 48.0).min(STAGE[0]), screen.height.min(STAGE[1]));
        let mut frame = Rect::new((screen.width - width) / 2.0, (screen.height - height) / 2.0, width, height);
        let footer = Rect::new(frame.x, frame.y + height - FOOTER, width, FOOTER);
        let (top, list_width) = match page.look {
            Look::Front => (0.37 * height, 0.42 * width),
            Look::Sheet if page.tabs.is_empty() => (84.0, 0.61 * width),
            Look::Sheet => (114.0, 0.61 * width),
            Look::Gallery => (84.0, width),
            Look::Dialog => (0.0, if page.items.iter().all(Item::takes_focus) { 300.0 } else { 440.0 }),
        };
        let rows = rows(page, list_width);
        let mut list = Rect::new(frame.x, frame.y + top, list_width, height - FOOTER - top - 4.0);
        let beside = 28.0 + if page.look == Look::Front { LOGO * list_width + PADDING } else { list_width };
        let mut aside = Rect { x: frame.x + beside, width: width - beside, ..list };
        if page.look == Look::Dialog {
            let wanted: f32 = rows.iter().map(Row::pitch).sum();
            list.height = wanted.min(height - 2.0 * FOOTER - DIALOG_TITLE - 24.0);
            (list.x, list.y) = ((screen.width - list_width) / 2.0, (screen.height - list.height + 24.0) / 2.0);
            frame =
                Rect::new(list.x - 18.0, list.y - DIALOG_TITLE, list_width + 36.0, list.height + DIALOG_TITLE + 16.0);
        } else if page.look == Look::Front {
            (aside.y, aside.height) = (frame.y + 24.0, height - FOOTER - 28.0);
        }
        Self { frame, list, aside, footer, tabs: tabs(page, frame), rows }
    }

    /// Each item in sight and its place, when `scroll` is the first row.
    pub(crate) fn places(&self, scroll: usize) -> Vec<(usize, Rect)> {
        let (mut places, mut y) = (Vec::new(), self.list.y);
        for row in &self.rows[self.in_sight(scroll)] {
            let [width, height] = row.size;
            let place = |column| Rect::new(self.list.x + column as f32 * (width + row.gap), y, width, height);
            places.extend(row.items.clone().zip((0..).map(place)));
            y += row.pitch();
        }
        places
    }

    pub(crate) fn in_sight(&self, scroll: usize) -> Range<usize> {
        let first = scroll.min(self.last_scroll());
        first..first + self.fitting(self.rows[first..].iter())
    }

    pub(crate) fn last_scroll(&self) -> usize {
        self.rows.len() - self.fitting(self.rows.iter().rev())
    }

    /// The scroll nearest to this one that shows an item, and the rows on either side of it if it can.
    pub(crate) fn scroll_to(&self, item: usize, scroll: usize) -> usize {
        let (row, _) = self.cell_of(item);
        let shows = |first: &usize| self.in_sight(*first).end >= (row + 2).min(self.rows.len());
        (scroll.min(row.saturating_sub(1))..row).find(shows).unwrap_or(row).min(self.last_scroll())
    }

    /// The scroll bar's track and thumb, if the list is too long to see at once.
    pub(crate) fn scroll_bar(&self, scroll: usize) -> Option<[Rect; 2]> {
        let (sight, track) =
            (self.in_sight(scroll), Rect { x: self.list.x + self.list.width + 6.0, width: 3.0, ..self.list });
        let height = (track.height * sight.len() as f32 / self.rows.len() as f32).max(16.0);
        let y = track.y + (track.height - height) * sight.start as f32 / self.last_scroll() as f32;
        (self.last_scroll() > 0).then_some([track, Rect { y, height, ..track }])
    }

    /// The nearest item above (-1) or below (1) that takes the focus, going round at the ends.
    pub(crate) fn next_in_column(&self, items: &[Item], from: usize, direction: isize) -> Option<usize> {
        let ((row, column), count) = (self.cell_of(from), self.rows.len() as isize);
        let onwards = (1..=count).map(|rows| &self.rows[(row as isize + rows * direction).rem_euclid(count) as usize]);
        onwards.map(|row| (row.items.start + column).min(row.items.end - 1)).find(|&item| items[item].takes_focus())
    }

    fn cell_of(&self, item: usize) -> (usize, usize) {
        let row = self.rows.iter().position(|row| row.items.contains(&item));
        row.map_or((0, 0), |row| (row, item - self.rows[row].items.start))
    }

    /// How many of these rows the list has room for. It is at least one, however tall.
    fn fitting<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> usize {
        let mut bottom = 0.0;
        let fits = |(index, row): &(usize, &Row)| {
            bottom += row.pitch();
            *index == 0 || bottom - row.gap <= self.list.height
        };
        rows.enumerate().take_while(fits).count()
    }
}

impl Row {
    fn pitch(&self) -> f32 {
        self.size[1] + self.gap
    }
}

/// The part of an item, at its right end, that shows its value.
pub(crate) fn control(place: Rect) -> Rect {
    let width = (0.5 * place.width).min(240.0);
    Rect { x: place.x + place.width - PADDING - width, width, ..place }
}

/// The part of that along which a slider moves.
pub(crate) fn slider_track(place: Rect) -> Rect {
    let control = control(place);
    Rect { width: control.width - 58.0, ..control }
}

fn rows(page: &Page, width: f32) -> Vec<Row> {
    let is_tile = |item: &Item| matches!(item.widget, Widget::Tile(_));
    let (usual_width, shape) = if page.look == Look::Gallery { (125.0, 0.75) } else { (72.0, 0.9) };
    let columns = (width / usual_width).round().max(1.0);
    let tile = (width + TILE_GAP) / columns - TILE_GAP;
    let (mut rows, mut next) = (Vec::new(), 0);
    for cells in page.items.chunk_by(|a, b| is_tile(a) && is_tile(b)).flat_map(|run| run.chunks(columns as usize)) {
        let (size, gap) = match cells[0].widget {
            Widget::Tile(_) => ([tile, (shape * tile).round() + CAPTION], TILE_GAP),
            Widget::Note => {
                let lines = NOTE.wrap(&single_bytes(&cells[0].label), width - 2.0 * PADDING).len().min(11);
                ([width, 19.0 * lines as f32 + 10.0], GAP)
            }
            Widget::Primary(_) => ([width, 38.0], 10.0),
            _ if page.look == Look::Front => ([width, if page.items.len() > 6 { 29.0 } else { 38.0 }], GAP),
            _ => ([width, 29.0], GAP),
        };
        rows.push(Row { items: next..next + cells.len(), size, gap });
        next += cells.len();
    }
    rows
}

/// Each is as wide as its name, with an equal share of the room that is left.
fn tabs(page: &Page, frame: Rect) -> Vec<Rect> {
    let widths: Vec<f32> = page.tabs.iter().map(|tab| TAB.width(tab.name.to_uppercase())).collect();
    let spare = ((frame.width - widths.iter().sum::<f32>()) / widths.len() as f32).min(36.0);
    let mut right = frame.x;
    let place = |width: f32| {
        right += width + spare;
        Rect::new(right - width - spare, frame.y + 72.0, width + spare, 30.0)
    };
    widths.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Action;

    const SCREEN: Rect = Rect::new(0.0, 0.0, 640.0, 480.0);

    #[test]
    fn a_long_list_scrolls_only_as_far_as_the_focus_needs() {
        let layout = Layout::new(&Page::sheet("", vec![Item::button("", Action::Back); 85]), SCREEN);
        let mut scroll = 0;
        let sights = [9, 10, 5, 84, 0].map(|item| {
            scroll = layout.scroll_to(item, scroll);
            layout.in_sight(scroll)
        });
        assert_eq!(sights, [0..11, 1..12, 1..12, 74..85, 0..11]);
    }

    #[test]
    fn the_focus_keeps_its_column_skips_headings_and_goes_round() {
        let tiles = vec![Item::tile("", Action::Back); 7];
        let page = Page::new(Look::Gallery, "", [Item::heading("")].into_iter().chain(tiles));
        let next = |(from, direction)| Layout::new(&page, SCREEN).next_in_column(&page.items, from, direction);
        assert_eq!([(1, 1), (5, 1), (7, 1), (2, -1)].map(next), [6, 7, 2, 7].map(Some));
    }

    #[test]
    fn an_empty_page_has_nothing_to_show_or_focus() {
        let layout = Layout::new(&Page::dialog("", []), SCREEN);
        assert!(layout.places(3).is_empty() && layout.scroll_bar(0).is_none());
        assert_eq!((layout.scroll_to(2, 3), layout.next_in_column(&[], 0, 1)), (0, None));
    }
}
