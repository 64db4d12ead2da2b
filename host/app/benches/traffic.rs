//! The figures and plots of `docs/network.md`: `cargo xtask bench traffic [FOLDER]`. Each run is the real game in a seeded
//! local match among bots, which goes through the same encoder as any other, with its packets captured.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use temblor_fixtures::Run;
use temblor_lab::traffic::{self, Report};
use tempfile::TempDir;

const FRAMES_A_SECOND: u32 = 125;
const MOST_PLAYERS: u32 = 32;
/// Each with what it changes.
const VARIANTS: [(&str, &str); 5] = [
    ("defaults", ""),
    ("cl_nodelta 1", "+set cl_nodelta 1"),
    ("cg_nopredict 1", "+set cg_nopredict 1"),
    ("no team overlay", "+set cg_drawTeamOverlay 0"),
    ("sv_novis 1", "+set sv_novis 1"),
];

fn main() {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).map(PathBuf::from);
    let growing = |(name, settings, map): (&str, &str, &str)| {
        let joins = format!("+addbot random 4 +wait {} ", 20 * FRAMES_A_SECOND).repeat(MOST_PLAYERS as usize - 1);
        capture(name, &format!("{settings} +set bot_minplayers 0 +map {map}"), &joins)
    };
    let crowds =
        [("oa_dm4", "", "oa_dm4"), ("oa_dm4, cl_nodelta 1", VARIANTS[1].1, "oa_dm4"), ("wrackdm17", "", "wrackdm17")];
    let crowds: Vec<Report> = crowds.into_par_iter().map(growing).collect();
    let teams = |(name, settings): (&str, &str)| {
        let start = format!("{settings} +set g_gametype 3 +set g_teamAutoJoin 1 +set bot_minplayers 12 +map oa_dm4");
        capture(name, &start, &format!("+wait {}", 300 * FRAMES_A_SECOND))
    };
    let variants: Vec<Report> = VARIANTS.into_par_iter().map(teams).collect();

    println!(
        "| Setting | To the client, bytes a second | Median packet | Of that, commands | To the server, bytes a second |\n|---|---|---|---|---|"
    );
    for report in &variants {
        let cell = |table, key: &[&str], column| {
            report
                .tables()
                .iter()
                .find(|own| own.name == table)
                .and_then(|table| table.cell(key, column))
                .unwrap_or("0")
                .to_owned()
        };
        let [down, up] = ["to client", "to server"].map(|direction| cell("flows", &[direction], "bytes_a_second"));
        let (median, commands) =
            (cell("sizes", &["to client"], "median"), cell("parts", &["to client", "reliable commands"], "percent"));
        println!("| `{}` | {down} | {median} | {commands}% | {up} |", report.name);
    }
    variants[0].tables().iter().filter(|table| table.name == "savings").for_each(|table| println!("\n{table}"));
    if let Some(folder) = folder {
        keep(&crowds, "players", &folder);
        keep(&variants[..4], "sizes", &folder);
        keep(&variants[..4], "parts", &folder);
    }
}

/// The player runs in circles and fires, which also makes it respawn.
fn capture(name: &str, start: &str, script: &str) -> Report {
    let home = TempDir::new().expect("a temporary folder");
    let rules = "+set net_capture run +set sv_maxclients 64 +set fraglimit 0 +set timelimit 0";
    let arguments = format!("--headless --renderer null --seed 1 {rules} {start} ++forward ++left ++attack {script}");
    let run = Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), &arguments);
    assert!(run.success, "{}", run.stderr);
    let mut report =
        Report::of_recording(&home.path().join("baseoa/captures/run.pcap"), None).ok().flatten().expect("a capture");
    report.name = name.into();
    report
}

fn keep(reports: &[Report], name: &str, folder: &Path) {
    let plot = traffic::plots(reports).expect("plots").into_iter().find(|plot| plot.name == name).expect(name);
    temblor_fixtures::write(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(format!("traffic-{name}.svg")),
        plot.svg,
    );
}
