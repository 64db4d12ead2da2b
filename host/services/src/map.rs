//! One map, loaded once for the server and the client of a local match.

use std::rc::Rc;
use std::sync::Arc;

use temblor_files::{Files, GamePath, Location};
use temblor_formats::bsp::Bsp;
use temblor_text::{BString, Info, Tokens, text};
use temblor_world::World;

use crate::{LoadError, Services};

/// A map's content and its collision world.
pub struct Map {
    /// Its file.
    pub location: Location,
    /// Its content.
    pub bsp: Arc<Bsp>,
    /// Its solids and its visibility.
    pub world: World,
    /// Its entity text, as modules take it.
    pub entity_tokens: Vec<BString>,
}

impl Map {
    /// The file of the map that people call `name`. They may also type its folder or its extension.
    pub fn path(name: &[u8]) -> Result<GamePath, LoadError> {
        let given = GamePath::parse(name)?;
        let folder = if given.folded().starts_with(b"maps/") { "" } else { "maps/" };
        let extension = if given.folded().ends_with(b".bsp") { "" } else { ".bsp" };
        Ok(GamePath::parse(text!(folder, given.as_bstr(), extension))?)
    }

    /// Refuses a name that a server could not tell its clients, even the local one.
    pub fn check_name(name: &[u8]) -> Result<(), LoadError> {
        let can_be_told = temblor_protocol::is_sendable(name) && Info::check(name).is_ok();
        if can_be_told { Ok(()) } else { Err(LoadError::MapName(name.into())) }
    }

    /// Reads and checks a map.
    pub fn load(files: &Files, path: &GamePath) -> Result<Self, LoadError> {
        let file = files.read(path)?;
        let bsp = Bsp::load(&file.bytes, path.as_bstr(), &files.neighbours_of(&file.location));
        let bsp = bsp.map_err(|cause| LoadError::content(&file.location, cause))?;
        bsp.embedded.warnings.iter().for_each(|warning| log::warn!("{}: {warning}", file.location));
        if let Some(summary) = bsp.summary_of_left_out() {
            log::info!("{path}: {summary}");
        }
        let world = World::new(&bsp).map_err(|cause| LoadError::content(&file.location, cause))?;
        let entity_tokens = Tokens::new(&bsp.entities).map(BString::from).collect();
        Ok(Self { location: file.location, bsp: Arc::new(bsp), world, entity_tokens })
    }

    /// The name that [`Map::path`] takes.
    pub fn name(&self) -> &[u8] {
        let stem = self.location.path.stem();
        stem.get("maps/".len()..).unwrap_or(stem)
    }
}

impl Services {
    /// Reads a map afresh, so that a mapper sees the latest build.
    pub fn load_map(&self, path: &GamePath) -> Result<Rc<Map>, LoadError> {
        Map::check_name(path.as_bstr())?;
        let map = Rc::new(Map::load(&self.files(), path)?);
        self.last_map.replace(Rc::downgrade(&map));
        Ok(map)
    }

    /// The copy of a map that is in use already, or else a fresh one.
    pub fn shared_map(&self, path: &GamePath) -> Result<Rc<Map>, LoadError> {
        let in_use = self.last_map.borrow().upgrade().filter(|map| map.location.path == *path);
        in_use.map_or_else(|| self.load_map(path), Ok)
    }
}
