//! Cuts a face along a grid, for what is worked out only at vertices.

use glam::Vec3;

use crate::bsp::limits::Budget;
use crate::bsp::{BspError, Lump};

/// A vast face gets larger cells instead of more than this many each way.
const MOST_CUTS: f32 = 48.0;

/// Convex pieces. The grid is the world's, so neighbours are cut at the same places. New corners are paid for
/// as they are made, since a face that is neither flat nor convex can have millions.
pub(super) fn subdivide(corners: &[Vec3], cell: f32, budget: &mut Budget) -> Result<Vec<Vec<Vec3>>, BspError> {
    let (low, high) =
        corners.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
    let cell = cell * ((high - low).max_element() / (cell * MOST_CUTS)).log2().ceil().max(0.0).exp2();
    let mut pieces = vec![corners.to_vec()];
    for axis in 0..3 {
        let first = (low[axis] / cell).floor();
        let cuts = (1..=MOST_CUTS as u8 + 1)
            .map(|number| (first + f32::from(number)) * cell)
            .take_while(|&cut| cut < high[axis]);
        for mut rest in std::mem::take(&mut pieces) {
            for cut in cuts.clone() {
                let slice = keep(&rest, |corner| cut - corner[axis]);
                budget.spend(slice.len(), Lump::Faces)?;
                pieces.extend((slice.len() >= 3).then_some(slice));
                rest = keep(&rest, |corner| corner[axis] - cut);
            }
            pieces.extend((rest.len() >= 3).then_some(rest));
        }
    }
    Ok(pieces)
}

/// The part whose height is not negative.
fn keep(corners: &[Vec3], height: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        kept.extend((height(from) >= 0.0).then_some(from));
        if height(from) * height(to) < 0.0 {
            kept.push(from.lerp(to, height(from) / (height(from) - height(to))));
        }
    }
    if corners.iter().any(|&corner| height(corner) > 0.0) { kept } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_fill_the_face_and_fit_the_cells() {
        let area = |piece: &[Vec3]| {
            piece.windows(2).map(|pair| (pair[0] - piece[0]).cross(pair[1] - piece[0]).z / 2.0).sum::<f32>()
        };
        let face = [Vec3::new(-10.0, 0.0, 5.0), Vec3::new(100.0, 0.0, 5.0), Vec3::new(64.0, 64.0, 5.0)];
        let pieces = subdivide(&face, 32.0, &mut Budget::new(99, "corners")).unwrap();
        assert!((pieces.iter().map(|piece| area(piece)).sum::<f32>() - area(&face)).abs() < 0.01);
        assert!(pieces.len() == 8 && pieces.iter().all(|piece| (0.0..=1024.0).contains(&area(piece))), "{pieces:?}");
        let vast = |limit| subdivide(&face.map(|corner| corner * 1e4), 32.0, &mut Budget::new(limit, "corners"));
        assert!(vast(20_000).unwrap().len() < 2500);
        assert_eq!(vast(99).unwrap_err().to_string(), "faces lump: it describes over 99 corners");
    }
}
