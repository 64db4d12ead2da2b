//! The maps that can be played.

use temblor_module::text::{BString, ByteSlice, Info, color, text};
use temblor_rules::wire::GameType;

/// A map.
#[derive(Clone, Debug)]
pub struct Arena {
    /// What the `map` command takes.
    pub name: BString,
    /// What its author calls it.
    pub title: BString,
    /// The bots that its author suggests.
    pub bots: Vec<BString>,
    /// The words of its `type`, in lower case.
    modes: Vec<BString>,
}

impl Arena {
    /// Whether its author lists it for a mode. One that lists none is for those that need only spawn points.
    pub fn suits(&self, mode: GameType) -> bool {
        let lists = |word: &str| self.modes.iter().any(|listed| listed == word);
        match mode {
            GameType::FreeForAll | GameType::Tournament | GameType::TeamDeathmatch if self.modes.is_empty() => true,
            GameType::FreeForAll => lists("ffa") || lists("single"),
            GameType::Tournament => lists("tourney"),
            GameType::Overload => lists("overload"),
            GameType::FlagElimination => lists("ctfelimination"),
            _ => lists(mode.keyword()),
        }
    }

    /// The path of its picture.
    pub fn picture(&self) -> BString {
        text!("levelshots/", self.name)
    }
}

/// Quake keeps the models of its boxes of health and ammunition among its maps.
fn is_pickup(file: &BString) -> bool {
    let boxes = ["b_batt", "b_bh", "b_exbox", "b_explob", "b_nail", "b_rock", "b_shell"];
    boxes.iter().any(|start| file.to_ascii_lowercase().starts_with_str(start))
}

pub(super) fn list(files: &[BString], records: &[Info]) -> Vec<Arena> {
    let arena = |file: &BString| {
        let name = BString::from(&file[..file.len().saturating_sub(".bsp".len())]);
        let record = records.iter().find(|record| record.get("map").eq_ignore_ascii_case(&name));
        let value = |key: &str| record.map(|record| record.get(key)).unwrap_or_default();
        let words =
            |key| value(key).fields_with(|letter| letter <= ' ').map(|word| word.to_ascii_lowercase().into()).collect();
        let title = color::strip(value("longname").trim_ascii());
        Arena {
            title: if title.is_empty() { name.clone() } else { title },
            bots: words("bots"),
            modes: words("type"),
            name,
        }
    };
    let mut arenas: Vec<Arena> = files.iter().filter(|file| !is_pickup(file)).map(arena).collect();
    arenas.sort_by_cached_key(|arena| (arena.title.to_ascii_lowercase(), arena.name.clone()));
    arenas
}

#[cfg(test)]
mod tests {
    use temblor_module::text::info_blocks;

    use super::*;

    #[test]
    fn a_map_file_is_offered_for_the_modes_that_it_lists() {
        let records = info_blocks(
            b"{\nmap A\nlongname ^1Bases\ntype \"ctf ctfelimination\"\n}\n{\nmap gone\n}\n{\nmap c\ntype \"tourney  FFA\"\n}",
        );
        let arenas = list(&["c.bsp".into(), "a.bsp".into(), "B.BSP".into(), "b_bh25.bsp".into()], &records);
        let titles = |mode| Vec::from_iter(arenas.iter().filter(|arena| arena.suits(mode)).map(|arena| &arena.title));
        assert_eq!(titles(GameType::FreeForAll), ["B", "c"]);
        assert_eq!(titles(GameType::Tournament), ["B", "c"]);
        assert_eq!(titles(GameType::CaptureTheFlag), ["Bases"]);
        assert!(titles(GameType::Elimination).is_empty());
    }
}
