//! Small modules that behave and misbehave.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use temblor_vm::{Enter, Fault, Guest, Instance, Limits, Sandbox, Syscalls, VmError};

/// 1 measures a string, 2 calls back with the command that it is given, and 3 claims to load.
struct Probe;

impl Syscalls for Probe {
    fn kind(&self) -> &'static str {
        "probe"
    }

    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault> {
        match number {
            1 => Ok(guest.arguments().string()?.len() as i32),
            2 => {
                let command = guest.arguments().int()?;
                Ok(guest.call(command, &[])?)
            }
            3 => {
                guest.note_loading();
                Ok(0)
            }
            _ => Err(Fault::UnknownSyscall(number)),
        }
    }
}

const LIMITS: Limits = Limits {
    module_bytes: 1 << 20,
    memory_bytes: 2 << 20,
    running: Duration::from_millis(300),
    loading: Duration::from_millis(500),
};

/// A module with "hello" at address 16, whose `$ask` makes a syscall with one argument.
fn module(body: &str) -> Vec<u8> {
    let text = format!(
        r#"(module
            (import "env" "syscall" (func $syscall (param i32 i32) (result i32)))
            (memory (export "memory") 1)
            (data (i32.const 16) "hello")
            (func $ask (param i32 i32) (result i32)
                (i32.store (i32.const 65) (local.get 1))
                (call $syscall (local.get 0) (i32.const 65)))
            (func $main (export "vmMain") (param {}) (result i32) {body}))"#,
        "i32 ".repeat(13)
    );
    wat::parse_str(text).unwrap()
}

fn load(wasm: &[u8], cache: Option<&Path>) -> Result<Instance, VmError> {
    Sandbox::new(LIMITS, cache.map(Path::to_owned)).unwrap().load("vm/test.wasm", wasm, Rc::new(Probe))
}

#[test]
fn arguments_go_in_and_results_come_out() {
    let mut instance = load(&module("(i32.add (local.get 12) (call $ask (i32.const 1) (local.get 1)))"), None).unwrap();
    assert_eq!(instance.call(0, &[17]).unwrap(), 4);
    assert_eq!(instance.call(0, &[16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100]).unwrap(), 105);
}

#[test]
fn a_syscall_can_call_back() {
    let sum_down = "(if (result i32) (local.get 0)
        (then (i32.add (local.get 0) (call $ask (i32.const 2) (i32.sub (local.get 0) (i32.const 1)))))
        (else (i32.const 0)))";
    assert_eq!(load(&module(sum_down), None).unwrap().call(10, &[]).unwrap(), 55);
}

#[test]
fn each_misdeed_is_named_and_ends_the_instance() {
    for (body, cause) in [
        ("unreachable", "crashed (wasm trap: wasm `unreachable` instruction executed)"),
        ("(i32.load (i32.const -4))", "out of bounds memory access"),
        ("(loop (br 0)) unreachable", "ran for more than 300ms without returning"),
        ("(loop (drop (call $ask (i32.const 3) (i32.const 0))) (br 0)) unreachable", "without returning"),
        ("(memory.grow (i32.const 32))", "limit of 2 MiB of memory"),
        ("(call $ask (i32.const 1) (i32.const 65536))", "outside the module's memory"),
        ("(call $ask (i32.const 99) (i32.const 0))", "syscall 99 is not supported"),
        ("(call $ask (i32.const 2) (i32.const 0))", "call stack exhausted"),
    ] {
        let mut instance = load(&module(body), None).unwrap();
        let message = instance.call(0, &[]).unwrap_err().to_string();
        assert!(message.starts_with("vm/test.wasm: ") && message.contains(cause), "{message}");
        assert!(instance.call(0, &[]).unwrap_err().to_string().contains("already failed"));
    }
}

#[test]
fn a_trap_names_the_functions_on_the_stack() {
    let error = load(&module("unreachable"), None).unwrap().call(0, &[]).unwrap_err();
    assert!(error.backtrace.contains("main"), "{}", error.backtrace);
}

#[test]
fn what_is_no_module_is_refused() {
    let whole = module("(i32.const 0)");
    let parse = |text| wat::parse_str(text).unwrap();
    for (wasm, cause) in [
        (b"NTVE".to_vec(), "does not begin as wasm or"),
        (whole[..whole.len() / 2].to_vec(), "unexpected end"),
        (parse(r#"(module (memory (export "memory") 1))"#), "does not export a `vmMain`"),
        (parse(r#"(module (import "wasi" "open" (func)))"#), "wasi::open"),
        (parse(r#"(module (memory (export "memory") 100))"#), "limit of 2 MiB"),
        (parse("(module (func $spin (loop (br 0))) (start $spin))"), "without returning"),
    ] {
        let message = load(&wasm, None).err().unwrap().to_string();
        assert!(message.starts_with("vm/test.wasm: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_full_cache_loses_its_oldest_file_even_if_that_was_never_finished() {
    let folder = tempfile::tempdir().unwrap();
    let [unfinished, foreign] = [".tmp123456.part", "notes.txt"].map(|name| folder.path().join(name));
    for file in [&unfinished, &foreign] {
        std::fs::File::create(file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    (0..47).for_each(|number| std::fs::write(folder.path().join(format!("{number}.cwasm")), "").unwrap());
    assert!(load(&module("(i32.const 7)"), Some(folder.path())).is_ok());
    assert!(!unfinished.exists() && foreign.exists());
    assert_eq!(folder.path().read_dir().unwrap().count(), 48 + 1);
}

#[test]
fn the_cache_is_used_and_a_damaged_one_is_rebuilt() {
    let (folder, wasm) = (tempfile::tempdir().unwrap(), module("(i32.const 7)"));
    let run = || load(&wasm, Some(folder.path())).unwrap().call(0, &[]).unwrap();
    assert_eq!(run(), 7);
    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let (whole, long_ago) = (std::fs::read(&file).unwrap(), std::time::UNIX_EPOCH);

    std::fs::File::options().write(true).open(&file).unwrap().set_modified(long_ago).unwrap();
    assert_eq!(run(), 7);
    assert_eq!(file.metadata().unwrap().modified().unwrap(), long_ago, "it was compiled again");

    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    std::fs::write(&file, damaged).unwrap();
    assert_eq!(run(), 7);
    assert_eq!(std::fs::read(&file).unwrap(), whole);
}
