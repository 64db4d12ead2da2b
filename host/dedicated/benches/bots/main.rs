//! How well the bots play: `cargo xtask bench bots`. Each part prints Markdown.

#[path = "../../tests/scenarios/listed.rs"]
mod listed;
mod record;

use clap::{Parser, ValueEnum};
use rayon::prelude::*;
use temblor_rules::wire::GameType;
use tempfile::TempDir;

use record::{Fixture, Record};

/// The bars, for ten minutes.
const FEWEST_FRAGS: u32 = 50;
const MOST_MISHAPS: f32 = 0.25;
const LONGEST_STAY: u32 = 20;

/// A map is played in the first of these that it lists.
const MODES: [GameType; 4] =
    [GameType::FreeForAll, GameType::TeamDeathmatch, GameType::CaptureTheFlag, GameType::Elimination];

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench bots")]
struct Options {
    /// What to measure [default: all of it]
    parts: Vec<Part>,
    /// Only these maps
    #[arg(long, value_delimiter = ',')]
    maps: Vec<String>,
    /// The length of a match; one for flags is twice that
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Every map, with its .aas file
    Maps,
    /// Every map, with generated navigation
    Generated,
    /// Captures on the maps for capture the flag
    Flags,
    /// Duels between skills
    Duels,
    /// The time that it takes to simulate and to survey
    Speed,
}

fn main() {
    let options = Options::parse();
    for part in if options.parts.is_empty() { Part::value_variants() } else { &options.parts } {
        match part {
            Part::Maps => maps(&options, true),
            Part::Generated => maps(&options, false),
            Part::Flags => flags(&options),
            Part::Duels => duels(&options),
            Part::Speed => speed(&options),
        }
    }
}

fn play(fixture: Fixture) -> Record {
    fixture.play(TempDir::new().expect("a temporary folder").path())
}

/// The maps that were asked for, each with the modes that it lists.
fn chosen_maps(options: &Options) -> Vec<(String, Vec<GameType>)> {
    let (listed, mut names) = (listed::listed_modes(), temblor_fixtures::map_names());
    names.retain(|name| options.maps.is_empty() || options.maps.contains(name));
    let modes = |name: &String| listed.get(name).into_iter().flatten().copied().collect();
    names.into_iter().map(|name| (modes(&name), name)).map(|(modes, name)| (name, modes)).collect()
}

fn maps(options: &Options, use_aas: bool) {
    let seconds = options.seconds;
    let row = |(map, modes): &(String, Vec<GameType>)| {
        // A map that lists only the tournament seats two, which is no test of six.
        let mode = MODES.into_iter().find(|mode| modes.contains(mode)).unwrap_or(GameType::FreeForAll);
        let skills = &[4; 8][..if mode == GameType::FreeForAll { 6 } else { 8 }];
        let record = play(Fixture { map, mode, skills, seconds, seed: 1, use_aas });
        let (frags, (stay, place)) = (record.all_frags(), record.longest_stay);
        let commonest = record.mishaps.iter().max_by_key(|(_, count)| **count).map_or("", |(means, _)| means);
        let faults = [
            (frags * 600 < FEWEST_FRAGS * seconds, "too few frags".to_owned()),
            (record.mishap_share() > MOST_MISHAPS, format!("mishaps, mostly {commonest}")),
            (stay >= LONGEST_STAY, format!("stood at {place}")),
        ];
        let faults: Vec<String> = faults.into_iter().filter(|(is_so, _)| *is_so).map(|(_, fault)| fault).collect();
        let share = 100.0 * record.mishap_share();
        (
            frags,
            faults.is_empty(),
            format!("| `{map}` | {mode:?} | {frags} | {share:.0}% | {stay} | {} |", faults.join("; ")),
        )
    };
    let mut rows: Vec<_> = chosen_maps(options).par_iter().with_max_len(1).map(row).collect();
    println!("\n| Map | Mode | Frags | Mishaps | Longest stay, s | Misses |\n|---|---|---|---|---|---|");
    rows.iter().for_each(|(.., row)| println!("{row}"));
    rows.sort();
    let (passed, median) =
        (rows.iter().filter(|(_, passes, _)| *passes).count(), rows.get(rows.len() / 2).map_or(0, |row| row.0));
    println!("\n{passed} of {} maps meet all three bars, and the median map has {median} frags.", rows.len());
}

fn flags(options: &Options) {
    let (mode, mut maps) = (GameType::CaptureTheFlag, chosen_maps(options));
    maps.retain(|(_, modes)| modes.contains(&mode));
    let captures = |(map, _): &(String, _)| {
        play(Fixture { map, mode, skills: &[4; 8], seconds: 2 * options.seconds, seed: 1, use_aas: true }).captures
    };
    let counts: Vec<u32> = maps.par_iter().with_max_len(1).map(captures).collect();
    println!("\n| Map | Captures |\n|---|---|");
    maps.iter().zip(&counts).for_each(|((map, _), count)| println!("| `{map}` | {count} |"));
    println!("\nA flag is captured on {} of {} maps.", counts.iter().filter(|&&count| count > 0).count(), maps.len());
}

fn duels(options: &Options) {
    const MAPS: [&str; 4] = ["oa_dm1", "oa_dm4", "aggressor", "oa_dm2"];
    println!("\n| Skills | Won by the better, of 20 | Frags |\n|---|---|---|");
    for skills in [[5, 3], [3, 1]] {
        let duel = |seed: u64| {
            let (map, mode, seconds) = (MAPS[seed as usize % MAPS.len()], GameType::Tournament, options.seconds);
            let record = play(Fixture { map, mode, skills: &skills, seconds, seed, use_aas: true });
            [0, 1].map(|slot| record.frags.get(&slot).copied().unwrap_or_default())
        };
        let results: Vec<[u32; 2]> = (1..=20).into_par_iter().map(duel).collect();
        let [better, worse] = [0, 1].map(|slot| results.iter().map(|frags| frags[slot]).sum::<u32>());
        let wins = results.iter().filter(|[better, worse]| better > worse).count();
        println!("| {} against {} | {wins} | {better} to {worse} |", skills[0], skills[1]);
    }
}

/// One match at a time, so that none slows another.
fn speed(options: &Options) {
    let fixture = |skills, seconds, use_aas| Fixture {
        map: "oa_dm1",
        mode: GameType::FreeForAll,
        skills,
        seconds,
        seed: 1,
        use_aas,
    };
    let runs = [(); 3].map(|()| play(fixture(&[4; 8], options.seconds, true)));
    let mut times = runs.each_ref().map(|run| run.elapsed.as_secs_f32());
    times.sort_by(f32::total_cmp);
    let logs = if runs.iter().all(|run| run.log == runs[0].log) { "the same log" } else { "different logs" };
    println!(
        "\n{} s with 8 bots on `oa_dm1` take {:.1} s, as the median of three runs, which give {logs}.",
        options.seconds, times[1]
    );
    let home = TempDir::new().expect("a temporary folder");
    let [cold, warm] = [(); 2].map(|()| fixture(&[], 1, false).play(home.path()).elapsed.as_secs_f32());
    println!("Starting on it takes {cold:.1} s with a survey, and {warm:.1} s with that in the cache.");
}
