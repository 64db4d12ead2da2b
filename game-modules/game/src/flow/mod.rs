//! A match from its warm-up to the next map.

mod intermission;
mod rotation;
mod score;
mod votes;
mod warm_up;

use serde::{Deserialize, Serialize};
use temblor_module::text::text;
use temblor_rules::wire::config;

use crate::{Game, Mod};
pub use score::Award;
pub(crate) use votes::Poll;

/// Milliseconds in which the last frag is seen out.
const LAST_MOMENT: i32 = 1000;

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Phase {
    /// Players fight, but nothing counts. Once there are enough of them, the level restarts at a time.
    WarmUp { ends_at: Option<i32> },
    /// Frags count.
    Playing,
    /// It was decided at this time. Players still move, but nothing hurts.
    Decided { at: i32 },
    /// The scores are shown, since a time. The level ends at `deadline`, or when everyone is ready.
    Intermission { since: i32, deadline: Option<i32> },
}

impl Phase {
    /// Whether players can be hurt.
    pub fn is_live(self) -> bool {
        matches!(self, Self::WarmUp { .. } | Self::Playing)
    }
}

impl<M: Mod> Game<M> {
    /// The stock reasons to end a match. A tie for the lead goes on as sudden death.
    pub fn limit_reached(&self) -> Option<&'static str> {
        let (game_type, players) = (self.mode.game_type(), self.standings());
        let mut scores: Vec<i32> = players.iter().map(|&player| self.score(player)).collect();
        if game_type.has_teams() && players.len() > 1 {
            let [red, blue] = self.state.team_scores;
            scores = vec![red.max(blue), red.min(blue)];
        }
        let score_limit = match game_type.counts_captures() {
            true => (self.settings.capture_limit.int(), "Capturelimit hit."),
            false => (self.settings.frag_limit.int(), "Fraglimit hit."),
        };
        let minutes = (self.state.now - self.state.started_at) as f32 / 60_000.0;
        limit_reached(&scores, score_limit, minutes, self.settings.time_limit.float())
    }

    pub(crate) fn advance_phase(&mut self) {
        match self.state.phase {
            _ if self.state.is_settling() => {}
            Phase::WarmUp { ends_at } => self.run_warm_up(ends_at),
            Phase::Playing => {
                if let Some(reason) = M::reason_to_end(self) {
                    self.decide_match(reason);
                }
            }
            Phase::Decided { at } if self.state.now - at >= LAST_MOMENT => self.begin_intermission(),
            Phase::Decided { .. } => {}
            Phase::Intermission { since, deadline } => self.await_players(since, deadline),
        }
    }

    /// Ends the match, with a reason for the log.
    pub fn decide_match(&mut self, reason: &str) {
        self.state.phase = Phase::Decided { at: self.state.now };
        self.host.set_configstring(config::WARM_UP, "");
        self.host.set_configstring(config::INTERMISSION, "1");
        self.tell_all(reason);
        self.log(format!("Exit: {reason}"));
        if self.mode.game_type().has_teams() {
            let [red, blue] = self.state.team_scores;
            self.log(format!("red:{red}  blue:{blue}"));
        }
        for player in self.standings() {
            let numbers = format!("score: {}  ping: {}  client: {player} ", self.score(player), self.ping(player));
            self.log(text!(numbers, self.state.clients[player].name));
        }
        self.mode.decided(self);
    }
}

/// `scores` are in falling order.
fn limit_reached(
    scores: &[i32],
    (score_limit, reason): (i32, &'static str),
    minutes: f32,
    time_limit: f32,
) -> Option<&'static str> {
    match *scores {
        [first, second, ..] if first == second => None,
        _ if time_limit > 0.0 && minutes >= time_limit => Some("Timelimit hit."),
        [first, _, ..] if score_limit > 0 && first >= score_limit => Some(reason),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_needs_a_sole_leader_to_end() {
        let ends = |scores: &[i32], frags, minutes, time| limit_reached(scores, (frags, "frags"), minutes, time);
        assert_eq!(ends(&[20, 3], 20, 1.0, 0.0), Some("frags"));
        assert_eq!(ends(&[4, 3], 20, 10.0, 10.0), Some("Timelimit hit."));
        assert_eq!(ends(&[20, 20], 20, 11.0, 10.0), None);
        assert_eq!(ends(&[20], 20, 1.0, 0.0), None);
        assert_eq!(ends(&[99, 3], 0, 99.0, 0.0), None);
    }
}
