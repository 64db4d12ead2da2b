//! Short-lived things that only this client knows of.

use std::collections::VecDeque;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{
    Contents, EntityId, PolyVert, RefEntity, RefEntityKind, ShaderId, Trajectory, TrajectoryKind,
};
use temblor_rules::Motion;

use super::{Decal, sprite_at};
use crate::media::shader;
use crate::{Cgame, Mod};

/// Beyond this many the oldest go, which leaves room in the scene for the match itself.
const MOST: usize = 600;

#[derive(Default)]
pub(crate) struct Effects(VecDeque<Effect>);

#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub form: Form,
    pub path: Trajectory,
    pub born: i32,
    pub lifetime: i32,
    pub fade: Fade,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// A model or a sprite, whose radius grows by so much over its life.
    Thing {
        entity: RefEntity,
        growth: f32,
    },
    /// A model that tumbles, bounces and bleeds.
    Gib(RefEntity),
    Ribbon(Ribbon),
    Light {
        radius: f32,
        color: [f32; 3],
    },
}

/// What a material needs lowered to vanish.
#[derive(Clone, Copy)]
pub(super) enum Fade {
    /// It fades by itself, or not at all.
    Nothing,
    Alpha,
    Brightness,
}

/// A strip between two points that faces the viewer.
#[derive(Clone, Copy)]
pub(super) struct Ribbon {
    pub shader: ShaderId,
    pub ends: [Vec3; 2],
    pub half_width: f32,
    /// The length after which its material repeats; `None` stretches it.
    pub tile: Option<f32>,
    pub color: [u8; 4],
}

impl Effects {
    pub(super) fn add(&mut self, effect: Effect) {
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        self.0.push_back(effect);
    }
}

impl Effect {
    /// A model or a sprite that stays where it is, with its material starting at its birth.
    pub(super) fn still(entity: RefEntity, born: i32, lifetime: i32) -> Self {
        let form = Form::Thing { entity: RefEntity { shader_time: born as f32 / 1000.0, ..entity }, growth: 0.0 };
        Self { form, path: Trajectory::resting(entity.origin), born, lifetime, fade: Fade::Nothing }
    }

    pub(super) fn growing(mut self, by: f32) -> Self {
        if let Form::Thing { growth, .. } = &mut self.form {
            *growth = by;
        }
        self
    }

    pub(super) fn drifting(self, velocity: Vec3) -> Self {
        Self { path: Trajectory::moving(TrajectoryKind::LINEAR, self.path.base, velocity, self.born), ..self }
    }

    pub(super) fn fading(self, fade: Fade) -> Self {
        Self { fade, ..self }
    }

    fn tint(&self, [red, green, blue, alpha]: [u8; 4], left: f32) -> [u8; 4] {
        let dim = |part: u8| (f32::from(part) * left) as u8;
        match self.fade {
            Fade::Nothing => [red, green, blue, alpha],
            Fade::Alpha => [red, green, blue, dim(alpha)],
            Fade::Brightness => [red, green, blue, alpha].map(dim),
        }
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn add_effects(&mut self) {
        let (now, mut effects) = (self.now, std::mem::take(&mut self.effects.0));
        effects.retain(|effect| now < effect.born + effect.lifetime);
        for effect in &mut effects {
            self.add_effect(effect);
        }
        let newborn = std::mem::replace(&mut self.effects.0, effects);
        newborn.into_iter().for_each(|effect| self.effects.add(effect));
    }

    fn add_effect(&mut self, effect: &mut Effect) {
        let age = ((self.now - effect.born) as f32 / effect.lifetime as f32).max(0.0);
        let origin = effect.path.at(self.now);
        match effect.form {
            Form::Thing { entity, growth } => {
                let (radius, color) = (entity.radius + growth * age, effect.tint(entity.color, 1.0 - age));
                // A sprite around the eye would fill the screen.
                if entity.kind != RefEntityKind::SPRITE || origin.distance(self.camera.view.origin) > radius {
                    self.host.add_entity(&RefEntity { origin, old_origin: origin, radius, color, ..entity });
                }
            }
            Form::Gib(entity) => {
                let origin = self.move_gib(&mut effect.path) - Vec3::Z * 80.0 * (age - 0.8).max(0.0);
                let is_flying = effect.path.kind == TrajectoryKind::GRAVITY;
                let tumbling = || Basis::new(effect.path.delta * (self.now - effect.born) as f32 * 0.002).axes();
                self.host.add_entity(&RefEntity {
                    origin,
                    axes: if is_flying { tumbling() } else { entity.axes },
                    ..entity
                });
            }
            Form::Ribbon(ribbon) => {
                let ends = ribbon.ends.map(|end| end + origin);
                self.add_ribbon(Ribbon { ends, color: effect.tint(ribbon.color, 1.0 - age), ..ribbon });
            }
            Form::Light { radius, color } => self.host.add_light(origin, radius * (2.0 - 2.0 * age).min(1.0), color),
        }
    }

    fn move_gib(&mut self, path: &mut Trajectory) -> Vec3 {
        if path.kind != TrajectoryKind::GRAVITY {
            return path.base;
        }
        let hit = self.surroundings(EntityId::NONE).ray(
            path.at(self.previous_frame.max(path.time)),
            path.at(self.now),
            Contents::SOLID,
        );
        if let Some(blood) =
            self.media.shader(shader::BLOOD_TRAIL).filter(|_| self.now / 120 != self.previous_frame / 120)
        {
            self.effects.add(
                Effect::still(sprite_at(blood, hit.end, 8.0), self.now, 700)
                    .growing(10.0)
                    .drifting(Vec3::Z * -30.0)
                    .fading(Fade::Alpha),
            );
        }
        if hit.fraction < 1.0 {
            let (velocity, normal) = (path.velocity_at(self.now), hit.plane.normal);
            let rebound = (velocity - 2.0 * velocity.dot(normal) * normal) * 0.45;
            if velocity.length() > 250.0 {
                self.leave_decal(Decal {
                    shader: shader::BLOOD_MARK,
                    origin: hit.end,
                    normal,
                    radius: 20.0,
                    color: [255; 4],
                });
            }
            let rests = hit.all_solid.get() || (normal.z > 0.0 && rebound.z < 40.0);
            *path = if rests {
                Trajectory::resting(hit.end)
            } else {
                Trajectory::moving(path.kind, hit.end, rebound, self.now)
            };
        }
        hit.end
    }

    fn add_ribbon(&self, Ribbon { shader, ends: [start, end], half_width, tile, color }: Ribbon) {
        let eye = self.camera.view.origin;
        let side = (start - eye).cross(end - eye).normalize_or(self.camera.view.axes[1]) * half_width;
        let length = tile.map_or(1.0, |tile| start.distance(end) / tile);
        let corners = [
            (start + side, [0.0, 0.0]),
            (start - side, [0.0, 1.0]),
            (end - side, [length, 1.0]),
            (end + side, [length, 0.0]),
        ];
        self.host.add_polygon(shader, &corners.map(|(position, tex_coord)| PolyVert { position, tex_coord, color }));
    }
}
