//! The engine's calls into the menus.

use temblor_module::abi::Key;
use temblor_module::abi::entry::Menu;
use temblor_module::text::command::Args;
use temblor_module::text::text;
use temblor_module::ui::Host;

use crate::catalog::Catalog;
use crate::paint::Media;
use crate::{Action, Context, Mod, Ui, pages};

impl<M: Mod> temblor_module::ui::Ui for Ui<M> {
    fn init(host: &Host) -> Self {
        pages::cvars::register(host);
        host.describe_command("menu", "PAGE", "Opens a page of the menus, such as controls or video.");
        Self {
            extension: M::default(),
            context: Context { host: *host, catalog: Catalog::new(host) },
            media: Media::load(host),
            stack: Vec::new(),
            input: <_>::default(),
        }
    }

    fn set_menu(&mut self, _: &Host, menu: Menu) {
        match menu {
            Menu::None => self.close(),
            Menu::Main => self.start_at(pages::MAIN),
            Menu::InGame => self.start_at(pages::IN_GAME),
        }
    }

    fn draw(&mut self, host: &Host, now: i32) {
        // An error waits until no game is running, and stays until it has been read.
        let is_shown = self.stack.iter().any(|open| open.is(pages::ERROR));
        if !is_shown && self.is_fullscreen() && !host.cvar(pages::ERROR_CVAR).is_empty() {
            self.perform(&Action::Open(pages::ERROR));
        }
        if let Some(view) = self.view() {
            self.paint(&view, now);
        }
    }

    fn is_fullscreen(&self) -> bool {
        !self.stack.is_empty() && !self.context.is_in_game()
    }

    fn draw_connect_screen(&mut self, host: &Host, overlay: bool) {
        // Over cgame's loading screen there is nothing to add.
        if !overlay {
            self.paint_connection(host.milliseconds());
        }
    }

    fn key(&mut self, _: &Host, key: Key, down: bool) {
        if down { self.press(key) } else { self.release(key) }
    }

    fn character(&mut self, host: &Host, character: u8) {
        const CONTROL_V: u8 = 22;
        let typed = if character == CONTROL_V { host.clipboard() } else { [character].into() };
        typed.iter().for_each(|&character| self.type_character(character));
    }

    fn mouse(&mut self, _: &Host, dx: i32, dy: i32) {
        self.move_cursor([dx, dy]);
    }

    fn console_command(&mut self, host: &Host, command: &Args) -> bool {
        if !command.is("menu") {
            return false;
        }
        let (wanted, is_in_game) = (command.joined_from(1), self.context.is_in_game());
        let mut offered = [pages::ANYWHERE, if is_in_game { pages::DURING_PLAY } else { &[] }].concat();
        offered.extend(self.extension.pages());
        if let Some(&id) = offered.iter().find(|id| wanted.eq_ignore_ascii_case(id.name.as_bytes())) {
            self.start_at(if is_in_game { pages::IN_GAME } else { pages::MAIN });
            self.perform(&Action::Open(id));
        } else {
            let names: Vec<String> = offered.iter().map(|id| id.name.to_lowercase()).collect();
            host.print(text!("menu PAGE opens one of these: ", names.join(", "), "\n"));
        }
        true
    }
}
