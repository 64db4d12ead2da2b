//! Ladders, on Quake II's maps.

use glam::Vec3;
use temblor_abi::SurfaceFlags;

use super::Profile;
use super::slice::Slice;
use super::slide::Gravity;
use crate::{Collision, Player};

const CLIMBING_SPEED: f32 = 200.0;
/// Along the rungs, and against them: enough to step off at the top.
const SIDEWAYS_SPEED: f32 = 100.0;
/// Degrees up or down at which moving forward climbs.
const LEAST_PITCH: f32 = 15.0;
/// A player's speed comes this much nearer to what they ask for in a second.
const GRIP: f32 = 2400.0;
/// A surface is faced from a unit away. The maps were made for a player who is a unit wider all round.
const REACH: f32 = 2.0;

impl<W: Collision> Slice<'_, W> {
    /// How fast the player asks to go up, if they are on a ladder.
    pub(super) fn ladder_speed(&self) -> Option<f32> {
        if self.setup.physics.profile != Profile::Quake2 || !self.player.is_alive() {
            return None;
        }
        let (origin, pitch) = (self.player.origin, self.player.view_angles.x);
        let ahead = self.trace(origin, origin + self.view.forward.with_z(0.0).normalize_or_zero() * REACH);
        let way = match self.command.forward > 0 && pitch.abs() >= LEAST_PITCH {
            true => -pitch.signum(),
            false => f32::from(self.command.up.signum()),
        };
        let is_there = ahead.fraction < 1.0 && ahead.surface.contains(SurfaceFlags::LADDER);
        (is_there && (way > 0.0 || !self.walking)).then_some(way * CLIMBING_SPEED)
    }

    pub(super) fn climb(&mut self, rise: f32) {
        let level = self.wish(|axis| axis.with_z(0.0).normalize_or_zero()).normalize_or_zero() * SIDEWAYS_SPEED;
        self.player.velocity = self.player.velocity.move_towards(level + Vec3::Z * rise, GRIP * self.seconds);
        self.step_slide(Gravity::Off);
    }
}
