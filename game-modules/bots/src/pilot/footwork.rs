//! Moving with no route: around an enemy, out of a missile's way, or just about.

use glam::{Vec2, Vec3};
use temblor_rules::Random;

use super::is_afloat;
use crate::Scene;
use crate::plan::Stride;

/// How much free floor a direction needs.
const ROOM: f32 = 88.0;
/// Degrees away from the wanted direction that are tried, in order.
const DETOURS: [f32; 7] = [0.0, 40.0, -40.0, 85.0, -85.0, 140.0, -140.0];

/// Degrees to each side.
const ZIGZAG: f32 = 35.0;

/// A fight at close quarters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Duel {
    pub enemy: Vec3,
    /// The distance to keep.
    pub range: f32,
    /// The way out of the path of a missile.
    pub dodge: Option<Vec2>,
    /// Jumps a second.
    pub jumpiness: f32,
    /// From 0, which stands and shoots, to 1, which never runs one way for long.
    pub agility: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Footwork {
    heading: Vec2,
    /// Round the enemy: to the left if positive, and 0 for not at all.
    side: f32,
    until: i32,
}

impl Footwork {
    pub(super) fn circle(&mut self, scene: &Scene, duel: Duel, random: &mut Random) -> Stride {
        let offset = (duel.enemy - scene.me.origin).truncate();
        if scene.now >= self.until {
            let turns = random.chance(0.7) == (self.side > 0.0);
            self.side = if random.chance(0.5 + duel.agility) { if turns { -1.0 } else { 1.0 } } else { 0.0 };
            self.until = scene.now + 350 + (random.unit() * (1500.0 - 800.0 * duel.agility)) as i32;
        }
        let (ahead, closing) = (offset.normalize_or_zero(), ((offset.length() - duel.range) / 120.0).clamp(-1.0, 1.5));
        let wanted = duel.dodge.unwrap_or(ahead * closing + ahead.perp() * self.side);
        if wanted.length() < 0.3 {
            return Stride::default();
        }
        let Some(way) = open_way(scene, wanted.normalize()) else { return self.wander(scene, random) };
        if way.dot(ahead.perp()) * self.side < -0.2 {
            self.side = -self.side;
        }
        let jumps = random.chance(duel.jumpiness * scene.frame_time as f32 / 1000.0);
        Stride { jumps, ..Stride::running(scene.me, scene.me.origin + way.extend(0.0) * ROOM, 1.0) }
    }

    /// Runs towards a place in a zigzag, where there is room for one.
    pub(super) fn weave(&mut self, scene: &Scene, place: Vec3, random: &mut Random) -> Option<Stride> {
        if scene.now >= self.until {
            (self.side, self.until) =
                (if self.side > 0.0 { -1.0 } else { 1.0 }, scene.now + 250 + (random.unit() * 350.0) as i32);
        }
        let origin = scene.me.origin;
        let way =
            Vec2::from_angle(self.side * ZIGZAG.to_radians()).rotate((place - origin).truncate().normalize_or_zero());
        let next = origin + way.extend(0.0) * ROOM;
        (scene.field.is_plain_walk(origin, next) && scene.field.is_plain_walk(next, place))
            .then(|| Stride::running(scene.me, next, 1.0))
    }

    pub(super) fn wander(&mut self, scene: &Scene, random: &mut Random) -> Stride {
        let is_blocked = scene.me.velocity.truncate().length() < 40.0 && random.chance(0.3);
        if scene.now >= self.until || is_blocked || self.heading == Vec2::ZERO {
            let turn = random.signed() * if is_blocked { 3.1 } else { 1.2 };
            self.heading = Vec2::from_angle(turn).rotate(self.heading.normalize_or(Vec2::X));
            self.until = scene.now + 600 + (random.unit() * 1200.0) as i32;
        }
        if is_afloat(scene) {
            return Stride { wish: self.heading.extend(0.3).normalize(), ..Stride::default() };
        }
        let way = open_way(scene, self.heading);
        self.heading = way.unwrap_or(self.heading);
        Stride { jumps: is_blocked || way.is_none() && random.chance(0.1), ..Stride::along(self.heading) }
    }
}

/// The direction nearest to `wanted` in which there is room to run.
fn open_way(scene: &Scene, wanted: Vec2) -> Option<Vec2> {
    let origin = scene.me.origin;
    let mut ways = DETOURS.iter().map(|degrees| Vec2::from_angle(degrees.to_radians()).rotate(wanted));
    ways.find(|way| scene.field.is_plain_walk(origin, origin + way.extend(0.0) * ROOM))
}
