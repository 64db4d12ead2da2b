//! Rays against all that casts a shadow, in a hierarchy of boxes.

use glam::{Vec2, Vec3, Vec3A};
use temblor_abi::{Contents, SurfaceFlags};

use crate::materials::{FLUIDS, Material};
use crate::parts::Level;
use crate::surfaces::{Form, Layout};

const LEAF_SIZE: usize = 4;
const BINS: usize = 12;
const DEEPEST: usize = 60;

pub(super) struct Tracer<'a> {
    triangles: Vec<Triangle<'a>>,
    /// The first is the root.
    nodes: Vec<Node>,
}

struct Triangle<'a> {
    corners: [Vec3A; 3],
    texture: [Vec2; 3],
    lightmap: Option<(usize, [Vec2; 3])>,
    material: &'a Material,
}

#[derive(Clone, Copy)]
struct Cuboid([Vec3A; 2]);

struct Node {
    cuboid: Cuboid,
    /// Its first triangle, or if it has none the first of its two children.
    first: usize,
    count: usize,
}

pub(super) struct Hit<'a> {
    pub(super) material: &'a Material,
    pub(super) texture: Vec2,
    /// A page and a place in it, if the lit side was hit.
    pub(super) lightmap: Option<(usize, Vec2)>,
}

fn mixed([first, second, third]: [Vec2; 3], weights: Vec2) -> Vec2 {
    first + (second - first) * weights.x + (third - first) * weights.y
}

impl Cuboid {
    const EMPTY: Self = Self([Vec3A::MAX, Vec3A::MIN]);

    fn union(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }

    fn area(self) -> f32 {
        let size = (self.0[1] - self.0[0]).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// How far along a ray it begins; infinity if it is missed.
    fn entry(&self, start: Vec3A, inverse: Vec3A) -> f32 {
        let [one, other] = self.0.map(|corner| (corner - start) * inverse);
        let (enter, leave) = (one.min(other).max_element().max(0.0), one.max(other).min_element());
        if enter <= leave { enter } else { f32::INFINITY }
    }
}

impl Triangle<'_> {
    fn cuboid(&self) -> Cuboid {
        let [a, b, c] = self.corners;
        Cuboid([a.min(b).min(c) - 0.01, a.max(b).max(c) + 0.01])
    }

    /// How far along a ray it is met, the weights of its second and third corner there, and whether from the front.
    fn meet(&self, start: Vec3A, way: Vec3A, within: f32) -> Option<(f32, Vec2, bool)> {
        /// Triangles overlap by this, so that no ray slips between two.
        const RIM: f32 = 1e-4;
        let [first, second, third] = self.corners;
        let (one, other, offset) = (second - first, third - first, start - first);
        let (across, up) = (way.cross(other), offset.cross(one));
        let scale = one.dot(across).recip();
        let (weights, distance) = (Vec2::new(offset.dot(across), way.dot(up)) * scale, other.dot(up) * scale);
        let is_inside =
            weights.min_element() >= -RIM && weights.element_sum() <= 1.0 + RIM && distance > 0.0 && distance < within;
        let is_solid = || {
            !self.material.flags.contains(SurfaceFlags::ALPHA_SHADOW)
                || self.material.texel(mixed(self.texture, weights)).w > 0.5
        };
        (is_inside && is_solid()).then_some((distance, weights, scale < 0.0))
    }
}

impl<'a> Tracer<'a> {
    /// Of the world alone, since what moves leaves no shadow behind.
    pub(super) fn new(level: &'a Level, Layout { map, charts, .. }: &Layout) -> Self {
        let mut triangles = Vec::new();
        for (surface, chart) in map.surfaces.iter().zip(charts).take(map.models[0].surfaces.end) {
            let material = &level.materials[surface.shader];
            let is_clear = material.contents.intersects(Contents::TRANSLUCENT | FLUIDS)
                && !material.flags.contains(SurfaceFlags::ALPHA_SHADOW);
            if is_clear || material.is_sprite || !material.is_drawn() {
                continue;
            }
            let mut add = |corners: [(Vec3, Vec2, Vec2); 3]| {
                let lightmap = (chart.size.x > 0).then(|| (chart.place.0, corners.map(|corner| corner.2)));
                triangles.push(Triangle {
                    corners: corners.map(|corner| corner.0.into()),
                    texture: corners.map(|corner| corner.1),
                    lightmap,
                    material,
                });
            };
            if let Form::Curved(patch) = chart.form {
                let corner = |place| (patch.at(place), chart.in_page(place.as_vec2() * (chart.size.as_vec2() - 1.0)));
                patch.triangles().for_each(|places| {
                    add(places
                        .map(corner)
                        .map(|(point, lightmap)| (point.position.as_vec3(), point.texture.as_vec2(), lightmap)))
                });
            }
            for corners in map.indexes[surface.indexes.clone()].as_chunks().0 {
                add(corners
                    .map(|index| map.vertices[surface.vertices.start + index as usize])
                    .map(|vertex| (vertex.position, vertex.texture, vertex.lightmap)));
            }
        }
        // Caulk is not drawn, and still stops light. It lies a little deeper than any face that is.
        let sides = level.models[0].brushes.iter().filter(|brush| brush.is_opaque()).flat_map(|brush| &brush.sides);
        for side in sides.filter(|side| !level.materials[side.material].is_drawn()) {
            let point = |at: usize| {
                (side.polygon.0[at].move_towards(side.polygon.middle(), 0.1) - level.planes[side.plane].normal * 0.1)
                    .as_vec3a()
            };
            let (texture, material) = ([Vec2::ZERO; 3], &level.materials[side.material]);
            triangles.extend((2..side.polygon.0.len()).map(|last| Triangle {
                corners: [0, last - 1, last].map(point),
                texture,
                lightmap: None,
                material,
            }));
        }
        let mut tracer =
            Self { nodes: vec![Node { cuboid: Cuboid::EMPTY, first: 0, count: triangles.len() }], triangles };
        tracer.divide(0, 0);
        tracer
    }

    /// Parts a node's triangles where a ray would have the least to test.
    fn divide(&mut self, node: usize, depth: usize) {
        let Node { first, count, .. } = self.nodes[node];
        let own = &mut self.triangles[first..first + count];
        let cuboid = own.iter().map(Triangle::cuboid).fold(Cuboid::EMPTY, Cuboid::union);
        self.nodes[node].cuboid = cuboid;
        let middle = |triangle: &Triangle| triangle.cuboid().0[0].midpoint(triangle.cuboid().0[1]);
        let Cuboid([low, high]) =
            own.iter().map(|triangle| Cuboid([middle(triangle); 2])).fold(Cuboid::EMPTY, Cuboid::union);
        let bin = |triangle: &Triangle, axis: usize| {
            ((((middle(triangle) - low) / (high - low + 0.01))[axis] * BINS as f32) as usize).min(BINS - 1)
        };
        let cuts = (0..3).filter(|_| count > LEAF_SIZE && depth < DEEPEST).flat_map(|axis| {
            let mut bins = [(Cuboid::EMPTY, 0); BINS];
            for triangle in own.iter() {
                let bin = &mut bins[bin(triangle, axis)];
                *bin = (bin.0.union(triangle.cuboid()), bin.1 + 1);
            }
            let total = |bins: &[(Cuboid, usize)]| {
                bins.iter().fold((Cuboid::EMPTY, 0), |all, bin| (all.0.union(bin.0), all.1 + bin.1))
            };
            let halves = (1..BINS)
                .map(move |cut| (total(&bins[..cut]), total(&bins[cut..])))
                .filter(|(below, above)| below.1 > 0 && above.1 > 0);
            halves.map(move |(below, above)| {
                (below.0.area() * below.1 as f32 + above.0.area() * above.1 as f32, axis, below.1)
            })
        });
        let Some((_, axis, below)) = cuts.min_by(|one, other| one.0.total_cmp(&other.0)) else { return };
        own.sort_by_cached_key(|triangle| bin(triangle, axis));
        let children = self.nodes.len();
        self.nodes.extend([(first, below), (first + below, count - below)].map(|(first, count)| Node {
            cuboid,
            first,
            count,
        }));
        self.nodes[node] = Node { cuboid, first: children, count: 0 };
        (children..children + 2).for_each(|child| self.divide(child, depth + 1));
    }

    /// Calls `test` for the triangles that a ray may meet. It gives how far the ray goes on: nowhere, to end the walk.
    fn walk<'t>(
        &'t self,
        start: Vec3A,
        way: Vec3A,
        mut within: f32,
        mut test: impl FnMut(&'t Triangle<'a>, f32) -> f32,
    ) {
        let inverse = way.map(|part| if part.abs() < 1e-20 { 1e20 } else { part.recip() });
        let (mut pending, mut count) = ([(0u32, 0.0f32); DEEPEST + 2], usize::from(!self.triangles.is_empty()));
        while count > 0 {
            count -= 1;
            let (node, entry) = (&self.nodes[pending[count].0 as usize], pending[count].1);
            if entry >= within {
                continue;
            } else if node.count > 0 {
                within = self.triangles[node.first..node.first + node.count]
                    .iter()
                    .fold(within, |within, triangle| test(triangle, within));
                continue;
            }
            let [one, other] = [node.first, node.first + 1]
                .map(|child| (child as u32, self.nodes[child].cuboid.entry(start, inverse)));
            for child in if one.1 < other.1 { [other, one] } else { [one, other] } {
                pending[count] = child;
                count += usize::from(child.1 < within);
            }
        }
    }

    pub(super) fn is_blocked(&self, from: Vec3, to: Vec3) -> bool {
        let (start, way, mut is_blocked) = (from.into(), (to - from).into(), false);
        self.walk(start, way, 1.0, |triangle, within| {
            is_blocked = is_blocked || triangle.meet(start, way, within).is_some();
            if is_blocked { 0.0 } else { within }
        });
        is_blocked
    }

    pub(super) fn nearest(&self, from: Vec3, way: Vec3) -> Option<Hit<'a>> {
        let (start, way, mut nearest) = (from.into(), way.into(), None);
        self.walk(start, way, f32::MAX, |triangle, within| {
            let Some((distance, weights, is_front)) = triangle.meet(start, way, within) else { return within };
            nearest = Some((triangle, weights, is_front));
            distance
        });
        nearest.map(|(triangle, weights, is_front)| Hit {
            material: triangle.material,
            texture: mixed(triangle.texture, weights),
            lightmap: triangle.lightmap.filter(|_| is_front).map(|(page, places)| (page, mixed(places, weights))),
        })
    }
}
