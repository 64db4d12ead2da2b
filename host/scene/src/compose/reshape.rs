//! Triangles that exist for one view, and the deforms that make them: autosprites, text and projected shadows.

use std::ops::Range;

use glam::{Vec2, Vec3};
use temblor_formats::material::Reshape;
use temblor_renderer::{Instance, MaterialId, MeshId, OwnedMesh, Span, Vertex};

use super::autosprite::{self, SPRITE_INDEXES, sprite};
use super::{Owner, Piece, ViewBuilder};
use crate::Techniques;
use crate::geometry::{bounds_of, half_size};

/// A letter's width, as a share of its height.
const LETTER_WIDTH: f32 = 0.75;
/// A font is an image of this many letters each way.
const FONT_SIDE: u8 = 16;
/// A lower light would cast too long a shadow.
const LEAST_LIGHT_RISE: f32 = 0.5;

impl ViewBuilder<'_> {
    /// Puts triangles into the frame's mesh, reshaped if their material asks.
    pub(super) fn shape(
        &mut self,
        material: MaterialId,
        owner: Owner,
        vertices: impl IntoIterator<Item = Vertex>,
        indexes: impl IntoIterator<Item = u32>,
    ) -> Piece {
        let piece = |indexes| Piece { material, mesh: MeshId::FRAME, indexes, fog: None };
        if self.frame.is_full() {
            return piece(Span::default());
        }
        let reshape = self.reshape_of(material);
        if let Some(Reshape::Text(number)) = reshape {
            let quad: Vec<_> = vertices.into_iter().take(4).collect();
            let letters = letters(&quad, &self.camera.text[number]);
            let indexes = (0..letters.len() as u32).flat_map(|letter| SPRITE_INDEXES.map(|index| 4 * letter + index));
            return piece(self.frame.add_shape(letters.into_iter().flatten(), indexes));
        }
        let first_vertex = self.frame.vertices.len();
        let span = self.frame.add_shape(vertices, indexes);
        let (vertices, indexes) = (&mut self.frame.vertices[first_vertex..], &mut self.frame.indexes[span.range()]);
        let instance = &self.frame.instances[owner.instance as usize];
        let first = first_vertex as u32;
        match reshape {
            Some(Reshape::Sprite) => autosprite::face(self.camera.facing(instance), vertices, indexes, first),
            Some(Reshape::AxialSprite) => autosprite::swivel(self.camera.facing(instance), vertices, indexes, first),
            Some(Reshape::Shadow) => flatten(vertices, instance, owner.shadow_plane),
            Some(Reshape::Text(_)) | None => {}
        }
        piece(span)
    }

    /// A surface of a static mesh as it is, or a copy if its material reshapes it.
    pub(super) fn reshaped_if_asked(
        &mut self,
        piece: Piece,
        owner: Owner,
        mesh: &OwnedMesh,
        vertices: Range<usize>,
    ) -> Piece {
        if self.reshape_of(piece.material).is_none() && !self.without.contains(Techniques::BUFFERS) {
            return piece;
        }
        let (mesh, instance) = (mesh.lend(), self.frame.instances[owner.instance as usize]);
        let indexes = mesh.indexes[piece.indexes.range()].iter().map(|index| index - vertices.start as u32);
        let posed = vertices.clone().map(|number| mesh.vertex(number as u32, &instance));
        Piece { fog: piece.fog, ..self.shape(piece.material, owner, posed, indexes) }
    }

    fn reshape_of(&self, material: MaterialId) -> Option<Reshape> {
        self.assets.materials[self.assets.materials.shown(material)].reshape
    }
}

/// A quad for each letter of `text` up to its NUL, in an upright row that is centred on `quad` and as high.
fn letters(quad: &[Vertex], text: &[u8]) -> Vec<[Vertex; 4]> {
    let (Some(&first), Some(text)) = (quad.first(), text.split(|&byte| byte == 0).next()) else { return Vec::new() };
    let bounds = bounds_of(quad.iter().map(|corner| corner.position));
    let up = Vec3::Z * half_size(bounds).z;
    let left = first.normal.cross(up) * LETTER_WIDTH;
    let letter = |(column, &byte): (usize, &u8)| {
        let position = bounds.center() + left * (text.len() as f32 - 1.0 - 2.0 * column as f32);
        let cell = Vec2::new((byte % FONT_SIDE).into(), (byte / FONT_SIDE).into());
        sprite(Vertex { position, color: [255; 4], ..first }, left, up)
            .map(|corner| Vertex { texture: (cell + corner.texture) / f32::from(FONT_SIDE), ..corner })
    };
    text.iter().enumerate().filter(|&(_, &byte)| byte != b' ').map(letter).collect()
}

/// Slides vertices along the instance's light, down to this height in the world.
fn flatten(vertices: &mut [Vertex], instance: &Instance, ground: f32) {
    let mut towards_light = (instance.axes * instance.light_direction).normalize_or_zero();
    towards_light.z = towards_light.z.max(LEAST_LIGHT_RISE);
    let (slide, up) = (instance.local_vector(towards_light / towards_light.z), instance.axes.row(2));
    for vertex in vertices {
        vertex.position -= slide * (up.dot(vertex.position) + instance.origin.z - ground);
    }
}
