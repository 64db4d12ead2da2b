//! Model entities: their pose, level of detail, light and materials.

use glam::Vec3;
use temblor_abi::{Bounds, RefEntity, RenderFlags};
use temblor_formats::material::sort;
use temblor_formats::model::Cycle;
use temblor_renderer::Instance;

use super::{Owner, Piece, ViewBuilder};
use crate::assets::{Level, Materials, Model};
use crate::geometry::{axes, placed};
use crate::world::GridLight;

/// A model is at its finest from when its radius fills one part in this many of half the view's height.
const DETAIL_SCALE: f32 = 5.0;
/// Room for the deforms of whatever material a model wears, such as a power-up's shell.
const SHELL_MARGIN: f32 = 8.0;
/// Colours are bytes, as in the light grid.
const LIGHT_WITHOUT_GRID: f32 = 150.0;
const LEAST_AMBIENT: f32 = 32.0;
const DEFAULT_SUN: Vec3 = Vec3::new(0.45, 0.3, 0.9);
/// A dynamic light has its full strength at its radius, and comes no closer than this.
const LIGHT_STRENGTH: f32 = 16.0;
const LEAST_LIGHT_DISTANCE: f32 = 16.0;

impl ViewBuilder<'_> {
    pub(super) fn add_model(&mut self, entity: &RefEntity, owner: Owner) {
        let instance = Instance {
            origin: entity.origin,
            axes: axes(entity.axes),
            color: entity.color,
            scroll: entity.shader_tex_coord.into(),
            ..Instance::WORLD
        };
        match self.assets.models.get(entity.model) {
            Some(Model::Mesh(levels)) => self.add_mesh(entity, levels, instance, owner),
            Some(&Model::Brush(number)) => self.add_brush_model(entity, number, instance, owner),
            None => {}
        }
    }

    fn add_brush_model(&mut self, entity: &RefEntity, number: usize, instance: Instance, owner: Owner) {
        let Some((world, model)) = self.world.and_then(|world| Some((world, world.map.models.get(number)?))) else {
            return;
        };
        if self.frustum.meets(placed(Bounds::new(model.mins, model.maxs).grown(SHELL_MARGIN), &instance)) {
            let eye = instance.local_point(self.camera.origin);
            let owner = Owner { instance: self.frame.add_instance(self.lit(entity, instance)), ..owner };
            let materials = &self.assets.materials;
            for surface in world.model_surfaces(number).filter(|surface| surface.faces(eye)) {
                let alternate = materials[surface.material].alternate.filter(|_| entity.frame != 0);
                self.add_surface(world, surface, alternate.unwrap_or(surface.material), owner);
            }
            for surface in world.model_surfaces(number) {
                self.add_obstacle(&world.mesh, surface.indexes, surface.material, owner, surface.bounds);
            }
        }
    }

    fn add_mesh(&mut self, entity: &RefEntity, levels: &[Level], instance: Instance, owner: Owner) {
        let finest = &levels[0].file;
        let time = self.camera.time - f64::from(entity.shader_time);
        let (frames, pose_mix) = poses(entity, &finest.frames, time);
        let custom = (entity.custom_shader.0 != 0).then(|| self.assets.materials.by_handle(entity.custom_shader));
        if let Some(sprite) = &finest.sprite {
            let card = frames[usize::from(pose_mix > 0.0 && entity.frame == entity.old_frame)];
            return self.add_card(entity, sprite, card, custom.unwrap_or(levels[0].materials[0][card]), owner);
        }
        let level = &levels[self.detail(entity.origin, finest.stated_bounds[frames[0]].radius(), levels.len())];
        // A coarser level may have fewer frames.
        let [new, old] = frames.map(|frame| frame.min(level.file.bounds.len() - 1));
        let own_bounds = level.file.bounds[new].union(level.file.bounds[old]);
        let bounds = placed(own_bounds, &instance);
        if level.file.surfaces.is_empty() || !self.frustum.meets(bounds.grown(SHELL_MARGIN)) {
            return;
        }
        let posed = Instance { poses: [new as u32, old as u32], pose_mix, ..instance };
        let owner = Owner { instance: self.frame.add_instance(self.lit(entity, posed)), ..owner };
        let fog = self.fog_at(bounds);
        let (skin_number, groups) = (entity.skin_num.unsigned_abs() as usize, &level.file.skins);
        let skin_number =
            skin_number.checked_rem(groups.len()).map_or(skin_number, |group| groups[group].at(time).0[0]);
        let shadow = self.extras.shadow.filter(|_| entity.flags.contains(RenderFlags::SHADOW_PLANE) && fog.is_none());
        let skin = self.assets.skins.get(entity.custom_skin);
        for (surface, own) in level.file.surfaces.iter().zip(&level.materials) {
            let own = || skin_number.checked_rem(own.len()).map_or(Materials::DEFAULT, |at| own[at]);
            let Some(material) = custom.or_else(|| skin.map_or(Some(own()), |skin| skin.material(&surface.name)))
            else {
                continue;
            };
            self.add_obstacle(&level.file.mesh, surface.indexes, material, owner, own_bounds);
            let shadow = shadow.filter(|_| self.assets.materials[material].sort == sort::OPAQUE);
            for material in std::iter::once(material).chain(shadow) {
                let piece = Piece { material, mesh: level.mesh, indexes: surface.indexes, fog };
                let piece = self.reshaped_if_asked(piece, owner, &level.file.mesh, surface.vertices.clone());
                self.add(piece, owner);
            }
        }
    }

    /// Which of `levels` suits a model of this size at this place.
    fn detail(&self, origin: Vec3, radius: f32, levels: usize) -> usize {
        let depth = (origin - self.camera.origin).dot(self.camera.axes.x_axis);
        let share = if depth > 0.0 { radius / (depth * self.camera.tan_half_fov.y) } else { 1.0 };
        let by_size = ((levels as f32 * (1.0 - DETAIL_SCALE * share)) as usize).min(levels - 1);
        by_size.saturating_add_signed(self.graphics.detail_bias).min(levels - 1)
    }

    /// `instance` with the light of the map's grid and of the scene's dynamic lights.
    fn lit(&self, entity: &RefEntity, instance: Instance) -> Instance {
        let point =
            if entity.flags.contains(RenderFlags::LIGHTING_ORIGIN) { entity.lighting_origin } else { entity.origin };
        let GridLight { ambient, mut directed, direction } =
            self.world.and_then(|world| world.light_at(point, &self.graphics.options)).unwrap_or_else(|| GridLight {
                ambient: Vec3::splat(LIGHT_WITHOUT_GRID),
                directed: Vec3::splat(LIGHT_WITHOUT_GRID),
                direction: self.assets.materials.sun.unwrap_or(DEFAULT_SUN).normalize_or_zero(),
            });
        let mut pull = direction * directed.length();
        for light in &self.contents.lights {
            // A power-up's light is at its carrier's very origin, and must not pull in any direction.
            let (towards, distance) = ((light.origin - point).normalize_or_zero(), light.origin.distance(point));
            let strength = LIGHT_STRENGTH * (light.radius / distance.max(LEAST_LIGHT_DISTANCE)).powi(2);
            directed += light.color * strength;
            pull += towards * strength;
        }
        Instance {
            ambient: ((ambient + LEAST_AMBIENT) / 255.0).min(Vec3::ONE),
            directed: directed / 255.0,
            light_direction: instance.local_vector(pull).normalize_or_zero(),
            ..instance
        }
    }
}

/// The new and the old pose, and how much of the old one shows. A frame that is a group of poses plays by itself.
fn poses(entity: &RefEntity, cycles: &[Cycle], time: f64) -> ([usize; 2], f32) {
    match frames(entity, cycles.len()).map(|frame| cycles[frame].at(time)) {
        [([now, next], passed), ([old, _], _)] if now == old && now != next => ([next, now], 1.0 - passed),
        [([new, _], _), ([old, _], _)] => ([new, old], entity.back_lerp),
    }
}

/// The new and the old frame. If either is out of range, both are the first.
fn frames(entity: &RefEntity, count: usize) -> [usize; 2] {
    let wraps = entity.flags.contains(RenderFlags::WRAP_FRAMES);
    let checked =
        |frame: i32| usize::try_from(frame).ok().filter(|&frame| wraps || frame < count).map(|frame| frame % count);
    checked(entity.frame).zip(checked(entity.old_frame)).map_or([0; 2], Into::into)
}
