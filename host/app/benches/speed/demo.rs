//! Timedemos.

use temblor_fixtures::{Program, borrowed};
use temblor_protocol::demo::records;
use temblor_scene::Techniques;

use crate::figures::{heading, in_turn, number_after};
use crate::rig::{Drawing, Engine, Rig};

const WHOLE: &str = "demo088-test1";
/// llvmpipe takes five minutes over the whole.
const START: &str = "start";
const MESSAGES_IN_START: usize = 500;

/// A name, an engine and its settings. The reference comes first.
const PLAYERS: [(&str, Engine, &str); 3] = [
    ("ioquake3", Engine::Ioquake3, ""),
    ("Temblor", Engine::Temblor, ""),
    ("Temblor with OpenArena's cgame", Engine::Temblor, "+set fs_game oa"),
];

pub(crate) fn dropped(rig: &Rig) {
    let samples = side_by_side(rig, Drawing::Dropped, WHOLE, "The whole demo, with its drawing dropped");
    let columns =
        ["Its frames in", "Median ms", "99th percentile, in medians", "Mean of the slowest 1%", "GL calls", "At most"];
    heading("Single frames of that", &columns);
    for ((name, ..), [_, median, from, mean, calls, most]) in PLAYERS.iter().zip(samples).skip(1) {
        println!("| {name} | {median} | {from} | {mean} | {:.0} | {:.0} |", calls.median(), most.median());
    }
}

pub(crate) fn drawn(rig: &Rig) {
    cut_demo(rig);
    side_by_side(rig, Drawing::Llvmpipe, START, "The demo's first 500 frames, drawn by llvmpipe");
}

pub(crate) fn techniques(rig: &Rig) {
    cut_demo(rig);
    let names: Vec<String> = std::iter::once(String::new()).chain(Techniques::all().names()).collect();
    let samples = in_turn(rig.rounds, &names, |name| {
        let settings = if name.is_empty() { String::new() } else { format!("+set r_without {name}") };
        let [dropped, .., calls, _] = play(rig, Engine::Temblor, Drawing::Dropped, WHOLE, &settings);
        [dropped, calls, play(rig, Engine::Temblor, Drawing::Llvmpipe, START, &settings)[0]]
    });
    heading("Without each technique", &["`r_without`", "Dropped, fps", "Share", "GL calls", "Drawn, fps", "Share"]);
    for (name, [dropped, calls, drawn]) in names.iter().zip(&samples) {
        let shares = [dropped.over(&samples[0][0]), drawn.over(&samples[0][2])];
        println!("| {name} | {dropped} | {} | {:.0} | {drawn} | {} |", shares[0], calls.median(), shares[1]);
    }
}

fn side_by_side(rig: &Rig, drawing: Drawing, demo: &str, title: &str) -> Vec<[crate::figures::Sample; 6]> {
    build_openarenas_cgame(rig);
    let samples = in_turn(rig.rounds, &PLAYERS, |&(_, engine, settings)| play(rig, engine, drawing, demo, settings));
    heading(title, &["Engine", "Frames a second", "Times ioquake3's"]);
    for ((name, ..), [rate, ..]) in PLAYERS.iter().zip(&samples) {
        println!("| {name} | {rate} | {} |", rate.over(&samples[0][0]));
    }
    samples
}

/// The frame rate. For Temblor also the median time, the slowest times over that, and the mean and most GL calls.
fn play(rig: &Rig, engine: Engine, drawing: Drawing, demo: &str, settings: &str) -> [f64; 6] {
    let arguments = match engine {
        Engine::Temblor => format!("timedemo {demo} --size=1280x720 --renderer=gl {settings}"),
        Engine::Ioquake3 => format!("{settings} +set timedemo 1 +set nextdemo quit +demo {demo}"),
    };
    let mut program = Program::start(&mut rig.client(engine, drawing, &arguments));
    assert!(program.finish(), "{arguments} has failed");
    let line = |part: &str| program.log.iter().rfind(|line| line.contains(part));
    let rate = number_after("seconds", line(" fps").expect("a result"));
    let [median, from, mean, calls, most] = ["median", "from", "averaging", "mean", "most"]
        .map(|label| line("ms a frame").map_or(f64::NAN, |details| number_after(label, details)));
    [rate, median, from / median, mean / median, calls, most]
}

fn cut_demo(rig: &Rig) {
    let whole = temblor_fixtures::read(&format!("demos/{WHOLE}.dm_71"));
    let length: usize = records(&whole).take(MESSAGES_IN_START).map(|record| record.expect("a demo").size()).sum();
    rig.give_both(&format!("demos/{START}.dm_71"), &[&whole[..length], &[0xff; 8]].concat());
}

/// As the mod `oa`, with the stock game and menus.
fn build_openarenas_cgame(rig: &Rig) {
    let modules = rig.home(Engine::Temblor).join("oa/vm");
    if !modules.exists() {
        let mut build = Program::start(rig.tool("mod build --name oa").current_dir(borrowed("openarena")));
        assert!(build.finish(), "OpenArena's modules do not build");
        ["qagame.wasm", "ui.wasm"].iter().try_for_each(|name| std::fs::remove_file(modules.join(name))).expect("files");
    }
}
