//! Convex solids.

use glam::{DVec3, DVec4};
use temblor_abi::{Contents, SurfaceFlags};

use crate::geometry::{Extent, ON_PLANE, Plane, PlaneId, Planes, Polygon, WORLD_LIMIT};
use crate::materials::{FLUIDS, Material};
use crate::{Fault, source};

pub(crate) struct Brush {
    pub(crate) sides: Vec<Side>,
    pub(crate) contents: Contents,
    pub(crate) extent: Extent,
}

pub(crate) struct Side {
    pub(crate) plane: PlaneId,
    pub(crate) material: usize,
    pub(crate) mapping: [DVec4; 2],
    pub(crate) polygon: Polygon,
}

impl Brush {
    /// `painted` has the number of each face's material.
    pub(crate) fn new(
        source: &source::Brush,
        painted: &[usize],
        materials: &[Material],
        planes: &mut Planes,
    ) -> Result<Self, Fault> {
        let bad = |problem: &str| Fault::at(source.line, format!("this brush {problem}, so it is left out"));
        let mut faces: Vec<(PlaneId, &source::Face, usize)> = Vec::new();
        for (face, &material) in source.faces.iter().zip(painted) {
            let plane = planes
                .add(Plane::through(face.points).ok_or_else(|| bad("has a face whose three points lie in a line"))?);
            if faces.iter().all(|&(other, ..)| other != plane) {
                faces.push((plane, face, material));
            }
        }
        let side = |&(plane, face, material): &(PlaneId, &source::Face, usize)| {
            let others = faces.iter().filter(|other| other.0 != plane).map(|other| planes[other.0]);
            let mapping = face.mapping.rows(planes[plane].normal, materials[material].size());
            // Cutting leaves a last digit off, which would show in a model's bounds.
            let corners =
                Polygon::within(planes[plane], others)?.0.into_iter().map(|corner| (corner * 1e7).round() / 1e7 + 0.0);
            Some(Side { plane, material, mapping, polygon: Polygon(corners.collect()) })
        };
        let sides: Vec<Side> = faces.iter().filter_map(side).collect();
        let extent = Extent::of(sides.iter().flat_map(|side| &side.polygon.0));
        if !sides.is_empty() && extent.min.min(-extent.max).min_element() < -WORLD_LIMIT {
            return Err(bad("is open on one side, or lies beyond 65536 units"));
        }
        if sides.len() < 4 {
            return Err(bad("has no volume"));
        }
        let mut contents: Contents = sides.iter().map(|side| materials[side.material].contents).collect();
        contents.set(Contents::SOLID, contents.contains(Contents::SOLID) && !contents.intersects(FLUIDS));
        if source.faces.iter().any(|face| face.contents & Contents::DETAIL.bits() != 0)
            && !contents.contains(Contents::STRUCTURAL)
        {
            contents |= Contents::DETAIL;
        }
        Ok(Self { sides, contents, extent })
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.contents.contains(Contents::SOLID) && !self.contents.contains(Contents::TRANSLUCENT)
    }

    /// Whether it seals the map and hides what is behind it.
    pub(crate) fn is_wall(&self) -> bool {
        self.is_opaque() && !self.contents.contains(Contents::DETAIL)
    }

    /// Whether a side of it cuts space into leafs although it is no wall.
    pub(crate) fn guides(&self, side: &Material) -> bool {
        self.contents.contains(Contents::AREA_PORTAL) || side.flags.contains(SurfaceFlags::HINT)
    }

    pub(crate) fn holds(&self, planes: &Planes, point: DVec3, margin: f64) -> bool {
        self.extent.grown(margin).meets(&Extent { min: point, max: point })
            && self.sides.iter().all(|side| planes[side.plane].height(point) <= margin)
    }

    pub(crate) fn corners(&self) -> Vec<DVec3> {
        self.sides.iter().flat_map(|side| side.polygon.0.iter().copied()).collect()
    }

    /// Its planes and their materials for collision: those of its box, its own, and those that keep a box from its edges.
    pub(crate) fn bevelled(&self, planes: &Planes) -> Vec<(Plane, usize)> {
        let mut all: Vec<(Plane, usize)> = Vec::new();
        let mut add = |plane: Plane| {
            let nearness = |side: &&Side| planes[side.plane].normal.dot(plane.normal);
            let nearest = self.sides.iter().max_by(|one, other| nearness(one).total_cmp(&nearness(other)));
            if all.iter().all(|(other, _)| !other.normal.abs_diff_eq(plane.normal, 1e-5)) {
                all.extend(nearest.map(|side| (plane, side.material)));
            }
        };
        self.extent.sides().into_iter().chain(self.sides.iter().map(|side| planes[side.plane])).for_each(&mut add);
        let corners = self.corners();
        for (from, to) in
            self.sides.iter().flat_map(|side| side.polygon.edges()).filter(|(from, to)| from.distance(*to) > 0.5)
        {
            // Each edge comes twice, once in each direction.
            let normals = DVec3::AXES
                .map(|axis| (to - from).normalize().cross(axis))
                .into_iter()
                .filter(|normal| normal.length() > 0.1);
            let bevels = normals.map(DVec3::normalize).map(|normal| Plane { normal, distance: normal.dot(from) });
            bevels.filter(|bevel| bevel.span(&corners).1 <= ON_PLANE).for_each(&mut add);
        }
        all
    }
}
