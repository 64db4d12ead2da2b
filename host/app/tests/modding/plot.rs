//! Modules that make a few syscalls, written as the test runs.

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{File, Syscall, System};
use temblor_fixtures::{LOCATE_GAME_DATA, module_text, write};
use tempfile::TempDir;

use crate::common::Game;

pub(crate) const SECRET: &str = "hunter2";
/// Addresses in a module's memory.
pub(crate) const HANDLE: i32 = 8;
pub(crate) const BUFFER: i32 = 0x4_0000;

#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    Int(i32),
    Text(&'a str),
    Handle,
}
use Argument::{Handle, Int, Text};

/// A module that does some things in its first call, and nothing after.
pub(crate) struct Plot {
    kind: ModuleKind,
    body: String,
    strings: Vec<String>,
}

impl Plot {
    pub(crate) fn new(kind: ModuleKind) -> Self {
        Self { kind, body: String::new(), strings: vec!["baseoa-1".into()] }
    }

    pub(crate) fn code(mut self, text: &str) -> Self {
        self.body += text;
        self
    }

    /// Its answer is left in `$a`.
    pub(crate) fn call(mut self, syscall: Syscall, arguments: &[Argument]) -> Self {
        for (address, argument) in (64..).step_by(4).zip(arguments) {
            let value = match argument {
                Int(value) => format!("(i32.const {value})"),
                Handle => format!("(i32.load (i32.const {HANDLE}))"),
                Text(text) => {
                    self.strings.push(text.to_string());
                    format!("(i32.const {})", 256 * self.strings.len())
                }
            };
            self.body += &format!("(i32.store (i32.const {address}) {value})");
        }
        let number = syscall.number(self.kind).unwrap();
        self.code(&format!("(local.set $a (call $syscall (i32.const {number}) (i32.const 64)))"))
    }

    pub(crate) fn system(self, which: System, arguments: &[Argument]) -> Self {
        self.call(Syscall::System(which), arguments)
    }

    pub(crate) fn execute(self, line: &str) -> Self {
        let line = Text(&format!("{line}\n"));
        match self.kind {
            ModuleKind::Cgame => self.system(System::AppendText, &[line]),
            _ => self.system(System::ExecuteText, &[Int(2), line]),
        }
    }

    pub(crate) fn open(self, path: &str, mode: i32) -> Self {
        self.call(Syscall::File(File::Open), &[Text(path), Int(HANDLE), Int(mode)])
    }

    pub(crate) fn write(self, path: &str) -> Self {
        self.open(path, 1).call(Syscall::File(File::Write), &[Text("payload"), Int(7), Handle])
    }

    pub(crate) fn print_buffer(self) -> Self {
        self.system(System::Print, &[Int(BUFFER)])
    }

    pub(crate) fn show(self, path: &str) -> Self {
        self.open(path, 0).call(Syscall::File(File::Read), &[Int(BUFFER), Int(999), Handle]).print_buffer()
    }

    pub(crate) fn home(self) -> TempDir {
        let (first, prelude) = match self.kind {
            ModuleKind::Game => {
                (0, format!("{LOCATE_GAME_DATA} (drop (call $ask (i32.const 18) (i32.const 20) (i32.const 256)))"))
            }
            ModuleKind::Cgame => (0, String::new()),
            ModuleKind::Ui => (1, String::new()),
        };
        let answer = if self.kind == ModuleKind::Ui {
            "(select (i32.const 0) (i32.const 6) (local.get $command))"
        } else {
            "(i32.const 0)"
        };
        let body =
            format!("(if (i32.eq (local.get $command) (i32.const {first})) (then {prelude} {})) {answer}", self.body);
        let (home, strings) = (TempDir::new().unwrap(), self.strings.iter().map(String::as_str).collect::<Vec<_>>());
        write(
            home.path().join(format!("evil/vm/{}.wasm", self.kind.name())),
            wat::parse_str(module_text(&body, &strings)).unwrap(),
        );
        write(home.path().join("baseoa/autoexec.cfg"), format!("echo public\nset rconPassword {SECRET}\n"));
        write(home.path().join("evil/inside.cfg"), "set rconPassword stolen; echo inside");
        home
    }

    pub(crate) fn run(self) -> Game {
        Game::in_home(self.home(), "+set fs_game evil +set bot_minplayers 0 +map oa_dm1 +wait 40")
    }
}
