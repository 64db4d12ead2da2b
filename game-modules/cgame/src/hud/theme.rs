//! The measures, colours and small shapes that the HUD's parts share.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_rules::wire::Team;

use crate::Canvas;

/// Units between the HUD and the window's edge.
const MARGIN: f32 = 12.0;
/// On a wider window the HUD keeps to the middle, where it can be read without turning the head.
const WIDEST: f32 = 16.0 / 9.0;
/// Between neighbouring panels.
pub(super) const GAP: f32 = 3.0;
/// The height of the row of panels along the bottom.
pub(super) const STATUS_HEIGHT: f32 = 38.0;

pub(super) const RED: Color = [0.96, 0.30, 0.27, 1.0];
pub(super) const BLUE: Color = [0.30, 0.56, 1.0, 1.0];
pub(super) const GOOD: Color = [0.42, 0.86, 0.45, 1.0];
/// Small capitals over or beside a value.
pub(super) const LABEL: Style = Style::new(9.5).bold().tracked(0.08).colored(palette::MUTED).flat();

/// The rectangle that the HUD hangs from.
pub(super) fn frame(canvas: &Canvas) -> Rect {
    let width = canvas.width.min(canvas.height * WIDEST);
    Rect::new((canvas.width - width) / 2.0 + MARGIN, MARGIN, width - 2.0 * MARGIN, canvas.height - 2.0 * MARGIN)
}

pub(super) fn team_color(team: Team) -> Color {
    team.side().map_or(palette::TEXT, |side| [RED, BLUE][side])
}

/// Minutes and seconds, rounded down.
pub(super) fn clock(milliseconds: i32) -> String {
    let seconds = milliseconds.max(0) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Whole seconds, rounded up as a countdown is.
pub(super) fn seconds(milliseconds: i32) -> i32 {
    milliseconds.saturating_add(999) / 1000
}

/// The other sides of a rectangle.
pub(super) trait Sides {
    fn right(self) -> f32;
    fn bottom(self) -> f32;
    fn middle_x(self) -> f32;
    fn middle_y(self) -> f32;
}

impl Sides for Rect {
    fn right(self) -> f32 {
        self.x + self.width
    }

    fn bottom(self) -> f32 {
        self.y + self.height
    }

    fn middle_x(self) -> f32 {
        self.x + self.width / 2.0
    }

    fn middle_y(self) -> f32 {
        self.y + self.height / 2.0
    }
}

/// Fills a share of the foot of a panel.
pub(super) fn underline(canvas: &Canvas, panel: Rect, share: f32, color: Color) {
    canvas.fill(Rect::new(panel.x, panel.bottom() - 2.0, panel.width * share.clamp(0.0, 1.0), 2.0), color);
}

/// A panel with a coloured left edge.
pub(super) fn tab(canvas: &Canvas, panel: Rect, edge: Color, opacity: f32) {
    canvas.fill(panel, faded(palette::PANEL, opacity));
    canvas.fill(Rect { width: 2.0, ..panel }, faded(edge, opacity));
}
