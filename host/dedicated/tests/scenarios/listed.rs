//! The modes that OpenArena's maps are made for.

use std::collections::{BTreeMap, BTreeSet};

use temblor_rules::wire::GameType;
use temblor_text::{info_blocks, plain_text};

/// What an arena file calls each mode.
const MODES: [(&str, GameType); 5] = [
    ("ffa", GameType::FreeForAll),
    ("tourney", GameType::Tournament),
    ("team", GameType::TeamDeathmatch),
    ("ctf", GameType::CaptureTheFlag),
    ("elimination", GameType::Elimination),
];

/// The stock modes that the arena files list for each map.
pub(crate) fn listed_modes() -> BTreeMap<String, BTreeSet<GameType>> {
    let names = temblor_fixtures::files().list("scripts", ".arena").into_iter().map(|name| name.to_string());
    let files = names.chain(["arenas.txt".into()]).map(|name| temblor_fixtures::read(&format!("scripts/{name}")));
    let mut listed = BTreeMap::<_, BTreeSet<_>>::new();
    for record in files.flat_map(|file| info_blocks(&plain_text(&file))) {
        let words = record.get("type").to_string();
        let modes = MODES.into_iter().filter(|(word, _)| words.split_whitespace().any(|listed| listed == *word));
        listed.entry(record.get("map").to_string().to_lowercase()).or_default().extend(modes.map(|(_, mode)| mode));
    }
    listed
}
