//! Exports the stock game as a wasm module.
