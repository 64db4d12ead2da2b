//! Finds the pieces of the world that lie under a polygon, for decals and shadows.

use glam::Vec3;
use temblor_abi::{Bounds, MarkFragment};
use temblor_formats::bsp::Child;
use temblor_renderer::Plane;

use super::{Surface, SurfaceShape, World, walk_leafs};
use crate::geometry::{Clipper, bounds_of, flipped, greatest_height, triangle_normal};

const MAX_CORNERS: usize = 64;
const MAX_SURFACES: usize = 64;
/// How far a mark reaches before its polygon, and past it.
const REACH_BEFORE: f32 = 32.0;
const REACH_PAST: f32 = 20.0;
const TOLERANCE: f32 = 0.5;
/// The cosines between a surface's normal and the projection up to which it is marked.
const FLAT_LIMIT: f32 = -0.5;
const CURVED_LIMIT: f32 = -0.1;

/// Convex pieces of the world's surfaces.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// The corners of all pieces.
    pub points: Vec<Vec3>,
    /// A run of `points` for each piece.
    pub fragments: Vec<MarkFragment>,
}

/// The buffers of a search, which a module makes every frame for each player's shadow.
#[derive(Default)]
pub(crate) struct Marker {
    pub(crate) marks: Marks,
    surfaces: Vec<u32>,
    planes: Vec<Plane>,
    clipper: Clipper,
}

impl Marker {
    pub(crate) fn clear(&mut self) {
        self.marks.points.clear();
        self.marks.fragments.clear();
        self.surfaces.clear();
        self.planes.clear();
    }

    pub(crate) fn project(
        &mut self,
        world: &World,
        polygon: &[Vec3],
        projection: Vec3,
        max_points: usize,
        max_fragments: usize,
    ) {
        let polygon = &polygon[..polygon.len().min(MAX_CORNERS)];
        let Some(direction) = projection.try_normalize() else { return };
        if polygon.len() < 3 || !polygon.iter().all(|corner| corner.is_finite()) {
            return;
        }
        let bounds = bounds_of(
            polygon.iter().flat_map(|&corner| [corner, corner + projection, corner - direction * REACH_PAST]),
        );
        walk_leafs(&world.map, Child::Node(0), &|cell| cell.touches(bounds), &mut |leaf| {
            for place in world.leaf_surfaces(&world.map.leafs[leaf]) {
                let wanted =
                    self.surfaces.len() < MAX_SURFACES && is_under(&world.surfaces[place as usize], bounds, direction);
                if wanted && !self.surfaces.contains(&place) {
                    self.surfaces.push(place);
                }
            }
        });

        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        self.planes
            .extend(edges.map(|(&from, &to)| Plane::through(from, (to - from).cross(-direction).normalize_or_zero())));
        self.planes.push(Plane::through(polygon[0] - direction * REACH_BEFORE, direction));
        self.planes.push(Plane::through(polygon[0] + direction * REACH_PAST, -direction));

        let Marks { points, fragments } = &mut self.marks;
        for surface in self.surfaces.iter().map(|&place| &world.surfaces[place as usize]) {
            for triangle in world.triangles(surface) {
                if matches!(surface.shape, SurfaceShape::Curved)
                    && triangle_normal(triangle).dot(direction) >= CURVED_LIMIT
                {
                    continue;
                }
                let piece = self.clipper.clip(triangle, &self.planes, TOLERANCE);
                if !piece.is_empty() && points.len() + piece.len() <= max_points && fragments.len() < max_fragments {
                    fragments.push(MarkFragment { first_point: points.len() as i32, point_count: piece.len() as i32 });
                    points.extend(piece);
                }
            }
        }
    }
}

fn is_under(surface: &Surface, bounds: Bounds, direction: Vec3) -> bool {
    let faces_it = || match surface.shape {
        SurfaceShape::Planar(plane) => {
            let crosses = [plane, flipped(plane)].into_iter().all(|side| greatest_height(side, bounds) >= 0.0);
            crosses && plane.normal.dot(direction) <= FLAT_LIMIT
        }
        SurfaceShape::Curved => true,
        SurfaceShape::Loose => false,
    };
    surface.bounds.touches(bounds.grown(REACH_BEFORE)) && surface.takes_marks && faces_it()
}
