//! The end of a match.

use temblor_module::abi::{ClientId, Contents, angles};
use temblor_module::text::text;
use temblor_rules::Player;
use temblor_rules::wire::{MoveType, Stat, config};

use crate::objects::Kind;
use crate::{Game, Mod};

/// Milliseconds in which the last frag is seen out.
const LAST_MOMENT: i32 = 1000;
const SHORTEST_INTERMISSION: i32 = 5000;
/// How long the others are waited for once one player is ready.
const GRACE: i32 = 10_000;

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Phase {
    /// Frags count.
    Playing,
    /// It was decided at this time. Players still move, but nothing hurts.
    Decided { at: i32 },
    /// The scores are shown, since a time. The level ends at `deadline`, or when everyone is ready.
    Intermission { since: i32, deadline: Option<i32> },
}

impl<M: Mod> Game<M> {
    /// The stock reasons to end a match. A tie for the lead goes on as sudden death.
    pub fn limit_reached(&self) -> Option<&'static str> {
        let scores: Vec<i32> = self.standings().into_iter().map(|player| self.score(player)).collect();
        let minutes = (self.state.now - self.state.started_at) as f32 / 60_000.0;
        limit_reached(&scores, self.settings.frag_limit.int(), minutes, self.settings.time_limit.float())
    }

    pub(crate) fn advance_phase(&mut self) {
        let now = self.state.now;
        match self.state.phase {
            Phase::Playing => {
                if let Some(reason) = M::reason_to_end(self) {
                    self.decide_match(reason);
                }
            }
            Phase::Decided { at } if now - at >= LAST_MOMENT => self.begin_intermission(),
            Phase::Decided { .. } => {}
            Phase::Intermission { since, deadline } => self.await_players(since, deadline),
        }
    }

    fn decide_match(&mut self, reason: &str) {
        self.state.phase = Phase::Decided { at: self.state.now };
        self.host.set_configstring(config::INTERMISSION, "1");
        self.log(format!("Exit: {reason}"));
        for player in self.standings() {
            let (score, ping) = (self.score(player), self.entities[player].ping.min(999));
            self.log(text!(
                format!("score: {score}  ping: {ping}  client: {player} "),
                self.state.clients[player].name
            ));
        }
    }

    fn begin_intermission(&mut self) {
        self.state.phase = Phase::Intermission { since: self.state.now, deadline: None };
        for player in self.state.clients.playing() {
            if self.entities[player].is_alive() {
                self.move_to_viewpoint(player)
            } else {
                self.respawn(player)
            }
            self.send_scores(player);
        }
    }

    pub(crate) fn move_to_viewpoint(&mut self, player: ClientId) {
        let viewpoints = self.state.objects.matching(|object| matches!(object.kind, Kind::Viewpoint));
        let Some(camera) = viewpoints.first().copied().or_else(|| self.choose_spawn_point(player)) else { return };
        let (eye, own_angles) = (self.entities[camera].shared.origin, self.entities[camera].shared.angles);
        let subject = self.pick_target(camera).filter(|_| !viewpoints.is_empty());
        let angles = subject.map_or(own_angles, |subject| angles::facing(self.entities[subject].shared.origin - eye));
        let body = &mut self.entities[player];
        (body.pm_type, body.flags, body.powerups, body.loop_sound) = (MoveType::Intermission.wire(), 0, [0; 16], 0);
        self.entities[player.entity()].shared.contents = Contents::empty();
        self.place(player, eye, angles);
    }

    fn await_players(&mut self, since: i32, deadline: Option<i32>) {
        let now = self.state.now;
        let humans = self.state.clients.matching(|client| client.is_playing() && !client.is_bot);
        let ready = self.state.clients.matching(|client| client.ready);
        let ready_bits = ready.iter().filter(|player| player.index() < 16).map(|player| 1 << player.index()).sum();
        for &human in &humans {
            *self.entities[human].stat_mut(Stat::ClientsReady) = ready_bits;
        }
        if now - since < SHORTEST_INTERMISSION {
            return;
        }
        let mut deadline = deadline.or((humans.is_empty() || !ready.is_empty()).then_some(now + GRACE));
        let all_ready = !humans.is_empty() && ready.len() >= humans.len();
        if deadline.is_some_and(|deadline| deadline <= now) || all_ready {
            self.host.queue_command("vstr nextmap");
            // Should that not end the level, it is asked for again when the players next are ready.
            humans.iter().for_each(|&human| self.state.clients[human].ready = false);
            deadline = None;
        }
        self.state.phase = Phase::Intermission { since, deadline };
    }
}

/// `scores` are in falling order.
fn limit_reached(scores: &[i32], frag_limit: i32, minutes: f32, time_limit: f32) -> Option<&'static str> {
    match *scores {
        [first, second, ..] if first == second => None,
        _ if time_limit > 0.0 && minutes >= time_limit => Some("Timelimit hit."),
        [first, _, ..] if frag_limit > 0 && first >= frag_limit => Some("Fraglimit hit."),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_needs_a_sole_leader_to_end() {
        assert_eq!(limit_reached(&[20, 3], 20, 1.0, 0.0), Some("Fraglimit hit."));
        assert_eq!(limit_reached(&[4, 3], 20, 10.0, 10.0), Some("Timelimit hit."));
        assert_eq!(limit_reached(&[20, 20], 20, 11.0, 10.0), None);
        assert_eq!(limit_reached(&[20], 20, 1.0, 0.0), None);
        assert_eq!(limit_reached(&[99, 3], 0, 99.0, 0.0), None);
    }
}
