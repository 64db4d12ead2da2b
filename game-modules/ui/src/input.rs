//! The engine's calls into the menus: keys, the mouse, and when to draw.

use temblor_canvas::Ink;
use temblor_module::abi::entry::Menu;
use temblor_module::abi::{CvarFlags, Key, SoundChannel};
use temblor_module::ui::Host;

use crate::layout::{INSET, Layout, VALUE_WIDTH};
use crate::{Action, Canvas, Mod, Page, Row, Ui};

const MOVED: &str = "sound/misc/menu2.wav";
const CHOSEN: &str = "sound/misc/menu1.wav";

impl<M: Mod> temblor_module::ui::Ui for Ui<M> {
    fn init(host: &Host) -> Self {
        host.register_cvar("ui_map", "oa_dm1", CvarFlags::ARCHIVE);
        Self {
            host: *host,
            extension: M::default(),
            ink: Ink::load(host),
            stack: Vec::new(),
            arenas: Default::default(),
            cursor: None,
        }
    }

    fn set_menu(&mut self, _: &Host, menu: Menu) {
        match menu {
            Menu::None => self.close(),
            Menu::Main => self.open(Page::Main),
            Menu::InGame => self.open(Page::InGame),
        }
    }

    fn draw(&mut self, host: &Host, now: i32) {
        self.paint(&Canvas::new(host, self.ink), now);
    }

    fn is_fullscreen(&self) -> bool {
        !self.stack.is_empty() && !self.is_over_game()
    }

    fn draw_connect_screen(&mut self, host: &Host, overlay: bool) {
        // Over cgame's loading screen there is nothing to add.
        if !overlay {
            crate::connect::paint(host, &Canvas::new(host, self.ink));
        }
    }

    fn key(&mut self, _: &Host, key: Key, down: bool) {
        let Some(&open) = self.stack.last().filter(|_| down) else { return };
        let rows = self.rows(open.page);
        let (count, focused) = (rows.len().max(1), rows.get(open.focus).map(|row| row.action.clone()));
        match (key, focused) {
            (Key::UPARROW | Key::KP_UPARROW, _) => self.focus((open.focus + count - 1) % count, count),
            (Key::DOWNARROW | Key::KP_DOWNARROW | Key::TAB, _) => self.focus((open.focus + 1) % count, count),
            (Key::MWHEELUP, _) => self.scroll(-1, count),
            (Key::MWHEELDOWN, _) => self.scroll(1, count),
            (Key::PGUP, _) => self.focus(open.focus.saturating_sub(open.room()), count),
            (Key::PGDN, _) => self.focus(open.focus + open.room(), count),
            (Key::HOME, _) => self.focus(0, count),
            (Key::END, _) => self.focus(count, count),
            (Key::ESCAPE | Key::MOUSE2, _) => self.choose(Action::Back),
            (Key::LEFTARROW | Key::KP_LEFTARROW, Some(action)) => self.adjust(&action, -1),
            (Key::RIGHTARROW | Key::KP_RIGHTARROW, Some(action)) => self.adjust(&action, 1),
            (Key::ENTER | Key::KP_ENTER | Key::SPACE, Some(action)) => self.choose(action),
            (Key::MOUSE1, _) => self.click(&rows),
            _ => {}
        }
    }

    /// In the list of maps, a letter goes to the next one that begins with it.
    fn character(&mut self, _: &Host, character: u8) {
        let Some(&open) = self.stack.last().filter(|open| open.page == Page::Maps) else { return };
        let rows = self.rows(open.page);
        let mut onwards = (1..=rows.len()).map(|ahead| (open.focus + ahead) % rows.len());
        if let Some(index) =
            onwards.find(|&index| rows[index].label.first().is_some_and(|first| first.eq_ignore_ascii_case(&character)))
        {
            self.focus(index, rows.len());
        }
    }

    fn mouse(&mut self, host: &Host, dx: i32, dy: i32) {
        let Some(&open) = self.stack.last().filter(|_| (dx, dy) != (0, 0)) else { return };
        let canvas = Canvas::new(host, self.ink);
        let [x, y] = self.cursor.unwrap_or([canvas.width / 2.0, canvas.height / 2.0]);
        let moved =
            |position: f32, counts: i32, end: f32| (position + counts as f32 / canvas.scale).clamp(0.0, end - 1.0);
        self.cursor = Some([moved(x, dx, canvas.width), moved(y, dy, canvas.height)]);
        let count = self.rows(open.page).len();
        if let Some((index, _)) = self.row_under_cursor(count) {
            self.focus(index, count);
        }
    }
}

impl<M: Mod> Ui<M> {
    fn focus(&mut self, row: usize, count: usize) {
        let Some(open) = self.stack.last_mut() else { return };
        let before = open.focus;
        open.focus_on(row, count);
        if open.focus != before {
            self.play(MOVED);
        }
    }

    fn scroll(&mut self, direction: isize, count: usize) {
        let Some(open) = self.stack.last_mut() else { return };
        let rows = if count > open.room() { 3 * direction } else { direction };
        open.scroll = open.scroll.saturating_add_signed(rows).min(count.saturating_sub(open.room()));
        let row = open.focus.saturating_add_signed(rows);
        self.focus(row, count);
    }

    fn choose(&mut self, action: Action) {
        self.play(CHOSEN);
        self.activate(action);
    }

    /// A click on either end of a setting steps it; any other chooses the row.
    fn click(&mut self, rows: &[Row]) {
        let Some((index, from_right)) = self.row_under_cursor(rows.len()) else { return };
        let action = rows[index].action.clone();
        let arrow = if matches!(action, Action::Turn(_) | Action::PickRenderer) { VALUE_WIDTH / 2.0 } else { 20.0 };
        match from_right - INSET / 2.0 {
            _ if self.value_of(&action).is_none() => self.choose(action),
            place if place < arrow => self.adjust(&action, 1),
            place if (VALUE_WIDTH - arrow..VALUE_WIDTH + 12.0).contains(&place) => self.adjust(&action, -1),
            _ => self.choose(action),
        }
    }

    /// The row's index, and how far the cursor is from its right end.
    fn row_under_cursor(&self, count: usize) -> Option<(usize, f32)> {
        let (open, [x, y], canvas) = (self.stack.last()?, self.cursor?, Canvas::new(&self.host, self.ink));
        let layout = Layout::new(canvas.width, canvas.height);
        let (index, place) = open
            .in_sight(count)
            .map(|index| (index, layout.row(open, index)))
            .find(|(_, place)| place.contains(x, y))?;
        Some((index, place.x + place.width - x))
    }

    fn play(&self, name: &str) {
        if let Some(sound) = self.host.register_sound(name) {
            self.host.start_local_sound(sound, SoundChannel::LOCAL_SOUND);
        }
    }
}
