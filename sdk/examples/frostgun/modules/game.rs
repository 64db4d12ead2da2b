//! Everyone starts with the gun, and a hit takes most of the victim's speed for a while.

use std::collections::BTreeMap;

use frostgun::{FROST_GUN, MEANS};
use temblor_game::{Game, Hit, Mod};
use temblor_module::abi::ClientId;
use temblor_rules::{Player, Tables};

const CHILL_LASTS: i32 = 2000;
/// The share of their speed along the ground that the chilled keep in each frame.
const DRAG: f32 = 0.5;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Frost {
    chilled_until: BTreeMap<ClientId, i32>,
}

impl Mod for Frost {
    fn tables() -> Tables {
        frostgun::tables()
    }

    fn player_spawned(game: &mut Game<Self>, player: ClientId) {
        game.extension.chilled_until.remove(&player);
        game.entities[player].grant(FROST_GUN);
        *game.entities[player].rounds_mut(FROST_GUN) = 40;
    }

    fn wounded(game: &mut Game<Self>, victim: ClientId, hit: Hit, _: i32) {
        if hit.means == MEANS {
            game.extension.chilled_until.insert(victim, game.state.now + CHILL_LASTS);
        }
    }

    fn frame(game: &mut Game<Self>) {
        for player in game.state.clients.embodied() {
            let is_chilled = game.extension.chilled_until.get(&player).is_some_and(|&until| game.state.now < until);
            let body = &mut game.entities[player];
            body.generic1 = is_chilled.into();
            if is_chilled {
                body.velocity = (body.velocity * DRAG).with_z(body.velocity.z);
            }
        }
    }
}

temblor_module::export_game!(Game<Frost>);
