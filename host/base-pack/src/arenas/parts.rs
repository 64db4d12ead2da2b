//! The parts that both arenas are built from.

use glam::{IVec2, Vec2};

use super::plan::{Finish, Plan, Point, all};

pub(super) const WALL: Finish = all("wall");
pub(super) const SLATE: Finish = all("slate");
pub(super) const GROUND: Finish = Finish(["floor", "slate", "slate"]);
pub(super) const TERRACE: Finish = Finish(["deck", "wall", "wall"]);
pub(super) const DECK: Finish = Finish(["deck", "slate", "wall"]);
const WATER: Finish = Finish(["water", "common/nodraw", "common/nodraw"]);

/// The corners of an upright prism with eight sides.
fn octagon([x, y]: [i32; 2], radius: i32, z: i32) -> Vec<Point> {
    let near = radius * 5 / 12;
    let quarter = [IVec2::new(radius, near), IVec2::new(near, radius)];
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
        .into_iter()
        .flat_map(|turn| quarter.map(|corner| turn.rotate(corner)))
        .map(|at| [x + at.x, y + at.y, z])
        .collect()
}

impl Plan {
    pub(super) fn water(&mut self, min: Point, max: Point) {
        self.block(min, max, WATER);
    }

    /// Eight-sided, from one height and radius to another.
    pub(super) fn drum(&mut self, middle: [i32; 2], ends: [(i32, i32); 2], finish: Finish) {
        self.solid(&ends.map(|(z, radius)| octagon(middle, radius, z)).concat(), finish);
    }

    pub(super) fn column(&mut self, middle: [i32; 2], [bottom, top]: [i32; 2], glow: &'static str) {
        self.drum(middle, [(bottom, 24), (top, 24)], WALL);
        self.drum(middle, [(bottom, 30), (bottom + 24, 30)], SLATE);
        self.drum(middle, [(top - 24, 26), (top - 16, 26)], all(glow));
    }

    /// Steps 16 high and 32 deep. The lowest has its near edge from `left` to `right`, and the others follow along
    /// `way`.
    pub(super) fn stairs(&mut self, left: Point, right: [i32; 2], way: IVec2, count: i32) {
        for step in 0..count {
            let [near, far] =
                [IVec2::new(left[0], left[1]) + way * 32 * step, IVec2::from(right) + way * 32 * (step + 1)];
            let finish = Finish([if step % 2 == 0 { "deck" } else { "floor" }, "slate", "slate"]);
            self.block(
                near.min(far).extend(left[2]).into(),
                near.max(far).extend(left[2] + 16 * (step + 1)).into(),
                finish,
            );
        }
    }

    /// The outer wall that faces south from `y`, with buttresses, a band of light and the sky above it.
    pub(super) fn rampart(&mut self, half_length: i32, y: i32, [accent, glow]: [&'static str; 2]) {
        const TOP: i32 = 448;
        self.wall([-half_length, y, -160], [half_length, y + 64, TOP], WALL);
        self.wall([-half_length - 64, y + 64, -160], [half_length + 64, y + 80, 1024], all("sky"));
        self.wall([half_length, y, -160], [half_length + 64, y + 64, TOP], WALL);
        self.block([-half_length, y - 8, TOP - 64], [half_length - 8, y, TOP], all(accent));
        self.block([-half_length, y - 4, TOP - 76], [half_length - 4, y, TOP - 64], all(glow));
        self.block([-half_length, y - 4, 0], [half_length - 4, y, 32], SLATE);
        self.block([-half_length - 64, y, TOP], [half_length + 64, y + 64, 1024], all("common/clip"));
        for x in (1 - half_length / 192..half_length / 192).filter(|step| step % 2 != 0).map(|step| step * 192) {
            let fin = |x: i32| {
                [[x, y, 288], [x, y - 40, 352], [x, y - 40, TOP + 48], [x, y + 48, TOP + 160], [x, y + 48, 288]]
            };
            self.solid(&[fin(x - 24), fin(x + 24)].concat(), SLATE);
            self.block([x - 6, y - 42, 364], [x + 6, y - 40, TOP + 36], all(glow));
        }
    }

    /// A ring that lies flat, of sixteen pieces. It is out of the players' way.
    pub(super) fn halo(&mut self, z: i32, radius: f32, glow: &'static str) {
        for piece in 0..16u8 {
            let at = |end: u8, radius: f32, z: i32| {
                (Vec2::from_angle(f32::from(piece + end) * std::f32::consts::TAU / 16.0) * radius)
                    .round()
                    .as_ivec2()
                    .extend(z)
                    .into()
            };
            let band = |radii: [f32; 2], [low, high]: [i32; 2]| {
                [0, 1].map(|end| radii.map(|radius| [at(end, radius, low), at(end, radius, high)]).concat()).concat()
            };
            self.solid(&band([radius, radius + 40.0], [z, z + 40]), Finish(["wall", "wall", "slate"]));
            self.solid(&band([radius - 8.0, radius], [z + 8, z + 32]), all(glow));
        }
    }

    /// Each stands on a floor of that height.
    pub(super) fn items(&mut self, class: &str, places: &[Point]) {
        places.iter().for_each(|&[x, y, z]| self.point(class, [x, y, z + 24], 0));
    }

    pub(super) fn lamp(&mut self, origin: Point, strength: i32, color: &str) {
        self.point(&format!("light light={strength} _color={color}"), origin, 0);
    }

    pub(super) fn jump_pad(&mut self, [x, y, z]: Point, apex: Point) {
        self.drum([x, y], [(z, 64), (z + 8, 52)], all("hazard"));
        self.drum([x, y], [(z + 8, 44), (z + 10, 44)], Finish(["pad", "slate", "slate"]));
        self.link(["trigger_push", "target_position"], [[x - 28, y - 28, z + 10], [x + 28, y + 28, z + 26]], apex, 0);
    }

    /// A gate in a wall that faces south from `y`.
    pub(super) fn teleporter(&mut self, [x, y, z]: Point, exit: Point, yaw: i32) {
        for side in [-56, 40] {
            self.block([x + side, y - 24, z], [x + side + 16, y, z + 104], SLATE);
        }
        self.block([x - 56, y - 24, z + 104], [x + 56, y, z + 120], SLATE);
        self.block([x - 40, y - 8, z], [x + 40, y, z + 104], all("gate"));
        self.link(
            ["trigger_teleport", "misc_teleporter_dest"],
            [[x - 32, y - 20, z], [x + 32, y - 8, z + 96]],
            [exit[0], exit[1], exit[2] + 28],
            yaw,
        );
    }

    /// It rests with its deck 8 above `min`, and rises to `max`.
    pub(super) fn lift(&mut self, min: Point, max: Point) {
        let deck = [[min[0], min[1], max[2] - 16], max];
        let words = format!("func_plat height={} speed=280", max[2] - min[2] - 8);
        self.box_entity(&words, deck, Finish(["hazard", "glow_orange", "slate"]));
    }
}
