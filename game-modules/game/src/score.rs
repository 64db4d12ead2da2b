//! Points, ranks and awards.

use temblor_module::abi::ClientId;
use temblor_module::text::text;
use temblor_rules::Player;
use temblor_rules::wire::{EntityFlags, Persistent, Rank, config};

use crate::{Game, Mod, Phase};

/// A server command holds this many bytes, less the words before the rows.
const SCORES_ROOM: usize = 1000;
const AWARD_TIME: i32 = 2000;
/// Each award's counter, with its number and name in the log.
const LOGGED_AWARDS: [(Persistent, i32, &str); 3] = [
    (Persistent::GauntletFrags, 0, "GAUNTLET"),
    (Persistent::Excellent, 1, "EXCELLENT"),
    (Persistent::Impressive, 2, "IMPRESSIVE"),
];

impl<M: Mod> Game<M> {
    /// A player's points.
    pub fn score(&self, player: ClientId) -> i32 {
        self.entities[player].persistent(Persistent::Score)
    }

    /// Changes a player's points, unless the match is over.
    pub fn add_score(&mut self, player: ClientId, points: i32) {
        if self.state.phase != Phase::Playing {
            return;
        }
        // The wire has sixteen bits for it.
        let score = self.score(player).saturating_add(points).clamp(i16::MIN.into(), i16::MAX.into());
        *self.entities[player].persistent_mut(Persistent::Score) = score;
        let name = &self.state.clients[player].name;
        self.log(text!(format!("PlayerScore: {player} {score}: "), name, " now has ", score, " points"));
        self.rank_players();
    }

    /// The stock scoring of a death. One's own fault costs a point, or in a duel gives the opponent one.
    pub fn score_frag(&mut self, victim: ClientId, killer: Option<ClientId>) {
        match (killer.filter(|&killer| killer != victim), self.state.clients.playing().as_slice()) {
            (Some(killer), _) => self.add_score(killer, 1),
            (None, &[a, b]) => self.add_score(if a == victim { b } else { a }, 1),
            (None, players) if players.len() == 1 || self.score(victim) > 0 => self.add_score(victim, -1),
            (None, _) => {}
        }
    }

    /// The players, best first.
    pub fn standings(&self) -> Vec<ClientId> {
        let mut players = self.state.clients.playing();
        players.sort_by_key(|&player| -self.score(player));
        players
    }

    pub(crate) fn rank_players(&mut self) {
        let players = self.standings();
        let scores: Vec<i32> = players.iter().map(|&player| self.score(player)).collect();
        for (&player, &score) in players.iter().zip(&scores) {
            *self.entities[player].persistent_mut(Persistent::Rank) = rank(score, &scores).wire();
        }
        for (place, configstring) in config::SCORES.into_iter().enumerate() {
            self.host.set_configstring(configstring, scores.get(place).unwrap_or(&config::NO_SCORE).to_string());
        }
    }

    pub(crate) fn award(&mut self, player: ClientId, counter: Persistent, medal: EntityFlags) {
        let body = &mut self.entities[player];
        *body.persistent_mut(counter) += 1;
        body.set_entity_flags(EntityFlags::AWARDS, false);
        body.set_entity_flags(medal, true);
        self.state.clients[player].life.award_until = self.state.now + AWARD_TIME;
        if let Some((_, number, name)) = LOGGED_AWARDS.into_iter().find(|(logged, ..)| *logged == counter) {
            self.log(text!(
                format!("Award: {player} {number}: "),
                self.state.clients[player].name,
                " gained the ",
                name,
                " award!"
            ));
        }
    }

    pub(crate) fn send_scores(&self, to: ClientId) {
        let (mut rows, mut count) = (String::new(), 0);
        for row in self.standings().into_iter().map(|player| self.score_row(player)) {
            if rows.len() + row.len() > SCORES_ROOM {
                break;
            }
            (rows, count) = (rows + &row, count + 1);
        }
        self.host.send(to, format!("scores {count} 0 0 0{rows}"));
    }

    fn score_row(&self, player: ClientId) -> String {
        let (client, body) = (&self.state.clients[player], &self.entities[player]);
        let count = |slot| body.persistent(slot);
        let numbers = [
            player.number(),
            count(Persistent::Score),
            body.ping.min(999),
            (self.state.now - client.joined_at) / 60_000,
            0,
            self.entities[player.entity()].state.powerups,
            (client.hits * 100 / client.shots.max(1)).min(100),
            count(Persistent::Impressive),
            count(Persistent::Excellent),
            count(Persistent::GauntletFrags),
            count(Persistent::Defend),
            count(Persistent::Assist),
            (count(Persistent::Rank) == 0 && count(Persistent::Deaths) == 0).into(),
            count(Persistent::Captures),
            0,
        ];
        numbers.map(|number| format!(" {number}")).concat()
    }
}

fn rank(score: i32, scores: &[i32]) -> Rank {
    let behind = scores.iter().filter(|&&other| other > score).count() as i32;
    Rank { behind, tied: scores.iter().filter(|&&other| other == score).count() > 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_scores_share_a_place() {
        let scores = [5, 3, 3, -1];
        assert_eq!(scores.map(|score| rank(score, &scores).wire()), [0, 0x4001, 0x4001, 3]);
    }
}
