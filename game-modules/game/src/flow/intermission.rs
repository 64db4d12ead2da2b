//! The scores between one match and the next.

use crate::{Game, Mod, Phase};

const SHORTEST_INTERMISSION: i32 = 5000;
/// How long the others are waited for once one player is ready.
const GRACE: i32 = 10_000;

impl<M: Mod> Game<M> {
    pub(super) fn begin_intermission(&mut self) {
        self.state.phase = Phase::Intermission { since: self.state.now, deadline: None };
        for client in self.state.clients.in_game() {
            self.state.clients[client].ready = false;
            self.embody(client);
            self.send_scores(client);
        }
        self.publish_round();
    }

    pub(super) fn await_players(&mut self, since: i32, deadline: Option<i32>) {
        let now = self.state.now;
        if now - since < SHORTEST_INTERMISSION {
            return;
        }
        let people = self.state.clients.matching(|client| client.is_in_game() && !client.is_bot);
        let ready = people.iter().filter(|&&person| self.state.clients[person].ready).count();
        let mut deadline = deadline.or((people.is_empty() || ready > 0).then_some(now + GRACE));
        if deadline.is_some_and(|deadline| deadline <= now) || (ready > 0 && ready == people.len()) {
            self.mode.move_on(self);
            // Should that not end the level, it is asked for again when the players next are ready.
            people.iter().for_each(|&person| self.state.clients[person].ready = false);
            deadline = None;
        }
        self.state.phase = Phase::Intermission { since, deadline };
    }
}
