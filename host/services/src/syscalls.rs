//! The syscalls that every kind of module has.

mod files;
mod math;
mod scripts;
mod system;

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::rc::Rc;

use temblor_abi::syscall::{Extension, Syscall};
use temblor_abi::{Bounds, ModuleKind};
use temblor_vm::{Call, Fault, Guest};
use temblor_world::Placement;

use crate::Services;

/// The game's syscalls for botlib, which the host lacks; and those of them for which −1, not 0, means nothing.
const BOTLIB: [RangeInclusive<i32>; 4] = [200..=211, 300..=318, 400..=423, 500..=577];
const BOTLIB_LOOK_UPS: [i32; 2] = [209, 539];

/// One instance's share of the [`Services`]. Its open files close with it.
pub struct CommonSyscalls {
    services: Rc<Services>,
    kind: ModuleKind,
    files: RefCell<files::OpenFiles>,
    scripts: RefCell<scripts::OpenScripts>,
    wants_botlib: Cell<bool>,
}

impl CommonSyscalls {
    /// For a fresh instance.
    pub fn new(services: Rc<Services>, kind: ModuleKind) -> Self {
        Self { services, kind, files: RefCell::default(), scripts: RefCell::default(), wants_botlib: Cell::default() }
    }

    /// Whether the module has shown that its bots are botlib's.
    pub fn wants_botlib(&self) -> bool {
        self.wants_botlib.get()
    }

    fn note_botlib(&self) {
        self.wants_botlib.set(true);
        if !self.services.has_told_of_botlib.replace(true) {
            self.services.print_line(
                "^3This mod's bots need botlib, which Temblor does not have. It runs with bot_enable 0, and no bots.",
            );
        }
    }

    #[cold]
    fn serve_unknown(&self, number: i32) -> Result<i32, Fault> {
        if self.kind != ModuleKind::Game || !BOTLIB.iter().any(|range| range.contains(&number)) {
            return Err(Fault::UnknownSyscall(number));
        }
        self.note_botlib();
        Ok(-i32::from(BOTLIB_LOOK_UPS.contains(&number)))
    }

    /// Serves a syscall, with `own` for those that only this side of the engine has.
    #[inline]
    pub fn serve(
        &self,
        guest: &mut Guest<'_>,
        number: i32,
        own: impl FnOnce(&mut Guest<'_>, Syscall) -> Result<i32, Fault>,
    ) -> Result<i32, Fault> {
        let Some(syscall) = Syscall::from_number(self.kind, number) else { return self.serve_unknown(number) };
        let outcome = match syscall {
            Syscall::System(which) => self.system(which, guest),
            Syscall::Math(which) => math::serve(which, &mut guest.arguments()),
            Syscall::Extension(Extension::GetValue) => self.find_extension(&mut guest.arguments()),
            Syscall::Extension(Extension::DescribeCvar) => self.describe_cvar(&mut guest.arguments()),
            Syscall::Extension(Extension::DescribeCommand) => self.describe_command(&mut guest.arguments()),
            Syscall::File(which) => self.files.borrow_mut().serve(which, guest, &self.services),
            Syscall::Script(which) => self.scripts.borrow_mut().serve(which, guest, &self.services),
            _ => own(guest, syscall),
        };
        outcome.map_err(|fault| match fault {
            Fault::Abort(_) | Fault::Nested(_) => fault,
            cause => Fault::InSyscall { call: format!("{syscall:?}"), cause: Box::new(cause) },
        })
    }

    fn describe_cvar(&self, call: &mut Call<'_>) -> Result<i32, Fault> {
        let (name, help) = (call.string()?, call.string()?);
        self.services.console().cvars.describe(self.kind, &name, &help);
        Ok(0)
    }

    fn describe_command(&self, call: &mut Call<'_>) -> Result<i32, Fault> {
        let (name, arguments, help) = (call.string()?, call.string()?, call.string()?);
        self.services.console().describe_command(self.kind, &name, &arguments, &help);
        Ok(0)
    }

    fn find_extension(&self, call: &mut Call<'_>) -> Result<i32, Fault> {
        let (buffer, key) = (call.buffer()?, call.string()?);
        let named = |syscall: &&Syscall| matches!(syscall, Syscall::Extension(which) if key.eq_ignore_ascii_case(which.key().as_bytes()));
        let number = Syscall::ALL.iter().find(named).and_then(|syscall| syscall.number(self.kind));
        number.map_or(Ok(0), |number| call.fill(buffer, number.to_string().as_bytes()).map(|()| 1))
    }
}

/// Two arguments: the corners of a box, each zero if it is absent.
#[inline]
pub fn read_box(call: &mut Call<'_>) -> Result<Bounds, Fault> {
    Ok(Bounds::new(call.optional_value()?.unwrap_or_default(), call.optional_value()?.unwrap_or_default()))
}

/// Two arguments: an origin and angles.
pub fn read_placement(call: &mut Call<'_>) -> Result<Placement, Fault> {
    Ok(Placement { origin: call.value()?, angles: call.value()? })
}
