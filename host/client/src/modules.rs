//! Calling cgame and ui, from the outside or from within a syscall of either.

use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_abi::entry::{Cgame, Ui};
use temblor_services::Services;
use temblor_vm::{Enter, Guest, Instance, VmError};

use crate::state::State;

/// The client's state and its two modules.
pub(crate) struct Shared {
    pub(crate) services: Rc<Services>,
    pub(crate) state: RefCell<State>,
    /// Each is borrowed for as long as it runs.
    pub(crate) cgame: RefCell<Option<Instance>>,
    pub(crate) ui: RefCell<Option<Instance>>,
    /// Key events for a module that was suspended beneath the other.
    pub(crate) postponed: RefCell<VecDeque<(Entry, [i32; 2])>>,
}

/// A call into either module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Cgame(Cgame),
    Ui(Ui),
}

/// A way to reach both modules from wherever the thread is.
pub(crate) struct Modules<'a, 'guest> {
    pub(crate) shared: &'a Shared,
    /// The module whose syscall is in progress.
    pub(crate) caller: Option<(ModuleKind, &'a mut Guest<'guest>)>,
}

impl Shared {
    /// For when neither module is running.
    pub(crate) fn modules(&self) -> Modules<'_, '_> {
        Modules { shared: self, caller: None }
    }
}

impl<'a> Modules<'a, '_> {
    /// The state, for one statement.
    pub(crate) fn state(&self) -> RefMut<'a, State> {
        self.shared.state.borrow_mut()
    }

    /// A module that is absent or suspended answers 0.
    pub(crate) fn cgame(&mut self, entry: Cgame, arguments: &[i32]) -> Result<i32, VmError> {
        self.call(Entry::Cgame(entry), arguments).unwrap_or(Ok(0))
    }

    pub(crate) fn ui(&mut self, entry: Ui, arguments: &[i32]) -> Result<i32, VmError> {
        self.call(Entry::Ui(entry), arguments).unwrap_or(Ok(0))
    }

    /// Delivers input, now or else at the start of the next frame.
    pub(crate) fn deliver(&mut self, entry: Entry, arguments: [i32; 2]) -> Result<(), VmError> {
        let Some(outcome) = self.call(entry, &arguments) else {
            self.shared.postponed.borrow_mut().push_back((entry, arguments));
            return Ok(());
        };
        outcome.map(drop)
    }

    pub(crate) fn deliver_postponed(&mut self) -> Result<(), VmError> {
        self.shared.postponed.take().into_iter().try_for_each(|(entry, arguments)| self.deliver(entry, arguments))
    }

    /// `None` if the module is suspended beneath the other.
    fn call(&mut self, entry: Entry, arguments: &[i32]) -> Option<Result<i32, VmError>> {
        let (kind, slot, command) = match entry {
            Entry::Cgame(command) => (ModuleKind::Cgame, &self.shared.cgame, command as i32),
            Entry::Ui(command) => (ModuleKind::Ui, &self.shared.ui, command as i32),
        };
        if let Some((_, guest)) = self.caller.as_mut().filter(|(caller, _)| *caller == kind) {
            return Some(guest.call(command, arguments));
        }
        let mut instance = slot.try_borrow_mut().ok()?;
        Some(
            instance
                .as_mut()
                .filter(|instance| !instance.has_failed())
                .map_or(Ok(0), |instance| instance.call(command, arguments)),
        )
    }
}
