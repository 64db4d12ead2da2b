//! Surface normals as one byte.

use glam::Vec3;

/// The nearest of 162 directions, as an event's parameter.
pub fn direction_to_byte(direction: Vec3) -> i32 {
    let closeness = DIRECTIONS.iter().map(|&entry| direction.dot(entry.into()));
    (0..).zip(closeness).fold((0, 0.0), |best, entry| if entry.1 > best.1 { entry } else { best }).0
}

/// The direction that an event's parameter names; zero if it names none.
pub fn direction_from_byte(byte: i32) -> Vec3 {
    usize::try_from(byte).ok().and_then(|index| DIRECTIONS.get(index)).map_or(Vec3::ZERO, |&entry| entry.into())
}

// The vertices of a twice-divided icosahedron have only these coordinates.
const A: f32 = 0.147621;
const B: f32 = 0.16246;
const C: f32 = 0.238856;
const D: f32 = 0.262866;
const E: f32 = 0.295242;
const F: f32 = 0.309017;
const G: f32 = 0.425325;
const H: f32 = 0.442863;
const I: f32 = 0.5;
const J: f32 = 0.525731;
const K: f32 = 0.587785;
const M: f32 = 0.681718;
const N: f32 = 0.688191;
const P: f32 = 0.716567;
const Q: f32 = 0.809017;
const R: f32 = 0.850651;
const S: f32 = 0.864188;
const T: f32 = 0.951056;
const U: f32 = 0.955423;

#[rustfmt::skip]
const DIRECTIONS: [[f32; 3]; 162] = [
    [-J, 0., R], [-H, C, S], [-E, 0., U], [-F, I, Q], [-B, D, T], [0., 0., 1.], [0., R, J], [-A, P, M],
    [A, P, M], [0., J, R], [F, I, Q], [J, 0., R], [E, 0., U], [H, C, S], [B, D, T], [-M, A, P],
    [-Q, F, I], [-K, G, N], [-R, J, 0.], [-S, H, C], [-P, M, A], [-N, K, G], [-I, Q, F], [-C, S, H],
    [-G, N, K], [-P, M, -A], [-I, Q, -F], [-J, R, 0.], [0., R, -J], [-C, S, -H], [0., U, -E], [-D, T, -B],
    [0., 1., 0.], [0., U, E], [-D, T, B], [C, S, H], [D, T, B], [I, Q, F], [C, S, -H], [D, T, -B],
    [I, Q, -F], [R, J, 0.], [P, M, A], [P, M, -A], [J, R, 0.], [G, N, K], [S, H, C], [N, K, G],
    [Q, F, I], [M, A, P], [K, G, N], [U, E, 0.], [1., 0., 0.], [T, B, D], [R, -J, 0.], [U, -E, 0.],
    [S, -H, C], [T, -B, D], [Q, -F, I], [M, -A, P], [R, 0., J], [S, H, -C], [Q, F, -I], [T, B, -D],
    [J, 0., -R], [M, A, -P], [M, -A, -P], [R, 0., -J], [Q, -F, -I], [S, -H, -C], [T, -B, -D], [A, P, -M],
    [F, I, -Q], [G, N, -K], [H, C, -S], [K, G, -N], [N, K, -G], [-A, P, -M], [-F, I, -Q], [0., J, -R],
    [-J, 0., -R], [-H, C, -S], [-E, 0., -U], [-B, D, -T], [0., 0., -1.], [E, 0., -U], [B, D, -T], [-H, -C, -S],
    [-F, -I, -Q], [-B, -D, -T], [0., -R, -J], [-A, -P, -M], [A, -P, -M], [0., -J, -R], [F, -I, -Q], [H, -C, -S],
    [B, -D, -T], [C, -S, -H], [I, -Q, -F], [G, -N, -K], [P, -M, -A], [N, -K, -G], [K, -G, -N], [0., -U, -E],
    [0., -1., 0.], [D, -T, -B], [0., -R, J], [0., -U, E], [C, -S, H], [D, -T, B], [I, -Q, F], [P, -M, A],
    [J, -R, 0.], [-C, -S, -H], [-I, -Q, -F], [-D, -T, -B], [-R, -J, 0.], [-P, -M, -A], [-P, -M, A], [-J, -R, 0.],
    [-I, -Q, F], [-C, -S, H], [-D, -T, B], [-S, -H, C], [-Q, -F, I], [-N, -K, G], [-M, -A, P], [-H, -C, S],
    [-K, -G, N], [-F, -I, Q], [-A, -P, M], [-G, -N, K], [-B, -D, T], [H, -C, S], [B, -D, T], [F, -I, Q],
    [A, -P, M], [0., -J, R], [G, -N, K], [K, -G, N], [N, -K, G], [-U, E, 0.], [-T, B, D], [-1., 0., 0.],
    [-R, 0., J], [-U, -E, 0.], [-T, -B, D], [-S, H, -C], [-T, B, -D], [-Q, F, -I], [-S, -H, -C], [-T, -B, -D],
    [-Q, -F, -I], [-M, A, -P], [-M, -A, -P], [-R, 0., -J], [-N, K, -G], [-K, G, -N], [-G, N, -K], [-G, -N, -K],
    [-K, -G, -N], [-N, -K, -G],
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_direction_is_a_unit_vector_that_survives_the_trip() {
        for byte in 0..162 {
            assert!(direction_from_byte(byte).is_normalized(), "{byte}");
            assert_eq!(direction_to_byte(direction_from_byte(byte)), byte);
        }
        assert_eq!((direction_to_byte(Vec3::Z), direction_from_byte(255)), (5, Vec3::ZERO));
    }
}
