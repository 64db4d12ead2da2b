//! Short-lived things that only this client knows of.

use std::collections::VecDeque;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{
    Contents, EntityId, PolyVert, RefEntity, RefEntityKind, ShaderId, Trajectory, TrajectoryKind,
};
use temblor_rules::Motion;

use super::{Decal, scaled, sprite_at};
use crate::media::shader;
use crate::{Cgame, Mod};

/// Beyond this many the oldest go, which leaves room in the scene for the match itself.
const MOST: usize = 768;
/// The share of its speed that debris keeps at a bounce.
const BOUNCE: f32 = 0.5;
/// Debris sinks into the floor in its last this many milliseconds.
const SINK_TIME: i32 = 1000;
/// Milliseconds between the drops that a gib leaves.
const DRIP_INTERVAL: i32 = 150;

/// Every effect that has not run out.
#[derive(Default)]
pub struct Effects(VecDeque<Effect>);

/// Something that is seen for a while, and touches nothing.
#[derive(Clone, Copy)]
pub struct Effect {
    /// What is seen.
    pub form: Form,
    /// Where it goes.
    pub path: Trajectory,
    /// When it appears.
    pub born: i32,
    /// For how many milliseconds.
    pub lifetime: i32,
    /// How it vanishes meanwhile.
    pub fade: Fade,
}

/// What an [`Effect`] shows.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Form {
    /// A sprite whose radius, or a model whose scale, grows by so much over its life.
    Thing { entity: RefEntity, growth: f32 },
    /// A model that tumbles and bounces until it comes to rest.
    Debris { entity: RefEntity, bleeds: bool },
    /// A strip, whose ends are counted from the effect's place.
    Ribbon(Ribbon),
    /// A light, which dies away over the second half of its life.
    Light { radius: f32, color: [f32; 3] },
}

/// What a material needs lowered to vanish.
#[derive(Clone, Copy)]
pub enum Fade {
    /// It fades by itself, or not at all.
    Nothing,
    /// For one that is blended.
    Alpha,
    /// For one that is added.
    Brightness,
}

/// A strip between two points that faces the viewer.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Ribbon {
    pub shader: ShaderId,
    pub ends: [Vec3; 2],
    pub half_width: f32,
    /// The length after which its material repeats; `None` stretches it.
    pub tile: Option<f32>,
    pub color: [u8; 4],
}

impl Effects {
    /// Shows an effect from its birth until it runs out.
    pub fn add(&mut self, effect: Effect) {
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        self.0.push_back(effect);
    }
}

impl Effect {
    /// A model or a sprite that stays where it is, with its material starting at its birth.
    pub fn still(entity: RefEntity, born: i32, lifetime: i32) -> Self {
        let form = Form::Thing { entity: RefEntity { shader_time: born as f32 / 1000.0, ..entity }, growth: 0.0 };
        Self { form, path: Trajectory::resting(entity.origin), born, lifetime, fade: Fade::Nothing }
    }

    /// A strip that stays where it is.
    pub fn ribbon(ribbon: Ribbon, born: i32, lifetime: i32) -> Self {
        Self { form: Form::Ribbon(ribbon), path: Trajectory::default(), born, lifetime, fade: Fade::Nothing }
    }

    /// Something that flies in an arc.
    pub fn thrown(form: Form, origin: Vec3, velocity: Vec3, born: i32, lifetime: i32) -> Self {
        let path = Trajectory::moving(TrajectoryKind::GRAVITY, origin, velocity, born);
        Self { form, path, born, lifetime, fade: Fade::Nothing }
    }

    /// With a [`Form::Thing`]'s growth.
    pub fn growing(mut self, by: f32) -> Self {
        if let Form::Thing { growth, .. } = &mut self.form {
            *growth = by;
        }
        self
    }

    /// Moving in a straight line.
    pub fn drifting(self, velocity: Vec3) -> Self {
        Self { path: Trajectory::moving(TrajectoryKind::LINEAR, self.path.base, velocity, self.born), ..self }
    }

    /// Vanishing over its life.
    pub fn fading(self, fade: Fade) -> Self {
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
        for effect in effects.iter_mut().filter(|effect| effect.born <= now) {
            self.add_effect(effect);
        }
        let newborn = std::mem::replace(&mut self.effects.0, effects);
        newborn.into_iter().for_each(|effect| self.effects.add(effect));
    }

    fn add_effect(&mut self, effect: &mut Effect) {
        let (age, origin) = ((self.now - effect.born) as f32 / effect.lifetime as f32, effect.path.at(self.now));
        match effect.form {
            Form::Thing { entity, growth } => {
                let (radius, color) = (entity.radius + growth * age, effect.tint(entity.color, 1.0 - age));
                match entity.kind {
                    // A sprite around the eye would fill the screen.
                    RefEntityKind::SPRITE if origin.distance(self.camera.view.origin) < radius => {}
                    RefEntityKind::MODEL => {
                        self.host.add_entity(&scaled(RefEntity { origin, color, ..entity }, 1.0 + growth * age))
                    }
                    _ => self.host.add_entity(&RefEntity { origin, radius, color, ..entity }),
                }
            }
            Form::Debris { entity, bleeds } => {
                let sunk = (self.now - (effect.born + effect.lifetime - SINK_TIME)).max(0) as f32 / SINK_TIME as f32;
                let origin = self.move_debris(&mut effect.path, bleeds) - Vec3::Z * 16.0 * sunk;
                let axes = match effect.path.kind {
                    TrajectoryKind::GRAVITY => {
                        Basis::new(effect.path.delta * (self.now - effect.born) as f32 * 0.003).axes()
                    }
                    _ => entity.axes,
                };
                self.host.add_entity(&RefEntity { origin, axes, ..entity });
            }
            Form::Ribbon(ribbon) => {
                let ends = ribbon.ends.map(|end| end + origin);
                self.add_ribbon(Ribbon { ends, color: effect.tint(ribbon.color, 1.0 - age), ..ribbon });
            }
            Form::Light { radius, color } => self.host.add_light(origin, radius * (2.0 - 2.0 * age).min(1.0), color),
        }
    }

    fn move_debris(&mut self, path: &mut Trajectory, bleeds: bool) -> Vec3 {
        if path.kind != TrajectoryKind::GRAVITY {
            return path.base;
        }
        let [from, to] = [self.previous_frame.max(path.time), self.now].map(|time| path.at(time));
        let hit = self.ray(EntityId::NONE, from, to, Contents::SOLID);
        let drips = bleeds && self.passes(self.now - self.now % DRIP_INTERVAL);
        if let Some(blood) = self.media.shader(shader::BLOOD_TRAIL).filter(|_| drips) {
            let drop = Effect::still(sprite_at(blood, hit.end, 16.0), self.now, 2000);
            self.effects.add(drop.growing(20.0).drifting(Vec3::Z * -20.0).fading(Fade::Alpha));
        }
        if hit.fraction < 1.0 {
            let (velocity, normal) = (path.velocity_at(self.now), hit.plane.normal);
            if bleeds && velocity.length() > 250.0 {
                let radius = 16.0 + 24.0 * self.random.unit();
                self.leave_decal(Decal {
                    shader: shader::BLOOD_MARK,
                    origin: hit.end,
                    normal,
                    radius,
                    color: [255; 4],
                });
            }
            let rebound = velocity.reflect(normal.normalize_or(Vec3::Z)) * BOUNCE;
            *path = match hit.all_solid.get() || (normal.z > 0.0 && rebound.z < 40.0) {
                true => Trajectory::resting(hit.end),
                false => Trajectory::moving(path.kind, hit.end, rebound, self.now),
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
