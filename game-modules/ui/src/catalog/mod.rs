//! Lists of what the game data holds. Each is read when first asked for, since a fresh ui comes with every level.

mod arenas;
mod demos;
mod players;
mod servers;

use std::cell::OnceCell;

use temblor_module::text::{BString, Info, info_blocks, plain_text, text};
use temblor_module::ui::{Host, InstalledMod};

pub use arenas::Arena;
pub use players::{Bot, Outfit};
pub use servers::{Listed, Servers, mode_name};

/// The lists.
pub struct Catalog {
    /// What the browser has found.
    pub servers: Servers,
    host: Host,
    arenas: OnceCell<Vec<Arena>>,
    bots: OnceCell<Vec<Bot>>,
    outfits: OnceCell<Vec<Outfit>>,
    demos: OnceCell<Vec<BString>>,
    mods: OnceCell<Vec<InstalledMod>>,
}

impl Catalog {
    pub(crate) fn new(host: &Host) -> Self {
        let (arenas, bots, outfits, demos, mods) = <_>::default();
        Self { servers: Servers::new(host), host: *host, arenas, bots, outfits, demos, mods }
    }

    /// Every map, by title.
    pub fn arenas(&self) -> &[Arena] {
        let read = || arenas::list(&self.host.list_files("maps", ".bsp"), &self.records("arenas.txt", ".arena"));
        self.arenas.get_or_init(read)
    }

    /// Every bot, by name.
    pub fn bots(&self) -> &[Bot] {
        self.bots.get_or_init(|| players::bots(&self.records("bots.txt", ".bot")))
    }

    /// Every player model in each of its skins.
    pub fn outfits(&self) -> &[Outfit] {
        self.outfits.get_or_init(|| players::outfits(&self.host))
    }

    /// The paths of the demos, below the folder `demos`.
    pub fn demos(&self) -> &[BString] {
        self.demos.get_or_init(|| demos::all(&self.host))
    }

    /// The mods that are installed.
    pub fn mods(&self) -> &[InstalledMod] {
        self.mods.get_or_init(|| self.host.list_mods())
    }

    /// Demos and mods may be added while the game runs.
    pub(crate) fn forget_what_changes(&mut self) {
        (self.demos, self.mods) = <_>::default();
    }

    /// The blocks of a list in `scripts`, and of the files that add to it.
    fn records(&self, list: &str, suffix: &str) -> Vec<Info> {
        let names = [BString::from(list)].into_iter().chain(self.host.list_files("scripts", suffix));
        let files = names.filter_map(|name| self.host.read_file(text!("scripts/", name)));
        files.flat_map(|file| info_blocks(&plain_text(&file))).collect()
    }
}
