//! A small synthesiser. Times are in seconds, and pitches in hertz.

use std::f32::consts::TAU;
use std::io::Cursor;
use std::ops::{Add, Mul};

const RATE: f32 = 22050.0;

#[derive(Clone, Default)]
pub(super) struct Sound(Vec<f32>);

/// `sample` is given the frequency of the moment, as a share of the rate. That glides from one pitch to the other.
fn glide(length: f32, [from, to]: [f32; 2], mut sample: impl FnMut(f32) -> f32) -> Sound {
    let count = (length * RATE) as usize;
    Sound((0..count).map(|at| sample(from * (to / from).powf(at as f32 / count as f32) / RATE)).collect())
}

/// `edge` adds overtones: 0 is a pure tone, and 3 a buzz.
pub(super) fn tone(length: f32, pitches: [f32; 2], edge: f32) -> Sound {
    let mut phase = 0.0;
    glide(length, pitches, |step| {
        phase = (phase + step).fract();
        (TAU * phase + edge * (TAU * phase).sin()).sin()
    })
}

/// Noise about a pitch.
pub(super) fn hiss(length: f32, pitches: [f32; 2]) -> Sound {
    let (mut random, mut low, mut band) = (fastrand::Rng::with_seed(pitches[0].to_bits().into()), 0.0, 0.0);
    glide(length, pitches, |step| {
        let share = (TAU * step).min(0.95);
        low += share * band;
        band += share * (2.0 * random.f32() - 1.0 - low - band);
        (band + 0.5 * low) / share.sqrt()
    })
}

/// Struck metal: partials that are not in tune.
pub(super) fn clang(length: f32, pitch: f32) -> Sound {
    let partial = |(ratio, share): (f32, f32)| tone(length * share, [pitch * ratio; 2], 0.0).struck() * (0.5 * share);
    [(1.0, 1.0), (1.59, 0.7), (2.76, 0.5), (4.07, 0.3)].into_iter().map(partial).fold(Sound::default(), Add::add)
}

/// Notes that follow each other, in semitones from a pitch.
pub(super) fn tune(pitch: f32, step: f32, notes: &[i8], edge: f32) -> Sound {
    let note = |(at, &semitones): (usize, &i8)| {
        let length = if at + 1 == notes.len() { 3.5 * step } else { 2.0 * step };
        tone(length, [pitch * (f32::from(semitones) / 12.0).exp2(); 2], edge).struck().after(at as f32 * step)
    };
    notes.iter().enumerate().map(note).fold(Sound::default(), Add::add) * 0.6
}

impl Sound {
    fn shaped(mut self, gain: impl Fn(f32, f32) -> f32) -> Self {
        let count = self.0.len() as f32;
        self.0.iter_mut().enumerate().for_each(|(at, sample)| *sample *= gain(at as f32 / count, at as f32 / RATE));
        self
    }

    /// It starts at once, and dies away.
    pub(super) fn struck(self) -> Self {
        self.shaped(|share, time| (time / 0.002).min(1.0) * (1.0 - share) * (-3.0 * share).exp())
    }

    /// It comes and goes.
    pub(super) fn swelling(self) -> Self {
        self.shaped(|share, _| 4.0 * share * (1.0 - share))
    }

    pub(super) fn trembling(self, rate: f32) -> Self {
        self.shaped(|_, time| 0.65 + 0.35 * (TAU * rate * time).sin())
    }

    pub(super) fn after(self, delay: f32) -> Self {
        Self([vec![0.0; (delay * RATE) as usize], self.0].concat())
    }

    /// Its end fades into its start, so that it repeats without a click.
    pub(super) fn looped(mut self) -> Self {
        let end = self.0.split_off(self.0.len() - (0.1 * RATE) as usize);
        for (at, (sample, late)) in self.0.iter_mut().zip(&end).enumerate() {
            *sample = late + (*sample - late) * at as f32 / end.len() as f32;
        }
        self
    }

    /// Loud parts are rounded off. Each sample keeps only its six highest bits, which the ear forgives and a zip likes.
    pub(super) fn to_wav(&self) -> Result<Vec<u8>, hound::Error> {
        let (mut file, sample_format) = (Cursor::new(Vec::new()), hound::SampleFormat::Int);
        let mut writer = hound::WavWriter::new(
            &mut file,
            hound::WavSpec { channels: 1, sample_rate: RATE as u32, bits_per_sample: 16, sample_format },
        )?;
        for sample in self.0.iter().map(|sample| sample.tanh() * 24000.0) {
            let step = (sample.abs().max(512.0).log2().floor() - 5.0).exp2();
            writer.write_sample(((sample / step).round() * step) as i16)?;
        }
        writer.finalize().map(|()| file.into_inner())
    }
}

impl Add for Sound {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        self.0.iter_mut().zip(other.0).for_each(|(sample, added)| *sample += added);
        self
    }
}

impl Mul<f32> for Sound {
    type Output = Self;

    fn mul(self, gain: f32) -> Self {
        self.shaped(|_, _| gain)
    }
}
