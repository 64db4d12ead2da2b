//! One screen: the game, the menus over it, and the console over both.

use temblor_abi::entry::{Cgame, Menu, Ui};
use temblor_abi::{ConnectionState, KeyCatcher};
use temblor_vm::VmError;

use crate::drop_down::draw_notices;
use crate::modules::Modules;
use crate::state::State;

impl Modules<'_, '_> {
    /// Draws a screen and leaves the frame open.
    pub(crate) fn draw_screen(&mut self) -> Result<(), VmError> {
        self.state().begin_screen();
        let (stage, now) = (self.state().link.stage(), self.shared.services.milliseconds());
        let server_time = self.state().link.connection().map_or(0, |connection| connection.clock.time());
        let hidden = self.ui(Ui::IsFullscreen, &[])? != 0;
        if !hidden && stage >= ConnectionState::LOADING {
            self.cgame(Cgame::DrawActiveFrame, &[server_time])?;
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
        let (services, catcher, now) = (&self.services, self.keyboard.catcher, self.services.milliseconds());
        let mut pen = self.font.pen(&mut self.scene, services.cvar(self.settings.console_scale).float());
        if self.drop_down.is_showing() {
            self.drop_down.draw(&mut pen, services);
        } else if self.link.stage() == ConnectionState::ACTIVE
            && !catcher.intersects(KeyCatcher::UI | KeyCatcher::CGAME)
        {
            let shown_for = (services.cvar(self.settings.notify_time).float() * 1000.0) as i32;
            let rows = draw_notices(&mut pen, &services.console().scrollback, now.wrapping_sub(shown_for));
            if catcher.contains(KeyCatcher::MESSAGE) {
                self.chat.draw(&mut pen, 0.5 + rows as f32, now);
            }
        }
    }
}
