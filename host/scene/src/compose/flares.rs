//! Glows over the map's lamps. A ray decides whether each shows, so that no renderer has to read its depth back.

use std::sync::Arc;

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_formats::bsp::Child;
use temblor_formats::material::sort;
use temblor_renderer::{DepthRange, Fog, MaterialId, OwnedMesh, Span, Vertex};

use super::autosprite::{SPRITE_INDEXES, sprite};
use super::camera::NEAR;
use super::{Owner, ViewBuilder};
use crate::frame::MAX_SURFACES;
use crate::geometry::Segment;
use crate::world::{Flare, World, walk_leafs};

/// How far behind what is drawn a flare still shows.
const SLACK: f32 = 24.0;
const FADES_A_SECOND: f32 = 7.0;
/// A far flare's half-size, as a share of the view's width; and what it gains at a depth of 1.
const LEAST_SIZE: f32 = 40.0 / 640.0;
const GROWTH: f32 = 8.0;
/// It is at a quarter of its brightness when its depth is this many times its half-size in pixels: √150.
const REACH: f32 = 12.247;
/// In front of all else.
const DRAWN_DEPTH: f32 = NEAR * 1.01;

/// How far each of the world's flares has faded in.
#[derive(Default)]
pub(super) struct Fades {
    shares: Vec<f32>,
    time: f64,
}

/// An opaque surface of an entity.
pub(super) struct Obstacle {
    mesh: Arc<OwnedMesh>,
    indexes: Span,
    instance: u32,
    /// In the instance's space.
    bounds: Bounds,
}

impl ViewBuilder<'_> {
    pub(super) fn add_obstacle(
        &mut self,
        mesh: &Arc<OwnedMesh>,
        indexes: Span,
        material: MaterialId,
        owner: Owner,
        bounds: Bounds,
    ) {
        if self.extras.flare.is_some() && self.list.obstacles.len() < MAX_SURFACES && self.hides_flares(material) {
            self.list.obstacles.push(Obstacle { mesh: mesh.clone(), indexes, instance: owner.instance, bounds });
        }
    }

    pub(super) fn add_flares(&mut self, world: &World, fades: &mut Fades) {
        let Some(material) = self.extras.flare else { return };
        let camera = self.camera;
        let step = (camera.time - std::mem::replace(&mut fades.time, camera.time)).abs() as f32 * FADES_A_SECOND;
        fades.shares.resize(world.flares.len(), 0.0);
        for (flare, share) in world.flares.iter().zip(&mut fades.shares) {
            let offset = flare.origin - camera.origin;
            let depth = offset.dot(camera.axes.x_axis);
            let cosine = if flare.normal == Vec3::ZERO { 1.0 } else { -flare.normal.dot(offset.normalize_or_zero()) };
            if depth < NEAR || cosine <= 0.0 || !self.frustum.meets(Bounds::POINT.moved(flare.origin)) {
                *share = 0.0;
                continue;
            }
            let sight = Segment { start: camera.origin, step: offset * (1.0 - SLACK / depth).max(0.0) };
            *share = (*share + if self.is_blocked(world, sight) { -step } else { step }).clamp(0.0, 1.0);
            if *share > 0.0 {
                self.add_flare(world, flare, material, depth, *share * cosine);
            }
        }
    }

    fn add_flare(&mut self, world: &World, flare: &Flare, material: MaterialId, depth: f32, strength: f32) {
        let camera = self.camera;
        let size = LEAST_SIZE + GROWTH / depth;
        let reach = REACH * size * camera.rect.width as f32;
        let fog = flare.fog.map_or(0.0, |number| {
            let (fog, _) = world.fogs[number];
            fog.density(depth, Fog::share(fog.surface.height(camera.origin), fog.surface.height(flare.origin)))
        });
        let color = flare.color * strength * (reach / (depth + reach)).powi(2) * (1.0 - fog);
        let middle = Vertex {
            position: camera.origin.lerp(flare.origin, DRAWN_DEPTH / depth),
            color: color.extend(1.0).to_array().map(|channel| (channel * 255.0) as u8),
            ..Vertex::default()
        };
        let radius = size * 2.0 * camera.tan_half_fov.x * DRAWN_DEPTH;
        let corners = sprite(middle, camera.axes.y_axis * radius, camera.axes.z_axis * radius);
        let owner = Owner { depth_range: DepthRange::Near, ..Owner::WORLD };
        let piece = self.shape(material, owner, corners, SPRITE_INDEXES);
        self.add(piece, owner);
    }

    fn hides_flares(&self, material: MaterialId) -> bool {
        let material = &self.assets.materials[self.assets.materials.shown(material)];
        material.sort <= sort::OPAQUE && material.sky.is_none()
    }

    fn is_blocked(&self, world: &World, sight: Segment) -> bool {
        let blocked = std::cell::Cell::new(false);
        walk_leafs(&world.map, Child::Node(0), &|bounds| !blocked.get() && sight.meets(bounds), &mut |leaf| {
            let mut surfaces = world.leaf_surfaces(&world.map.leafs[leaf]).map(|place| &world.surfaces[place as usize]);
            blocked.set(surfaces.any(|surface| {
                sight.meets(surface.bounds)
                    && self.hides_flares(surface.material)
                    && world.triangles(surface).any(|triangle| sight.crosses(triangle))
            }));
        });
        blocked.get() || self.list.obstacles.iter().any(|obstacle| self.stands_in(obstacle, sight))
    }

    fn stands_in(&self, Obstacle { mesh, indexes, instance, bounds }: &Obstacle, sight: Segment) -> bool {
        let instance = &self.frame.instances[*instance as usize];
        let sight = Segment { start: instance.local_point(sight.start), step: instance.local_vector(sight.step) };
        let mesh = mesh.lend();
        let posed = |corners: &[u32; 3]| corners.map(|index| mesh.position(index, instance));
        sight.meets(*bounds)
            && mesh.indexes[indexes.range()].as_chunks().0.iter().any(|corners| sight.crosses(posed(corners)))
    }
}
