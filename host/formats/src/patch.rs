//! Curved patches as grids of triangles, for drawing.
//!
//! Every span of three control points is halved until it lies within four units of its chords. Patches that share
//! a curved edge then take the finer of their two divisions, so that no crack opens between them.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use crate::bsp::{Bsp, Shape, Vertex};

/// How far a curve may stray from its triangles, in units.
const MAX_ERROR: f32 = 4.0;
/// A span that bends less than this is a single segment. So a flat patch is one quad, which autosprites rely on.
const FLAT_ERROR: f32 = 0.1;
/// Segments along one side of a patch.
const MAX_SEGMENTS: usize = 64;
/// A round hands a division on by at least one patch. Only a row of more patches than this can keep a crack.
const MAX_ROUNDS: usize = 256;

/// Vertices in rows.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Vertices in a row; at least 2.
    pub width: usize,
    /// At least two rows.
    pub vertices: Vec<Vertex>,
}

/// The grid of each surface of a map that is a patch, by the surface's number.
pub fn tessellate(map: &Bsp) -> HashMap<usize, Grid> {
    let controls = map.surfaces.iter().enumerate().filter_map(|(number, surface)| match surface.shape {
        Shape::Patch { width, .. } => {
            Some((number, Grid { width, vertices: map.vertices[surface.vertices.clone()].to_vec() }))
        }
        _ => None,
    });
    let (numbers, controls): (Vec<_>, Vec<_>) = controls.unzip();
    numbers.into_iter().zip(tessellate_together(&controls)).collect()
}

fn tessellate_together(controls: &[Grid]) -> Vec<Grid> {
    let mut spans: Vec<_> = controls.iter().map(|control| [control.spans(), control.transposed().spans()]).collect();
    agree_on_edges(&mut spans);
    let tessellate = |(control, [across, down]): (&Grid, &[Vec<Span>; 2])| {
        control.divided(across).transposed().divided(down).transposed().with_normals()
    };
    controls.iter().zip(&spans).map(tessellate).collect()
}

/// Three columns of control points.
struct Span {
    segments: usize,
    /// What it may have without passing [`MAX_SEGMENTS`].
    most_segments: usize,
    /// Its first and last row where they are curved, rounded and in a fixed order.
    edges: Vec<[[i32; 3]; 3]>,
}

fn agree_on_edges(patches: &mut [[Vec<Span>; 2]]) {
    let mut finest = HashMap::new();
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for span in patches.iter_mut().flatten().flatten() {
            for edge in &span.edges {
                let shared = finest.entry(*edge).or_insert(0);
                span.segments = span.segments.max(*shared).min(span.most_segments);
                changed |= span.segments > *shared;
                *shared = span.segments.max(*shared);
            }
        }
        if !changed {
            break;
        }
    }
}

/// How far the middle of a curve is from the line through its ends.
fn bend([start, control, end]: [Vec3; 3]) -> f32 {
    let middle = (2.0 * control + end - 3.0 * start) / 4.0;
    middle.reject_from_normalized((end - start).normalize_or_zero()).length()
}

fn segments_for(curve: [Vec3; 3], most: usize) -> usize {
    let [start, control, end] = curve;
    match bend(curve) {
        ..FLAT_ERROR => 1,
        MAX_ERROR.. if most > 2 => {
            let (before, after) = (start.midpoint(control), control.midpoint(end));
            let middle = before.midpoint(after);
            2 * segments_for([start, before, middle], most / 2).max(segments_for([middle, after, end], most / 2))
        }
        _ => 2,
    }
}

impl Grid {
    /// Its clockwise triangles, as indexes into `vertices`.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let width = self.width as u32;
        let cells = (0..self.vertices.len() as u32 - width).filter(move |corner| corner % width != width - 1);
        cells.flat_map(move |at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]])
    }

    fn height(&self) -> usize {
        self.vertices.len() / self.width
    }

    fn transposed(&self) -> Self {
        let column = |column: usize| self.vertices[column..].iter().step_by(self.width).copied();
        Self { width: self.height(), vertices: (0..self.width).flat_map(column).collect() }
    }

    fn spans(&self) -> Vec<Span> {
        let count = self.width / 2;
        let most_segments = 1 << (MAX_SEGMENTS / count).ilog2();
        let span = |number: usize| {
            let curve =
                |row: usize| std::array::from_fn(|at| self.vertices[row * self.width + 2 * number + at].position);
            let edge = |curve: [Vec3; 3]| {
                let [start, control, end] = curve.map(|point| (point * 4.0).round().as_ivec3().to_array());
                [start.min(end), control, start.max(end)]
            };
            let outer = [0, self.height() - 1].map(curve).into_iter();
            Span {
                segments: (0..self.height()).map(|row| segments_for(curve(row), most_segments)).fold(1, usize::max),
                most_segments,
                edges: outer.filter(|&curve| bend(curve) >= FLAT_ERROR).map(edge).collect(),
            }
        };
        (0..count).map(span).collect()
    }

    /// The grid with each row's control points replaced by points on its curve.
    fn divided(&self, spans: &[Span]) -> Self {
        let mut vertices = Vec::new();
        for row in self.vertices.chunks_exact(self.width) {
            for (curve, span) in row.windows(3).step_by(2).zip(spans) {
                vertices.extend((0..span.segments).map(|step| along(curve, step as f32 / span.segments as f32)));
            }
            vertices.push(row[self.width - 1]);
        }
        Self { width: vertices.len() / self.height(), vertices }
    }

    /// Gives each vertex the mean normal of the eight wedges around it.
    fn with_normals(mut self) -> Self {
        const AROUND: [[isize; 2]; 8] = [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];
        let (width, height) = (self.width, self.height());
        let positions: Vec<_> = self.vertices.iter().map(|vertex| vertex.position).collect();
        let at = |column: usize, row: usize| positions[row * width + column];
        let wraps_across = (0..height).all(|row| at(0, row).distance(at(width - 1, row)) <= 1.0);
        let wraps_down = (0..width).all(|column| at(column, 0).distance(at(column, height - 1)) <= 1.0);
        let step = |from: usize, by: isize, count: usize, wraps: bool| match from as isize + by {
            to if wraps => Some(to.rem_euclid(count as isize - 1) as usize),
            to => usize::try_from(to).ok().filter(|&to| to < count),
        };
        for (number, vertex) in self.vertices.iter_mut().enumerate() {
            // A neighbour at the same place, as at the tip of a cone, says nothing: look past it.
            let spokes = AROUND.map(|[across, down]| {
                (1..=3).find_map(|reach| {
                    let column = step(number % width, across * reach, width, wraps_across)?;
                    let row = step(number / width, down * reach, height, wraps_down)?;
                    (at(column, row) - vertex.position).try_normalize()
                })
            });
            let wedge = |first: usize| spokes[(first + 1) % 8]?.cross(spokes[first]?).try_normalize();
            vertex.normal = (0..8).filter_map(wedge).sum::<Vec3>().normalize_or_zero();
        }
        self
    }
}

/// The point at `share` of the way along the quadratic Bézier curve with these three control points.
fn along(curve: &[Vertex], share: f32) -> Vertex {
    let weights = [(1.0 - share) * (1.0 - share), 2.0 * share * (1.0 - share), share * share];
    let weighted = || curve.iter().zip(weights);
    let color: Vec4 = weighted().map(|(point, weight)| Vec4::from_array(point.color.map(f32::from)) * weight).sum();
    Vertex {
        position: weighted().map(|(point, weight)| point.position * weight).sum(),
        texture: weighted().map(|(point, weight)| point.texture * weight).sum(),
        lightmap: weighted().map(|(point, weight)| point.lightmap * weight).sum(),
        normal: Vec3::ZERO,
        color: color.round().to_array().map(|channel| channel as u8),
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    /// A vault along y from `start`, whose middle control points are this high in each row.
    fn vault(start: f32, heights: [f32; 3]) -> Grid {
        let point = |number: usize| {
            let (column, row) = (number % 3, number / 3);
            let height = if column == 1 { heights[row] } else { 0.0 };
            let position = Vec3::new(64.0 * column as f32, start + 64.0 * row as f32, height);
            Vertex { position, texture: Vec2::ZERO, lightmap: Vec2::ZERO, normal: Vec3::ZERO, color: [255; 4] }
        };
        Grid { width: 3, vertices: (0..9).map(point).collect() }
    }

    #[test]
    fn a_flat_patch_is_one_clockwise_quad() {
        let quad = &tessellate_together(&[vault(0.0, [0.0; 3])])[0];
        assert_eq!(quad.triangles().collect::<Vec<_>>(), [[0, 2, 1], [1, 2, 3]]);
        assert!(quad.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
    }

    #[test]
    fn only_the_curved_direction_is_divided() {
        let grid = &tessellate_together(&[vault(0.0, [16.0; 3])])[0];
        assert_eq!((grid.width, grid.height()), (5, 2));
        assert_eq!(
            grid.vertices[..5].iter().map(|vertex| vertex.position.z).collect::<Vec<_>>(),
            [0.0, 6.0, 8.0, 6.0, 0.0]
        );
    }

    #[test]
    fn patches_that_share_an_edge_share_its_vertices() {
        let (low, rising) = (vault(0.0, [4.0; 3]), vault(128.0, [4.0, 64.0, 128.0]));
        assert_eq!(tessellate_together(std::slice::from_ref(&low))[0].width, 3);
        let grids = tessellate_together(&[low, rising]);
        let row = |grid: &Grid, row: usize| -> Vec<_> {
            grid.vertices[row * grid.width..][..grid.width].iter().map(|vertex| vertex.position).collect()
        };
        assert!(grids[0].width > 3);
        assert_eq!(row(&grids[0], 1), row(&grids[1], 0));
    }
}
