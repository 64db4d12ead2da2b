//! Building a crate. A crate has one library, and a mod up to three modules, so those are its `cdylib` examples.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use temblor_abi::ModuleKind;
use temblor_toolchain::{WASM_TARGET, WasmToolchain};

/// The last word of an example's name says which module it is.
const MODULES: [(&str, ModuleKind); 3] =
    [("game", ModuleKind::Game), ("cgame", ModuleKind::Cgame), ("ui", ModuleKind::Ui)];

/// Quick to build again, quick enough to play, and with the lines that a backtrace needs.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "opt-level=1",
    "lto='off'",
    "incremental=true",
    "debug='line-tables-only'",
    "package.'*'.opt-level=3",
];

pub(super) struct Crate {
    pub(super) name: String,
    folder: PathBuf,
    builds: PathBuf,
    modules: Vec<(ModuleKind, String)>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    crate_types: Vec<String>,
}

impl Crate {
    pub(super) fn find(folder: &Path) -> Result<Self> {
        let (manifest, mut cargo) = (folder.join("Cargo.toml"), temblor_toolchain::nested_cargo());
        cargo.current_dir(folder).args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
        let answer = cargo.output().context("cannot run cargo: a mod in Rust needs Rust, from rustup.rs")?;
        ensure!(
            answer.status.success(),
            "{}: cargo cannot read it; `temblor mod sdk` prints where the SDK is now",
            manifest.display()
        );
        let Metadata { packages, target_directory } = serde_json::from_slice(&answer.stdout)?;
        let package =
            packages.into_iter().find(|package| package.manifest_path.canonicalize().is_ok_and(|own| own == manifest));
        let Package { name, targets, .. } =
            package.with_context(|| format!("{}: this is a workspace; name one crate's folder", manifest.display()))?;

        let as_module = |target: Target| {
            let (_, kind) =
                MODULES.into_iter().find(|(word, _)| target.name.rsplit(['-', '_']).next() == Some(word))?;
            (target.kind == ["example"] && target.crate_types == ["cdylib"]).then_some((kind, target.name))
        };
        let modules: Vec<_> = targets.into_iter().filter_map(as_module).collect();
        ensure!(
            !modules.is_empty(),
            "{}: it has no module: an [[example]] with crate-type = [\"cdylib\"] whose name ends in game, cgame or ui",
            manifest.display()
        );
        Ok(Self { name, folder: folder.into(), builds: target_directory.join("wasm"), modules })
    }

    pub(super) fn build(self) -> Result<Vec<(ModuleKind, PathBuf)>> {
        let Self { folder, builds, modules, .. } = self;
        let mut cargo = WasmToolchain::obtain(|news| log::info!("{news}"))?.cargo("build");
        cargo.current_dir(&folder).args(["--profile=mod", "--target-dir"]).arg(&builds);
        cargo.args(PROFILE.map(|setting| format!("--config=profile.mod.{setting}")));
        // The line tables are packed and passed on, and should not tell who built them.
        let remap = dirs::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
        cargo.arg(format!("--config=target.{WASM_TARGET}.rustflags={}", serde_json::to_string(remap.as_slice())?));
        cargo.args(modules.iter().map(|(_, name)| format!("--example={name}")));
        let status = cargo.stdin(Stdio::null()).stdout(std::io::stderr()).status().context("cannot run cargo")?;
        ensure!(status.success(), "{}: the mod does not compile", folder.display());
        let built = builds.join(WASM_TARGET).join("mod/examples");
        Ok(modules.into_iter().map(|(kind, name)| (kind, built.join(name.replace('-', "_") + ".wasm"))).collect())
    }
}
