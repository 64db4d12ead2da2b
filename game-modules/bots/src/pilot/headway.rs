//! Noticing that a route is getting a bot nowhere.

use crate::Scene;
use crate::nav::AreaId;

/// The way must get this much shorter to count.
const GAIN: f32 = 20.0;
/// Within this distance of the goal, a bot is waiting, not stuck.
const THERE: f32 = 48.0;
/// Milliseconds for which no corner is cut after a hold-up.
const CARE: i32 = 1200;

/// What to try, by the milliseconds without a gain.
const REMEDIES: [(i32, Trouble); 6] = [
    (2400, Trouble::Stuck),
    (1900, Trouble::Misled),
    (1700, Trouble::Blocked),
    (1400, Trouble::Cornered),
    (500, Trouble::Misled),
    (0, Trouble::None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    None,
    /// A short cut may not be what it seems: keep to the route.
    Misled,
    /// Go back to where the reachability starts.
    Cornered,
    /// Jump.
    Blocked,
    /// Take another way.
    Stuck,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Headway {
    /// The goal and the count of wounds that the rest holds for. A hit may set a bot back.
    course: Option<(AreaId, i32)>,
    shortest: f32,
    gained_at: i32,
    careful_until: i32,
}

impl Headway {
    /// `left` is the length of the way that is left.
    pub(super) fn judge(&mut self, scene: &Scene, goal: AreaId, left: f32) -> Trouble {
        let (now, course) = (scene.now, Some((goal, scene.me.damage_event)));
        let is_new = std::mem::replace(&mut self.course, course) != course;
        let has_fallen_back = left > self.shortest + 400.0;
        if is_new || has_fallen_back || left < self.shortest - GAIN || left < THERE {
            (self.shortest, self.gained_at) = (left, now);
        }
        match REMEDIES.iter().find(|(after, _)| now - self.gained_at >= *after).map(|&(_, trouble)| trouble) {
            None | Some(Trouble::None) => {
                if now < self.careful_until {
                    Trouble::Misled
                } else {
                    Trouble::None
                }
            }
            Some(trouble) => {
                self.careful_until = now + CARE;
                trouble
            }
        }
    }

    /// Does not count these milliseconds.
    pub(super) fn excuse(&mut self, time: i32) {
        self.gained_at += time;
    }
}
