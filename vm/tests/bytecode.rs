//! Translated bytecode against a plain interpreter, on random programs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use temblor_vm::{Address, Enter, Fault, Guest, Instance, Limits, Sandbox, Syscalls, VmError};

const SIZE: i32 = 1 << 17;
const STACK_END: i32 = 1024;
/// So large that endless recursion meets the end of the program's stack before the end of the runtime's.
const FRAME: i32 = 400;
const DATA: [u8; 16] = *b"\x01\x80\xff\x7f\0\0\x80\x3fsome txt";
const MOST_STEPS: u32 = 40_000;

const ENTER: u8 = 3;
const LEAVE: u8 = 4;
const CALL: u8 = 5;
const POP: u8 = 7;
const CONST: u8 = 8;
const LOCAL: u8 = 9;
const JUMP: u8 = 10;
const ARG: u8 = 33;
const COPY: u8 = 34;
/// After a constant, this keeps the translator from knowing it.
const IGNORE: u8 = 1;

/// An opcode and its operand.
type Instruction = (u8, i32);

/// A target is counted in statements, and wraps within its function.
#[derive(Clone, Debug)]
enum Piece {
    Plain(Instruction),
    Targeted(u8, usize),
    Function(usize),
}

fn plain(opcode: u8, operand: i32) -> Vec<Piece> {
    vec![Piece::Plain((opcode, operand))]
}

fn word() -> impl Strategy<Value = i32> {
    let floats = [-0.0, 1.5, -2.5, 2_147_483_648.0, -2_147_483_904.0, f32::INFINITY, f32::NAN, 1e-40];
    let edges = [0, -1, i32::MIN, i32::MAX, 31, 32, 33, 0x80, 0x8000, SIZE - 9, SIZE - 8, SIZE - 1, SIZE, SIZE + 4];
    let edges: Vec<i32> = edges.into_iter().chain(floats.map(|float| float.to_bits().cast_signed())).collect();
    prop_oneof![1..20, proptest::sample::select(edges), any::<i32>()]
}

fn hidden() -> impl Strategy<Value = Vec<Piece>> {
    prop_oneof![Just(Vec::new()), Just(plain(IGNORE, 0))]
}

fn expression() -> impl Strategy<Value = Vec<Piece>> {
    let callee = prop_oneof![
        3 => (0..2_usize).prop_map(Piece::Function),
        6 => (-3..0).prop_map(|syscall| Piece::Plain((CONST, syscall))),
        1 => prop_oneof![Just(1), Just(1 << 30)].prop_map(|nowhere| Piece::Plain((CONST, nowhere))),
    ];
    let leaf = prop_oneof![
        8 => word().prop_map(|value| plain(CONST, value)),
        3 => prop_oneof![0..20, FRAME..FRAME + 20].prop_map(|offset| plain(LOCAL, offset)),
        1 => (callee, hidden()).prop_map(|(callee, veil)| [vec![callee], veil, plain(CALL, 0)].concat()),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        let unary = proptest::sample::select(vec![27, 28, 29, 35, 36, 37, 49, 53, 58, 59]);
        let binary = prop_oneof![38..=48_u8, 38..=48_u8, 50..=52_u8, 54..=57_u8];
        prop_oneof![
            (inner.clone(), unary).prop_map(|(a, opcode)| [a, plain(opcode, 0)].concat()),
            (inner.clone(), inner, binary).prop_map(|(a, b, opcode)| [a, b, plain(opcode, 0)].concat()),
        ]
    })
}

fn statement() -> impl Strategy<Value = Vec<Piece>> {
    let pair = || (expression(), expression()).prop_map(|(a, b)| [a, b].concat());
    let near = || prop_oneof![0..40, SIZE - 10..SIZE - 6].prop_map(|address| plain(CONST, address));
    prop_oneof![
        20 => (pair(), 30..=32_u8).prop_map(|(both, store)| [both, plain(store, 0)].concat()),
        16 => (pair(), 11..=26_u8, 0..9_usize).prop_map(|(both, branch, to)| [both, vec![Piece::Targeted(branch, to)]].concat()),
        6 => (expression(), 8..16).prop_map(|(value, offset)| [value, plain(ARG, offset)].concat()),
        3 => (0..9_usize, hidden()).prop_map(|(to, veil)| [vec![Piece::Targeted(CONST, to)], veil, plain(JUMP, 0)].concat()),
        3 => (near(), near(), 0..10).prop_map(|(to, from, length)| [to, from, plain(COPY, length)].concat()),
        2 => Just([plain(6, 0), plain(POP, 0)].concat()),
        1 => prop_oneof![
            prop_oneof![Just(0), Just(2)].prop_map(|trap| plain(trap, 0)),
            (prop_oneof![Just(-1), Just(9999)], hidden()).prop_map(|(out, veil)| [plain(CONST, out), veil, plain(JUMP, 0)].concat()),
        ],
    ]
}

fn program() -> impl Strategy<Value = Vec<Instruction>> {
    let function = || {
        (proptest::collection::vec(statement(), 0..8), expression()).prop_map(|(mut statements, result)| {
            statements.push([result, plain(LEAVE, FRAME)].concat());
            statements
        })
    };
    [function(), function()].prop_map(|functions| {
        let entries = [0, 1 + functions[0].concat().len() as i32];
        let mut code = Vec::new();
        for (statements, entry) in functions.iter().zip(entries) {
            let start = |statement: usize| entry + 1 + statements[..statement % statements.len()].concat().len() as i32;
            code.push((ENTER, FRAME));
            code.extend(statements.iter().flatten().map(|piece| match *piece {
                Piece::Plain(instruction) => instruction,
                Piece::Targeted(opcode, to) => (opcode, start(to)),
                Piece::Function(which) => (CONST, entries[which]),
            }));
        }
        code
    })
}

fn assemble(program: &[Instruction]) -> Vec<u8> {
    let encode = |&(opcode, operand): &Instruction| {
        let width = match opcode {
            ENTER | LEAVE | CONST | LOCAL | 11..=26 | COPY => 4,
            ARG => 1,
            _ => 0,
        };
        [&[opcode], &operand.to_le_bytes()[..width]].concat()
    };
    let code: Vec<u8> = program.iter().flat_map(encode).collect();
    let (count, length) = (program.len() as i32, code.len() as i32);
    let header = [0x1272_1444, count, 32, length, 32 + length, 8, 8, STACK_END - 16 + 0x1_0000];
    [header.map(i32::to_le_bytes).concat(), code, DATA.into()].concat()
}

enum Stop {
    Trap,
    /// It runs for too long, or makes a NaN, whose bits are the processor's choice.
    Unspecified,
}

struct Interpreter<'a> {
    code: &'a [Instruction],
    memory: Vec<u8>,
    syscalls: Vec<[i32; 2]>,
    steps: u32,
    seen: &'a mut BTreeSet<u8>,
}

impl Interpreter<'_> {
    fn bytes(&mut self, address: i32, length: usize) -> &mut [u8] {
        &mut self.memory[(address & (SIZE - 1)) as usize..][..length]
    }

    fn load(&mut self, address: i32, length: usize) -> i32 {
        self.bytes(address, length).iter().rev().fold(0, |word, &byte| word << 8 | i32::from(byte))
    }

    fn store(&mut self, address: i32, length: usize, value: i32) {
        self.bytes(address, length).copy_from_slice(&value.to_le_bytes()[..length]);
    }

    fn call(&mut self, target: i32, outer: i32) -> Result<i32, Stop> {
        if target < 0 {
            let syscall = [!target, self.load(outer + 8, 4)];
            self.syscalls.push(syscall);
            return Ok(syscall[0] ^ syscall[1]);
        }
        let (mut at, mut operands, stack) = (target as usize, Vec::new(), outer - FRAME);
        if self.code.get(at).is_none_or(|&(opcode, _)| opcode != ENTER) || stack < STACK_END {
            return Err(Stop::Trap);
        }
        loop {
            let &(opcode, operand) = self.code.get(at).ok_or(Stop::Trap)?;
            self.seen.insert(opcode);
            (at, self.steps) = (at + 1, self.steps.checked_sub(1).ok_or(Stop::Unspecified)?);
            let taken = match opcode {
                0..=ENTER | 6 | CONST | LOCAL => 0,
                LEAVE | CALL | POP | JUMP | 27..=29 | ARG | 35..=37 | 49 | 53 | 58 | 59 => 1,
                _ => 2,
            };
            let [b, a] = [0, 1].map(|index| if index < taken { operands.pop().unwrap() } else { 0 });
            match opcode {
                0 | 2 => return Err(Stop::Trap),
                IGNORE | ENTER | POP => {}
                LEAVE => return Ok(b),
                CALL => operands.push(self.call(b, stack)?),
                6 | CONST => operands.push(operand),
                LOCAL => operands.push(stack + operand),
                JUMP => at = b as usize,
                11..=26 => at = if holds(opcode, a, b) { operand as usize } else { at },
                27..=29 => operands.push(self.load(b, 1 << (opcode - 27))),
                30..=32 => self.store(a, 1 << (opcode - 30), b),
                ARG => self.store(stack + operand, 4, b),
                COPY if a.max(b) + operand >= SIZE => return Err(Stop::Trap),
                COPY => self.memory.copy_within(b as usize..(b + operand) as usize, a as usize),
                _ => operands.push(compute(opcode, a, b)?),
            }
        }
    }
}

fn holds(opcode: u8, a: i32, b: i32) -> bool {
    let (u, v) = (a.cast_unsigned(), b.cast_unsigned());
    let (x, y) = (f32::from_bits(u), f32::from_bits(v));
    let all = [
        a == b,
        a != b,
        a < b,
        a <= b,
        a > b,
        a >= b,
        u < v,
        u <= v,
        u > v,
        u >= v,
        x == y,
        x != y,
        x < y,
        x <= y,
        x > y,
        x >= y,
    ];
    all[usize::from(opcode - 11)]
}

fn compute(opcode: u8, a: i32, b: i32) -> Result<i32, Stop> {
    let (u, v) = (a.cast_unsigned(), b.cast_unsigned());
    let (x, y) = (f32::from_bits(u), f32::from_bits(v));
    let float = |value: f32| if value.is_nan() { Err(Stop::Unspecified) } else { Ok(value.to_bits().cast_signed()) };
    Ok(match opcode {
        35 => (b as i8).into(),
        36 => (b as i16).into(),
        37 => b.wrapping_neg(),
        38 => a.wrapping_add(b),
        39 => a.wrapping_sub(b),
        40..=43 if b == 0 => return Err(Stop::Trap),
        40 => a.checked_div(b).ok_or(Stop::Trap)?,
        41 => (u / v).cast_signed(),
        42 => a.wrapping_rem(b),
        43 => (u % v).cast_signed(),
        44 | 45 => a.wrapping_mul(b),
        46 => a & b,
        47 => a | b,
        48 => a ^ b,
        49 => !b,
        50 => a.wrapping_shl(v),
        51 => a.wrapping_shr(v),
        52 => u.wrapping_shr(v).cast_signed(),
        53 => (-y).to_bits().cast_signed(),
        54 => float(x + y)?,
        55 => float(x - y)?,
        56 => float(x / y)?,
        57 => float(x * y)?,
        58 => float(b as f32)?,
        _ if y.abs() < 2_147_483_648.0 => y as i32,
        _ => i32::MIN,
    })
}

#[derive(Default)]
struct Recorder(RefCell<Vec<[i32; 2]>>);

impl Syscalls for Recorder {
    fn kind(&self) -> &'static str {
        "recorder"
    }

    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault> {
        let argument = guest.arguments().int()?;
        self.0.borrow_mut().push([number, argument]);
        Ok(number ^ argument)
    }
}

fn load(sandbox: &Sandbox, file: &[u8]) -> Result<(Instance, Rc<Recorder>), VmError> {
    let recorder = Rc::new(Recorder::default());
    Ok((sandbox.load("vm/test.qvm", file, recorder.clone())?, recorder))
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new_with_rng(
        Config { cases, failure_persistence: None, ..Config::default() },
        TestRng::deterministic_rng(RngAlgorithm::ChaCha),
    )
}

#[test]
fn random_programs_do_what_an_interpreter_does() {
    let (sandbox, seen) = (Sandbox::new(Limits::default(), None).unwrap(), RefCell::new(BTreeSet::new()));
    let compare = |(code, argument): (Vec<Instruction>, i32)| {
        let mut opcodes = BTreeSet::new();
        let memory = vec![0; SIZE as usize + 4];
        let mut plain =
            Interpreter { code: &code, memory, syscalls: Vec::new(), steps: MOST_STEPS, seen: &mut opcodes };
        plain.bytes(0, DATA.len()).copy_from_slice(&DATA);
        plain.store(SIZE - 60 + 12, 4, argument);
        let expected = match plain.call(0, SIZE - 60) {
            Err(Stop::Unspecified) => return Ok(()),
            outcome => outcome.ok(),
        };
        let (mut instance, recorder) = load(&sandbox, &assemble(&code)).unwrap();
        prop_assert_eq!(instance.call(0, &[argument]).ok(), expected);
        prop_assert_eq!(&*recorder.0.borrow(), &plain.syscalls);
        prop_assert!(
            instance.memory().bytes(Address(SIZE as u32), SIZE as usize).unwrap() == &plain.memory[..SIZE as usize]
        );
        seen.borrow_mut().extend(opcodes);
        Ok(())
    };
    runner(3000).run(&(program(), word()), compare).unwrap();
    assert_eq!(seen.into_inner(), (0..60).collect());
}

/// Calls the module again from within each syscall, as the loading screen of a cgame does.
struct Nester(std::cell::Cell<i32>);

impl Syscalls for Nester {
    fn kind(&self) -> &'static str {
        "nester"
    }

    fn syscall(&self, guest: &mut Guest<'_>, _: i32) -> Result<i32, Fault> {
        let depth = self.0.replace(self.0.get() - 1);
        if depth > 0 { Ok(guest.call(10 * depth, &[])?) } else { Ok(0) }
    }
}

#[test]
fn a_nested_call_leaves_the_frames_beneath_it_alone() {
    const LOAD: u8 = 29;
    const STORE: u8 = 32;
    const ADD: u8 = 38;
    // Keeps its command in a local, and returns that plus the syscall's answer plus its command again.
    let keep = [(ENTER, 64), (LOCAL, 32), (LOCAL, 72), (LOAD, 0), (STORE, 0), (CONST, -1), (CALL, 0)];
    let add = [(LOCAL, 32), (LOAD, 0), (ADD, 0), (LOCAL, 72), (LOAD, 0), (ADD, 0), (LEAVE, 64)];
    let sandbox = Sandbox::new(Limits::default(), None).unwrap();
    let mut module = sandbox.load("vm/cgame.qvm", &assemble(&[keep, add].concat()), Rc::new(Nester(3.into()))).unwrap();
    assert_eq!(module.call(1, &[]).unwrap(), 2 * (1 + 30 + 20 + 10));
}

#[test]
fn a_damaged_file_is_refused_by_name_or_translates_to_sound_wasm() {
    let sandbox = Sandbox::new(Limits::default(), None).unwrap();
    let damage = |(code, at, byte, is_cut): (Vec<Instruction>, proptest::sample::Index, u8, bool)| {
        let mut file = assemble(&code);
        let at = 4 + at.index(file.len() - 4);
        if is_cut {
            file.truncate(at)
        } else {
            file[at] = byte
        }
        let refusal = load(&sandbox, &file).err().map(|error| error.to_string());
        prop_assert!(!is_cut || refusal.is_some());
        prop_assert!(
            refusal.as_ref().is_none_or(|text| text.starts_with("vm/test.qvm") && !text.contains("offset")),
            "{refusal:?}"
        );
        Ok(())
    };
    runner(1500).run(&(program(), any::<proptest::sample::Index>(), any::<u8>(), any::<bool>()), damage).unwrap();
}
