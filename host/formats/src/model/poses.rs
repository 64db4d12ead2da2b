//! Brings the older formats' triangles into the shape of an MD3.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use temblor_abi::Bounds;
use temblor_renderer::PoseVertex;
use temblor_text::BString;

use super::ModelError;
use super::cursor::fault;
use crate::md3::{Md3, Surface};

/// Seams multiply vertices, and frames multiply those.
const MAX_POSED_VERTICES: usize = 1 << 25;

/// Triangles with one list of materials.
pub(super) struct Part {
    pub(super) materials: Vec<BString>,
    /// Clockwise. Each corner is a point of the poses, and a place in the skin.
    pub(super) triangles: Vec<[(usize, Vec2); 3]>,
}

/// Gives the shape and its pose scale. Vertices are numbered in the order in which the triangles first use them.
///
/// Normals are worked out from the triangles: the files hold only the nearest of 162, and some hold junk.
pub(super) fn assemble(poses: &[Vec<Vec3>], parts: Vec<Part>) -> Result<(Md3, f32), ModelError> {
    let corners = parts.iter().map(|part| 3 * part.triangles.len()).sum::<usize>();
    if corners.saturating_mul(poses.len()) > MAX_POSED_VERTICES {
        return Err(fault("the frames", format_args!("are {}, too many for {} triangles", poses.len(), corners / 3)));
    }
    let scale = poses.iter().flatten().map(|point| point.abs().max_element()).fold(1.0, f32::max) / f32::from(i16::MAX);
    let packed = |points: &Vec<Vec3>| -> Vec<PoseVertex> {
        let mut normals = vec![Vec3::ZERO; points.len()];
        for [a, b, c] in parts.iter().flat_map(|part| &part.triangles).map(|corners| corners.map(|(point, _)| point)) {
            let normal = (points[c] - points[a]).cross(points[b] - points[a]);
            [a, b, c].into_iter().for_each(|point| normals[point] += normal);
        }
        let vertex = |(point, normal): (&Vec3, Vec3)| {
            let angles = [normal.truncate().length().atan2(normal.z), normal.y.atan2(normal.x)];
            PoseVertex {
                position: (point / scale).round().as_i16vec3().to_array(),
                normal: angles.map(|angle| (angle / TAU * 256.0).round() as i32 as u8),
            }
        };
        points.iter().zip(normals).map(vertex).collect()
    };
    let packed: Vec<_> = poses.iter().map(packed).collect();

    let surface = |Part { materials, triangles }| {
        let (mut numbers, mut vertices) = (HashMap::new(), Vec::new());
        let mut number = |(point, place): (usize, Vec2)| {
            *numbers.entry((point, place.to_array().map(f32::to_bits))).or_insert_with(|| {
                vertices.push((point, place));
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|corners| corners.map(&mut number)).collect();
        let poses = packed.iter().flat_map(|pose| vertices.iter().map(|&(point, _)| pose[point])).collect();
        Surface {
            name: "body".into(),
            shaders: materials,
            triangles,
            coordinates: vertices.iter().map(|&(_, place)| place).collect(),
            poses,
        }
    };
    let bounds = |points: &Vec<Vec3>| {
        points.iter().map(|&point| Bounds::POINT.moved(point)).reduce(Bounds::union).unwrap_or_default()
    };
    Ok((
        Md3 {
            frames: poses.iter().map(bounds).collect(),
            tags: Vec::new(),
            surfaces: parts.into_iter().map(surface).collect(),
        },
        scale,
    ))
}

/// Four bytes for each point: where it is on a grid, and its normal.
pub(super) fn unpack(bytes: &[u8], scale: Vec3, offset: Vec3) -> Vec<Vec3> {
    bytes.as_chunks().0.iter().map(|&[x, y, z, _]| Vec3::from([x, y, z].map(f32::from)) * scale + offset).collect()
}
