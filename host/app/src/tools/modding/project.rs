//! A mod's sources, and the files that they make.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use temblor_abi::ModuleKind;
use temblor_files::{BUILD_RECEIPT, GameDir, LOOSE_ONLY, replace_file};

use super::{c, rust};

/// What is in this folder goes into the mod as it is.
const ASSETS: &str = "assets";

const SOURCES: [&str; 4] = ["rs", "toml", "c", "h"];

#[derive(clap::Args)]
pub struct Place {
    /// The mod's sources: a crate, or a Quake III mod in C
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// What fs_game calls it [default: the name of the crate, or of the folder]
    #[arg(long)]
    name: Option<String>,
}

pub(super) struct Project {
    pub(super) name: String,
    folder: PathBuf,
}

enum Language {
    Rust(rust::Crate),
    C(c::Tree),
}

impl Language {
    /// Asked for each build, since the lists of modules and sources may have changed.
    fn find(folder: &Path) -> Result<Self> {
        if folder.join("Cargo.toml").is_file() {
            return rust::Crate::find(folder).map(Self::Rust);
        }
        let lack = "no Cargo.toml, and no code/ with a Makefile or .q3asm files; `temblor mod new NAME` starts one";
        c::Tree::find(folder)?
            .map(Self::C)
            .with_context(|| format!("{}: there is no mod here: {lack}", folder.display()))
    }
}

pub(super) fn check_name(name: &str) -> Result<()> {
    let is_fit = matches!(GameDir::parse(name.as_bytes()), Ok(Some(_)));
    let is_taken = ["downloads", "renderers", "screenshots"].iter().any(|own| name.eq_ignore_ascii_case(own));
    ensure!(
        is_fit && !is_taken,
        "{name:?} will not do as a mod's name: the game has its own use for it, or it is no folder's"
    );
    Ok(())
}

impl Project {
    pub(super) fn find(Place { folder, name }: &Place) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| folder.display().to_string())?;
        let own_name = match Language::find(&folder)? {
            Language::Rust(found) => found.name,
            Language::C(_) => folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let name = name.clone().unwrap_or(own_name);
        check_name(&name).map(|()| Self { name, folder })
    }

    /// Builds it into its folder under `home`, and returns that. A build that fails changes nothing there.
    pub(super) fn install(&self, home: &Path) -> Result<PathBuf> {
        let (files, folder) = (self.build()?, home.join(&self.name));
        let receipt = std::fs::read_to_string(folder.join(BUILD_RECEIPT)).unwrap_or_default();

        let is_inside = |name: &&str| temblor_files::GamePath::parse(name).is_ok();
        for gone in receipt.lines().filter(is_inside).filter(|name| !files.contains_key(*name)) {
            drop(std::fs::remove_file(folder.join(gone)));
        }
        for (name, content) in &files {
            // Whatever is written, a running game loads again.
            if std::fs::read(folder.join(name)).ok().as_ref() != Some(content) {
                replace_file(&folder.join(name), content)?;
            }
        }
        replace_file(
            &folder.join(BUILD_RECEIPT),
            files.into_keys().map(|name| name + "\n").collect::<String>().as_bytes(),
        )?;
        Ok(folder)
    }

    /// The same sources give the same bytes.
    pub(super) fn pack(&self, file: &Path) -> Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in self.build()? {
            zip.start_file(
                name,
                zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated),
            )?;
            zip.write_all(&content)?;
        }
        Ok(replace_file(file, &zip.finish()?.into_inner())?)
    }

    /// When each of its sources and assets was last written.
    pub(super) fn stamps(&self) -> Vec<(PathBuf, Option<SystemTime>)> {
        let assets = self.folder.join(ASSETS);
        let counts = |file: &PathBuf| {
            file.starts_with(&assets) || file.extension().is_some_and(|own| SOURCES.iter().any(|ending| own == *ending))
        };
        files_under(&self.folder).into_iter().filter(counts).map(|file| (file.clone(), written_at(&file))).collect()
    }

    /// Every file of the mod, by its name in the game.
    fn build(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let modules: Vec<(ModuleKind, PathBuf)> = match Language::find(&self.folder)? {
            Language::Rust(found) => found.build()?,
            Language::C(tree) => tree.build()?,
        };
        let assets = self.folder.join(ASSETS);
        if let Some(file) = LOOSE_ONLY.map(|name| assets.join(name)).into_iter().find(|file| file.exists()) {
            bail!("{}: that file is the player's own; a mod's settings belong in default.cfg", file.display());
        }
        let named = |file: PathBuf| {
            let parts: Vec<_> =
                file.strip_prefix(&assets).unwrap_or(&file).iter().map(|part| part.to_string_lossy()).collect();
            (parts.join("/"), file.clone())
        };
        let modules = modules.into_iter().map(|(kind, file)| (format!("vm/{}.wasm", kind.name()), file));
        let read = |(name, file): (String, PathBuf)| {
            Ok((name, std::fs::read(&file).with_context(|| file.display().to_string())?))
        };
        files_under(&assets).into_iter().map(named).chain(modules).map(read).collect()
    }
}

pub(super) fn written_at(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|data| data.modified()).ok()
}

/// In order, without what builds, editors and version control leave. Links to folders are not followed.
pub(super) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        match entry.file_type() {
            _ if name.starts_with('.') || name.ends_with('~') || name == "target" => {}
            Ok(kind) if kind.is_dir() => files.extend(files_under(&path)),
            _ => files.extend(path.is_file().then_some(path)),
        }
    }
    files.sort();
    files
}
