//! What a server costs while a swarm plays on it.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use temblor_fixtures::{Program, ask, free_port};

use crate::figures::{Sample, heading, in_turn};
use crate::rig::{Engine, Rig};

/// ioquake3 answers ten challenges a second.
const STAGGER_MS: u32 = 120;
/// Once all are in, they are left to spread out.
const SETTLING: Duration = Duration::from_secs(2);
const MEASURED: Duration = Duration::from_secs(10);

const COLUMNS: [&str; 7] = ["Players", "ioquake3, CPU %", "Temblor", "Share", "ioquake3, MiB", "Temblor", "Share"];

pub(crate) fn full(rig: &Rig) {
    heading("A full server", &COLUMNS);
    compare(rig, 63);
}

pub(crate) fn crowds(rig: &Rig) {
    heading("A server as it fills", &COLUMNS);
    [8, 16, 32, 64].into_iter().for_each(|players| compare(rig, players));
}

fn compare(rig: &Rig, players: u8) {
    let samples = in_turn(rig.rounds, &[Engine::Ioquake3, Engine::Temblor], |&engine| serve(rig, engine, players));
    let cells = |figure: usize| {
        let (theirs, ours) = (&samples[0][figure], &samples[1][figure]);
        format!("{theirs} | {ours} | {}", ours.over(theirs))
    };
    println!("| {players} | {} | {} |", cells(0), cells(1));
}

/// The percentage of a core, and the resident MiB.
fn serve(rig: &Rig, engine: Engine, players: u8) -> [f64; 2] {
    let address = SocketAddr::from(([127, 0, 0, 1], free_port()));
    let server = Program::start(&mut rig.server(engine, address.port(), "+set sv_maxclients 64 +map oa_dm1"));
    ask(address, "getinfo");
    let seconds = (SETTLING + MEASURED).as_secs() + 1;
    let options = format!("--players={players} --seconds={seconds} --stagger={STAGGER_MS} --spread --seed=1");
    let mut swarm = Program::start(&mut rig.tool(&format!("swarm {address} {options}")));
    swarm.expect(&format!("{players} of {players} players are in"));
    std::thread::sleep(SETTLING);
    let (started, before) = (Instant::now(), processor_time(&server));
    std::thread::sleep(MEASURED);
    let share = (processor_time(&server) - before).div_duration_f64(started.elapsed());
    let mebibytes = server.status("VmRSS") as f64 / 1024.0;
    assert!(swarm.finish(), "not all played to the end");
    let rates = swarm.log.iter().filter(|line| line.ends_with("played to the end"));
    let snapshots = Sample::of(rates.filter_map(|line| line.split_whitespace().nth(2)?.parse().ok())).median();
    assert!((19.0..21.0).contains(&snapshots), "the work is not equal: {snapshots} snapshots a second");
    [100.0 * share, mebibytes]
}

/// Of all its threads, in the kernel too.
fn processor_time(program: &Program) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", program.id())).expect("a running process");
    let figures = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    figures.filter_map(|figures| figures.split(' ').next()?.parse().ok()).map(Duration::from_nanos).sum()
}
