//! The compiler and the watchdog, which all modules share.

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;
use std::thread::JoinHandle;

use wasmtime::{Config, Engine, Linker, Module, ProfilingStrategy, WasmBacktraceDetails};

use crate::cache::Cache;
use crate::instance::{State, define_syscall};
use crate::limits::TICK;
use crate::{Fault, Instance, Limits, Profile, Syscalls, VmError, qvm};

/// Compiles modules and starts them.
pub struct Sandbox {
    /// Where its modules' time goes.
    pub profile: Rc<Profile>,
    linker: Linker<State>,
    cache: Cache,
    limits: Limits,
}

/// A module that is being compiled on another thread.
pub struct Compilation(JoinHandle<Option<(crate::cache::Digest, Module)>>);

impl Compilation {
    /// Whether [`Sandbox::finish`] would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

impl Sandbox {
    /// Compiled code is kept in `cache_folder` and run from there unchecked, so no module and no download may be able
    /// to write to that folder.
    pub fn new(limits: Limits, cache_folder: Option<PathBuf>) -> Result<Self, VmError> {
        let start = || {
            let mut config = Config::new();
            config.epoch_interruption(true).relaxed_simd_deterministic(true).wasm_memory64(false);
            config.wasm_backtrace_details(WasmBacktraceDetails::Enable);
            if std::env::var_os("TEMBLOR_PERF_MAP").is_some() {
                config.profiler(ProfilingStrategy::PerfMap);
            }
            let engine = Engine::new(&config)?;
            start_watchdog(&engine)?;
            let mut linker = Linker::new(&engine);
            define_syscall(&mut linker)?;
            Ok(Self { profile: Rc::default(), linker, cache: Cache::new(engine, cache_folder), limits })
        };
        start().map_err(|error: wasmtime::Error| VmError::new("the wasm runtime", Fault::abort(error)))
    }

    /// Starts a module with fresh memory. `name` is its file, for messages.
    pub fn load(&self, name: &str, code: &[u8], syscalls: Rc<dyn Syscalls>) -> Result<Instance, VmError> {
        let (wasm, mask) = as_wasm(code, self.limits).map_err(|fault| VmError::new(name, fault))?;
        let state = State::new(name, syscalls, mask, self.limits, self.profile.clone());
        let instance = self.cache.compiled(&wasm).and_then(|module| Instance::new(state, &module, &self.linker));
        instance.map_err(|error| VmError::from_wasmtime(name, error))
    }

    /// Starts to compile a module while the game goes on. What is wrong with it is said when it is loaded.
    pub fn compile_ahead(&self, code: Vec<u8>) -> Compilation {
        let (store, limits) = (self.cache.store.clone(), self.limits);
        Compilation(std::thread::spawn(move || {
            let (wasm, _) = as_wasm(&code, limits).ok()?;
            let key = store.key(&wasm);
            Some((key, store.load_or_compile(&key, &wasm).ok()?))
        }))
    }

    /// Keeps the result, so that loading that module is quick.
    pub fn finish(&self, compilation: Compilation) {
        compilation.0.join().into_iter().flatten().for_each(|(key, module)| self.cache.remember(key, module));
    }
}

/// A module's wasm, and the mask for the addresses that it gives the host.
fn as_wasm(code: &[u8], limits: Limits) -> Result<(Cow<'_, [u8]>, u32), Fault> {
    if code.len() > limits.module_bytes {
        Err(Fault::Invalid(format!("it is larger than the limit of {} MiB", limits.module_bytes >> 20)))
    } else if qvm::is_bytecode(code) {
        let qvm::Translation { wasm, mask } = qvm::translate(code, limits.memory_bytes).map_err(Fault::Invalid)?;
        Ok((wasm.into(), mask))
    } else if code.starts_with(b"\0asm") {
        Ok((code.into(), u32::MAX))
    } else {
        Err(Fault::Invalid("it does not begin as wasm or QVM bytecode does".into()))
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
