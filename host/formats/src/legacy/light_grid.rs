//! A light grid for maps that have none. In their own games a model takes the light of the floor below it.

use glam::{USizeVec2, Vec2, Vec3, Vec3Swizzles};

use super::Parsed;
use super::faces::Face;
use super::light::Lights;
use crate::bsp::LightSample;

const FINEST_CELL: Vec3 = Vec3::new(32.0, 32.0, 64.0);
const MAX_SAMPLES: f32 = (1 << 21) as f32;
/// The least upward part of a floor's normal.
const FLOOR: f32 = 0.3;
/// The shares of a floor's light that make a model about as bright as it.
const AMBIENT: f32 = 0.45;
const DIRECTED: f32 = 0.3;
/// From above, and a little aside so that shapes show.
const DIRECTION: [u8; 2] = [28, 32];

/// Fills the map's grid, and returns the size of its cells.
pub(super) fn build(Parsed { map, faces, light, world_faces, .. }: &mut Parsed, lights: &Lights) -> Vec3 {
    let (mins, maxs) = (map.models[0].mins, map.models[0].maxs);
    let counts = |cell: Vec3| ((maxs / cell).floor() - (mins / cell).ceil() + 1.0).max(Vec3::ZERO);
    let mut cells = (0..16).map(|doublings| FINEST_CELL * (1 << doublings) as f32);
    let fits = |&cell: &Vec3| counts(cell).max(Vec3::ONE).element_product() <= MAX_SAMPLES;
    let Some(cell) = cells.find(fits).filter(|&cell| !light.is_empty() && counts(cell).min_element() >= 1.0) else {
        return FINEST_CELL;
    };
    let (origin, counts) = ((mins / cell).ceil() * cell, counts(cell).as_usizevec3());

    let mut floors: Vec<Vec<(f32, Vec3)>> = vec![Vec::new(); counts.x * counts.y];
    // A floor covers a few columns, and a damaged map's may each cover all.
    let mut allowance = 32 * MAX_SAMPLES as usize;
    for number in world_faces.clone().filter(|&number| faces[number].is_lit && faces[number].normal.z > FLOOR) {
        let face = &faces[number];
        let columns = || face.corners.iter().map(|corner| (corner - origin).xy() / cell.xy());
        let first = columns().fold(Vec2::MAX, Vec2::min).round().as_usizevec2();
        let last = columns().fold(Vec2::MIN, Vec2::max).round().as_usizevec2().min(counts.xy() - 1);
        let rows = (first.y..=last.y).take_while(|_| first.x <= last.x);
        let under = rows.flat_map(|y| (first.x..=last.x).map(move |x| USizeVec2::new(x, y)));
        for column in under.take(allowance / face.corners.len()) {
            allowance -= face.corners.len();
            if let Some(point) = point_near(face, origin.xy() + column.as_vec2() * cell.xy(), cell.x / 2.0) {
                let found =
                    lights.0[number].map_or(Vec3::ZERO, |block| block.light_at(face, light, &map.light_styles, point));
                floors[column.y * counts.x + column.x].push((point.z, found));
            }
        }
    }

    floors.iter_mut().for_each(|floors| floors.sort_by(|one, other| one.0.total_cmp(&other.0)));
    let sample = |height: f32, floors: &Vec<(f32, Vec3)>| {
        // Whoever stands on a floor is mixed from the point just under it too.
        let floor = floors[..floors.partition_point(|floor| floor.0 <= height + 0.6 * cell.z)].last();
        let share =
            |share: f32| floor.map_or([0; 3], |(_, light)| (light * share).max(Vec3::ONE).as_u8vec3().to_array());
        LightSample { ambient: share(AMBIENT), directed: share(DIRECTED), direction: DIRECTION }
    };
    let heights = (0..counts.z).map(|layer| origin.z + layer as f32 * cell.z);
    map.light_grid = heights.flat_map(|height| floors.iter().map(move |floors| sample(height, floors))).collect();
    cell
}

/// The point of a floor's plane in a column, if that passes within `margin` of the floor.
fn point_near(face: &Face, column: Vec2, margin: f32) -> Option<Vec3> {
    let mut edges = face.corners.iter().zip(face.corners.iter().cycle().skip(1));
    let is_near = edges.all(|(from, to)| (to - from).xy().normalize_or_zero().perp_dot(column - from.xy()) <= margin);
    let rise = (face.corners[0].xy() - column).dot(face.normal.xy()) / face.normal.z;
    is_near.then_some(column.extend(face.corners[0].z + rise))
}
