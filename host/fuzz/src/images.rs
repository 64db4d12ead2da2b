//! The images that no library decodes for us. The last byte of an input picks the format.

use temblor_fixtures::older::{self, GREEN};
use temblor_formats::image::{Palette, Picture, Wad};

const EXTENSIONS: [&str; 5] = ["tga", "pcx", "lmp", "wal", "wad"];

/// Decodes and reduces.
pub fn read(input: &[u8]) -> bool {
    let Some((&kind, file)) = input.split_last() else { return false };
    let pictures = match EXTENSIONS[usize::from(kind) % EXTENSIONS.len()] {
        "wad" => {
            let palette = Palette::find(Palette::QUAKE, &|_| None, drop);
            Wad::parse(file).map(|wad| wad.0.iter().take(8).map(|image| image.picture(&palette)).collect())
        }
        extension => Picture::decode_any(extension.as_bytes(), file, &|_| None, drop).map(|picture| vec![picture]),
    };
    let Ok(pictures) = pictures else { return false };
    for picture in pictures {
        check(&picture);
        std::iter::successors(Some(picture.into_power_of_two()), Picture::halved).for_each(|level| check(&level));
    }
    true
}

pub(crate) fn check(Picture { width, height, pixels }: &Picture) {
    assert!(!pixels.is_empty() && pixels.len() == width * height, "{width} by {height} has {}", pixels.len());
}

/// One of each, and TGAs that are plain, packed and have a palette.
pub fn seeds() -> Vec<Vec<u8>> {
    let tga = |start: [u8; 8], bits: u8, data: &[u8]| [&start[..], &[0, 0, 0, 0, 3, 0, 2, 0, bits, 0], data].concat();
    let files = [
        (0, tga([0, 0, 2, 0, 0, 0, 0, 0], 24, &[9; 18])),
        (0, tga([0, 0, 10, 0, 0, 0, 0, 0], 32, &[0x84, 1, 2, 3, 4, 0, 5, 6, 7, 8])),
        (0, tga([0, 1, 1, 0, 0, 2, 0, 24], 8, &[1, 2, 3, 4, 5, 6, 0, 1, 0, 1, 0, 1])),
        (1, older::pcx(GREEN)),
        (2, older::lmp(GREEN)),
        (3, older::wal(GREEN)),
        (4, older::wad("{fence", GREEN)),
    ];
    files.map(|(kind, file)| [file, vec![kind]].concat()).into()
}
