//! The coarse mesh that stands in for a curved surface.

use glam::Vec3;

use super::{TOLERANCE, TooComplex};

/// A curve is followed until it strays less than this from its chord.
const FLATNESS: f32 = 16.0;
const MAX_LINES: usize = 129;
/// More halvings than this cannot fit in [`MAX_LINES`] on any map of finite size.
const MAX_HALVINGS: u32 = 16;

type Line = Vec<Vec3>;

/// Points on a patch, as lines of equal length.
pub(super) struct Grid {
    pub lines: Vec<Line>,
    /// Whether the last line meets the first.
    pub wraps_across: bool,
    /// Whether each line ends where it began.
    pub wraps_along: bool,
}

impl Grid {
    /// Tessellates rows of `width` control points.
    pub(super) fn new(points: &[Vec3], width: usize) -> Result<Self, TooComplex> {
        let rows: Vec<Line> = points.chunks_exact(width).map(<[Vec3]>::to_vec).collect();
        let columns = transpose(&rows);
        let wraps_along = wraps(&columns);
        let rows = transpose(&refine(&columns)?);
        Ok(Self { wraps_across: wraps(&rows), lines: refine(&rows)?, wraps_along })
    }

    /// The number of cells across the lines and along them.
    pub(super) fn cells(&self) -> (usize, usize) {
        (self.lines.len() - 1, self.lines[0].len() - 1)
    }

    /// A cell's corners, in order around it.
    pub(super) fn corners(&self, i: usize, j: usize) -> [Vec3; 4] {
        [self.lines[i][j], self.lines[i + 1][j], self.lines[i + 1][j + 1], self.lines[i][j + 1]]
    }
}

fn transpose(lines: &[Line]) -> Vec<Line> {
    (0..lines[0].len()).map(|j| lines.iter().map(|line| line[j]).collect()).collect()
}

fn coincide(a: &Line, b: &Line) -> bool {
    a.iter().zip(b).all(|(a, b)| (*a - *b).abs().max_element() <= TOLERANCE)
}

fn wraps(lines: &[Line]) -> bool {
    coincide(&lines[0], &lines[lines.len() - 1])
}

/// Replaces control lines by lines on the surface.
fn refine(control: &[Line]) -> Result<Vec<Line>, TooComplex> {
    let mut lines = vec![control[0].clone()];
    for triple in control.windows(3).step_by(2) {
        follow_curve([&triple[0], &triple[1], &triple[2]], 0, &mut lines)?;
    }
    lines.dedup_by(|line, kept| coincide(line, kept));
    Ok(lines)
}

/// Appends the lines of one quadratic span, all but its first.
fn follow_curve([a, b, c]: [&Line; 3], halvings: u32, lines: &mut Vec<Line>) -> Result<(), TooComplex> {
    if lines.len() >= MAX_LINES || halvings > MAX_HALVINGS {
        return Err(TooComplex);
    }
    let between = |p: &Line, q: &Line| -> Line { p.iter().zip(q).map(|(p, q)| 0.5 * (*p + *q)).collect() };
    let (left, right) = (between(a, b), between(b, c));
    let middle = between(&left, &right);
    if middle.iter().zip(between(a, c)).all(|(on_curve, on_chord)| (*on_curve - on_chord).length() < FLATNESS) {
        lines.push(c.clone());
        return Ok(());
    }
    follow_curve([a, &left, &middle], halvings + 1, lines)?;
    follow_curve([&middle, &right, c], halvings + 1, lines)
}
