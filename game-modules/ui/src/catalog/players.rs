//! Player models and bots.

use std::collections::BTreeSet;

use temblor_module::text::{BString, ByteSlice, Info, text};
use temblor_module::ui::Host;

const DEFAULT_SKIN: &str = "default";

/// A player model in one of its skins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outfit {
    /// A folder of `models/players`.
    pub model: BString,
    /// The end of its `.skin` files' names.
    pub skin: BString,
}

/// An opponent that `addbot` knows.
#[derive(Clone, Debug)]
pub struct Bot {
    /// What `addbot` takes.
    pub name: BString,
    /// What it wears.
    pub outfit: Outfit,
}

impl Outfit {
    /// From `MODEL` or `MODEL/SKIN`.
    pub fn parse(name: &[u8]) -> Self {
        let name = name.to_ascii_lowercase();
        let (model, skin) = name.split_once_str("/").unwrap_or((&name, DEFAULT_SKIN.as_bytes()));
        Self { model: model.into(), skin: skin.into() }
    }

    /// As the cvar `model` has it.
    pub fn name(&self) -> BString {
        if self.skin == DEFAULT_SKIN { self.model.clone() } else { text!(self.model, "/", self.skin) }
    }

    /// The path of a file of its model.
    pub fn file(&self, name: impl AsRef<[u8]>) -> BString {
        text!("models/players/", self.model, "/", name.as_ref())
    }

    /// The path of its portrait.
    pub fn icon(&self) -> BString {
        self.file(text!("icon_", self.skin))
    }
}

pub(super) fn outfits(host: &Host) -> Vec<Outfit> {
    // An archive need not list its folders, but its files' names show them.
    let found = [host.list_files("models/players", "/"), host.list_files("models/players", "/animation.cfg")].concat();
    let models: BTreeSet<_> = found.iter().map(|path| Outfit::parse(path).model).collect();
    let skins_of = |model: BString| {
        let files = host.list_files(text!("models/players/", model), ".skin");
        files.into_iter().filter_map(move |file| {
            let skin = file.to_ascii_lowercase().strip_prefix(b"lower_")?.strip_suffix(b".skin")?.into();
            Some(Outfit { model: model.clone(), skin })
        })
    };
    let is_wearable =
        |outfit: &Outfit| Info::check(&outfit.name()).is_ok() && host.file_exists(outfit.file("lower.md3"));
    let mut outfits: Vec<Outfit> = models.into_iter().flat_map(skins_of).filter(is_wearable).collect();
    outfits.sort_by_cached_key(|outfit| (outfit.model.clone(), outfit.name()));
    outfits
}

pub(super) fn bots(records: &[Info]) -> Vec<Bot> {
    let bot = |record: &Info| Bot { name: record.get("name").into(), outfit: Outfit::parse(record.get("model")) };
    let mut bots: Vec<Bot> = records.iter().map(bot).filter(|bot| !bot.name.is_empty()).collect();
    bots.sort_by_cached_key(|bot| bot.name.to_ascii_lowercase());
    bots.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
    bots
}
