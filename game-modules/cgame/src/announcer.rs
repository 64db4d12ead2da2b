//! The voice that calls the match: countdowns, the lead, limits and flags.

use std::collections::VecDeque;

use temblor_module::abi::{PlayerState, SoundChannel};
use temblor_rules::Player;
use temblor_rules::wire::{GameType, Persistent, Powerup, Rank, Team, TeamSound, config};

use crate::level::WarmUp;
use crate::media::names;
use crate::{Cgame, Mod};

names!(call {
    PREPARE = "feedback/prepare",
    THREE = "feedback/three",
    TWO = "feedback/two",
    ONE = "feedback/one",
    FIGHT = "feedback/fight",
    TOOK_LEAD = "feedback/takenlead",
    TIED_LEAD = "feedback/tiedlead",
    LOST_LEAD = "feedback/lostlead",
    ONE_FRAG = "feedback/1_frag",
    TWO_FRAGS = "feedback/2_frags",
    THREE_FRAGS = "feedback/3_frags",
    ONE_MINUTE = "feedback/1_minute",
    FIVE_MINUTES = "feedback/5_minute",
    SUDDEN_DEATH = "feedback/sudden_death",
    VOTE_NOW = "feedback/vote_now",
    IMPRESSIVE = "feedback/impressive",
    EXCELLENT = "feedback/excellent",
    HUMILIATION = "feedback/humiliation",
    DEFENCE = "feedback/defense",
    ASSIST = "feedback/assist",
    DENIED = "feedback/denied",
    NEAR_CAPTURE = "feedback/voc_holyshit",
    RED_LEADS = "feedback/redleads",
    BLUE_LEADS = "feedback/blueleads",
    TEAMS_TIED = "feedback/teamstied",
    RED_SCORES = "teamplay/voc_red_scores",
    BLUE_SCORES = "teamplay/voc_blue_scores",
    RED_RETURNED = "teamplay/voc_red_returned",
    BLUE_RETURNED = "teamplay/voc_blue_returned",
    YOU_HAVE_FLAG = "teamplay/voc_you_flag",
    WE_HAVE_FLAG = "teamplay/voc_team_flag",
    THEY_HAVE_FLAG = "teamplay/voc_enemy_flag",
    WE_HAVE_THE_ONE = "teamplay/voc_team_1flag",
    THEY_HAVE_THE_ONE = "teamplay/voc_enemy_1flag",
    BASE_ATTACKED = "teamplay/voc_base_attack",
    OUR_CAPTURE = "teamplay/flagcapture_yourteam",
    THEIR_CAPTURE = "teamplay/flagcapture_opponent",
    OUR_RETURN = "teamplay/flagreturn_yourteam",
    THEIR_RETURN = "teamplay/flagreturn_opponent",
    OUR_GRAB = "teamplay/flagtaken_yourteam",
    THEIR_GRAB = "teamplay/flagtaken_opponent",
    FAR_KAMIKAZE = "items/kam_explode_far",
});

/// Milliseconds that the announcer takes over one line.
const LINE_TIME: i32 = 1300;
/// Lines that have waited behind more than this many are stale.
const MOST_WAITING: usize = 4;
/// Milliseconds before the start, or before the time limit, and what is said then.
const COUNTDOWN: [(i32, &str); 3] = [(3000, call::THREE), (2000, call::TWO), (1000, call::ONE)];
const TIME_CALLS: [(i32, &str); 3] =
    [(300_000, call::FIVE_MINUTES), (60_000, call::ONE_MINUTE), (-2000, call::SUDDEN_DEATH)];

/// Says one line at a time.
#[derive(Default)]
pub struct Announcer {
    waiting: VecDeque<&'static str>,
    silent_from: i32,
    best_score: i32,
    /// The level has restarted, or its warm-up has ended.
    fight_is_due: bool,
}

impl Announcer {
    /// Plays a sound, as [`Media`](crate::Media) names them, once the lines before it have been said.
    pub fn say(&mut self, line: &'static str) {
        if !line.is_empty() && !self.waiting.contains(&line) {
            self.waiting.push_back(line);
            self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING));
        }
    }

    pub(crate) fn restart(&mut self) {
        *self = Self { fight_is_due: true, ..Self::default() };
    }

    fn next_line(&mut self, now: i32) -> Option<&'static str> {
        let line = self.waiting.pop_front_if(|_| self.silent_from <= now)?;
        self.silent_from = now + LINE_TIME;
        Some(line)
    }
}

impl<M: Mod> Cgame<M> {
    /// Says what the clock calls for in this frame, and the next waiting line.
    pub(crate) fn call_the_match(&mut self) {
        let (warm_up, round_start) = (self.level.warm_up(), self.round_start());
        let start = if let Some(WarmUp::Until(start)) = warm_up { Some(start) } else { round_start };
        for (left, line) in COUNTDOWN {
            if start.is_some_and(|start| self.passes(start.saturating_sub(left))) {
                self.speak(line);
            }
        }
        let match_begins = std::mem::take(&mut self.announcer.fight_is_due) && !self.level.has_rounds();
        if warm_up.is_none() && (match_begins || round_start.is_some_and(|start| self.passes(start))) {
            self.speak(call::FIGHT);
            self.hud.shout("FIGHT", self.now);
        }
        if let Some(end) = self.level.ends_at().filter(|_| warm_up.is_none() && !self.level.is_over()) {
            let began = self.level.number(config::LEVEL_START_TIME);
            for (time, line) in TIME_CALLS.map(|(left, line)| (end.saturating_sub(left), line)) {
                if time > began && self.passes(time) {
                    self.announcer.say(line);
                }
            }
        }
        if let Some(line) = self.announcer.next_line(self.now) {
            self.speak(line);
        }
    }

    /// When the present round began or the next will, in a mode that has them.
    pub(crate) fn round_start(&self) -> Option<i32> {
        Some(self.standings.round_start).filter(|&start| start > 0 && self.level.has_rounds() && !self.level.is_over())
    }

    fn speak(&self, line: &'static str) {
        if let Some(sound) = self.media.sound(line) {
            self.host.start_local_sound(sound, SoundChannel::ANNOUNCER);
        }
    }

    /// A configstring has changed.
    pub(crate) fn announce_change(&mut self, index: usize) {
        match (index, self.level.warm_up()) {
            (config::WARM_UP, Some(WarmUp::Until(_))) => self.announcer.say(call::PREPARE),
            (config::VOTE_TIME, _) if self.level.number(index) != 0 => self.announcer.say(call::VOTE_NOW),
            _ => {}
        }
    }

    /// Compares the viewer's place in two successive snapshots.
    pub(crate) fn follow_the_race(&mut self, before: &PlayerState, after: &PlayerState) {
        let [was, is] = [before, after].map(|player| Rank::from_wire(player.persistent(Persistent::Rank)));
        let best_score = config::SCORES.map(|index| self.level.number(index)).into_iter().max().unwrap_or(0);
        let scored = std::mem::replace(&mut self.announcer.best_score, best_score) != best_score;
        if best_score <= 0 || self.level.is_over() || self.level.warm_up().is_some() {
            return;
        }
        self.announcer.say(match is {
            _ if is == was || after.is_spectator() || self.level.game_type.has_teams() => "",
            Rank { behind: 0, tied: false } => call::TOOK_LEAD,
            Rank { behind: 0, tied: true } => call::TIED_LEAD,
            _ if was.behind == 0 => call::LOST_LEAD,
            _ => "",
        });
        let counts_frags = self.level.game_type <= GameType::TeamDeathmatch;
        self.announcer.say(
            match self.level.score_limit().filter(|_| scored && counts_frags).map(|limit| limit - best_score) {
                Some(1) => call::ONE_FRAG,
                Some(2) => call::TWO_FRAGS,
                Some(3) => call::THREE_FRAGS,
                _ => "",
            },
        );
    }

    pub(crate) fn play_team_sound(&mut self, sound: TeamSound) {
        let player = &self.timeline.current.player;
        let is_carrier = player.carried_flag().is_some() || player.has(Powerup::NeutralFlag);
        let (fanfare, line) = team_calls(sound, player.team(), is_carrier, self.level.game_type);
        self.media.play_local(fanfare);
        self.announcer.say(line);
    }
}

/// What a listener on `team` hears at once, and what the announcer says to them.
fn team_calls(sound: TeamSound, team: Team, is_carrier: bool, mode: GameType) -> (&'static str, &'static str) {
    use TeamSound::*;
    let by_side = |side, ours, theirs| if team == side { ours } else { theirs };
    let taken = |side| {
        let line = match (team == side, mode == GameType::OneFlag) {
            _ if team.side().is_none() => "",
            (true, _) if is_carrier => call::YOU_HAVE_FLAG,
            (true, false) => call::WE_HAVE_FLAG,
            (true, true) => call::WE_HAVE_THE_ONE,
            (false, false) => call::THEY_HAVE_FLAG,
            (false, true) => call::THEY_HAVE_THE_ONE,
        };
        (by_side(side, call::OUR_GRAB, call::THEIR_GRAB), line)
    };
    match sound {
        RedCapture => (by_side(Team::Red, call::OUR_CAPTURE, call::THEIR_CAPTURE), ""),
        BlueCapture => (by_side(Team::Blue, call::OUR_CAPTURE, call::THEIR_CAPTURE), ""),
        RedReturn => (by_side(Team::Blue, call::OUR_RETURN, call::THEIR_RETURN), call::BLUE_RETURNED),
        BlueReturn => (by_side(Team::Red, call::OUR_RETURN, call::THEIR_RETURN), call::RED_RETURNED),
        RedTaken => taken(Team::Red),
        BlueTaken => taken(Team::Blue),
        RedObeliskAttacked => ("", by_side(Team::Red, call::BASE_ATTACKED, "")),
        BlueObeliskAttacked => ("", by_side(Team::Blue, call::BASE_ATTACKED, "")),
        RedScored => ("", call::RED_SCORES),
        BlueScored => ("", call::BLUE_SCORES),
        RedTookLead => ("", call::RED_LEADS),
        BlueTookLead => ("", call::BLUE_LEADS),
        TeamsTied => ("", call::TEAMS_TIED),
        Kamikaze => (call::FAR_KAMIKAZE, ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_hears_a_taken_flag_in_its_own_way() {
        let listeners = [(Team::Red, true), (Team::Red, false), (Team::Blue, true), (Team::Spectator, false)];
        let heard = |(team, is_carrier)| team_calls(TeamSound::RedTaken, team, is_carrier, GameType::CaptureTheFlag).1;
        assert_eq!(listeners.map(heard), [call::YOU_HAVE_FLAG, call::WE_HAVE_FLAG, call::THEY_HAVE_FLAG, ""]);
    }

    #[test]
    fn lines_wait_their_turn_and_are_not_repeated() {
        let mut announcer = Announcer::default();
        [call::EXCELLENT, "", call::EXCELLENT, call::TOOK_LEAD].into_iter().for_each(|line| announcer.say(line));
        let said = [0, 1299, 1300, 9000].map(|now| announcer.next_line(now));
        assert_eq!(said, [Some(call::EXCELLENT), None, Some(call::TOOK_LEAD), None]);
    }
}
