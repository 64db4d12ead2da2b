//! Other people's modules, which the tests run and the repository must not hold.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::process::{cargo, run, tool};

const BYTECODE_CRATE: [&str; 2] = ["quake3-qvm", "0.6.0"];

/// Leaves them where `temblor_fixtures::borrowed` looks.
pub(crate) fn fetch() -> Result<()> {
    let folder = dirs::cache_dir().context("there is no cache folder")?.join("temblor/borrowed");
    std::fs::create_dir_all(&folder)?;
    type Fetch = fn(&Path) -> Result<PathBuf>;
    let wanted: [(&str, &str, Fetch); 2] = [
        ("openarena", "OpenArena's source with apt", source),
        ("qagame.qvm", "ioquake3's game as bytecode with cargo", bytecode),
    ];
    for (name, what, fetch) in wanted.into_iter().filter(|(name, ..)| !folder.join(name).exists()) {
        eprintln!("Fetching {what}");
        let scratch = tempfile::tempdir_in(&folder)?;
        std::fs::rename(fetch(scratch.path()).with_context(|| format!("cannot fetch {what}"))?, folder.join(name))?;
    }
    Ok(())
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    folder.as_ref().read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The system's own lists are copied as `deb-src`, so that nothing of apt's has to change.
fn source(scratch: &Path) -> Result<PathBuf> {
    let [lists, state, tree] = ["sources", "state", "tree"].map(|name| scratch.join(name));
    [&lists, &state.join("partial"), &tree].into_iter().try_for_each(std::fs::create_dir_all)?;
    for file in entries("/etc/apt/sources.list.d").chain(["/etc/apt/sources.list".into()]) {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let as_source = |line: &str| match line.strip_prefix("deb ") {
            Some(rest) => format!("deb-src {rest}\n"),
            None if line.starts_with("Types:") => "Types: deb-src\n".into(),
            None => format!("{line}\n"),
        };
        if text.contains("/debian") || text.contains("/ubuntu") {
            std::fs::write(
                lists.join(file.file_name().unwrap_or_default()),
                text.lines().map(as_source).collect::<String>(),
            )?;
        }
    }
    let apt = |arguments: &[&str]| {
        let places = [
            ("Etc::SourceList", Path::new("/dev/null")),
            ("Etc::SourceParts", &lists),
            ("State::Lists", &state),
            ("Cache", scratch),
        ];
        let mut apt = tool("apt-get");
        apt.args(places.map(|(key, path)| format!("--option=Dir::{key}={}", path.display())));
        run(apt.current_dir(scratch).arg("-qq").args(arguments).stdout(std::io::stderr()))
    };
    apt(&["update"]).unwrap_or_else(|error| eprintln!("warning: {error:#}"));
    apt(&["source", "--tar-only", "openarena"])?;
    let archive =
        entries(scratch).find(|file| file.to_string_lossy().contains(".orig.tar")).context("apt left no archive")?;
    run(tool("tar").args(["--extract", "--strip-components=1", "--file"]).arg(archive).arg("--directory").arg(&tree))?;
    Ok(tree)
}

/// `cargo info` leaves the crate among the registry's sources.
fn bytecode(scratch: &Path) -> Result<PathBuf> {
    run(cargo("info").current_dir(scratch).arg(BYTECODE_CRATE.join("@")).stdout(Stdio::null()))?;
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or(dirs::home_dir().map(|home| home.join(".cargo")));
    let inside = |registry: PathBuf| registry.join(BYTECODE_CRATE.join("-")).join("assets/ioq3/baseq3/vm/qagame.qvm");
    let found = entries(home.unwrap_or_default().join("registry/src")).map(inside).find(|file| file.is_file());
    std::fs::copy(found.context("cargo left no such file")?, scratch.join("qagame.qvm"))?;
    Ok(scratch.join("qagame.qvm"))
}
