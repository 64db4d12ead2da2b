//! A limit on the memory of things that any thread makes and drops.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone)]
pub(super) struct Allowance {
    limit: u64,
    taken: Arc<AtomicU64>,
}

/// So many bytes of it, which go back when this is dropped.
pub(super) struct Share(u64, Arc<AtomicU64>);

impl Allowance {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, taken: Arc::default() }
    }

    /// Ask before making a thing, whose size is known only afterwards. The one that crosses the limit is the last.
    pub(super) fn is_spent(&self) -> bool {
        self.taken.load(Ordering::Relaxed) >= self.limit
    }

    pub(super) fn take(&self, bytes: usize) -> Share {
        self.taken.fetch_add(bytes as u64, Ordering::Relaxed);
        Share(bytes as u64, self.taken.clone())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.1.fetch_sub(self.0, Ordering::Relaxed);
    }
}
