//! What `bot_debug` draws.

use glam::Vec3;

use crate::nav::{Footing, Reach, Travel};
use crate::{Atlas, Bot};

/// How far around the viewer areas are drawn.
const RANGE: f32 = 700.0;
const MOST_AREAS: usize = 500;
const MOST_TROUBLES: usize = 20;
/// From a standing player's origin to just over the floor.
const FLOOR: Vec3 = Vec3::new(0.0, 0.0, -22.0);

/// A quadrilateral.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// Red is 1, green 2 and blue 4.
    pub color: i32,
    /// Its corners.
    pub corners: [Vec3; 4],
}

mod color {
    pub(super) const RED: i32 = 1;
    pub(super) const GREEN: i32 = 2;
    pub(super) const YELLOW: i32 = 3;
    pub(super) const BLUE: i32 = 4;
    pub(super) const MAGENTA: i32 = 5;
    pub(super) const CYAN: i32 = 6;
    pub(super) const WHITE: i32 = 7;
}

/// A flat strip from one point to another.
fn line(color: i32, from: Vec3, to: Vec3, width: f32) -> Mark {
    let aside = Vec3::Z.cross(to - from).normalize_or(Vec3::X) * width / 2.0;
    Mark { color, corners: [from - aside, to - aside, to + aside, from + aside] }
}

impl Atlas {
    /// The reachabilities that bots have failed at most, in words.
    pub fn troubles(&self) -> Vec<String> {
        let mut failures: Vec<_> = self.routes.failures().collect();
        failures.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let describe = |(reach, count): (&Reach, u32)| {
            format!("{count} failed: {:?} from {:.0} to {:.0}", reach.travel, reach.start, reach.end)
        };
        failures.into_iter().take(MOST_TROUBLES).map(describe).collect()
    }

    /// The areas around a point, and the ways out of them that are not walks.
    pub fn sketch(&self, viewer: Vec3) -> Vec<Mark> {
        let navigation = self.routes.navigation();
        let mut near: Vec<_> = navigation
            .areas()
            .filter(|(id, area)| area.middle.distance(viewer) < RANGE && navigation.leaving(*id).next().is_some())
            .collect();
        near.sort_by_key(|(_, area)| area.middle.distance(viewer) as i32);
        let mut marks = Vec::new();
        for &(id, area) in near.iter().take(MOST_AREAS) {
            let color = match area.footing {
                Footing::Firm => color::GREEN,
                Footing::Brink | Footing::Harmful => color::RED,
                Footing::Water => color::BLUE,
            };
            let (low, high) = (area.bounds.min + 1.5, area.bounds.max - 1.5);
            let corners = [[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]];
            let corners = corners.map(|[x, y]| Vec3::new(x, y, area.bounds.min.z) + FLOOR);
            marks.push(Mark { color, corners });
            let special = navigation.leaving(id).find(|reach| !reach.travel.is_plain() && reach.travel != Travel::Drop);
            marks.extend(special.map(|reach| line(color::CYAN, reach.start + FLOOR, reach.end + FLOOR, 1.5)));
        }
        marks
    }
}

impl Bot {
    /// Its whole route, the point that it is heading for, and a post at its goal.
    pub fn sketch(&self, atlas: &mut Atlas, origin: Vec3, now: i32) -> Vec<Mark> {
        let Some(goal) = self.goals.current else { return Vec::new() };
        let route =
            self.pilot.area.and_then(|area| atlas.routes.follow(area, goal.place.area, self.goals.means(), now));
        let points = route.into_iter().flatten().take(200).flat_map(|(_, reach)| [reach.start, reach.end]);
        let points: Vec<Vec3> = points.chain([goal.place.point]).map(|point| point + FLOOR / 2.0).collect();
        let mut marks: Vec<Mark> = points.windows(2).map(|pair| line(color::YELLOW, pair[0], pair[1], 4.0)).collect();
        marks.push(line(color::WHITE, origin + FLOOR / 3.0, self.pilot.waypoint + FLOOR / 3.0, 2.0));
        for aside in [Vec3::X * 4.0, Vec3::Y * 4.0] {
            let [foot, top] = [FLOOR, Vec3::Z * 120.0].map(|height| goal.place.point + height);
            marks.push(Mark { color: color::MAGENTA, corners: [foot - aside, foot + aside, top + aside, top - aside] });
        }
        marks
    }

    /// What it is doing, in a few words.
    pub fn intention(&self) -> String {
        let Some(goal) = self.goals.current else { return "wander".into() };
        let next = self.pilot.route.last().map(|(_, reach)| reach.travel).filter(|travel| !travel.is_plain());
        let by = next.map(|travel| format!(" by {travel:?}")).unwrap_or_default();
        format!("{:?} {:.0}{by}", goal.aim, goal.place.point).to_lowercase()
    }
}
