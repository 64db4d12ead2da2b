//! The passes that draw a material in one way.

use std::ops::Range;

use temblor_renderer::*;

use crate::device::{Device, PassState};
use crate::glsl::{Shader, Writer};
use crate::inputs::Inputs;
use crate::programs::{ProgramId, Programs};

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
    pub(crate) separate_stages: bool,
    pub(crate) brightness: Brightness,
    /// [`Style::SOLIDS`](crate::Style::SOLIDS), where it applies.
    pub(crate) style: Option<&'static str>,
    /// Whether that takes the vertices' colours for light, as it does in a static mesh.
    pub(crate) colors_are_light: bool,
}

/// A [`Pass`] without its number, the outlines of triangles, or their depths alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Paint {
    Stages { in_fog: bool },
    Light,
    Fog(DepthTest),
    Outline,
    Depth,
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
    pub(crate) fn of(options: &Options, streamed: bool) -> Self {
        match [options.light_scale, options.light_ceiling, options.intensity] == [1.0; 3] {
            true => Self::AsStored,
            false if streamed => Self::Adjusted,
            false => Self::AdjustedWithColors,
        }
    }
}

impl Use {
    /// For the stages of one copy of a mesh with no poses, in a view with depth.
    pub(crate) fn plain(options: &Options, streamed: bool, style: Option<&'static str>) -> Self {
        Self {
            paint: Paint::Stages { in_fog: false },
            posed: false,
            copied: false,
            separate_stages: options.separate_stages,
            brightness: Brightness::of(options, streamed),
            style,
            colors_are_light: style.is_some() && !streamed,
        }
    }
}

pub(crate) fn compile(device: &Device, programs: &mut Programs, look: &Look, wanted: Use) -> Result<Vec<ReadyPass>> {
    let ready = |(shader, state, stages): Plan| -> Result<ReadyPass> {
        let Shader { text, inputs, copies_at_once } = shader;
        Ok(ReadyPass { program: programs.get(device, text)?, inputs, copies_at_once, state, stages })
    };
    plan(look, wanted).into_iter().map(ready).collect()
}

type Plan = (Shader, PassState, Range<usize>);

fn plan(look: &Look, wanted @ Use { paint, .. }: Use) -> Vec<Plan> {
    let writer = || Writer::new(look, wanted);
    let overlay = |shader, blend, depth_test| vec![(shader, PassState { blend, depth_test, depth_write: false }, 0..0)];
    let stages = |run: Range<usize>| {
        let Stage { blend, depth_test, depth_write, .. } = look.stages[run.start];
        let shader = writer().stages(run.clone(), paint == Paint::Stages { in_fog: true });
        (shader, PassState { blend, depth_test, depth_write }, run)
    };
    match paint {
        Paint::Stages { .. } if wanted.separate_stages => (0..look.stages.len()).map(|at| stages(at..at + 1)).collect(),
        Paint::Stages { .. } => look.passes().map(stages).collect(),
        Paint::Light => overlay(writer().light(), Blend::BRIGHTEN, DepthTest::Equal),
        Paint::Fog(depth_test) => overlay(writer().fog(), Blend::ALPHA, depth_test),
        Paint::Outline => overlay(writer().white(), Blend::REPLACE, DepthTest::Always),
        Paint::Depth => {
            let state = PassState { blend: Blend::REPLACE, depth_test: DepthTest::LessOrEqual, depth_write: true };
            vec![(writer().white(), state, 0..0)]
        }
    }
}
