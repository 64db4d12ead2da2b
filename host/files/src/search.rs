//! Finding, reading and listing.

mod open;
mod overlay;

use std::collections::HashSet;
use std::path::Path;

use temblor_text::{BString, ByteSlice, text};

use crate::inventory::Inventory;
use crate::path::{fold, is_attributes};
use crate::shelf::{Found, Shelf, Source};
use crate::{File, FileError, GamePath, Layout, Location, Pak, Terms};

/// The endings of the loose files that a pure server leaves to its clients, besides demos.
const LOOSE_WHEN_PURE: [&str; 4] = ["cfg", "menu", "game", "dat"];

/// What the older games' folders supply under a pure server, which cannot vouch for them.
const OLDER_WHEN_PURE: [&str; 5] = ["maps/", "env/", "gfx/env/", "progs/", "sound/"];

/// The search path.
pub struct Files {
    layout: Layout,
    /// What a tool has been pointed at. It wins over all else.
    front: Vec<Shelf>,
    game: Shelf,
    /// One for each folder of Quake or Quake II, beneath the game. They supply no scripts and no code.
    older: Vec<Shelf>,
    built_in: Shelf,
    /// What a server has decided about it.
    terms: Option<Terms>,
    damaged: Vec<FileError>,
    inventory: Inventory,
}

impl Files {
    /// The folders that this was made from.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Why archives were left out.
    pub fn damaged(&self) -> &[FileError] {
        &self.damaged
    }

    /// The same as one message, unless none was.
    pub fn damage_report(&self) -> Option<String> {
        let (first, others) = self.damaged.split_first()?;
        let name = |error: &FileError| match error {
            FileError::Archive { archive, .. } => Some(archive.file_name()?.display().to_string()),
            _ => None,
        };
        let others = Vec::from_iter(others.iter().filter_map(name)).join(", ");
        Some(if others.is_empty() { first.to_string() } else { format!("{first}. The same goes for {others}") })
    }

    /// Whether an archive has come, gone or been replaced since this was opened.
    pub fn is_out_of_date(&self) -> bool {
        self.inventory != Inventory::of(&self.layout)
    }

    /// The folders and archives that are searched, best first.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.front
            .iter()
            .chain([&self.game])
            .chain(&self.older)
            .chain([&self.built_in])
            .flat_map(|shelf| &shelf.sources)
            .map(Source::path)
    }

    /// The folders among them that are the mod's.
    pub fn mod_folders(&self) -> impl Iterator<Item = &Path> {
        self.game.sources.iter().filter_map(|source| {
            if let Source::Folder { path, in_mod: true } = source { Some(path.as_path()) } else { None }
        })
    }

    /// The game's archives among them.
    pub fn paks(&self) -> impl Iterator<Item = &Pak> {
        self.game.sources.iter().filter_map(Source::pak)
    }

    /// The best archive that holds a file, whether or not a loose one wins over it.
    pub fn pak_with(&self, path: &GamePath) -> Option<&Pak> {
        self.game.pak_with(path)
    }

    /// Whether a pure server has chosen the archives.
    pub fn is_pure(&self) -> bool {
        self.terms.as_ref().is_some_and(|terms| !terms.pure.is_empty())
    }

    /// Whether a file came with a download for the base game, and so must yield to the game's own.
    pub fn is_stranger(&self, location: &Location) -> bool {
        !self.is_pure() && location.on_disk.parent() == Some(&self.layout.download_folder(None))
    }

    /// Whether a file is in a folder of Quake or Quake II.
    pub fn is_older(&self, location: &Location) -> bool {
        self.older.iter().any(|shelf| shelf.holds(location))
    }

    /// Where a file lies, without reading it.
    pub fn locate(&self, path: &GamePath) -> Option<Location> {
        self.find(path).map(|found| found.location)
    }

    /// A file's content. A missing file is [`FileError::NotFound`].
    pub fn read(&self, path: &GamePath) -> Result<File, FileError> {
        read(self.find(path).ok_or_else(|| FileError::NotFound(path.clone()))?)
    }

    /// Reads a file that another one needs, such as a map's palette. That one's own game folder is tried first.
    pub fn read_beside(&self, user: &Location, path: &GamePath) -> Result<File, FileError> {
        let (own, others): (Vec<_>, Vec<_>) = self.older.iter().partition(|shelf| shelf.holds(user));
        let find = |shelf| Shelf::find(shelf, path, |_| true);
        let found = self.front.iter().chain(own).find_map(find).or_else(|| self.find(path));
        read(found.or_else(|| others.into_iter().find_map(find)).ok_or_else(|| FileError::NotFound(path.clone()))?)
    }

    /// The same as a function of a name, which is how parsers take it. What cannot be read is reported and left out.
    pub fn neighbours_of<'a>(&'a self, user: &'a Location) -> impl Fn(&[u8]) -> Option<Vec<u8>> + 'a {
        move |name| match self.read_beside(user, &GamePath::parse(name).ok()?) {
            Err(FileError::NotFound(_)) => None,
            read => read.map(|file| file.bytes).map_err(|error| log::warn!("{error}")).ok(),
        }
    }

    /// Reads the first of [`GamePath::candidates`] that exists. Its location tells which format it is in.
    pub fn read_any(&self, path: &GamePath, extensions: &[&str]) -> Result<File, FileError> {
        self.read(&self.locate_any(path, extensions).ok_or_else(|| FileError::NotFound(path.clone()))?.path)
    }

    /// Where that one lies. A built-in file yields to another in any format.
    pub fn locate_any(&self, path: &GamePath, extensions: &[&str]) -> Option<Location> {
        let mut found = path.candidates(extensions).into_iter().filter_map(|candidate| self.locate(&candidate));
        let first = found.next()?;
        Some(first.is_built_in().then(|| found.find(|other| !other.is_built_in())).flatten().unwrap_or(first))
    }

    /// The names under `dir` that end in `suffix`, relative to it, in search order and each once.
    ///
    /// Archives give lower-case names and reach one folder deeper. The suffix `/` lists folders; those of an archive
    /// keep their slash.
    pub fn list(&self, dir: impl AsRef<[u8]>, suffix: impl AsRef<[u8]>) -> Vec<BString> {
        let (dir, suffix) = (fold(dir.as_ref()), fold(suffix.as_ref()));
        let prefix = match GamePath::parse(dir.trim_end_with(|character| character == '/')) {
            Ok(dir) => text!(dir.folded(), "/"),
            Err(_) if dir.iter().all(|&byte| byte == b'/') => BString::default(),
            Err(_) => return Vec::new(),
        };
        let list = |shelf| Shelf::list(shelf, &prefix, &suffix, |_| true);
        let mut names: Vec<BString> = self.front.iter().flat_map(list).collect();
        names.extend(self.game.list(&prefix, &suffix, |name| self.may_be_loose(name)));
        names.extend(self.older.iter().flat_map(list).filter(|name| self.may_be_older(&fold(&text!(prefix, name)))));
        names.extend(list(&self.built_in));
        let mut seen = HashSet::new();
        names.retain(|name| !is_attributes(name) && seen.insert(fold(name)));
        names
    }

    fn find(&self, path: &GamePath) -> Option<Found<'_>> {
        let find = |shelf| Shelf::find(shelf, path, |_| true);
        let found = self.front.iter().find_map(find).or_else(|| self.game.find(path, |name| self.may_be_loose(name)));
        found.or_else(|| {
            self.older.iter().filter(|_| self.may_be_older(path.folded())).chain([&self.built_in]).find_map(find)
        })
    }

    fn may_be_older(&self, folded: &[u8]) -> bool {
        let is_active = folded.ends_with(b".cfg") || folded.starts_with(b"vm/") || folded.starts_with(b"scripts/");
        !is_active && (!self.is_pure() || OLDER_WHEN_PURE.iter().any(|start| folded.starts_with_str(start)))
    }

    fn may_be_loose(&self, folded: &[u8]) -> bool {
        let extension = folded.rsplit_str(".").next().unwrap_or_default();
        !self.is_pure()
            || extension.starts_with(b"dm_")
            || LOOSE_WHEN_PURE.iter().any(|own| own.as_bytes() == extension)
    }
}

fn read(found: Found) -> Result<File, FileError> {
    match (found.read(), found.location) {
        (Ok(bytes), location) => Ok(File { bytes, location }),
        (Err(cause), location) => Err(FileError::Read { location, cause }),
    }
}
