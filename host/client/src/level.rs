//! Starting and ending the modules.

use std::rc::Rc;

use temblor_abi::entry::{Cgame, Menu, UI_API_VERSIONS, Ui};
use temblor_abi::{ConnectionState, KeyCatcher, ModuleKind};
use temblor_vm::{Enter, Fault, Instance, VmError};

use crate::font::Font;
use crate::state::{LevelData, State};
use crate::syscalls::ClientSyscalls;
use crate::{Client, ClientError};

impl Client {
    /// Follows a gamestate: both modules start afresh, and register their assets anew.
    pub(crate) fn load_level(&mut self) -> Result<(), ClientError> {
        self.state().check_map()?;
        self.end_cgame()?;
        self.end_ui()?;
        let mut state = self.shared.state.borrow_mut();
        state.apply_system_info();
        state.forget_assets();
        state.keyboard.catcher = KeyCatcher::empty();
        state.services.set_cvar(state.settings.error_message, "");
        drop(state);
        self.start_cgame(None)
    }

    /// Starts cgame or the menus from their file as it is now. One that does not load leaves the old one running.
    pub fn reload_module(&mut self, kind: ModuleKind) -> Result<(), ClientError> {
        if kind == ModuleKind::Cgame && self.shared.cgame.borrow().is_none() {
            return Ok(());
        }
        let successor = self.shared.services.load_module(kind, self.syscalls(kind))?;
        if kind == ModuleKind::Cgame {
            self.end_cgame()?;
            self.quietly(|client| client.start_cgame(Some(successor)))?;
        } else {
            self.shared.services.set_cvar(self.shared.services.cvars.pause_wanted, "0");
            self.end_game()?;
            self.start_ui(successor)?;
        }
        self.shared.services.print_line(format!("Reloaded {}", kind.name()));
        Ok(())
    }

    /// Takes materials, pictures, models and sounds from their files as they are now.
    pub fn reload_assets(&mut self) -> Result<(), ClientError> {
        self.shared.services.look_for_new_paks();
        if self.shared.cgame.borrow().is_some() {
            self.quietly(Self::restart_modules)?;
        } else {
            self.end_ui()?;
            self.begin_game();
        }
        self.shared.services.print_line("Reloaded the assets");
        Ok(())
    }

    /// Starts cgame afresh in the level that is loaded, and leaves the last picture up meanwhile.
    pub(crate) fn start_cgame_quietly(&mut self) -> Result<(), ClientError> {
        self.quietly(|client| client.start_cgame(None))
    }

    fn quietly(&mut self, start: impl FnOnce(&mut Self) -> Result<(), ClientError>) -> Result<(), ClientError> {
        self.state().loads_quietly = true;
        let started = start(self);
        self.state().loads_quietly = false;
        started
    }

    fn start_cgame(&mut self, loaded: Option<Instance>) -> Result<(), ClientError> {
        let mut state = self.state();
        let Some(connection) = state.link.connection_mut() else { return Ok(()) };
        connection.stage = ConnectionState::LOADING;
        let slot = connection.inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.client.number());
        let joined = [connection.last_message, connection.executed, slot];
        drop(state);

        self.ensure_ui()?;
        let cgame = loaded.map_or_else(
            || self.shared.services.load_module(ModuleKind::Cgame, self.syscalls(ModuleKind::Cgame)),
            Ok,
        )?;
        self.shared.cgame.replace(Some(cgame));
        self.shared.modules().cgame(Cgame::Init, &joined)?;
        self.state().finish_loading()?;
        self.shared.services.console().scrollback.dismiss_notices();
        Ok(())
    }

    /// Ends the menus, before another game's files take over. The next frame starts that game's.
    pub fn end_game(&mut self) -> Result<(), ClientError> {
        self.ui_failures = 0;
        Ok(self.end_ui()?)
    }

    /// Takes all assets from the search path as it is now.
    pub fn begin_game(&mut self) {
        self.state().forget_assets();
    }

    /// Starts the menus unless they are running. One that fails in its `Init` is counted by [`Client::fail`].
    pub(crate) fn ensure_ui(&mut self) -> Result<(), ClientError> {
        if self.shared.ui.borrow().is_some() {
            return Ok(());
        }
        let started = self.load_ui().and_then(|ui| ui.map_or(Ok(()), |ui| self.start_ui(ui)));
        started.inspect_err(|_| self.ui_failures += u8::from(self.shared.ui.borrow().is_none()))
    }

    /// The game's own menus, or the stock ones once those have failed.
    fn load_ui(&self) -> Result<Option<Instance>, ClientError> {
        let (services, syscalls) = (&self.shared.services, self.syscalls(ModuleKind::Ui));
        Ok(match self.ui_failures {
            0 => Some(services.load_module(ModuleKind::Ui, syscalls)?),
            1 => Some(services.load_stock_module(ModuleKind::Ui, syscalls)?),
            _ => None,
        })
    }

    fn start_ui(&self, mut ui: Instance) -> Result<(), ClientError> {
        let version = ui.call(Ui::GetApiVersion as i32, &[])?;
        if !UI_API_VERSIONS.contains(&version) {
            return Err(ui.blame(Fault::OutOfRange { what: "version of the menus' API", value: version }).into());
        }
        self.shared.services.console().withdraw_commands(ModuleKind::Ui, |_| true);
        self.shared.ui.replace(Some(ui));
        let loading = self.stage() != ConnectionState::DISCONNECTED;
        self.shared.modules().ui(Ui::Init, &[loading.into()])?;
        Ok(())
    }

    /// Starts both modules afresh, in the middle of a match if there is one.
    pub(crate) fn restart_modules(&mut self) -> Result<(), ClientError> {
        // The menu that paused the match is gone.
        self.shared.services.set_cvar(self.shared.services.cvars.pause_wanted, "0");
        if self.shared.cgame.borrow().is_some() { self.load_level() } else { Ok(self.end_ui()?) }
    }

    pub(crate) fn end_cgame(&mut self) -> Result<(), VmError> {
        let mut modules = self.shared.modules();
        let outcome = modules.set_catcher(modules.catcher() & (KeyCatcher::CONSOLE | KeyCatcher::UI));
        let outcome = outcome.and_then(|()| modules.cgame(Cgame::Shutdown, &[]));
        self.shared.cgame.take();
        modules.state().window.forget(ModuleKind::Cgame);
        self.shared.services.console().withdraw_commands(ModuleKind::Cgame, |_| true);
        let state = &mut *modules.state();
        (state.level, state.input.mouse_scale) = (LevelData::default(), 1.0);
        state.audio.stop_all();
        outcome.map(drop)
    }

    pub(crate) fn end_ui(&mut self) -> Result<(), VmError> {
        let mut modules = self.shared.modules();
        let outcome =
            modules.set_catcher(modules.catcher() - KeyCatcher::UI).and_then(|()| modules.ui(Ui::Shutdown, &[]));
        self.shared.ui.take();
        modules.state().window.forget(ModuleKind::Ui);
        self.shared.postponed.take();
        outcome.map(drop)
    }

    pub(crate) fn close_menus(&mut self) -> Result<(), VmError> {
        self.shared.modules().ui(Ui::SetActiveMenu, &[Menu::None as i32]).map(drop)
    }

    fn syscalls(&self, kind: ModuleKind) -> Rc<ClientSyscalls> {
        Rc::new(ClientSyscalls::new(self.shared.clone(), kind))
    }
}

impl State {
    fn forget_assets(&mut self) {
        self.cinema = <_>::default();
        self.scene.begin_level(self.services.files());
        self.audio.begin_level(self.services.files());
        self.font = Font::register(&mut self.scene);
    }
}
