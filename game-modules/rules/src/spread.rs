//! Where scattered shots go. It follows from a seed, so a client can draw what its server fired.

use std::f32::consts::TAU;

use glam::Vec3;
use temblor_abi::angles::{Basis, perpendicular};

/// How far bullets and pellets reach.
pub const RANGE: f32 = 131_072.0;
/// A weapon's spread is given at a sixteenth of the range.
const SPREAD_SCALE: f32 = 16.0;

/// The draws of one shot.
#[derive(Clone, Debug)]
pub struct Scatter(i32);

impl Scatter {
    /// The draws of this seed.
    pub fn new(seed: i32) -> Self {
        Self(seed)
    }

    /// The point that a bullet flies towards.
    pub fn bullet(&mut self, muzzle: Vec3, aim: Basis, spread: f32) -> Vec3 {
        let (sine, cosine) = (self.unit() * TAU).sin_cos();
        let up = sine * self.signed() * spread * SPREAD_SCALE;
        let right = cosine * self.signed() * spread * SPREAD_SCALE;
        muzzle + RANGE * aim.forward + right * aim.right + up * aim.up
    }

    /// The point that the next pellet flies towards. `direction` is the one that the event carries.
    pub fn pellet(&mut self, muzzle: Vec3, direction: Vec3, spread: f32) -> Vec3 {
        let forward = direction.normalize_or_zero();
        let right = perpendicular(forward);
        let [across, up] = [(); 2].map(|()| self.signed() * spread * SPREAD_SCALE);
        muzzle + RANGE * forward + across * right + up * forward.cross(right)
    }

    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(69069).wrapping_add(1);
        (self.0 & 0xffff) as f32 / 65536.0
    }

    fn signed(&mut self) -> f32 {
        2.0 * (self.unit() - 0.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pellet_of_seed_zero_follows_the_generator() {
        // The draws are 1 and 69070 mod 65536, of 65536; firing along x, the pattern's axes are y and z.
        let offset = |draw: f32| 2.0 * (draw / 65536.0 - 0.5) * 700.0 * 16.0;
        let end = Scatter::new(0).pellet(Vec3::ZERO, Vec3::X * 4096.0, 700.0);
        assert_eq!(end, Vec3::new(RANGE, offset(1.0), offset(3534.0)));
    }
}
