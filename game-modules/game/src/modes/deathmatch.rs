//! The modes in which only frags count.

use temblor_module::abi::ClientId;
use temblor_rules::wire::{GameType, Team};
use temblor_rules::{Tables, WeaponId};

use crate::{Game, Hit, Mod, Mode, Phase, Settings, Terms};

/// Everyone against everyone.
pub struct FreeForAll;

impl<M: Mod> Mode<M> for FreeForAll {
    fn game_type(&self) -> GameType {
        GameType::FreeForAll
    }
}

/// One against one. The winner stays on, and the others queue.
pub struct Tournament;

impl<M: Mod> Mode<M> for Tournament {
    fn game_type(&self) -> GameType {
        GameType::Tournament
    }

    fn terms(&self, settings: &Settings) -> Terms {
        Terms { seats: Some(2), warm_up: true, ..Terms::usual(settings) }
    }

    /// To walk away is to lose, and whoever comes next starts afresh.
    fn player_leaving(&self, game: &mut Game<M>, player: ClientId) {
        let opponent = game.state.clients.playing().into_iter().find(|&other| other != player);
        if let (Phase::Playing, Some(opponent)) = (game.state.phase, opponent) {
            record_result(game, opponent, player);
        }
        if game.state.phase.is_live() {
            game.begin_warm_up();
        }
    }

    fn decided(&self, game: &mut Game<M>) {
        if let [winner, loser] = game.standings()[..]
            && game.score(winner) > game.score(loser)
        {
            record_result(game, winner, loser);
        }
    }

    fn move_on(&self, game: &mut Game<M>) {
        if let [_, loser] = game.standings()[..] {
            game.take_seat(loser, Team::Spectator);
            game.enqueue(loser);
        }
        if game.settings.rotation.text().is_empty() { game.restart_level() } else { game.load_next_map() }
    }
}

fn record_result<M: Mod>(game: &mut Game<M>, winner: ClientId, loser: ClientId) {
    game.state.clients[winner].seat.wins += 1;
    game.state.clients[loser].seat.losses += 1;
    [winner, loser].into_iter().for_each(|player| game.publish_client(player));
}

/// Red against blue, for the most frags. Weapons are scarce and the machinegun is weak, so that the map is fought over.
pub struct TeamDeathmatch;

impl<M: Mod> Mode<M> for TeamDeathmatch {
    fn game_type(&self) -> GameType {
        GameType::TeamDeathmatch
    }

    fn terms(&self, settings: &Settings) -> Terms {
        let mut terms = Terms::usual(settings);
        terms.loadout.rounds[WeaponId::MACHINEGUN.index()] = 50;
        Terms {
            weapon_respawn: settings.weapon_team_respawn.float(),
            full_weapons: true,
            drops_powerups: false,
            ..terms
        }
    }

    fn adjust_tables(&self, tables: &mut Tables) {
        if let Some(machinegun) = &mut tables.weapons[WeaponId::MACHINEGUN.index()] {
            machinegun.damage = 5;
        }
    }

    fn killed(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {
        if let Some((player, points)) = game.score_frag(victim, hit.attacker) {
            game.add_team_score(game.team_of(player), points);
        }
    }
}
