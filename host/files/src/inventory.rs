//! Which archives lay in the game's folders at one moment.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::{Layout, folder};

const ENDINGS: [&str; 3] = [".pk3", ".pk3dir", ".pak"];

/// Two are equal unless an archive has come, gone or been replaced in between.
#[derive(PartialEq, Eq)]
pub(crate) struct Inventory(Vec<(PathBuf, Option<Stamp>)>);

#[derive(PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Inventory {
    pub(crate) fn of(layout: &Layout) -> Self {
        let downloads = vec![layout.download_folder(None), layout.download_folder(layout.game.as_ref())];
        let folders =
            [layout.mod_folders(), layout.base_folders().unwrap_or_default(), layout.older_folders(), downloads]
                .concat();
        let is_archive = |name: Vec<u8>| ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes()));
        let entries = folders.iter().flat_map(|game| folder::entries(game));
        let stamped = entries.filter(|(name, _)| is_archive(name.to_ascii_lowercase())).map(|(_, path)| {
            let stamp = path.metadata().ok().map(|data| Stamp { length: data.len(), modified: data.modified().ok() });
            (path, stamp)
        });
        Self(stamped.collect())
    }
}
