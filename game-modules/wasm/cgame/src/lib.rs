//! Exports the stock client game as a wasm module.

temblor_module::export_cgame!(temblor_cgame::Cgame);
