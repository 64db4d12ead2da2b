//! WAV and Ogg Vorbis, whole or a piece at a time.

use std::io::Cursor;

use lewton::inside_ogg::OggStreamReader;

/// The extensions to try, in order.
pub const EXTENSIONS: [&str; 2] = ["wav", "ogg"];

/// The longest sound that is decoded whole: about six minutes at 44.1 kHz.
const MAX_FRAMES: usize = 1 << 24;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
/// WAV frames in one piece of a stream.
const PIECE: usize = 2048;

/// Why a file is no sound.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum SoundError {
    #[error("the file is neither WAV nor Ogg Vorbis")]
    Unknown,
    #[error("the WAV file has no whole {0:?} chunk")]
    MissingChunk(&'static str),
    #[error("WAV format {format} with {bits} bits is not supported: save it as PCM")]
    Encoding { format: u16, bits: u16 },
    #[error("{channels} channels at {rate} Hz cannot be played")]
    Layout { channels: usize, rate: u32 },
    #[error("the sound is too long for an effect")]
    TooLong,
    #[error("the Ogg Vorbis stream is damaged ({0})")]
    Vorbis(#[from] lewton::VorbisError),
}

/// An effect: one channel, since its place in the world decides the sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    /// The samples.
    pub samples: Vec<i16>,
}

impl Sound {
    /// Decodes a whole file.
    pub fn decode(file: Vec<u8>) -> Result<Self, SoundError> {
        let mut stream = Stream::open(file)?;
        let mut samples = Vec::new();
        while let Some(frames) = stream.next_piece()? {
            samples.extend(frames.iter().map(|&[left, right]| left.midpoint(right)));
            if samples.len() > MAX_FRAMES {
                return Err(SoundError::TooLong);
            }
        }
        Ok(Self { rate: stream.rate, samples })
    }
}

/// A file that is being decoded.
pub struct Stream {
    rate: u32,
    channels: usize,
    source: Source,
}

enum Source {
    Wav { file: Vec<u8>, left: std::ops::Range<usize>, width: usize, sample: fn(&[u8]) -> i16 },
    Vorbis(Box<OggStreamReader<Cursor<Vec<u8>>>>),
    Film(Option<Vec<i16>>),
}

impl Stream {
    /// Reads the header. The content decides the format, since converted files often keep their old names.
    pub fn open(file: Vec<u8>) -> Result<Self, SoundError> {
        let stream = match file.first_chunk() {
            Some(b"RIFF") => open_wav(file)?,
            Some(b"OggS") => {
                let reader = Box::new(OggStreamReader::new(Cursor::new(file))?);
                let (rate, channels) = (reader.ident_hdr.audio_sample_rate, reader.ident_hdr.audio_channels.into());
                Self { rate, channels, source: Source::Vorbis(reader) }
            }
            Some([0x84, 0x10, 0xff, 0xff]) => Self {
                rate: crate::film::SOUND_RATE,
                channels: 2,
                source: Source::Film(Some(crate::film::sound(&file))),
            },
            _ => return Err(SoundError::Unknown),
        };
        let Self { rate, channels, .. } = stream;
        if channels > 0 && RATES.contains(&rate) { Ok(stream) } else { Err(SoundError::Layout { channels, rate }) }
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The next few frames, as left and right, until the end.
    pub fn next_piece(&mut self) -> Result<Option<Vec<[i16; 2]>>, SoundError> {
        let samples = match &mut self.source {
            Source::Vorbis(reader) => match reader.read_dec_packet_itl() {
                // Some encoders announce one size of window and use another. Other players go on after it too.
                Err(lewton::VorbisError::BadAudio(lewton::audio::AudioReadError::AudioBadFormat)) => Some(Vec::new()),
                packet => packet?,
            },
            Source::Film(samples) => samples.take(),
            Source::Wav { file, left, width, sample } => {
                let piece = &file[left.start..left.end.min(left.start + PIECE * self.channels * *width)];
                left.start += piece.len();
                (!piece.is_empty()).then(|| piece.chunks_exact(*width).map(*sample).collect())
            }
        };
        let sides = |frame: &[i16]| [frame[0], *frame.get(1).unwrap_or(&frame[0])];
        Ok(samples.map(|samples| samples.chunks_exact(self.channels).map(sides).collect()))
    }
}

/// A chunk's bytes. One that claims more than the file has, as a recorder's `data` often does, ends with the file.
fn chunk(file: &[u8], name: &'static str) -> Result<std::ops::Range<usize>, SoundError> {
    let mut at = 12_usize;
    while let Some(&[a, b, c, d, length @ ..]) = file.get(at..).and_then(<[u8]>::first_chunk::<8>) {
        let (start, length) = (at + 8, u32::from_le_bytes(length) as usize);
        if [a, b, c, d] == name.as_bytes() {
            return Ok(start..file.len().min(start.saturating_add(length)));
        }
        at = start.saturating_add(length).saturating_add(length % 2);
    }
    Err(SoundError::MissingChunk(name))
}

fn open_wav(file: Vec<u8>) -> Result<Stream, SoundError> {
    const EXTENSIBLE: u16 = 0xfffe;
    let words: Vec<u16> =
        file[chunk(&file, "fmt ")?].as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect();
    let &[format, channels, rate_low, rate_high, _, _, _, bits, ref extension @ ..] = words.as_slice() else {
        return Err(SoundError::MissingChunk("fmt "));
    };
    let format = extension.get(4).copied().filter(|_| format == EXTENSIBLE).unwrap_or(format);
    let sample: fn(&[u8]) -> i16 = match (format, bits) {
        (1, 8) => |bytes| (i16::from(bytes[0]) - 128) << 8,
        (1, 16 | 24 | 32) => |bytes| i16::from_le_bytes([bytes[bytes.len() - 2], bytes[bytes.len() - 1]]),
        (3, 32) => |bytes| (f32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at])) * 32767.0) as i16,
        _ => return Err(SoundError::Encoding { format, bits }),
    };
    let (rate, left) = (u32::from(rate_low) | u32::from(rate_high) << 16, chunk(&file, "data")?);
    Ok(Stream {
        rate,
        channels: channels.into(),
        source: Source::Wav { file, left, width: usize::from(bits / 8), sample },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wav(format: u16, channels: u16, bits: u16, data: &[u8]) -> Vec<u8> {
        let header = [format, channels, 8000, 0, 0, 0, 0, bits].map(u16::to_le_bytes).concat();
        [b"RIFF\0\0\0\0WAVEnote\x01\0\0\0x\0fmt \x10\0\0\0".as_slice(), &header, b"data\xff\xff\xff\xff", data].concat()
    }

    #[test]
    fn every_pcm_width_gives_the_same_level() {
        for (format, channels, bits, data) in [
            (1, 1, 8, [0xc0].as_slice()),
            (1, 1, 16, &[0, 0x40, 0xff]),
            (1, 2, 16, &[0, 0x20, 0, 0x60]),
            (1, 1, 24, &[0xff, 0, 0x40]),
            (3, 1, 32, &0.50002_f32.to_le_bytes()),
        ] {
            assert_eq!(
                Sound::decode(wav(format, channels, bits, data)).unwrap(),
                Sound { rate: 8000, samples: vec![0x4000] }
            );
        }
    }

    #[test]
    fn what_cannot_be_played_says_why() {
        let message = |file| Sound::decode(file).unwrap_err().to_string();
        assert_eq!(message(wav(2, 1, 4, &[])), "WAV format 2 with 4 bits is not supported: save it as PCM");
        assert_eq!(message(wav(1, 0, 16, &[])), "0 channels at 8000 Hz cannot be played");
        assert_eq!(message(wav(1, 1, 16, &[])[..36].to_vec()), "the WAV file has no whole \"fmt \" chunk");
        assert!(message(b"OggS and no more".to_vec()).contains("damaged"));
    }

    #[test]
    fn an_effect_is_bounded_in_its_length_and_its_rate() {
        assert!(matches!(Sound::decode(wav(1, 1, 8, &vec![0; (1 << 24) + 1])), Err(SoundError::TooLong)));
        let plays_at = |rate: u32| {
            let mut file = wav(1, 1, 8, &[0]);
            file[34..38].copy_from_slice(&rate.to_le_bytes());
            Sound::decode(file).is_ok()
        };
        assert_eq!([999, 1000, 384_000, 384_001].map(plays_at), [false, true, true, false]);
    }
}
