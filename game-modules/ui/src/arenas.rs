//! The maps that can be played.

use std::cell::OnceCell;

use temblor_module::abi::ShaderId;
use temblor_module::text::{BString, Info, color, info_blocks, plain_text, text};
use temblor_module::ui::Host;

pub(crate) struct Arena {
    /// What the `map` command takes.
    pub name: BString,
    pub title: BString,
    /// Its author lists it for team games only.
    pub is_for_teams: bool,
    picture: OnceCell<Option<ShaderId>>,
}

/// Read when first asked for, since a fresh ui comes with every level.
#[derive(Default)]
pub(crate) struct Arenas(OnceCell<Vec<Arena>>);

impl Arena {
    pub(crate) fn picture(&self, host: &Host) -> Option<ShaderId> {
        *self.picture.get_or_init(|| temblor_canvas::map_picture(host, &self.name))
    }
}

impl Arenas {
    /// Those made for free-for-all first, and then by name.
    pub(crate) fn all(&self, host: &Host) -> &[Arena] {
        self.0.get_or_init(|| {
            let lists = [BString::from("arenas.txt")].into_iter().chain(host.list_files("scripts", ".arena"));
            let files = lists.filter_map(|name| host.read_file(text!("scripts/", name)));
            let records: Vec<Info> = files.flat_map(|file| info_blocks(&plain_text(&file))).collect();
            catalogue(&host.list_files("maps", ".bsp"), &records)
        })
    }

    /// The index of the map that `ui_map` names, or else 0.
    pub(crate) fn chosen(&self, host: &Host) -> usize {
        let wanted = host.cvar("ui_map");
        self.all(host).iter().position(|arena| arena.name.eq_ignore_ascii_case(&wanted)).unwrap_or(0)
    }
}

fn catalogue(files: &[BString], records: &[Info]) -> Vec<Arena> {
    let arena = |file: &BString| {
        let name = BString::from(&file[..file.len().saturating_sub(".bsp".len())]);
        let record = records.iter().find(|record| record.get("map").eq_ignore_ascii_case(&name));
        let [title, modes] = ["longname", "type"].map(|key| record.map(|record| record.get(key)).unwrap_or_default());
        let is_solo =
            |mode: &[u8]| ["ffa", "single", "tourney"].iter().any(|solo| mode.eq_ignore_ascii_case(solo.as_bytes()));
        Arena {
            title: if title.is_empty() { name.clone() } else { color::strip(title) },
            is_for_teams: !modes.is_empty() && !modes.split(u8::is_ascii_whitespace).any(is_solo),
            name,
            picture: OnceCell::new(),
        }
    };
    let mut arenas: Vec<Arena> = files.iter().map(arena).collect();
    arenas.sort_by_key(|arena| (arena.is_for_teams, arena.name.to_ascii_lowercase()));
    arenas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_map_file_is_listed_with_team_maps_last() {
        let records = info_blocks(
            b"{\nmap A\nlongname ^1Bases\ntype \"ctf dd\"\n}\n{\nmap gone\n}\n{\nmap c\ntype \"team FFA\"\n}",
        );
        let arenas = catalogue(&["c.bsp".into(), "a.bsp".into(), "B.BSP".into()], &records);
        let titles: Vec<_> = arenas.iter().map(|arena| arena.title.to_string()).collect();
        assert_eq!(titles, ["B", "c", "Bases"]);
    }
}
