//! The renderers that can be had. Nothing here looks at the search path, so no archive or download can supply one.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use temblor_scene::{RendererCode, RendererSource};
use temblor_services::Folders;

use super::STAND_INS;

const FOLDER: &str = "renderers";

/// Best first: libraries named on the command line, the user's folder, the installation's, and the stock ones.
#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    given: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    cache: PathBuf,
}

impl Catalog {
    /// `named` are the renderers of the command line. Those that are paths become loadable.
    pub(crate) fn new<'a>(home: &Path, named: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let cache = Folders::cache().context("there is no cache folder to copy renderers into: set XDG_CACHE_HOME")?;
        let beside_program = std::env::current_exe().ok().map(|program| program.with_file_name(FOLDER));
        Ok(Self {
            given: named.into_iter().filter_map(as_path).collect(),
            folders: [home.join(FOLDER)].into_iter().chain(beside_program).collect(),
            cache: cache.join(FOLDER),
        })
    }

    /// Each name once, with the library that it stands for.
    pub(crate) fn all(&self) -> Vec<RendererSource> {
        let installed = self.folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        let installed =
            installed.map(|entry| entry.path()).filter(|file| file.extension().is_some_and(|end| end == DLL_EXTENSION));
        let files = self
            .given
            .iter()
            .cloned()
            .chain(installed)
            .map(|file| self.source(&name_of(&file), RendererCode::File(file)));
        let mut all: Vec<RendererSource> = files.chain(self.embedded()).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|later, earlier| later.name == earlier.name);
        all
    }

    /// A renderer by its name, or by a path that the command line gave.
    pub(crate) fn find(&self, wanted: &str) -> Result<RendererSource> {
        if let Some(file) = as_path(wanted) {
            let file = self.given.contains(&file).then_some(file);
            let file =
                file.with_context(|| format!("{wanted}: a renderer's path can be given only on the command line"))?;
            return Ok(self.source(&name_of(&file), RendererCode::File(file)));
        }
        let all = self.all();
        let names = || all.iter().map(|source| source.name.as_str()).collect::<Vec<_>>().join(", ");
        let found = [fold(wanted), name_of(Path::new(wanted))];
        let found = found.iter().find_map(|name| all.iter().find(|source| source.name == *name)).cloned();
        found.with_context(|| format!("there is no renderer named {wanted:?}; there are {}", names()))
    }

    /// Whether two names or paths mean the same renderer.
    pub(crate) fn same(&self, a: &str, b: &str) -> bool {
        self.find(a).ok().zip(self.find(b).ok()).is_some_and(|(a, b)| a.name == b.name)
    }

    /// Whether a renderer is here only for this run.
    pub(crate) fn is_given(&self, name: &str) -> bool {
        self.given.iter().any(|file| name_of(file) == name || as_path(name).as_ref() == Some(file))
    }

    pub(super) fn stock(&self, name: &str) -> Result<RendererSource> {
        self.embedded().find(|source| source.name == name).with_context(|| format!("no renderer {name} is embedded"))
    }

    pub(super) fn stand_ins(&self) -> Vec<RendererSource> {
        STAND_INS.into_iter().filter_map(|name| self.stock(name).ok()).collect()
    }

    /// The folders in which a library may change.
    pub(super) fn places(&self) -> impl Iterator<Item = &Path> {
        self.given.iter().filter_map(|file| file.parent()).chain(self.folders.iter().map(PathBuf::as_path))
    }

    fn embedded(&self) -> impl Iterator<Item = RendererSource> {
        temblor_bundle::RENDERERS.iter().map(|&(name, library)| self.source(name, RendererCode::Embedded(library)))
    }

    fn source(&self, name: &str, code: RendererCode) -> RendererSource {
        RendererSource { name: name.to_owned(), code, cache: self.cache.clone() }
    }
}

/// Anything with a slash or a library's extension is a path.
fn as_path(word: &str) -> Option<PathBuf> {
    let is_path =
        word.contains(std::path::is_separator) || Path::new(word).extension().is_some_and(|end| end == DLL_EXTENSION);
    std::path::absolute(word).ok().filter(|_| is_path)
}

/// `ink.so`, `libink.so` and `libtemblor_ink.so` are all `ink`.
fn name_of(file: &Path) -> String {
    let stem = fold(&file.file_stem().unwrap_or_default().to_string_lossy());
    ["lib", "temblor_"].iter().fold(stem.as_str(), |name, prefix| name.strip_prefix(prefix).unwrap_or(name)).to_owned()
}

/// Cargo turns `-` into `_`, and a name must stay one word of a command.
fn fold(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "_")
}
