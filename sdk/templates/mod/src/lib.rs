//! What the server's rules and the client's prediction must agree on.
//!
//! The hooks are those of `temblor_game::Mod` and `temblor_cgame::Mod`. `cargo doc --open` lists them.

use temblor_rules::{Tables, WeaponId};

/// The stock weapons and items, with this mod's changes.
pub fn tables() -> Tables {
    let mut tables = Tables::default();
    if let Some(railgun) = &mut tables.weapons[WeaponId::RAILGUN.index()] {
        railgun.damage = 40;
        railgun.refire = 500;
    }
    tables
}
