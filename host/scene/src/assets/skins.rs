//! Skins by name and handle.

use std::collections::HashMap;

use temblor_abi::SkinId;
use temblor_files::{FileError, GamePath};
use temblor_formats::skin::{self, SkinPair};
use temblor_renderer::MaterialId;
use temblor_text::BString;

use super::materials::Found;
use super::{Assets, Lighting, Materials};

const MAX_SKINS: usize = 1024;

#[derive(Default)]
pub(crate) struct Skins {
    /// Handle 1 is the first.
    list: Vec<Skin>,
    by_name: HashMap<BString, SkinId>,
}

/// Surface names, each with its material or with none if it is hidden.
pub(crate) struct Skin(Vec<(BString, Option<MaterialId>)>);

impl Skins {
    pub(crate) fn get(&self, handle: SkinId) -> Option<&Skin> {
        self.list.get(usize::try_from(handle.0).ok()?.checked_sub(1)?)
    }
}

impl Skin {
    /// Content hides a surface by giving it a material that does not exist. One that is not named shows the default.
    pub(crate) fn material(&self, surface: &BString) -> Option<MaterialId> {
        self.0.iter().find(|(name, _)| name == surface).map_or(Some(Materials::DEFAULT), |&(_, material)| material)
    }
}

impl Assets {
    pub(crate) fn register_skin(&mut self, name: &[u8]) -> Option<SkinId> {
        let path = GamePath::parse(name).ok()?;
        if let Some(&known) = self.skins.by_name.get(path.folded()) {
            return Some(known);
        }
        let pairs = match self.files.read(&path) {
            Ok(file) => skin::parse(&file.bytes),
            // Modules try several names for each skin.
            Err(FileError::NotFound(_)) => return None,
            Err(error) => {
                log::warn!("{error}");
                return None;
            }
        };
        if pairs.is_empty() {
            return None;
        }
        if self.skins.list.len() >= MAX_SKINS {
            log::warn!("{path}: a level may have only {MAX_SKINS} skins");
            return None;
        }
        let resolve = |SkinPair { surface, shader }| match self.find_material(&shader, Lighting::Model, true) {
            Found::Whole(material) | Found::Partial(material) => (surface, Some(material)),
            Found::Nothing => (surface, None),
        };
        let skin = Skin(pairs.into_iter().map(resolve).collect());
        self.skins.list.push(skin);
        let handle = SkinId(self.skins.list.len() as i32);
        self.skins.by_name.insert(path.folded().into(), handle);
        Some(handle)
    }
}
