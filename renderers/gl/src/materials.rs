//! Materials, and the passes that draw them. A pass is made when it is first needed.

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
    pub(crate) state: PassState,
    /// Those whose images it samples.
    pub(crate) stages: Range<usize>,
}

/// What a material's passes depend on, besides itself.
#[derive(Clone, Copy, PartialEq)]
struct Use {
    kind: std::mem::Discriminant<Pass>,
    posed: bool,
}

struct Entry {
    look: Look,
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
        self.0.push(Entry { look, uses: Vec::new() });
    }

    pub(crate) fn passes(
        &mut self,
        device: &Device,
        programs: &mut Programs,
        draw: &Draw,
        posed: bool,
    ) -> Result<(&Look, &[ReadyPass])> {
        let Entry { look, uses } = &mut self.0[draw.material.index()];
        let wanted = Use { kind: std::mem::discriminant(&draw.pass), posed };
        let known = uses.iter().position(|(known, _)| *known == wanted);
        if known.is_none() {
            let ready = |(shader, state, stages): Plan| -> Result<ReadyPass> {
                Ok(ReadyPass { program: programs.get(device, shader.text)?, inputs: shader.inputs, state, stages })
            };
            uses.push((wanted, look.plan(draw.pass, posed).into_iter().map(ready).collect::<Result<_>>()?));
        }
        Ok((look, &uses[known.unwrap_or(uses.len() - 1)].1))
    }
}

type Plan = (Shader, PassState, Range<usize>);

impl Look {
    fn plan(&self, pass: Pass, posed: bool) -> Vec<Plan> {
        let writer = || Writer::new(self, posed);
        let overlay =
            |shader, blend, depth_test| vec![(shader, PassState { blend, depth_test, depth_write: false }, 0..0)];
        let stages = |run: Range<usize>| {
            let Stage { blend, depth_test, depth_write, .. } = self.stages[run.start];
            let shader = writer().stages(run.clone(), matches!(pass, Pass::FadedStages(_)));
            (shader, PassState { blend, depth_test, depth_write }, run)
        };
        match pass {
            Pass::Stages | Pass::FadedStages(_) => collapse(&self.stages).map(stages).collect(),
            Pass::Light(_) => overlay(writer().light(), Blend::BRIGHTEN, DepthTest::Equal),
            Pass::Fog(_) => overlay(writer().fog(), Blend::ALPHA, DepthTest::Equal),
            Pass::FogVolume(_) => overlay(writer().fog(), Blend::ALPHA, DepthTest::LessOrEqual),
        }
    }
}
