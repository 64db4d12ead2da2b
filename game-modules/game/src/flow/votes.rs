//! Calling, counting and carrying out votes.
//!
//! What a vote runs is built from checked values, and never from a player's own words.

use serde::{Deserialize, Serialize};
use temblor_module::abi::ClientId;
use temblor_module::text::command::{Args, quoted};
use temblor_module::text::{BStr, BString, ByteSlice, text};
use temblor_rules::wire::{DmFlags, config};

use crate::admin::Outcome;
use crate::{Game, Mod, Settings, modes};

/// Milliseconds between a vote's passing and its effect.
const NOTICE: i32 = 3000;
/// The names in `g_voteNames`, in the order of their bits in `voteflags`.
const FLAGGED: [&str; 10] = [
    "map_restart",
    "nextmap",
    "map",
    "g_gametype",
    "clientkick",
    "g_doWarmup",
    "timelimit",
    "fraglimit",
    "custom",
    "shuffle",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Poll {
    motion: Motion,
    called_at: i32,
    passed_at: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Motion {
    /// What voters read.
    title: BString,
    /// The console line that carries it out.
    command: BString,
    /// The vote lapses if this client leaves, so that it cannot hit the slot's next tenant.
    subject: Option<ClientId>,
}

impl Motion {
    fn new(title: impl Into<BString>, command: impl Into<BString>) -> Result<Self, BString> {
        Ok(Self { title: title.into(), command: command.into(), subject: None })
    }

    fn setting(cvar: &str, value: &BStr, most: i32) -> Result<Self, BString> {
        let value = whole_number(value).filter(|value| (0..=most).contains(value));
        let value = value.ok_or_else(|| format!("{cvar} takes a number from 0 to {most}."))?;
        Self::new(format!("{cvar} {value}"), format!("set {cvar} {value}"))
    }
}

type Draft<M> = fn(&Game<M>, &BStr) -> Result<Motion, BString>;

impl<M: Mod> Game<M> {
    const MOTIONS: [(&str, &str, Draft<M>); 11] = [
        ("map_restart", "", |_, _| Motion::new("Restart the match", "map_restart 0")),
        ("nextmap", "", |_, _| Motion::new("Go to the next map", "skipmap")),
        ("map", " NAME", Self::draft_map),
        ("g_gametype", " NUMBER", Self::draft_mode),
        ("kick", " PLAYER", Self::draft_kick),
        ("clientkick", " SLOT", Self::draft_kick),
        ("g_doWarmup", " 0|1", |_, value| Motion::setting("g_doWarmup", value, 1)),
        ("timelimit", " MINUTES", |_, value| Motion::setting("timelimit", value, 1000)),
        ("fraglimit", " FRAGS", |_, value| Motion::setting("fraglimit", value, 9999)),
        ("capturelimit", " CAPTURES", |_, value| Motion::setting("capturelimit", value, 9999)),
        ("shuffle", "", |game, _| game.expect_teams().and_then(|()| Motion::new("Shuffle the teams", "shuffle"))),
    ];

    pub(crate) fn call_vote(&mut self, caller: ClientId, line: &Args) -> Outcome {
        let (client, most) = (&self.state.clients[caller], self.settings.max_votes.int());
        if !self.settings.allow_vote.is_on() {
            return Err("Voting is not allowed here.".into());
        } else if self.state.poll.is_some() {
            return Err("A vote is already in progress.".into());
        } else if most > 0 && client.votes_called >= most && !client.is_host {
            return Err(format!("You have called your {most} votes for this match.").into());
        }
        let allowed = || Self::MOTIONS.into_iter().filter(|(name, ..)| self.settings.allows_vote_on(name));
        let Some((.., draft)) = allowed().find(|(name, ..)| line.word(1).eq_ignore_ascii_case(name.as_bytes())) else {
            let choices: Vec<_> = allowed().map(|(name, arguments, _)| format!("{name}{arguments}")).collect();
            return Err(format!("You can call a vote on: {}.", choices.join(", ")).into());
        };
        let motion = draft(self, line.joined_from(2).as_bstr())?;
        self.tell_all(text!(client.name, "^7 called a vote: ", motion.title));
        self.host.set_configstring(config::VOTE_TEXT, &motion.title);
        self.state.poll = Some(Poll { motion, called_at: self.state.now, passed_at: None });
        self.state.clients[caller].votes_called += 1;
        self.state.clients[caller].ballot = Some(true);
        self.host.set_configstring(config::VOTE_TIME, self.state.now.to_string());
        Ok(())
    }

    pub(crate) fn cast_vote(&mut self, voter: ClientId, line: &Args) -> Outcome {
        self.state.poll.as_ref().filter(|poll| poll.passed_at.is_none()).ok_or("No vote is in progress.")?;
        self.state.clients[voter].ballot = Some(match line.word(1).first() {
            Some(b'y' | b'Y' | b'1') => true,
            Some(b'n' | b'N' | b'0') => false,
            _ => return Err("Usage: vote yes | no".into()),
        });
        self.tell(voter, "Vote cast.");
        Ok(())
    }

    pub(crate) fn cancel_vote(&mut self) -> Outcome {
        self.state.poll.take().ok_or("No vote is in progress.")?;
        self.close_ballots("Vote failed.");
        Ok(())
    }

    pub(crate) fn drop_vote_on(&mut self, leaver: ClientId) {
        if self.state.poll.take_if(|poll| poll.motion.subject == Some(leaver)).is_some() {
            self.close_ballots("The vote has lapsed.");
        }
    }

    pub(crate) fn count_votes(&mut self) {
        let (now, clients) = (self.state.now, &self.state.clients);
        if let Some(passed) = self.state.poll.take_if(|poll| poll.passed_at.is_some_and(|time| now - time >= NOTICE)) {
            self.host.queue_command(passed.motion.command);
        }
        let Some(poll) = self.state.poll.as_mut().filter(|poll| poll.passed_at.is_none()) else { return };
        let voters = clients.matching(|client| client.is_playing() && !client.is_bot);
        let [yes, no] = [true, false].map(|side| voters.iter().filter(|&&id| clients[id].ballot == Some(side)).count());
        self.host.set_configstring(config::VOTE_YES, yes.to_string());
        self.host.set_configstring(config::VOTE_NO, no.to_string());
        let is_over = now - poll.called_at >= config::VOTE_DURATION;
        let is_light = self.settings.flags().contains(DmFlags::LIGHT_VOTING);
        match verdict([yes, no], voters.len()).or(is_over.then(|| is_light && carries_lightly([yes, no], voters.len())))
        {
            Some(true) => {
                poll.passed_at = Some(now);
                self.close_ballots("Vote passed.");
            }
            Some(false) => {
                self.state.poll = None;
                self.close_ballots("Vote failed.");
            }
            None => {}
        }
    }

    fn close_ballots(&mut self, news: &str) {
        ClientId::all().for_each(|id| self.state.clients[id].ballot = None);
        self.host.set_configstring(config::VOTE_TIME, "");
        self.tell_all(news);
    }

    /// Loading a map resets `nextmap`, so the admin's is put back.
    fn draft_map(&self, name: &BStr) -> Result<Motion, BString> {
        let command = text!(self.map_command(name)?, "; set nextmap ", quoted(self.host.cvar("nextmap")));
        Motion::new(text!("Play ", name), command)
    }

    fn draft_mode(&self, number: &BStr) -> Result<Motion, BString> {
        let mode = modes::numbered::<M>(whole_number(number).ok_or("g_gametype takes a number.")?)?;
        if mode.terms(&self.settings).flags && !self.state.map_has_flags {
            return Err("This map has no flags. Vote for one that has, first.".into());
        }
        let mode = mode.game_type();
        Motion::new(
            format!("Play {}", mode.name().to_lowercase()),
            format!("set g_gametype {}; map_restart 0", mode.wire()),
        )
    }

    fn draft_kick(&self, player: &BStr) -> Result<Motion, BString> {
        let id = self.find_player(player)?;
        let client =
            Some(&self.state.clients[id]).filter(|client| !client.is_host).ok_or("The host cannot be kicked.")?;
        Ok(Motion { title: text!("Kick ", client.name), command: format!("clientkick {id}").into(), subject: Some(id) })
    }
}

impl Settings {
    fn allows_vote_on(&self, name: &str) -> bool {
        let mut allowed = self.vote_names.text().split_str("/");
        allowed.any(|allowed| allowed == b"*" || allowed.eq_ignore_ascii_case(name.as_bytes()))
    }

    pub(crate) fn vote_flags(&self) -> i32 {
        (0..).zip(FLAGGED).filter(|(_, name)| self.allows_vote_on(name)).map(|(bit, _)| 1 << bit).sum()
    }
}

fn whole_number(text: &BStr) -> Option<i32> {
    text.to_str().ok()?.parse().ok()
}

/// Whether the vote has passed or failed, if it has done either.
fn verdict([yes, no]: [usize; 2], voters: usize) -> Option<bool> {
    (yes > voters / 2).then_some(true).or((no >= voters / 2).then_some(false))
}

/// Whether those who took part are enough, when the time is up.
fn carries_lightly([yes, no]: [usize; 2], voters: usize) -> bool {
    yes > 2 * no || (yes > no && yes >= 2 && 10 * yes > 3 * voters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vote_needs_more_than_half() {
        let verdicts = [([1, 0], 1), ([1, 0], 2), ([1, 1], 2), ([2, 1], 4), ([3, 1], 5), ([2, 2], 5)];
        let expected = [Some(true), None, Some(false), None, Some(true), Some(false)];
        assert_eq!(verdicts.map(|(count, voters)| verdict(count, voters)), expected);
    }

    #[test]
    fn light_voting_forgives_those_who_abstain() {
        let counts = [([1, 0], 8), ([3, 2], 9), ([3, 2], 10), ([1, 1], 4)];
        assert_eq!(counts.map(|(count, voters)| carries_lightly(count, voters)), [true, true, false, false]);
    }
}
