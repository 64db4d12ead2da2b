//! How loud a place is on each side.

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, SoundId};

/// The gain on both sides of a sound that has no place, which is twice that of one straight ahead.
pub(crate) const FULL: Vec2 = Vec2::splat(0.5);
const FULL_VOLUME_RANGE: f32 = 80.0;
const FADE_PER_UNIT: f32 = 0.0008;
/// In units a second, so that a rocket's pitch falls by a fifth as it passes.
const SPEED_OF_SOUND: f32 = 9000.0;

/// How a voice sounds from where the listener is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone {
    pub(crate) gain: Vec2,
    /// Multiplies the sound's rate.
    pub(crate) pitch: f32,
}

impl Tone {
    pub(crate) fn steady(gain: Vec2) -> Self {
        Self { gain, pitch: 1.0 }
    }
}

/// Who hears.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listener {
    /// Its own sounds are heard on both sides.
    pub entity: EntityId,
    /// Its ears.
    pub origin: Vec3,
    /// The direction of its left ear.
    pub left: Vec3,
}

/// A sound that an entity keeps playing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loop {
    /// The sound.
    pub sound: SoundId,
    /// Where.
    pub origin: Vec3,
    /// Its motion, which bends its pitch.
    pub velocity: Vec3,
    /// Whether it outlasts the frame. Those are the map's ambience, and are quieter.
    pub lasting: bool,
}

impl Listener {
    /// The Doppler effect. Modules do not say how the listener moves, so only the source counts.
    pub(crate) fn pitch_of(&self, source: &Loop) -> f32 {
        let receding = (source.origin - self.origin).normalize_or_zero().dot(source.velocity) / SPEED_OF_SOUND;
        if receding.is_finite() { 1.0 / (1.0 + receding.clamp(-0.5, 1.0)) } else { 1.0 }
    }

    /// The gain on the left and on the right.
    pub(crate) fn hears(&self, origin: Vec3) -> Vec2 {
        let offset = origin - self.origin;
        let falloff = 1.0 - FADE_PER_UNIT * (offset.length() - FULL_VOLUME_RANGE).max(0.0);
        let leftward = offset.normalize_or_zero().dot(self.left).clamp(-1.0, 1.0);
        let gain = FULL * falloff.max(0.0) * Vec2::new(1.0 + leftward, 1.0 - leftward) / 2.0;
        if gain.is_finite() && offset.is_finite() { gain } else { Vec2::ZERO }
    }
}
