//! Folders and archives that are searched as one.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, text};

use crate::archive::{Archive, read_bounded};
use crate::path::{fold, is_attributes};
use crate::{FileError, GamePath, Location, Pak, folder};

/// Scripts that run at start-up, which an archive may therefore not supply.
pub const LOOSE_ONLY: [&str; 3] = ["autoexec.cfg", "q3config.cfg", "temblor.cfg"];

#[derive(Default)]
pub(crate) struct Shelf {
    /// Best first; an index into this is a rank.
    pub(crate) sources: Vec<Source>,
    folder_ranks: Vec<usize>,
    /// Each packed name's best rank and its entry there, so that a look-up does not grow with the number of archives.
    packed: HashMap<BString, (usize, usize)>,
    spellings: folder::Spellings,
}

pub(crate) enum Source {
    Folder { path: PathBuf, in_mod: bool },
    Archive(Archive),
}

pub(crate) struct Found<'a> {
    pub(crate) location: Location,
    entry: Option<(&'a Archive, usize)>,
}

impl Source {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Folder { path, .. } | Self::Archive(Archive { pak: Pak { path, .. }, .. })) = self;
        path
    }

    pub(crate) fn pak(&self) -> Option<&Pak> {
        if let Self::Archive(archive) = self { Some(&archive.pak) } else { None }
    }

    /// A game's folder, and then its archives whose names have one of these upper-case endings, best first.
    pub(crate) fn of_folder(
        folder: &Path,
        game: &str,
        in_mod: bool,
        endings: &[&str],
        damaged: &mut Vec<FileError>,
    ) -> Vec<Self> {
        let mut sources = vec![Self::Folder { path: folder.to_owned(), in_mod }];
        for (name, path) in best_first(folder) {
            if endings.iter().any(|ending| name.ends_with_str(ending)) {
                sources.extend(
                    Archive::open(path, game.as_bytes(), in_mod)
                        .map_err(|error| damaged.push(error))
                        .map(Self::Archive),
                );
            } else if name.ends_with(b".PK3DIR") {
                sources.push(Self::Folder { path, in_mod });
            }
        }
        sources
    }
}

impl Found<'_> {
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        match self.entry {
            Some((archive, entry)) => archive.read(entry),
            None => read_bounded(std::fs::File::open(&self.location.on_disk)?, self.location.size),
        }
    }
}

impl Shelf {
    pub(crate) fn new(sources: Vec<Source>) -> Self {
        let mut shelf = Self { sources, ..Self::default() };
        for (rank, source) in shelf.sources.iter().enumerate() {
            let Source::Archive(archive) = source else {
                shelf.folder_ranks.push(rank);
                continue;
            };
            // Backwards, because the later of two equal names in one archive wins.
            for (entry, name) in archive.names.iter().enumerate().rev() {
                shelf.packed.entry(name.clone()).or_insert((rank, entry));
            }
        }
        shelf
    }

    /// One folder, with its archives of both kinds.
    pub(crate) fn of_folder(folder: &Path, damaged: &mut Vec<FileError>) -> Self {
        Self::new(Source::of_folder(folder, "", false, &[".PK3", ".PAK"], damaged))
    }

    pub(crate) fn has_archives(&self) -> bool {
        !self.packed.is_empty()
    }

    pub(crate) fn holds(&self, location: &Location) -> bool {
        self.sources.iter().any(|source| location.on_disk.starts_with(source.path()))
    }

    pub(crate) fn pak_with(&self, path: &GamePath) -> Option<&Pak> {
        self.sources[self.packed.get(path.folded())?.0].pak()
    }

    pub(crate) fn find(&self, path: &GamePath, may_be_loose: impl Fn(&[u8]) -> bool) -> Option<Found<'_>> {
        let packed = self.packed.get(path.folded()).filter(|_| !LOOSE_ONLY.iter().any(|name| name == path.folded()));
        let (packed_rank, entry) = packed.copied().unwrap_or((usize::MAX, 0));
        let mut ranks = self.folder_ranks.iter().copied().take_while(|&rank| rank < packed_rank).chain([packed_rank]);
        ranks.find_map(|rank| {
            let (entry, on_disk, size, in_mod) = match self.sources.get(rank)? {
                Source::Archive(archive @ Archive { pak, .. }) => {
                    (Some((archive, entry)), pak.path.clone(), archive.size(entry), pak.in_mod)
                }
                Source::Folder { .. } if !may_be_loose(path.folded()) => return None,
                Source::Folder { path: root, in_mod } => {
                    let file = self.spellings.resolve(root, path.as_bstr())?;
                    let size = file.metadata().ok().filter(|data| data.is_file())?.len();
                    (None, file, size, *in_mod)
                }
            };
            Some(Found {
                entry,
                location: Location { path: path.clone(), on_disk, packed: entry.is_some(), in_mod, size },
            })
        })
    }

    /// What follows `prefix` in the names that end in `suffix`, perhaps more than once. Both are folded.
    pub(crate) fn list(&self, prefix: &[u8], suffix: &[u8], may_be_loose: impl Fn(&[u8]) -> bool) -> Vec<BString> {
        let mut names = Vec::new();
        for source in &self.sources {
            match source {
                Source::Archive(archive) => {
                    let inside = archive.names.iter().filter(|name| !name.is_empty() && name.ends_with(suffix));
                    let inside = inside.filter_map(|name| name.strip_prefix(prefix));
                    names.extend(inside.filter(|name| name.find_iter("/").count() <= 1).map(BString::from));
                }
                Source::Folder { path: root, .. } => {
                    let wanted = |(name, path): &(BString, PathBuf)| match fold(name) {
                        _ if suffix == b"/" => path.is_dir(),
                        name => name.ends_with(suffix) && may_be_loose(&name) && path.is_file(),
                    };
                    let entries =
                        self.spellings.resolve(root, prefix).map(|dir| folder::entries(&dir)).unwrap_or_default();
                    names.extend(entries.into_iter().filter(wanted).map(|(name, _)| name));
                }
            }
        }
        names
    }

    /// Every file at any depth, in name order.
    pub(crate) fn everything(&self) -> Vec<GamePath> {
        /// Also ends a cycle of links.
        const DEEPEST: usize = 12;
        let mut names: Vec<BString> = self.packed.keys().filter(|name| !name.ends_with(b"/")).cloned().collect();
        let roots = self.folder_ranks.iter().map(|&rank| (BString::default(), self.sources[rank].path().to_owned(), 0));
        let mut pending: Vec<_> = roots.collect();
        while let Some((prefix, dir, depth)) = pending.pop() {
            for (name, path) in folder::entries(&dir).into_iter().filter(|(name, _)| !name.starts_with(b".")) {
                match path.is_dir() {
                    true if depth < DEEPEST && !fold(&name).ends_with(b".pk3dir") => {
                        pending.push((text!(prefix, name, "/"), path, depth + 1))
                    }
                    true => {}
                    false => names.push(fold(&text!(prefix, name))),
                }
            }
        }
        names.sort();
        names.dedup();
        names.iter().filter_map(|name| GamePath::parse(name).ok()).collect()
    }
}

/// A folder's entries with their names in upper case, because that decides whether `_` sorts before or after the letters.
pub(crate) fn best_first(game_folder: &Path) -> Vec<(BString, PathBuf)> {
    let mut entries = folder::entries(game_folder);
    entries.retain(|(name, _)| !is_attributes(name));
    entries.iter_mut().for_each(|(name, _)| name.make_ascii_uppercase());
    // PAK files count upwards, so `pak10.pak` wins over `pak9.pak`, and any pk3 over them all.
    entries.sort_by_cached_key(|(name, _)| {
        std::cmp::Reverse((if name.ends_with(b".PAK") { name.len() } else { usize::MAX }, name.clone()))
    });
    entries
}
