//! Exports the stock client game as a wasm module.
