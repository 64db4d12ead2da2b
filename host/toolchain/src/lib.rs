//! Finds or fetches a Rust compiler that builds wasm.
//!
//! In order: the user's own compiler, if it has the target; a private one from an earlier run; `rustup target add`;
//! a private compiler from conda-forge. Nothing asks a question, and whatever is fetched is announced first.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The target that modules are built for.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// conda-forge has no wasm library for any earlier version that builds this workspace.
const PRIVATE_VERSION: &str = "1.96.0";
/// rustup hangs where its server is out of reach.
const RUSTUP_PATIENCE: Duration = Duration::from_secs(45);

/// No compiler for wasm could be had.
#[derive(Debug, thiserror::Error)]
#[error(
    "no Rust compiler here builds wasm ({}). Run `rustup target add {WASM_TARGET}`, or install micromamba",
    attempts.join("; ")
)]
pub struct NoToolchain {
    attempts: Vec<String>,
}

/// A compiler that has the wasm target.
#[derive(Clone, Debug)]
pub struct WasmToolchain {
    rustc: PathBuf,
    /// A private toolchain's own programs, its linker among them.
    programs: Option<PathBuf>,
}

impl WasmToolchain {
    /// One that is here already.
    pub fn find() -> Option<Self> {
        Self::candidates().into_iter().find(Self::builds_wasm)
    }

    /// Its `rustc`.
    pub fn compiler(&self) -> &Path {
        &self.rustc
    }

    /// The user's own, and the private one.
    fn candidates() -> [Self; 2] {
        let programs = private_prefix().join("bin");
        let own = Self { rustc: std::env::var_os("RUSTC").unwrap_or("rustc".into()).into(), programs: None };
        [own, Self { rustc: programs.join("rustc"), programs: Some(programs) }]
    }

    /// Finds one, or else fetches one after telling `announce`.
    pub fn obtain(mut announce: impl FnMut(&str)) -> Result<Self, NoToolchain> {
        let ([own, private], prefix) = (Self::candidates(), private_prefix());
        let folder = prefix.parent().unwrap_or(&prefix);
        if own.builds_wasm() {
            return Ok(own);
        }
        // Two builds at once must not fetch into one folder, or use it half made.
        let lock = std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create(folder.join("toolchain.lock")));
        let _held = lock.and_then(|lock| lock.lock().map(|()| lock));
        if private.builds_wasm() {
            return Ok(private);
        }

        let mut attempts = Vec::new();
        announce(&format!("Fetching Rust's {WASM_TARGET} target with rustup"));
        match run(Command::new("rustup").args(["target", "add", WASM_TARGET]), RUSTUP_PATIENCE) {
            Ok(()) if own.builds_wasm() => return Ok(own),
            outcome => {
                attempts.push(format!("rustup: {}", outcome.err().unwrap_or("it manages another compiler".into())))
            }
        }
        announce(&format!("Fetching Rust {PRIVATE_VERSION} for wasm from conda-forge into {}", prefix.display()));
        match fetch_private(&prefix) {
            Ok(()) if private.builds_wasm() => return Ok(private),
            outcome => {
                attempts.push(format!("micromamba: {}", outcome.err().unwrap_or("its compiler does not run".into())))
            }
        }
        Err(NoToolchain { attempts })
    }

    /// `cargo SUBCOMMAND` for wasm with this compiler. Give it a target folder of its own, or each compiler undoes
    /// the other's work.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = nested_cargo();
        if let Some(programs) = &self.programs {
            let inherited = std::env::var_os("PATH").unwrap_or_default();
            let path = [programs.clone()].into_iter().chain(std::env::split_paths(&inherited));
            // Its own cargo, so that `clippy` is the one that matches the compiler.
            cargo = isolated(programs.join(if subcommand == "clippy" { "cargo-clippy" } else { "cargo" }).into());
            cargo.env("PATH", std::env::join_paths(path).unwrap_or(inherited)).env("CARGO", programs.join("cargo"));
            cargo.env_remove("LD_LIBRARY_PATH").env_remove("RUSTUP_TOOLCHAIN");
        }
        cargo.env("RUSTC", &self.rustc).args([subcommand, "--target", WASM_TARGET]);
        // RUSTFLAGS would replace the flags that a caller or a mod gives for this target. These are joined with them.
        cargo.arg(format!("--config=target.{WASM_TARGET}.rustflags=['-Ctarget-feature=+simd128']"));
        cargo
    }

    fn builds_wasm(&self) -> bool {
        let asked = Command::new(&self.rustc).args(["--print", "target-libdir", "--target", WASM_TARGET]).output();
        asked.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir())
    }
}

/// The user's cargo, free of the settings that a cargo above this process made for its own build.
pub fn nested_cargo() -> Command {
    isolated(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn private_prefix() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join(format!("temblor/rust-{PRIVATE_VERSION}"))
}

fn isolated(program: OsString) -> Command {
    let mut command = Command::new(program);
    for inherited in
        ["RUSTC_WORKSPACE_WRAPPER", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "CARGO_BUILD_TARGET", "CLIPPY_ARGS"]
    {
        command.env_remove(inherited);
    }
    command
}

fn fetch_private(prefix: &Path) -> Result<(), String> {
    // What an interrupted run left would be refused as a foreign folder.
    drop(std::fs::remove_dir_all(prefix));
    let packages = ["rust", &format!("rust-std-{WASM_TARGET}")].map(|package| format!("{package}={PRIVATE_VERSION}"));
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix).args(packages);
    run(&mut create, Duration::from_secs(30 * 60))
}

/// Standard output is dropped, because a build script's is read as instructions.
fn run(command: &mut Command, patience: Duration) -> Result<(), String> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().map_err(|error| error.to_string())?;
    let started = Instant::now();
    while started.elapsed() < patience {
        match child.try_wait().map_err(|error| error.to_string())? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(status.to_string()),
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
    drop(child.kill().and_then(|()| child.wait()));
    Err(format!("no answer in {} s", patience.as_secs()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_hangs_fails_or_is_missing_is_given_up() {
        let outcome = |program: &str, patience| run(Command::new(program).arg("600"), Duration::from_secs(patience));
        assert_eq!(outcome("sleep", 1), Err("no answer in 1 s".into()));
        assert_eq!(outcome("false", 600), Err("exit status: 1".into()));
        assert!(outcome("temblor-no-such-tool", 600).is_err());
        assert_eq!(outcome("true", 600), Ok(()));
    }
}
