//! The mode. The ladder follows from the score, so it needs no state of its own.

use gungame::{FRAGS_A_RUNG, LADDER, rung};
use temblor_game::{Game, Hit, Loadout, Mod, Mode, Settings, Terms};
use temblor_module::abi::{ClientId, CvarFlags};
use temblor_module::text::number;
use temblor_rules::Player;
use temblor_rules::wire::{GameType, Stat};

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct GunGame;

impl Mod for GunGame {
    fn modes() -> Vec<&'static dyn Mode<Self>> {
        vec![&Ladder]
    }

    fn player_spawned(game: &mut Game<Self>, player: ClientId) {
        arm(game, player);
    }
}

struct Ladder;

impl Mode<GunGame> for Ladder {
    fn game_type(&self) -> GameType {
        GameType::FreeForAll
    }

    fn terms(&self, settings: &Settings) -> Terms {
        Terms { loadout: Loadout::of(&[]), pickups: false, ..Terms::usual(settings) }
    }

    fn start(&self, game: &mut Game<GunGame>) {
        game.host.register_cvar(FRAGS_A_RUNG, "1", CvarFlags::SERVER_INFO | CvarFlags::ARCHIVE);
    }

    fn killed(&self, game: &mut Game<GunGame>, victim: ClientId, hit: Hit) {
        if let Some((scorer, _)) = game.score_frag(victim, hit.attacker).filter(|&(scorer, _)| game.is_alive(scorer)) {
            arm(game, scorer);
        }
    }

    fn reason_to_end(&self, game: &Game<GunGame>) -> Option<&'static str> {
        let has_won = game.state.clients.playing().into_iter().any(|player| rung_of(game, player) >= LADDER.len());
        has_won.then_some("The ladder is climbed.")
    }
}

fn rung_of(game: &Game<GunGame>, player: ClientId) -> usize {
    rung(game.score(player), number::int(game.host.cvar(FRAGS_A_RUNG)))
}

/// Leaves a player the weapon of their rung and no other.
fn arm(game: &mut Game<GunGame>, player: ClientId) {
    let Some(&weapon) = LADDER.get(rung_of(game, player)) else { return };
    let body = &mut game.entities[player];
    *body.stat_mut(Stat::Weapons) = 0;
    body.grant(weapon);
    (body.weapon, *body.rounds_mut(weapon)) = (weapon.wire().into(), -1);
}

temblor_module::export_game!(Game<GunGame>);
