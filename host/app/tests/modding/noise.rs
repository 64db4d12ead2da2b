//! Every syscall, with arguments of every sort.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{Syscall, System};
use temblor_vm::{Address, Enter, Fault, Guest, Syscalls};

use crate::common::Game;
use crate::due::{self, MEMORY};
use crate::plot::Plot;

const TRIES: usize = 200;

/// The module makes this call in place of each of the others, with its arguments at `ARGUMENTS`.
const CUE: i32 = 9999;
const ARGUMENTS: u32 = 64;
/// Places in its memory.
const TEXTS: i32 = 0x9_0000;
const NOISE: i32 = 0xa_0000;
const SMALL: i32 = 0xb_0000;
#[rustfmt::skip]
const NAMES: [&str; 14] = [
    "", "a", "%s%n\\;\"", "../x", "*1", "*999", "maps/oa_dm1.bsp", "models/players/sarge/lower.md3", "tag_torso", "white",
    "sound/items/n_health.wav", "default.cfg", "idlogo.roq", "fonts/x",
];

/// Stands between a module and the engine, and goes on after the faults that would end a level.
struct Shaker {
    engine: Rc<dyn Syscalls>,
    kind: ModuleKind,
    left: Rc<RefCell<Vec<Syscall>>>,
    is_shaking: Cell<bool>,
}

fn word(random: &mut fastrand::Rng) -> i32 {
    let edges = [
        -1,
        i32::MIN,
        i32::MAX,
        63,
        64,
        1023,
        1024,
        MEMORY - 1,
        MEMORY,
        0x7fc0_0000,
        0x7f80_0000,
        0x7e00_0000,
        0x3f80_0000,
    ];
    match random.u8(..8) {
        0 | 1 => random.i32(0..5),
        2 => edges[random.usize(..edges.len())],
        3 => TEXTS + 64 * random.i32(0..NAMES.len() as i32),
        4 => NOISE + random.i32(0..4000),
        5 | 6 => SMALL + 4 * random.i32(0..1000),
        _ => random.i32(..),
    }
}

impl Shaker {
    fn attempt(&self, guest: &mut Guest<'_>, number: i32, arguments: [i32; 16]) -> Result<i32, Fault> {
        guest.memory().write(Address(ARGUMENTS).field(0), &arguments).unwrap();
        self.engine.syscall(guest, number)
    }

    /// Makes a call that will do, and then spoils one argument at a time. Returns where the engine judged otherwise.
    fn misjudged(&self, guest: &mut Guest<'_>, syscall: Syscall) -> Vec<String> {
        let arguments = due::arguments(syscall);
        let good: [i32; 16] = std::array::from_fn(|index| arguments.get(index).map_or(0, |&(value, _)| value));
        let spoilt = arguments.iter().enumerate().flat_map(|(index, (_, bad))| {
            bad.iter().map(move |&bad| {
                let mut words = good;
                words[index] = bad;
                (words, true)
            })
        });
        let mut misjudged = Vec::new();
        for (words, is_due) in [(good, syscall == System::Error.into())].into_iter().chain(spoilt) {
            let texts = due::TEXTS.map(|(at, text)| (at, format!("{text}\0").into_bytes()));
            for (at, bytes) in texts.into_iter().chain([(due::ZEROS, vec![0; 1 << 16]), (MEMORY - 1, vec![1])]) {
                guest.memory().write_all(Address(at as u32).field(0), &bytes).unwrap();
            }
            let outcome = self.attempt(guest, syscall.number(self.kind).unwrap(), words);
            if outcome.is_err() != is_due {
                misjudged.push(format!("{syscall:?} of {:x?}: {outcome:?}", &words[..arguments.len()]));
            }
        }
        misjudged
    }

    fn shake(&self, guest: &mut Guest<'_>, syscall: Syscall) {
        let number = syscall.number(self.kind).unwrap();
        println!("{:?}: {syscall:?}", self.kind);
        let mut random = fastrand::Rng::with_seed(number as u64);
        for _ in 0..TRIES {
            let noise: Vec<i32> = (0..2048).map(|_| word(&mut random)).collect();
            let small: Vec<i32> =
                (0..2048).map(|_| if random.u8(..20) == 0 { word(&mut random) } else { random.i32(0..3) }).collect();
            let texts = NAMES.map(|name| format!("{name:\0<64}")).concat();
            for (at, bytes) in [
                (NOISE, bytemuck::cast_slice(&noise)),
                (SMALL, bytemuck::cast_slice(&small)),
                (TEXTS, texts.as_bytes()),
            ] {
                guest.memory().write_all(Address(at as u32).field(0), bytes).unwrap();
            }
            drop(self.attempt(guest, number, [(); 16].map(|()| word(&mut random))));
        }
        guest.note_loading();
    }
}

impl Syscalls for Shaker {
    fn kind(&self) -> &'static str {
        self.engine.kind()
    }

    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault> {
        if number != CUE {
            return self.engine.syscall(guest, number);
        } else if !self.is_shaking.replace(true) {
            assert!([-1, 199, CUE].into_iter().all(|unknown| self.attempt(guest, unknown, [0; 16]).is_err()));
            let all = self.left.borrow().clone();
            let misjudged: Vec<_> = all.into_iter().rev().flat_map(|syscall| self.misjudged(guest, syscall)).collect();
            assert!(misjudged.is_empty(), "{misjudged:#?}");
            std::iter::from_fn(|| self.left.borrow_mut().pop()).for_each(|syscall| self.shake(guest, syscall));
        }
        Ok(0)
    }
}

fn shake_all_of(kind: ModuleKind) {
    let home =
        Plot::new(kind).code(&format!("(drop (call $syscall (i32.const {CUE}) (i32.const {ARGUMENTS})))")).home();
    let all = Syscall::ALL.iter().copied().filter(|syscall| syscall.number(kind).is_some());
    let left = Rc::new(RefCell::new(all.rev().collect::<Vec<_>>()));
    let (mut game, shared) = (Game::in_home(home, "+set bot_minplayers 0"), left.clone());
    game.headless.engine.services.tap_syscalls(move |engine| {
        Rc::new(Shaker { engine, kind, left: shared.clone(), is_shaking: Cell::new(false) })
    });
    game.run("game_restart evil; map oa_dm1; wait 50");
    assert_eq!(left.borrow().len(), 0);
    game.run("game_restart baseoa; map oa_dm2");
    assert_eq!(game.stage(), temblor_abi::ConnectionState::ACTIVE);
}

#[test]
fn of_the_game() {
    shake_all_of(ModuleKind::Game);
}

#[test]
fn of_cgame() {
    shake_all_of(ModuleKind::Cgame);
}

#[test]
fn of_the_menus() {
    shake_all_of(ModuleKind::Ui);
}
