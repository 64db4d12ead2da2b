//! Quake's hulls. Its maps keep no brushes, but a tree for each of three sizes of box, in which that box is a point.

use glam::Vec3;
use temblor_abi::{Contents, SurfaceFlags};
use temblor_formats::bsp::Clip;

use crate::World;
use crate::geometry::Plane;
use crate::sweep::{SKIN, Sweep};

/// How far below its origin the box of either larger hull ends.
const FEET: f32 = 24.0;
/// The greatest half width that is traced as a point, and as a player.
const SMALL: f32 = 8.0;
const PLAYER: f32 = 20.0;
/// The least half height of a box that is known to have a player's headroom: that of one who crouches.
const TALL: f32 = 20.0;
/// Hulls may share their nodes, so a damaged map could make a walk of any length.
const MOST_STEPS: u32 = 1 << 16;

pub(crate) struct Node {
    pub plane: Plane,
    pub children: [Clip; 2],
}

/// A point's way through one hull.
struct Walk<'a> {
    nodes: &'a [Node],
    ends: [Vec3; 2],
    mask: Contents,
    steps: u32,
    /// What it starts in, if that would stop it.
    stuck_in: Option<Contents>,
    has_been_free: bool,
}

/// Where a walk passes from free space into something that stops it.
struct Hit {
    at: f32,
    /// It faces the start.
    plane: Plane,
    cell: Clip,
}

fn contents(cell: Clip) -> Contents {
    if let Clip::Filled(contents) = cell { contents } else { Contents::SOLID }
}

impl World {
    pub(crate) fn contents_in_hull(&self, mut clip: Clip, point: Vec3) -> Contents {
        while let Clip::Node(node) = clip {
            let node = &self.clip_nodes[node];
            clip = node.children[usize::from(node.plane.height(point) < 0.0)];
        }
        contents(clip)
    }

    /// A box is served by the nearest hull, with their bottoms level.
    pub(crate) fn sweep_hulls(&self, [points, players, large]: [Clip; 3], sweep: &mut Sweep) {
        let half = sweep.half_size;
        let (width, lift) = (half.x.max(half.y), Vec3::Z * (FEET - half.z));
        let hull = if width > PLAYER { large } else { players };
        let is_cramped = || half.z < TALL && !self.contents_in_hull(hull, sweep.start + lift).is_empty();
        // Only the hull for points has liquids.
        if width <= SMALL || !sweep.mask.contains(Contents::SOLID) {
            self.sweep_hull(points, Vec3::ZERO, sweep);
        } else if is_cramped() {
            // An item under a low roof, or close to a wall, still rests on the floor.
            let feet = Vec3::Z * -half.z;
            let is_free = self.contents_in_hull(points, sweep.start + feet) != Contents::SOLID;
            self.sweep_hull(points, if is_free { feet } else { Vec3::ZERO }, sweep);
        } else {
            self.sweep_hull(hull, lift, sweep);
        }
    }

    fn sweep_hull(&self, root: Clip, offset: Vec3, sweep: &mut Sweep) {
        let ends @ [start, end] = [sweep.start + offset, sweep.end + offset];
        let mut walk =
            Walk { nodes: &self.clip_nodes, ends, mask: sweep.mask, steps: 0, stuck_in: None, has_been_free: false };
        let hit = walk.through(root, [0.0, 1.0], Plane::default());
        sweep.start_solid = walk.stuck_in.is_some();
        if let Some(contents) = walk.stuck_in.filter(|_| !walk.has_been_free) {
            return sweep.stick_in(contents);
        }
        let Some(Hit { at, plane, cell }) = hit else { return };
        // Backing off along the way can end in another wall, by rounding, where the way grazes one.
        let backed_off = (at - SKIN / plane.normal.dot(start - end).max(f32::MIN_POSITIVE)).max(0.0);
        let is_free =
            |&fraction: &f32| !self.contents_in_hull(root, start + fraction * (end - start)).intersects(sweep.mask);
        sweep.fraction = [backed_off, backed_off * 0.5].into_iter().find(is_free).unwrap_or(0.0);
        (sweep.plane, sweep.contents) = (plane, contents(cell));
        if cell == Clip::Sky {
            sweep.surface = SurfaceFlags::SKY | SurfaceFlags::NO_IMPACT;
        }
    }
}

impl Walk<'_> {
    /// Follows the stretch between two fractions, which was entered through `entry`.
    fn through(&mut self, mut clip: Clip, [mut from, to]: [f32; 2], mut entry: Plane) -> Option<Hit> {
        while let Clip::Node(node) = clip
            && self.steps < MOST_STEPS
        {
            self.steps += 1;
            let Node { plane, children } = self.nodes[node];
            // Heights of the whole way's ends, so that they agree with what a point there is found to be in.
            let [first, last] = self.ends.map(|point| plane.height(point));
            let [near, far] = [first, last].map(|height| usize::from(height < 0.0));
            let crossing = first / (first - last);
            clip = if near == far || crossing > to {
                children[near]
            } else if crossing < from {
                children[far]
            } else {
                if let Some(hit) = self.through(children[near], [from, crossing], entry) {
                    return Some(hit);
                }
                (from, entry) = (crossing, if near == 0 { plane } else { -plane });
                children[far]
            };
        }
        match contents(clip) {
            filling if !filling.intersects(self.mask) => self.has_been_free = true,
            _ if self.has_been_free => return Some(Hit { at: from, plane: entry, cell: clip }),
            filling => self.stuck_in = Some(filling),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_whose_nodes_are_shared_ends_as_solid() {
        // Each node splits the way and leads to the next on both sides, which makes 2⁶⁴ ways down.
        let next = |number| if number < 64 { Clip::Node(number) } else { Clip::Filled(Contents::empty()) };
        let plane = Plane { normal: Vec3::X, ..Plane::default() };
        let nodes: Vec<Node> = (1..=64).map(|number| Node { plane, children: [next(number); 2] }).collect();
        let (ends, mask) = ([Vec3::X, Vec3::NEG_X], Contents::SOLID);
        let mut walk = Walk { nodes: &nodes, ends, mask, steps: 0, stuck_in: None, has_been_free: false };
        let hit = walk.through(Clip::Node(0), [0.0, 1.0], plane).expect("an end");
        assert_eq!((contents(hit.cell), hit.at), (Contents::SOLID, 0.5));
    }
}
