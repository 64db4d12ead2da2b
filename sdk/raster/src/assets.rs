//! Copies of what the host lends.

use temblor_renderer::*;

use crate::Batch;
use crate::texture::Texture;

/// A level's images, materials and meshes. Pass on the [`Renderer`]'s calls of the same names.
#[derive(Default)]
pub struct Assets {
    pub(crate) textures: Vec<Texture>,
    pub(crate) looks: Vec<Look>,
    pub(crate) meshes: Vec<OwnedMesh>,
}

impl Assets {
    /// Drops every asset.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Keeps the next image.
    pub fn add_image(&mut self, image: &Image) {
        self.textures.push(Texture::new(image));
    }

    /// Keeps the next material.
    pub fn add_material(&mut self, material: &Material) {
        self.looks.push(material.into());
    }

    /// Keeps the next mesh.
    pub fn add_mesh(&mut self, mesh: &Mesh) {
        self.meshes.push(mesh.into());
    }

    /// The draws of `view` in order, but for those that only add light or fog.
    pub fn batches<'a>(&'a self, frame: &'a Frame, view: &'a View) -> impl Iterator<Item = Batch<'a>> {
        let stages = frame.draws.span(view.draws).filter(|draw| draw.pass.paints_stages());
        stages.map(move |draw| Batch::new(self, frame, view, draw))
    }
}
