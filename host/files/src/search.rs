//! Finding, reading and listing.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, text};

use crate::archive::Archive;
use crate::path::fold;
use crate::{FileError, GamePath, Layout, folder};

/// The largest file that is read into memory. It stops a zip bomb; the largest real map has 11 MB.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Scripts that run at start-up, which an archive may therefore not supply.
const LOOSE_ONLY: [&str; 3] = ["autoexec.cfg", "q3config.cfg", "temblor.cfg"];

/// The search path.
pub struct Files {
    layout: Layout,
    /// Best first; an index into this is a rank.
    sources: Vec<Source>,
    /// Sources of a lower rank than this belong to the mod.
    first_base_rank: usize,
    folder_ranks: Vec<usize>,
    /// Each packed name's best rank and its entry there, so that a look-up does not grow with the number of archives.
    packed: HashMap<BString, (usize, usize)>,
    damaged: Vec<FileError>,
}

enum Source {
    Folder(PathBuf),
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
        let (base, game) = (layout.base_folders()?, layout.mod_folders()?);
        let mut files = Self {
            layout,
            sources: Vec::new(),
            first_base_rank: 0,
            folder_ranks: Vec::new(),
            packed: HashMap::new(),
            damaged: Vec::new(),
        };
        game.iter().for_each(|folder| files.add_game_folder(folder));
        files.first_base_rank = files.sources.len();
        base.iter().filter(|folder| !game.contains(folder)).for_each(|folder| files.add_game_folder(folder));

        if files.packed.is_empty() && files.list("maps", "").is_empty() {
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
            Source::Folder(path) | Source::Archive(Archive { path, .. }) => path.as_path(),
        })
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
                    let inside = archive.names.iter().filter(|name| name.ends_with(&suffix));
                    let inside = inside.filter_map(|name| name.strip_prefix(prefix.as_slice()));
                    names.extend(inside.filter(|name| name.find_iter("/").count() <= 1).map(BString::from));
                }
                Source::Folder(root) => {
                    let wanted = |(name, path): &(BString, PathBuf)| {
                        if suffix == "/" { path.is_dir() } else { fold(name).ends_with(&suffix) && path.is_file() }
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
            let (found, on_disk, size) = match self.sources.get(rank)? {
                Source::Archive(archive) => (Found::Packed(archive, entry), archive.path.clone(), archive.size(entry)),
                Source::Folder(root) => {
                    let file = folder::resolve(root, path.as_bstr())?;
                    let size = file.metadata().ok().filter(|data| data.is_file())?.len();
                    (Found::Loose(file.clone()), file, size)
                }
            };
            let (packed, in_mod) = (rank == packed_rank, rank < self.first_base_rank);
            Some((found, Location { path: path.clone(), on_disk, packed, in_mod, size }))
        })
    }

    fn add_game_folder(&mut self, game_folder: &Path) {
        self.add_folder(game_folder.to_owned());
        let mut entries = folder::entries(game_folder);
        // Upper case, because that decides whether `_` sorts before or after the letters.
        entries.iter_mut().for_each(|(name, _)| name.make_ascii_uppercase());
        entries.sort();
        for (name, path) in entries.into_iter().rev() {
            // macOS leaves `._name` files of attributes beside the real ones.
            if name.ends_with(b".PK3") && !name.starts_with(b"._") {
                self.add_archive(path);
            } else if name.ends_with(b".PK3DIR") {
                self.add_folder(path);
            }
        }
    }

    fn add_folder(&mut self, path: PathBuf) {
        self.folder_ranks.push(self.sources.len());
        self.sources.push(Source::Folder(path));
    }

    fn add_archive(&mut self, path: PathBuf) {
        match Archive::open(path) {
            Ok(archive) => {
                // Backwards, because the later of two equal names in one archive wins.
                for (entry, name) in archive.names.iter().enumerate().rev() {
                    self.packed.entry(name.clone()).or_insert((self.sources.len(), entry));
                }
                self.sources.push(Source::Archive(archive));
            }
            Err(error) => self.damaged.push(error),
        }
    }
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
