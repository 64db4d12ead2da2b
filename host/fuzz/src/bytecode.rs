//! QVM files.

use temblor_vm::{Limits, translate_qvm};

use crate::inputs::ints;

/// Two functions, as opcodes and their operands: a branch, a syscall, a call, a loop, a copy and a computed jump.
#[rustfmt::skip]
const PROGRAM: [(u8, &[u8]); 27] = [
    (3, &[16, 0, 0, 0]), (9, &[24, 0, 0, 0]), (29, &[]), (6, &[]), (11, &[13, 0, 0, 0]), (8, &[7, 0, 0, 0]), (33, &[8]),
    (8, &[255; 4]), (5, &[]), (7, &[]), (8, &[1, 0, 0, 0]), (10, &[]), (1, &[]), (8, &[16, 0, 0, 0]), (5, &[]),
    (4, &[16, 0, 0, 0]),
    (3, &[8, 0, 0, 0]), (6, &[]), (8, &[4, 0, 0, 0]), (34, &[4, 0, 0, 0]), (6, &[]), (58, &[]), (6, &[]), (54, &[]),
    (10, &[]), (6, &[]), (4, &[8, 0, 0, 0]),
];

/// Whatever is translated must be valid wasm.
pub fn read(input: &[u8]) -> bool {
    let Ok(translation) = translate_qvm(input, Limits::default().memory_bytes) else { return false };
    if let Err(error) = wasmparser::validate(&translation.wasm) {
        panic!("the translation is not valid: {error}");
    }
    true
}

/// A small program.
pub fn seeds() -> Vec<Vec<u8>> {
    let code: Vec<u8> =
        PROGRAM.iter().flat_map(|(opcode, operand)| [opcode].into_iter().chain(*operand)).copied().collect();
    let length = code.len() as i32;
    let header = ints(&[0x1272_1444, PROGRAM.len() as i32, 32, length, 32 + length, 4, 4, 1 << 16]);
    vec![[header, code, b"datatxt\0".to_vec()].concat()]
}
