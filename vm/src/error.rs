use std::time::Duration;

use wasmtime::{Trap, WasmBacktrace};

/// How much of a call stack is shown.
const MOST_CALLS: usize = 24;

/// Why a module could not be loaded, or was stopped.
#[derive(Debug, thiserror::Error)]
#[error("{module}: {fault}")]
pub struct VmError {
    /// The name that the module was loaded under: its file.
    pub module: String,
    /// The cause.
    pub fault: Fault,
    /// The module's call stack, innermost first; empty if it was not running.
    pub backtrace: String,
}

/// What a module did wrong.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Fault {
    #[error("not a usable module: {0}")]
    Invalid(String),
    #[error("the module crashed ({0})")]
    Trap(String),
    #[error("the module ran for more than {0:?} without returning")]
    Watchdog(Duration),
    #[error("the module wants more than its limit of {} MiB of memory", .0 >> 20)]
    MemoryLimit(usize),
    #[error("{length} bytes at address {address:#x} lie outside the module's memory")]
    OutOfBounds { address: u32, length: u64 },
    #[error("the string at address {0:#x} has no end")]
    Unterminated(u32),
    #[error("a required address is 0")]
    Null,
    #[error("{value} is not a valid {what}")]
    OutOfRange { what: &'static str, value: i32 },
    #[error("syscall {0} is not supported")]
    UnknownSyscall(i32),
    /// The module's own error, or the host's refusal of a request.
    #[error("{0}")]
    Abort(String),
    #[error("in the syscall {call}: {cause}")]
    InSyscall { call: String, cause: Box<Fault> },
    /// A call that the host made during a syscall failed.
    #[error(transparent)]
    Nested(Box<VmError>),
}

impl Fault {
    /// A refusal, with its reason.
    pub fn abort(reason: impl std::fmt::Display) -> Self {
        Self::Abort(reason.to_string())
    }
}

impl From<VmError> for Fault {
    fn from(error: VmError) -> Self {
        Self::Nested(Box::new(error))
    }
}

impl VmError {
    /// Whether the module broke, as against giving up with a message that is meant for the player.
    pub fn is_crash(&self) -> bool {
        !matches!(&self.fault, Fault::Abort(message) if !message.starts_with("panicked"))
    }

    /// An error of a module that was not running.
    pub fn new(module: &str, fault: Fault) -> Self {
        Self { module: module.to_owned(), fault, backtrace: String::new() }
    }

    pub(crate) fn from_wasmtime(module: &str, error: wasmtime::Error) -> Self {
        let backtrace = error.downcast_ref::<WasmBacktrace>().map(describe).unwrap_or_default();
        let fault = match error.downcast::<Fault>() {
            // The innermost failure is the one to report.
            Ok(Fault::Nested(inner)) => return *inner,
            Ok(fault) => fault,
            Err(other) if other.is::<Trap>() => Fault::Trap(other.root_cause().to_string()),
            Err(other) => Fault::Invalid(format!("{other:#}").split_whitespace().collect::<Vec<_>>().join(" ")),
        };
        Self { module: module.to_owned(), fault, backtrace }
    }
}

/// A line for each call and each inlined one, less those by which Rust reports a panic.
fn describe(backtrace: &WasmBacktrace) -> String {
    let mut calls = Vec::new();
    for frame in backtrace.frames() {
        let name = |name: Option<&str>| {
            let name = name.or(frame.func_name()).map_or(format!("function {}", frame.func_index()), str::to_owned);
            format!("{:#}", rustc_demangle::demangle(&name))
        };
        calls.extend(frame.symbols().is_empty().then(|| name(None)));
        calls.extend(frame.symbols().iter().map(|symbol| match symbol.file().zip(symbol.line()) {
            Some((file, line)) => format!("{}, at {file}:{line}", name(symbol.name())),
            None => name(symbol.name()),
        }));
    }
    let reporting = calls.iter().rposition(|call| call.contains("panic_fmt")).map_or(0, |last| last + 1);
    calls.iter().skip(reporting).take(MOST_CALLS).map(|call| format!("  in {call}\n")).collect()
}
