//! Building a Quake III mod's C with clang, as if for a native library, on the small C library of `sdk/c`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use temblor_abi::ModuleKind;

use super::project::{files_under, written_at};
use crate::tools::sdk;

/// The mods' platform header refuses a system that it does not know, and their code is older than most warnings.
const FLAGS: &str = "--target=wasm32 -c -O2 -gline-tables-only -std=gnu99 -fgnu89-inline -w -Wno-implicit-function-declaration \
    -Wno-implicit-int -Wno-int-conversion -ffreestanding -nostdlibinc -fno-strict-aliasing -fwrapv -ffp-contract=off \
    -mbulk-memory -mnontrapping-fptoint -msign-ext -DNDEBUG -D__linux__ -DARCH_STRING=\"wasm32\" \
    -DPRODUCT_VERSION=\"temblor\" -DvmMain=mod_vmMain";
/// With the last, a function that is declared unlike its definition fails the build, and not the match.
const LINK_FLAGS: &str = "--no-entry --stack-first -z stack-size=1048576 --fatal-warnings";
const SHIM: [&str; 6] = ["entry", "format", "math", "numbers", "stdlib", "string"];

struct Recipe {
    kind: ModuleKind,
    define: &'static str,
    /// The Makefile's list of its objects.
    variable: &'static str,
    /// Its sources' folders under `code`, its own first.
    folders: &'static [&'static str],
    syscalls: &'static str,
}

#[rustfmt::skip]
static RECIPES: [Recipe; 3] = [
    Recipe { kind: ModuleKind::Game, define: "QAGAME", variable: "Q3GOBJ_", folders: &["game", "qcommon"], syscalls: "g_syscalls" },
    Recipe { kind: ModuleKind::Cgame, define: "CGAME", variable: "Q3CGOBJ_", folders: &["cgame", "game", "qcommon"], syscalls: "cg_syscalls" },
    Recipe { kind: ModuleKind::Ui, define: "UI", variable: "Q3UIOBJ_", folders: &["q3_ui", "ui", "game", "qcommon"], syscalls: "ui_syscalls" },
];

pub(super) struct Tree {
    root: PathBuf,
    modules: Vec<(&'static Recipe, Vec<PathBuf>)>,
}

impl Tree {
    /// The folders also hold files that are no part of the build, so only the mod's own lists say what is.
    pub(super) fn find(root: &Path) -> Result<Option<Self>> {
        let read = |file: PathBuf| String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
        let (makefile, code, mut modules) = (read(root.join("Makefile")), root.join("code"), Vec::new());
        for recipe in &RECIPES {
            let own = recipe.folders[0];
            let mut names = in_makefile(&makefile, recipe.variable);
            if names.is_empty() {
                names = in_q3asm(&read(code.join(own).join(format!("{own}.q3asm"))));
            }
            if names.is_empty() {
                continue;
            }
            // bg_lib is the C library of the mod's bytecode, in whose place `sdk/c` stands.
            names.retain(|name| name != "bg_lib" && name != recipe.syscalls);
            names.push(recipe.syscalls.into());
            let locate = |name: &String| {
                let mut places = recipe.folders.iter().map(|folder| code.join(folder).join(format!("{name}.c")));
                places.find(|file| file.is_file()).with_context(|| {
                    format!("{}: the build lists {name}.c, which is not there", code.join(own).display())
                })
            };
            modules.push((recipe, names.iter().map(locate).collect::<Result<_>>()?));
        }
        Ok((!modules.is_empty()).then(|| Self { root: root.into(), modules }))
    }

    pub(super) fn build(&self) -> Result<Vec<(ModuleKind, PathBuf)>> {
        let shim = sdk::unpack()?.join("sdk/c");
        let headers =
            files_under(&self.root).into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "h"));
        let newest_header = headers.filter_map(|header| written_at(&header)).max();
        let builds = self.root.join("target/wasm").join(temblor_bundle::SDK_VERSION);

        let link = |(recipe, sources): &(&Recipe, Vec<PathBuf>)| {
            let folder = builds.join(recipe.kind.name());
            std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
            let compile = |source: PathBuf| {
                let object = folder.join(source.file_name().unwrap_or_default()).with_extension("o");
                if written_at(&object) <= written_at(&source).max(newest_header) {
                    let mut clang = Command::new("clang");
                    clang.args(FLAGS.split_whitespace()).args(["-D", recipe.define, "-I"]).arg(shim.join("include"));
                    run(clang.arg(&source).arg("-o").arg(&object), &source)?;
                }
                Ok(object)
            };
            let all: Vec<_> =
                sources.iter().cloned().chain(SHIM.map(|name| shim.join(format!("temblor_{name}.c")))).collect();
            let objects: Vec<PathBuf> = all.into_par_iter().map(compile).collect::<Result<_>>()?;
            let module = folder.with_extension("wasm");
            run(Command::new("wasm-ld").args(LINK_FLAGS.split(' ')).args(objects).arg("-o").arg(&module), &module)?;
            Ok((recipe.kind, module))
        };
        self.modules.iter().map(link).collect()
    }
}

fn run(command: &mut Command, subject: &Path) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("cannot run {program}: a mod in C needs clang and lld"))?;
    ensure!(status.success(), "{}: {program} has failed", subject.display());
    Ok(())
}

fn stem(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".asm").trim_end_matches(".o").into()
}

fn in_makefile(makefile: &str, variable: &str) -> Vec<String> {
    let joined = makefile.replace("\r\n", "\n").replace("\\\n", " ");
    let values = joined.lines().filter_map(|line| line.split_once('='));
    let own = values.filter(|(name, _)| name.trim_end_matches([' ', '\t', ':', '+']) == variable);
    own.flat_map(|(_, value)| value.split_whitespace()).filter(|word| word.ends_with(".o")).map(stem).collect()
}

fn in_q3asm(list: &str) -> Vec<String> {
    let lines = list.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with(['-', ';'])).map(stem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_kind_of_list_gives_the_names() {
        let makefile = "Q3GOBJ_ = \\\r\n  $(B)/game/g_main.o \\\r\n\t$(B)/qcommon/q_math.o\r\nQ3GOBJ = x.o\r\nQ3GOBJ_ += more.o\r\n";
        assert_eq!(in_makefile(makefile, "Q3GOBJ_"), ["g_main", "q_math", "more"]);
        assert_eq!(
            in_q3asm("-o \"..\\vm\\ui\"\r\nui_main\r\n\r\n..\\ui\\ui_syscalls.asm\r\n"),
            ["ui_main", "ui_syscalls"]
        );
    }
}
