//! Solids and entities, and the parts that both arenas are built from.

use glam::{IVec2, IVec3, Vec2, Vec3Swizzles};

/// The materials of a solid's top, of its sides and of its underside.
#[derive(Clone, Copy)]
pub(super) struct Finish(pub(super) [&'static str; 3]);

pub(super) const fn all(material: &'static str) -> Finish {
    Finish([material; 3])
}

pub(super) const WALL: Finish = all("wall");
pub(super) const SLATE: Finish = all("slate");
pub(super) const GROUND: Finish = Finish(["floor", "slate", "slate"]);
pub(super) const TERRACE: Finish = Finish(["deck", "wall", "wall"]);
pub(super) const DECK: Finish = Finish(["deck", "slate", "wall"]);
const WATER: Finish = Finish(["water", "common/nodraw", "common/nodraw"]);
const TRIGGER: Finish = all("common/trigger");
const DETAIL: u32 = 0x800_0000;

pub(super) type Point = [i32; 3];

/// An arena in the making. What is added is first turned about the middle.
#[derive(Default)]
pub(super) struct Plan {
    /// Quarter turns to the left.
    pub(super) turns: i32,
    keys: String,
    world: String,
    entities: String,
    names: usize,
}

fn corners([min, max]: [Point; 2]) -> Vec<Point> {
    (0..8).map(|corner: usize| [0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis])).collect()
}

/// The corners of an upright prism with eight sides.
pub(super) fn octagon([x, y]: [i32; 2], radius: i32, z: i32) -> Vec<Point> {
    let near = radius * 5 / 12;
    let quarter = [IVec2::new(radius, near), IVec2::new(near, radius)];
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
        .into_iter()
        .flat_map(|turn| quarter.map(|corner| turn.rotate(corner)))
        .map(|at| [x + at.x, y + at.y, z])
        .collect()
}

impl Plan {
    pub(super) fn new(title: &str) -> Self {
        Self {
            keys: format!(
                "\"message\" \"{title}\"\n\"_lightmapscale\" \"0.75\"\n\"_minlight\" \"9\"\n\"_color\" \"0.8 0.8 1\"\n"
            ),
            ..Self::default()
        }
    }

    pub(super) fn to_text(&self) -> String {
        format!("{{\n\"classname\" \"worldspawn\"\n{}{}}}\n{}", self.keys, self.world, self.entities)
    }

    fn turned(&self, point: Point) -> IVec3 {
        (0..self.turns).fold(IVec3::from(point), |point, _| point.xy().perp().extend(point.z))
    }

    /// The least convex brush around some points.
    fn brush(&self, points: &[Point], Finish(materials): Finish, contents: u32) -> String {
        let points: Vec<_> = points.iter().map(|&point| self.turned(point).as_dvec3()).collect();
        let middle = points.iter().sum::<glam::DVec3>() / points.len() as f64;
        let (mut text, mut normals) = (String::from("{\n"), Vec::<glam::DVec3>::new());
        for at in 0..points.len().pow(3) {
            let triple @ [a, b, c] =
                [1, points.len(), points.len().pow(2)].map(|step| points[at / step % points.len()]);
            let Some(normal) = (c - a).cross(b - a).try_normalize() else { continue };
            if normals.iter().any(|known| known.abs_diff_eq(normal, 1e-9))
                || points.iter().any(|point| normal.dot(point - a) > 1e-6)
            {
                continue;
            }
            normals.push(normal);
            let material = materials[usize::from(normal.z < 0.7) + usize::from(normal.z < -0.7)];
            // A pad shows its image once, about its middle.
            let (shift, scale) = if material == "pad" {
                ((64.0 - middle.x / 0.75, 64.0 + middle.y / 0.75), 0.75)
            } else {
                ((0.0, 0.0), 0.5)
            };
            let (folder, triple) = (
                if material.contains('/') { "" } else { "temblor/" },
                triple.map(|point| format!("( {} {} {} ) ", point.x, point.y, point.z)),
            );
            text += &format!(
                "{}{folder}{material} {:.1} {:.1} 0 {scale} {scale} {contents} 0 0\n",
                triple.concat(),
                shift.0,
                shift.1
            );
        }
        text + "}\n"
    }

    /// A box that seals the arena or blocks sight.
    pub(super) fn wall(&mut self, min: Point, max: Point, finish: Finish) {
        self.world += &self.brush(&corners([min, max]), finish, 0);
    }

    pub(super) fn block(&mut self, min: Point, max: Point, finish: Finish) {
        self.solid(&corners([min, max]), finish);
    }

    pub(super) fn solid(&mut self, points: &[Point], finish: Finish) {
        self.world += &self.brush(points, finish, DETAIL);
    }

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

    /// Adds `CLASSNAME KEY=VALUE…`, with some brushes.
    fn entity(&mut self, words: &str, brushes: &str) {
        let pairs: String = format!("classname={words}")
            .split(' ')
            .map(|pair| format!("\"{}\"\n", pair.replace('=', "\" \"").replace(',', " ")))
            .collect();
        self.entities += &format!("{{\n{pairs}{brushes}}}\n");
    }

    pub(super) fn point(&mut self, words: &str, origin: Point, yaw: i32) {
        let IVec3 { x, y, z } = self.turned(origin);
        self.entity(&format!("{words} origin={x},{y},{z} angle={}", (yaw + 90 * self.turns).rem_euclid(360)), "");
    }

    /// Each stands on a floor of that height.
    pub(super) fn items(&mut self, class: &str, places: &[Point]) {
        places.iter().for_each(|&[x, y, z]| self.point(class, [x, y, z + 24], 0));
    }

    pub(super) fn lamp(&mut self, origin: Point, strength: i32, color: &str) {
        self.point(&format!("light light={strength} _color={color}"), origin, 0);
    }

    /// Adds a trigger, and the point that it leads to.
    fn link(&mut self, classes: [&str; 2], volume: [Point; 2], end: Point, yaw: i32) {
        self.names += 1;
        self.entity(&format!("{} target=t{}", classes[0], self.names), &self.brush(&corners(volume), TRIGGER, 0));
        self.point(&format!("{} targetname=t{}", classes[1], self.names), end, yaw);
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
        let deck =
            self.brush(&corners([[min[0], min[1], max[2] - 16], max]), Finish(["hazard", "glow_orange", "slate"]), 0);
        self.entity(&format!("func_plat height={} speed=280", max[2] - min[2] - 8), &deck);
    }
}
