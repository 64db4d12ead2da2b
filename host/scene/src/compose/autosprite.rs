//! Quads that turn to the eye.

use glam::{Vec2, Vec3};
use temblor_renderer::Vertex;

use super::camera::Facing;

/// The triangles of a [`sprite`].
pub(super) const SPRITE_INDEXES: [u32; 6] = [0, 1, 3, 3, 1, 2];

/// The corners of a quad around `middle`'s position that shows a whole image.
pub(super) fn sprite(middle: Vertex, left: Vec3, up: Vec3) -> [Vertex; 4] {
    [(left + up, Vec2::ZERO), (up - left, Vec2::X), (-left - up, Vec2::ONE), (left - up, Vec2::Y)]
        .map(|(offset, texture)| Vertex { position: middle.position + offset, texture, ..middle })
}

/// Makes each quad a sprite. The indexes count from `first_vertex`.
pub(super) fn face(facing: Facing, vertices: &mut [Vertex], indexes: &mut [u32], first_vertex: u32) {
    for (first, (corners, indexes)) in (first_vertex..).step_by(4).zip(quads(vertices, indexes)) {
        let position = corners.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0;
        let radius = position.distance(corners[0].position) * std::f32::consts::FRAC_1_SQRT_2;
        let middle = Vertex { position, normal: -facing.forward, ..corners[0] };
        *corners = sprite(middle, facing.left * radius, facing.up * radius);
        *indexes = SPRITE_INDEXES.map(|index| first + index);
    }
}

/// Turns each quad about its long axis.
pub(super) fn swivel(facing: Facing, vertices: &mut [Vertex], indexes: &mut [u32], first_vertex: u32) {
    for (first, (corners, indexes)) in (first_vertex..).step_by(4).zip(quads(vertices, indexes)) {
        turn_about_long_axis(corners, indexes.map(|index| index.wrapping_sub(first)), facing.forward);
    }
}

fn quads<'a>(
    vertices: &'a mut [Vertex],
    indexes: &'a mut [u32],
) -> impl Iterator<Item = (&'a mut [Vertex; 4], &'a mut [u32; 6])> {
    vertices.as_chunks_mut().0.iter_mut().zip(indexes.as_chunks_mut().0)
}

fn turn_about_long_axis(corners: &mut [Vertex; 4], indexes: [u32; 6], forward: Vec3) {
    let positions = corners.map(|corner| corner.position);
    let length = |&(from, to): &(usize, usize)| positions[from].distance(positions[to]);
    let mut pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    pairs.sort_by(|one, other| length(one).total_cmp(&length(other)));
    let ends = [pairs[0], pairs[1]];
    let middles = ends.map(|(from, to)| positions[from].midpoint(positions[to]));
    let across = (middles[1] - middles[0]).cross(forward).normalize_or_zero();
    for ((from, to), middle) in ends.into_iter().zip(middles) {
        // The way that the triangles run along an end says which of its corners goes to which side.
        let runs_forward = indexes.windows(2).any(|edge| edge == [from as u32, to as u32]);
        let half = across * length(&(from, to)) * if runs_forward { 0.5 } else { -0.5 };
        (corners[from].position, corners[to].position) = (middle - half, middle + half);
    }
}
