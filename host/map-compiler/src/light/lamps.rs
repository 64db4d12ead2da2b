//! Light that comes straight from a lamp, a glowing surface or a sun. The units are those that mappers know.

use std::f32::consts::PI;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use glam::{DVec3, Vec3};

use super::Stage;
use super::probes::Probe;
use crate::geometry::Polygon;
use crate::materials::{FLUIDS, brightest};
use crate::parts::Level;
use crate::regions::Space;
use crate::source::Entity;
use crate::surfaces::{Form, Layout};

/// A `light` of 1 gives this much at a distance of 1.
const POINT_SCALE: f32 = 7500.0;
const GLOW_SCALE: f32 = 0.75;
const NEAREST: f32 = 16.0;
/// A glowing surface is cut into lamps of about this size.
const GLOW_CELL: f64 = 64.0;
/// Less light than this from a glowing surface is tested for shadow only now and then, and then counts as this much.
const FAINT: f32 = 1.0;
/// And less than this is left out.
const UNSEEN: f32 = 0.02;
const LINEAR: i32 = 1;

pub(super) struct Lamps {
    all: Vec<Lamp>,
    suns: Vec<(Vec3, Vec3)>,
}

struct Lamp {
    position: Vec3,
    light: Vec3,
    cluster: usize,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Point,
    /// It fades evenly, to nothing at this distance.
    Linear(f32),
    /// The axis of its cone, and the cone's radius at a distance of 1.
    Spot(Vec3, f32),
    /// `span` runs along its longest edge.
    Patch {
        normal: Vec3,
        area: f32,
        span: Vec3,
    },
}

impl Lamp {
    /// The share of its light that reaches a point at `offset` from it.
    fn reach(&self, offset: Vec3, distance: f32) -> f32 {
        let spread = POINT_SCALE / distance.max(NEAREST).powi(2);
        match self.kind {
            Kind::Point => spread,
            Kind::Linear(range) => (1.0 - distance / range).max(0.0),
            Kind::Spot(axis, width) => {
                let depth = offset.dot(axis);
                if depth > 0.0 {
                    spread * ((depth * width - (offset - axis * depth).length()) / 32.0).clamp(0.0, 1.0)
                } else {
                    0.0
                }
            }
            Kind::Patch { normal, area, .. } => {
                GLOW_SCALE * (offset.dot(normal) / distance).max(0.0) * area / (PI * distance * distance + area)
            }
        }
    }

    /// The share that a surface takes there. From close by, a strip of light would look like a row of spots if it were one point.
    fn share(&self, offset: Vec3, slant: impl Fn(Vec3) -> f32) -> f32 {
        const PARTS: u8 = 8;
        let of_point = |lamp: &Self, offset: Vec3| {
            let distance = offset.length().max(0.01);
            lamp.reach(offset, distance) * slant(-offset / distance).max(0.0)
        };
        match self.kind {
            Kind::Patch { normal, area, span } if offset.length_squared() < 2.0 * span.length_squared() => {
                let part = Self { kind: Kind::Patch { normal, area: area / f32::from(PARTS), span }, ..*self };
                (0..PARTS)
                    .map(|at| of_point(&part, offset - span * ((f32::from(at) + 0.5) / f32::from(PARTS) - 0.5)))
                    .sum()
            }
            _ => of_point(self, offset),
        }
    }

    fn range(&self) -> f32 {
        let strength = self.light.abs().max_element() / UNSEEN;
        match self.kind {
            Kind::Point | Kind::Spot(..) => (strength * UNSEEN / FAINT * POINT_SCALE).sqrt(),
            Kind::Linear(range) => range,
            Kind::Patch { area, .. } => (strength * GLOW_SCALE * area / PI).sqrt(),
        }
    }

    fn of_entity(entity: &Entity, level: &Level, space: &Space) -> Option<Self> {
        let origin = entity.vector("origin").filter(|_| entity.is("light"))?;
        let strength = entity.number(&["_light", "light"]).filter(|&strength| strength != 0.0).unwrap_or(300.0)
            * entity.number(&["scale"]).unwrap_or(1.0);
        let kind = match level.aim_of(entity).map(|aim| aim.as_vec3()).filter(|aim| aim.length() > 0.0) {
            Some(aim) => {
                Kind::Spot(aim.normalize(), (entity.number(&["radius"]).unwrap_or(64.0) + 16.0) / aim.length())
            }
            None if entity.number(&["spawnflags"]).is_some_and(|flags| flags as i32 & LINEAR != 0) => {
                Kind::Linear(strength.abs())
            }
            None => Kind::Point,
        };
        let light = brightest(entity.vector("_color").unwrap_or_default().as_vec3()) * strength.clamp(-1e6, 1e6);
        Some(Self { position: origin.as_vec3(), light, cluster: space.cluster_at(origin, &level.planes)?, kind })
    }
}

impl Lamps {
    pub(super) fn new(level: &Level, space: &Space, layout: &Layout) -> Self {
        let mut all: Vec<_> =
            level.entities.iter().filter_map(|entity| Lamp::of_entity(entity, level, space)).collect();
        for (surface, chart) in layout.map.surfaces.iter().zip(&layout.charts) {
            let material = &level.materials[surface.shader];
            let pieces: Vec<(Polygon, DVec3)> = match &chart.form {
                _ if material.glow == Vec3::ZERO || material.is_sky() => continue,
                Form::Flat { polygon, plane, .. } => {
                    let cell = (polygon.area().sqrt() / 12.0).max(GLOW_CELL);
                    polygon.clone().diced(cell).into_iter().map(|piece| (piece, plane.normal)).collect()
                }
                Form::Curved(patch) => patch
                    .triangles()
                    .map(|places| {
                        (Polygon(places.map(|place| patch.at(place).position).into()), patch.normal_at(places[0]))
                    })
                    .collect(),
                Form::Loose => continue,
            };
            let sides = if material.contents.intersects(FLUIDS) { &[1.0, -1.0][..] } else { &[1.0] };
            for (piece, normal) in
                pieces.iter().flat_map(|(piece, normal)| sides.iter().map(move |side| (piece, normal * side)))
            {
                let span = piece
                    .edges()
                    .map(|(from, to)| (to - from).as_vec3())
                    .fold(Vec3::ZERO, |longest, edge| if edge.length() > longest.length() { edge } else { longest });
                let (position, kind) = (
                    piece.middle() + normal,
                    Kind::Patch { normal: normal.as_vec3(), area: piece.area() as f32, span },
                );
                all.extend(space.open_cluster_at(position, level).map(|cluster| Lamp {
                    position: position.as_vec3(),
                    light: material.glow,
                    cluster,
                    kind,
                }));
            }
        }
        let is_used = |number: usize| layout.map.surfaces.iter().any(|surface| surface.shader == number);
        let sky =
            level.materials.iter().enumerate().find(|(number, material)| !material.suns.is_empty() && is_used(*number));
        Self { all, suns: sky.map(|(_, material)| material.suns.clone()).unwrap_or_default() }
    }

    /// Those that may reach any of some probes.
    pub(super) fn near<'a>(&self, probes: impl Iterator<Item = &'a Probe>, visibility: &[FixedBitSet]) -> Vec<usize> {
        let (mut seen, mut own, mut min, mut max) = (FixedBitSet::new(), Vec::new(), Vec3::MAX, Vec3::MIN);
        for probe in probes {
            (min, max) = (min.min(probe.position), max.max(probe.position));
            if !own.contains(&probe.cluster) {
                own.push(probe.cluster);
                seen.union_with(&visibility[probe.cluster]);
            }
        }
        let reaches = |lamp: &Lamp| {
            seen.contains(lamp.cluster) && lamp.position.clamp(min, max).distance(lamp.position) < lamp.range()
        };
        (0..self.all.len()).filter(|&lamp| reaches(&self.all[lamp])).collect()
    }
}

impl Stage<'_> {
    /// Tells `take` of each light that reaches a probe, and the way that it comes from.
    pub(super) fn shine(&self, probe: &Probe, lamps: &[usize], random: &mut Rng, mut take: impl FnMut(Vec3, Vec3)) {
        let slant = |way: Vec3| if probe.normal == Vec3::ZERO { 1.0 } else { way.dot(probe.normal) };
        for &(way, light) in self.lamps.suns.iter().filter(|(way, _)| slant(*way) > 0.0) {
            if self.tracer.nearest(probe.position, way).is_some_and(|hit| hit.material.is_sky()) {
                take(light * slant(way), way);
            }
        }
        // Faint lamps are tested in turn, whenever enough has come together, which is less noisy than by chance.
        let mut owed = random.f32() * FAINT;
        for lamp in lamps.iter().map(|&lamp| &self.lamps.all[lamp]) {
            let offset = probe.position - lamp.position;
            if offset.dot(probe.normal) > 0.0 || !self.visibility[probe.cluster][lamp.cluster] {
                continue;
            }
            let light = lamp.light * lamp.share(offset, slant);
            let strength = light.abs().max_element();
            if strength < FAINT && !matches!(lamp.kind, Kind::Patch { .. }) {
                // Maps with hundreds of lamps were tuned in a compiler that drops these.
                continue;
            } else if strength < FAINT {
                owed += strength;
                if owed < FAINT || strength == 0.0 {
                    continue;
                }
                owed -= FAINT;
            }
            if !self.tracer.is_blocked(probe.position, lamp.position) {
                take(light * (FAINT / strength).max(1.0), -offset.normalize_or_zero());
            }
        }
    }
}
