//! Models by name and handle.

use std::collections::HashMap;
use std::sync::Arc;

use temblor_abi::{ModelId, Orientation};
use temblor_files::GamePath;
use temblor_renderer::{MaterialId, MeshId};
use temblor_text::{BString, number};

use super::cache::Cache;
use super::model_file::ModelFile;
use super::{Assets, Lighting, Materials};

const MAX_MODELS: usize = 2048;
const MAX_MESH_BYTES: usize = 1 << 30;
/// The endings of a model's files, finest first.
const LEVELS: [&str; 3] = [".md3", "_1.md3", "_2.md3"];

/// Files with these extensions have one level.
const OLDER: [&str; 5] = ["mdl", "md2", "spr", "sp2", "bsp"];

#[derive(Default)]
pub(crate) struct Models {
    /// Handle 1 is the first.
    list: Vec<Model>,
    by_name: HashMap<BString, ModelId>,
    mesh_bytes: usize,
    /// A file that does not load is remembered too, so that it is reported once.
    pub(super) cache: Cache<Option<Arc<ModelFile>>>,
}

pub(crate) enum Model {
    /// This one of the map's models.
    Brush(usize),
    /// At least one level of detail, finest first.
    Mesh(Vec<Level>),
}

/// A file as this level has registered it.
pub(crate) struct Level {
    pub(crate) file: Arc<ModelFile>,
    pub(crate) mesh: MeshId,
    /// Each surface's own, to be chosen from by skin number.
    pub(crate) materials: Vec<Vec<MaterialId>>,
}

impl Models {
    pub(super) fn begin_level(&mut self) {
        self.list.clear();
        self.by_name.clear();
        self.mesh_bytes = 0;
        self.cache.begin_level();
    }

    pub(crate) fn get(&self, handle: ModelId) -> Option<&Model> {
        self.list.get(usize::try_from(handle.0).ok()?.checked_sub(1)?)
    }

    pub(crate) fn tag(&self, handle: ModelId, frames: [i32; 2], fraction: f32, name: &[u8]) -> Option<Orientation> {
        let Model::Mesh(levels) = self.get(handle)? else { return None };
        let places = &levels[0].file.tags.iter().find(|tag| tag.name == name)?.frames;
        let [from, to] = frames.map(|frame| places[(frame.max(0) as usize).min(places.len() - 1)]);
        let axis = |number: usize| from.axes[number].lerp(to.axes[number], fraction).normalize_or_zero();
        Some(Orientation { origin: from.origin.lerp(to.origin, fraction), axes: std::array::from_fn(axis) })
    }
}

impl Assets {
    /// `brush_models` is how many the map has.
    pub(crate) fn register_model(&mut self, name: &[u8], brush_models: usize) -> Option<ModelId> {
        let path = GamePath::parse(name).ok()?;
        if let Some(&known) = self.models.by_name.get(path.folded()) {
            return Some(known);
        }
        if self.models.list.len() >= MAX_MODELS || self.models.mesh_bytes >= MAX_MESH_BYTES {
            log::warn!("{path}: a level may have only {MAX_MODELS} models, of {} MiB in all", MAX_MESH_BYTES >> 20);
            return None;
        }
        let model = match name {
            [b'*', digits @ ..] => {
                Model::Brush(usize::try_from(number::int(digits)).ok().filter(|&at| at < brush_models)?)
            }
            _ => {
                let is_older = path.extension().is_some_and(|own| OLDER.iter().any(|extension| own == extension));
                let mut levels = Vec::from_iter(is_older.then(|| self.level(&path)).flatten());
                if levels.is_empty() {
                    let paths = LEVELS
                        .iter()
                        .filter_map(|ending| GamePath::parse([path.stem(), ending.as_bytes()].concat()).ok());
                    levels.extend(paths.filter_map(|path| self.level(&path)));
                }
                (!levels.is_empty()).then_some(Model::Mesh(levels))?
            }
        };
        self.models.list.push(model);
        let handle = ModelId(self.models.list.len() as i32);
        self.models.by_name.insert(path.folded().into(), handle);
        Some(handle)
    }

    fn level(&mut self, path: &GamePath) -> Option<Level> {
        let location = self.files.locate(path)?;
        let load =
            || ModelFile::load(&self.files, &location).inspect_err(|error| log::warn!("{error}")).ok().map(Arc::new);
        let file = self.models.cache.get(&location, load)?;
        self.models.mesh_bytes += file.mesh_bytes();
        self.adopt(&file.embedded);
        let mut material = |name: &BString| self.material(name, Lighting::Model).unwrap_or(Materials::DEFAULT);
        let materials =
            file.surfaces.iter().map(|surface| surface.shaders.iter().map(&mut material).collect()).collect();
        Some(Level { mesh: self.uploads.add_mesh(file.mesh.clone()), materials, file })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_that_crosses_the_limit_is_the_last_of_its_level() {
        let mut assets = Assets::new(temblor_fixtures::files(), false);
        let [first, second] = ["rocketl/rocketl", "shotgun/shotgun"].map(|name| format!("models/weapons2/{name}.md3"));
        assets.models.mesh_bytes = MAX_MESH_BYTES - 1;
        let handles = [&first, &second, &first].map(|name| assets.register_model(name.as_bytes(), 0));
        assert_eq!(handles, [Some(ModelId(1)), None, Some(ModelId(1))]);
        assets.begin_level(temblor_fixtures::files());
        assert_eq!(assets.register_model(second.as_bytes(), 0), Some(ModelId(1)));
    }
}
