//! One simulated match, as its log tells it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use glam::Vec3;
use temblor_fixtures::Run;
use temblor_rules::wire::GameType;
use temblor_text::number::{floats, int};

/// A bot that stays within this distance of one point is taken to be standing still.
const SAME_PLACE: f32 = 64.0;
const WORLD: i32 = 1022;

pub(crate) struct Fixture<'a> {
    pub map: &'a str,
    pub mode: GameType,
    /// One for each bot.
    pub skills: &'a [i32],
    pub seconds: u32,
    pub seed: u64,
    pub use_aas: bool,
}

#[derive(Default)]
pub(crate) struct Record {
    /// By the killer's slot. Killing oneself is no frag.
    pub frags: BTreeMap<i32, u32>,
    /// Those that nobody else caused, by their means.
    pub mishaps: BTreeMap<String, u32>,
    pub captures: u32,
    /// The most seconds for which a living bot stayed in one place, and where.
    pub longest_stay: (u32, Vec3),
    pub log: String,
    pub elapsed: Duration,
}

impl Fixture<'_> {
    /// Runs the server program, with the limits off.
    pub(crate) fn play(&self, home: &Path) -> Record {
        let Self { map, mode, skills, seconds, seed, use_aas } = self;
        let bots: String = skills.iter().map(|skill| format!(" +addbot random {skill}")).collect();
        let arguments = format!(
            "--simulate={seconds} --seed={seed} +set fraglimit 0 +set timelimit 0 +set capturelimit 0 +set sv_maxclients 16 \
             +set g_logPositions 1 +set bot_useAas {} +set g_gametype {} +map {map}{bots}",
            u8::from(*use_aas),
            mode.wire(),
        );
        let started = Instant::now();
        let run = Run::new(env!("CARGO_BIN_EXE_temblor-server"), home, &arguments);
        assert!(run.success, "{map}: {}", run.stderr);
        Record { elapsed: started.elapsed(), ..Record::read(run.stdout) }
    }
}

impl Record {
    fn read(log: String) -> Self {
        let (mut record, mut trails) = (Self::default(), BTreeMap::<i32, Vec<Vec3>>::new());
        for line in log.lines() {
            match line.split_whitespace().skip(1).collect::<Vec<_>>()[..] {
                ["Kill:", killer, victim, .., means] => {
                    let [killer, victim] = [killer, victim].map(int);
                    trails.remove(&victim);
                    match killer == victim || killer == WORLD {
                        true => *record.mishaps.entry(means.replace("MOD_", "").to_lowercase()).or_default() += 1,
                        false => *record.frags.entry(killer).or_default() += 1,
                    }
                }
                ["CTF:", _, _, "1:", ..] => record.captures += 1,
                ["Position:", player, ref place @ ..] => {
                    let trail = trails.entry(int(player)).or_default();
                    trail.push(floats(place.join(" ")).into());
                    let here = trail[trail.len() - 1];
                    let stay =
                        trail.iter().rev().take_while(|past| past.distance(here) <= SAME_PLACE).count() as u32 - 1;
                    record.longest_stay = std::cmp::max_by_key(record.longest_stay, (stay, here), |stay| stay.0);
                }
                _ => {}
            }
        }
        Self { log, ..record }
    }

    pub(crate) fn all_frags(&self) -> u32 {
        self.frags.values().sum()
    }

    /// The share of all deaths that were self-inflicted or the world's.
    pub(crate) fn mishap_share(&self) -> f32 {
        let mishaps: u32 = self.mishaps.values().sum();
        mishaps as f32 / (mishaps + self.all_frags()).max(1) as f32
    }
}
