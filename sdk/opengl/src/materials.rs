//! Materials, and the passes that draw them. A pass is made when it is first needed, or foreseen.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

use temblor_renderer::*;

use crate::device::{Device, PassState};
use crate::foresight::{Guess, guesses};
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

struct Entry {
    look: Look,
    solid_shape: Option<u64>,
    covers: bool,
    /// Seldom more than two.
    uses: Vec<(Use, Vec<ReadyPass>)>,
}

#[derive(Default)]
pub(crate) struct Materials {
    entries: Vec<Entry>,
    /// How many have been given by [`Self::next_unprepared`].
    prepared: usize,
}

impl Materials {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.prepared = 0;
    }

    /// Each material once, with the ways in which it will probably be drawn.
    pub(crate) fn next_unprepared(&mut self) -> Option<(MaterialId, &'static [Guess])> {
        let next = (MaterialId(self.prepared as u32), guesses(&self.entries.get(self.prepared)?.look));
        self.prepared += 1;
        Some(next)
    }

    pub(crate) fn add(&mut self, material: &Material) {
        let look = Look::from(material);
        self.entries.push(Entry { solid_shape: solid_shape(&look), covers: covers(&look), look, uses: Vec::new() });
    }

    pub(crate) fn is_opaque(&self, material: MaterialId) -> bool {
        let head = self.entries[material.index()].look.stages.first();
        head.is_some_and(|head| head.depth_write && head.blend == Blend::REPLACE)
    }

    /// Whether a draw hides what is behind it, and is not sky.
    pub(crate) fn is_solid(&self, view: &View, draw: &Draw) -> bool {
        self.is_opaque(draw.material)
            && matches!(draw.pass, Pass::Stages | Pass::FadedStages(_))
            && draw.depth_range != DepthRange::Far
            && view.projection != Projection::Flat
    }

    /// Whether nothing of the picture beneath shows in any pixel that a draw paints, and each of those gets its depth.
    pub(crate) fn covers(&self, draw: &Draw) -> bool {
        self.entries[draw.material.index()].covers
            && matches!(draw.pass, Pass::Stages | Pass::FadedStages(_))
            && draw.depth_range != DepthRange::Far
    }

    /// Whether a draw that [covers](Self::covers) is of the world's mesh as it stands, with no holes.
    pub(crate) fn is_plain_wall(&self, draw: &Draw) -> bool {
        let Look { cull, polygon_offset, deforms, stages } = &self.entries[draw.material.index()].look;
        (draw.instance, draw.depth_range, *cull) == (0, DepthRange::Full, Cull::Back)
            && draw.mesh != MeshId::FRAME
            && !polygon_offset
            && deforms.is_empty()
            && stages[0].alpha_test == AlphaTest::None
    }

    /// For a material that hides what is behind it in one pass, a number that those with the same program share.
    pub(crate) fn solid_shape(&self, material: MaterialId) -> Option<u64> {
        self.entries[material.index()].solid_shape
    }

    pub(crate) fn passes(
        &mut self,
        device: &Device,
        programs: &mut Programs,
        material: MaterialId,
        wanted: Use,
    ) -> Result<(&Look, &[ReadyPass])> {
        let Entry { look, uses, .. } = &mut self.entries[material.index()];
        let known = uses.iter().position(|(known, _)| *known == wanted);
        if known.is_none() {
            let ready = |(shader, state, stages): Plan| -> Result<ReadyPass> {
                let Shader { text, inputs, copies_at_once } = shader;
                Ok(ReadyPass { program: programs.get(device, text)?, inputs, copies_at_once, state, stages })
            };
            uses.push((wanted, plan(look, wanted).into_iter().map(ready).collect::<Result<_>>()?));
        }
        Ok((look, &uses[known.unwrap_or(uses.len() - 1)].1))
    }
}

type Plan = (Shader, PassState, Range<usize>);

fn covers(look: &Look) -> bool {
    look.stages.split_first().is_some_and(|(head, rest)| {
        let stays_within = |stage: &Stage| match stage.depth_test {
            DepthTest::Equal => true,
            DepthTest::LessOrEqual => head.alpha_test == AlphaTest::None,
            DepthTest::Always => false,
        };
        (head.blend, head.depth_write, head.depth_test) == (Blend::REPLACE, true, DepthTest::LessOrEqual)
            && rest.iter().all(stays_within)
    })
}

fn solid_shape(look: &Look) -> Option<u64> {
    let head = look.stages.first().filter(|_| look.passes().count() == 1 && !look.polygon_offset)?;
    let mut shape = DefaultHasher::new();
    look.deforms.len().hash(&mut shape);
    for Stage { source, tc_gen, tc_mods, color, alpha, alpha_test, .. } in &look.stages {
        (discriminant(source), discriminant(tc_gen), tc_mods.is_empty()).hash(&mut shape);
        (discriminant(color), discriminant(alpha), discriminant(alpha_test)).hash(&mut shape);
    }
    let is_solid = head.blend == Blend::REPLACE && head.depth_write && head.depth_test == DepthTest::LessOrEqual;
    is_solid.then(|| shape.finish())
}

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
