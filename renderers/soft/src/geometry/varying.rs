//! What a step needs at each vertex.

use temblor_renderer::glam::{Vec3A, Vec4};
use temblor_renderer::{Fog, FogFade, Options, Vertex};

use crate::assets::relit;
use crate::plan::{Fill, Placement, Step};

#[derive(Clone, Copy)]
pub(crate) struct Varying {
    /// In a texture; or the depth, and the share of it that is in fog; or the offset from a light.
    pub(crate) coordinates: Vec3A,
    pub(crate) color: Vec4,
}

pub(super) struct Corner {
    pub(super) vertex: Vertex,
    pub(super) excess: u8,
    pub(super) depth: f32,
}

impl Corner {
    #[inline]
    pub(super) fn vary(&self, step: &Step, Placement { instance, eye, .. }: &Placement, options: &Options) -> Varying {
        let Self { mut vertex, excess, depth } = *self;
        let share = |fog: Fog| Fog::share(fog.surface.height(*eye), fog.surface.height(vertex.position));
        let coordinates = match step.fill {
            Fill::White | Fill::Outline => Vec3A::ZERO,
            Fill::Fog(fog) => Vec3A::new(depth, share(fog), 0.0),
            Fill::Light(light) => (vertex.position - light.origin).into(),
            _ => (step.transform.apply(step.stage.tc_gen.at(&vertex, *eye), vertex.position), 0.0).into(),
        };
        let fade = |channels: Vec4| step.fog.map_or(Vec4::ONE, |fog| 1.0 - channels * fog.density(depth, share(fog)));
        let tint = match step.stage.fog_fade {
            FogFade::None => step.tint,
            FogFade::Color => step.tint * fade(1.0 - Vec4::W),
            FogFade::Alpha => step.tint * fade(Vec4::W),
            FogFade::Both => step.tint * fade(Vec4::ONE),
        };
        if step.relights {
            vertex.color = relit(options, vertex.color, excess);
        }
        Varying { coordinates, color: tint * step.stage.shade(&vertex, instance, *eye) }
    }
}
