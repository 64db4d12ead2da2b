//! Where the time in modules and their syscalls goes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Shared by all of a sandbox's instances. While it is off it costs a branch for each call.
#[derive(Default)]
pub struct Profile {
    started: Cell<Option<Instant>>,
    /// By the module and the syscall.
    rows: RefCell<BTreeMap<(&'static str, Option<i32>), Cost>>,
    /// The time of the calls that have ended within the one that is running.
    inner: Cell<Duration>,
}

/// What one module's own code, or one of its syscalls, has taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// How often it ran.
    pub calls: u64,
    /// Without the calls that it made in turn.
    pub time: Duration,
}

/// A call that is being timed.
pub(crate) struct Lap(Instant, Duration);

impl Profile {
    /// Begins afresh.
    pub fn start(&self) {
        self.started.set(Some(Instant::now()));
        self.rows.take();
    }

    /// Ends it, and gives its length and the cost of each module and syscall; nothing if it was off.
    #[expect(clippy::type_complexity, reason = "it is taken apart at once")]
    pub fn stop(&self) -> Option<(Duration, BTreeMap<(&'static str, Option<i32>), Cost>)> {
        Some((self.started.take()?.elapsed(), self.rows.take()))
    }

    #[inline]
    pub(crate) fn enter(&self) -> Option<Lap> {
        self.started.get().map(|_| Lap(Instant::now(), self.inner.take()))
    }

    pub(crate) fn leave(&self, Lap(began, outer): Lap, module: &'static str, syscall: Option<i32>) {
        let (took, mut rows) = (began.elapsed(), self.rows.borrow_mut());
        let cost = rows.entry((module, syscall)).or_default();
        *cost = Cost { calls: cost.calls + 1, time: cost.time + took.saturating_sub(self.inner.replace(outer + took)) };
    }
}
