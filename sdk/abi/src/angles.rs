//! The ABI's angles: pitch (positive is down), yaw (counter-clockwise from +x) and roll, in degrees.
//!
//! Prediction depends on the rounding here, so the order of operations is part of the contract.

use glam::Vec3;

/// The directions that a set of angles faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis {
    /// +x at zero angles.
    pub forward: Vec3,
    /// −y at zero angles.
    pub right: Vec3,
    /// +z at zero angles.
    pub up: Vec3,
}

impl Basis {
    /// The basis of (pitch, yaw, roll).
    #[doc(alias = "AngleVectors")]
    pub fn new(angles: Vec3) -> Self {
        let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(|degrees| {
            let radians = f64::from((f64::from(degrees) * (std::f64::consts::TAU / 360.0)) as f32);
            (radians.sin() as f32, radians.cos() as f32)
        });
        Self {
            forward: Vec3::new(cp * cy, cp * sy, -sp),
            right: Vec3::new(-sr * sp * cy + cr * sy, -sr * sp * sy - cr * cy, -sr * cp),
            up: Vec3::new(cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp),
        }
    }

    /// Forward, left and up: the axes of views, models and listeners.
    #[doc(alias = "AnglesToAxis")]
    pub fn axes(self) -> [Vec3; 3] {
        [self.forward, -self.right, self.up]
    }
}

/// The pitch (−90 to 90) and yaw (0 to 360) that face along `direction`.
#[doc(alias = "vectoangles")]
pub fn facing(direction: Vec3) -> Vec3 {
    let yaw = direction.y.atan2(direction.x).to_degrees();
    let pitch = -direction.z.atan2(direction.truncate().length()).to_degrees();
    Vec3::new(pitch, if yaw < 0.0 { yaw + 360.0 } else { yaw }, 0.0)
}

/// Degrees as the 65536ths of a turn that user commands carry.
#[doc(alias = "ANGLE2SHORT")]
pub fn to_short(degrees: f32) -> i32 {
    (degrees * 65536.0 / 360.0) as i32 & 0xffff
}

/// 65536ths of a turn as degrees.
#[doc(alias = "SHORT2ANGLE")]
pub fn from_short(short: i32) -> f32 {
    short as f32 * (360.0 / 65536.0)
}

/// The same angle between −180 and 180.
pub fn wrap(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// The coordinate axis least aligned with the unit vector `normal`, made perpendicular to it.
#[doc(alias = "PerpendicularVector")]
pub fn perpendicular(normal: Vec3) -> Vec3 {
    let axis = Vec3::AXES[normal.abs().min_position()];
    (axis - normal * normal.dot(axis)).normalize_or_zero()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_pitch_looks_down_and_positive_yaw_turns_left() {
        assert_eq!(Basis::new(Vec3::ZERO).axes(), Vec3::AXES);
        let angles = Vec3::new(30.0, 90.0, 0.0);
        let forward = Basis::new(angles).forward;
        assert!(forward.abs_diff_eq(Vec3::new(0.0, 0.866_025, -0.5), 1e-6));
        assert!(facing(forward).abs_diff_eq(angles, 1e-4));
    }

    #[test]
    fn shorts_wrap_around() {
        assert_eq!(to_short(-90.0), 49152);
        assert_eq!(wrap(from_short(49152)), -90.0);
    }

    #[test]
    fn the_first_smallest_axis_gives_the_perpendicular() {
        assert_eq!(perpendicular(Vec3::Z), Vec3::X);
        assert_eq!(perpendicular(Vec3::X), Vec3::Y);
    }
}
