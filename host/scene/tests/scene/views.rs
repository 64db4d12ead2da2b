//! Whole pictures of real maps, against the reference engine's.

use crate::*;

in_gl_and_soft! {
    fog_skies_water_and_deforms_have_the_references_colours,
}

const FULL: Size = Size { width: 640, height: 480 };
const CELL: u32 = 40;
/// In levels of 255, for any channel of any cell. Fog by pixel, not by vertex, makes a difference of up to 7.
const TOLERANCE: u32 = 8;

fn cell_mean(picture: &Screenshot, cell: u32, channel: usize) -> u32 {
    let (left, top) = (cell % (FULL.width / CELL) * CELL, cell / (FULL.width / CELL) * CELL);
    let levels = (0..CELL * CELL).map(|at| u32::from(pixel(picture, left + at % CELL, top + at / CELL)[channel]));
    levels.sum::<u32>() / (CELL * CELL)
}

fn fog_skies_water_and_deforms_have_the_references_colours(renderer: &str) {
    let mut scene = scene(renderer);
    scene.resize(FULL);
    let mut worst = Vec::new();
    for row in temblor_fixtures::views().rows() {
        let [x, y, z, pitch, yaw, time] =
            ["x", "y", "z", "pitch", "yaw", "time_ms"].map(|key| row[key].parse().unwrap());
        scene.begin_level(temblor_fixtures::files());
        load(&mut scene, row["map"]);
        let picture = scene.shoot_world(Vec3::new(x, y, z), Vec3::new(pitch, yaw, 0.0), time as i32).unwrap();
        let error = |at: usize| {
            let expected = u32::from_str_radix(&row["cells"][2 * at..][..2], 16).unwrap();
            cell_mean(&picture, at as u32 / 3, at % 3).abs_diff(expected)
        };
        worst.push((row["name"].to_owned(), (0..row["cells"].len() / 2).map(error).max().unwrap()));
    }
    assert!(worst.len() > 10 && worst.iter().all(|&(_, error)| error <= TOLERANCE), "{worst:?}");
}
