//! OpenGL's functions, with a count of what is asked of them.

use std::cell::Cell;
use std::ops::Deref;

use temblor_renderer::Tally;

pub(crate) struct Calls {
    context: glow::Context,
    tally: Cell<Tally>,
}

impl Calls {
    pub(crate) fn new(context: glow::Context) -> Self {
        Self { context, tally: Cell::default() }
    }

    pub(crate) fn count_bind(&self) {
        self.tally.update(|tally| Tally { binds: tally.binds + 1, ..tally });
    }

    pub(crate) fn count_draw(&self, triangles: u32) {
        let triangles = self.tally.get().triangles.saturating_add(triangles);
        self.tally.update(|tally| Tally { draws: tally.draws + 1, triangles, ..tally });
    }

    pub(crate) fn count_call(&self) {
        self.tally.update(|tally| Tally { calls: tally.calls + 1, ..tally });
    }

    /// What was counted since the last time.
    pub(crate) fn take_tally(&self) -> Tally {
        self.tally.take()
    }
}

/// Each call passes through here once, so none can be left out of the count.
impl Deref for Calls {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        self.count_call();
        &self.context
    }
}
