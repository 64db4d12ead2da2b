//! Points, ranks and awards.

use std::cmp::Ordering;

use glam::Vec3;
use temblor_module::abi::{ClientId, ServerFlags};
use temblor_module::text::text;
use temblor_rules::wire::{EntityFlags, Event, Persistent, Rank, Team, TeamLead, TeamSound, config};
use temblor_rules::{Player, WeaponId};

use crate::{Game, Mod, Phase};

/// A server command holds this many bytes, less the words before the rows.
const SCORES_ROOM: usize = 980;
const AWARD_TIME: i32 = 2000;

/// A medal. They are in the order of their numbers in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    /// A frag with the gauntlet.
    Gauntlet,
    /// Two frags in quick succession.
    Excellent,
    /// Two rail hits running.
    Impressive,
    /// A frag that protects a flag or its carrier.
    Defence,
    /// A flag brought home.
    Capture,
    /// Help with a capture.
    Assist,
}

impl Award {
    /// Where it is counted, and what shows over the player's head.
    fn on_the_wire(self) -> (Persistent, EntityFlags) {
        match self {
            Self::Gauntlet => (Persistent::GauntletFrags, EntityFlags::AWARD_GAUNTLET),
            Self::Excellent => (Persistent::Excellent, EntityFlags::AWARD_EXCELLENT),
            Self::Impressive => (Persistent::Impressive, EntityFlags::AWARD_IMPRESSIVE),
            Self::Defence => (Persistent::Defend, EntityFlags::AWARD_DEFEND),
            Self::Capture => (Persistent::Captures, EntityFlags::AWARD_CAPTURE),
            Self::Assist => (Persistent::Assist, EntityFlags::AWARD_ASSIST),
        }
    }
}

impl<M: Mod> Game<M> {
    /// A player's points.
    pub fn score(&self, player: ClientId) -> i32 {
        self.state.clients[player].tally[Persistent::Score]
    }

    /// Changes a player's points while they count, and shows the player the number at the place where it was earned.
    pub fn add_score(&mut self, player: ClientId, points: i32, place: Vec3) {
        if self.state.phase != Phase::Playing {
            return;
        }
        // The wire has sixteen bits for it.
        let score = self.score(player).saturating_add(points).clamp(i16::MIN.into(), i16::MAX.into());
        self.state.clients[player].tally[Persistent::Score] = score;
        self.emit(Event::ScorePlum, place, |plum| {
            (plum.state.time, plum.state.other_entity) = (points, player.entity());
            (plum.shared.server_flags, plum.shared.single_client) = (ServerFlags::SINGLE_CLIENT, player.number());
        });
        let name = &self.state.clients[player].name;
        self.log(text!(format!("PlayerScore: {player} {score}: "), name, " now has ", score, " points"));
        self.rank_players();
    }

    /// Changes a team's points while they count.
    pub fn add_team_score(&mut self, team: Team, points: i32) {
        let Some(side) = team.side().filter(|_| self.state.phase == Phase::Playing) else { return };
        let score = self.state.team_scores[side].saturating_add(points);
        self.state.team_scores[side] = score;
        self.log(format!("TeamScore: {0} {score}: Team {0} now has {score} points", team.wire()));
        self.rank_players();
    }

    /// Gives a team a point for a capture or a round, and announces what that does to the lead.
    pub fn score_for_team(&mut self, team: Team) {
        let Some(side) = team.side().filter(|_| self.state.phase == Phase::Playing) else { return };
        self.add_team_score(team, 1);
        self.announce(match self.state.team_scores[side] - self.state.team_scores[1 - side] {
            0 => TeamSound::TeamsTied,
            1 => [TeamSound::RedTookLead, TeamSound::BlueTookLead][side],
            _ => [TeamSound::RedScored, TeamSound::BlueScored][side],
        });
    }

    /// The stock scoring of a death. It answers with whose points it changed, and by how many.
    pub fn score_frag(&mut self, victim: ClientId, killer: Option<ClientId>) -> Option<(ClientId, i32)> {
        let (players, has_teams) = (self.state.clients.playing(), self.mode.game_type().has_teams());
        let culprit = killer.unwrap_or(victim);
        let (player, points) = match players[..] {
            _ if self.are_enemies(culprit, victim) => (culprit, 1),
            // In a duel, one's own fault is the opponent's gain.
            [a, b] if !has_teams => (if a == victim { b } else { a }, 1),
            _ if players.len() < 3 => (culprit, -1),
            _ if self.score(culprit) > 0 && (killer.is_none() || !has_teams) => (culprit, -1),
            _ => return None,
        };
        self.add_score(player, points, self.entities[victim].origin);
        Some((player, points))
    }

    /// Those who play, best first.
    pub fn standings(&self) -> Vec<ClientId> {
        let mut players = self.state.clients.playing();
        players.sort_by_key(|&player| -self.score(player));
        players
    }

    pub(crate) fn rank_players(&mut self) {
        let players = self.standings();
        let scores: Vec<i32> = players.iter().map(|&player| self.score(player)).collect();
        let (has_teams, [red, blue]) = (self.mode.game_type().has_teams(), self.state.team_scores);
        let lead = match red.cmp(&blue) {
            Ordering::Greater => TeamLead::Red,
            Ordering::Less => TeamLead::Blue,
            Ordering::Equal => TeamLead::Tied,
        };
        for client in self.state.clients.in_game() {
            let place = if has_teams { lead.wire() } else { rank(self.score(client), &scores).wire() };
            self.state.clients[client].tally[Persistent::Rank] = place;
        }
        let shown = if has_teams { &self.state.team_scores } else { scores.as_slice() };
        for (place, configstring) in config::SCORES.into_iter().enumerate() {
            self.host.set_configstring(configstring, shown.get(place).unwrap_or(&config::NO_SCORE).to_string());
        }
    }

    /// Gives a player a medal.
    pub fn award(&mut self, player: ClientId, award: Award) {
        let ((counter, medal), client) = (award.on_the_wire(), &mut self.state.clients[player]);
        client.tally[counter] += 1;
        if client.has_body() {
            client.life.award_until = self.state.now + AWARD_TIME;
            self.entities[player].set_entity_flags(EntityFlags::AWARDS, false);
            self.entities[player].set_entity_flags(medal, true);
        }
        let title = format!("{award:?}").to_uppercase();
        let line = text!(format!("Award: {player} {}: ", award as i32), client.name, " gained the ", title, " award!");
        self.log(line);
    }

    /// The players come first, then the queue, and then the rest.
    pub(crate) fn send_scores(&self, to: ClientId) {
        let mut others = self.state.clients.matching(|client| !client.is_playing());
        others.sort_by_key(|&id| self.state.clients[id].seat.ticket.unwrap_or(i32::MAX));
        let (mut rows, mut count) = (String::new(), 0);
        for row in self.standings().into_iter().chain(others).map(|client| self.score_row(client)) {
            if rows.len() + row.len() > SCORES_ROOM {
                break;
            }
            (rows, count) = (rows + &row, count + 1);
        }
        let [red, blue] = self.state.team_scores;
        self.host.send(to, format!("scores {count} {red} {blue} {}{rows}", self.state.round.starts_at));
    }

    /// Shots and hits for each weapon, of the player or of whoever they follow.
    pub(crate) fn send_accuracy(&self, to: ClientId) {
        let subject = ClientId::new(self.entities[to].client_num).unwrap_or(to);
        let weapons = &self.state.clients[subject].accuracy[WeaponId::MACHINEGUN.index()..=WeaponId::CHAINGUN.index()];
        let numbers: String = weapons.iter().map(|weapon| format!(" {} {}", weapon.shots, weapon.hits)).collect();
        self.host.send(to, format!("accs{numbers}"));
    }

    /// −1 for a client that is still loading.
    pub(super) fn ping(&self, id: ClientId) -> i32 {
        if self.state.clients[id].is_in_game() { self.entities[id].ping.min(999) } else { -1 }
    }

    fn score_row(&self, id: ClientId) -> String {
        let client = &self.state.clients[id];
        let count = |slot| client.tally[slot];
        let (shots, hits) = client.accuracy.iter().fold((0, 0), |sum, each| (sum.0 + each.shots, sum.1 + each.hits));
        let is_out = client.is_playing() && !self.is_alive(id) && !self.mode.allows_spawning(self);
        let numbers = [
            id.number(),
            count(Persistent::Score),
            self.ping(id),
            (self.state.now - client.joined_at) / 60_000,
            0,
            self.entities[id.entity()].state.powerups,
            (hits * 100 / shots.max(1)).min(100),
            count(Persistent::Impressive),
            count(Persistent::Excellent),
            count(Persistent::GauntletFrags),
            count(Persistent::Defend),
            count(Persistent::Assist),
            (client.is_playing() && count(Persistent::Rank) == 0 && count(Persistent::Deaths) == 0).into(),
            count(Persistent::Captures),
            (is_out && self.state.phase.is_live()).into(),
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
