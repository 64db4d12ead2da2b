//! Which sound has which of the mixer's voices.

use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, SoundId};
use temblor_formats::sound::Sound;

use crate::mixer::{Order, VOICES};
use crate::space::Tone;

const EFFECT_VOICES: usize = 96;
/// The same sound on the same entity is refused this soon after the last, as the pellets of one shot would stack up.
const MIN_GAP: Duration = Duration::from_millis(50);
const MAX_COPIES: usize = 8;

/// Where an effect is heard from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Nowhere,
    At(Vec3),
    OnEntity,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    pub(crate) sound: SoundId,
    pub(crate) entity: EntityId,
    pub(crate) place: Place,
    /// The player's own sounds and the announcer's give up their voices last.
    pub(crate) is_spared: bool,
    pub(crate) started: Duration,
    pub(crate) ends: Duration,
}

pub(crate) struct Voices {
    effects: [Option<Effect>; EFFECT_VOICES],
    /// All loops of one sound share a voice.
    loops: [Option<SoundId>; VOICES - EFFECT_VOICES],
    /// What the mixer was last told; `None` for a voice that it has yet to start.
    tones: [Option<Tone>; VOICES],
}

impl Voices {
    pub(crate) fn new() -> Self {
        Self { effects: [None; _], loops: [None; _], tones: [None; _] }
    }

    /// Takes a free voice, or else the oldest: of the same entity if it has one, and of those that are spared only
    /// last.
    pub(crate) fn start(&mut self, new: Effect) {
        let copies = || self.effects.iter().flatten().filter(|old| (old.sound, old.entity) == (new.sound, new.entity));
        if copies().count() >= MAX_COPIES || copies().any(|old| new.started < old.started + MIN_GAP) {
            return;
        }
        let worth =
            |&voice: &usize| self.effects[voice].map(|old| (old.is_spared, old.entity != new.entity, old.started));
        let voice = (0..EFFECT_VOICES).min_by_key(worth).unwrap_or_default();
        (self.effects[voice], self.tones[voice]) = (Some(new), None);
    }

    /// Ends the effects at the next update.
    pub(crate) fn stop_effects(&mut self) {
        self.effects.iter_mut().flatten().for_each(|effect| effect.ends = Duration::ZERO);
    }

    /// The orders that bring the mixer up to date. `loops` holds each audible sound once, loudest first.
    pub(crate) fn update<'a>(
        &mut self,
        now: Duration,
        hear: impl Fn(&Effect) -> Vec2,
        loops: &[(SoundId, Tone)],
        sound: impl Fn(SoundId) -> Option<&'a Arc<Sound>>,
        mut send: impl FnMut(Order),
    ) {
        let tones = &mut self.tones;
        let mut tell = |voice: usize, playing: Option<(SoundId, Tone)>| {
            let tone = playing.map(|(_, tone)| tone);
            match (std::mem::replace(&mut tones[voice], tone), playing) {
                (None, Some((id, tone))) => {
                    let start = |sound: &Arc<Sound>| Order::Start {
                        voice,
                        sound: sound.clone(),
                        tone,
                        looping: voice >= EFFECT_VOICES,
                    };
                    sound(id).map(start).into_iter().for_each(&mut send);
                }
                (told, _) if told != tone => {
                    send(Order::Change { voice, tone: tone.unwrap_or(Tone::steady(Vec2::ZERO)) });
                }
                _ => {}
            }
        };
        for (voice, slot) in self.effects.iter_mut().enumerate() {
            slot.take_if(|effect| effect.ends <= now);
            tell(voice, slot.map(|effect| (effect.sound, Tone::steady(hear(&effect)))));
        }

        let loops = &loops[..loops.len().min(self.loops.len())];
        let mut newcomers = loops.iter().filter({
            let before = self.loops;
            move |(id, _)| !before.contains(&Some(*id))
        });
        for (voice, slot) in (EFFECT_VOICES..).zip(&mut self.loops) {
            // A voice that has just ended fades out for a frame before it is used again.
            let playing = slot.map_or_else(|| newcomers.next(), |own| loops.iter().find(|(id, _)| *id == own)).copied();
            *slot = playing.map(|(id, _)| id);
            tell(voice, playing);
        }
    }
}
