//! Where games are usually installed.

use std::path::PathBuf;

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
        let name = if self == Self::OpenArena { BASE_GAME } else { QUAKE_3 };
        self.places()
            .into_iter()
            .find(|root| folder::resolve(root, name.as_bytes()).is_some_and(|game| holds_archives(&game)))
    }
}
