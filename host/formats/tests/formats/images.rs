use std::sync::LazyLock;

use proptest::prelude::*;
use temblor_fixtures::read;
use temblor_formats::image::Picture;

use crate::Damage;

const TOP_DOWN: u8 = 0x20;

fn tga(kind: u8, bits: u8, data: &[u8]) -> Vec<u8> {
    [&[1, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, TOP_DOWN, b'x'], data].concat()
}

#[test]
fn tga_rows_run_from_the_bottom_whatever_the_header_says() {
    let grey = Picture::decode(b"tga", &tga(3, 8, &[1, 2, 3, 4])).unwrap();
    assert_eq!(grey.pixels, [3, 4, 1, 2].map(|value| [value, value, value, 255]));
    let across_rows = Picture::decode(b"tga", &tga(10, 32, &[0x82, 1, 2, 3, 0, 0x00, 5, 6, 7, 8])).unwrap();
    assert_eq!(across_rows.pixels, [[3, 2, 1, 0], [7, 6, 5, 8], [3, 2, 1, 0], [3, 2, 1, 0]]);
}

#[test]
fn pcx_has_a_palette_or_three_planes() {
    let mut header = [0; 128];
    header[..12].copy_from_slice(&[10, 5, 1, 8, 4, 0, 0, 0, 6, 0, 1, 0]);
    header[65..67].copy_from_slice(&[1, 4]);
    let palette: Vec<u8> = (0..=255).flat_map(|place| [place, 255 - place, 7]).collect();
    let file = [&header[..], &[1, 0xc5, 200, 2, 0, 12], &palette].concat();
    let expected = [1, 200, 200, 200, 200, 2].map(|place| [place, 255 - place, 7, 255]);
    assert_eq!(Picture::decode(b"pcx", &file).unwrap(), Picture { width: 3, height: 2, pixels: expected.into() });

    // The sums are ImageMagick's.
    let red = Picture::decode(b"pcx", &read("textures/symbols/redteam.pcx")).unwrap();
    let sums = [0, 1, 2].map(|channel| red.pixels.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>());
    assert_eq!(sums, [1_842_647, 252_686, 252_686]);
}

#[test]
fn a_pcx_row_holds_its_pixels_and_is_no_longer_than_the_widest_image() {
    let decode = |width: u16, row: u16| {
        let mut file = vec![0; 128 + usize::from(row) + 768];
        file[..4].copy_from_slice(&[10, 5, 1, 8]);
        file[8..10].copy_from_slice(&(width - 1).to_le_bytes());
        file[65] = 1;
        file[66..68].copy_from_slice(&row.to_le_bytes());
        Picture::decode(b"pcx", &file).map(|picture| picture.pixels.len()).map_err(|error| error.to_string())
    };
    assert_eq!([decode(3, 3), decode(3, 8192), decode(8192, 8192)], [Ok(3), Ok(3), Ok(8192)]);
    assert_eq!(decode(3, 2).unwrap_err(), "a row of 3 pixels cannot have 2 bytes");
    assert_eq!(decode(3, 8193).unwrap_err(), "a row of 3 pixels cannot have 8193 bytes");
    assert_eq!(decode(8193, 8193).unwrap_err(), "8193 by 1 pixels is not a size from 1 to 8192");
}

#[test]
fn errors_say_what_is_wrong() {
    let error = |file: &[u8]| Picture::decode(b"tga", file).unwrap_err().to_string();
    assert_eq!(error(&tga(2, 24, &[0; 11])), "the file ends before the image does");
    assert!(error(&tga(2, 16, &[0; 8])).starts_with("TGA type 2 with 16 bits is not supported"));
    assert_eq!(error(&[0; 18]), "0 by 0 pixels is not a size from 1 to 8192");
}

#[test]
fn the_odd_images_of_the_data_decode() {
    for (path, size, reduced) in [
        ("gfx/2d/bigchars.tga", (256, 256), (256, 256)),
        ("menu/art/player_models_ports.tga", (504, 504), (256, 256)),
        ("textures/oafx/suitshell.jpg", (57, 57), (32, 32)),
        ("textures/skies/pj_ctf2_sky.jpg", (1, 1), (1, 1)),
        ("textures/gothic_door/xian_tourneyarch_tall2b.jpg", (640, 1536), (512, 1024)),
    ] {
        let picture = Picture::decode(&path.as_bytes()[path.len() - 3..], &read(path)).unwrap();
        assert_eq!((picture.width, picture.height), size, "{path}");
        let picture = picture.into_power_of_two();
        assert_eq!((picture.width, picture.height), reduced, "{path}");
    }
    let grey = Picture::decode(b"jpg", &read("textures/cosmo_sfx/stoerung.jpg")).unwrap();
    assert!(grey.pixels.iter().all(|&[red, green, blue, alpha]| red == green && green == blue && alpha == 255));
}

#[test]
fn mip_levels_are_truncated_means() {
    let pixels = vec![[255, 0, 1, 9], [255, 0, 2, 0], [255, 3, 2, 0], [255, 0, 2, 0]];
    let halved = Picture { width: 2, height: 2, pixels }.halved().unwrap();
    assert_eq!(halved.pixels, [[255, 0, 1, 2]]);
    assert_eq!(halved.halved(), None);
}

static SAMPLES: LazyLock<[(&str, Vec<u8>); 4]> = LazyLock::new(|| {
    ["icons/iconf_blu1.tga", "textures/oafx/suitshell.jpg", "icons/icona_red.png", "textures/symbols/redteam.pcx"]
        .map(|path| (&path[path.len() - 3..], read(path)))
});

proptest! {
    #[test]
    fn a_damaged_image_is_refused_or_whole(sample in 0..4_usize, damage in Damage::any()) {
        let (extension, file) = &SAMPLES[sample];
        if let Ok(picture) = Picture::decode(extension.as_bytes(), &damage.done_to(file, 24)) {
            prop_assert_eq!(picture.pixels.len(), picture.width * picture.height);
        }
    }
}
