//! The parts of brushes' sides that are drawn.

use glam::DVec3;
use rayon::prelude::*;
use temblor_abi::Contents;

use crate::brush::{Brush, Side};
use crate::geometry::{Extent, ON_PLANE, Polygon};
use crate::materials::{FLUIDS, Material};
use crate::parts::{Level, Model};
use crate::regions::Space;

/// Quake III refuses a flat surface with more vertices than 64, and one may be needed in the middle.
const MOST_CORNERS: usize = 63;

pub(crate) struct Face<'a> {
    pub(crate) side: &'a Side,
    pub(crate) polygon: Polygon,
    /// Its place among the fog brushes.
    pub(crate) fog: Option<usize>,
    /// Some corners lie on straight edges, to meet those of other faces.
    pub(crate) is_stitched: bool,
}

pub(crate) fn fogs(level: &Level) -> impl Iterator<Item = (usize, &Brush)> {
    level.models[0].brushes.iter().enumerate().filter(|(_, brush)| brush.contents.contains(Contents::FOG))
}

fn piece_size(material: &Material, longest: f64) -> f64 {
    material.cell.unwrap_or(f64::MAX).min(if material.has_lightmap { longest } else { f64::MAX })
}

/// Roughly how many faces [`of`] would make of all models, without making them.
pub(crate) fn estimate(level: &Level, longest: f64) -> f64 {
    let sides = level.models.iter().flat_map(|model| &model.brushes).flat_map(|brush| &brush.sides);
    let pieces = |side: &Side| {
        let (size, Extent { min, max }) =
            (piece_size(&level.materials[side.material], longest), Extent::of(&side.polygon.0));
        side.polygon.area() / size / size + (max - min).max_element() / size
    };
    sides.filter(|side| level.materials[side.material].is_drawn()).map(pieces).sum()
}

/// `space` is for the world alone. No lit face is longer than `longest`.
pub(crate) fn of<'a>(model: &'a Model, level: &Level, space: Option<&Space>, longest: f64) -> Vec<Face<'a>> {
    let of_side = |(brush, side): (&'a Brush, &'a Side)| {
        let (material, normal) = (&level.materials[side.material], level.planes[side.plane].normal);
        let seen = space
            .map_or(Some(side.polygon.clone()), |space| Some(space.seen_part(&side.polygon, normal, &level.planes)?.0));
        let seen = seen.filter(|polygon| {
            material.is_drawn() && polygon.area() > 0.05 && !is_buried(polygon, normal, brush, model, level)
        });
        let size = piece_size(material, longest);
        let pieces = match seen {
            Some(_) if material.is_sprite => vec![(side.polygon.clone(), None)],
            Some(polygon) if space.is_some() => cut_by_fogs(polygon, level),
            seen => seen.into_iter().map(|polygon| (polygon, None)).collect(),
        };
        let diced = pieces
            .into_iter()
            .flat_map(|(polygon, fog)| polygon.diced(size).into_iter().map(move |polygon| (polygon, fog)));
        diced.map(|(polygon, fog)| Face { side, polygon, fog, is_stitched: false }).collect::<Vec<_>>()
    };
    let sides: Vec<_> =
        model.brushes.iter().flat_map(|brush| brush.sides.iter().map(move |side| (brush, side))).collect();
    let mut faces: Vec<Face> = sides.into_par_iter().flat_map_iter(of_side).collect();
    let mut corners: Vec<DVec3> = faces.iter().flat_map(|face| face.polygon.0.iter().copied()).collect();
    corners.sort_by(|one, other| one.x.total_cmp(&other.x));
    faces
        .par_iter_mut()
        .filter(|face| !level.materials[face.side.material].is_sprite)
        .for_each(|face| stitch(face, &corners));
    faces
}

/// Whether another brush covers a face: an opaque one, or more of the same fluid.
fn is_buried(face: &Polygon, normal: DVec3, own: &Brush, model: &Model, level: &Level) -> bool {
    let hides = |other: &&Brush| {
        let is_drawn = || other.is_wall() || other.sides.iter().any(|side| level.materials[side.material].is_drawn());
        other.is_opaque() && is_drawn() || (own.contents & other.contents).intersects(FLUIDS)
    };
    let holds =
        |other: &&Brush| face.0.iter().all(|&corner| other.holds(&level.planes, corner + normal * 0.1, ON_PLANE));
    model.brushes.iter().filter(holds).any(|other| hides(&other))
}

fn cut_by_fogs(polygon: Polygon, level: &Level) -> Vec<(Polygon, Option<usize>)> {
    let (mut clear, mut pieces) = (vec![polygon], Vec::new());
    for (fog, (_, brush)) in fogs(level).enumerate() {
        for polygon in std::mem::take(&mut clear) {
            let mut outside = Vec::new();
            let inside =
                brush.sides.iter().map(|side| &level.planes[side.plane]).try_fold(polygon.clone(), |rest, plane| {
                    if plane.span(&rest.0).1 <= ON_PLANE {
                        return Some(rest);
                    }
                    let [front, back] = rest.split(plane);
                    outside.extend(front);
                    back
                });
            clear.extend(if inside.is_some() { outside } else { vec![polygon] });
            pieces.extend(inside.map(|inside| (inside, Some(fog))));
        }
    }
    pieces.into_iter().chain(clear.into_iter().map(|polygon| (polygon, None))).collect()
}

/// Adds the corners that lie on a face's edges, or cracks would sparkle there. `corners` are in order of x.
fn stitch(face: &mut Face, corners: &[DVec3]) {
    const APART: f64 = 0.25;
    let mut outline = Vec::new();
    for (from, to) in face.polygon.edges() {
        let (near, way, length) =
            (Extent::of(&[from, to]).grown(0.1), (to - from).normalize_or_zero(), from.distance(to));
        let nearby = corners[corners.partition_point(|corner| corner.x < near.min.x)..]
            .iter()
            .take_while(|corner| corner.x <= near.max.x);
        let placed = nearby.map(|&corner| ((corner - from).dot(way), corner));
        let mut between: Vec<_> = placed
            .filter(|&(along, corner)| {
                APART < along && along < length - APART && corner.distance_squared(from + way * along) < 0.0025
            })
            .collect();
        between.sort_by(|one, other| one.0.total_cmp(&other.0));
        between.dedup_by(|later, earlier| later.0 - earlier.0 < APART);
        outline.extend([from].into_iter().chain(between.into_iter().map(|(_, corner)| corner)));
    }
    if outline.len() > face.polygon.0.len() && outline.len() <= MOST_CORNERS {
        (face.polygon, face.is_stitched) = (Polygon(outline), true);
    }
}
