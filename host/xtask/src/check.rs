//! `cargo xtask test`.

use std::ffi::OsString;

use anyhow::Result;

use crate::process::{cargo, release_folder, root, run, tool};
use crate::setup::{self, Purpose};

const MODULES: [&str; 3] =
    ["--package=temblor-qagame-wasm", "--package=temblor-cgame-wasm", "--package=temblor-ui-wasm"];
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub(crate) fn check(test_arguments: &[OsString]) -> Result<()> {
    let toolchain = setup::prepare(Purpose::Test)?;
    // Where they cannot be had, their tests fail and say so, and the others still run.
    crate::borrow::fetch().unwrap_or_else(|error| eprintln!("warning: {error:#}"));
    run(cargo("fmt").args(["--all", "--check"]))?;
    run(tool("shellcheck").arg(".ci/run"))?;
    lint_glsl()?;
    crate::codegen::check()?;
    crate::boundaries::check()?;
    run(setup::machete()?.arg("--skip-target-dir"))?;
    lint_c()?;
    run(cargo("clippy").args(["--release", "--locked", "--workspace", "--all-targets"]).args(DENY_WARNINGS))?;

    // The import and the exports exist only for wasm.
    let mut for_wasm = toolchain.cargo("clippy");
    for_wasm.current_dir(root()).arg("--target-dir").arg(release_folder()?.with_file_name("stock").join("modules"));
    run(for_wasm.args(["--release", "--locked"]).args(MODULES).args(DENY_WARNINGS))?;

    run(cargo("test").args(["--release", "--locked", "--workspace", "--no-fail-fast"]).args(test_arguments))
}

/// The header is checked as the example includes it.
fn lint_c() -> Result<()> {
    let checks = ["--enable=warning,style,performance,portability", "--std=c11", "--error-exitcode=1", "--quiet"];
    run(tool("cppcheck").args(checks).args(["-Isdk/renderer/include", "sdk/renderer/examples"]))?;
    run(tool("cppcheck").args(checks).args(["-Isdk/c/include", "sdk/c", "host/app/tests/modding"]))
}

/// The renderer writes each program's `main` as it runs, so the files are checked with an empty one.
fn lint_glsl() -> Result<()> {
    let [shared, vertex, fragment, solids] = [
        "sdk/opengl/src/shared.glsl",
        "sdk/opengl/src/vertex.glsl",
        "sdk/opengl/src/fragment.glsl",
        "renderers/toon/src/solids.glsl",
    ]
    .map(|path| std::fs::read_to_string(root().join(path)));
    let shared = shared?;
    for (name, library) in [("library.vert", vertex?), ("library.frag", fragment? + &solids?)] {
        let whole = release_folder()?.with_file_name(name);
        std::fs::write(&whole, format!("{shared}{library}void main() {{}}\n"))?;
        run(tool("glslangValidator").arg(whole))?;
    }
    let programs = ["sdk/opengl/src/cover.vert", "sdk/opengl/src/gamma.frag", "renderers/toon/src/ink.frag"];
    run(tool("glslangValidator").args(programs.map(|path| root().join(path))))
}
