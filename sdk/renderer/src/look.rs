//! A material that the host or a renderer keeps, and which of its stages can be drawn together.

use std::ops::Range;

use crate::{AlphaTest, Blend, Cull, Deform, DepthTest, Few, Material, Stage, StructSize};

/// A [`Material`] that can be kept.
#[expect(missing_docs, reason = "the fields are a material's")]
pub struct Look {
    pub cull: Cull,
    pub polygon_offset: bool,
    pub deforms: Few<Deform, 3>,
    pub stages: Vec<Stage>,
}

impl From<&Material<'_>> for Look {
    fn from(material: &Material) -> Self {
        let Material { cull, polygon_offset, deforms, stages, .. } = *material;
        Self { cull, polygon_offset, deforms, stages: stages.iter().copied().collect() }
    }
}

impl Look {
    /// In the form that crosses the boundary.
    pub fn lend(&self) -> Material<'_> {
        let Self { cull, polygon_offset, deforms, ref stages } = *self;
        Material { size: StructSize::of::<Material>(), cull, polygon_offset, deforms, stages: stages[..].into() }
    }

    /// Its stages in runs that each make one pass: blend the others into the run's first, and that into the picture.
    pub fn passes(&self) -> impl Iterator<Item = Range<usize>> {
        collapse(&self.stages)
    }
}

fn collapse(stages: &[Stage]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (head, rest) = stages[next..].split_first()?;
        let first = next;
        next += 1 + rest.iter().take_while(|stage| joins(head, stage)).count();
        Some(first..next)
    })
}

/// Whether `stage` can be blended within the pass: it must cover the same pixels as `head`, and not need the picture.
fn joins(head: &Stage, stage: &Stage) -> bool {
    let same_pixels = head.alpha_test == AlphaTest::None && stage.depth_test == head.depth_test;
    match head.blend {
        // The head's colour is all there is beneath, and its depth marks just the pixels that it kept.
        Blend::REPLACE => head.depth_write && (same_pixels || stage.depth_test == DepthTest::Equal),
        // Sums and products come out the same in any order.
        Blend::ADD | Blend::FILTER => {
            same_pixels && stage.blend == head.blend && (head.depth_write || !stage.depth_write)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn stages_join_only_where_the_picture_would_be_the_same() {
        let opaque = Stage::new(Source::White);
        let blended = |blend| Stage { blend, depth_write: false, ..opaque };
        let (add, filter, mix) = (blended(Blend::ADD), blended(Blend::FILTER), blended(Blend::ALPHA));
        let grate = Stage { alpha_test: AlphaTest::AtLeastHalf, ..opaque };
        let on_the_bars = Stage { depth_test: DepthTest::Equal, ..filter };
        let lengths = |stages: &[Stage]| collapse(stages).map(|run| run.len()).collect::<Vec<_>>();
        assert_eq!(lengths(&[opaque, mix, filter, add]), [4]);
        assert_eq!(lengths(&[grate, on_the_bars, add]), [2, 1]);
        assert_eq!(lengths(&[add, add, filter, filter, mix, mix]), [2, 2, 1, 1]);
        assert_eq!(lengths(&[add, opaque, filter]), [1, 2]);
    }
}
