//! A level's materials, and what each hides. Their passes are made when they are first needed, or foreseen.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use temblor_renderer::*;

use crate::device::Device;
use crate::foresight::{Guess, guesses};
use crate::passes::{self, ReadyPass, Use};
use crate::programs::Programs;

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
            && draw.pass.paints_stages()
            && draw.depth_range != DepthRange::Far
            && view.projection != Projection::Flat
    }

    /// Whether nothing of the picture beneath shows in any pixel that a draw paints, and each of those gets its depth.
    pub(crate) fn covers(&self, draw: &Draw) -> bool {
        self.entries[draw.material.index()].covers && draw.pass.paints_stages() && draw.depth_range != DepthRange::Far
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
            uses.push((wanted, passes::compile(device, programs, look, wanted)?));
        }
        Ok((look, &uses[known.unwrap_or(uses.len() - 1)].1))
    }
}

fn replaces_and_hides(stage: &Stage) -> bool {
    stage.blend == Blend::REPLACE && stage.depth_write && stage.depth_test == DepthTest::LessOrEqual
}

fn covers(look: &Look) -> bool {
    look.stages.split_first().is_some_and(|(head, rest)| {
        let stays_within = |stage: &Stage| match stage.depth_test {
            DepthTest::Equal => true,
            DepthTest::LessOrEqual => head.alpha_test == AlphaTest::None,
            DepthTest::Always => false,
        };
        replaces_and_hides(head) && rest.iter().all(stays_within)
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
    replaces_and_hides(head).then(|| shape.finish())
}
