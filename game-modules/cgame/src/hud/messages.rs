//! The clock, the race for the lead, the kill feed and passing notices.

use temblor_canvas::{Style, faded, palette};
use temblor_module::Rect;
use temblor_module::text::{number, text};
use temblor_rules::Player;
use temblor_rules::wire::{Persistent, Rank, config};

use super::MARGIN;
use crate::obituary::place;
use crate::{Canvas, Cgame, Mod};

const BOX: (f32, f32) = (40.0, 26.0);
const FEED_LINE: f32 = 19.0;
const FEED_NAME_WIDTH: f32 = 110.0;

impl<M: Mod> Cgame<M> {
    /// The time, the player's score and the best of the others'.
    pub(super) fn draw_race(&self, canvas: &Canvas) {
        let own = self.player.persistent(Persistent::Score);
        let [first, second] = config::SCORES.map(|index| number::int(self.level.string(index)));
        let rival = Some(if first == own { second } else { first }).filter(|&score| score != config::NO_SCORE);
        let mut left = canvas.width - MARGIN;
        for (score, color) in rival.map(|score| (score, palette::TEXT)).into_iter().chain([(own, palette::ACCENT)]) {
            let digits = canvas.number_width(14.0, score);
            let width = BOX.0.max(digits + 12.0);
            left -= width;
            canvas.fill(Rect::new(left, MARGIN, width, BOX.1), palette::PANEL);
            canvas.number(left + (width - digits) / 2.0, MARGIN + 6.0, 14.0, score, color);
            left -= 2.0;
        }
        let (played, limit) =
            ((self.now - self.level.started_at()).max(0) / 1000, self.level.setting("timelimit").saturating_mul(60));
        let seconds = if limit > 0 { (limit - played).abs() } else { played };
        canvas.fill(Rect::new(left - 54.0, MARGIN, 54.0, BOX.1), palette::PANEL);
        let style = Style::new(16.0).centered().within(48.0).colored(palette::MUTED);
        canvas.text(left - 27.0, MARGIN + BOX.1 / 2.0, style, format!("{}:{:02}", seconds / 60, seconds % 60));
    }

    pub(super) fn draw_frags(&self, canvas: &Canvas) {
        let fresh = self.hud.frags.iter().filter_map(|frag| Some((frag, self.freshness(frag.at, 5000)?)));
        for (row, (frag, opacity)) in (0u8..).zip(fresh) {
            let style = Style::new(13.0).right().within(FEED_NAME_WIDTH).faded(opacity);
            let (right, y) = (canvas.width - MARGIN - 6.0, MARGIN + BOX.1 + 16.0 + f32::from(row) * FEED_LINE);
            let icon_left = right - style.width(&frag.victim) - 20.0;
            let left = icon_left - frag.killer.as_ref().map_or(0.0, |killer| style.width(killer) + 6.0) - 6.0;
            let panel = Rect::new(left, y - 8.5, right + 6.0 - left, 17.0);
            canvas.fill(panel, faded(palette::PANEL, opacity));
            if frag.is_own {
                canvas.fill(Rect { width: 2.0, ..panel }, faded(palette::ACCENT, opacity));
            }
            canvas.text(right, y, style, &frag.victim);
            match frag.icon {
                Some(icon) => {
                    canvas.picture(Rect::new(icon_left, y - 7.0, 14.0, 14.0), icon, faded(palette::WHITE, opacity))
                }
                None => drop(canvas.text(icon_left + 12.0, y, style.colored(faded(palette::DANGER, opacity)), "x")),
            }
            if let Some(killer) = &frag.killer {
                canvas.text(icon_left - 6.0, y, style, killer);
            }
        }
    }

    pub(super) fn draw_banner(&self, canvas: &Canvas) {
        let (middle, top) = (canvas.width / 2.0, canvas.height * 0.27);
        if let Some((lines, opacity)) =
            self.hud.banner.as_ref().and_then(|(lines, time)| Some((lines, self.freshness(*time, 2500)?)))
        {
            for (row, line) in (0u8..10).zip(lines) {
                let style =
                    Style::new(if row == 0 { 22.0 } else { 15.0 }).centered().within(canvas.width - 2.0 * MARGIN);
                canvas.text(middle, top + 22.0 * f32::from(row), style.faded(opacity), line);
            }
        }
        if let Some((name, count, time)) = self.hud.medal
            && let (Some(medal), Some(opacity)) = (self.media.shader(name), self.freshness(time, 2500))
        {
            canvas.picture(Rect::new(middle - 20.0, top - 62.0, 40.0, 40.0), medal, faded(palette::WHITE, opacity));
            if count > 1 {
                canvas.text(middle + 24.0, top - 42.0, Style::new(15.0).faded(opacity), format!("x{count}"));
            }
        }
    }

    pub(super) fn draw_epitaph(&self, canvas: &Canvas) {
        let (middle, top) = (canvas.width / 2.0, canvas.height - 120.0);
        canvas.fill(Rect::new(0.0, top, canvas.width, 84.0), palette::PANEL);
        let headline = self.hud.killer.as_ref().map_or("You died".into(), |killer| text!("Fragged by ", killer));
        canvas.text(middle, top + 22.0, Style::new(24.0).centered().within(canvas.width - 2.0 * MARGIN), headline);
        let (rank, score) =
            (Rank::from_wire(self.player.persistent(Persistent::Rank)), self.player.persistent(Persistent::Score));
        let small = Style::new(14.0).centered();
        canvas.text(middle, top + 47.0, small.colored(palette::MUTED), text!(place(rank), " with ", score));
        canvas.text(middle, top + 67.0, small.colored(palette::ACCENT), "Fire to respawn");
    }

    pub(super) fn draw_diagnostics(&mut self, canvas: &Canvas) {
        if self.prediction.is_starved {
            canvas.text(
                canvas.width / 2.0,
                100.0,
                Style::new(18.0).centered().colored(palette::DANGER),
                "Connection interrupted",
            );
        }
        if self.settings.draw_fps.is_on() {
            let (clock, times) = (self.host.milliseconds(), &mut self.hud.frame_times);
            times.push_back(clock);
            times.retain(|&time| clock - time < 1000);
            canvas.text(canvas.width - MARGIN, MARGIN / 2.0, Style::new(11.0).right(), format!("{} fps", times.len()));
        }
    }
}
