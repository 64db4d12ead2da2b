//! One screen: the game, the menus over it, and the console over both.

use glam::Vec2;
use temblor_abi::entry::{Cgame, Menu, Ui};
use temblor_abi::{ConnectionState, KeyCatcher};
use temblor_text::color;
use temblor_vm::VmError;

use crate::demos::Start;
use crate::drop_down::draw_notices;
use crate::modules::Modules;
use crate::state::State;

/// The view of a screen that is not stereoscopic.
const CENTER_EYE: i32 = 0;

impl Modules<'_, '_> {
    /// Draws a screen and leaves the frame open.
    pub(crate) fn draw_screen(&mut self) -> Result<(), VmError> {
        self.state().begin_screen();
        if self.state().cinema.has_feature() {
            self.state().draw_feature();
            self.state().draw_console();
            return Ok(());
        }
        let (stage, now) = (self.state().link.stage(), self.shared.services.milliseconds());
        let server_time = self.state().link.connection().map_or(0, |connection| connection.time);
        let is_demo = self.state().link.is_demo();
        let hidden = self.ui(Ui::IsFullscreen, &[])? != 0;
        if !hidden && stage >= ConnectionState::LOADING {
            self.cgame(Cgame::DrawActiveFrame, &[server_time, CENTER_EYE, is_demo.into()])?;
        }
        match stage {
            _ if hidden => {}
            ConnectionState::ACTIVE => {}
            ConnectionState::DISCONNECTED => drop(self.ui(Ui::SetActiveMenu, &[Menu::Main as i32])?),
            _ => {
                self.ui(Ui::Refresh, &[now])?;
                self.ui(Ui::DrawConnectScreen, &[(stage >= ConnectionState::LOADING).into()])?;
            }
        }
        if self.catcher().contains(KeyCatcher::UI) {
            self.ui(Ui::Refresh, &[now])?;
        }
        self.state().draw_speeds();
        self.state().draw_console();
        Ok(())
    }
}

impl State {
    fn draw_console(&mut self) {
        let demo_lines = self.demo_lines();
        let (services, catcher, now) = (&self.services, self.keyboard.catcher, self.services.milliseconds());
        let mut pen = self.font.pen(&mut self.scene, services.cvar(self.settings.console_scale).float());
        if self.drop_down.is_showing() {
            self.drop_down.draw(&mut pen, services);
        } else if self.link.stage() == ConnectionState::ACTIVE
            && !catcher.intersects(KeyCatcher::UI | KeyCatcher::CGAME)
        {
            let shown_for = (services.cvar(self.settings.notify_time).float() * 1000.0) as i32;
            let rows = draw_notices(&mut pen, &services.console().scrollback, now.wrapping_sub(shown_for));
            let recorder = self.link.connection().and_then(|connection| connection.recorder.as_ref());
            let signs = [
                (services.cvar(services.cvars.pause_wanted).is_on(), "^3PAUSED"),
                (recorder.is_some_and(|recorder| recorder.start == Start::Asked), "^1REC"),
            ];
            if let Some((_, sign)) = signs.iter().find(|(is_so, _)| *is_so) {
                pen.write(Vec2::new((pen.grid.x * 0.7).round(), 0.5), color::glyphs(sign.as_bytes()), None);
            }
            for (row, line) in (0..2_u8).zip(demo_lines.iter().flatten()) {
                let place = Vec2::new(pen.grid.x - color::strip(line.as_bytes()).len() as f32, 1.5 * pen.grid.y) / 2.0;
                pen.write(place.round() + Vec2::Y * f32::from(row), color::glyphs(line.as_bytes()), None);
            }
            if catcher.contains(KeyCatcher::MESSAGE) {
                self.chat.draw(&mut pen, 0.5 + rows as f32, now);
            }
        }
    }
}
