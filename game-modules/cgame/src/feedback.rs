//! What the viewer is told about their own fortunes.

use std::collections::VecDeque;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{EntityState, PlayerState};
use temblor_module::text::number;
use temblor_rules::wire::{Event, Persistent, Rank, config};
use temblor_rules::{Player, WeaponId};

use crate::media::{shader, sound};
use crate::{Cgame, Mod};

/// Milliseconds that the announcer takes over one line.
const LINE_TIME: i32 = 1300;
const REMEMBERED_EVENTS: usize = 16;
const LOW_AMMO: i32 = 3;
/// Each award's counter, its call and its medal.
pub(crate) const AWARDS: [(Persistent, &str, &str); 3] = [
    (Persistent::Impressive, sound::IMPRESSIVE, shader::IMPRESSIVE),
    (Persistent::Excellent, sound::EXCELLENT, shader::EXCELLENT),
    (Persistent::GauntletFrags, sound::HUMILIATION, shader::GAUNTLET),
];

#[derive(Default)]
pub(crate) struct Feedback {
    /// The sequence number, event and parameter of the viewer's latest events. Prediction raises each many times.
    played: [Option<[i32; 3]>; REMEMBERED_EVENTS],
    announcements: VecDeque<&'static str>,
    silent_from: i32,
    best_score: i32,
    /// The weapons that the viewer could fire in the last frame. Only another one is worth changing to when it is picked up.
    pub loaded: [bool; WeaponId::COUNT],
}

impl Feedback {
    pub(crate) fn restart(&mut self) {
        *self = Self { announcements: [sound::FIGHT].into(), ..Self::default() };
    }

    /// The events in a player's queue that have not been seen there before.
    fn fresh_events(&mut self, player: &PlayerState) -> [Option<(i32, i32)>; 2] {
        [2, 1].map(|age| {
            // The wire carries sixteen bits of the sequence, and eight of each parameter.
            let sequence = (player.event_sequence - age) & 0xffff;
            let (event, parameter) = (player.events[sequence as usize & 1], player.event_parms[sequence as usize & 1]);
            let record = Some([sequence, event, parameter & 0xff]);
            (std::mem::replace(&mut self.played[sequence as usize % REMEMBERED_EVENTS], record) != record)
                .then_some((event, parameter))
        })
    }
}

impl<M: Mod> Cgame<M> {
    /// The view has come to a player whose past is not news.
    pub(crate) fn begin_watching(&mut self, player: &PlayerState) {
        self.feedback.fresh_events(player);
        self.selected = player.held();
    }

    pub(crate) fn play_own_events(&mut self, player: PlayerState) {
        for (event, parameter) in self.feedback.fresh_events(&player).into_iter().flatten() {
            self.play_own_event(&player, event, parameter);
        }
    }

    fn play_own_event(&mut self, player: &PlayerState, event: i32, parameter: i32) {
        let mut entity = EntityState { event_parm: parameter, ..EntityState::default() };
        player.describe(&mut entity);
        if entity.number.client().is_some() {
            self.play_event(event & !Event::SEQUENCE_BITS, &entity, player.origin);
        }
    }

    /// Compares the viewer in two successive snapshots.
    pub(crate) fn notice_changes(&mut self, before: &PlayerState, after: &PlayerState) {
        let rose = |slot| after.persistent(slot) > before.persistent(slot);
        if before.persistent(Persistent::SpawnCount) != after.persistent(Persistent::SpawnCount) {
            self.selected = after.held();
        } else if after.damage_count > 0
            && (before.damage_event != after.damage_event || after.health() < before.health() - 1)
        {
            self.feel_damage(after);
        }
        if before.external_event != after.external_event {
            self.play_own_event(after, after.external_event, after.external_event_parm);
        }
        if rose(Persistent::Hits) {
            self.media.play_local(sound::HIT);
            self.hud.hit_at = Some(self.now);
        }
        for (counter, call, medal) in AWARDS.into_iter().filter(|&(counter, ..)| rose(counter)) {
            self.feedback.announcements.push_back(call);
            self.hud.medal = Some((medal, after.persistent(counter), self.now));
        }
        let weapon = after.held();
        if before.rounds(weapon) > LOW_AMMO && (0..=LOW_AMMO).contains(&after.rounds(weapon)) && after.is_alive() {
            self.media.play_local(sound::LOW_AMMO);
        }
        if !self.level.is_over() {
            self.follow_the_race(before, after);
        }
    }

    fn feel_damage(&mut self, player: &PlayerState) {
        let bytes = [player.damage_pitch, player.damage_yaw, 0];
        let push = (bytes != [255, 255, 0])
            .then(|| Basis::new(Vec3::from(bytes.map(|byte| byte as f32)) * (360.0 / 256.0)).forward);
        let severity = (player.damage_count as f32 / 60.0).clamp(0.25, 1.0);
        self.camera.flinch(4.0 * severity, push, self.now);
        self.hud.wound = Some((severity, push.map(|push| -push), self.now));
    }

    fn follow_the_race(&mut self, before: &PlayerState, after: &PlayerState) {
        let [was, is] = [before, after].map(|player| Rank::from_wire(player.persistent(Persistent::Rank)));
        let best_score = number::int(self.level.string(config::SCORES[0]));
        let scored = std::mem::replace(&mut self.feedback.best_score, best_score) != best_score;
        let lead = match is {
            _ if is == was || best_score <= 0 || after.is_spectator() || self.level.setting("g_gametype") > 2 => None,
            Rank { behind: 0, tied: false } => Some(sound::TOOK_LEAD),
            Rank { behind: 0, tied: true } => Some(sound::TIED_LEAD),
            _ => (was.behind == 0).then_some(sound::LOST_LEAD),
        };
        let frag_limit = self.level.setting("fraglimit");
        let frags_left = [(1, sound::ONE_FRAG), (2, sound::TWO_FRAGS), (3, sound::THREE_FRAGS)]
            .into_iter()
            .find(|&(left, _)| scored && best_score > 0 && frag_limit.saturating_sub(left) == best_score);
        self.feedback.announcements.extend(lead.into_iter().chain(frags_left.map(|(_, call)| call)));
    }

    pub(crate) fn speak_announcements(&mut self) {
        let passes = |time: i32| self.previous_frame < time && time <= self.now;
        let (limit, start) = (self.level.setting("timelimit").clamp(0, 10_000) * 60_000, self.level.started_at());
        for (left, call) in [(300_000, sound::FIVE_MINUTES), (60_000, sound::ONE_MINUTE), (-2000, sound::SUDDEN_DEATH)]
        {
            if limit > left.max(0) && passes(start.wrapping_add(limit - left)) && !self.level.is_over() {
                self.feedback.announcements.push_back(call);
            }
        }
        if self.player.powerups.iter().any(|&until| until > 0 && (1..=3).any(|seconds| passes(until - 1000 * seconds)))
        {
            self.media.play_local(sound::WEARING_OFF);
        }
        let feedback = &mut self.feedback;
        feedback.announcements.drain(..feedback.announcements.len().saturating_sub(3));
        if feedback.silent_from <= self.now
            && let Some(call) = feedback.announcements.pop_front()
        {
            feedback.silent_from = self.now + LINE_TIME;
            self.media.play_local(call);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_plays_once_unless_the_server_had_another_in_its_place() {
        let (mut feedback, start) = (Feedback::default(), PlayerState::default());
        feedback.fresh_events(&start);
        let after = |event: Event| {
            let mut player = start;
            player.add_event(event.wire(), 0);
            player
        };
        assert_eq!(feedback.fresh_events(&after(Event::Jump)), [None, Some((14, 0))]);
        assert_eq!(feedback.fresh_events(&start), [None, None]);
        assert_eq!(feedback.fresh_events(&after(Event::Jump)), [None, None]);
        assert_eq!(feedback.fresh_events(&after(Event::JumpPad)), [None, Some((13, 0))]);
    }
}
