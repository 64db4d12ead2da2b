//! Mirrors and portals. The first that shows gets a view of its own, drawn beneath the main one.

use glam::{Mat3, Quat, Vec3};
use temblor_abi::angles::perpendicular;
use temblor_abi::{RefEntity, RefEntityKind};
use temblor_formats::material::sort;
use temblor_renderer::Plane;

use super::{Camera, Sources};
use crate::geometry::triangle_normal;
use crate::world::{Surface, SurfaceShape, World};

/// How far from a surface's plane its entity may stand.
const ENTITY_REACH: f32 = 64.0;

/// The camera that sees through the first working portal among the `visible` surfaces.
pub(super) fn remote_camera(camera: &Camera, world: &World, visible: &[u32], sources: Sources) -> Option<Camera> {
    let material = |surface: &Surface| &sources.assets.materials[surface.material];
    let surfaces = visible.iter().map(|&place| &world.surfaces[place as usize]);
    let portals = surfaces.take_while(|surface| material(surface).sort <= sort::PORTAL);
    portals.filter(|surface| material(surface).sort == sort::PORTAL).find_map(|surface| {
        let triangles = || world.mesh.triangles(surface.indexes);
        let plane = match surface.shape {
            SurfaceShape::Planar(plane) => plane,
            _ => triangles().next().map(|triangle| Plane::through(triangle[0], triangle_normal(triangle)))?,
        };
        let entity = sources.contents.entities.iter().find(|entity| {
            entity.kind == RefEntityKind::PORTAL_SURFACE && plane.height(entity.origin).abs() <= ENTITY_REACH
        })?;
        let in_range = triangles().any(|[first, ..]| first.distance(camera.origin) <= material(surface).portal_range);
        let shows = plane.height(camera.origin) > 0.0 && (is_mirror(entity) || in_range);
        shows.then(|| carried(camera, plane, entity))
    })
}

fn is_mirror(entity: &RefEntity) -> bool {
    entity.old_origin == entity.origin
}

/// Carries the camera from the surface's frame into the frame on the far side.
fn carried(camera: &Camera, plane: Plane, entity: &RefEntity) -> Camera {
    let (normal, side) = (plane.normal, perpendicular(plane.normal));
    let near_axes = Mat3::from_cols(normal, side, normal.cross(side));
    let near_origin = entity.origin - normal * plane.height(entity.origin);
    let (far_origin, far_axes) = if is_mirror(entity) {
        (near_origin, Mat3 { x_axis: -normal, ..near_axes })
    } else {
        let backward = -entity.axes[0].normalize_or(Vec3::X);
        let left = Quat::from_axis_angle(backward, roll(entity, camera.time).to_radians()) * -entity.axes[1];
        (entity.old_origin, Mat3::from_cols(backward, left, backward.cross(left)))
    };
    let turn = far_axes * near_axes.transpose();
    Camera {
        origin: far_origin + turn * (camera.origin - near_origin),
        axes: turn * camera.axes,
        anchor: entity.old_origin,
        clip_plane: Plane::through(far_origin, -far_axes.x_axis),
        through_portal: true,
        mirrored: is_mirror(entity),
        ..*camera
    }
}

/// In degrees. The game borrows the entity's frame and skin numbers to ask for a fixed, spinning or swaying roll.
fn roll(entity: &RefEntity, time: f64) -> f32 {
    match (entity.old_frame, entity.frame) {
        (0, _) => entity.skin_num as f32,
        (_, 0) => entity.skin_num as f32 + 4.0 * (3.0 * time).sin() as f32,
        (_, speed) => (f64::from(speed) * time % 360.0) as f32,
    }
}
