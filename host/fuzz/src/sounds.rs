//! WAV files, and RoQ films with their sound. Ogg Vorbis is a library's to decode.

use temblor_formats::film::Film;
use temblor_formats::sound::Sound;

use crate::inputs::ints;

/// Decodes the sound, and a few pictures.
pub fn read(input: &[u8]) -> bool {
    if let Ok(mut film) = Film::parse(input.to_vec()) {
        for _ in 0..4 {
            _ = film.advance();
            crate::images::check(film.picture());
        }
    }
    !input.starts_with(b"OggS") && Sound::decode(input.to_vec()).is_ok_and(|sound| sound.rate > 0)
}

/// Two kinds of WAV, and a film with each kind of chunk.
pub fn seeds() -> Vec<Vec<u8>> {
    let wav = |format: u16, channels: u16, bits: u16| {
        let header = [format, channels, 8000, 0, 0, 0, 0, bits].map(u16::to_le_bytes).concat();
        [b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0".as_slice(), &header, b"data\x10\0\0\0", &[9; 16]].concat()
    };
    let chunk = |kind: u16, argument: [u8; 2], data: &[u8]| {
        [&kind.to_le_bytes()[..], &ints(&[data.len() as i32]), &argument, data].concat()
    };
    let film = [
        vec![0x84, 0x10, 0xff, 0xff, 0xff, 0xff, 25, 0],
        chunk(0x1001, [0; 2], &[16, 0, 16, 0, 8, 0, 4, 0]),
        chunk(0x1020, [0; 2], b"mono"),
        chunk(0x1021, [0; 2], b"stereo"),
        chunk(0x1002, [2, 2], &[1; 20]),
        chunk(0x1011, [0; 2], &[0x23, 0x83, 1, 1, 1, 0, 0, 0]),
        chunk(0x1011, [0, 1], &[0, 0x10, 0xf8]),
    ];
    vec![wav(1, 2, 16), wav(3, 1, 32), film.concat()]
}
