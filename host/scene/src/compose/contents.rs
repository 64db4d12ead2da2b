//! What a module has added to the scene that it is building. Nothing here holds a NaN.

use std::ops::Range;

use glam::{Vec2, Vec3};
use temblor_abi::{PolyVert, RefEntity, RefEntityKind};
use temblor_renderer::{Light, MaterialId, Vertex};

use crate::SceneError;

/// Limits for all the scenes of one screen together. What passes them is dropped.
const MAX_ENTITIES: usize = 1023;
const MAX_LIGHTS: usize = 32;
const MAX_POLYGON_VERTICES: usize = 32768;

#[derive(Default)]
pub(crate) struct Contents {
    pub(super) entities: Vec<RefEntity>,
    pub(super) lights: Vec<Light>,
    /// Each with its range of `corners`.
    pub(super) polygons: Vec<(MaterialId, Range<usize>)>,
    pub(super) corners: Vec<Vertex>,
    spent: Spent,
}

#[derive(Default)]
struct Spent {
    entities: usize,
    lights: usize,
    corners: usize,
}

/// Adds `amount` to `spent` if that stays within `limit`.
fn spend(spent: &mut usize, amount: usize, limit: usize) -> bool {
    let fits = *spent + amount <= limit;
    *spent += if fits { amount } else { 0 };
    fits
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

impl Contents {
    pub(crate) fn clear_scene(&mut self) {
        self.entities.clear();
        self.lights.clear();
        self.polygons.clear();
        self.corners.clear();
    }

    pub(crate) fn clear_lights(&mut self) {
        self.lights.clear();
    }

    pub(crate) fn clear_screen(&mut self) {
        self.clear_scene();
        self.spent = Spent::default();
    }

    pub(crate) fn add_entity(&mut self, entity: &RefEntity) -> Result<(), SceneError> {
        let known = RefEntityKind::MODEL..=RefEntityKind::PORTAL_SURFACE;
        if !known.contains(&entity.kind) || entity.kind == RefEntityKind::POLY {
            return Err(SceneError::EntityKind(entity.kind.0));
        }
        if entity.origin.is_finite() && spend(&mut self.spent.entities, 1, MAX_ENTITIES) {
            self.entities.push(RefEntity {
                lighting_origin: entity.lighting_origin.map(finite),
                axes: entity.axes.map(|axis| axis.map(finite)),
                old_origin: entity.old_origin.map(finite),
                shadow_plane: finite(entity.shadow_plane),
                back_lerp: finite(entity.back_lerp),
                shader_tex_coord: entity.shader_tex_coord.map(finite),
                shader_time: finite(entity.shader_time),
                radius: finite(entity.radius),
                rotation: finite(entity.rotation),
                ..*entity
            });
        }
        Ok(())
    }

    pub(crate) fn add_light(&mut self, light: Light) {
        let is_finite = light.origin.is_finite() && light.radius.is_finite() && light.color.is_finite();
        if is_finite && light.radius > 0.0 && spend(&mut self.spent.lights, 1, MAX_LIGHTS) {
            self.lights.push(Light { color: light.color.max(Vec3::ZERO), ..light });
        }
    }

    pub(crate) fn add_polygon(&mut self, material: MaterialId, corners: &[PolyVert]) {
        let is_drawable = corners.len() >= 3 && corners.iter().all(|corner| corner.position.is_finite());
        if is_drawable && spend(&mut self.spent.corners, corners.len(), MAX_POLYGON_VERTICES) {
            self.polygons.push((material, self.corners.len()..self.corners.len() + corners.len()));
            self.corners.extend(corners.iter().map(|corner| Vertex {
                position: corner.position,
                texture: Vec2::from(corner.tex_coord).map(finite),
                color: corner.color,
                ..Vertex::default()
            }));
        }
    }
}
