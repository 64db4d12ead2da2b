//! A running module, seen from outside a call and from inside a syscall.

use std::rc::Rc;

use wasmtime::{AsContextMut, Caller, Linker, Module, Store, TypedFunc, UpdateDeadline};

use crate::limits::Meter;
use crate::{Address, Call, Fault, Limits, Memory, VmError};

/// What a module's syscalls mean.
pub trait Syscalls {
    /// Serves one. It takes `&self` because it may call back into the module, and so into itself: borrow nothing
    /// across [`Enter::call`].
    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault>;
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
    meter: Meter,
    failed: bool,
}

/// A module with fresh memory of its own.
pub struct Instance(Store<State>);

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
        let syscalls = caller.data().syscalls.clone();
        Ok(syscalls.syscall(&mut Guest { caller, arguments: Address(arguments) }, number)?)
    };
    linker.func_wrap("env", "syscall", syscall).map(drop)
}

impl Instance {
    pub(crate) fn new(
        name: &str,
        module: &Module,
        linker: &Linker<State>,
        limits: Limits,
        syscalls: Rc<dyn Syscalls>,
    ) -> wasmtime::Result<Self> {
        let state = State { name: name.to_owned(), syscalls, exports: None, meter: Meter::new(limits), failed: false };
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
        Ok(Self(store))
    }

    /// Whether a call has failed, after which every call does.
    pub fn has_failed(&self) -> bool {
        self.0.data().failed
    }
}

impl Enter for Instance {
    fn call(&mut self, command: i32, arguments: &[i32]) -> Result<i32, VmError> {
        self.0.data_mut().meter.restart();
        self.0.set_epoch_deadline(1);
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
    let memory = store.as_context().data().exports.as_ref().map(|(memory, _)| *memory);
    Memory(memory.map(|memory| memory.data_mut(store.as_context_mut())).unwrap_or_default())
}

fn call_main(mut store: impl AsContextMut<Data = State>, command: i32, arguments: &[i32]) -> Result<i32, VmError> {
    let mut store = store.as_context_mut();
    // A trap leaves the module's own stack and heap in the middle of a change.
    let State { exports: Some((_, main)), failed: false, .. } = store.data() else {
        return Err(VmError::new(&store.data().name, Fault::abort("the module has already failed")));
    };
    let main = main.clone();
    let [a, b, c, d, e, f, g, h, i, j, k, l] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    main.call(&mut store, (command, a, b, c, d, e, f, g, h, i, j, k, l)).map_err(|error| {
        store.data_mut().failed = true;
        VmError::from_wasmtime(&store.data().name, error)
    })
}
