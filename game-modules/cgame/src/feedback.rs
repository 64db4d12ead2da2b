//! What the viewer is told about their own fortunes.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{ClientId, EntityState, PlayerState};
use temblor_rules::wire::{Event, Persistent, PlayerEvents};
use temblor_rules::{ItemKind, Player, WeaponId};

use crate::announcer::call;
use crate::hud::Wound;
use crate::media::{shader, sound};
use crate::{Cgame, Mod};

const REMEMBERED_EVENTS: usize = 16;
/// Each award's counter, its call and its medal.
pub(crate) const AWARDS: [(Persistent, &str, &str); 6] = [
    (Persistent::Impressive, call::IMPRESSIVE, shader::IMPRESSIVE),
    (Persistent::Excellent, call::EXCELLENT, shader::EXCELLENT),
    (Persistent::GauntletFrags, call::HUMILIATION, shader::GAUNTLET),
    (Persistent::Defend, call::DEFENCE, shader::DEFEND),
    (Persistent::Assist, call::ASSIST, shader::ASSIST),
    (Persistent::Captures, "", shader::CAPTURE),
];
const MISHAPS: [(PlayerEvents, &str); 3] = [
    (PlayerEvents::DENIED, call::DENIED),
    (PlayerEvents::HUMILIATED, call::HUMILIATION),
    (PlayerEvents::NEAR_CAPTURE, call::NEAR_CAPTURE),
];

#[derive(Default)]
pub(crate) struct Feedback {
    /// The sequence number, event and parameter of the viewer's latest events. Prediction raises each many times.
    played: [Option<[i32; 3]>; REMEMBERED_EVENTS],
    /// When the viewer was last unable to fire each weapon.
    lacked_at: [i32; WeaponId::COUNT],
}

impl Feedback {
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
        self.hud.forget_viewer();
    }

    pub(crate) fn play_own_events(&mut self, player: PlayerState) {
        for (event, parameter) in self.feedback.fresh_events(&player).into_iter().flatten() {
            self.play_own_event(&player, event, parameter);
        }
    }

    fn play_own_event(&mut self, player: &PlayerState, event: i32, parameter: i32) {
        let entity = EntityState { event_parm: parameter, ..entity_of(player) };
        // The viewer's pain follows from their health, which tells of every wound.
        if entity.number.client().is_some() && event & !Event::SEQUENCE_BITS != Event::Pain.wire() {
            self.play_event(event & !Event::SEQUENCE_BITS, &entity, player.origin);
        }
    }

    /// Keeps up with the viewer's weapons and power-ups, once in a frame.
    pub(crate) fn note_weapons(&mut self) {
        for weapon in WeaponId::all().filter(|&weapon| !self.player.can_fire(weapon)) {
            self.feedback.lacked_at[weapon.index()] = self.now;
        }
        if self.is_watching() {
            self.selected = self.player.held();
        }
        if self.hud.weapon.latest() != Some(&self.selected) {
            self.hud.weapon.show(self.selected, self.now);
        }
        let is_running_out = |&until: &i32| until > 0 && (1..=5).any(|seconds| self.passes(until - 1000 * seconds));
        if self.player.powerups.iter().any(is_running_out) {
            self.media.play_local(sound::WEARING_OFF);
        }
    }

    /// Whether the viewer has only just become able to fire a weapon. They may have it before they hear of its pick-up.
    pub(crate) fn is_newly_loaded(&self, weapon: WeaponId) -> bool {
        self.now - self.feedback.lacked_at[weapon.index()] <= Event::LIFETIME
    }

    /// The rounds in one box of a weapon's ammunition.
    pub(crate) fn box_of(&self, weapon: WeaponId) -> i32 {
        self.tables.item_of_kind(ItemKind::Ammo(weapon)).map_or(1, |(_, item)| item.quantity.max(1))
    }

    pub(crate) fn is_low_on_ammo(&self, player: &PlayerState, weapon: WeaponId) -> bool {
        (0..=self.box_of(weapon) * 2 / 5).contains(&player.rounds(weapon))
    }

    /// Compares the viewer in two successive snapshots.
    pub(crate) fn notice_changes(&mut self, before: &PlayerState, after: &PlayerState) {
        let change = |slot| after.persistent(slot) - before.persistent(slot);
        if change(Persistent::SpawnCount) != 0 {
            self.selected = after.held();
            self.hud.forget_viewer();
        } else if before.team() == after.team() {
            self.notice_harm(before, after);
        }
        if before.external_event != after.external_event {
            self.play_own_event(after, after.external_event, after.external_event_parm);
        }
        if before.team() != after.team() {
            return;
        }
        match change(Persistent::Hits) {
            ..0 => self.media.play_local(sound::HIT_MATE),
            0 => {}
            1.. => {
                self.media.play_local(sound::HIT);
                self.hud.hit.show((), self.now);
            }
        }
        for (counter, line, medal) in AWARDS.into_iter().filter(|&(counter, ..)| change(counter) > 0) {
            self.announcer.say(line);
            self.hud.add_medal(medal, after.persistent(counter), self.now);
        }
        let flipped = after.persistent(Persistent::PlayerEvents) ^ before.persistent(Persistent::PlayerEvents);
        for (_, line) in MISHAPS.into_iter().filter(|(bit, _)| flipped & bit.bits() != 0) {
            self.announcer.say(line);
        }
        self.follow_the_race(before, after);
    }

    fn notice_harm(&mut self, before: &PlayerState, after: &PlayerState) {
        // Surplus health ebbs by one point at a time.
        let is_hurt = after.health() < before.health() - 1;
        let is_new_blow = before.damage_event != after.damage_event;
        if after.damage_count > 0 && (is_hurt || is_new_blow) {
            self.feel_damage(after, is_new_blow);
        }
        if is_hurt && after.is_alive() {
            self.wince(&entity_of(after), after.origin, after.health());
        }
        let weapon = after.held();
        if after.is_alive() && self.is_low_on_ammo(after, weapon) && !self.is_low_on_ammo(before, weapon) {
            self.media.play_local(sound::LOW_AMMO);
        }
    }

    /// The server counts a stream of wounds as one blow in a while, so that the view does not shudder.
    fn feel_damage(&mut self, player: &PlayerState, is_new_blow: bool) {
        let bytes = [player.damage_pitch, player.damage_yaw, 0];
        let push = (bytes != [255, 255, 0])
            .then(|| Basis::new(Vec3::from(bytes.map(|byte| byte as f32)) * (360.0 / 256.0)).forward);
        // The same wound weighs more on a player who is nearly dead.
        let felt = player.damage_count as f32 * 40.0 / player.health().max(40) as f32;
        if is_new_blow {
            self.camera.flinch(felt.clamp(5.0, 10.0) * self.settings.kick.float().clamp(0.0, 1.0), push, self.now);
        }
        let wound = Wound { severity: (felt / 30.0).clamp(0.3, 1.0), source: push.map(|push| -push) };
        self.hud.wound.show(wound, self.now);
        let attacker = ClientId::new(player.persistent(Persistent::Attacker));
        if let Some(attacker) = attacker.filter(|attacker| attacker.number() != player.client_num) {
            self.hud.attacker.show(attacker, self.now);
        }
    }
}

/// What others see of a player.
pub(crate) fn entity_of(player: &PlayerState) -> EntityState {
    let mut entity = EntityState::default();
    player.describe(&mut entity);
    entity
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
