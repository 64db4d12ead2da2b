//! Vampire: half of the health that you take from an enemy becomes yours.

use temblor_game::{Game, Hit, Mod};
use temblor_module::abi::ClientId;
use temblor_rules::Player;
use temblor_rules::wire::Stat;

const MOST_HEALTH: i32 = 200;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Vampire;

impl Mod for Vampire {
    fn wounded(game: &mut Game<Self>, victim: ClientId, hit: Hit, health_lost: i32) {
        if let Some(drinker) = game.enemy_behind(hit, victim).filter(|&drinker| game.is_alive(drinker)) {
            let health = game.entities[drinker].stat_mut(Stat::Health);
            *health = (*health + health_lost / 2).min(MOST_HEALTH.max(*health));
        }
    }
}

temblor_module::export_game!(Game<Vampire>);
