//! Finding, reading and listing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, text};

use crate::archive::{Archive, BUILT_IN};
use crate::layout::QUAKE_3;
use crate::path::fold;
use crate::shelf::{Found, Shelf, Source, best_first};
use crate::{BASE_GAME, FileError, GameDir, GamePath, Layout, Pak, Terms};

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

impl Location {
    /// Whether it is in the program itself.
    pub fn is_built_in(&self) -> bool {
        self.on_disk == Path::new(BUILT_IN)
    }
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
        let (mut sources, mut damaged) = (Vec::new(), Vec::new());
        if let Some(name) = &layout.game {
            sources.extend(
                game.iter().flat_map(|folder| Source::of_folder(folder, name.as_str(), true, &[".PK3"], &mut damaged)),
            );
            sources.extend(downloads(&layout, Some(name), terms.as_ref()));
        }
        let base = base.iter().filter(|folder| !game.contains(folder));
        // Quake III's paks keep their folder's name, by which a server knows not to give them away.
        let name = |folder: &Path| {
            if folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(QUAKE_3)) { QUAKE_3 } else { BASE_GAME }
        };
        sources.extend(base.flat_map(|folder| Source::of_folder(folder, name(folder), false, &[".PK3"], &mut damaged)));
        sources.extend(downloads(&layout, None, terms.as_ref()));
        if let Some(Terms { pure, .. }) = terms.as_ref().filter(|terms| !terms.pure.is_empty()) {
            let place = |source: &Source| {
                source.pak().map_or(Some(0), |pak| Some(1 + pure.iter().position(|&listed| listed == pak.checksum)?))
            };
            sources.retain(|source| place(source).is_some());
            sources.sort_by_key(place);
        }
        let older = layout.older_folders().iter().map(|folder| mixed_shelf(folder, &mut damaged)).collect();
        let mut files = Self {
            layout,
            front: Vec::new(),
            game: Shelf::new(sources),
            older,
            built_in: Shelf::default(),
            terms,
            damaged,
        };
        let may_be_bare = files.is_pure() || files.layout.data.is_empty() && !files.layout.built_in.0.is_empty();
        if !may_be_bare && !files.game.has_archives() && files.list("maps", "").is_empty() {
            let searched = files.layout.data;
            return Err(files.damaged.into_iter().next().unwrap_or(FileError::NoData { searched }));
        }
        files.built_in =
            Shelf::new(Archive::built_in(files.layout.built_in.0).map(Source::Archive).into_iter().collect());
        Ok(files)
    }

    /// Lays an archive or a game's folder over all else, and gives the names of its files.
    pub fn lay_over(&mut self, place: &Path) -> Result<Vec<GamePath>, FileError> {
        let mut damaged = Vec::new();
        self.front = match place.parent().filter(|_| place.is_file()) {
            Some(folder) => {
                let archive = Source::Archive(Archive::open(place.to_owned(), b"", false)?);
                // A palette or a texture is often in the archive next to it.
                vec![Shelf::new(vec![archive]), mixed_shelf(folder, &mut Vec::new())]
            }
            // So is one beside a folder of maps.
            None => [place, home_of(&place.join("*")).as_path()].map(|folder| mixed_shelf(folder, &mut damaged)).into(),
        };
        damaged.into_iter().next().map_or_else(|| Ok(self.front[0].everything()), Err)
    }

    /// Lays the game folder that a loose file seems to be in over all else, and gives the file's name there.
    pub fn lay_over_home_of(&mut self, file: &Path) -> Result<GamePath, FileError> {
        let (root, file) = (home_of(file), std::path::absolute(file).unwrap_or(file.to_owned()));
        self.front = vec![mixed_shelf(&root, &mut Vec::new())];
        Ok(GamePath::parse(file.strip_prefix(root).unwrap_or(&file).as_os_str().as_encoded_bytes())?)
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
        names.retain(|name| seen.insert(fold(name)));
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

/// The folder that holds the `maps`, `models` or the like that a file is in; else its own.
fn home_of(file: &Path) -> PathBuf {
    const TOPS: [&str; 11] =
        ["maps", "models", "progs", "players", "sprites", "scripts", "textures", "env", "gfx", "pics", "sound"];
    let file = std::path::absolute(file).unwrap_or(file.to_owned());
    let is_top =
        |folder: &&Path| folder.file_name().is_some_and(|name| TOPS.iter().any(|top| name.eq_ignore_ascii_case(top)));
    // Tops nest, as in `models/players`, so the outermost counts. A map lies in the nearest `maps`.
    let mut tops = file.ancestors().skip(1).take(5).filter(is_top);
    let maps = tops.clone().find(|top| top.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps")));
    let is_map = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("map") || end.eq_ignore_ascii_case("bsp"));
    let top = maps.filter(|_| is_map).or_else(|| tops.by_ref().last()).unwrap_or(&file);
    top.parent().unwrap_or(top).to_owned()
}

/// A folder with its archives of both kinds.
fn mixed_shelf(folder: &Path, damaged: &mut Vec<FileError>) -> Shelf {
    Shelf::new(Source::of_folder(folder, "", false, &[".PK3", ".PAK"], damaged))
}

/// Nobody chose these, so they supply no config, and no module but to the server that asks for it or to their mod.
fn downloads(layout: &Layout, game: Option<&GameDir>, terms: Option<&Terms>) -> impl Iterator<Item = Source> {
    let open = |(_, path)| Archive::open(path, game.map_or(BASE_GAME, GameDir::as_str).as_bytes(), game.is_some());
    let opened =
        best_first(&layout.download_folder(game)).into_iter().filter(|(name, _)| name.ends_with(b".PK3")).map(open);
    let mut archives: Vec<Archive> =
        opened.filter_map(|opened| opened.map_err(|error| log::warn!("{error}")).ok()).collect();
    let is_named = |archive: &Archive| terms.map(|terms| terms.names(archive.pak.checksum));
    archives.sort_by_key(|archive| is_named(archive) != Some(true));
    for archive in &mut archives {
        let has_modules = is_named(archive).unwrap_or(game.is_some());
        let is_hidden = |name: &&mut BString| name.ends_with(b".cfg") || !has_modules && name.starts_with(b"vm/");
        archive.names.iter_mut().filter(is_hidden).for_each(|name| name.clear());
    }
    archives.into_iter().map(Source::Archive)
}
