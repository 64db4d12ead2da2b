//! Keeping the modules' idea of the window true.
//!
//! Quake III's modules ask for its size once, so they are started afresh when it changes. Those that ask through the
//! extension syscall follow it by themselves.

use std::collections::HashMap;
use std::time::Duration;

use temblor_abi::ModuleKind;
use temblor_scene::Size;

use crate::{Client, ClientError};

/// How long a size must last before a restart, so that dragging a corner costs one and not hundreds.
const SETTLING: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct WindowKnowledge {
    modules: HashMap<ModuleKind, Knows>,
    resized_at: Duration,
}

enum Knows {
    Only(Size),
    HowToAsk,
}

impl WindowKnowledge {
    pub(crate) fn told_once(&mut self, module: ModuleKind, size: Size) {
        self.modules.entry(module).or_insert(Knows::Only(size));
    }

    pub(crate) fn follows(&mut self, module: ModuleKind) {
        self.modules.insert(module, Knows::HowToAsk);
    }

    pub(crate) fn forget(&mut self, module: ModuleKind) {
        self.modules.remove(&module);
    }
}

impl Client {
    /// The window has this size from now on.
    pub fn resize(&self, size: Size) {
        let mut state = self.state();
        state.window.resized_at = self.shared.services.now();
        state.scene.resize(size);
    }

    pub(crate) fn catch_up_with_window(&mut self) -> Result<(), ClientError> {
        let state = self.state();
        let misled = state
            .window
            .modules
            .values()
            .any(|knows| matches!(knows, Knows::Only(size) if *size != state.scene.size()));
        let settled = self.shared.services.now() >= state.window.resized_at + SETTLING;
        drop(state);
        if misled && settled { self.restart_modules() } else { Ok(()) }
    }
}
