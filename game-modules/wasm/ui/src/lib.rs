//! Exports the stock menus as a wasm module.

temblor_module::export_ui!(temblor_ui::Ui);
