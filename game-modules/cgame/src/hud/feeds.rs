//! The kill feed, and chat.

use temblor_canvas::{Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_module::text::{BString, color, text};
use temblor_rules::wire::Team;

use super::sketch::Sketch;
use super::theme::{self, STATUS_HEIGHT, Sides};
use super::{Element, race};
use crate::media::picture;
use crate::{Cgame, Mod};

const FRAG_PITCH: f32 = 17.0;
const NAME_WIDTH: f32 = 100.0;
const CHAT_PITCH: f32 = 14.0;
const CHAT_WIDTH: f32 = 320.0;
/// Rows of chat, and how many fit beneath the scoreboard.
const CHAT_ROWS: (usize, usize) = (7, 3);

/// A line of the kill feed.
pub(crate) struct Frag {
    pub killer: Option<Party>,
    pub victim: Party,
    pub icon: Option<ShaderId>,
    pub is_own: bool,
}

pub(crate) struct Party {
    pub name: BString,
    pub team: Team,
}

/// Something said, or some news.
pub(super) struct Line {
    pub text: BString,
    pub is_chat: bool,
}

impl Party {
    /// In a team game the team's colour replaces the player's own.
    fn label(&self) -> BString {
        if self.team.side().is_some() { color::strip(&self.name) } else { self.name.clone() }
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_frags(&self, canvas: &Sketch, frame: Rect) {
        for (row, (frag, opacity)) in (0u8..).zip(self.hud.frags.all_shown(self.now)) {
            let style = Style::new(11.5).bold().right().elided(NAME_WIDTH).flat();
            let (right, y) = (frame.right() - 6.0, frame.y + race::HEIGHT + 14.0 + f32::from(row) * FRAG_PITCH);
            let icon_x = right - style.width(frag.victim.label()) - 12.0;
            let left = icon_x - 13.0 - frag.killer.as_ref().map_or(0.0, |killer| style.width(killer.label()) + 6.0);
            let edge = if frag.is_own { palette::ACCENT } else { [0.0; 4] };
            theme::tab(canvas, Rect::new(left, y - 7.5, frame.right() - left, 15.0), edge, opacity);
            canvas.icon([icon_x, y], 13.0, frag.icon.or(self.media.picture(picture::SKULL)), opacity);
            for (party, x) in [(Some(&frag.victim), right), (frag.killer.as_ref(), icon_x - 12.0)] {
                if let Some(party) = party {
                    canvas.text(x, y, style.colored(faded(theme::team_color(party.team), opacity)), party.label());
                }
            }
        }
    }

    pub(super) fn draw_chat(&self, canvas: &Sketch, frame: Rect) {
        let has_table = self.shows(Element::Scoreboard);
        let above = if self.shows(Element::Vitals) {
            STATUS_HEIGHT + if has_table { 10.0 } else { 34.0 }
        } else {
            STATUS_HEIGHT + 10.0
        };
        let (style, most) = (Style::new(11.5), if has_table { CHAT_ROWS.1 } else { CHAT_ROWS.0 });
        let rows = self.hud.chat.all_shown(self.now).flat_map(|(line, opacity)| {
            wrap(style, &line.text, CHAT_WIDTH).into_iter().map(move |row| (row, line.is_chat, opacity))
        });
        for (place, (row, is_chat, opacity)) in (0u8..).zip(rows.rev().take(most)) {
            let y = frame.bottom() - above - f32::from(place) * CHAT_PITCH;
            let panel = Rect::new(frame.x, y - CHAT_PITCH / 2.0, style.width(&row) + 12.0, CHAT_PITCH);
            theme::tab(canvas, panel, if is_chat { theme::GOOD } else { palette::MUTED }, 0.7 * opacity);
            canvas.text(frame.x + 7.0, y, style.faded(opacity), row);
        }
    }
}

/// Breaks text into rows, each of which begins in the colour that the one before it ended in.
pub(super) fn wrap(style: Style, text: &[u8], width: f32) -> Vec<BString> {
    let mut code: &[u8] = b"";
    let carry_color = |row| {
        let colored = text!(code, row);
        code = <[u8]>::windows(row, 2).rfind(|pair| pair[0] == b'^' && pair[1].is_ascii_alphanumeric()).unwrap_or(code);
        colored
    };
    style.wrap(text, width).into_iter().map(carry_color).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_carries_over_to_the_next_row() {
        assert_eq!(wrap(Style::new(2.0), b"^1Ann: ^2good game all", 13.0), ["^1Ann: ^2good", "^2game all"]);
    }
}
