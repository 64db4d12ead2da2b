//! Models by name and handle. Each file becomes one static mesh, with its surfaces as spans.

use std::collections::HashMap;
use std::error::Error;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::{Bounds, ModelId, Orientation};
use temblor_files::{Files, GamePath, Location};
use temblor_formats::md3::{self, Md3, Tag};
use temblor_renderer::{MaterialId, MeshId, PoseVertex, Span, Vertex};
use temblor_text::{BString, number};

use super::cache::Cache;
use super::{Assets, Lighting, Materials, MeshData};
use crate::geometry::bounds_of;

const MAX_MODELS: usize = 2048;
/// The endings of a model's files, finest first.
const LEVELS: [&str; 3] = [".md3", "_1.md3", "_2.md3"];

#[derive(Default)]
pub(crate) struct Models {
    /// Handle 1 is the first.
    list: Vec<Model>,
    by_name: HashMap<BString, ModelId>,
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

pub(crate) struct ModelFile {
    pub(crate) mesh: Arc<MeshData>,
    pub(crate) surfaces: Vec<ModelSurface>,
    /// Each frame's box as the file gives it, which is what modules are told.
    pub(crate) stated_bounds: Vec<Bounds>,
    /// The box that really holds each frame.
    pub(crate) bounds: Vec<Bounds>,
    tags: Vec<Tag>,
}

pub(crate) struct ModelSurface {
    pub(crate) name: BString,
    shaders: Vec<BString>,
    pub(crate) vertices: Range<usize>,
    pub(crate) indexes: Span,
}

impl Models {
    pub(super) fn begin_level(&mut self) {
        self.list.clear();
        self.by_name.clear();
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
        if self.models.list.len() >= MAX_MODELS {
            log::warn!("{path}: a level may have only {MAX_MODELS} models");
            return None;
        }
        let model = match name {
            [b'*', digits @ ..] => {
                Model::Brush(usize::try_from(number::int(digits)).ok().filter(|&at| at < brush_models)?)
            }
            _ => {
                let levels: Vec<_> = LEVELS.iter().filter_map(|ending| self.level(&path, ending)).collect();
                (!levels.is_empty()).then_some(Model::Mesh(levels))?
            }
        };
        self.models.list.push(model);
        let handle = ModelId(self.models.list.len() as i32);
        self.models.by_name.insert(path.folded().into(), handle);
        Some(handle)
    }

    fn level(&mut self, model: &GamePath, ending: &str) -> Option<Level> {
        let location = self.files.locate(&GamePath::parse([model.stem(), ending.as_bytes()].concat()).ok()?)?;
        let load =
            || ModelFile::load(&self.files, &location).inspect_err(|error| log::warn!("{error}")).ok().map(Arc::new);
        let file = self.models.cache.get(&location, load)?;
        let mut material = |name: &BString| self.material(name, Lighting::Model).unwrap_or(Materials::DEFAULT);
        let materials =
            file.surfaces.iter().map(|surface| surface.shaders.iter().map(&mut material).collect()).collect();
        Some(Level { mesh: self.uploads.add_mesh(file.mesh.clone()), materials, file })
    }
}

impl ModelFile {
    fn load(files: &Files, location: &Location) -> Result<Self, Box<dyn Error>> {
        let model = Md3::parse(&files.read(&location.path)?.bytes).map_err(|cause| format!("{location}: {cause}"))?;
        let Md3 { frames, tags, mut surfaces } = model;
        surfaces.retain(|surface| !surface.triangles.is_empty());
        let pose = |frame: usize| {
            surfaces.iter().flat_map(move |surface| {
                &surface.poses[frame * surface.coordinates.len()..][..surface.coordinates.len()]
            })
        };
        let position = |vertex: &PoseVertex| -> Vec3 { vertex.position(md3::POSE_SCALE) };
        let bounds = (0..frames.len()).map(|frame| bounds_of(pose(frame).map(position))).collect();

        let mut mesh = MeshData { pose_scale: md3::POSE_SCALE, ..MeshData::default() };
        if frames.len() > 1 {
            mesh.poses = (0..frames.len()).flat_map(pose).copied().collect();
        }
        let add_surface = |surface: md3::Surface| {
            let (first_vertex, first_index) = (mesh.vertices.len(), mesh.indexes.len());
            mesh.vertices.extend(surface.poses.iter().zip(surface.coordinates).map(|(vertex, texture)| Vertex {
                position: position(vertex),
                normal: PoseVertex::direction(vertex.normal),
                texture,
                color: [255; 4],
                ..Vertex::default()
            }));
            mesh.indexes.extend(surface.triangles.as_flattened().iter().map(|index| index + first_vertex as u32));
            ModelSurface {
                name: surface.name,
                shaders: surface.shaders,
                vertices: first_vertex..mesh.vertices.len(),
                indexes: Span::from(first_index..mesh.indexes.len()),
            }
        };
        let surfaces = surfaces.into_iter().map(add_surface).collect();
        Ok(Self { mesh: Arc::new(mesh), surfaces, stated_bounds: frames, bounds, tags })
    }
}
