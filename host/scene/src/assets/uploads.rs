//! The host's copy of all that a renderer has been given, in the order given. A new renderer is fed the whole of it.

use std::sync::Arc;

use temblor_renderer::*;

use super::images::ImageData;

#[derive(Clone)]
pub(crate) enum Upload {
    Clear,
    Image(ImageData),
    Material(Arc<MaterialData>),
    Mesh(Arc<MeshData>),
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

    pub(crate) fn add_mesh(&mut self, mesh: Arc<MeshData>) -> MeshId {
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

pub(crate) struct MaterialData {
    pub(super) cull: Cull,
    pub(super) polygon_offset: bool,
    pub(super) deforms: Few<Deform, 3>,
    pub(super) stages: Vec<Stage>,
}

impl MaterialData {
    pub(crate) fn lend(&self) -> Material<'_> {
        let Self { cull, polygon_offset, deforms, ref stages } = *self;
        Material { size: StructSize::of::<Material>(), cull, polygon_offset, deforms, stages: stages[..].into() }
    }
}

#[derive(Default)]
pub(crate) struct MeshData {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indexes: Vec<u32>,
    pub(crate) poses: Vec<PoseVertex>,
    pub(crate) pose_scale: f32,
    pub(crate) excess: Vec<u8>,
}

impl MeshData {
    pub(crate) fn lend(&self) -> Mesh<'_> {
        Mesh {
            size: StructSize::of::<Mesh>(),
            pose_scale: self.pose_scale,
            vertices: self.vertices[..].into(),
            indexes: self.indexes[..].into(),
            poses: self.poses[..].into(),
            excess: self.excess[..].into(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.indexes[..]) + size_of_val(&self.poses[..])
    }

    pub(crate) fn triangles(&self, indexes: Span) -> impl Iterator<Item = [glam::Vec3; 3]> {
        let corners = self.indexes[indexes.range()].as_chunks().0.iter();
        corners.map(|corners: &[u32; 3]| corners.map(|index| self.vertices[index as usize].position))
    }

    /// A vertex as `instance` poses it.
    pub(crate) fn posed(&self, number: usize, instance: &Instance) -> Vertex {
        let vertex = self.vertices[number];
        let normal = self.poses_of(number, instance).map_or(vertex.normal, |poses| {
            let [from, to] = poses.map(|pose| PoseVertex::direction(pose.normal));
            from.lerp(to, instance.pose_mix).normalize_or_zero()
        });
        Vertex { position: self.posed_position(number, instance), normal, ..vertex }
    }

    pub(crate) fn posed_position(&self, number: usize, instance: &Instance) -> glam::Vec3 {
        self.poses_of(number, instance).map_or(self.vertices[number].position, |[from, to]| {
            from.position(self.pose_scale).lerp(to.position(self.pose_scale), instance.pose_mix)
        })
    }

    fn poses_of(&self, number: usize, instance: &Instance) -> Option<[PoseVertex; 2]> {
        let pose = |pose: u32| self.poses[pose as usize * self.vertices.len() + number];
        (!self.poses.is_empty()).then(|| instance.poses.map(pose))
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
