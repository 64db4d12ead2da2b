//! The table of players: one column, or one for each team.

use std::collections::VecDeque;

use temblor_canvas::{Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ClientId;
use temblor_module::text::{BString, text};
use temblor_rules::Player;
use temblor_rules::wire::{GameType, Persistent, Team, config};

use super::sketch::Sketch;
use super::theme::{self, GAP, LABEL, STATUS_HEIGHT, Sides, underline};
use super::{Element, Situation, race};
use crate::level::dotted;
use crate::{Cgame, Mod, Profile, Score};

/// The widths of one table, and of two side by side.
const WIDTHS: (f32, f32) = (460.0, 700.0);
const TITLE_HEIGHT: f32 = 42.0;
const HEADING_HEIGHT: f32 = 22.0;
const FOOTER_HEIGHT: f32 = 20.0;
/// The least and the most that a row takes.
const PITCH: (f32, f32) = (14.0, 24.0);
/// Milliseconds between refreshes while the key is held.
const REFRESH: i32 = 2500;
/// A server drops a remote player's command if it comes within a second of the last.
const REQUEST_GAP: i32 = 1100;

#[derive(Default)]
pub(crate) struct Scoreboard {
    /// Its key is down.
    pub held: bool,
    requests: VecDeque<&'static str>,
    next_request: i32,
    next_refresh: i32,
    has_final_accuracy: bool,
}

/// A player, and their score if the server has sent it.
type Row<'a> = (ClientId, &'a Profile, Option<&'a Score>);
/// A title, a width, and what it shows of a row.
type Column = (&'static str, f32, fn(&Profile, &Score) -> String);

const SCORE: Column = ("SCORE", 44.0, |_, score| score.points.to_string());
const CAPTURES: Column = ("CAPS", 34.0, |_, score| score.captures.to_string());
const RECORD: Column = ("W-L", 40.0, |profile, _| format!("{}-{}", profile.record[0], profile.record[1]));
const ACCURACY: Column = ("ACC", 38.0, |_, score| format!("{}%", score.accuracy));
const TIME: Column = ("MIN", 30.0, |_, score| score.minutes.to_string());
const PING: Column = ("PING", 44.0, |profile, score| match (profile.skill, score.ping) {
    (Some(skill), _) => format!("Bot {skill}"),
    (_, ..0) => "...".into(),
    (_, ping) => ping.to_string(),
});

impl<M: Mod> Cgame<M> {
    /// Asks for no more than is looked at, so that the server has time for the player's chat.
    pub(crate) fn ask_for_scores(&mut self) {
        let (is_over, is_shown) = (self.situation() == Situation::Over, self.shows(Element::Scoreboard));
        let (board, now) = (&mut self.hud.scoreboard, self.now);
        if self.is_demo || now < board.next_request {
            return;
        }
        if board.requests.is_empty() {
            if board.held && board.next_refresh <= now {
                (board.requests, board.next_refresh) = (["score", "acc"].into(), now + REFRESH);
            } else if is_over != std::mem::replace(&mut board.has_final_accuracy, is_over) {
                board.requests.push_back("acc");
            } else if (is_shown || self.level.has_rounds()) && std::mem::take(&mut self.standings.is_stale) {
                board.requests.push_back("score");
            }
        }
        if let Some(request) = board.requests.pop_front() {
            board.next_request = now + if self.host.cvar("sv_running") == "1" { 0 } else { REQUEST_GAP };
            self.host.send(request);
        }
    }

    /// A team's players in the server's order, and then those who have come since.
    fn rows(&self, team: Team) -> Vec<Row<'_>> {
        let place = |client| self.standings.scores.iter().position(|score| score.client == client);
        let is_member =
            |profile: &Profile| profile.team == team || (team == Team::Free && profile.team != Team::Spectator);
        let mut rows: Vec<Row> = (self.level.players().filter(|(_, profile)| is_member(profile)))
            .map(|(client, profile)| (client, profile, place(client).map(|place| &self.standings.scores[place])))
            .collect();
        rows.sort_by_key(|&(client, ..)| place(client).unwrap_or(usize::MAX));
        rows
    }

    pub(super) fn draw_scoreboard(&self, canvas: &Sketch, frame: Rect) {
        let teams: &[Team] = if self.level.game_type.has_teams() { &Team::SIDES } else { &[Team::Free] };
        let tables: Vec<Vec<Row>> = teams.iter().map(|&team| self.rows(team)).collect();
        let spectators: Vec<BString> =
            self.rows(Team::Spectator).iter().map(|(_, profile, _)| text!(profile.name, "^7")).collect();
        let has_accuracy =
            !self.standings.accuracy.is_empty() && (self.hud.scoreboard.held || self.situation() == Situation::Over);
        let footers = FOOTER_HEIGHT * f32::from(u8::from(has_accuracy) + u8::from(!spectators.is_empty()));

        // Between the clock, and the chat over the status bar.
        let (ceiling, floor) = (frame.y + race::HEIGHT + 18.0, frame.bottom() - STATUS_HEIGHT - 46.0);
        let (fixed, longest) =
            (TITLE_HEIGHT + HEADING_HEIGHT + GAP + footers, tables.iter().map(Vec::len).max().unwrap_or(0));
        let pitch = ((floor - ceiling - fixed) / longest.max(1) as f32).clamp(PITCH.0, PITCH.1);
        let room = longest.min(((floor - ceiling - fixed + 0.5) / pitch) as usize);
        let (width, height) =
            (if teams.len() > 1 { WIDTHS.1 } else { WIDTHS.0 }.min(frame.width), fixed + pitch * room as f32);
        let board =
            Rect::new(frame.middle_x() - width / 2.0, ceiling + (floor - ceiling - height) * 0.3, width, height);
        canvas.fill(board, faded(palette::NIGHT, 0.86));
        canvas.fill(Rect { height: 2.0, ..board }, palette::ACCENT);
        let (title, color) = self.verdict(&tables[0]).unwrap_or_else(|| (self.level.title(), palette::TEXT));
        let (left, summary) =
            (board.x + 10.0, Style::new(11.5).right().colored(palette::MUTED).within(width / 2.0).flat());
        let taken = summary.width(self.level.summary());
        canvas.text(board.right() - 10.0, board.y + 23.0, summary, self.level.summary());
        canvas.text(
            left,
            board.y + 22.0,
            Style::new(20.0).bold().elided(width - taken - 32.0).colored(color).flat(),
            title,
        );

        let table_width = (width - GAP) / teams.len() as f32 - GAP;
        for (side, (&team, rows)) in (0u8..).zip(teams.iter().zip(&tables)) {
            let x = board.x + GAP + f32::from(side) * (table_width + GAP);
            let heading = Rect::new(x, board.y + TITLE_HEIGHT, table_width, HEADING_HEIGHT - 1.0);
            self.draw_heading(canvas, heading, team);
            let own = rows.iter().position(|(client, ..)| client.entity() == self.viewer());
            for (line, index) in (0u8..).zip(visible(rows.len(), room, own)) {
                let points = |row: &Row| row.2.map(|score| score.points);
                let place = 1 + rows.iter().filter(|other| points(other) > points(&rows[index])).count();
                let top = heading.y + HEADING_HEIGHT + pitch * f32::from(line);
                self.draw_row(canvas, Rect::new(x, top, table_width, pitch - 1.0), place, rows[index]);
            }
        }
        let mut y = board.bottom() - footers + FOOTER_HEIGHT / 2.0 - 1.0;
        if has_accuracy {
            self.draw_accuracy(canvas, Rect::new(left, y, width - 20.0, 0.0));
            y += FOOTER_HEIGHT;
        }
        if !spectators.is_empty() {
            canvas.text(left, y, LABEL, "WATCHING");
            canvas.text(left + 66.0, y, Style::new(11.5).elided(width - 86.0).flat(), dotted(&spectators));
        }
    }

    /// Who has won, once the match is over.
    fn verdict(&self, first_table: &[Row]) -> Option<(BString, temblor_canvas::Color)> {
        let [red, blue] = config::SCORES.map(|index| self.level.number(index));
        match red.cmp(&blue) {
            _ if self.situation() != Situation::Over => None,
            // With no teams, the two scores are those of the first and the second place.
            std::cmp::Ordering::Equal => Some(("A draw".into(), palette::TEXT)),
            _ if !self.level.game_type.has_teams() => {
                Some((text!(first_table.first()?.1.name, "^7 wins"), palette::TEXT))
            }
            std::cmp::Ordering::Greater => Some(("Red wins".into(), theme::RED)),
            std::cmp::Ordering::Less => Some(("Blue wins".into(), theme::BLUE)),
        }
    }

    /// Each column of a table, and where it ends, from the right.
    fn columns(&self, table: Rect) -> impl Iterator<Item = (Column, f32)> {
        let special = match self.level.game_type {
            GameType::Tournament => Some(RECORD),
            GameType::CaptureTheFlag | GameType::FlagElimination | GameType::OneFlag => Some(CAPTURES),
            _ => None,
        };
        let time = (table.width > 320.0 || special.is_none()).then_some(TIME);
        let columns = [Some(PING), time, Some(ACCURACY), special, Some(SCORE)].into_iter().flatten();
        columns.scan(table.right() - 7.0, |end, column| Some((column, std::mem::replace(end, *end - column.1))))
    }

    fn draw_heading(&self, canvas: &Sketch, heading: Rect, team: Team) {
        let y = heading.middle_y();
        if let Some(side) = team.side() {
            let (color, score) = (theme::team_color(team), self.level.number(config::SCORES[side]));
            canvas.fill(heading, faded(color, 0.3));
            underline(canvas, heading, 1.0, color);
            canvas.text(
                heading.x + 8.0,
                y - 1.0,
                Style::new(15.0).bold().flat(),
                text!(team.name().to_uppercase(), "   ", score),
            );
        }
        for ((title, ..), end) in self.columns(heading) {
            canvas.text(end, y, LABEL.right().colored(faded(palette::TEXT, 0.7)), title);
        }
    }

    fn draw_row(&self, canvas: &Sketch, line: Rect, place: usize, (client, profile, score): Row) {
        let is_out =
            self.round_start().is_some_and(|start| start <= self.now) && self.standings.eliminated.contains(&client);
        let (y, style) = (line.middle_y(), Style::new((line.height * 0.62).clamp(11.0, 13.5)).flat());
        let opacity = if is_out { 0.4 } else { 1.0 };
        canvas.fill(
            line,
            if client.entity() == self.viewer() { faded(palette::ACCENT, 0.24) } else { faded(palette::FAINT, 0.55) },
        );
        let mut x = line.x + 3.0;
        if !self.level.game_type.has_teams() {
            canvas.text(
                x + 17.0,
                y,
                style.right().colored(palette::MUTED),
                score.map(|_| place.to_string()).unwrap_or_default(),
            );
            x += 24.0;
        }
        canvas.icon([x + line.height / 2.0, y], line.height - 2.0, profile.icon(), 1.0);
        x += line.height + 5.0;
        let mut free = line.right();
        for ((title, width, cell), end) in self.columns(line) {
            let style = if title == SCORE.0 { style.bold() } else { style.colored(palette::MUTED) };
            let text = match score {
                // Snapshots keep this one up to date, even in a demo that has no other.
                _ if title == SCORE.0 && client.entity() == self.viewer() => {
                    self.player.persistent(Persistent::Score).to_string()
                }
                score => score.map(|score| cell(profile, score)).unwrap_or_default(),
            };
            canvas.text(end, y, style.right().within(width - 4.0).faded(opacity), text);
            free = end - width + 12.0;
        }
        if self.is_ready(client) && (self.level.warm_up().is_some() || self.situation() == Situation::Over) {
            canvas.text(free, y, LABEL.right().colored(theme::GOOD), "READY");
            free -= LABEL.width("READY") + 4.0;
        } else if let Some(held) = score.and_then(|score| self.powerup_icon(score.powerups)) {
            canvas.icon([free - 7.0, y], 13.0, Some(held), 1.0);
            free -= 17.0;
        }
        canvas.text(x, y, style.bold().elided(free - x).faded(opacity), &profile.name);
    }

    /// The viewer's hits with each weapon, along a line.
    fn draw_accuracy(&self, canvas: &Sketch, line: Rect) {
        canvas.text(line.x, line.y, LABEL, "YOUR AIM");
        let pitch = ((line.width - 66.0) / self.standings.accuracy.len() as f32).min(52.0);
        for (place, &(weapon, percent)) in (0u8..).zip(&self.standings.accuracy) {
            let x = line.x + 66.0 + pitch * f32::from(place);
            canvas.icon([x + 6.5, line.y], 13.0, self.weapon_icon(weapon), 1.0);
            canvas.text(x + 16.0, line.y, Style::new(11.5).within(pitch - 18.0).flat(), format!("{percent}%"));
        }
    }
}

/// Which of `count` rows show in the room that there is. In a crowd the last is kept for the viewer's own.
fn visible(count: usize, room: usize, own: Option<usize>) -> impl Iterator<Item = usize> {
    (0..count.min(room)).map(move |line| own.filter(|&own| own >= room && line + 1 == room).unwrap_or(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_viewer_is_never_crowded_off_the_table() {
        let shown = [(2, Some(1)), (9, Some(7)), (9, Some(0)), (9, None)]
            .map(|(count, own)| Vec::from_iter(visible(count, 3, own)));
        assert_eq!(shown, [vec![0, 1], vec![0, 1, 7], vec![0, 1, 2], vec![0, 1, 2]]);
    }
}
