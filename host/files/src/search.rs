//! Finding, reading and listing.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, text};

use crate::archive::Archive;
use crate::path::fold;
use crate::{BASE_GAME, FileError, GameDir, GamePath, Layout, Pak, Terms, folder};

/// The largest file that is read into memory. It stops a zip bomb; the largest real map has 11 MB.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Scripts that run at start-up, which an archive may therefore not supply.
pub const LOOSE_ONLY: [&str; 3] = ["autoexec.cfg", "q3config.cfg", "temblor.cfg"];

/// The endings of the loose files that a pure server leaves to its clients, besides demos.
const LOOSE_WHEN_PURE: [&str; 4] = ["cfg", "menu", "game", "dat"];

/// The search path.
pub struct Files {
    layout: Layout,
    /// Best first; an index into this is a rank.
    sources: Vec<Source>,
    /// What a server has decided about it.
    terms: Option<Terms>,
    folder_ranks: Vec<usize>,
    /// Each packed name's best rank and its entry there, so that a look-up does not grow with the number of archives.
    packed: HashMap<BString, (usize, usize)>,
    damaged: Vec<FileError>,
}

enum Source {
    Folder { path: PathBuf, in_mod: bool },
    Archive(Archive),
}

enum Found<'a> {
    Loose(PathBuf),
    Packed(&'a Archive, usize),
}

/// A file's content, and where it came from.
#[derive(Clone, Debug)]
pub struct File {
    /// The content.
    pub bytes: Vec<u8>,
    /// For messages about it.
    pub location: Location,
}

/// Where a file lies. Shown as `maps/dm1.bsp (in /games/baseoa/pak1.pk3)`, or as a loose file's own path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The name that was asked for.
    pub path: GamePath,
    /// The loose file, or the archive.
    pub on_disk: PathBuf,
    /// Whether it is in an archive.
    pub packed: bool,
    /// Whether it belongs to the mod instead of the base game.
    pub in_mod: bool,
    /// Its length in bytes.
    pub size: u64,
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let on_disk = self.on_disk.display();
        if self.packed { write!(formatter, "{} (in {on_disk})", self.path) } else { on_disk.fmt(formatter) }
    }
}

impl Files {
    /// Reads the directory of every archive. One that does not open is left out, and kept in [`Files::damaged`].
    pub fn open(layout: Layout) -> Result<Self, FileError> {
        layout.check_mod()?;
        Self::gather(layout, None)
    }

    /// The same on a server's terms. Its mod need not be installed, since many have nothing for clients.
    pub fn open_for(layout: Layout, terms: Terms) -> Result<Self, FileError> {
        Self::gather(layout, Some(terms))
    }

    fn gather(layout: Layout, terms: Option<Terms>) -> Result<Self, FileError> {
        let (base, game) = (layout.base_folders()?, layout.mod_folders());
        let (sources, folder_ranks, packed, damaged) = Default::default();
        let mut files = Self { layout, sources, terms, folder_ranks, packed, damaged };
        game.iter().for_each(|folder| files.add_game_folder(folder, true));
        if files.layout.game.is_some() {
            files.add_downloads(true);
        }
        base.iter().filter(|folder| !game.contains(folder)).for_each(|folder| files.add_game_folder(folder, false));
        files.add_downloads(false);
        files.index();
        if !files.is_pure() && files.packed.is_empty() && files.list("maps", "").is_empty() {
            let searched = files.layout.data;
            return Err(files.damaged.into_iter().next().unwrap_or(FileError::NoData { searched }));
        }
        Ok(files)
    }

    /// The folders that this was made from.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Why archives were left out.
    pub fn damaged(&self) -> &[FileError] {
        &self.damaged
    }

    /// The folders and archives that are searched, best first.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|source| match source {
            Source::Folder { path, .. } | Source::Archive(Archive { pak: Pak { path, .. }, .. }) => path.as_path(),
        })
    }

    /// The folders among them that are the mod's.
    pub fn mod_folders(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| {
            if let Source::Folder { path, in_mod: true } = source { Some(path.as_path()) } else { None }
        })
    }

    /// The archives among them.
    pub fn paks(&self) -> impl Iterator<Item = &Pak> {
        self.sources.iter().filter_map(|source| match source {
            Source::Archive(archive) => Some(&archive.pak),
            Source::Folder { .. } => None,
        })
    }

    /// The best archive that holds a file, whether or not a loose one wins over it.
    pub fn pak_with(&self, path: &GamePath) -> Option<&Pak> {
        let Source::Archive(archive) = &self.sources[self.packed.get(path.folded())?.0] else { return None };
        Some(&archive.pak)
    }

    /// Whether a pure server has chosen the archives.
    pub fn is_pure(&self) -> bool {
        self.terms.as_ref().is_some_and(|terms| !terms.pure.is_empty())
    }

    /// Whether a file came with a download for the base game, and so must yield to the game's own.
    pub fn is_stranger(&self, location: &Location) -> bool {
        !self.is_pure() && location.on_disk.parent() == Some(&self.layout.download_folder(None))
    }

    /// Where a file lies, without reading it.
    pub fn locate(&self, path: &GamePath) -> Option<Location> {
        self.find(path).map(|(_, location)| location)
    }

    /// A file's content. A missing file is [`FileError::NotFound`].
    pub fn read(&self, path: &GamePath) -> Result<File, FileError> {
        let (found, location) = self.find(path).ok_or_else(|| FileError::NotFound(path.clone()))?;
        let bytes = match found {
            Found::Loose(path) => std::fs::File::open(path).and_then(|file| read_bounded(file, location.size)),
            Found::Packed(archive, entry) => archive.read(entry),
        };
        match bytes {
            Ok(bytes) => Ok(File { bytes, location }),
            Err(cause) => Err(FileError::Read { location, cause }),
        }
    }

    /// Reads the first of [`GamePath::candidates`] that exists. Its location tells which format it is in.
    pub fn read_any(&self, path: &GamePath, extensions: &[&str]) -> Result<File, FileError> {
        let found = path.candidates(extensions).into_iter().find(|candidate| self.find(candidate).is_some());
        self.read(&found.ok_or_else(|| FileError::NotFound(path.clone()))?)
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
        let mut names: Vec<BString> = Vec::new();
        for source in &self.sources {
            match source {
                Source::Archive(archive) => {
                    let inside = archive.names.iter().filter(|name| !name.is_empty() && name.ends_with(&suffix));
                    let inside = inside.filter_map(|name| name.strip_prefix(prefix.as_slice()));
                    names.extend(inside.filter(|name| name.find_iter("/").count() <= 1).map(BString::from));
                }
                Source::Folder { path: root, .. } => {
                    let wanted = |(name, path): &(BString, PathBuf)| match fold(name) {
                        _ if suffix == "/" => path.is_dir(),
                        name => name.ends_with(&suffix) && self.may_be_loose(&name) && path.is_file(),
                    };
                    let entries = folder::resolve(root, &prefix).map(|dir| folder::entries(&dir)).unwrap_or_default();
                    names.extend(entries.into_iter().filter(wanted).map(|(name, _)| name));
                }
            }
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(fold(name)));
        names
    }

    fn find(&self, path: &GamePath) -> Option<(Found<'_>, Location)> {
        let packed = self.packed.get(path.folded()).filter(|_| !LOOSE_ONLY.iter().any(|name| name == path.folded()));
        let (packed_rank, entry) = packed.copied().unwrap_or((usize::MAX, 0));
        let mut ranks = self.folder_ranks.iter().copied().take_while(|&rank| rank < packed_rank).chain([packed_rank]);
        ranks.find_map(|rank| {
            let (found, on_disk, size, in_mod) = match self.sources.get(rank)? {
                Source::Archive(archive @ Archive { pak, .. }) => {
                    (Found::Packed(archive, entry), pak.path.clone(), archive.size(entry), pak.in_mod)
                }
                Source::Folder { .. } if !self.may_be_loose(path.folded()) => return None,
                Source::Folder { path: root, in_mod } => {
                    let file = folder::resolve(root, path.as_bstr())?;
                    let size = file.metadata().ok().filter(|data| data.is_file())?.len();
                    (Found::Loose(file.clone()), file, size, *in_mod)
                }
            };
            Some((found, Location { path: path.clone(), on_disk, packed: rank == packed_rank, in_mod, size }))
        })
    }

    fn may_be_loose(&self, folded: &[u8]) -> bool {
        let extension = folded.rsplit_str(".").next().unwrap_or_default();
        !self.is_pure()
            || extension.starts_with(b"dm_")
            || LOOSE_WHEN_PURE.iter().any(|own| own.as_bytes() == extension)
    }

    fn add_game_folder(&mut self, game_folder: &Path, in_mod: bool) {
        self.sources.push(Source::Folder { path: game_folder.to_owned(), in_mod });
        for (name, path) in best_first(game_folder) {
            if name.ends_with(b".PK3") {
                let opened = self.open_archive(path, in_mod).map_err(|error| self.damaged.push(error));
                self.sources.extend(opened.map(Source::Archive));
            } else if name.ends_with(b".PK3DIR") {
                self.sources.push(Source::Folder { path, in_mod });
            }
        }
    }

    /// Nobody chose these, so they supply no config, and no module but to the server that asks for it or to their mod.
    fn add_downloads(&mut self, in_mod: bool) {
        let folder = self.layout.download_folder(self.layout.game.as_ref().filter(|_| in_mod));
        let paths = best_first(&folder).into_iter().filter(|(name, _)| name.ends_with(b".PK3"));
        let opened = paths.map(|(_, path)| self.open_archive(path, in_mod).inspect_err(|error| log::warn!("{error}")));
        let mut archives: Vec<Archive> = opened.flatten().collect();
        let is_named = |archive: &Archive| self.terms.as_ref().map(|terms| terms.names(archive.pak.checksum));
        archives.sort_by_key(|archive| is_named(archive) != Some(true));
        for archive in &mut archives {
            let has_modules = is_named(archive).unwrap_or(in_mod);
            let is_hidden = |name: &&mut BString| name.ends_with(b".cfg") || !has_modules && name.starts_with(b"vm/");
            archive.names.iter_mut().filter(is_hidden).for_each(|name| name.clear());
        }
        self.sources.extend(archives.into_iter().map(Source::Archive));
    }

    fn open_archive(&self, path: PathBuf, in_mod: bool) -> Result<Archive, FileError> {
        let game = self.layout.game.as_ref().filter(|_| in_mod).map_or(BASE_GAME, GameDir::as_str);
        Archive::open(path, game.as_bytes(), in_mod)
    }

    /// Settles the ranks.
    fn index(&mut self) {
        if let Some(Terms { pure, .. }) = self.terms.as_ref().filter(|terms| !terms.pure.is_empty()) {
            let place = |source: &Source| match source {
                Source::Folder { .. } => Some(0),
                Source::Archive(archive) => Some(1 + pure.iter().position(|&listed| listed == archive.pak.checksum)?),
            };
            self.sources.retain(|source| place(source).is_some());
            self.sources.sort_by_key(place);
        }
        for (rank, source) in self.sources.iter().enumerate() {
            let Source::Archive(archive) = source else {
                self.folder_ranks.push(rank);
                continue;
            };
            // Backwards, because the later of two equal names in one archive wins.
            for (entry, name) in archive.names.iter().enumerate().rev() {
                self.packed.entry(name.clone()).or_insert((rank, entry));
            }
        }
    }
}

/// A folder's entries with their names in upper case, because that decides whether `_` sorts before or after the letters.
fn best_first(game_folder: &Path) -> Vec<(BString, PathBuf)> {
    let mut entries = folder::entries(game_folder);
    // macOS leaves `._name` files of attributes beside the real ones.
    entries.retain(|(name, _)| !name.starts_with(b"._"));
    entries.iter_mut().for_each(|(name, _)| name.make_ascii_uppercase());
    entries.sort_by(|a, b| b.cmp(a));
    entries
}

/// Reads content that claims to have `size` bytes, and trusts that claim no further than the limit.
pub(crate) fn read_bounded(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let length = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
