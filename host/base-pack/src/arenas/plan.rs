//! Solids and entities, written as `.map` text.

use glam::{DVec3, IVec3, Vec3Swizzles};

/// The materials of a solid's top, of its sides and of its underside.
#[derive(Clone, Copy)]
pub(super) struct Finish(pub(super) [&'static str; 3]);

pub(super) const fn all(material: &'static str) -> Finish {
    Finish([material; 3])
}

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

/// The faces of the least convex solid around some points: each one's normal, and three of the points that lie in it.
fn hull(points: &[DVec3]) -> Vec<(DVec3, [DVec3; 3])> {
    let pairs = points.iter().flat_map(|&c| points.iter().map(move |&b| (b, c)));
    let triples = pairs.flat_map(|(b, c)| points.iter().map(move |&a| [a, b, c]));
    let mut faces = Vec::<(DVec3, _)>::new();
    for triple @ [a, b, c] in triples {
        if let Some(normal) = (c - a).cross(b - a).try_normalize()
            && points.iter().all(|point| normal.dot(point - a) <= 1e-6)
            && !faces.iter().any(|(known, _)| known.abs_diff_eq(normal, 1e-9))
        {
            faces.push((normal, triple));
        }
    }
    faces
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
    fn brush(&self, points: &[Point], Finish([top, sides, underside]): Finish, contents: u32) -> String {
        let points: Vec<_> = points.iter().map(|&point| self.turned(point).as_dvec3()).collect();
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        let line = |(normal, corners): (DVec3, [DVec3; 3])| {
            let material = match normal.z {
                0.7.. => top,
                -0.7.. => sides,
                _ => underside,
            };
            // A pad shows its image once, about its middle.
            let (right, down, scale) = if material == "pad" {
                (64.0 - middle.x / 0.75, 64.0 + middle.y / 0.75, 0.75)
            } else {
                (0.0, 0.0, 0.5)
            };
            let folder = if material.contains('/') { "" } else { "temblor/" };
            let corners = corners.map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) ")).concat();
            format!("{corners}{folder}{material} {right:.1} {down:.1} 0 {scale} {scale} {contents} 0 0\n")
        };
        format!("{{\n{}}}\n", hull(&points).into_iter().map(line).collect::<String>())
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

    /// Adds `CLASSNAME KEY=VALUE…`, with some brushes.
    fn entity(&mut self, words: &str, brushes: &str) {
        let pairs: String = format!("classname={words}")
            .split(' ')
            .map(|pair| format!("\"{}\"\n", pair.replace('=', "\" \"").replace(',', " ")))
            .collect();
        self.entities += &format!("{{\n{pairs}{brushes}}}\n");
    }

    pub(super) fn box_entity(&mut self, words: &str, volume: [Point; 2], finish: Finish) {
        self.entity(words, &self.brush(&corners(volume), finish, 0));
    }

    pub(super) fn point(&mut self, words: &str, origin: Point, yaw: i32) {
        let IVec3 { x, y, z } = self.turned(origin);
        self.entity(&format!("{words} origin={x},{y},{z} angle={}", (yaw + 90 * self.turns).rem_euclid(360)), "");
    }

    /// Adds a trigger, and the point that it leads to.
    pub(super) fn link(&mut self, classes: [&str; 2], volume: [Point; 2], end: Point, yaw: i32) {
        self.names += 1;
        self.box_entity(&format!("{} target=t{}", classes[0], self.names), volume, TRIGGER);
        self.point(&format!("{} targetname=t{}", classes[1], self.names), end, yaw);
    }
}
