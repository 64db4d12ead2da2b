//! What all bots know of a level from having played it: the ways, and where things are.

use glam::Vec3;
use temblor_rules::movement::STANDING;
use temblor_rules::wire::Team;

use crate::nav::{AreaId, Means, Navigation, Place, Routes};
use crate::{Field, ItemSpot};

/// Milliseconds that a door which needs a button adds to a way.
const LOCKED_DOOR: u32 = 20_000;
/// A jump takes an item this far above a standing player.
const HIGHEST_ITEM: f32 = 76.0;

/// A level's navigation, ready for use.
pub struct Atlas {
    pub(crate) routes: Routes,
    pub(crate) spots: Vec<Spot>,
    /// How many of the spots have had their routes worked out.
    studied: usize,
    /// By the side that has seen it, and by the flag's own.
    sightings: [[Option<Sighting>; 2]; 2],
}

/// Somewhere worth going.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub place: Place,
    /// Its number among the level's items. A spawn point has none.
    pub item: Option<usize>,
    /// How many spots can be reached from here. A trap has few.
    pub onward: usize,
}

/// Where a team last saw a flag that is away from its stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub point: Vec3,
    pub at: i32,
}

impl Atlas {
    /// `items` must keep their order from now on.
    pub fn new(navigation: Navigation, field: &Field, items: &[ItemSpot]) -> Self {
        let locked: Vec<_> = field.features.doors.iter().filter(|door| !door.is_automatic).collect();
        let is_shut = |point| locked.iter().any(|door| door.bounds.touches(STANDING.grown(-4.0).moved(point)));
        let barred: Vec<_> = navigation.reaches().filter(|(_, reach)| is_shut(reach.end)).map(|(id, _)| id).collect();
        let mut atlas =
            Self { routes: Routes::new(navigation), spots: Vec::new(), studied: 0, sightings: Default::default() };
        barred.into_iter().for_each(|id| atlas.routes.discourage(id, LOCKED_DOOR));

        let items = items.iter().enumerate().map(|(number, item)| (item.origin, Some(number)));
        let points = items.chain(field.features.starts.iter().map(|&start| (start, None)));
        let spot = |(point, item)| Some(Spot { place: atlas.place_of_item(field, point)?, item, onward: 0 });
        atlas.spots = points.filter_map(spot).collect();
        atlas
    }

    /// Works out routes through about this many areas, and says whether the atlas is now ready.
    pub fn study(&mut self, effort: u32) -> bool {
        let count = (effort as usize / self.routes.navigation().size().0.max(1)).max(1);
        for goal in (self.studied..self.spots.len()).take(count) {
            let goal = self.spots[goal].place.area;
            for spot in &mut self.spots {
                spot.onward += usize::from(self.routes.time(spot.place.area, goal, Means::Feet).is_some());
            }
            self.studied += 1;
        }
        self.is_ready()
    }

    /// Whether bots can use it without holding a frame up.
    pub fn is_ready(&self) -> bool {
        self.studied == self.spots.len()
    }

    /// The area of a player, who may be in the air above it.
    pub(crate) fn locate(&self, field: &Field, origin: Vec3) -> Option<AreaId> {
        let navigation = self.routes.navigation();
        navigation.locate(origin).or_else(|| navigation.locate(field.floor_under(origin, 1000.0)?))
    }

    pub(crate) fn place_of_player(&self, field: &Field, origin: Vec3) -> Option<Place> {
        let point = field.floor_under(origin, 400.0).unwrap_or(origin);
        Some(Place { point, area: self.locate(field, point)? })
    }

    /// Where to be, to take an item. It lies lower than a player's origin, or floats.
    pub(crate) fn place_of_item(&self, field: &Field, origin: Vec3) -> Option<Place> {
        let raised = origin + Vec3::Z * 10.0;
        let floor = field.floor_under(raised, HIGHEST_ITEM).unwrap_or(raised);
        let point = if raised.z > floor.z + 36.0 { raised } else { floor };
        Some(Place { point, area: self.routes.navigation().locate(floor)? })
    }

    /// What team-mates would tell each other.
    pub(crate) fn sighting(&mut self, by: Team, flag: Team) -> Option<&mut Option<Sighting>> {
        Some(&mut self.sightings[by.side()?][flag.side()?])
    }
}
