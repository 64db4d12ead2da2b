//! The table of players.

use temblor_canvas::{Style, faded, palette};
use temblor_module::Rect;
use temblor_module::text::command::Args;
use temblor_module::text::{BString, number, text};
use temblor_rules::Player;
use temblor_rules::wire::{MoveType, Stat};

use crate::{Canvas, Cgame, Mod};

const WIDTH: f32 = 480.0;
const HEADER: f32 = 78.0;
const MOST_ROWS: usize = 16;
/// Milliseconds between requests while the table shows.
const REFRESH: i32 = 1000;
/// Each column's title, and where it ends.
const COLUMNS: [(&str, f32); 4] = [("Frags", 280.0), ("Accuracy", 360.0), ("Time", 412.0), ("Ping", 464.0)];

#[derive(Default)]
pub(crate) struct Scoreboard {
    /// Its key is down.
    pub held: bool,
    rows: Vec<Row>,
    next_request: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row {
    client: i32,
    score: i32,
    ping: i32,
    minutes: i32,
    accuracy: i32,
}

impl Scoreboard {
    /// Takes in the server command `scores`.
    pub(crate) fn read(&mut self, command: &Args) {
        let numbers: Vec<i32> = command.words().iter().skip(5).map(number::int).collect();
        let row = |&[client, score, ping, minutes, _, _, accuracy, ..]: &[i32; 15]| Row {
            client,
            score,
            ping,
            minutes,
            accuracy,
        };
        self.rows = numbers.as_chunks().0.iter().map(row).collect();
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_scoreboard(&mut self, canvas: &Canvas) {
        if self.hud.scoreboard.next_request <= self.now {
            self.hud.scoreboard.next_request = self.now + REFRESH;
            self.host.send("score");
        }
        let all = &self.hud.scoreboard.rows;
        // In a crowd, the last line is kept for the player's own.
        let is_shown = |&(place, row): &(usize, &Row)| {
            place < MOST_ROWS - 1 || all.len() == MOST_ROWS || row.client == self.player.client_num
        };
        let rows: Vec<(usize, &Row)> = all.iter().enumerate().filter(is_shown).collect();
        let pitch = (320.0 / rows.len().max(1) as f32).min(28.0);
        let height = HEADER + pitch * rows.len() as f32 + 10.0;
        let (left, top) = ((canvas.width - WIDTH) / 2.0, ((canvas.height - height) * 0.4).max(20.0));
        canvas.fill(Rect::new(left, top, WIDTH, height), faded(palette::NIGHT, 0.85));
        canvas.fill(Rect::new(left, top, WIDTH, 2.0), palette::ACCENT);

        let is_over = self.player.move_type() >= MoveType::Intermission;
        let winner = all.first().filter(|_| is_over).map(|row| text!(self.level.name(row.client), "^7 wins"));
        canvas.text(
            left + 16.0,
            top + 24.0,
            Style::new(24.0).within(WIDTH - 32.0),
            winner.unwrap_or_else(|| self.level.title()),
        );
        let label = Style::new(12.0).colored(palette::MUTED);
        canvas.text(left + 16.0, top + 46.0, label, self.limits());
        for (title, end) in COLUMNS {
            canvas.text(left + end, top + HEADER - 10.0, label.right(), title);
        }
        for (line, (_, row)) in (0u8..).zip(rows) {
            let place = 1 + all.iter().filter(|other| other.score > row.score).count();
            self.draw_score_row(
                canvas,
                Rect::new(left, top + HEADER + pitch * f32::from(line), WIDTH, pitch - 2.0),
                place,
                row,
            );
        }
        if is_over {
            let is_ready = self.player.stat(Stat::ClientsReady) >> self.level.own.index().min(16) & 1 != 0;
            let hint = if is_ready { "Ready for the next match" } else { "Fire to play again" };
            canvas.text(
                canvas.width / 2.0,
                top + height + 16.0,
                Style::new(15.0).centered().colored(palette::ACCENT),
                hint,
            );
        }
    }

    fn limits(&self) -> BString {
        match ["fraglimit", "timelimit"].map(|key| self.level.setting(key)) {
            [frags @ 1..=i32::MAX, minutes @ 1..=i32::MAX] => {
                text!("First to ", frags, ", or the most frags in ", minutes, " min")
            }
            [frags @ 1..=i32::MAX, _] => text!("First to ", frags),
            [_, minutes @ 1..=i32::MAX] => text!("Most frags in ", minutes, " min"),
            _ => "No limit".into(),
        }
    }

    fn draw_score_row(&self, canvas: &Canvas, line: Rect, place: usize, row: &Row) {
        let Some(profile) = self.level.profile(row.client) else { return };
        let (y, style) = (line.y + line.height / 2.0, Style::new(16.0));
        canvas.fill(
            line,
            if row.client == self.player.client_num {
                faded(palette::ACCENT, 0.22)
            } else {
                faded(palette::FAINT, 0.5)
            },
        );
        canvas.text(line.x + 30.0, y, style.right().colored(palette::MUTED), place.to_string());
        if let Some(icon) = profile.body.as_ref().and_then(|body| body.icon) {
            canvas.picture(
                Rect::new(line.x + 38.0, line.y + 1.0, line.height - 2.0, line.height - 2.0),
                icon,
                palette::WHITE,
            );
        }
        canvas.text(line.x + 44.0 + line.height, y, style.within(165.0), &profile.name);
        let ping = if profile.is_bot { "Bot".into() } else { row.ping.to_string() };
        let cells = [row.score.to_string(), format!("{}%", row.accuracy), row.minutes.to_string(), ping];
        for (index, (cell, (_, end))) in cells.into_iter().zip(COLUMNS).enumerate() {
            canvas.text(
                line.x + end,
                y,
                style.right().colored(if index == 0 { palette::TEXT } else { palette::MUTED }),
                cell,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_rows_are_read_whatever_the_count_claims() {
        let mut scoreboard = Scoreboard::default();
        scoreboard.read(&Args::parse("scores 9 0 0 0 3 -1 48 2 0 0 37 0 0 0 0 0 0 0 0 5 5"));
        assert_eq!(scoreboard.rows, [Row { client: 3, score: -1, ping: 48, minutes: 2, accuracy: 37 }]);
    }
}
