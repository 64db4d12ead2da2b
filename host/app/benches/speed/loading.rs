//! The time from the start of a program to its first frame of a map.

use std::time::Instant;

use temblor_fixtures::{Program, pk3};

use crate::figures::{Sample, heading, in_turn};
use crate::rig::{Drawing, Engine, Rig};

const USUAL_MAP: &str = "oa_dm1";
const FILES_IN_AN_ARCHIVE: usize = 50;
/// ioquake3 keeps each one open, and with many more its socket's number is too high for `select`.
const MOST_ARCHIVES_FOR_BOTH: usize = 1000;

pub(crate) fn start(rig: &Rig) {
    let (_, largest) = maps_by_size().pop().expect("maps");
    heading("Seconds to the first frame", &["Map", "Drawing", "ioquake3", "Temblor", "Times as fast"]);
    for map in [USUAL_MAP, &largest] {
        for (name, drawing) in [("llvmpipe", Drawing::Llvmpipe), ("dropped", Drawing::Dropped)] {
            println!("| {map} | {name} | {} |", compare(rig, drawing, map));
        }
    }
}

pub(crate) fn maps(rig: &Rig) {
    let maps = maps_by_size();
    heading("Seconds to the first frame, drawing dropped", &["Map", "MB", "ioquake3", "Temblor", "Times as fast"]);
    for (bytes, map) in (0..=4).map(|quarter| &maps[(maps.len() - 1) * quarter / 4]) {
        println!("| {map} | {:.1} | {} |", *bytes as f64 / 1e6, compare(rig, Drawing::Dropped, map));
    }
}

/// Each archive has a script and images, as a map's has.
pub(crate) fn archives(rig: &Rig) {
    let (rig, mut made) = (Rig::new(rig.rounds), 0);
    heading("Seconds to the first frame, drawing dropped", &["More archives", "ioquake3", "Temblor", "Times as fast"]);
    for count in [10, 100, 500, 1000, 2000] {
        for number in std::mem::replace(&mut made, count)..count {
            let script = format!("textures/extra{number}/0\n{{\n{{\nmap $lightmap\n}}\n}}\n");
            let images = (1..FILES_IN_AN_ARCHIVE).map(|image| (format!("textures/extra{number}/{image}.tga"), ""));
            let files: Vec<_> = images.chain([(format!("scripts/extra{number}.shader"), &*script)]).collect();
            let entries: Vec<_> = files.iter().map(|(name, content)| (&**name, content.as_bytes())).collect();
            rig.give_both(&format!("extra{number}.pk3"), &pk3(&entries));
        }
        if count <= MOST_ARCHIVES_FOR_BOTH {
            println!("| {count} | {} |", compare(&rig, Drawing::Dropped, USUAL_MAP));
        } else {
            println!("| {count} | not run | {} | |", warm(&rig, &[Engine::Temblor], Drawing::Dropped, USUAL_MAP)[0]);
        }
    }
}

fn maps_by_size() -> Vec<(usize, String)> {
    let sized = |name: String| (temblor_fixtures::read(&format!("maps/{name}.bsp")).len(), name);
    let mut maps: Vec<_> = temblor_fixtures::map_names().into_iter().map(sized).collect();
    maps.sort();
    maps
}

/// Three cells of a table.
fn compare(rig: &Rig, drawing: Drawing, map: &str) -> String {
    let samples = warm(rig, &[Engine::Ioquake3, Engine::Temblor], drawing, map);
    format!("{} | {} | {}", samples[0], samples[1], samples[0].over(&samples[1]))
}

/// A first round warms the caches.
fn warm(rig: &Rig, engines: &[Engine], drawing: Drawing, map: &str) -> Vec<Sample> {
    let measure = |rounds| in_turn(rounds, engines, |&engine| [first_frame(rig, engine, drawing, map)]);
    measure(1);
    measure(rig.rounds).into_iter().flatten().collect()
}

/// Temblor's frame is drawn on another thread, so it waits for a screenshot of it. ioquake3 only has to say so.
fn first_frame(rig: &Rig, engine: Engine, drawing: Drawing, map: &str) -> f64 {
    let (arguments, sign) = match engine {
        Engine::Temblor => (format!("+map {map} +screenshot first +wait 2 +quit"), "Wrote "),
        Engine::Ioquake3 => (format!("+exec first.cfg +map {map}"), "first frame shown"),
    };
    rig.give_both("first.cfg", b"set activeAction \"echo first frame shown; quit\"\n");
    let started = Instant::now();
    let mut program = Program::start(&mut rig.client(engine, drawing, &arguments));
    program.expect(sign);
    let seconds = started.elapsed().as_secs_f64();
    program.finish();
    seconds
}
