//! The console as the player sees it.

use std::time::Duration;

use glam::Vec2;
use temblor_abi::Key;
use temblor_console::{Lane, Origin, Prompt, Scrollback};
use temblor_services::Services;
use temblor_text::{color, text};

use crate::font::{ACCENT, Pen, wrap};
use crate::home_file::HomeFile;

const GROUND: [f32; 4] = [0.035, 0.04, 0.055, 0.94];
/// Window heights a second.
const SLIDE_SPEED: f32 = 4.0;
const NOTICE_ROWS: usize = 4;

pub(crate) struct DropDown {
    prompt: Prompt,
    /// Typed lines may hold passwords. There is none once it has failed to be read or written.
    history_file: Option<HomeFile>,
    /// The share of the window that it covers.
    height: f32,
    /// Rows back from the newest.
    scrolled: usize,
}

impl DropDown {
    pub(crate) fn new(services: &Services) -> Self {
        let file = HomeFile::new(services, "history.txt");
        let history = file.read();
        let prompt = Prompt::with_history(history.as_deref().unwrap_or_default());
        Self { prompt, history_file: history.map(|_| file), height: 0.0, scrolled: 0 }
    }

    pub(crate) fn press(&mut self, key: Key, typed: &[u8], control: bool, services: &Services) {
        match key {
            Key::ENTER | Key::KP_ENTER => self.submit(services),
            Key::TAB => self.prompt.complete(&mut services.console(), services),
            Key::PGUP => self.scrolled = self.scrolled.saturating_add(8),
            Key::MWHEELUP => self.scrolled = self.scrolled.saturating_add(3),
            Key::PGDN => self.scrolled = self.scrolled.saturating_sub(8),
            Key::MWHEELDOWN => self.scrolled = self.scrolled.saturating_sub(3),
            Key::HOME if control => self.scrolled = usize::MAX,
            Key::END if control => self.scrolled = 0,
            _ => self.prompt.press(key, typed, control),
        }
    }

    /// Slides towards `height`, a share of the window.
    pub(crate) fn slide(&mut self, height: f32, elapsed: Duration) {
        let step = SLIDE_SPEED * elapsed.as_secs_f32();
        self.height += (height - self.height).clamp(-step, step);
    }

    pub(crate) fn is_showing(&self) -> bool {
        self.height > 0.001
    }

    pub(crate) fn draw(&mut self, pen: &mut Pen<'_>, services: &Services) {
        let (width, bottom, columns) = (pen.grid.x, pen.grid.y * self.height, pen.columns());
        pen.fill(Vec2::ZERO, Vec2::new(width, bottom), GROUND);
        pen.fill(Vec2::new(0.0, bottom), Vec2::new(width, 0.125), ACCENT);
        if self.prompt.line().len() + 24 < columns {
            let version = services.cvar(services.cvars.version).text().to_owned();
            pen.write(
                Vec2::new(width - 1.0 - version.len() as f32, bottom - 1.5),
                color::glyphs(&version),
                Some(ACCENT),
            );
        }
        pen.prompt(bottom - 1.5, "]", &self.prompt, services.milliseconds());

        let console = services.console();
        let rows = || console.scrollback.newest_first().flat_map(|line| wrap(&line.text, columns).into_iter().rev());
        let mut row = bottom - 2.75;
        self.scrolled = rows().skip(row as usize).take(self.scrolled).count();
        if self.scrolled > 0 {
            pen.write(
                Vec2::new(1.0, row),
                b"^   ".iter().cycle().take(columns).map(|&byte| (byte, None)),
                Some(ACCENT),
            );
            row -= 1.0;
        }
        for (above, glyphs) in rows().skip(self.scrolled).take((row + 2.0) as usize).enumerate() {
            pen.write(Vec2::new(1.0, row - above as f32), glyphs.iter().copied(), None);
        }
    }

    fn submit(&mut self, services: &Services) {
        let line = self.prompt.submit();
        self.scrolled = 0;
        services.print_line(text!("]", line));
        // Quake III players begin commands with a slash.
        let command = line.strip_prefix(b"/").or(line.strip_prefix(b"\\")).unwrap_or(&line);
        services.console().append(Lane::Typed, Origin::User, command);
        self.history_file.take_if(|file| !file.replace(&self.prompt.history()));
    }
}

/// Draws the lines that were printed after `since` over the game, and says how many rows they took.
pub(crate) fn draw_notices(pen: &mut Pen<'_>, scrollback: &Scrollback, since: i32) -> usize {
    let recent =
        scrollback.newest_first().take_while(|line| line.printed_at.is_some_and(|time| time.wrapping_sub(since) > 0));
    let notices = recent.filter(|line| !line.is_quiet);
    let rows: Vec<_> =
        notices.flat_map(|line| wrap(&line.text, pen.columns()).into_iter().rev()).take(NOTICE_ROWS).collect();
    for (row, glyphs) in rows.iter().rev().enumerate() {
        // A long line runs into the HUD.
        pen.fill(Vec2::new(0.5, 0.25 + row as f32), Vec2::new(glyphs.len() as f32 + 1.0, 1.0), [0.0, 0.0, 0.0, 0.75]);
        pen.write(Vec2::new(1.0, 0.25 + row as f32), glyphs.iter().copied(), None);
    }
    rows.len()
}
