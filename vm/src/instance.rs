//! A running module, seen from outside a call and from inside a syscall.

use std::rc::Rc;

use wasmtime::{AsContextMut, Caller, Linker, Module, Store, StoreContextMut, TypedFunc, UpdateDeadline};

use crate::limits::Meter;
use crate::{Address, Call, Fault, Limits, Memory, Profile, VmError};

/// What a module's syscalls mean.
pub trait Syscalls {
    /// Serves one. It takes `&self` because it may call back into the module, and so into itself: borrow nothing
    /// across [`Enter::call`].
    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault>;

    /// What the module is called in a [`Profile`].
    fn kind(&self) -> &'static str;
}

/// A way into a module: an [`Instance`] at rest, or the [`Guest`] that is making a syscall.
pub trait Enter {
    /// Calls `vmMain` with up to 12 arguments.
    fn call(&mut self, command: i32, arguments: &[i32]) -> Result<i32, VmError>;

    /// The module's memory.
    fn memory(&mut self) -> Memory<'_>;

    /// An error in the module's name, for a fault that the host finds in its memory.
    fn blame(&self, fault: Fault) -> VmError;
}

type VmMain = TypedFunc<(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32), i32>;

pub(crate) struct State {
    name: String,
    syscalls: Rc<dyn Syscalls>,
    /// Absent while a start function runs, which therefore can do nothing.
    exports: Option<(wasmtime::Memory, Rc<VmMain>)>,
    mask: u32,
    meter: Meter,
    profile: Rc<Profile>,
    failed: bool,
}

impl State {
    pub(crate) fn new(name: &str, syscalls: Rc<dyn Syscalls>, mask: u32, limits: Limits, profile: Rc<Profile>) -> Self {
        Self { name: name.into(), syscalls, exports: None, mask, meter: Meter::new(limits), profile, failed: false }
    }
}

/// A module with fresh memory of its own.
pub struct Instance(Store<State>, wasmtime::Instance);

/// A module that is waiting for its syscall to return.
pub struct Guest<'a> {
    caller: Caller<'a, State>,
    arguments: Address,
}

pub(crate) fn define_syscall(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let syscall = |caller: Caller<'_, State>, number: i32, arguments: u32| -> wasmtime::Result<i32> {
        if caller.data().exports.is_none() {
            return Err(Fault::Invalid("it makes a syscall from its start function".into()).into());
        }
        let State { syscalls, profile, .. } = caller.data();
        let (syscalls, lap) = (syscalls.clone(), profile.enter());
        let mut guest = Guest { caller, arguments: Address(arguments) };
        let outcome = syscalls.syscall(&mut guest, number);
        if let Some(lap) = lap {
            guest.caller.data().profile.leave(lap, syscalls.kind(), Some(number));
        }
        Ok(outcome?)
    };
    linker.func_wrap("env", "syscall", syscall).map(drop)
}

impl Instance {
    pub(crate) fn new(state: State, module: &Module, linker: &Linker<State>) -> wasmtime::Result<Self> {
        let mut store = Store::new(module.engine(), state);
        store.limiter(|state| &mut state.meter);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|mut store| {
            store.data_mut().meter.tick()?;
            Ok(UpdateDeadline::Continue(1))
        });
        let instance = linker.instantiate(&mut store, module)?;
        let lacks = |what: &str| Fault::Invalid(format!("it does not export {what}"));
        let memory = instance.get_memory(&mut store, "memory").ok_or_else(|| lacks("`memory`"))?;
        let main =
            instance.get_typed_func(&mut store, "vmMain").map_err(|_| lacks("a `vmMain` of 13 i32 arguments"))?;
        store.data_mut().exports = Some((memory, Rc::new(main)));
        Ok(Self(store, instance))
    }

    /// What the module wants its successor to have, if it exports `vmSave` and has something to give.
    pub fn save(&mut self) -> Result<Option<Vec<u8>>, VmError> {
        let Some(at) = self.call_export("vmSave", 0)?.and_then(Address::from_word) else { return Ok(None) };
        let memory = self.memory();
        let read = memory
            .read(at.field(0))
            .and_then(|[at, length]: [u32; 2]| Ok(memory.bytes(Address(at), length as usize)?.to_vec()));
        read.map(Some).map_err(|fault| self.blame(fault))
    }

    /// Offers a fresh instance what another saved, in place of its first call, and says whether it took that up.
    pub fn restore(&mut self, saved: &[u8]) -> Result<bool, VmError> {
        let Some(at) = self.call_export("vmRoom", saved.len() as i32)?.and_then(Address::from_word) else {
            return Ok(false);
        };
        self.memory().write_all(at.field(0), saved).map_err(|fault| self.blame(fault))?;
        Ok(self.call_export("vmRestore", 0)?.is_some_and(|answer| answer != 0))
    }

    /// Each of the optional exports takes an `i32` and gives one.
    fn call_export(&mut self, name: &str, argument: i32) -> Result<Option<i32>, VmError> {
        let Ok(export) = self.1.get_typed_func::<i32, i32>(&mut self.0, name) else { return Ok(None) };
        self.wind_watchdog();
        enter(&mut self.0, |store, _| export.call(store, argument)).map(Some)
    }

    fn wind_watchdog(&mut self) {
        self.0.data_mut().meter.restart();
        self.0.set_epoch_deadline(1);
    }

    /// Whether a call has failed, after which every call does.
    pub fn has_failed(&self) -> bool {
        self.0.data().failed
    }
}

impl Enter for Instance {
    fn call(&mut self, command: i32, arguments: &[i32]) -> Result<i32, VmError> {
        self.wind_watchdog();
        call_main(&mut self.0, command, arguments)
    }

    fn memory(&mut self) -> Memory<'_> {
        memory(&mut self.0)
    }

    fn blame(&self, fault: Fault) -> VmError {
        VmError::new(&self.0.data().name, fault)
    }
}

impl Guest<'_> {
    /// The syscall's arguments, from the first.
    #[inline]
    pub fn arguments(&mut self) -> Call<'_> {
        Call { next: self.arguments.field(0), memory: self.memory() }
    }

    /// Says that this syscall loads assets, whose time counts against [`Limits::loading`].
    pub fn note_loading(&mut self) {
        self.caller.data_mut().meter.note_loading();
    }
}

impl Enter for Guest<'_> {
    fn call(&mut self, command: i32, arguments: &[i32]) -> Result<i32, VmError> {
        call_main(&mut self.caller, command, arguments)
    }

    fn memory(&mut self) -> Memory<'_> {
        memory(&mut self.caller)
    }

    fn blame(&self, fault: Fault) -> VmError {
        VmError::new(&self.caller.data().name, fault)
    }
}

fn memory(store: &mut impl AsContextMut<Data = State>) -> Memory<'_> {
    let State { exports, mask, .. } = store.as_context().data();
    let (memory, mask) = (exports.as_ref().map(|(memory, _)| *memory), *mask);
    Memory(memory.map(|memory| memory.data_mut(store.as_context_mut())).unwrap_or_default(), mask)
}

fn call_main(store: impl AsContextMut<Data = State>, command: i32, arguments: &[i32]) -> Result<i32, VmError> {
    let [a, b, c, d, e, f, g, h, i, j, k, l] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    enter(store, |store, main| main.call(store, (command, a, b, c, d, e, f, g, h, i, j, k, l)))
}

fn enter(
    mut store: impl AsContextMut<Data = State>,
    call: impl FnOnce(&mut StoreContextMut<'_, State>, &VmMain) -> wasmtime::Result<i32>,
) -> Result<i32, VmError> {
    let mut store = store.as_context_mut();
    // A trap leaves the module's own stack and heap in the middle of a change.
    let State { exports: Some((_, main)), failed: false, profile, .. } = store.data() else {
        return Err(VmError::new(&store.data().name, Fault::abort("the module has already failed")));
    };
    let (main, lap) = (main.clone(), profile.enter());
    let (outcome, state) = (call(&mut store, &main), store.data_mut());
    lap.into_iter().for_each(|lap| state.profile.leave(lap, state.syscalls.kind(), None));
    state.failed |= outcome.is_err();
    outcome.map_err(|error| VmError::from_wasmtime(&state.name, error))
}
