//! How much memory and time a module may take.

use std::time::Duration;

use wasmtime::ResourceLimiter;

use crate::Fault;

/// How often the watchdog looks at a running module.
pub(crate) const TICK: Duration = Duration::from_millis(100);

/// No level has this many assets, so a call that asks for more is going round in a loop.
const MAX_LOADS: usize = 20_000;
const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// What a module may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of wasm.
    pub module_bytes: usize,
    /// Bytes of linear memory.
    pub memory_bytes: usize,
    /// How long one call from the host may run.
    pub running: Duration,
    /// How long it may spend besides while the host loads assets for it.
    pub loading: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            module_bytes: 32 << 20,
            memory_bytes: 256 << 20,
            running: Duration::from_secs(3),
            loading: Duration::from_secs(60),
        }
    }
}

/// One instance's use of its limits.
///
/// Time is counted in ticks that find the module running, so a suspended process or one slow syscall costs one tick.
pub(crate) struct Meter {
    limits: Limits,
    running: Duration,
    loading: Duration,
    loaded_since_tick: bool,
    loads: usize,
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, running: Duration::ZERO, loading: Duration::ZERO, loaded_since_tick: false, loads: 0 }
    }

    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.limits);
    }

    pub(crate) fn note_loading(&mut self) {
        self.loads += 1;
        self.loaded_since_tick = self.loads <= MAX_LOADS;
    }

    pub(crate) fn tick(&mut self) -> Result<(), Fault> {
        let (spent, limit) = match std::mem::take(&mut self.loaded_since_tick) {
            true => (&mut self.loading, self.limits.loading),
            false => (&mut self.running, self.limits.running),
        };
        *spent += TICK;
        if *spent > limit { Err(Fault::Watchdog(limit)) } else { Ok(()) }
    }
}

impl ResourceLimiter for Meter {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        let limit = self.limits.memory_bytes;
        if desired > limit { Err(Fault::MemoryLimit(limit).into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ELEMENTS)
    }

    fn tables(&self) -> usize {
        4
    }

    fn memories(&self) -> usize {
        1
    }
}
