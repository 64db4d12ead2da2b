//! The real program, under limits that the system enforces.

use std::path::Path;
use std::process::{Command, ExitStatus};

/// The shell's words for a disk on which no file grows beyond 256 KiB: the write fails. With less no module would
/// start, since wasmtime keeps its first memory in a file with no name.
pub(crate) const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 512";
/// The same, but the system kills the program in the middle of that write.
pub(crate) const KILLED_IN_MID_WRITE: &str = "ulimit -c 0; ulimit -f 512";

/// How many unfinished files lie in a folder.
pub(crate) fn drafts_in(folder: &Path) -> usize {
    folder.read_dir().unwrap().flatten().filter(|entry| entry.path().extension() == Some("part".as_ref())).count()
}

/// Plays headless after the shell has run `limits`, and gives the log. `HOME` in `arguments` stands for `home`.
pub(crate) fn play(limits: &str, home: &Path, arguments: &str) -> (ExitStatus, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limits}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_temblor")]);
    // What a run with no limits has cached must still be there for the next, and other tests prune the usual cache.
    shell.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("limited"));
    shell.arg("--home").arg(home).arg("--data").arg(temblor_fixtures::data_folder());
    let arguments = format!("--headless --renderer null +set net_ip 127.0.0.1 {arguments}");
    shell.args(arguments.split_whitespace().map(|word| word.replace("HOME", &home.to_string_lossy())));
    let output = shell.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!log.contains("panicked"), "{log}");
    (output.status, log)
}
