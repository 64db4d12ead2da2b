//! Sound output to a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::Vec2;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::Mixer;

const RATE: u32 = 48000;
const FORMAT: WavSpec =
    WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// A WAV file counts its bytes in 32 bits.
const MOST_FRAMES: u64 = 6 * 3600 * RATE as u64;

/// Plays a [`Mixer`] into a file, by a clock that is passed in. The file holds six hours at most.
pub struct Tape {
    mixer: Mixer,
    writer: WavWriter<BufWriter<File>>,
    path: PathBuf,
}

/// Why the file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct TapeError {
    path: PathBuf,
    cause: hound::Error,
}

impl Tape {
    /// Starts a file: stereo, 16 bits, 48 kHz.
    pub fn create(path: &Path, mixer: Mixer) -> Result<Self, TapeError> {
        let writer = WavWriter::create(path, FORMAT).map_err(|cause| TapeError { path: path.into(), cause })?;
        Ok(Self { mixer, writer, path: path.into() })
    }

    /// Mixes until the file is this long.
    pub fn advance(&mut self, length: Duration) -> Result<(), TapeError> {
        let wanted = ((length.as_secs_f64() * f64::from(RATE)) as u64).min(MOST_FRAMES);
        let mut block = [Vec2::ZERO; 512];
        while let missing @ 1.. = wanted.saturating_sub(self.writer.duration().into()) {
            let count = block.len().min(missing as usize);
            self.mixer.mix(&mut block[..count], RATE);
            let mut levels = block[..count].iter().flat_map(Vec2::to_array);
            let written = levels.try_for_each(|level| self.writer.write_sample((level * f32::from(i16::MAX)) as i16));
            written.map_err(|cause| TapeError { path: self.path.clone(), cause })?;
        }
        Ok(())
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), TapeError> {
        self.writer.finalize().map_err(|cause| TapeError { path: self.path, cause })
    }
}
