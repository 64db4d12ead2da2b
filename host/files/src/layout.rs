//! Which folders make up the game.

use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, plain_text};

use crate::{BadPath, FileError, folder};

/// The folder of the base game, under each data folder and the home folder.
pub const BASE_GAME: &str = "baseoa";

/// The folder in the home folder that holds what servers have sent, in a folder for each game.
const DOWNLOADS: &str = "downloads";

/// The folders of Quake and Quake II, whose maps and models are played beside the game's own.
const OLDER_GAMES: [&str; 2] = ["id1", "baseq2"];

/// Quake III's folder, which stands in where a data folder has none of the base game's name.
pub(crate) const QUAKE_3: &str = "baseq3";

/// A pk3 in the program itself, or none. It lies beneath every other file, and any pure server allows it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BuiltIn(pub &'static [u8]);

impl std::fmt::Debug for BuiltIn {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} built-in bytes", self.0.len())
    }
}

/// The name of a mod's folder: one plain name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameDir(String);

impl GameDir {
    /// The mod that `fs_game` names, or `None` for the base game.
    pub fn parse(name: &[u8]) -> Result<Option<Self>, BadPath> {
        if name.is_empty() || name.eq_ignore_ascii_case(BASE_GAME.as_bytes()) {
            return Ok(None);
        }
        let plain = |name: &&str| {
            !name.starts_with('.') && !name.contains(['/', '\\', ':', '\0']) && !name.eq_ignore_ascii_case(DOWNLOADS)
        };
        let bad = || BadPath { path: name.into(), reason: "a mod's folder is one plain name" };
        name.to_str().ok().filter(plain).map(|name| Some(Self(name.to_owned()))).ok_or_else(bad)
    }

    /// The folder's name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// An installed mod.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mod {
    /// Its folder.
    pub folder: GameDir,
    /// The first line of its `description.txt`, or the folder's name.
    pub title: BString,
}

/// Where game files are read from and written to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// Game folders or their parents. A later one wins over an earlier one.
    pub data: Vec<PathBuf>,
    /// Those of them in which another engine has kept its downloads. A damaged archive there is only warned of.
    pub inherited: Vec<PathBuf>,
    /// The user's own folder, which wins over all data and takes every write.
    pub home: PathBuf,
    /// Where `.cfg` files are written instead, and first looked for, if the system keeps those apart.
    pub config: Option<PathBuf>,
    /// The mod whose files win over the base game's.
    pub game: Option<GameDir>,
    /// What fills the gaps.
    pub built_in: BuiltIn,
}

impl Layout {
    /// Whether a data folder has only Quake's or Quake II's files, and so no players or weapons.
    pub fn is_older_data(data: &Path) -> bool {
        let holds = |name: &str| folder::resolve(data, name.as_bytes()).is_some();
        !holds(BASE_GAME)
            && !holds(QUAKE_3)
            && (is_older_game(data) || OLDER_GAMES.into_iter().any(holds) && !holds_archives(data))
    }

    /// The mods that can be played, by name.
    pub fn mods(&self) -> Vec<Mod> {
        let downloads = self.home.join(DOWNLOADS);
        let roots = self.roots().chain([downloads.as_path()]);
        let folders = roots
            .flat_map(folder::entries)
            .filter(|(_, path)| holds_archives(path) && !is_older_game(path) || path.join("vm").is_dir());
        let describe = |(name, path): (BString, PathBuf)| {
            let description = std::fs::read(path.join("description.txt")).unwrap_or_default();
            let title = plain_text(&description).lines().next().map(|line| line.trim_ascii().into());
            Some(Mod { folder: GameDir::parse(&name).ok()??, title: title.unwrap_or(name) })
        };
        let mut mods: Vec<Mod> = folders.filter_map(describe).collect();
        mods.sort_by(|a, b| a.folder.0.cmp(&b.folder.0));
        mods.dedup_by(|a, b| a.folder == b.folder);
        mods
    }

    pub(crate) fn write_folder(&self) -> PathBuf {
        self.home.join(self.game.as_ref().map_or(BASE_GAME, GameDir::as_str))
    }

    pub(crate) fn config_folder(&self, game: Option<&GameDir>) -> Option<PathBuf> {
        Some(self.config.as_ref()?.join(game.map_or(BASE_GAME, GameDir::as_str)))
    }

    pub(crate) fn download_folder(&self, game: Option<&GameDir>) -> PathBuf {
        self.home.join(DOWNLOADS).join(game.map_or(BASE_GAME, GameDir::as_str))
    }

    /// Fails for a mod that has no folder anywhere.
    pub(crate) fn check_mod(&self) -> Result<(), FileError> {
        let is_there = |game: &&GameDir| {
            self.download_folder(Some(game)).is_dir()
                || self.roots().any(|root| folder::resolve(root, game.0.as_bytes()).is_some())
        };
        self.game.iter().find(|game| !is_there(game)).map_or(Ok(()), |game| Err(FileError::NoMod(game.0.clone())))
    }

    /// The mod's folders, best first. The one in the home folder need not exist yet.
    pub(crate) fn mod_folders(&self) -> Vec<PathBuf> {
        let Some(GameDir(name)) = &self.game else { return Vec::new() };
        let mut found: Vec<PathBuf> = self.roots().filter_map(|root| folder::resolve(root, name.as_bytes())).collect();
        found.insert(0, self.write_folder());
        found.dedup();
        found.splice(1..1, self.config_folder(self.game.as_ref()));
        found
    }

    /// The base game's folders, best first.
    pub(crate) fn base_folders(&self) -> Result<Vec<PathBuf>, FileError> {
        let game_folder = |data: &PathBuf| match data.read_dir() {
            Ok(_) => Ok([BASE_GAME, QUAKE_3]
                .iter()
                .find_map(|name| folder::resolve(data, name.as_bytes()))
                .unwrap_or(data.clone())),
            Err(cause) => Err(FileError::DataFolder { folder: data.clone(), cause }),
        };
        let own = self.data.iter().rev().filter(|data| !Self::is_older_data(data));
        self.config_folder(None)
            .into_iter()
            .chain([self.home.join(BASE_GAME)])
            .map(Ok)
            .chain(own.map(game_folder))
            .collect()
    }

    /// The folders of Quake and Quake II, best first.
    pub(crate) fn older_folders(&self) -> Vec<PathBuf> {
        let within = |root: &Path| OLDER_GAMES.map(|name| folder::resolve(root, name.as_bytes())).into_iter().flatten();
        let named = self.data.iter().rev().filter(|data| is_older_game(data));
        // A Quake mod's folder needs the game's, which lies beside it.
        let beside = named.clone().filter(|data| !has_older_name(data)).filter_map(|data| data.parent());
        let mut seen = std::collections::HashSet::new();
        named
            .cloned()
            .chain(self.roots().chain(beside).flat_map(within))
            .filter(|folder| seen.insert(folder.clone()))
            .collect()
    }

    /// The folders that hold game folders, best first.
    fn roots(&self) -> impl Iterator<Item = &Path> {
        let names = [Some(BASE_GAME), self.game.as_ref().map(GameDir::as_str)];
        let data = self.data.iter().rev().map(move |data| {
            let is_game = |name: &&str| data.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
            let holds_game = |name: &&str| data.join(name).is_dir();
            let game_folder = names.iter().flatten().any(is_game) && !names.iter().flatten().any(holds_game);
            data.parent().filter(|_| game_folder).unwrap_or(data)
        });
        [self.home.as_path()].into_iter().chain(data)
    }
}

fn has_older_name(folder: &Path) -> bool {
    folder.is_dir()
        && folder.file_name().is_some_and(|name| OLDER_GAMES.iter().any(|game| name.eq_ignore_ascii_case(game)))
}

fn is_older_game(folder: &Path) -> bool {
    let mut signs = ["pak0.pak", "gfx/palette.lmp", "pics/colormap.pcx", "progs.dat"].into_iter();
    let is_base = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(BASE_GAME));
    has_older_name(folder)
        || !is_base && !holds_archives(folder) && signs.any(|sign| folder::resolve(folder, sign.as_bytes()).is_some())
}

/// The folders of games in a folder, or else that folder itself.
pub fn game_folders(parent: &Path) -> Vec<PathBuf> {
    let found: Vec<_> = [BASE_GAME, QUAKE_3]
        .iter()
        .chain(&OLDER_GAMES)
        .filter_map(|name| folder::resolve(parent, name.as_bytes()))
        .collect();
    if found.is_empty() { vec![parent.to_owned()] } else { found }
}

pub(crate) fn holds_archives(folder: &Path) -> bool {
    let is_archive = |name: Vec<u8>| name.ends_with(b".pk3") || name.ends_with(b".pk3dir");
    folder::entries(folder).iter().any(|(name, _)| is_archive(name.to_ascii_lowercase()))
}
