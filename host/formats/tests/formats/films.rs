use proptest::prelude::*;
use temblor_formats::film::{Film, FilmError};

use crate::Damage;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const GREY: [u8; 4] = [100, 100, 100, 255];
const ORANGE: [u8; 4] = [201, 66, 11, 255];

fn chunk(kind: u16, argument: [u8; 2], data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes()[..], &(data.len() as u32).to_le_bytes(), &argument, data].concat()
}

/// One square, with these pictures. Cell 0 and tile 0 are grey; cell 1 is orange, as is the last quarter of tile 1.
fn film(pictures: &[([u8; 2], &[u8])]) -> Vec<u8> {
    let book =
        [[100, 100, 100, 100, 128, 128, 100, 100, 100, 100, 78, 200].as_slice(), &[0, 0, 0, 0, 0, 0, 0, 1]].concat();
    let start = [
        vec![0x84, 0x10, 0xff, 0xff, 0xff, 0xff, 25, 0],
        chunk(0x1001, [0; 2], &[16, 0, 16, 0, 8, 0, 4, 0]),
        chunk(0x1020, [0; 2], b"sound"),
        chunk(0x1002, [2, 2], &book),
    ];
    start.into_iter().chain(pictures.iter().map(|(drift, data)| chunk(0x1011, *drift, data))).flatten().collect()
}

fn sample() -> Vec<u8> {
    film(&[
        // Paint, keep, keep, split; and of those quarters, keep, paint, keep, split.
        ([0, 0], &[0x23, 0x83, 1, 1, 1, 0, 0, 0]),
        // The second block comes from 7 + 1 pixels to its left.
        ([0, 1], &[0, 0x10, 0xf8]),
        ([0, 0], &[0, 0]),
    ])
}

#[test]
fn blocks_are_painted_moved_and_kept_from_two_pictures_back() {
    let mut film = Film::parse(sample()).unwrap();
    assert_eq!((film.rate, film.length()), (25, 3));
    let mut next = |places: &[(usize, usize)]| {
        film.advance().unwrap();
        places.iter().map(|(x, y)| film.picture().pixels[16 * y + x]).collect::<Vec<_>>()
    };
    let places = [(3, 3), (4, 4), (12, 4), (13, 9), (14, 10), (13, 13), (14, 13)];
    let first = [GREY, ORANGE, BLACK, GREY, ORANGE, ORANGE, GREY];
    assert_eq!(next(&places), first);
    assert_eq!(next(&[(11, 3), (12, 4), (4, 4)]), [GREY, ORANGE, ORANGE]);
    assert_eq!(next(&places), first);
    assert_eq!(next(&places), first, "it loops");
    assert_eq!(next(&[(12, 4)]), [ORANGE]);
}

#[test]
fn the_film_of_the_data_is_as_bright_as_ffmpeg_finds_it() {
    let mut film = Film::parse(temblor_fixtures::read("video/idlogo.roq")).unwrap();
    assert_eq!((film.rate, film.length(), film.picture().width, film.picture().height), (30, 124, 512, 512));
    let mean_red = |_| {
        film.advance().unwrap();
        film.picture().pixels.iter().map(|pixel| f64::from(pixel[0])).sum::<f64>() / 512.0 / 512.0
    };
    let means: Vec<_> = (0..124).map(mean_red).collect();
    for (picture, expected) in [(0, 255.0), (40, 251.23), (80, 253.47), (123, 0.0)] {
        assert!((means[picture] - expected).abs() < 0.01, "picture {picture}: {}", means[picture]);
    }
}

#[test]
fn errors_say_what_is_wrong() {
    let fault = |file: Vec<u8>| Film::parse(file).and_then(|mut film| film.advance()).unwrap_err();
    assert_eq!(fault(b"RIFF".into()), FilmError::Signature);
    assert_eq!(fault(film(&[])), FilmError::Empty);
    assert_eq!(fault(sample()[..30].into()), FilmError::Truncated(24));
    assert_eq!(fault(film(&[([0; 2], &[0, 0x80])])), FilmError::Truncated(65));
    assert_eq!(fault(film(&[([0; 2], &[0, 0x40, 0xff])])), FilmError::Motion(65));
}

#[test]
fn a_film_is_at_most_2048_pixels_wide() {
    let fault = |width: u16| {
        let mut file = sample();
        file[16..18].copy_from_slice(&width.to_le_bytes());
        Film::parse(file).err()
    };
    assert_eq!([fault(2048), fault(2064)], [None, Some(FilmError::Size { width: 2064, height: 16 })]);
}

proptest! {
    #[test]
    fn a_damaged_film_is_refused_or_whole(damage in Damage::any()) {
        if let Ok(mut film) = Film::parse(damage.done_to(&sample(), 24)) {
            for _ in 0..5 {
                _ = film.advance();
                prop_assert_eq!(film.picture().pixels.len(), film.picture().width * film.picture().height);
            }
        }
    }
}
