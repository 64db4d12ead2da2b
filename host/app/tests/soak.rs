//! A day of play under `cargo xtask soak`, and minutes of it in the tests. It watches a process of its own.
#![cfg(target_os = "linux")]

#[path = "common/memory.rs"]
mod memory;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use temblor::Launch;
use temblor::headless::Headless;
use temblor_abi::{Buttons, ConnectionState};
use temblor_console::{Lane, Origin};
use temblor_files::BuiltIn;
use temblor_fixtures::lasting;
use temblor_lab::{Puppet, Stage};
use temblor_services::{Circumstances, CommandLine, Folders, Services, Setup, StockModules};
use tempfile::TempDir;

#[global_allocator]
static COUNTED: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

const FRAMES_A_SECOND: u32 = 20;
const MAPS: [&str; 5] = ["oa_dm1", "fault", "aggressor", "wrackdm17", "oa_dm4"];
const VISITORS: usize = 4;

/// What the process holds.
#[derive(Clone, Copy, Debug)]
struct Holdings {
    heap_kib: usize,
    resident_kib: usize,
    handles: usize,
    threads: usize,
}

impl Holdings {
    fn now() -> Self {
        let (heap, entries) = (COUNTED.stats(), |folder| std::fs::read_dir(folder).unwrap().count());
        Self {
            heap_kib: (heap.bytes_allocated - heap.bytes_deallocated) / 1024,
            resident_kib: memory::resident_kibibytes(),
            handles: entries("/proc/self/fd"),
            threads: entries("/proc/self/task"),
        }
    }
}

/// Something that plays, a frame at a time.
trait Subject {
    /// What its owner types in each lap, at even intervals.
    const CHORES: &[&str];

    fn services(&self) -> &Services;

    fn frame(&mut self, number: u32);

    fn enter(&self, commands: &str) {
        self.services().console().append(Lane::Typed, Origin::User, commands);
    }

    fn map(&self) -> String {
        self.services().console().cvars.get("mapname").map(|name| name.text().to_string()).unwrap_or_default()
    }
}

fn folders(home: &TempDir) -> Folders {
    Folders {
        data: vec![temblor_fixtures::data_folder()],
        home: Some(home.path().to_owned()),
        built_in: BuiltIn(temblor_bundle::PACK),
        ..Folders::default()
    }
}

/// Each lap ends on the same map, so that all readings are of the same state. Gives the number of laps.
fn soak<S: Subject>(subject: &mut S) -> usize {
    let (laps, seconds, minutes_a_map) = lasting((8, 120, 1), (24, 3600, 8));
    let (frames, mut numbers, mut played) = (seconds * FRAMES_A_SECOND, 0.., BTreeSet::new());
    subject.enter(&format!("set g_mapRotation \"{}\"; set bot_minplayers 6; set fraglimit 0", MAPS.join(" ")));
    subject.enter(&format!("set timelimit {minutes_a_map}; map {}", MAPS[0]));
    let mut readings = Vec::with_capacity(laps);
    for lap in 1..=laps {
        for chore in S::CHORES {
            for number in numbers.by_ref().take(frames as usize / S::CHORES.len()) {
                subject.frame(number);
                played.insert(subject.map());
            }
            subject.enter(chore);
        }
        subject.enter(&format!("map {}", MAPS[0]));
        numbers.by_ref().take(5 * FRAMES_A_SECOND as usize).for_each(|number| subject.frame(number));
        readings.push(Holdings::now());
        eprintln!("lap {lap}: {:?}", readings[lap - 1]);
    }
    assert!(MAPS[..lasting(2, MAPS.len())].iter().all(|&map| played.contains(map)), "only {played:?} were played");
    assert_eq!(subject.services().console().failures(), 0);

    // The first quarter fills the caches. A leak would lift the least that is ever held.
    let (early, late) = (&readings[laps / 4..laps / 2], &readings[laps - laps / 4..]);
    let growth = |figure: fn(&Holdings) -> usize| {
        late.iter().map(figure).min().unwrap().saturating_sub(early.iter().map(figure).min().unwrap())
    };
    assert_eq!((growth(|held| held.handles), growth(|held| held.threads)), (0, 0), "{readings:#?}");
    // The heap is counted exactly. Resident memory adds the modules', and wanders with the allocator's pages.
    assert!(growth(|held| held.heap_kib) < 512 && growth(|held| held.resident_kib) < 32 * 1024, "{readings:#?}");
    laps
}

/// It takes a fresh press to end an intermission.
fn is_firing(frame: u32) -> bool {
    frame % FRAMES_A_SECOND < 15
}

/// Remote players who fight and talk for a while. Every other one leaves without a word.
struct Visited {
    stage: Stage,
    arrivals: u16,
    have_played: u16,
}

impl Subject for Visited {
    const CHORES: &[&str] = &["status", "addbot sarge", "kick allbots", "map_restart 0"];

    fn services(&self) -> &Services {
        &self.stage.services
    }

    fn frame(&mut self, number: u32) {
        let (puppets, turn) = (&mut self.stage.puppets, number % (15 * FRAMES_A_SECOND));
        if turn == 0 && puppets.len() == VISITORS && self.arrivals.is_multiple_of(2) {
            puppets[0].queue("disconnect");
        } else if turn == 2 {
            if puppets.len() == VISITORS {
                self.have_played += u16::from(puppets.remove(0).has_heard("hello from"));
            }
            self.arrivals += 1;
            puppets.push(Puppet::remote(self.arrivals, &format!("\\name\\Visitor{}\\rate\\25000", self.arrivals)));
        }
        for puppet in puppets {
            (puppet.input.forward, puppet.input.buttons) =
                (127, if is_firing(number) { Buttons::ATTACK } else { Buttons::empty() });
            puppet.input.angles[1] = (number * 200).cast_signed() & 0xffff;
            puppet.events.clear();
            if turn == 5 * FRAMES_A_SECOND {
                puppet.queue(&format!("say hello from frame {number}"));
            }
        }
        if number % (lasting(70, 1000) * FRAMES_A_SECOND) == 777 {
            self.stage.server.reload_game().unwrap();
        }
        self.stage.frame(Duration::from_secs(1) / FRAMES_A_SECOND).unwrap();
    }
}

#[test]
fn a_server_holds_no_more_after_a_lasting_run() {
    let (_turn, home) = (ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner), TempDir::new().unwrap());
    let stage = Stage::new(Setup {
        folders: folders(&home),
        circumstances: Circumstances { seed: 1, ..Circumstances::default() },
        stock: StockModules { game: temblor_bundle::GAME, ..StockModules::default() },
        cache: Folders::cache(),
        echo: |_| {},
    });
    let mut server = Visited { stage: stage.unwrap(), arrivals: 0, have_played: 0 };
    server.enter("set sv_pure 0; set sv_maxclients 16; set sv_timeout 30; set g_log games.log");
    soak(&mut server);
    let Visited { arrivals, have_played, .. } = server;
    eprintln!("{arrivals} players came, and {have_played} have played and gone");
    assert_eq!(have_played, arrivals - VISITORS as u16);
}

impl Subject for Headless {
    const CHORES: &[&str] = &["mod reload", "record; renderer reload", "stoprecord; snd_restart", "vid_restart"];

    fn services(&self) -> &Services {
        &self.engine.services
    }

    fn frame(&mut self, number: u32) {
        self.enter(if is_firing(number) { "+attack" } else { "-attack" });
        Headless::frame(self).unwrap();
    }
}

fn start_game(home: &TempDir, commands: &str) -> Headless {
    let commands = format!("+renderer null +set net_ip 127.0.0.1 +set com_maxfps {FRAMES_A_SECOND} {commands}");
    let (commands, _) = CommandLine::split(commands.split_whitespace());
    let launch = Launch::new(folders(home), Circumstances::new(commands, Some(1)), |_| {});
    let mut game = Headless::new(launch.unwrap()).unwrap();
    game.finish_script().unwrap();
    game
}

#[test]
fn a_game_holds_no_more_after_a_lasting_run() {
    let (_turn, home) = (ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner), TempDir::new().unwrap());
    let mut game = start_game(&home, "++forward ++left");
    let laps = soak(&mut game);
    assert_eq!(game.engine.client().stage(), ConnectionState::ACTIVE);
    assert_eq!(home.path().join("baseoa/demos").read_dir().unwrap().count(), laps);
}

#[test]
fn a_game_that_ends_gives_back_what_it_held() {
    let (_turn, home) = (ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner), TempDir::new().unwrap());
    let play = || {
        let game = start_game(&home, "+set bot_minplayers 2 +map oa_dm1 +wait 40");
        let services = Rc::downgrade(&game.engine.services);
        game.engine.shut_down().unwrap();
        assert_eq!(services.strong_count(), 0);
        Holdings::now()
    };
    let [_, second, third] = [play(), play(), play()];
    assert!(third.heap_kib < second.heap_kib + 512, "{second:?} became {third:?}");
}
