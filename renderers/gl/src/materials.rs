//! Materials, and the passes that draw them. A pass is made when it is first needed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

use temblor_renderer::*;

use crate::device::{Device, PassState};
use crate::glsl::{Shader, Writer};
use crate::inputs::Inputs;
use crate::passes::collapse;
use crate::programs::{ProgramId, Programs};

/// The renderer's copy of a material.
pub(crate) struct Look {
    pub(crate) cull: Cull,
    pub(crate) polygon_offset: bool,
    pub(crate) deforms: Few<Deform, 3>,
    pub(crate) stages: Vec<Stage>,
}

pub(crate) struct ReadyPass {
    pub(crate) program: ProgramId,
    pub(crate) inputs: Inputs,
    pub(crate) copies_at_once: usize,
    pub(crate) state: PassState,
    /// Those whose images it samples.
    pub(crate) stages: Range<usize>,
}

/// What a material's passes depend on, besides itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Use {
    pub(crate) paint: Paint,
    pub(crate) posed: bool,
    /// Whether one call draws several instances.
    pub(crate) copied: bool,
    pub(crate) brightness: Brightness,
}

/// A [`Pass`] without its number, or the outlines of triangles.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Paint {
    Stages { in_fog: bool },
    Light,
    Fog(DepthTest),
    Outline,
}

impl From<Pass> for Paint {
    fn from(pass: Pass) -> Self {
        match pass {
            Pass::Stages => Self::Stages { in_fog: false },
            Pass::FadedStages(_) => Self::Stages { in_fog: true },
            Pass::Light(_) => Self::Light,
            Pass::Fog(_) => Self::Fog(DepthTest::Equal),
            Pass::FogVolume(_) => Self::Fog(DepthTest::LessOrEqual),
        }
    }
}

/// What the player's settings change. Each has programs of its own, so the settings cost nothing while they are off.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Brightness {
    AsStored,
    /// Images, lightmaps and the light on models.
    Adjusted,
    /// Vertex colours too, which in a static mesh are light.
    AdjustedWithColors,
}

impl Brightness {
    pub(crate) fn of(options: &Options, view: &View, draw: &Draw) -> Self {
        let as_stored = [options.light_scale, options.light_ceiling, options.intensity] == [1.0; 3];
        match draw.mesh {
            _ if as_stored || view.projection == Projection::Flat => Self::AsStored,
            MeshId::FRAME => Self::Adjusted,
            _ => Self::AdjustedWithColors,
        }
    }
}

struct Entry {
    look: Look,
    solid_shape: Option<u64>,
    /// Seldom more than two.
    uses: Vec<(Use, Vec<ReadyPass>)>,
}

#[derive(Default)]
pub(crate) struct Materials(Vec<Entry>);

impl Materials {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn add(&mut self, material: &Material) {
        let Material { cull, polygon_offset, deforms, stages, .. } = *material;
        let look = Look { cull, polygon_offset, deforms, stages: stages.iter().copied().collect() };
        self.0.push(Entry { solid_shape: look.solid_shape(), look, uses: Vec::new() });
    }

    /// For a material that hides what is behind it in one pass, a number that those with the same program share.
    pub(crate) fn solid_shape(&self, material: MaterialId) -> Option<u64> {
        self.0[material.index()].solid_shape
    }

    pub(crate) fn passes(
        &mut self,
        device: &Device,
        programs: &mut Programs,
        material: MaterialId,
        wanted: Use,
    ) -> Result<(&Look, &[ReadyPass])> {
        let Entry { look, uses, .. } = &mut self.0[material.index()];
        let known = uses.iter().position(|(known, _)| *known == wanted);
        if known.is_none() {
            let ready = |(shader, state, stages): Plan| -> Result<ReadyPass> {
                let Shader { text, inputs, copies_at_once } = shader;
                Ok(ReadyPass { program: programs.get(device, text)?, inputs, copies_at_once, state, stages })
            };
            uses.push((wanted, look.plan(wanted).into_iter().map(ready).collect::<Result<_>>()?));
        }
        Ok((look, &uses[known.unwrap_or(uses.len() - 1)].1))
    }
}

type Plan = (Shader, PassState, Range<usize>);

impl Look {
    fn solid_shape(&self) -> Option<u64> {
        let head = self.stages.first().filter(|_| collapse(&self.stages).count() == 1 && !self.polygon_offset)?;
        let mut shape = DefaultHasher::new();
        self.deforms.len().hash(&mut shape);
        for Stage { source, tc_gen, tc_mods, color, alpha, alpha_test, .. } in &self.stages {
            (discriminant(source), discriminant(tc_gen), tc_mods.is_empty()).hash(&mut shape);
            (discriminant(color), discriminant(alpha), discriminant(alpha_test)).hash(&mut shape);
        }
        let is_solid = head.blend == Blend::REPLACE && head.depth_write && head.depth_test == DepthTest::LessOrEqual;
        is_solid.then(|| shape.finish())
    }
    fn plan(&self, wanted @ Use { paint, .. }: Use) -> Vec<Plan> {
        let writer = || Writer::new(self, wanted);
        let overlay =
            |shader, blend, depth_test| vec![(shader, PassState { blend, depth_test, depth_write: false }, 0..0)];
        let stages = |run: Range<usize>| {
            let Stage { blend, depth_test, depth_write, .. } = self.stages[run.start];
            let shader = writer().stages(run.clone(), paint == Paint::Stages { in_fog: true });
            (shader, PassState { blend, depth_test, depth_write }, run)
        };
        match paint {
            Paint::Stages { .. } => collapse(&self.stages).map(stages).collect(),
            Paint::Light => overlay(writer().light(), Blend::BRIGHTEN, DepthTest::Equal),
            Paint::Fog(depth_test) => overlay(writer().fog(), Blend::ALPHA, depth_test),
            Paint::Outline => overlay(writer().outline(), Blend::REPLACE, DepthTest::Always),
        }
    }
}
