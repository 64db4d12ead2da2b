//! Things whose triangles are made for each view: sprites, rails, lightning, beams and polygons.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Quat, Vec2, Vec3};
use temblor_abi::angles::perpendicular;
use temblor_abi::{Bounds, RefEntity, RefEntityKind, RenderFlags};
use temblor_renderer::{Instance, MaterialId, Vertex};

use super::autosprite::{SPRITE_INDEXES, sprite};
use super::{Owner, Piece, ViewBuilder};
use crate::assets::Materials;
use crate::geometry::bounds_of;

const RAIL_HALF_WIDTH: f32 = 6.0;
const LIGHTNING_HALF_WIDTH: f32 = 8.0;
/// The length of ribbon that shows its image once.
const RIBBON_REPEAT: f32 = 256.0;
const RIBBON_INDEXES: [u32; 6] = [0, 1, 2, 2, 1, 3];
const RING_SPACING: f32 = 32.0;
const MAX_RINGS: usize = 512;
/// Of a ring's corners, and of a beam.
const TUBE_RADIUS: f32 = 4.0;
const BEAM_SIDES: u32 = 6;

/// All that the quads of one entity share.
#[derive(Clone, Copy)]
struct Effect {
    material: MaterialId,
    owner: Owner,
    fog: Option<u32>,
}

impl ViewBuilder<'_> {
    pub(super) fn add_effect(&mut self, entity: &RefEntity, mut owner: Owner) {
        let materials = &self.assets.materials;
        let material = materials.by_handle(entity.custom_shader);
        // Without an instance of their own, the sprites of many entities make one draw.
        if materials[materials.shown(material)].reads_instance {
            let scroll = entity.shader_tex_coord.into();
            owner.instance = self.frame.add_instance(Instance { color: entity.color, scroll, ..Instance::WORLD });
        }
        let bounds = Bounds::POINT.moved(entity.origin).grown(entity.radius.abs());
        let fog = self.fog_at(bounds).filter(|_| !entity.flags.contains(RenderFlags::CROSSHAIR));
        let effect = Effect { material, owner, fog };

        let facing = self.camera.facing(&Instance::WORLD);
        let vertex = |position| Vertex { position, normal: -facing.forward, color: entity.color, ..Vertex::default() };
        let (near, far) = (entity.origin, entity.old_origin);
        let along = (far - near).normalize_or_zero();
        let across =
            |from: Vec3, to: Vec3| (from - self.camera.origin).cross(to - self.camera.origin).normalize_or_zero();
        match entity.kind {
            RefEntityKind::SPRITE
                if self.frustum.meets(bounds.grown(entity.radius.abs() + materials[material].reach)) =>
            {
                let Vec2 { x: cos, y: sin } = Vec2::from_angle(entity.rotation.to_radians()) * entity.radius;
                let (left, up) = (facing.left * cos - facing.up * sin, facing.up * cos + facing.left * sin);
                self.add_quad(effect, sprite(vertex(near), left, up), SPRITE_INDEXES);
            }
            RefEntityKind::RAIL_CORE => {
                self.add_quad(effect, ribbon(vertex(far), near, across(far, near) * RAIL_HALF_WIDTH), RIBBON_INDEXES);
            }
            RefEntityKind::LIGHTNING if along != Vec3::ZERO => {
                let half_width = across(near, far) * LIGHTNING_HALF_WIDTH;
                for turn in 0..4 {
                    let turned = Quat::from_axis_angle(along, turn as f32 * FRAC_PI_4) * half_width;
                    self.add_quad(effect, ribbon(vertex(near), far, turned), RIBBON_INDEXES);
                }
            }
            RefEntityKind::RAIL_RINGS => {
                let left = perpendicular(along) * TUBE_RADIUS * std::f32::consts::FRAC_1_SQRT_2;
                let count = ((near.distance(far) / RING_SPACING) as usize).min(MAX_RINGS);
                for step in if count > 2 { 1..count } else { 0..1 } {
                    let middle = vertex(far - along * RING_SPACING * step as f32);
                    self.add_quad(effect, sprite(middle, left, left.cross(along)), SPRITE_INDEXES);
                }
            }
            RefEntityKind::BEAM if along != Vec3::ZERO => {
                let spoke = |side: u32| {
                    Quat::from_axis_angle(along, TAU * side as f32 / BEAM_SIDES as f32)
                        * perpendicular(along)
                        * TUBE_RADIUS
                };
                for side in 0..BEAM_SIDES {
                    let corners =
                        [near + spoke(side), near + spoke(side + 1), far + spoke(side), far + spoke(side + 1)];
                    self.add_quad(Effect { material: Materials::BEAM, ..effect }, corners.map(vertex), RIBBON_INDEXES);
                }
            }
            _ => {}
        }
    }

    fn add_quad(&mut self, Effect { material, owner, fog }: Effect, corners: [Vertex; 4], indexes: [u32; 6]) {
        let piece = self.shape(material, owner, corners, indexes);
        self.add(Piece { fog, ..piece }, owner);
    }

    pub(super) fn add_polygons(&mut self) {
        for (material, corners) in &self.contents.polygons {
            let corners = &self.contents.corners[corners.clone()];
            let bounds = bounds_of(corners.iter().map(|corner| corner.position));
            if self.frustum.meets(bounds.grown(self.assets.materials[*material].reach)) {
                let fan = (2..corners.len() as u32).flat_map(|last| [0, last - 1, last]);
                let piece = self.shape(*material, Owner::WORLD, corners.iter().copied(), fan);
                self.add(Piece { fog: self.fog_at(bounds), ..piece }, Owner::WORLD);
            }
        }
    }
}

/// A strip from `start` to `end`. One corner at the start is dimmed, as in Quake III.
fn ribbon(start: Vertex, end: Vec3, half_width: Vec3) -> [Vertex; 4] {
    let repeats = start.position.distance(end).trunc() / RIBBON_REPEAT;
    let corner =
        |position: Vec3, along: f32, across: f32| Vertex { position, texture: Vec2::new(along, across), ..start };
    let [red, green, blue, alpha] = start.color;
    [
        Vertex { color: [red / 4, green / 4, blue / 4, alpha], ..corner(start.position + half_width, 0.0, 0.0) },
        corner(start.position - half_width, 0.0, 1.0),
        corner(end + half_width, repeats, 0.0),
        corner(end - half_width, repeats, 1.0),
    ]
}
