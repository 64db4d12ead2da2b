//! Printing, cvars, commands and clocks.

use temblor_abi::limits::MAX_STRING;
use temblor_abi::syscall::System;
use temblor_abi::{ExecWhen, ModuleKind, VmCvar, entry};
use temblor_console::{Cvar, Cvars, Lane, Origin};
use temblor_text::write_terminated;
use temblor_vm::{Call, Enter, Fault, Guest};

use super::CommonSyscalls;
use crate::terminal::printable;

impl CommonSyscalls {
    pub(super) fn system(&self, which: System, guest: &mut Guest<'_>) -> Result<i32, Fault> {
        let (services, origin) = (&*self.services, Origin::Module(self.kind));
        let call = &mut guest.arguments();
        let read = |name: Vec<u8>| {
            self.note_reading(&name);
            services.console().cvars.get_for(origin, name).cloned().unwrap_or_default()
        };
        let set = |name: &[u8], value: Option<&[u8]>| match &mut services.console().cvars {
            cvars if cvars.is_fixed(name) => Ok(()),
            cvars => cvars.set_now(origin, name, value).map_err(Fault::abort),
        };
        match which {
            System::Print => services.console().print(call.string()?),
            System::Error => return Err(Fault::abort(printable(&call.string()?).trim_end())),
            System::Milliseconds => return Ok(services.milliseconds()),
            System::RealTime => {
                let (seconds, time) = services.real_time();
                call.optional_ptr()?.map_or(Ok(()), |to| call.memory.write(to, &time))?;
                return Ok(seconds as i32);
            }
            System::CvarRegister => {
                let (to, mirror) = (call.optional_ptr()?, self.register(call)?);
                to.map_or(Ok(()), |to| call.memory.write(to, &mirror))?;
            }
            System::CvarCreate => drop(self.register(call)?),
            System::CvarUpdate => update_mirror(call, &services.console().cvars, origin)?,
            System::CvarSet => set(&call.string()?, call.optional_string()?.as_deref())?,
            System::CvarSetValue => {
                let (name, value) = (call.string()?, call.word::<f32>()?);
                set(&name, Some(format!("{value:.*}", if value.fract() == 0.0 { 0 } else { 6 }).as_bytes()))?;
            }
            System::CvarReset => {
                let name = call.string()?;
                drop(services.console().cvars.reset(origin, &name));
            }
            System::CvarInteger => return Ok(read(call.string()?).int()),
            System::CvarValue => return Ok(read(call.string()?).float().to_bits().cast_signed()),
            System::CvarString => {
                let cvar = read(call.string()?);
                call.answer_text(cvar.text())?;
            }
            System::CvarInfoString => {
                let (info, _) = services.console().cvars.info_string(call.word()?, MAX_STRING);
                call.answer_text(info)?;
            }
            System::Argc => return Ok(services.current_command.borrow().words().len() as i32),
            System::Argv => {
                let index = call.int()?.try_into().unwrap_or(usize::MAX);
                call.answer_text(services.current_command.borrow().word(index))?;
            }
            System::Args => call.answer_text(services.current_command.borrow().joined_from(1))?,
            System::AppendText => services.console().append(Lane::Modules, origin, call.string()?),
            System::ExecuteText => match (call.checked("time to execute", ExecWhen::from_number)?, call.string()?) {
                (ExecWhen::Append, text) => services.console().append(Lane::Modules, origin, text),
                (ExecWhen::Insert, text) => services.console().insert(Lane::Modules, origin, text),
                (ExecWhen::Now, line) => self.execute_now(guest, &line)?,
            },
        }
        Ok(0)
    }

    fn note_reading(&self, cvar: &[u8]) {
        if self.kind == ModuleKind::Game && cvar.eq_ignore_ascii_case(b"bot_enable") {
            self.note_botlib();
        }
    }

    /// Takes a name, a default and flags. A protected cvar gives a mirror that stays empty.
    fn register(&self, call: &mut Call<'_>) -> Result<VmCvar, Fault> {
        let (name, default, flags) = (call.string()?, call.string()?, call.word()?);
        self.note_reading(&name);
        let cvars = &mut self.services.console().cvars;
        let id = cvars.register(self.kind, &name, &default, flags).map_err(Fault::abort)?;
        Ok(id.map(|id| mirror(id.handle(), &cvars[id])).unwrap_or_default())
    }

    /// The console's and the module's own commands run at once. Any other might unload the module, or belong to one
    /// that is suspended beneath it, so it goes to the front of the queue.
    fn execute_now(&self, guest: &mut Guest<'_>, line: &[u8]) -> Result<(), Fault> {
        let services = &*self.services;
        let Some(command) = services.console().run_now(Origin::Module(self.kind), line, services) else {
            return Ok(());
        };
        if !services.console().is_engine_command(command.args.name()) {
            services.set_current_command(command.args.clone());
            let entry = match self.kind {
                ModuleKind::Game => entry::Game::ConsoleCommand as i32,
                ModuleKind::Cgame => entry::Cgame::ConsoleCommand as i32,
                ModuleKind::Ui => entry::Ui::ConsoleCommand as i32,
            };
            if guest.call(entry, &[services.milliseconds()])? != 0 {
                return Ok(());
            }
        }
        services.console().put_back(Lane::Modules, command);
        Ok(())
    }
}

fn mirror(handle: i32, cvar: &Cvar) -> VmCvar {
    let mut mirror =
        VmCvar { handle, modification_count: cvar.changes(), float: cvar.float(), int: cvar.int(), ..<_>::default() };
    write_terminated(&mut mirror.string, cvar.text());
    mirror
}

/// The most frequent syscall of all, so it reads two words unless the cvar has changed.
fn update_mirror(call: &mut Call<'_>, cvars: &Cvars, origin: Origin) -> Result<(), Fault> {
    let at = call.address()?;
    let [handle, seen]: [i32; 2] = call.memory.read(at.field(0))?;
    // OpenArena's game updates mirrors that it never registered.
    if handle == 0 {
        return Ok(());
    }
    let cvar = cvars.by_handle(origin, handle).ok_or(Fault::OutOfRange { what: "cvar handle", value: handle })?;
    if cvar.changes() == seen { Ok(()) } else { call.memory.write(at.field(0), &mirror(handle, cvar)) }
}
