//! Elimination.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use temblor_module::Cvar;
use temblor_module::abi::ClientId;
use temblor_rules::wire::{GameType, MeansOfDeath, Team};
use temblor_rules::{Player, WeaponId};

use super::shouted;
use crate::map::milliseconds;
use crate::{Game, Hit, Loadout, Mod, Mode, Phase, Settings, Terms};

/// The round in play, or the next one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Round {
    /// From 1.
    pub number: i32,
    /// When its weapons are unlocked; 0 while that is not known.
    pub starts_at: i32,
    /// How far it has got.
    pub stage: RoundStage,
    /// How many began it, for red and for blue.
    starters: [usize; 2],
}

/// How far a [`Round`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundStage {
    /// A team is empty, or it is the warm-up. Players respawn freely, and nothing counts.
    #[default]
    Practice,
    /// The last round's survivors have the level to themselves.
    Pause,
    /// Everyone has a new body, with locked weapons.
    Preparation,
    /// The dead stay dead.
    Fight,
}

/// Rounds between two teams, with every weapon, no items and one life each.
pub struct Elimination;

impl<M: Mod> Mode<M> for Elimination {
    fn game_type(&self) -> GameType {
        GameType::Elimination
    }

    fn terms(&self, settings: &Settings) -> Terms {
        let amount = |cvar: &Cvar| cvar.int().clamp(0, 999);
        let weapons = Loadout::of(&[
            (WeaponId::GAUNTLET, -1),
            (WeaponId::MACHINEGUN, amount(&settings.round_machinegun)),
            (WeaponId::SHOTGUN, amount(&settings.round_shotgun)),
            (WeaponId::GRENADE_LAUNCHER, amount(&settings.round_grenades)),
            (WeaponId::ROCKET_LAUNCHER, amount(&settings.round_rockets)),
            (WeaponId::LIGHTNING, amount(&settings.round_lightning)),
            (WeaponId::RAILGUN, amount(&settings.round_railgun)),
            (WeaponId::PLASMA_GUN, amount(&settings.round_plasma)),
            (WeaponId::BFG, amount(&settings.round_bfg)),
            (WeaponId::HOOK, -i32::from(settings.round_hook.is_on())),
            (WeaponId::NAILGUN, amount(&settings.round_nails)),
            (WeaponId::MINE_LAUNCHER, amount(&settings.round_mines)),
            (WeaponId::CHAINGUN, amount(&settings.round_chaingun)),
        ]);
        let health = Some(amount(&settings.round_health).max(1));
        let loadout = Loadout { health, armor: amount(&settings.round_armor), ..weapons };
        let locked_view = settings.round_locked_view.is_on();
        Terms { loadout, pickups: false, bases: true, locked_view, ..Terms::usual(settings) }
    }

    fn frame(&self, game: &mut Game<M>) {
        let (now, round) = (game.state.now, game.state.round);
        let has_teams = Team::SIDES.iter().all(|&team| !game.state.clients.on_team(team).is_empty());
        match round.stage {
            _ if game.state.phase != Phase::Playing => {}
            RoundStage::Practice if has_teams => game.schedule_round(round.number.max(1)),
            RoundStage::Practice => {}
            _ if !has_teams => {
                game.state.round = Round { number: round.number, ..Round::default() };
                game.publish_round();
            }
            RoundStage::Pause if now >= round.starts_at - milliseconds(game.settings.round_preparation.float()) => {
                game.state.round.stage = RoundStage::Preparation;
                game.respawn_everyone();
            }
            RoundStage::Preparation if now >= round.starts_at => game.start_round(),
            RoundStage::Pause | RoundStage::Preparation => {}
            RoundStage::Fight => game.judge_round(),
        }
    }

    fn allows_spawning(&self, game: &Game<M>) -> bool {
        matches!(game.state.round.stage, RoundStage::Practice | RoundStage::Preparation)
    }

    fn holds_fire(&self, game: &Game<M>) -> bool {
        game.state.round.stage == RoundStage::Preparation
    }

    fn shields(&self, game: &Game<M>, victim: ClientId, hit: Hit) -> bool {
        let is_own_doing =
            hit.means == MeansOfDeath::Falling || (hit.attacker == Some(victim) && hit.direction.is_some());
        is_own_doing && !game.settings.round_self_damage.is_on()
    }

    fn killed(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {
        if game.state.round.stage == RoundStage::Fight {
            game.score_frag(victim, hit.attacker);
        }
    }

    /// The clock does not cut a round short.
    fn reason_to_end(&self, game: &Game<M>) -> Option<&'static str> {
        game.limit_reached().filter(|_| game.state.round.stage != RoundStage::Fight)
    }
}

impl<M: Mod> Game<M> {
    /// Tells every client the teams' scores, and when the round starts.
    pub(crate) fn publish_round(&self) {
        self.host.broadcast(self.round_command());
    }

    pub(crate) fn round_command(&self) -> String {
        let [red, blue] = self.state.team_scores;
        format!("elimination {red} {blue} {}", self.state.round.starts_at)
    }

    fn schedule_round(&mut self, number: i32) {
        let starts_at = self.state.now + milliseconds(self.settings.round_pause.float()).max(0);
        self.state.round = Round { number, starts_at, stage: RoundStage::Pause, starters: [0; 2] };
        self.publish_round();
    }

    fn start_round(&mut self) {
        for player in self.state.clients.playing() {
            if !self.is_alive(player) {
                self.respawn(player);
            }
        }
        self.state.round.starters = Team::SIDES.map(|team| self.survivors(team).len());
        self.state.round.stage = RoundStage::Fight;
        self.log(format!("ELIMINATION: {0} -1 0: Round {0} has started!", self.state.round.number));
    }

    fn survivors(&self, team: Team) -> Vec<ClientId> {
        self.state.clients.on_team(team).into_iter().filter(|&player| self.is_alive(player)).collect()
    }

    fn judge_round(&mut self) {
        let Round { number, starts_at, starters, .. } = self.state.round;
        let survivors = Team::SIDES.map(|team| self.survivors(team));
        let [red, blue] = survivors.each_ref().map(Vec::len);
        let health = survivors.map(|team| team.into_iter().map(|player| self.entities[player].health()).sum::<i32>());
        let limit = milliseconds(self.settings.round_time.float());
        // Each is how red compares with blue, and the log's number and words. Log readers match the misspelling.
        let tests: &[_] = match () {
            () if red == 0 || blue == 0 => &[(red.cmp(&blue), 1, "by eleminating the enemy team")],
            () if limit > 0 && self.state.now - starts_at >= limit => &[
                ((red * starters[1]).cmp(&(blue * starters[0])), 2, "due to more survivors"),
                (health[0].cmp(&health[1]), 3, "due to more health left"),
            ],
            () => return,
        };
        if let Some(&(lead, code, reason)) = tests.iter().find(|(lead, ..)| lead.is_ne()) {
            let winner = if lead == Ordering::Greater { Team::Red } else { Team::Blue };
            let news = format!("{} wins round {number}", shouted(winner));
            self.log(format!("ELIMINATION: {number} {} {code}: {news} {reason}!", winner.wire()));
            self.tell_all(format!("{news}."));
            self.score_for_team(winner);
        } else {
            self.log(format!("ELIMINATION: {number} -1 4: Round {number} ended in a draw!"));
            self.tell_all(format!("Round {number} is a draw."));
        }
        self.schedule_round(number + 1);
    }
}
