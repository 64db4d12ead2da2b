//! Reading a `.qvm` file.

use std::ops::Range;

/// The table of function pointers has a slot for each. OpenArena's game has a quarter of this.
const MAX_INSTRUCTIONS: usize = 1 << 20;
/// The part of the zeroed data that the assembler adds for the stack.
const STACK_BYTES: i64 = 1 << 16;

pub(super) struct Program<'a> {
    pub(super) instructions: Vec<Instruction>,
    pub(super) functions: Vec<Range<usize>>,
    /// The start of its memory.
    pub(super) data: &'a [u8],
    /// Of its memory: a power of two.
    pub(super) size: u32,
    /// The lowest that the stack pointer may go.
    pub(super) stack_end: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instruction {
    Trap,
    Nothing,
    Enter(i32),
    Leave(i32),
    Call,
    Pop,
    Const(i32),
    Local(i32),
    Jump,
    /// With the comparison's number among the sixteen.
    Branch(u8, i32),
    /// With the power of two of the width.
    Load(u8),
    Store(u8),
    Argument(u8),
    Copy(i32),
    /// With its opcode.
    Unary(u8),
    Binary(u8),
}

impl Instruction {
    fn read(code: &mut &[u8]) -> Result<Self, String> {
        let cut_off = || "its code is cut off".to_owned();
        let opcode = *code.split_off_first().ok_or_else(cut_off)?;
        let mut word =
            || code.split_off(..4).and_then(|bytes| bytes.try_into().ok()).map(i32::from_le_bytes).ok_or_else(cut_off);
        Ok(match opcode {
            0 | 2 => Self::Trap,
            1 => Self::Nothing,
            3 => Self::Enter(word()?),
            4 => Self::Leave(word()?),
            5 => Self::Call,
            6 => Self::Const(0),
            7 => Self::Pop,
            8 => Self::Const(word()?),
            9 => Self::Local(word()?),
            10 => Self::Jump,
            11..=26 => Self::Branch(opcode - 11, word()?),
            27..=29 => Self::Load(opcode - 27),
            30..=32 => Self::Store(opcode - 30),
            33 => Self::Argument(*code.split_off_first().ok_or_else(cut_off)?),
            34 => Self::Copy(word()?),
            35..=37 | 49 | 53 | 58 | 59 => Self::Unary(opcode),
            38..=57 => Self::Binary(opcode),
            _ => return Err(format!("{opcode} is no opcode")),
        })
    }

    /// How many operands it takes, and how many it leaves.
    pub(super) fn effect(self) -> (u32, u32) {
        match self {
            Self::Trap | Self::Nothing | Self::Enter(_) => (0, 0),
            Self::Const(_) | Self::Local(_) => (0, 1),
            Self::Leave(_) | Self::Pop | Self::Jump | Self::Argument(_) => (1, 0),
            Self::Call | Self::Load(_) | Self::Unary(_) => (1, 1),
            Self::Branch(..) | Self::Store(_) | Self::Copy(_) => (2, 0),
            Self::Binary(_) => (2, 1),
        }
    }
}

impl<'a> Program<'a> {
    pub(super) fn parse(file: &'a [u8], memory_limit: usize) -> Result<Self, String> {
        let header = file.as_chunks().0.first_chunk::<8>().ok_or("its header is cut off")?;
        let [_, count, code_at, code_length, data_at, words, text, zeroed] =
            header.map(|word| i64::from(i32::from_le_bytes(word)));
        let part = |what: &str, at: i64, length: i64| {
            let range = usize::try_from(at).ok().zip(usize::try_from(at + length).ok());
            range.and_then(|(start, end)| file.get(start..end)).ok_or(format!("its {what} lies outside the file"))
        };
        if [words, text, zeroed].iter().any(|&length| length < 0) {
            return Err("its header has a negative length".into());
        }
        let (mut code, data) = (part("code", code_at, code_length)?, part("data", data_at, words + text)?);
        let size = (words + text + zeroed).cast_unsigned().next_power_of_two();
        if size >= memory_limit as u64 {
            return Err(format!("it wants {} MiB of memory, and must stay under {}", size >> 20, memory_limit >> 20));
        } else if !(1..=MAX_INSTRUCTIONS as i64).contains(&count) {
            return Err(format!("it has {count} instructions, and must have from 1 to {MAX_INSTRUCTIONS}"));
        }
        let read = |number| Instruction::read(&mut code).map_err(|fault| format!("instruction {number}: {fault}"));
        let instructions: Vec<Instruction> = (0..count).map(read).collect::<Result<_, _>>()?;
        let starts: Vec<usize> =
            (0..instructions.len()).filter(|&at| matches!(instructions[at], Instruction::Enter(_))).collect();
        if starts.first() != Some(&0) {
            return Err("instruction 0: it begins no function".into());
        }
        let functions = starts
            .iter()
            .zip(starts[1..].iter().chain([&instructions.len()]))
            .map(|(&start, &end)| start..end)
            .collect();
        let stack_end = (words + text + zeroed - STACK_BYTES).max(0) as i32;
        Ok(Self { instructions, functions, data, size: size as u32, stack_end })
    }
}
