//! The host's copy of all that a renderer has been given, in the order given. A new renderer is fed the whole of it.

use std::sync::Arc;

use temblor_renderer::*;

use super::images::ImageData;

#[derive(Clone)]
pub(crate) enum Upload {
    Clear,
    Image(ImageData),
    Material(Arc<Look>),
    Mesh(Arc<OwnedMesh>),
    Lightmaps(Arc<LightmapData>),
}

pub(crate) struct Uploads {
    log: Vec<Upload>,
    /// How much of the log the renderer has. A dropped frame leaves this alone, so its assets go with the next.
    sent: usize,
    images: u32,
    meshes: u32,
}

impl Uploads {
    pub(super) fn new() -> Self {
        Self { log: vec![Upload::Clear], sent: 0, images: 0, meshes: 0 }
    }

    pub(crate) fn add(&mut self, upload: Upload) {
        self.log.push(upload);
    }

    pub(super) fn add_image(&mut self, image: ImageData) -> ImageId {
        self.add(Upload::Image(image));
        self.images += 1;
        ImageId(self.images - 1)
    }

    /// Renderers only add assets, so the next frame brings them everything again.
    pub(super) fn replace_image(&mut self, id: ImageId, image: ImageData) {
        if let Some(entry) = self.log.iter_mut().filter(|upload| matches!(upload, Upload::Image(_))).nth(id.index()) {
            (*entry, self.sent) = (Upload::Image(image), 0);
        }
    }

    pub(crate) fn add_mesh(&mut self, mesh: Arc<OwnedMesh>) -> MeshId {
        self.add(Upload::Mesh(mesh));
        self.meshes += 1;
        MeshId(self.meshes - 1)
    }

    /// Whether the renderer has yet to drop the last level's assets, which its last frame was made of.
    pub(crate) fn starts_afresh(&self) -> bool {
        self.sent == 0
    }

    pub(crate) fn all(&self) -> Vec<Upload> {
        self.log.clone()
    }

    pub(crate) fn take_new(&mut self) -> Vec<Upload> {
        self.log[std::mem::replace(&mut self.sent, self.log.len())..].to_vec()
    }
}

pub(crate) struct LightmapData {
    pub(crate) side: u32,
    pub(crate) texels: Vec<Rgba>,
    pub(crate) excess: Vec<u8>,
}

impl LightmapData {
    pub(crate) fn lend(&self) -> Lightmaps<'_> {
        let pages = (self.texels.len() / (self.side * self.side) as usize) as u32;
        Lightmaps {
            size: StructSize::of::<Lightmaps>(),
            side: self.side,
            pages,
            texels: self.texels[..].into(),
            excess: self.excess[..].into(),
        }
    }
}
