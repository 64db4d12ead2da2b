//! A view that a module asked for, once it is known to make sense.

use glam::{Mat3, Vec2, Vec3};
use temblor_abi::RefDef;
use temblor_abi::limits::AREA_MASK_BYTES;
use temblor_renderer::{Instance, Plane, Projection, Rect, Span, View};

use crate::Size;
use crate::geometry::{Frustum, axes};
use crate::visibility::Viewpoint;
use crate::world::World;

pub(super) const NEAR: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub(crate) rect: Rect,
    /// In seconds.
    pub(super) time: f64,
    pub(super) origin: Vec3,
    /// Forward, left and up.
    pub(super) axes: Mat3,
    pub(super) tan_half_fov: Vec2,
    /// Where visibility is taken from. Behind a mirror, the eye itself is inside a wall.
    pub(crate) anchor: Option<Vec3>,
    pub(super) hidden_areas: [u8; AREA_MASK_BYTES],
    pub(super) clip_plane: Plane,
    pub(super) through_portal: bool,
    pub(super) mirrored: bool,
    /// What text deforms show.
    pub(super) text: [[u8; 32]; 8],
}

/// The directions of the screen in some instance's space, each of unit length.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub(super) forward: Vec3,
    /// Reversed in a mirror, so that what is built from it keeps its front.
    pub(super) left: Vec3,
    pub(super) up: Vec3,
}

impl Camera {
    /// None if nothing could be drawn: an empty or absurd rectangle, an angle outside 0° to 180°, or a NaN.
    pub(crate) fn new(view: &RefDef) -> Option<Self> {
        let rect = Rect { x: view.x, y: view.y, width: view.width, height: view.height };
        let fits = [rect.x, rect.y, rect.width, rect.height].iter().all(|side| side.unsigned_abs() <= Size::MAX_SIDE);
        let fov = Vec2::new(view.fov_x, view.fov_y);
        let opens = rect.width > 0 && rect.height > 0 && fov.cmpgt(Vec2::ZERO).all() && fov.max_element() < 180.0;
        (fits && opens && view.origin.is_finite() && axes(view.axes).is_finite()).then(|| Self {
            rect,
            time: f64::from(view.time) / 1000.0,
            origin: view.origin,
            axes: axes(view.axes),
            tan_half_fov: fov.map(|angle| (angle / 2.0).to_radians().tan()),
            anchor: Some(view.origin),
            hidden_areas: view.area_mask,
            clip_plane: Plane::EVERYWHERE,
            through_portal: false,
            mirrored: false,
            text: view.text,
        })
    }

    pub(super) fn frustum(&self) -> Frustum {
        let Mat3 { x_axis: forward, y_axis: left, z_axis: up } = self.axes;
        let Vec2 { x: across, y: down } = self.tan_half_fov;
        let normals = [forward * across + left, forward * across - left, forward * down + up, forward * down - up];
        Frustum(normals.map(|normal| Plane::through(self.origin, normal.normalize_or_zero())))
    }

    pub(crate) fn viewpoint(&self, world: &World) -> Viewpoint {
        let cluster = self.anchor.and_then(|anchor| world.cluster_at(anchor));
        Viewpoint { eye: self.origin, frustum: self.frustum(), cluster, hidden_areas: self.hidden_areas }
    }

    pub(super) fn facing(&self, instance: &Instance) -> Facing {
        let local = |axis: Vec3| instance.local_vector(axis).normalize_or_zero();
        let left = if self.mirrored { -self.axes.y_axis } else { self.axes.y_axis };
        Facing { forward: local(self.axes.x_axis), left: local(left), up: local(self.axes.z_axis) }
    }

    /// Its view, drawing as far as `depth`.
    pub(super) fn view(&self, depth: f32) -> View {
        View {
            time: self.time,
            rect: self.rect,
            origin: self.origin,
            axes: self.axes,
            projection: Projection::Perspective {
                tan_half_fov: self.tan_half_fov,
                near: NEAR,
                far: depth.max(2.0 * NEAR),
            },
            clip_plane: self.clip_plane,
            mirrored: self.mirrored,
            draws: Span::default(),
        }
    }
}
