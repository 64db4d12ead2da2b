//! Waiting for players, and counting down to the match.

use temblor_module::abi::ClientId;
use temblor_module::text::text;
use temblor_rules::wire::{Team, config};

use crate::admin::Outcome;
use crate::map::milliseconds;
use crate::{Game, Mod, Phase};

/// The countdown is no longer than this once every person who plays is ready.
const READY_COUNTDOWN: i32 = 5000;
/// How long the restart is waited for, before it is asked for again.
const RESTART_PATIENCE: i32 = 10_000;
/// Tells the level after a warm-up that it is the match.
const WARMED_UP: &str = "g_restarted";

impl<M: Mod> Game<M> {
    pub(crate) fn open_match(&mut self, is_restart: bool) {
        let has_warmed_up = is_restart && self.host.cvar(WARMED_UP) == "1";
        self.host.set_cvar(WARMED_UP, "0");
        self.host.describe_cvar(WARMED_UP, "Tells the level that follows a warm-up to start the match.");
        if self.terms.warm_up && !has_warmed_up {
            self.begin_warm_up();
        }
        self.mode.start(self);
    }

    /// Goes back to waiting for players.
    pub fn begin_warm_up(&mut self) {
        if !matches!(self.state.phase, Phase::WarmUp { .. }) {
            self.log("Warmup:");
        }
        self.end_warm_up_at(None);
    }

    pub(super) fn run_warm_up(&mut self, ends_at: Option<i32>) {
        let (now, clients) = (self.state.now, &self.state.clients);
        let people = clients.matching(|client| client.is_playing() && !client.is_bot);
        let all_ready = people.iter().all(|&person| clients[person].ready);
        let has_enough = match self.mode.game_type().counts_captures() {
            true => Team::SIDES.iter().all(|&team| !clients.on_team(team).is_empty()),
            false => clients.playing().len() >= 2,
        };
        if !has_enough || (self.settings.ready_up.is_on() && !all_ready) {
            return self.end_warm_up_at(None);
        }
        let usual = ends_at.unwrap_or(now + milliseconds(self.settings.warm_up.float() - 1.0).max(1));
        if now > usual {
            self.host.set_cvar(WARMED_UP, "1");
            self.restart_level();
            self.state.phase = Phase::WarmUp { ends_at: Some(now + RESTART_PATIENCE) };
            return;
        }
        let is_hurried = all_ready && !people.is_empty();
        self.end_warm_up_at(Some(if is_hurried { usual.min(now + READY_COUNTDOWN) } else { usual }));
    }

    fn end_warm_up_at(&mut self, ends_at: Option<i32>) {
        self.state.phase = Phase::WarmUp { ends_at };
        self.host.set_configstring(config::WARM_UP, ends_at.unwrap_or(config::WAITING_FOR_PLAYERS).to_string());
    }

    pub(crate) fn toggle_ready(&mut self, player: ClientId) -> Outcome {
        self.expect_warm_up()?;
        self.throttle(player)?;
        let client = &mut self.state.clients[player];
        client.ready ^= true;
        let news = text!(client.name, if client.ready { "^7 is ready." } else { "^7 is not ready." });
        self.tell_all(news);
        Ok(())
    }

    pub(crate) fn make_all_ready(&mut self) -> Outcome {
        self.expect_warm_up()?;
        self.state.clients.playing().into_iter().for_each(|player| self.state.clients[player].ready = true);
        Ok(())
    }

    fn expect_warm_up(&self) -> Outcome {
        matches!(self.state.phase, Phase::WarmUp { .. }).then_some(()).ok_or_else(|| "This is not the warm-up.".into())
    }

    /// A bit for each of the first sixteen clients who is not being waited for.
    pub(crate) fn ready_bits(&self) -> i32 {
        let is_warm_up = matches!(self.state.phase, Phase::WarmUp { .. });
        let ready = self.state.clients.matching(|client| client.ready || (is_warm_up && client.is_bot));
        ready.iter().filter(|player| player.index() < 16).map(|player| 1 << player.index()).sum()
    }
}
