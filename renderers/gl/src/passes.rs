//! Which stages can be drawn together.

use std::ops::Range;

use temblor_renderer::{AlphaTest, Blend, DepthTest, Stage};

/// Splits stages into runs that each make one pass, with the state of the run's first stage.
pub(crate) fn collapse(stages: &[Stage]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (head, rest) = stages[next..].split_first()?;
        let first = next;
        next += 1 + rest.iter().take_while(|stage| joins(head, stage)).count();
        Some(first..next)
    })
}

/// Whether a program can blend `stage` in itself: it must cover the same pixels as `head`, and not need the picture.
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
    use temblor_renderer::Source;

    use super::*;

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
