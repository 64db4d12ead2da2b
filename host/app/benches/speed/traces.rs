//! Traces a second on one core, over the rows of the golden sets.

use std::hint::black_box;
use std::time::{Duration, Instant};

use temblor_fixtures::traces::Query;
use temblor_world::World;

use crate::figures::{heading, in_turn};
use crate::rig::Rig;

const ROUND: Duration = Duration::from_secs(1);
/// Thousands a second by ioquake3's own code, which has no command to time it. They were measured on another machine.
const REFERENCE: [(&str, f64); 4] =
    [("oa_dm1", 1510.0), ("oa_dm5", 340.0), ("oa_spirit3", 720.0), ("am_thornish", 240.0)];

pub(crate) fn golden(rig: &Rig) {
    heading("Traces", &["Map", "Rows", "Thousands a second", "ioquake3, elsewhere", "Times that"]);
    for file in temblor_fixtures::golden_files("traces") {
        let world = World::new(&temblor_fixtures::map(&file.name)).expect("a sound map");
        let queries: Vec<Query> = file.rows().map(|row| Query::new(&world, &row)).collect();
        let samples = in_turn(rig.rounds, &[()], |()| {
            let (started, mut done) = (Instant::now(), 0);
            while started.elapsed() < ROUND {
                queries.iter().for_each(|query| _ = black_box(black_box(query).trace(&world)));
                done += queries.len();
            }
            [done as f64 / started.elapsed().as_secs_f64() / 1e3]
        });
        let (ours, known) = (&samples[0][0], REFERENCE.iter().find(|(map, _)| *map == file.name));
        let beside = known.map_or("|".into(), |(_, theirs)| format!("{theirs} | {:.2}", ours.median() / theirs));
        println!("| {} | {} | {ours} | {beside} |", file.name, queries.len());
    }
}
