//! Getting what this machine lacks.

use std::io::IsTerminal;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use temblor_toolchain::WasmToolchain;

use crate::process::{answer, cargo, run, tool};

/// Each needs all that those before it need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Build,
    Run,
    /// With OpenArena's data.
    Play,
    Test,
}

/// Debian's packages, and what they are for.
const NEEDS: [(Purpose, &str, &[&str]); 8] = [
    (Purpose::Build, "the headers for sound and gamepads", &["pkg-config", "libasound2-dev", "libudev-dev"]),
    (Purpose::Run, "OpenGL and EGL", &["libegl1", "libgl1", "libgl1-mesa-dri"]),
    (Purpose::Run, "X11's libraries", &["libxkbcommon-x11-0", "libx11-xcb1", "libxcursor1", "libxi6"]),
    (Purpose::Play, "OpenArena's data, about 450 MB", &["openarena", "openarena-oacmp1"]),
    (Purpose::Test, "a display to test on", &["xvfb", "xauth", "xdotool", "x11-xkb-utils"]),
    (Purpose::Test, "the programs that the tests play with", &["openarena-server", "qstat", "ffmpeg"]),
    (Purpose::Test, "a compiler for mods in C", &["clang", "lld"]),
    (Purpose::Test, "linters", &["shellcheck", "glslang-tools", "cppcheck"]),
];

/// Fetches nothing if nothing is missing, and asks nothing if there is no terminal.
pub(crate) fn prepare(purpose: Purpose) -> Result<WasmToolchain> {
    install_packages(purpose)?;
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if purpose == Purpose::Test && answer(cargo(subcommand).arg("--version")).is_none() {
            eprintln!("Fetching {component} with rustup");
            run(tool("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(WasmToolchain::obtain(|news| eprintln!("{news}"))?)
}

/// The linter for unused dependencies, which Debian lacks. It is kept in the user's cache folder.
pub(crate) fn machete() -> Result<Command> {
    const VERSION: &str = "0.9.1";
    let prefix = dirs::cache_dir().context("there is no cache folder")?.join(format!("temblor/machete-{VERSION}"));
    let machete = || {
        let mut machete = tool(prefix.join("bin/cargo-machete"));
        // With this set it takes itself for a subcommand of cargo, and drops its first argument.
        machete.env_remove("CARGO");
        machete
    };
    if answer(machete().arg("--version")).is_none() {
        eprintln!("Fetching cargo-machete into {}", prefix.display());
        // What an interrupted run left would be refused as a foreign folder.
        drop(std::fs::remove_dir_all(&prefix));
        let create = ["create", "--yes", "--quiet", "--channel=conda-forge", &format!("cargo-machete={VERSION}")];
        let install = ["--locked", &format!("cargo-machete@{VERSION}")];
        run(tool("micromamba").args(create).arg("--prefix").arg(&prefix))
            .or_else(|_| run(cargo("install").args(install).arg("--root").arg(&prefix)))?;
    }
    Ok(machete())
}

fn install_packages(purpose: Purpose) -> Result<()> {
    let needs = NEEDS.iter().filter(|(needed_for, ..)| *needed_for <= purpose);
    if answer(tool("apt-get").arg("--version")).is_none() {
        eprintln!(
            "There is no apt here. If a step fails, install your system's counterparts of these Debian packages:"
        );
        needs.for_each(|(_, what, packages)| eprintln!("  {} ({what})", packages.join(" ")));
        return Ok(());
    }

    let mut missing = Vec::new();
    for (_, what, packages) in needs {
        let lacking: Vec<&str> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
        if !lacking.is_empty() {
            eprintln!("Fetching {what} with apt: {}", lacking.join(" "));
        }
        missing.extend(lacking);
    }
    if missing.is_empty() {
        return Ok(());
    }
    // One repository that is out of reach fails the update, though the others may have all that is needed.
    apt(&["update"]).unwrap_or_else(|error| eprintln!("warning: {error:#}"));
    apt(&[&["install", "--yes", "--no-install-recommends"], missing.as_slice()].concat())
        .with_context(|| format!("run `sudo apt-get install {}`, and then this command again", missing.join(" ")))
}

fn is_installed(package: &str) -> bool {
    let states = answer(tool("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]));
    states.is_some_and(|states| states.lines().any(|state| state == "installed"))
}

fn apt(arguments: &[&str]) -> Result<()> {
    let is_root = answer(tool("id").arg("-u")).is_some_and(|user| user == "0");
    let as_root: &[&str] = match (is_root, std::io::stdin().is_terminal()) {
        (true, _) => &["env"],
        (false, true) => &["sudo", "env"],
        (false, false) => &["sudo", "--non-interactive", "env"],
    };
    let apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--option=DPkg::Lock::Timeout=120"];
    run(tool(as_root[0]).args(&as_root[1..]).args(apt).args(arguments).stdin(Stdio::null()).stdout(std::io::stderr()))
}
