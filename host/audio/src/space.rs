//! How loud a place is on each side.

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, SoundId};

/// The gain on both sides of a sound that has no place, which is twice that of one straight ahead.
pub(crate) const FULL: Vec2 = Vec2::splat(0.5);
const FULL_VOLUME_RANGE: f32 = 80.0;
const FADE_PER_UNIT: f32 = 0.0008;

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
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// The sound.
    pub sound: SoundId,
    /// Where.
    pub origin: Vec3,
    /// Whether it outlasts the frame. Those are the map's ambience, and are quieter.
    pub lasting: bool,
}

impl Listener {
    /// The gain on the left and on the right.
    pub(crate) fn hears(&self, origin: Vec3) -> Vec2 {
        let offset = origin - self.origin;
        let falloff = 1.0 - FADE_PER_UNIT * (offset.length() - FULL_VOLUME_RANGE).max(0.0);
        let leftward = offset.normalize_or_zero().dot(self.left).clamp(-1.0, 1.0);
        let gain = FULL * falloff.max(0.0) * Vec2::new(1.0 + leftward, 1.0 - leftward) / 2.0;
        if gain.is_finite() && offset.is_finite() { gain } else { Vec2::ZERO }
    }
}
