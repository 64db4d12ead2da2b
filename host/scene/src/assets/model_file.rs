//! A model's file of any format, as one static mesh with its surfaces as spans.

use std::error::Error;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_files::{Files, Location};
use temblor_formats::Embedded;
use temblor_formats::md3::{self, Md3, Tag};
use temblor_formats::model::{Cycle, Form, Mesh, Model, Sprite};
use temblor_renderer::{OwnedMesh, PoseVertex, Span, Vertex};
use temblor_text::BString;

use crate::geometry::bounds_of;

#[derive(Default)]
pub(crate) struct ModelFile {
    pub(crate) mesh: Arc<OwnedMesh>,
    pub(crate) surfaces: Vec<ModelSurface>,
    /// The poses, or a sprite's cards, that each frame's number stands for.
    pub(crate) frames: Vec<Cycle>,
    /// If there are any, what each skin's number stands for among a surface's materials.
    pub(crate) skins: Vec<Cycle>,
    /// Each pose's box as the file gives it, which is what modules are told.
    pub(crate) stated_bounds: Vec<Bounds>,
    /// The box that really holds each pose.
    pub(crate) bounds: Vec<Bounds>,
    /// A sprite has one surface with no triangles, and a material for each card.
    pub(crate) sprite: Option<Sprite>,
    pub(super) tags: Vec<Tag>,
    pub(super) embedded: Embedded,
}

#[derive(Default)]
pub(crate) struct ModelSurface {
    pub(crate) name: BString,
    pub(super) shaders: Vec<BString>,
    pub(crate) vertices: Range<usize>,
    pub(crate) indexes: Span,
}

impl ModelFile {
    pub(super) fn load(files: &Files, location: &Location) -> Result<Self, Box<dyn Error>> {
        let model =
            Model::parse(&files.read(&location.path)?.bytes, location.path.as_bstr(), &files.neighbours_of(location));
        let Model { form, frames, embedded, .. } = model.map_err(|cause| format!("{location}: {cause}"))?;
        embedded.warnings.iter().for_each(|warning| log::warn!("{location}: {warning}"));
        let shape = match form {
            Form::Mesh(mesh) => Self::from_mesh(mesh),
            Form::Sprite(sprite) => Self::from_sprite(sprite),
        };
        Ok(Self { frames, embedded, ..shape })
    }

    pub(super) fn mesh_bytes(&self) -> usize {
        let OwnedMesh { vertices, indexes, poses, .. } = &*self.mesh;
        size_of_val(&vertices[..]) + size_of_val(&indexes[..]) + size_of_val(&poses[..])
    }

    fn from_sprite(sprite: Sprite) -> Self {
        let reach = sprite
            .cards
            .iter()
            .map(|card| card.corner.abs().max((card.corner + card.size * glam::vec2(1.0, -1.0)).abs()));
        let bounds: Vec<_> = reach.map(|reach| Bounds::POINT.grown(reach.max_element())).collect();
        let surface = ModelSurface {
            shaders: sprite.cards.iter().map(|card| card.material.clone()).collect(),
            ..ModelSurface::default()
        };
        Self { surfaces: vec![surface], stated_bounds: bounds.clone(), bounds, sprite: Some(sprite), ..Self::default() }
    }

    fn from_mesh(Mesh { shape: Md3 { frames, tags, mut surfaces }, pose_scale, skins, colors }: Mesh) -> Self {
        surfaces.retain(|surface| !surface.triangles.is_empty());
        let pose = |frame: usize| {
            surfaces.iter().flat_map(move |surface| {
                &surface.poses[frame * surface.coordinates.len()..][..surface.coordinates.len()]
            })
        };
        let position = |vertex: &PoseVertex| -> Vec3 { vertex.position(pose_scale) };
        let bounds = (0..frames.len()).map(|frame| bounds_of(pose(frame).map(position))).collect();
        let mut mesh = OwnedMesh { pose_scale, ..OwnedMesh::default() };
        if frames.len() > 1 {
            mesh.poses = (0..frames.len()).flat_map(pose).copied().collect();
        }
        let mut colors = colors.into_iter();
        let add_surface = |surface: md3::Surface| {
            let (first_vertex, first_index) = (mesh.vertices.len(), mesh.indexes.len());
            mesh.vertices.extend(surface.poses.iter().zip(surface.coordinates).map(|(vertex, texture)| Vertex {
                position: position(vertex),
                normal: PoseVertex::direction(vertex.normal),
                texture,
                color: colors.next().unwrap_or([255; 4]),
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
        Self { mesh: Arc::new(mesh), surfaces, skins, stated_bounds: frames, bounds, tags, ..Self::default() }
    }
}
