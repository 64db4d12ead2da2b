//! The wasm sandbox that runs game modules.
