//! One function of bytecode as wasm.
//!
//! Wasm has no jumps. So the code between two labels follows the end of a block, and the blocks are nested with the first
//! innermost: a jump forward leaves the right one. Any other jump notes its target and goes round a loop that encloses
//! them all, at whose top a table leaves the right block.

use std::ops::Range;

use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use super::program::{Instruction, Program};
use super::{ANYWHERE, CALL, FIRST_OWN, STACK, SYSCALL};

/// The reference has room for this many operands.
const MAX_DEPTH: u32 = 256;
/// The locals: the stack pointer, the entry of the table to take, and then the operands.
const FRAME: u32 = 0;
const TARGET: u32 = 1;
const FIRST_SLOT: u32 = 2;

/// What must be known of a function before any of it is written. Instructions are counted from its start.
struct Shape {
    /// The depth of the operand stack before each instruction.
    depths: Vec<u32>,
    /// The instructions that can be jumped to, in order.
    labels: Vec<usize>,
    /// Then the table has an entry for each instruction, and otherwise one for each label.
    has_computed_jump: bool,
    has_loop: bool,
}

struct Writer<'a> {
    program: &'a Program<'a>,
    start: usize,
    shape: &'a Shape,
    code: InstructionSink<'a>,
    /// How many labels have been passed.
    passed: usize,
}

pub(super) fn translate(program: &Program<'_>, range: Range<usize>) -> Result<Function, String> {
    let (start, instructions) = (range.start, &program.instructions[range]);
    let shape = Shape::of(instructions, start).map_err(|(at, fault)| format!("instruction {}: {fault}", start + at))?;
    let mut function = Function::new([(2 + shape.depths.iter().max().unwrap_or(&0), ValType::I32)]);
    let mut writer = Writer { program, start, shape: &shape, code: function.instructions(), passed: 0 };
    for (at, &instruction) in instructions.iter().enumerate() {
        if shape.labels.get(writer.passed) == Some(&at) {
            writer.passed += 1;
            writer.code.end();
        }
        writer.write(instruction, FIRST_SLOT + shape.depths[at], shape.constant_before(instructions, at));
    }
    // Code that runs off the end of its function.
    writer.code.unreachable().end().unreachable().end();
    Ok(function)
}

impl Shape {
    fn of(instructions: &[Instruction], start: usize) -> Result<Self, (usize, &'static str)> {
        let (mut depths, mut jumps, mut depth) = (Vec::with_capacity(instructions.len()), Vec::new(), 0_u32);
        for (at, &instruction) in instructions.iter().enumerate() {
            let (taken, left) = instruction.effect();
            depths.push(depth);
            depth = depth.checked_sub(taken).ok_or((at, "it takes an operand that is not there"))? + left;
            match (instruction, instructions[at.saturating_sub(1)]) {
                _ if depth > MAX_DEPTH => return Err((at, "there are more than 256 operands")),
                (Instruction::Enter(..0), _) => return Err((at, "its frame has a negative size")),
                (Instruction::Leave(size), _) if instructions[0] != Instruction::Enter(size) => {
                    return Err((at, "it leaves another frame than was entered"));
                }
                (Instruction::Branch(_, target), _) | (Instruction::Jump, Instruction::Const(target)) => {
                    jumps.push((at, target, depth))
                }
                _ => {}
            }
        }
        let mut shape = Self { depths, labels: vec![1], has_computed_jump: false, has_loop: false };
        for (at, target, depth) in jumps {
            let Some(target) = shape.inside(target, start) else { continue };
            if shape.depths[target] != depth {
                return Err((at, "it jumps to where there is another number of operands"));
            }
            shape.labels.push(target);
            shape.has_loop |= target <= at;
        }
        shape.labels.sort_unstable();
        let is_computed =
            |at: usize| instructions[at] == Instruction::Jump && shape.constant_before(instructions, at).is_none();
        if (0..instructions.len()).any(is_computed) {
            shape.labels.extend((1..instructions.len()).filter(|&at| shape.depths[at] == 0));
            shape.labels.sort_unstable();
            (shape.has_computed_jump, shape.has_loop) = (true, true);
        }
        shape.labels.dedup();
        shape.labels.retain(|&label| label < instructions.len());
        Ok(shape)
    }

    /// The function's own number for one of its instructions after the first, which only a call may reach.
    fn inside(&self, instruction: i32, start: usize) -> Option<usize> {
        usize::try_from(instruction).ok()?.checked_sub(start).filter(|at| (1..self.depths.len()).contains(at))
    }

    /// The top operand, if every way to this instruction has just pushed that constant.
    fn constant_before(&self, instructions: &[Instruction], at: usize) -> Option<i32> {
        let Instruction::Const(value) = instructions[at.checked_sub(1)?] else { return None };
        self.labels.binary_search(&at).is_err().then_some(value)
    }
}

impl<'a> Writer<'a> {
    /// `free` is the local above the top operand.
    fn write(&mut self, instruction: Instruction, free: u32, constant: Option<i32>) {
        let (a, b, size) = (free - 2, free - 1, self.program.size.cast_signed());
        let code = &mut self.code;
        match instruction {
            Instruction::Nothing | Instruction::Pop => code,
            Instruction::Trap => code.unreachable(),
            Instruction::Enter(frame) => {
                code.local_get(FRAME)
                    .i32_const(frame)
                    .i32_sub()
                    .local_tee(FRAME)
                    .i32_const(self.program.stack_end)
                    .i32_lt_s();
                self.trap_if_so().open_blocks()
            }
            Instruction::Leave(_) => code.local_get(b).return_(),
            Instruction::Const(value) => code.i32_const(value).local_set(free),
            Instruction::Local(offset) => code.local_get(FRAME).i32_const(offset).i32_add().local_set(free),
            Instruction::Call => self.call(b, constant),
            Instruction::Jump => match constant {
                Some(target) => self.jump(target, 0),
                None => {
                    code.local_get(b).i32_const(self.start as i32).i32_sub().local_set(TARGET);
                    code.br((self.shape.labels.len() - self.passed) as u32)
                }
            },
            Instruction::Branch(comparison, target) => {
                compare(code, comparison, a, b).if_(BlockType::Empty);
                self.jump(target, 1);
                self.code.end()
            }
            Instruction::Load(width) => {
                let load = [InstructionSink::i32_load8_u, InstructionSink::i32_load16_u, InstructionSink::i32_load]
                    [usize::from(width)];
                load(code.local_get(b).i32_const(size - 1).i32_and(), ANYWHERE).local_set(b)
            }
            Instruction::Store(width) => {
                let store = [InstructionSink::i32_store8, InstructionSink::i32_store16, InstructionSink::i32_store]
                    [usize::from(width)];
                store(code.local_get(a).i32_const(size - 1).i32_and().local_get(b), ANYWHERE)
            }
            Instruction::Argument(offset) => code
                .local_get(FRAME)
                .i32_const(offset.into())
                .i32_add()
                .i32_const(size - 1)
                .i32_and()
                .local_get(b)
                .i32_store(ANYWHERE),
            Instruction::Copy(length) if !(0..size).contains(&length) => code.unreachable(),
            Instruction::Copy(length) => {
                code.local_get(a)
                    .i32_const(size - length)
                    .i32_ge_u()
                    .local_get(b)
                    .i32_const(size - length)
                    .i32_ge_u()
                    .i32_or();
                self.trap_if_so().code.local_get(a).local_get(b).i32_const(length).memory_copy(0, 0)
            }
            Instruction::Unary(opcode) => unary(code, opcode, b).local_set(b),
            Instruction::Binary(opcode) => binary(code, opcode, a, b).local_set(a),
        };
    }

    fn trap_if_so(&mut self) -> &mut Self {
        self.code.if_(BlockType::Empty).unreachable().end();
        self
    }

    fn open_blocks(&mut self) -> Code<'_, 'a> {
        let Shape { labels, depths, has_computed_jump, has_loop } = self.shape;
        self.code.i32_const((*has_computed_jump).into()).local_set(TARGET);
        // The runtime looks at the watchdog at the top of each loop, which most functions can do without.
        if *has_loop {
            self.code.loop_(BlockType::Empty)
        } else {
            self.code.block(BlockType::Empty)
        };
        labels.iter().for_each(|_| _ = self.code.block(BlockType::Empty));
        if *has_loop {
            let by_instruction =
                (0..depths.len()).map(|at| labels.binary_search(&at).map_or(0, |label| label as u32 + 1));
            let table: Vec<u32> =
                if *has_computed_jump { by_instruction.collect() } else { (1..=labels.len() as u32).collect() };
            self.code.block(BlockType::Empty).local_get(TARGET).br_table(table, 0).end().unreachable();
        }
        &mut self.code
    }

    /// From within `nesting` blocks more than the code between the labels has around it.
    fn jump(&mut self, target: i32, nesting: u32) -> Code<'_, 'a> {
        let found =
            self.shape.inside(target, self.start).and_then(|at| Some((at, self.shape.labels.binary_search(&at).ok()?)));
        match found {
            None => self.code.unreachable(),
            Some((_, label)) if label >= self.passed => self.code.br((label - self.passed) as u32 + nesting),
            Some((at, label)) => {
                self.code.i32_const(if self.shape.has_computed_jump { at } else { label } as i32).local_set(TARGET);
                self.code.br((self.shape.labels.len() - self.passed) as u32 + nesting)
            }
        }
    }

    fn call(&mut self, slot: u32, constant: Option<i32>) -> Code<'_, 'a> {
        let code = self.code.local_get(FRAME);
        match constant {
            None => code.local_get(slot).call(CALL),
            Some(target @ ..0) => {
                code.global_set(STACK).i32_const(!target).local_get(FRAME).i32_const(8).i32_add().call(SYSCALL)
            }
            Some(target) => {
                match self.program.functions.binary_search_by_key(&(target as usize), |range| range.start) {
                    Ok(index) => code.call(FIRST_OWN + index as u32),
                    Err(_) => code.unreachable(),
                }
            }
        }
        .local_set(slot)
    }
}

type Code<'a, 'b> = &'a mut InstructionSink<'b>;

fn floats<'a, 'b>(code: Code<'a, 'b>, a: u32, b: u32) -> Code<'a, 'b> {
    code.local_get(a).f32_reinterpret_i32().local_get(b).f32_reinterpret_i32()
}

fn compare<'a, 'b>(code: Code<'a, 'b>, comparison: u8, a: u32, b: u32) -> Code<'a, 'b> {
    use InstructionSink as Op;
    #[rustfmt::skip]
    let operations = [
        Op::i32_eq, Op::i32_ne, Op::i32_lt_s, Op::i32_le_s, Op::i32_gt_s, Op::i32_ge_s, Op::i32_lt_u, Op::i32_le_u,
        Op::i32_gt_u, Op::i32_ge_u, Op::f32_eq, Op::f32_ne, Op::f32_lt, Op::f32_le, Op::f32_gt, Op::f32_ge,
    ];
    operations[usize::from(comparison)](if comparison < 10 {
        code.local_get(a).local_get(b)
    } else {
        floats(code, a, b)
    })
}

fn unary<'a, 'b>(code: Code<'a, 'b>, opcode: u8, slot: u32) -> Code<'a, 'b> {
    match opcode {
        35 => code.local_get(slot).i32_extend8_s(),
        36 => code.local_get(slot).i32_extend16_s(),
        37 => code.i32_const(0).local_get(slot).i32_sub(),
        49 => code.local_get(slot).i32_const(-1).i32_xor(),
        53 => code.local_get(slot).i32_const(i32::MIN).i32_xor(),
        58 => code.local_get(slot).f32_convert_i32_s().i32_reinterpret_f32(),
        // As x86 does it: whatever is out of range gives the least integer.
        _ => {
            code.local_get(slot).f32_reinterpret_i32().i32_trunc_sat_f32_s().i32_const(i32::MIN);
            code.local_get(slot).f32_reinterpret_i32().f32_const(2_f32.powi(31).into()).f32_lt().select()
        }
    }
}

fn binary<'a, 'b>(code: Code<'a, 'b>, opcode: u8, a: u32, b: u32) -> Code<'a, 'b> {
    use InstructionSink as Op;
    #[rustfmt::skip]
    let whole = [
        Op::i32_add, Op::i32_sub, Op::i32_div_s, Op::i32_div_u, Op::i32_rem_s, Op::i32_rem_u, Op::i32_mul, Op::i32_mul,
        Op::i32_and, Op::i32_or, Op::i32_xor,
    ];
    match usize::from(opcode) {
        opcode @ 54.. => {
            [Op::f32_add, Op::f32_sub, Op::f32_div, Op::f32_mul][opcode - 54](floats(code, a, b)).i32_reinterpret_f32()
        }
        opcode @ 50.. => [Op::i32_shl, Op::i32_shr_s, Op::i32_shr_u][opcode - 50](code.local_get(a).local_get(b)),
        opcode => whole[opcode - 38](code.local_get(a).local_get(b)),
    }
}
