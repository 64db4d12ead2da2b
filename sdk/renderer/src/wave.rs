//! Values that swing with time.

use std::f64::consts::TAU;

use glam::{IVec4, Vec4};

/// `base + amplitude · form(phase + time · frequency)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Wave {
    /// Its shape.
    pub form: Waveform,
    /// What it swings about.
    pub base: f32,
    /// How far.
    pub amplitude: f32,
    /// In cycles.
    pub phase: f32,
    /// Cycles in a second.
    pub frequency: f32,
}

/// The shape of one cycle of a [`Wave`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Waveform {
    /// From 0 up to 1, down to −1 and back.
    #[default]
    Sine,
    /// 1, then −1.
    Square,
    /// As the sine, in straight lines.
    Triangle,
    /// From 0 to 1.
    Sawtooth,
    /// From 1 to 0.
    InverseSawtooth,
    /// [`noise`], which has no cycle.
    Noise,
}

/// Quake III reads waves from tables of this length, and content that flashes depends on the steps.
const STEPS: f64 = 1024.0;

impl Wave {
    /// Its value after `time` seconds.
    pub fn at(&self, time: f64) -> f32 {
        let swing = match self.form {
            Waveform::Noise => noise(Vec4::W * ((time + f64::from(self.phase)) * f64::from(self.frequency)) as f32),
            form => form.at(self.cycle(time)),
        };
        self.base + self.amplitude * swing
    }

    /// How far through its cycle it is after `time` seconds, less whole cycles. This keeps its precision in a long match.
    pub fn cycle(&self, time: f64) -> f32 {
        (f64::from(self.phase) + time * f64::from(self.frequency)).fract() as f32
    }
}

impl Waveform {
    /// Its value after this many cycles.
    pub fn at(self, cycles: f32) -> f32 {
        let step = (f64::from(cycles) * STEPS).trunc().rem_euclid(STEPS);
        let share = (step / STEPS) as f32;
        match self {
            Self::Sine => (TAU * step / (STEPS - 1.0)).sin() as f32,
            Self::Square if share < 0.5 => 1.0,
            Self::Square => -1.0,
            Self::Triangle => ((share + 0.75).fract() * 4.0 - 2.0).abs() - 1.0,
            Self::Sawtooth => share,
            Self::InverseSawtooth => 1.0 - share,
            Self::Noise => noise(Vec4::W * cycles),
        }
    }
}

/// Value noise from −1 to 1: a hash at each whole point, mixed linearly between them.
pub fn noise(point: Vec4) -> f32 {
    let (cell, within) = (point.floor().as_ivec4(), point - point.floor());
    let corner = |number: i32| {
        let step = IVec4::new(number, number >> 1, number >> 2, number >> 3) & 1;
        let weight = (1.0 - step.as_vec4() - within).abs().element_product();
        let coordinates = cell.wrapping_add(step).as_uvec4().to_array();
        let hash =
            coordinates.into_iter().fold(1_u32, |hash, part| (hash ^ (hash >> 15) ^ part).wrapping_mul(0x9e37_79b1));
        weight * ((hash >> 24) as f32 / 127.5 - 1.0)
    };
    (0..16).map(corner).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_at_the_quarters() {
        for (form, expected) in [
            (Waveform::Sine, [0.0, 1.0, 0.0, -1.0]),
            (Waveform::Square, [1.0, 1.0, -1.0, -1.0]),
            (Waveform::Triangle, [0.0, 1.0, 0.0, -1.0]),
            (Waveform::Sawtooth, [0.0, 0.25, 0.5, 0.75]),
            (Waveform::InverseSawtooth, [1.0, 0.75, 0.5, 0.25]),
        ] {
            let found = Vec4::from_array([0.0, 1.25, -0.5, 0.75].map(|cycles| form.at(cycles)));
            assert!(found.abs_diff_eq(expected.into(), 0.004), "{form:?}: {found}");
        }
    }

    #[test]
    fn a_wave_is_as_fine_after_a_week() {
        let wave = Wave { form: Waveform::Sawtooth, base: 1.0, amplitude: 2.0, phase: 0.25, frequency: 4.0 };
        assert_eq!(wave.at(7.0 * 86400.0 + 1.0 / 64.0), 1.625);
    }

    #[test]
    fn noise_fills_its_range_and_is_linear_between_whole_points() {
        let at = |time: f32| noise(Vec4::W * time);
        let values: Vec<_> = (0..200).map(|time| at(time as f32)).collect();
        assert!(values.iter().all(|value| value.abs() <= 1.0));
        assert!(values.iter().any(|&value| value < -0.9) && values.iter().any(|&value| value > 0.9));
        assert!((at(3.25) - (0.75 * at(3.0) + 0.25 * at(4.0))).abs() < 1e-6);
    }
}
