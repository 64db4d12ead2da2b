//! The compiler and the watchdog, which all modules share.

use std::path::PathBuf;
use std::rc::Rc;

use wasmtime::{Config, Engine, Linker, WasmBacktraceDetails};

use crate::cache::Cache;
use crate::instance::{State, define_syscall};
use crate::limits::TICK;
use crate::{Fault, Instance, Limits, Syscalls, VmError};

/// Compiles modules and starts them.
pub struct Sandbox {
    linker: Linker<State>,
    cache: Cache,
    limits: Limits,
}

impl Sandbox {
    /// Compiled code is kept in `cache_folder` and run from there unchecked, so no module and no download may be able
    /// to write to that folder.
    pub fn new(limits: Limits, cache_folder: Option<PathBuf>) -> Result<Self, VmError> {
        let start = || {
            let mut config = Config::new();
            config.epoch_interruption(true).relaxed_simd_deterministic(true).wasm_memory64(false);
            config.wasm_backtrace_details(WasmBacktraceDetails::Enable);
            let engine = Engine::new(&config)?;
            start_watchdog(&engine)?;
            let mut linker = Linker::new(&engine);
            define_syscall(&mut linker)?;
            Ok(Self { linker, cache: Cache::new(engine, cache_folder), limits })
        };
        start().map_err(|error: wasmtime::Error| VmError::new("the wasm runtime", Fault::abort(error)))
    }

    /// Starts a module with fresh memory. `name` is its file, for messages.
    pub fn load(&self, name: &str, wasm: &[u8], syscalls: Rc<dyn Syscalls>) -> Result<Instance, VmError> {
        let refuse = |reason: String| Err(VmError::new(name, Fault::Invalid(reason)));
        if !wasm.starts_with(b"\0asm") {
            return refuse("it does not begin as wasm does".into());
        }
        if wasm.len() > self.limits.module_bytes {
            return refuse(format!("it is larger than the limit of {} MiB", self.limits.module_bytes >> 20));
        }
        let module = self.cache.compiled(wasm);
        let instance = module.and_then(|module| Instance::new(name, &module, &self.linker, self.limits, syscalls));
        instance.map_err(|error| VmError::from_wasmtime(name, error))
    }
}

/// The thread ends soon after the engine's last user does.
fn start_watchdog(engine: &Engine) -> std::io::Result<()> {
    let engine = engine.weak();
    let watch = move || {
        while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            std::thread::sleep(TICK);
        }
    };
    std::thread::Builder::new().name("watchdog".into()).spawn(watch).map(drop)
}
