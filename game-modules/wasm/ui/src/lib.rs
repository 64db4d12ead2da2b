//! Exports the stock menus as a wasm module.
