//! The bar at the top: the clock between two scores, with each team's flag or survivors.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_rules::Player;
use temblor_rules::wire::{FlagStatus, GameType, Persistent, Team, config};

use super::sketch::Sketch;
use super::theme::{self, LABEL, Sides, clock, underline};
use crate::level::WarmUp;
use crate::{Cgame, Mod};

pub(super) const HEIGHT: f32 = 26.0;
const CLOCK_WIDTH: f32 = 58.0;
const SCORE_WIDTH: f32 = 42.0;
/// More survivors than this are shown as a number.
const MOST_PIPS: usize = 8;
/// For each side, by [`FlagStatus`].
pub(crate) const FLAG_ICONS: [[&str; 3]; 2] =
    [["iconf_red1", "iconf_red2", "iconf_red3"], ["iconf_blu1", "iconf_blu2", "iconf_blu3"]];

/// One of the two scores.
struct Contender {
    score: i32,
    color: Color,
    is_own: bool,
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_race(&self, canvas: &Sketch, frame: Rect) {
        let (middle, y) = (frame.middle_x(), frame.y + HEIGHT / 2.0 - 1.0);
        let clock_width = if self.settings.draw_timer.is_on() { CLOCK_WIDTH } else { 0.0 };
        let (time, color, phase) = self.match_clock();
        if self.settings.draw_timer.is_on() {
            canvas.fill(Rect::new(middle - CLOCK_WIDTH / 2.0, frame.y, CLOCK_WIDTH, HEIGHT), palette::PANEL);
            canvas.text(
                middle,
                y + 1.0,
                Style::new(17.0).centered().within(CLOCK_WIDTH - 8.0).colored(color).flat(),
                time,
            );
        }
        canvas.text(
            middle,
            frame.y + HEIGHT + 8.0,
            Style { shadow: true, ..LABEL.centered().colored(palette::ACCENT) },
            phase,
        );
        for ((outwards, team), contender) in [-1.0, 1.0].into_iter().zip(Team::SIDES).zip(self.contenders()) {
            let Some(Contender { score, color, is_own }) = contender else { continue };
            let x = middle + outwards * (clock_width / 2.0 + 1.0 + SCORE_WIDTH / 2.0);
            let panel = Rect::new(x - SCORE_WIDTH / 2.0, frame.y, SCORE_WIDTH, HEIGHT);
            canvas.fill(panel, palette::PANEL);
            canvas.fill(panel, faded(color, if is_own { 0.4 } else { 0.12 }));
            underline(canvas, panel, 1.0, color);
            canvas.text(x, y, Style::new(20.0).bold().centered().within(SCORE_WIDTH - 6.0), score.to_string());
            let mut edge = x + outwards * (SCORE_WIDTH / 2.0 + 1.0);
            if let Some(status) = self.flag_status(team) {
                self.draw_flag(
                    canvas,
                    Rect { x: edge + (outwards - 1.0) * HEIGHT / 2.0, width: HEIGHT, ..panel },
                    team,
                    status,
                );
                edge += outwards * (HEIGHT + 1.0);
            }
            if self.level.has_rounds() && self.level.game_type.has_teams() {
                self.draw_survivors(canvas, [edge, frame.y], outwards, team);
            }
        }
    }

    /// What the clock reads, its colour, and the word beneath it.
    fn match_clock(&self) -> (String, Color, &'static str) {
        let countdown = |end: i32| {
            let left = end.saturating_sub(self.now);
            (clock(left.saturating_add(999)), if left < 30_000 { palette::DANGER } else { palette::TEXT }, "")
        };
        let played = clock(self.now.saturating_sub(self.level.number(config::LEVEL_START_TIME)));
        let round_time = self.level.setting("elimination_roundtime").saturating_mul(1000);
        match (self.level.warm_up(), self.round_start(), self.level.ends_at()) {
            (Some(WarmUp::Waiting), ..) => (played, palette::MUTED, "WARM-UP"),
            (Some(WarmUp::Until(start)), ..) => (countdown(start).0, palette::ACCENT, "WARM-UP"),
            (_, Some(start), _) if start > self.now => (countdown(start).0, palette::ACCENT, "NEXT ROUND"),
            (_, Some(start), _) if round_time > 0 => countdown(start.saturating_add(round_time)),
            (.., Some(end)) if end > self.now || self.level.is_over() => countdown(end),
            (.., Some(end)) => (format!("+{}", clock(self.now.saturating_sub(end))), palette::DANGER, "SUDDEN DEATH"),
            _ => (played, palette::TEXT, ""),
        }
    }

    /// Red and blue; else the viewer and the best of the others, or for a spectator the best two.
    fn contenders(&self) -> [Option<Contender>; 2] {
        let [first, second] = config::SCORES.map(|index| self.level.number(index));
        let own = self.player.persistent(Persistent::Score);
        let contender =
            |score, color, is_own| (score != config::NO_SCORE).then_some(Contender { score, color, is_own });
        if self.level.game_type.has_teams() {
            let side = |score, team| contender(score, theme::team_color(team), self.player.team() == team);
            [side(first, Team::Red), side(second, Team::Blue)]
        } else if self.player.team() == Team::Spectator {
            [first, second].map(|score| contender(score, palette::MUTED, false))
        } else {
            let rival = if first == own { second } else { first };
            [contender(own, palette::ACCENT, true), contender(rival, palette::MUTED, false)]
        }
    }

    fn flag_status(&self, team: Team) -> Option<FlagStatus> {
        let has_flags = matches!(self.level.game_type, GameType::CaptureTheFlag | GameType::FlagElimination);
        let digit = self.level.string(config::FLAGS).get(team.side()?).unwrap_or(&b'0');
        FlagStatus::from_wire(i32::from(*digit) - i32::from(b'0')).filter(|_| has_flags)
    }

    fn draw_flag(&self, canvas: &Sketch, panel: Rect, team: Team, status: FlagStatus) {
        canvas.fill(panel, palette::PANEL);
        if status != FlagStatus::Home {
            canvas.fill(panel, faded(theme::team_color(team), 0.3 + 0.25 * ((self.now % 942) as f32 / 150.0).sin()));
            let word = if status == FlagStatus::Carried { "TAKEN" } else { "DROPPED" };
            canvas.text(
                panel.middle_x(),
                panel.bottom() + 8.0,
                Style { shadow: true, ..LABEL.centered().colored(palette::TEXT) },
                word,
            );
        }
        let name = team.side().map_or("", |side| FLAG_ICONS[side][status as usize]);
        canvas.icon([panel.middle_x(), panel.middle_y()], HEIGHT - 6.0, self.media.icon(name), 1.0);
    }

    /// A pip for each of a team's players, lit while they are in the round.
    fn draw_survivors(&self, canvas: &Sketch, [edge, top]: [f32; 2], outwards: f32, team: Team) {
        let members: Vec<_> = self.level.players().filter(|(_, profile)| profile.team == team).collect();
        let is_between_rounds = self.round_start().is_none_or(|start| start > self.now);
        let alive = members
            .iter()
            .filter(|(client, _)| is_between_rounds || !self.standings.eliminated.contains(client))
            .count();
        let width = if members.len() > MOST_PIPS { SCORE_WIDTH } else { 7.0 + 7.0 * members.len() as f32 };
        let panel = Rect::new(edge + (outwards - 1.0) * width / 2.0, top, width, HEIGHT);
        canvas.fill(panel, palette::PANEL);
        if members.len() > MOST_PIPS {
            let style = Style::new(13.0).bold().centered().colored(theme::team_color(team));
            canvas.text(panel.middle_x(), panel.middle_y(), style, format!("{alive}/{}", members.len()));
            return;
        }
        for place in 0..members.len() {
            let color = if place < alive { theme::team_color(team) } else { faded(palette::MUTED, 0.3) };
            canvas.fill(
                Rect::new(edge + outwards * (7.0 + 7.0 * place as f32) - 2.0, top + 6.0, 4.0, HEIGHT - 12.0),
                color,
            );
        }
    }
}
