//! Voices to samples.

use std::sync::Arc;

use crossbeam_queue::ArrayQueue;
use glam::Vec2;
use temblor_formats::sound::Sound;

use crate::space::Tone;

pub(crate) const VOICES: usize = 128;
/// The share of the way to a new gain that one frame goes, so that a change takes a few milliseconds and does not
/// click.
const GLIDE: f32 = 0.005;

pub(crate) enum Order {
    Start { voice: usize, sound: Arc<Sound>, tone: Tone, looping: bool },
    Change { voice: usize, tone: Tone },
    Music { rate: u32, gain: f32 },
}

/// What passes from the main thread to the mixer.
pub(crate) struct Link {
    pub(crate) orders: ArrayQueue<Order>,
    /// Left and right; about a third of a second.
    pub(crate) music: ArrayQueue<[i16; 2]>,
}

/// Makes the samples of one [`Audio`](crate::Audio).
pub struct Mixer {
    link: Arc<Link>,
    /// The library keeps every sound that is playing, so dropping a voice frees nothing here.
    voices: [Option<Voice>; VOICES],
    music: Music,
    frames_mixed: u64,
}

struct Voice {
    sound: Arc<Sound>,
    position: f64,
    gain: Vec2,
    target: Tone,
    looping: bool,
}

#[derive(Default)]
struct Music {
    rate: u32,
    gain: f32,
    frames: [Vec2; 2],
    between: f32,
}

impl Mixer {
    pub(crate) fn new() -> (Self, Arc<Link>) {
        let link = Arc::new(Link { orders: ArrayQueue::new(4096), music: ArrayQueue::new(16384) });
        (Self { link: link.clone(), voices: [const { None }; VOICES], music: Music::default(), frames_mixed: 0 }, link)
    }

    /// Fills `out` with the next frames at `rate`: left and right, from −1 to 1.
    pub fn mix(&mut self, out: &mut [Vec2], rate: u32) {
        while let Some(order) = self.link.orders.pop() {
            self.obey(order, rate);
        }
        self.music.fill(out, rate, &self.link.music);
        for slot in &mut self.voices {
            slot.take_if(|voice| !voice.add_to(out, rate));
        }
        out.iter_mut().for_each(|frame| *frame = frame.clamp(Vec2::NEG_ONE, Vec2::ONE));
        self.frames_mixed += out.len() as u64;
    }

    fn obey(&mut self, order: Order, rate: u32) {
        match order {
            Order::Start { voice, sound, tone, looping } => {
                // A loop takes its place from the clock, so it does not start again each time it comes into earshot.
                let clock = self.frames_mixed as f64 * f64::from(sound.rate) / f64::from(rate);
                let (position, first_gain) =
                    if looping { (clock % sound.samples.len() as f64, Vec2::ZERO) } else { (0.0, tone.gain) };
                self.voices[voice] = Some(Voice { sound, position, gain: first_gain, target: tone, looping });
            }
            Order::Change { voice, tone } => self.voices[voice].iter_mut().for_each(|voice| voice.target = tone),
            Order::Music { rate, gain } => (self.music.rate, self.music.gain) = (rate, gain),
        }
    }
}

impl Voice {
    /// Says whether there is more to come.
    fn add_to(&mut self, out: &mut [Vec2], rate: u32) -> bool {
        let samples = &self.sound.samples;
        let step = f64::from(self.target.pitch) * f64::from(self.sound.rate) / f64::from(rate);
        let length = samples.len() as f64;
        for frame in out {
            if self.looping && self.position >= length {
                self.position %= length;
            }
            let index = self.position as usize;
            let Some(&this) = samples.get(index) else { return false };
            let next = samples.get(index + 1).copied().unwrap_or(if self.looping { samples[0] } else { 0 });
            let level = f32::from(this) + (f32::from(next) - f32::from(this)) * (self.position - index as f64) as f32;
            self.gain = self.gain.lerp(self.target.gain, GLIDE);
            *frame += self.gain * (level / 32768.0);
            self.position += step;
        }
        // Gliding on towards 0 would end in denormals, which are slow.
        self.gain = Vec2::select(self.gain.cmplt(Vec2::splat(1e-5)), Vec2::ZERO, self.gain);
        !self.looping || self.gain + self.target.gain != Vec2::ZERO
    }
}

impl Music {
    fn fill(&mut self, out: &mut [Vec2], rate: u32, source: &ArrayQueue<[i16; 2]>) {
        for frame in out {
            self.between += self.rate as f32 / rate as f32;
            while self.between >= 1.0 {
                let next = Vec2::from(source.pop().unwrap_or_default().map(f32::from)) / 32768.0;
                (self.frames, self.between) = ([self.frames[1], next], self.between - 1.0);
            }
            *frame = self.frames[0].lerp(self.frames[1], self.between) * self.gain;
        }
    }
}
