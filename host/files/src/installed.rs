//! Where games are usually installed.

use std::path::{Path, PathBuf};

use crate::folder;
use crate::layout::{BASE_GAME, QUAKE_3, holds_archives};

const OPENARENA: [&str; 8] = [
    "/usr/lib/openarena",
    "/usr/share/games/openarena",
    "/usr/share/openarena",
    "/usr/local/share/games/openarena",
    "/opt/openarena",
    "/Applications/OpenArena",
    "~/.openarena",
    "~/Library/Application Support/OpenArena",
];
/// Steam's and GOG's, and Debian's for data that its packager has made.
const QUAKE_3_ARENA: [&str; 8] = [
    "~/.local/share/Steam/steamapps/common/Quake 3 Arena",
    "~/.steam/steam/steamapps/common/Quake 3 Arena",
    "~/.var/app/com.valvesoftware.Steam/data/Steam/steamapps/common/Quake 3 Arena",
    "~/GOG Games/Quake III Gold",
    "/usr/share/games/quake3-data",
    "~/.q3a",
    "C:/Program Files (x86)/Steam/steamapps/common/Quake 3 Arena",
    "C:/GOG Games/Quake III",
];

/// A game whose data can be played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Installed {
    /// The game that the stock modules follow.
    OpenArena,
    /// Its maps and models work under the stock game.
    Quake3,
}

impl Installed {
    /// The folders that are tried on this system, in order.
    pub fn places(self) -> Vec<PathBuf> {
        let place = |place: &str| match place.strip_prefix("~/") {
            Some(below) => Some(dirs::home_dir()?.join(below)),
            None => Some(PathBuf::from(place)).filter(|path| path.is_absolute()),
        };
        if self == Self::OpenArena { OPENARENA } else { QUAKE_3_ARENA }.into_iter().filter_map(place).collect()
    }

    /// The first of them that holds the game.
    pub fn find(self) -> Option<PathBuf> {
        self.places().into_iter().find(|root| self.game_folder(root).is_some_and(|game| holds_archives(&game)))
    }

    /// Where its own engine has kept the user's configs, demos, maps and mods, on Linux, Windows or macOS.
    pub fn homes(self) -> Vec<PathBuf> {
        let (hidden, plain) = if self == Self::OpenArena { (".openarena", "OpenArena") } else { (".q3a", "Quake3") };
        let homes = [dirs::home_dir().map(|home| home.join(hidden)), dirs::data_dir().map(|data| data.join(plain))];
        homes.into_iter().flatten().filter(|home| self.game_folder(home).is_some()).collect()
    }

    fn game_folder(self, root: &Path) -> Option<PathBuf> {
        folder::resolve(root, if self == Self::OpenArena { BASE_GAME } else { QUAKE_3 }.as_bytes())
    }
}
