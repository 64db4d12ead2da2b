//! `cargo xtask package`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::{answer, root, run, tool};

const PROGRAMS: [&str; 2] = ["temblor", "temblor-server"];
const VERSION: &str = env!("CARGO_PKG_VERSION");
const UNIT: &str = "lib/systemd/system/temblor-server.service";

/// Files and folders of the checkout, and their places in a package.
const COPIED: [(&str, &str); 8] = [
    ("README.md", "share/doc/temblor/README.md"),
    ("docs", "share/doc/temblor/docs"),
    ("host/scene/fonts/OFL.txt", "share/doc/temblor/OFL.txt"),
    ("host/xtask/packaging/copyright", "share/doc/temblor/copyright"),
    ("host/dedicated/examples/server.cfg", "share/doc/temblor/examples/server.cfg"),
    ("host/dedicated/examples/temblor-server.service", UNIT),
    ("host/xtask/packaging/temblor.desktop", "share/applications/temblor.desktop"),
    ("host/xtask/packaging/temblor.svg", "share/icons/hicolor/scalable/apps/temblor.svg"),
];

/// Writes an archive of the programs in `built`, and a `.deb` where there is dpkg.
pub(crate) fn package(built: &Path, out: &Path) -> Result<()> {
    fs::create_dir_all(out).with_context(|| out.display().to_string())?;
    let (out, stage) = (std::path::absolute(out)?, tempfile::tempdir()?);
    let name = format!("temblor-{VERSION}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let (prefix, archive) = (stage.path().join(&name), out.join(format!("{name}.tar.gz")));
    fill(&prefix, built)?;
    // Unpacked by root, the files would otherwise belong to whoever has the builder's number there.
    let owners = if cfg!(target_os = "linux") { ["--owner=0", "--group=0"] } else { ["--uid=0", "--gid=0"] };
    run(tool("tar")
        .args(owners)
        .args(["--numeric-owner", "-czf"])
        .arg(&archive)
        .arg("-C")
        .arg(stage.path())
        .arg(&name))?;
    println!("{}", archive.display());
    match answer(tool("dpkg").arg("--print-architecture")) {
        Some(architecture) => println!("{}", deb(&prefix, &stage.path().join("deb"), &architecture, &out)?.display()),
        None => eprintln!("There is no dpkg here, so there is no .deb."),
    }
    Ok(())
}

fn fill(prefix: &Path, built: &Path) -> Result<()> {
    let program = |name: &str| prefix.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION);
    for name in PROGRAMS {
        copy(&built.join(name).with_extension(std::env::consts::EXE_EXTENSION), &program(name))?;
        run(tool(program(name)).arg("--write-manuals").arg(prefix.join("share")))?;
    }
    run(tool(program(PROGRAMS[0]))
        .arg("unpack")
        .arg(prefix.join("share/temblor"))
        .stdout(std::process::Stdio::null()))?;
    COPIED.iter().try_for_each(|(from, to)| copy(&root().join(from), &prefix.join(to)))?;
    make_readable(prefix)
}

/// By everyone, whatever the builder's umask.
fn make_readable(tree: &Path) -> Result<()> {
    if cfg!(unix) { run(tool("chmod").args(["-R", "u=rwX,go=rX"]).arg(tree)) } else { Ok(()) }
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return from.read_dir()?.try_for_each(|entry| {
            entry.map_err(Into::into).and_then(|entry| copy(&entry.path(), &to.join(entry.file_name())))
        });
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map(drop).with_context(|| from.display().to_string())
}

/// Takes the files of `prefix`.
fn deb(prefix: &Path, tree: &Path, architecture: &str, out: &Path) -> Result<PathBuf> {
    fs::create_dir_all(tree.join("DEBIAN"))?;
    fs::rename(prefix, tree.join("usr"))?;
    let unit = tree.join("usr").join(UNIT);
    fs::write(&unit, fs::read_to_string(&unit)?.replace("/usr/local/bin/", "/usr/bin/"))?;
    // The programs need the C library that they were built with, or a later one.
    let libc = answer(tool("getconf").arg("GNU_LIBC_VERSION"))
        .and_then(|answer| Some(format!(" (>= {})", answer.split(' ').nth(1)?)));
    let control = format!(
        "Package: temblor\nVersion: {VERSION}\nArchitecture: {architecture}\nMaintainer: The Temblor project\nSection: games\n\
         Priority: optional\nDepends: libc6{}, libasound2 | libasound2t64, libudev1, libxkbcommon-x11-0, libx11-xcb1, libxcursor1, libxi6\n\
         Recommends: libegl1, libgl1, libgl1-mesa-dri\nSuggests: openarena, clang, lld, ffmpeg\n\
         Description: arena shooter and engine of the Quake family\n \
         It comes with two arenas, and plays the maps of OpenArena and of the three Quakes.\n",
        libc.unwrap_or_default()
    );
    fs::write(tree.join("DEBIAN/control"), control)?;
    let file = out.join(format!("temblor_{VERSION}_{architecture}.deb"));
    make_readable(tree)?;
    run(tool("dpkg-deb")
        .args(["--root-owner-group", "-Zgzip", "-z6", "--build"])
        .arg(tree)
        .arg(&file)
        .stdout(std::io::stderr()))?;
    Ok(file)
}
