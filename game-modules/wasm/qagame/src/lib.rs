//! Exports the stock game as a wasm module.

temblor_module::export_game!(temblor_game::Game);
