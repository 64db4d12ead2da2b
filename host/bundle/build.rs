//! Cargo builds neither wasm nor a `cdylib` for another crate, so this runs a second cargo that does.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use temblor_toolchain::{WASM_TARGET, WasmToolchain, nested_cargo};

const RENDERERS: [&str; 5] = ["gl", "soft", "toon", "blueprint", "null"];
/// The crates that people build on outside the checkout. They may depend on each other, and on no other of ours.
#[rustfmt::skip]
const SDK_CRATES: [&str; 16] = [
    "sdk/opengl", "sdk/raster", "sdk/renderer", "sdk/abi", "sdk/harness", "sdk/module", "sdk/text",
    "sdk/examples/frostgun", "sdk/examples/gungame", "sdk/examples/vampire",
    "game-modules/bots", "game-modules/canvas", "game-modules/cgame", "game-modules/game", "game-modules/rules", "game-modules/ui",
];

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    bundle().map_or_else(
        |error| {
            println!("cargo::error={error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn bundle() -> Outcome {
    let root = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    // OUT_DIR is TARGET/PROFILE/build/CRATE/out. One folder beside the profiles serves them all, and clippy too.
    let builds = out.ancestors().nth(4).unwrap_or(&out).join("stock");
    for source in [
        "Cargo.lock",
        "Cargo.toml",
        "game-modules",
        "renderers",
        "sdk",
        "host/base-pack",
        "host/map-compiler",
        "host/formats/src",
    ] {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }

    let modules: &[&str] = if cfg!(feature = "client") { &["qagame", "cgame", "ui"] } else { &["qagame"] };
    let toolchain = WasmToolchain::obtain(|news| println!("cargo::warning={news}"))?;
    let packages = modules.iter().map(|name| format!("temblor-{name}-wasm"));
    let mut cargo = toolchain.cargo("build");
    cargo.env("CARGO_PROFILE_RELEASE_LTO", "true").env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
    build(cargo, &root, &builds.join("modules"), packages)?;
    for name in modules {
        let built = builds.join(format!("modules/{WASM_TARGET}/release/temblor_{name}_wasm.wasm"));
        std::fs::copy(built, out.join(format!("{name}.wasm")))?;
    }

    embed_pack(&root, &builds.join("pack"), &out)?;

    if cfg!(feature = "client") {
        let (target, mut cargo) = (std::env::var("TARGET")?, nested_cargo());
        cargo.args(["build", "--target", &target]);
        build(cargo, &root, &builds.join("renderers"), RENDERERS.iter().map(|name| format!("temblor-{name}")))?;
        let (prefix, extension) = match std::env::var("CARGO_CFG_TARGET_OS")?.as_str() {
            "windows" => ("", "dll"),
            "macos" => ("lib", "dylib"),
            _ => ("lib", "so"),
        };
        let mut table = String::new();
        for name in RENDERERS {
            let built = builds.join(format!("renderers/{target}/release/{prefix}temblor_{name}.{extension}"));
            std::fs::copy(built, out.join(name))?;
            table += &format!("({name:?}, include_bytes!({name:?})),");
        }
        std::fs::write(out.join("renderers.rs"), format!("&[{table}]"))?;
        embed_sdk(&root, &out)?;
    }
    Ok(())
}

/// Making the pack takes a while, so it is kept until cargo has had a reason to build its maker anew.
fn embed_pack(root: &Path, builds: &Path, out: &Path) -> Outcome {
    let mut cargo = nested_cargo();
    cargo.arg("build");
    build(cargo, root, builds, ["temblor-base-pack".into()].into_iter())?;
    let (maker, pack) = (
        builds.join("release/temblor-base-pack").with_extension(std::env::consts::EXE_EXTENSION),
        builds.join("base.pk3"),
    );
    let changed = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    if changed(&pack) < changed(&maker) {
        // A run that is cut short must leave nothing that looks finished.
        let draft = out.join("draft.pk3");
        Command::new(&maker).arg(&draft).status()?.success().then_some(()).ok_or("making the built-in pack failed")?;
        std::fs::rename(draft, &pack)?;
    }
    Ok(std::fs::copy(pack, out.join("base.pk3")).map(drop)?)
}

/// The crates keep their places under a copy of the workspace's manifest, from which they inherit their keys.
fn embed_sdk(root: &Path, out: &Path) -> Outcome {
    let manifest = std::fs::read_to_string(root.join("Cargo.toml"))?;
    let (before, members) = manifest.split_once("members = [").ok_or("Cargo.toml lists no members")?;
    let (_, after) = members.split_once(']').ok_or("Cargo.toml's list of members has no end")?;
    // Cargo warns of settings for crates that are not there.
    let after: String =
        after.split_inclusive("\n\n").filter(|part| !part.contains("[profile.release.package]")).collect();
    let mut files = vec![("Cargo.toml".to_owned(), format!("{before}members = {SDK_CRATES:?}{after}"))];
    for folder in SDK_CRATES.into_iter().chain(["sdk/c"]) {
        read_sources(root, folder, &mut files)?;
    }
    files.sort();

    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    println!("cargo::rustc-env=SDK_VERSION={}-{:08x}", std::env::var("CARGO_PKG_VERSION")?, hasher.finish() as u32);
    Ok(std::fs::write(out.join("sdk.rs"), format!("&{files:?}"))?)
}

fn read_sources(root: &Path, folder: &str, files: &mut Vec<(String, String)>) -> Outcome {
    for entry in root.join(folder).read_dir()? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        // The stock game's tests stand on the engine's crates.
        let is_stock = folder.starts_with("game-modules");
        if is_stock && path.ends_with("/tests") || path.ends_with("/target") {
            continue;
        } else if entry.file_type()?.is_dir() {
            read_sources(root, &path, files)?;
        } else if [".rs", ".toml", ".c", ".h", ".glsl", ".vert", ".frag", ".shader", ".txt"]
            .iter()
            .any(|ending| path.ends_with(ending))
        {
            let text = std::fs::read_to_string(entry.path()).map_err(|error| format!("{path}: {error}"))?;
            let is_kept = |section: &&str| !(is_stock && section.starts_with("[dev-dependencies]"));
            files.push((path, text.split_inclusive("\n\n").filter(is_kept).collect()));
        }
    }
    Ok(())
}

fn build(mut cargo: Command, root: &Path, target_folder: &Path, packages: impl Iterator<Item = String>) -> Outcome {
    cargo.current_dir(root).args(["--release", "--target-dir"]).arg(target_folder);
    let status = cargo.args(packages.map(|name| format!("--package={name}"))).stdout(std::io::stderr()).status()?;
    if status.success() { Ok(()) } else { Err(format!("building into {} failed", target_folder.display()).into()) }
}
