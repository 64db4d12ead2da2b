//! The syscalls that every kind of module has.

mod files;
mod math;
mod system;

use std::cell::RefCell;
use std::rc::Rc;

use temblor_abi::syscall::{Extension, Syscall};
use temblor_abi::{Bounds, ModuleKind};
use temblor_vm::{Call, Fault, Guest};
use temblor_world::Placement;

use crate::Services;

/// One instance's share of the [`Services`]. Its open files close with it.
pub struct CommonSyscalls {
    services: Rc<Services>,
    kind: ModuleKind,
    files: RefCell<files::OpenFiles>,
}

impl CommonSyscalls {
    /// For a fresh instance, which has yet to offer its commands.
    pub fn new(services: Rc<Services>, kind: ModuleKind) -> Self {
        services.console().withdraw_commands(kind, |_| true);
        Self { services, kind, files: RefCell::default() }
    }

    /// Serves a syscall, with `own` for those that only this side of the engine has.
    #[inline]
    pub fn serve(
        &self,
        guest: &mut Guest<'_>,
        number: i32,
        own: impl FnOnce(&mut Guest<'_>, Syscall) -> Result<i32, Fault>,
    ) -> Result<i32, Fault> {
        let Some(syscall) = Syscall::from_number(self.kind, number) else { return Err(Fault::UnknownSyscall(number)) };
        let outcome = match syscall {
            Syscall::System(which) => self.system(which, guest),
            Syscall::Math(which) => math::serve(which, &mut guest.arguments()),
            Syscall::Extension(Extension::GetValue) => self.find_extension(&mut guest.arguments()),
            Syscall::Extension(Extension::DescribeCvar) => self.describe_cvar(&mut guest.arguments()),
            Syscall::Extension(Extension::DescribeCommand) => self.describe_command(&mut guest.arguments()),
            Syscall::File(which) => self.files.borrow_mut().serve(which, guest, &self.services),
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
