//! A map's entities, sorted into the world and the models that move.

use std::collections::HashMap;

use glam::{DVec3, Mat3, Vec3};
use temblor_abi::Contents;
use temblor_abi::angles::Basis;
use temblor_formats::bsp::Vertex;
use temblor_formats::md3::{self, Md3};
use temblor_text::{BString, text};

use crate::brush::Brush;
use crate::geometry::{Extent, Planes, WORLD_LIMIT};
use crate::materials::Material;
use crate::source::{self, Entity, Patch};
use crate::{Fault, Setup};

/// Clients are told an entity's model in one byte.
const MAX_MODELS: usize = 256;
const MAX_NAME: usize = 63;
/// Of all `misc_model`s together, each of which is a copy of its file.
const MAX_MESH_CORNERS: usize = 1 << 23;

#[derive(Default)]
pub(crate) struct Level {
    /// With no brushes or patches. The world is the first.
    pub(crate) entities: Vec<Entity>,
    /// Likewise. All their points are where the editor shows them.
    pub(crate) models: Vec<Model>,
    pub(crate) materials: Vec<Material>,
    pub(crate) planes: Planes,
    pub(crate) warnings: Vec<Fault>,
    by_name: HashMap<BString, usize>,
    mesh_corners: usize,
}

#[derive(Default)]
pub(crate) struct Model {
    /// What it turns about.
    pub(crate) origin: DVec3,
    pub(crate) brushes: Vec<Brush>,
    /// Each with its material.
    pub(crate) patches: Vec<(Patch, usize)>,
    pub(crate) meshes: Vec<Mesh>,
}

/// A surface of a `misc_model`.
pub(crate) struct Mesh {
    pub(crate) material: usize,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Model {
    pub(crate) fn extent(&self) -> Extent {
        let curves = Extent::of(self.patches.iter().flat_map(|(patch, _)| &patch.points).map(|(position, _)| position));
        self.brushes.iter().fold(curves, |all, brush| all.union(brush.extent))
    }
}

/// TrenchBroom's layers and groups are entities with a number, by which their members name them.
fn without_omitted_layers(mut entities: Vec<Entity>) -> Vec<Entity> {
    let is_omitted = |entity: &mut Entity| entity.get("_tb_layer_omit_from_export").is_some_and(|value| value == "1");
    let mut omitted: Vec<_> = entities.extract_if(1.., is_omitted).collect();
    while let Some(holder) = omitted.pop() {
        let Some(id) = holder.get("_tb_id") else { continue };
        let is_member = |entity: &mut Entity| ["_tb_layer", "_tb_group"].iter().any(|key| entity.get(key) == Some(id));
        omitted.extend(entities.extract_if(1.., is_member));
    }
    entities
}

impl Level {
    pub(crate) fn new(entities: Vec<Entity>, setup: Setup) -> Result<Self, Fault> {
        let mut level = Self { models: vec![Model::default()], ..Self::default() };
        for (number, mut entity) in without_omitted_layers(entities).into_iter().enumerate() {
            let mut model = level.shape(&mut entity, setup);
            if entity.is("misc_model") {
                match level.meshes(&entity, setup) {
                    Ok(meshes) => level.models[0].meshes.extend(meshes),
                    Err(problem) => level
                        .warnings
                        .push(Fault::at(entity.line, format!("{problem}, so this misc_model is left out"))),
                }
                continue;
            } else if number == 0 || entity.is("func_group") || entity.is("func_detail") {
                if entity.is("func_detail") {
                    model.brushes.iter_mut().for_each(|brush| brush.contents |= Contents::DETAIL);
                }
                level.models[0].brushes.append(&mut model.brushes);
                level.models[0].patches.append(&mut model.patches);
                if number > 0 {
                    continue;
                }
            } else if !model.brushes.is_empty() || !model.patches.is_empty() {
                if level.models.len() == MAX_MODELS {
                    return Err(Fault::at(
                        entity.line,
                        format!("a map may have only {} entities with brushes", MAX_MODELS - 1),
                    ));
                }
                entity.set("model", text!("*", level.models.len()));
                level.models.push(model);
            }
            level.entities.push(entity);
        }
        if level.models[0].brushes.is_empty() {
            Err(Fault::at(level.entities[0].line, "the world has no brushes"))
        } else {
            Ok(level)
        }
    }

    pub(crate) fn world(&self) -> &Entity {
        &self.entities[0]
    }

    /// The way from an entity to the one that it targets.
    pub(crate) fn aim_of(&self, entity: &Entity) -> Option<DVec3> {
        let name = entity.get("target")?;
        let target = self.entities.iter().find(|other| other.get("targetname") == Some(name))?;
        Some(target.vector("origin")? - entity.vector("origin")?)
    }

    /// Takes an entity's brushes and patches.
    fn shape(&mut self, entity: &mut Entity, setup: Setup) -> Model {
        let mut model = Model::default();
        for source in std::mem::take(&mut entity.brushes) {
            let painted: Vec<_> =
                source.faces.iter().map(|face| self.texture(&face.material, source.line, setup)).collect();
            match Brush::new(&source, &painted, &self.materials, &mut self.planes) {
                Ok(brush) if brush.contents.contains(Contents::ORIGIN) => {
                    let DVec3 { x, y, z } = brush.extent.min.midpoint(brush.extent.max).as_vec3().as_dvec3();
                    if !entity.is("worldspawn") {
                        entity.set("origin", format!("{x} {y} {z}"));
                    }
                }
                Ok(brush) => model.brushes.push(brush),
                Err(fault) => self.warnings.push(fault),
            }
        }
        for patch @ source::Patch { line, .. } in std::mem::take(&mut entity.patches) {
            if patch.points.iter().any(|(position, _)| position.abs().max_element() > WORLD_LIMIT) {
                self.warnings.push(Fault::at(line, "this patch lies beyond 65536 units, so it is left out"));
            } else {
                let material = self.texture(&patch.material, line, setup);
                model.patches.push((patch, material));
            }
        }
        Model { origin: entity.vector("origin").unwrap_or_default(), ..model }
    }

    fn texture(&mut self, name: &BString, line: usize, setup: Setup) -> usize {
        self.material(text!("textures/", name), line, setup)
    }

    fn material(&mut self, name: BString, line: usize, setup: Setup) -> usize {
        let name = temblor_formats::material::lookup_name(&name);
        *self.by_name.entry(name.clone()).or_insert_with(|| {
            let material = Material::load(name, setup);
            if material.name.len() > MAX_NAME {
                self.warnings.push(Fault::at(
                    line,
                    format!("a map keeps only {MAX_NAME} letters of the name {}", material.name),
                ));
            } else if material.is_missing {
                self.warnings.push(Fault::at(line, format!("{} has neither an image nor a script", material.name)));
            }
            self.materials.push(material);
            self.materials.len() - 1
        })
    }

    fn meshes(&mut self, entity: &Entity, setup: Setup) -> Result<Vec<Mesh>, String> {
        let path = entity.get("model").ok_or("it names no model")?;
        let file = (setup.files)(path).ok_or_else(|| format!("{path} is missing"))?;
        let model = Md3::parse(&file).map_err(|cause| format!("{path}: {cause}"))?;
        let size = |surface: &md3::Surface| surface.coordinates.len().max(3 * surface.triangles.len());
        self.mesh_corners += model.surfaces.iter().map(size).sum::<usize>();
        if self.mesh_corners > MAX_MESH_CORNERS {
            return Err(format!("the map's models have over {MAX_MESH_CORNERS} corners"));
        }
        let [forward, left, up] = Basis::new(entity.angles()).axes();
        let scale = entity
            .vector("modelscale_vec")
            .map_or(Vec3::splat(entity.number(&["modelscale"]).unwrap_or(1.0)), |scale| scale.as_vec3());
        let (turn, origin) =
            (Mat3::from_cols(forward, left, up), entity.vector("origin").unwrap_or_default().as_vec3());
        let mesh = |surface: md3::Surface| {
            let vertices = surface.poses.iter().zip(&surface.coordinates).map(|(pose, &texture)| Vertex {
                position: origin
                    + turn * (pose.position(md3::POSE_SCALE) * scale.clamp(Vec3::splat(-1e3), Vec3::splat(1e3))),
                normal: turn * temblor_renderer::PoseVertex::direction(pose.normal),
                texture,
                lightmap: glam::Vec2::ZERO,
                color: [255; 4],
            });
            let material = self.material(surface.shaders.first().cloned().unwrap_or_default(), entity.line, setup);
            Mesh { material, vertices: vertices.collect(), triangles: surface.triangles }
        };
        Ok(model.surfaces.into_iter().filter(|surface| !surface.triangles.is_empty()).map(mesh).collect())
    }
}
