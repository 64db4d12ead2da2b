//! Finding the areas of a survey, which are the cells of a grid with as many floors as the map has.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

use super::{Area, AreaId, Footing};

/// The side of an area on land. A player is 30 wide, so no wall fits into one.
pub(super) const CELL: f32 = 32.0;
/// The distance between areas in water, which fill a volume.
pub(super) const WATER_CELL: f32 = 64.0;
/// Floors are further apart than this, and the two ends of a slope within a cell are not.
const SAME_FLOOR: f32 = 36.0;

/// The areas in each square of [`WATER_CELL`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Grid(BTreeMap<[i32; 2], Vec<AreaId>>);

pub(super) fn cell_of(point: Vec3, side: f32) -> IVec2 {
    (point.truncate() / side).floor().as_ivec2()
}

impl Grid {
    pub(super) fn insert(&mut self, id: AreaId, middle: Vec3) {
        self.0.entry(cell_of(middle, WATER_CELL).into()).or_default().push(id);
    }

    /// The area that takes in a point on land, or in water.
    pub(super) fn find(&self, point: Vec3, is_water: bool, areas: &[Area]) -> Option<AreaId> {
        let fits = |id: &AreaId| {
            let Area { middle, footing, .. } = areas[id.0 as usize];
            match (footing == Footing::Water, is_water) {
                (true, true) => middle.distance(point) < 0.7 * WATER_CELL,
                (false, false) => {
                    cell_of(middle, CELL) == cell_of(point, CELL) && (middle.z - point.z).abs() < SAME_FLOOR
                }
                _ => false,
            }
        };
        self.around(point, is_water.into()).find(fits)
    }

    /// The nearest, where height counts for more.
    pub(super) fn locate(&self, point: Vec3, areas: &[Area]) -> Option<AreaId> {
        let distance = |id: AreaId| ((areas[id.0 as usize].middle - point) * Vec3::new(1.0, 1.0, 1.6)).length();
        let nearest = self.around(point, 1).map(|id| (distance(id), id)).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.filter(|&(distance, _)| distance < 1.3 * WATER_CELL).map(|(_, id)| id)
    }

    fn around(&self, point: Vec3, reach: i32) -> impl Iterator<Item = AreaId> {
        let IVec2 { x, y } = cell_of(point, WATER_CELL);
        let rows = (x - reach..=x + reach).flat_map(move |x| self.0.range([x, y - reach]..=[x, y + reach]));
        rows.flat_map(|(_, ids)| ids).copied()
    }
}
