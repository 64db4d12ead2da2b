//! The programs work where they are installed, with no checkout, no build folder and no game data.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

use temblor_fixtures::Run;
use tempfile::TempDir;

const XTASK: &str = env!("CARGO_BIN_EXE_temblor-xtask");

/// What it printed, on both streams.
#[track_caller]
fn run(command: &mut Command) -> String {
    let Run { stdout, stderr, .. } = Run::succeeding(command);
    stdout + &stderr
}

fn awkward_folder() -> TempDir {
    tempfile::Builder::new().prefix("Täm blor ").tempdir().unwrap()
}

fn exercise(prefix: &Path) {
    let user = awkward_folder();
    let program = |name: &str, arguments: &str| {
        let mut command = Command::new(prefix.join("bin").join(name));
        command
            .arg("--no-data")
            .args(arguments.split(' '))
            .current_dir(user.path())
            .envs([("XDG_DATA_HOME", user.path().join("data")), ("XDG_CONFIG_HOME", user.path().join("config"))]);
        command
    };
    let play = "--headless +set net_ip 127.0.0.1 +set r_customwidth 160 +set r_customheight 120 +set com_maxfps 20 +map fault +wait 20 +screenshot a";
    let log = run(program("temblor", &format!("{play} +renderer soft +wait 5 +screenshot b +r_activeRenderer +quit"))
        .env("XDG_CACHE_HOME", user.path().join("cache")));
    assert!(log.contains("\"soft") && !log.contains("warning"), "{log}");
    assert!(
        std::fs::read_to_string(user.path().join("config/temblor/baseoa/temblor.cfg")).unwrap().contains("com_maxfps")
    );
    for name in ["a", "b"] {
        assert!(user.path().join(format!("data/temblor/screenshots/{name}.png")).metadata().unwrap().len() > 5000);
    }
    let log = run(&mut program("temblor-server", "--simulate=90 +set bot_minplayers 4 +map fault"));
    assert!(log.contains("Kill:"), "{log}");

    let shared = || temblor_fixtures::shared_mod_builds(env!("CARGO_TARGET_TMPDIR"));
    run(program("temblor", "mod new railer").envs(shared()));
    run(program("temblor", "--home=data/temblor mod build railer").envs(shared()));
    let log = run(&mut program("temblor-server", "--simulate=1 +set fs_game railer +map fault +sv_cgame"));
    assert!(user.path().join("data/temblor/railer/vm/qagame.wasm").is_file() && log.contains("InitGame"), "{log}");
}

#[test]
fn the_archive_works_wherever_it_is_unpacked_and_the_deb_has_the_same() {
    let (out, built) = (awkward_folder(), Path::new(XTASK).parent().unwrap());
    run(Command::new(XTASK).arg("package").arg("--from").arg(built).arg("--out").arg(out.path()));
    let made = |ending: &str| -> Option<PathBuf> {
        out.path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .find(|path| path.to_string_lossy().ends_with(ending))
    };
    let listed = made(".deb").map(|deb| run(Command::new("dpkg-deb").arg("--contents").arg(deb)));
    run(Command::new("tar")
        .arg("-xf")
        .arg(made(".tar.gz").unwrap())
        .arg("--strip-components=1")
        .current_dir(out.path()));
    for file in [
        "share/man/man1/temblor-map-build.1",
        "share/man/man1/temblor-server.1",
        "share/zsh/vendor-completions/_temblor",
        "share/applications/temblor.desktop",
        "share/temblor/renderers/libsoft.so",
        "share/temblor/modules/cgame.wasm",
        "share/temblor/sdk/sdk/module/src/lib.rs",
        "lib/systemd/system/temblor-server.service",
    ] {
        assert!(
            out.path().join(file).is_file()
                && listed.as_ref().is_none_or(|listed| listed.contains(&format!("./usr/{file}"))),
            "{file}"
        );
    }
    exercise(out.path());
}

#[test]
#[ignore = "builds the last commit from nothing, which takes a quarter of an hour"]
fn cargo_installs_both_programs_from_a_git_url() {
    let (prefix, scratch) = (awkward_folder(), TempDir::new().unwrap());
    let clone = scratch.path().join("clone");
    run(Command::new("git").args(["clone", "--quiet", concat!(env!("CARGO_MANIFEST_DIR"), "/../..")]).arg(&clone));
    let mut install = Command::new(env!("CARGO"));
    install
        .args([
            "install",
            "--locked",
            "--git",
            &format!("file://{}", clone.display()),
            "temblor",
            "temblor-server",
            "--root",
        ])
        .arg(prefix.path());
    run(install.arg("--target-dir").arg(scratch.path().join("target")).current_dir(scratch.path()));
    drop(scratch);
    exercise(prefix.path());
}
