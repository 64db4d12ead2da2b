//! What a search finds.

use std::path::{Path, PathBuf};

use crate::GamePath;
use crate::archive::BUILT_IN;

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
