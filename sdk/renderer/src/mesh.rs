//! A mesh that the host or a renderer keeps, and its vertices in a pose.

use glam::Vec3;

use crate::{Frame, Instance, Mesh, PoseVertex, StructSize, Vertex};

/// A [`Mesh`] that can be kept.
#[derive(Default)]
#[expect(missing_docs, reason = "the fields are a mesh's")]
pub struct OwnedMesh {
    pub vertices: Vec<Vertex>,
    pub indexes: Vec<u32>,
    pub poses: Vec<PoseVertex>,
    pub excess: Vec<u8>,
    pub pose_scale: f32,
}

impl From<&Mesh<'_>> for OwnedMesh {
    fn from(mesh: &Mesh) -> Self {
        Self {
            vertices: mesh.vertices.to_vec(),
            indexes: mesh.indexes.to_vec(),
            poses: mesh.poses.to_vec(),
            excess: mesh.excess.to_vec(),
            pose_scale: mesh.pose_scale,
        }
    }
}

impl OwnedMesh {
    /// In the form that crosses the boundary.
    #[inline]
    pub fn lend(&self) -> Mesh<'_> {
        Mesh {
            size: StructSize::of::<Mesh>(),
            pose_scale: self.pose_scale,
            vertices: self.vertices[..].into(),
            indexes: self.indexes[..].into(),
            poses: self.poses[..].into(),
            excess: self.excess[..].into(),
        }
    }
}

impl<'a> Frame<'a> {
    /// The mesh that [`MeshId::FRAME`](crate::MeshId::FRAME) stands for.
    pub fn mesh(&self) -> Mesh<'a> {
        let Self { vertices, indexes, .. } = *self;
        Mesh {
            size: StructSize::of::<Mesh>(),
            pose_scale: 0.0,
            vertices,
            indexes,
            poses: [][..].into(),
            excess: [][..].into(),
        }
    }
}

impl Mesh<'_> {
    /// A vertex in the pose of `instance`.
    #[inline]
    pub fn vertex(&self, index: u32, instance: &Instance) -> Vertex {
        let vertex = self.vertices[index as usize];
        if self.poses.is_empty() {
            return vertex;
        }
        let normal = self.posed(index, instance, |pose| PoseVertex::direction(pose.normal)).normalize_or_zero();
        Vertex { position: self.position(index, instance), normal, ..vertex }
    }

    /// Its position alone, which spares a model the cost of its normals.
    #[inline]
    pub fn position(&self, index: u32, instance: &Instance) -> Vec3 {
        if self.poses.is_empty() {
            return self.vertices[index as usize].position;
        }
        self.posed(index, instance, |pose| pose.position(self.pose_scale))
    }

    #[inline]
    fn posed(&self, index: u32, instance: &Instance, part: impl Fn(PoseVertex) -> Vec3) -> Vec3 {
        let in_pose = |pose: u32| part(self.poses[pose as usize * self.vertices.len() + index as usize]);
        in_pose(instance.poses[0]).lerp(in_pose(instance.poses[1]), instance.pose_mix)
    }
}
