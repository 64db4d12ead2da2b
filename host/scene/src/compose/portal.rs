//! Mirrors and portals. The first that shows gets a view of its own, drawn beneath the main one.

use glam::{Mat3, Quat, Vec3};
use temblor_abi::angles::perpendicular;
use temblor_abi::{RefEntity, RefEntityKind};
use temblor_formats::material::sort;
use temblor_renderer::{Instance, Plane};

use super::{Camera, Sources};
use crate::assets::Model;
use crate::geometry::{axes, placed, triangle_normal};
use crate::world::{Surface, SurfaceShape, World};

/// How far from a surface's plane its entity may stand.
const ENTITY_REACH: f32 = 64.0;

/// The camera that sees through the first working portal on a brush entity or among the `visible` surfaces.
pub(super) fn remote_camera(camera: &Camera, world: &World, visible: &[u32], sources: Sources) -> Option<Camera> {
    let entities = || sources.contents.entities.iter();
    let markers = || entities().filter(|entity| entity.kind == RefEntityKind::PORTAL_SURFACE);
    markers().next()?;
    let material = |surface: &Surface| &sources.assets.materials[surface.material];
    let on_entities = entities().filter(|entity| entity.kind == RefEntityKind::MODEL).filter_map(|entity| {
        let &Model::Brush(number) = sources.assets.models.get(entity.model)? else { return None };
        let instance = Instance { origin: entity.origin, axes: axes(entity.axes), ..Instance::WORLD };
        Some(world.model_surfaces(number).map(move |surface| (surface, instance)))
    });
    let on_world = visible.iter().map(|&place| (&world.surfaces[place as usize], Instance::WORLD));
    let on_world = on_world.take_while(|(surface, _)| material(surface).sort <= sort::PORTAL);
    let mut portals = on_entities.flatten().chain(on_world).filter(|(surface, instance)| {
        material(surface).sort == sort::PORTAL && camera.frustum().meets(placed(surface.bounds, instance))
    });
    portals.find_map(|(surface, instance)| {
        let (to_world, triangles) = (instance.to_world(), || world.triangles(surface));
        let first = triangles().next()?;
        let normal =
            if let SurfaceShape::Planar(plane) = surface.shape { plane.normal } else { triangle_normal(first) };
        let plane = Plane::through(to_world.transform_point3(first[0]), (instance.axes * normal).try_normalize()?);
        let marker = markers().find(|marker| plane.height(marker.origin).abs() <= ENTITY_REACH)?;
        let eye = instance.local_point(camera.origin);
        let in_range = triangles().any(|[corner, ..]| corner.distance(eye) <= material(surface).portal_range);
        let shows = plane.height(camera.origin) > 0.0 && (is_mirror(marker) || in_range);
        shows.then(|| carried(camera, plane, marker))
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
        anchor: camera.anchor.map(|_| entity.old_origin),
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
