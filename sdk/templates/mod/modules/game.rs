//! The rules, which run on the server. `Mod` has a hook for each thing that can be changed.

use serde::{Deserialize, Serialize};
use temblor_game::{Game, Mod};
use temblor_module::abi::ClientId;
use temblor_rules::{Player, Tables, WeaponId};

/// What is kept in here outlives a reload.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Rules {}

impl Mod for Rules {
    fn tables() -> Tables {
        temblor_mod_template::tables()
    }

    fn player_spawned(game: &mut Game<Self>, player: ClientId) {
        game.entities[player].grant(WeaponId::RAILGUN);
        *game.entities[player].rounds_mut(WeaponId::RAILGUN) = 50;
    }
}

temblor_module::export_game!(Game<Rules>);
