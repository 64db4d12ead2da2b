//! The syscalls of cgame and ui.

mod browser;
mod collision;
mod connection;
mod fonts;
mod keys;
mod render;
mod sound;

use std::cell::Cell;
use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{Collision, Extension, Film, Render, Sound, Syscall};
use temblor_services::CommonSyscalls;
use temblor_vm::{Fault, Guest, Syscalls};

use crate::modules::{Modules, Shared};

pub(crate) struct ClientSyscalls {
    common: CommonSyscalls,
    shared: Rc<Shared>,
    kind: ModuleKind,
    /// A module that asks for a screen while it is drawing one it asked for would never end.
    updating_screen: Cell<bool>,
}

impl ClientSyscalls {
    pub(crate) fn new(shared: Rc<Shared>, kind: ModuleKind) -> Self {
        Self {
            common: CommonSyscalls::new(shared.services.clone(), kind),
            shared,
            kind,
            updating_screen: Cell::new(false),
        }
    }

    fn serve(&self, guest: &mut Guest<'_>, syscall: Syscall) -> Result<i32, Fault> {
        if loads_assets(syscall) {
            guest.note_loading();
        }
        let state = || self.shared.state.borrow_mut();
        match syscall {
            Syscall::Render(Render::UpdateScreen) if !state().loads_quietly && !self.updating_screen.replace(true) => {
                Modules { shared: &self.shared, caller: Some((self.kind, guest)) }.draw_screen()?;
                // A renderer's failure comes again with the next whole frame, where it need not cost the level.
                drop(state().scene.end_frame(self.shared.services.milliseconds()));
                self.updating_screen.set(false);
                Ok(0)
            }
            Syscall::Render(Render::GetGlConfig) => {
                let state = &mut *state();
                state.window.told_once(self.kind, state.scene.size());
                state.render(Render::GetGlConfig, &mut guest.arguments())
            }
            Syscall::Extension(Extension::GetWindowSize) => {
                let state = &mut *state();
                state.window.follows(self.kind);
                guest.arguments().answer(&[state.scene.size().width, state.scene.size().height]).map(|()| 0)
            }
            Syscall::Extension(Extension::AnnounceView) => {
                guest.arguments().value().map(|view| state().scene.announce_view(&view)).map(|()| 0)
            }
            Syscall::Extension(Extension::GetFontMetrics) => fonts::metrics(&mut guest.arguments()),
            Syscall::Extension(Extension::DrawText) => fonts::draw(&mut state().scene, &mut guest.arguments()),
            Syscall::Film(which) => state().film(which, &mut guest.arguments()),
            Syscall::Desktop(which) => state().desktop(which, &mut guest.arguments()),
            Syscall::Render(which) => state().render(which, &mut guest.arguments()),
            Syscall::Sound(which) => state().sound(which, &mut guest.arguments()),
            Syscall::Collision(which) => state().collision(which, &mut guest.arguments()),
            Syscall::Connection(which) => state().connection(which, &mut guest.arguments()),
            Syscall::Servers(which) => state().servers(which, &mut guest.arguments()),
            Syscall::Keys(which) => keys::serve(which, &self.shared, self.kind, guest),
            other => Err(Fault::UnknownSyscall(other.number(self.kind).unwrap_or(-1))),
        }
    }
}

impl Syscalls for ClientSyscalls {
    fn kind(&self) -> &'static str {
        self.kind.name()
    }

    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault> {
        self.common.serve(guest, number, |guest, syscall| self.serve(guest, syscall))
    }
}

fn loads_assets(syscall: Syscall) -> bool {
    use Render::{LoadWorld, RegisterFont, RegisterModel, RegisterShader, RegisterShaderNoMip, RegisterSkin};
    matches!(
        syscall,
        Syscall::Render(LoadWorld | RegisterFont | RegisterModel | RegisterSkin | RegisterShader | RegisterShaderNoMip)
            | Syscall::Sound(Sound::Register)
            | Syscall::Film(Film::Play)
            | Syscall::Collision(Collision::LoadMap)
    )
}
