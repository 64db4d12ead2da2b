//! Timedemos.

use temblor_fixtures::{Program, borrowed};
use temblor_protocol::demo::records;
use temblor_scene::Techniques;

use crate::figures::{Sample, heading, in_turn, number_after};
use crate::rig::{Drawing, Engine, Rig};

const WHOLE: &str = "demo088-test1";
/// As much of it as [`cut_demo`] last left: llvmpipe takes five minutes over the whole.
const START: &str = "start";

/// A name, an engine and its settings. The reference comes first.
const PLAYERS: [(&str, Engine, &str); 3] = [
    ("ioquake3", Engine::Ioquake3, ""),
    ("Temblor", Engine::Temblor, ""),
    ("Temblor with OpenArena's cgame", Engine::Temblor, "+set fs_game oa"),
];

/// What one timedemo printed.
struct Played {
    frames: f64,
    rate: f64,
    /// Temblor's line on single frames.
    details: String,
}

pub(crate) fn dropped(rig: &Rig) {
    let runs = side_by_side(rig, Drawing::Dropped, WHOLE, "The whole demo, with its drawing dropped");
    let columns = ["Engine", "Median ms", "99th percentile, in medians", "Mean of the slowest 1%", "GL calls", "99th"];
    heading("Single frames of that", &columns);
    for ((name, ..), runs) in PLAYERS.iter().zip(&runs).skip(1) {
        let figure = |label| Sample::of(runs.iter().map(|run| run.detail(label)));
        let in_medians = |label| Sample::of(runs.iter().map(|run| run.detail(label) / run.detail("median")));
        let [from, mean] = ["slowest 1% from", "averaging"].map(in_medians);
        let [calls, many] = ["mean", "busiest 1% from"].map(|label| figure(label).median());
        println!("| {name} | {} | {from} | {mean} | {calls:.0} | {many:.0} |", figure("median"));
    }
}

pub(crate) fn drawn(rig: &Rig) {
    cut_demo(rig, 500);
    side_by_side(rig, Drawing::Llvmpipe, START, "The demo's first 500 frames, drawn by llvmpipe");
}

pub(crate) fn techniques(rig: &Rig) {
    cut_demo(rig, 150);
    let mut cases = vec![("nothing".to_owned(), String::new())];
    cases.extend(Techniques::all().names().map(|name| (format!("`{name}`"), format!("+set r_without {name}"))));
    let samples = in_turn(rig.rounds, &cases, |(_, settings)| {
        let dropped = play(rig, Engine::Temblor, Drawing::Dropped, WHOLE, settings);
        [dropped.rate, dropped.detail("mean"), play(rig, Engine::Temblor, Drawing::Llvmpipe, START, settings).rate]
    });
    heading("Without each technique", &["Without", "Dropped, fps", "Share", "GL calls", "Drawn, fps", "Share"]);
    for ((name, _), [dropped, calls, drawn]) in cases.iter().zip(&samples) {
        let shares = [dropped.over(&samples[0][0]), drawn.over(&samples[0][2])];
        println!("| {name} | {dropped} | {} | {:.0} | {drawn} | {} |", shares[0], calls.median(), shares[1]);
    }
}

/// The runs of each of the players.
fn side_by_side(rig: &Rig, drawing: Drawing, demo: &str, title: &str) -> [Vec<Played>; PLAYERS.len()] {
    build_openarenas_cgame(rig);
    let mut runs = PLAYERS.map(|_| Vec::new());
    for _ in 0..rig.rounds {
        for (&(_, engine, settings), runs) in PLAYERS.iter().zip(&mut runs) {
            runs.push(play(rig, engine, drawing, demo, settings));
        }
    }
    let frames = runs[0][0].frames;
    assert!(runs.iter().flatten().all(|run| (run.frames / frames - 1.0).abs() < 0.01), "the work is not equal");
    heading(title, &["Engine", "Frames a second", "Times ioquake3's"]);
    let rates = runs.each_ref().map(|runs| Sample::of(runs.iter().map(|run| run.rate)));
    for ((name, ..), rate) in PLAYERS.iter().zip(&rates) {
        println!("| {name} | {rate} | {} |", rate.over(&rates[0]));
    }
    runs
}

fn play(rig: &Rig, engine: Engine, drawing: Drawing, demo: &str, settings: &str) -> Played {
    let arguments = match engine {
        Engine::Temblor => format!("timedemo {demo} --size=1280x720 --renderer=gl {settings}"),
        Engine::Ioquake3 => format!("{settings} +set timedemo 1 +set nextdemo quit +demo {demo}"),
    };
    let mut program = Program::start(&mut rig.client(engine, drawing, &arguments));
    assert!(program.finish(), "{arguments} has failed");
    let line = |part: &str| program.log.iter().rfind(|line| line.contains(part));
    let result = line(" fps").expect("a result");
    let details = line("ms a frame").cloned().unwrap_or_default();
    Played { frames: number_after("", result), rate: number_after("seconds", result), details }
}

impl Played {
    fn detail(&self, label: &str) -> f64 {
        number_after(label, &self.details)
    }
}

fn cut_demo(rig: &Rig, messages: usize) {
    let whole = temblor_fixtures::read(&format!("demos/{WHOLE}.dm_71"));
    let length: usize = records(&whole).take(messages).map(|record| record.expect("a demo").size()).sum();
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
