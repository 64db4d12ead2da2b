//! Where the rows of a page are.

use std::ops::Range;

use temblor_module::Rect;

use crate::Page;

pub(crate) const COLUMN_WIDTH: f32 = 300.0;
pub(crate) const INSET: f32 = 28.0;
/// The part of a row, at its right end, that shows a setting between two arrows.
pub(crate) const VALUE_WIDTH: f32 = 140.0;
const ROWS_HEIGHT: f32 = 264.0;

/// A page, and the player's place in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenPage {
    pub page: Page,
    pub focus: usize,
    /// The first row in sight.
    pub scroll: usize,
}

/// The column that holds the menu, on a canvas of some size.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub left: f32,
    /// Of the 480 units in the middle of the canvas.
    pub top: f32,
}

impl OpenPage {
    pub(crate) fn new(page: Page, focus: usize) -> Self {
        let open = Self { page, focus, scroll: 0 };
        Self { scroll: focus.saturating_sub(open.room() / 2), ..open }
    }

    pub(crate) fn row_height(&self) -> f32 {
        match self.page {
            Page::Main | Page::InGame => 42.0,
            Page::Maps => 22.0,
            _ => 36.0,
        }
    }

    /// How many rows fit.
    pub(crate) fn room(&self) -> usize {
        (ROWS_HEIGHT / self.row_height()) as usize
    }

    /// Moves the focus to one of `count` rows, and scrolls it into sight.
    pub(crate) fn focus_on(&mut self, row: usize, count: usize) {
        self.focus = row.min(count.saturating_sub(1));
        self.scroll = self.scroll.clamp((self.focus + 1).saturating_sub(self.room()), self.focus);
    }

    pub(crate) fn in_sight(&self, count: usize) -> Range<usize> {
        self.scroll.min(count)..(self.scroll + self.room()).min(count)
    }
}

impl Layout {
    pub(crate) fn new(width: f32, height: f32) -> Self {
        Self { left: ((width - 640.0) * 0.2).round(), top: (height - 480.0) / 2.0 }
    }

    /// Where a row that is in sight stands.
    pub(crate) fn row(&self, open: &OpenPage, index: usize) -> Rect {
        let height = open.row_height();
        Rect::new(self.left, self.top + 164.0 + height * (index - open.scroll) as f32, COLUMN_WIDTH, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_scrolls_only_as_far_as_the_focus_needs() {
        let mut maps = OpenPage::new(Page::Maps, 40);
        let sights = [40, 45, 46, 999, 0].map(|row| {
            maps.focus_on(row, 85);
            maps.in_sight(85)
        });
        assert_eq!(sights, [34..46, 34..46, 35..47, 73..85, 0..12]);
    }
}
