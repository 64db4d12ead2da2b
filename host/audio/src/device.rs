//! The system's sound output.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Error, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig, SupportedBufferSize,
};
use glam::Vec2;

use crate::Mixer;
use crate::keeper::{Alarm, Keeper, Lease};

/// Frames in a callback, about 10 ms. The default can be ten times that.
const BUFFER: u32 = 512;

/// Plays a [`Mixer`] on the default output for as long as it lives, and finds one again when that is lost.
pub struct Device {
    _keeper: Keeper,
}

impl Device {
    /// Returns at once. While there is no output, the game goes on in silence.
    pub fn open(mixer: Mixer) -> Self {
        Self { _keeper: Keeper::start(mixer, open_default) }
    }

    /// What the default output offers, or why there is none.
    pub fn describe() -> Result<String, String> {
        #[cfg(target_os = "linux")]
        let _captured = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device().ok_or("there is no output")?;
        let offered = device.default_output_config().map_err(|error| error.to_string())?;
        Ok(format!("{} channels at {} Hz", offered.channels(), offered.config().sample_rate))
    }
}

fn open_default(lease: Lease, alarm: Alarm) -> Result<Stream, Error> {
    // ALSA would print a dozen lines of its own for each device that is not there.
    #[cfg(target_os = "linux")]
    let _captured = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let offered = device.default_output_config()?;
    let mut config = offered.config();
    if let SupportedBufferSize::Range { min, max } = *offered.buffer_size() {
        config.buffer_size = BufferSize::Fixed(BUFFER.min(max).max(min));
    }
    let build = match offered.sample_format() {
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U8 => build::<u8>,
        _ => build::<f32>,
    };
    let stream = build(&device, config, lease, alarm)?;
    stream.play().map(|()| stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut lease: Lease,
    alarm: Alarm,
) -> Result<Stream, Error> {
    let (channels, rate) = (usize::from(config.channels.max(1)), config.sample_rate);
    let mut mixed = [Vec2::ZERO; BUFFER as usize];
    let fill = move |samples: &mut [T], _: &_| {
        for block in samples.chunks_mut(mixed.len() * channels) {
            lease.mix(&mut mixed[..block.len() / channels], rate);
            for (frame, sides) in block.chunks_exact_mut(channels).zip(mixed) {
                let sides = if channels == 1 { Vec2::splat(sides.element_sum() / 2.0) } else { sides };
                let levels = sides.to_array().into_iter().chain(std::iter::repeat(0.0));
                frame.iter_mut().zip(levels).for_each(|(sample, level)| *sample = T::from_sample(level));
            }
        }
    };
    let report = move |error: Error| {
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            alarm.raise();
        }
    };
    device.build_output_stream(config, fill, report, None)
}
