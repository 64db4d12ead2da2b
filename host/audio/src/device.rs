//! The system's sound output.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Error, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig, SupportedBufferSize,
};
use glam::Vec2;

use crate::Mixer;

/// Frames in a callback, about 10 ms. The default can be ten times that.
const BUFFER: u32 = 512;

/// Plays a [`Mixer`] for as long as it lives.
pub struct Device {
    _stream: Stream,
}

impl Device {
    /// Opens the default output. On an error the mixer is dropped, and its `Audio` goes on in silence.
    pub fn open(mixer: Mixer) -> Result<Self, Error> {
        // ALSA would print a dozen lines of its own for each device that is not there.
        #[cfg(target_os = "linux")]
        let _captured = alsa::Output::local_error_handler();

        let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        let offered = device.default_output_config()?;
        let mut config = offered.config();
        if let SupportedBufferSize::Range { min, max } = *offered.buffer_size() {
            config.buffer_size = BufferSize::Fixed(BUFFER.min(max).max(min));
        }
        let stream = match offered.sample_format() {
            SampleFormat::I16 => build::<i16>(&device, config, mixer),
            SampleFormat::I24 => build::<cpal::I24>(&device, config, mixer),
            SampleFormat::I32 => build::<i32>(&device, config, mixer),
            SampleFormat::U8 => build::<u8>(&device, config, mixer),
            _ => build::<f32>(&device, config, mixer),
        }?;
        stream.play().map(|()| Self { _stream: stream })
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut mixer: Mixer,
) -> Result<Stream, Error> {
    let (channels, rate) = (usize::from(config.channels.max(1)), config.sample_rate);
    let mut mixed = [Vec2::ZERO; BUFFER as usize];
    let fill = move |samples: &mut [T], _: &_| {
        for block in samples.chunks_mut(mixed.len() * channels) {
            mixer.mix(&mut mixed[..block.len() / channels], rate);
            for (frame, sides) in block.chunks_exact_mut(channels).zip(mixed) {
                let sides = if channels == 1 { Vec2::splat(sides.element_sum() / 2.0) } else { sides };
                let levels = sides.to_array().into_iter().chain(std::iter::repeat(0.0));
                frame.iter_mut().zip(levels).for_each(|(sample, level)| *sample = T::from_sample(level));
            }
        }
    };
    let mut reported = false;
    let report = move |error: Error| {
        let passing = matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied);
        if !passing && !std::mem::replace(&mut reported, true) {
            log::warn!("the sound device was lost: {error}");
        }
    };
    device.build_output_stream(config, fill, report, None)
}
