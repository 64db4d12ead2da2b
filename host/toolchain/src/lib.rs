//! Finds or fetches a Rust toolchain that builds wasm.
