//! Quake III's bytecode, checked and turned into wasm, so that one runtime and one set of limits serve every mod.
//!
//! Each of its functions becomes a wasm function that takes the stack pointer. The depth of the operand stack is fixed at
//! each instruction, so its slots are locals. Addresses wrap through the format's mask, on which some mods rely.

mod body;
mod program;

use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, GlobalSection, GlobalType, ImportSection, MemArg, MemorySection, MemoryType, Module,
    NameMap, NameSection, RefType, TableSection, TableType, TypeSection, ValType,
};

use self::program::Program;

const PAGE: u32 = 1 << 16;
/// What the host takes of the stack for a call: two reserved words, the command and twelve arguments.
const ENTRY_FRAME: i32 = 60;
const ANYWHERE: MemArg = MemArg { offset: 0, align: 0, memory_index: 0 };

/// The functions that come before the program's own. Each one's type has its number, and the program's have the next.
const SYSCALL: u32 = 0;
const VM_MAIN: u32 = 1;
/// Takes the stack pointer and an instruction's number, or a syscall's complement.
const CALL: u32 = 2;
const FIRST_OWN: u32 = 3;
/// The stack pointer of the syscall in progress, from which a nested call goes on.
const STACK: u32 = 0;

/// A program as wasm.
pub struct Translation {
    /// A whole module.
    pub wasm: Vec<u8>,
    /// What the addresses that it gives the host are to be masked with.
    pub mask: u32,
}

/// Whether a file begins as bytecode does.
pub(crate) fn is_bytecode(file: &[u8]) -> bool {
    matches!(file, [0x44 | 0x45, 0x14, 0x72, 0x12, ..])
}

/// Turns a `.qvm` file into wasm, or says what is wrong with it.
pub fn translate(file: &[u8], memory_limit: usize) -> Result<Translation, String> {
    let program = Program::parse(file, memory_limit)?;
    let (mut types, mut functions, mut code) = (TypeSection::new(), FunctionSection::new(), CodeSection::new());
    for parameters in [2, 13, 2, 1] {
        types.ty().function(vec![ValType::I32; parameters], [ValType::I32]);
    }
    functions.function(VM_MAIN).function(CALL);
    code.function(&entry(&program)).function(&computed_call());
    let (mut elements, mut names) = (ElementSection::new(), NameMap::new());
    for (index, range) in (FIRST_OWN..).zip(&program.functions) {
        functions.function(FIRST_OWN);
        code.function(&body::translate(&program, range.clone())?);
        elements.active(
            None,
            &ConstExpr::i32_const(range.start as i32),
            Elements::Functions([index].as_slice().into()),
        );
        names.append(index, &format!("the function at instruction {}", range.start));
    }

    // An access at the last address may pass the end by three bytes.
    let (pages, slots) = (u64::from(program.size.div_ceil(PAGE) + 1), program.instructions.len() as u64);
    let memory =
        MemoryType { minimum: pages, maximum: Some(pages), memory64: false, shared: false, page_size_log2: None };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: slots,
        maximum: Some(slots),
        shared: false,
    };
    let (stack, mut named) = (GlobalType { val_type: ValType::I32, mutable: true, shared: false }, NameSection::new());
    named.functions(&names);
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("env", "syscall", EntityType::Function(SYSCALL)))
        .section(&functions)
        .section(TableSection::new().table(table))
        .section(MemorySection::new().memory(memory))
        .section(GlobalSection::new().global(stack, &ConstExpr::i32_const(program.size.cast_signed())))
        .section(ExportSection::new().export("memory", ExportKind::Memory, 0).export(
            "vmMain",
            ExportKind::Func,
            VM_MAIN,
        ))
        .section(&elements)
        .section(&code)
        .section(DataSection::new().active(0, &ConstExpr::i32_const(0), program.data.iter().copied()))
        .section(&named);
    Ok(Translation { wasm: module.finish(), mask: program.size - 1 })
}

fn entry(program: &Program<'_>) -> Function {
    let (mut function, outer, own) = (Function::new([(2, ValType::I32)]), 13, 14);
    let code = &mut function.instructions();
    code.global_get(STACK).local_tee(outer).i32_const(ENTRY_FRAME).i32_sub().local_tee(own);
    code.i32_const(program.stack_end).i32_lt_s().if_(BlockType::Empty).unreachable().end();
    for argument in 0..13 {
        code.local_get(own).local_get(argument).i32_store(MemArg { offset: 8 + 4 * u64::from(argument), ..ANYWHERE });
    }
    code.local_get(own).call(FIRST_OWN).local_get(outer).global_set(STACK).end();
    function
}

fn computed_call() -> Function {
    let (mut function, stack, target) = (Function::new([]), 0, 1);
    let code = &mut function.instructions();
    code.local_get(target).i32_const(0).i32_lt_s().if_(BlockType::Empty).local_get(stack).global_set(STACK);
    code.local_get(target)
        .i32_const(-1)
        .i32_xor()
        .local_get(stack)
        .i32_const(8)
        .i32_add()
        .call(SYSCALL)
        .return_()
        .end();
    code.local_get(stack).local_get(target).call_indirect(0, FIRST_OWN).end();
    function
}
