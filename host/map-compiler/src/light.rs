//! Bakes light into lightmaps, vertices and the grid.
//!
//! Light is counted as lightmaps store it: 64 shows a texture as it is. Each texel draws its own random numbers, so
//! the order of the work does not matter.

mod grid;
mod lamps;
mod picture;
mod probes;
mod tracer;

use std::f32::consts::TAU;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use glam::{USizeVec2, Vec2, Vec3};
use temblor_formats::bsp::LIGHTMAP_SIZE;
use temblor_formats::image::Picture;

use crate::materials::brightest;
use crate::parts::Level;
use crate::regions::Space;
use crate::surfaces::{Chart, Layout};
use crate::{Quality, Workers, assemble};
use lamps::Lamps;
use probes::Probe;
use tracer::{Hit, Tracer};

const PAGE: usize = LIGHTMAP_SIZE * LIGHTMAP_SIZE;
/// Rays for each texel in each round. The first round finds the sky and the first bounce.
const FULL_ROUNDS: [usize; 2] = [24, 96];
const DRAFT_ROUNDS: [usize; 1] = [16];

/// The level, as rays meet it.
struct Stage<'a> {
    level: &'a Level,
    space: &'a Space,
    visibility: &'a [FixedBitSet],
    tracer: Tracer<'a>,
    lamps: Lamps,
    ambient: Vec3,
    least: Vec3,
    /// The light on every page, as far as it is known.
    pages: Vec<Vec3>,
}

/// Lights the map, writes its entities, and gives a picture of it.
pub(crate) fn bake(
    level: &Level,
    space: &Space,
    visibility: &[FixedBitSet],
    layout: &mut Layout,
    quality: Quality,
    workers: Workers,
) -> Picture {
    let hue = brightest(level.world().vector("_color").unwrap_or_default().as_vec3());
    let [ambient, least] = [["_ambient", "ambient"], ["_minlight", "minlight"]]
        .map(|keys| hue * level.world().number(&keys).unwrap_or(0.0));
    let (tracer, lamps) = (Tracer::new(level, layout), Lamps::new(level, space, layout));
    let mut stage = Stage {
        level,
        space,
        visibility,
        tracer,
        lamps,
        ambient,
        least,
        pages: vec![Vec3::ZERO; PAGE * layout.map.lightmaps.len()],
    };

    let (charts, random) = (&layout.charts, |chart: usize, round: usize| Rng::with_seed((chart * 8 + round) as u64));
    let probes = workers.map("texels", charts.len(), |chart| stage.probes(&charts[chart], layout.spacing, quality));
    let direct = workers.map("lamps", charts.len(), |chart| {
        let (lamps, mut random) = (stage.lamps.near(probes[chart].iter().flatten(), visibility), random(chart, 0));
        let light =
            probes[chart].iter().map(|probes| (!probes.is_empty()).then(|| stage.direct(probes, &lamps, &mut random)));
        filled(light.collect(), charts[chart].size)
    });
    let (rounds, bounces) =
        if quality == Quality::Full { (&FULL_ROUNDS[..], true) } else { (&DRAFT_ROUNDS[..], false) };
    if bounces {
        charts.iter().zip(&direct).for_each(|(chart, light)| stage.store(chart, light.iter().copied()));
    }
    for (round, &rays) in (1..).zip(rounds) {
        let gathered = workers.map(&format!("sky and bounce {round} of {}", rounds.len()), charts.len(), |chart| {
            let mut random = random(chart, round);
            let light = probes[chart]
                .iter()
                .map(|probes| (!probes.is_empty()).then(|| stage.gathered(probes, rays, &mut random)));
            blurred(&filled(light.collect(), charts[chart].size), charts[chart].size)
        });
        for ((chart, direct), gathered) in charts.iter().zip(&direct).zip(gathered) {
            stage.store(chart, direct.iter().zip(gathered).map(|(direct, gathered)| direct + gathered));
        }
    }

    let colors = workers.map("vertices", charts.len(), |number| {
        let (chart, mut random) = (&charts[number], random(number, 7));
        let vertices = &layout.map.vertices[layout.map.surfaces[number].vertices.clone()];
        let is_lit = chart.size.x == 0 && !level.materials[layout.map.surfaces[number].shader].is_sky();
        let middle = vertices.iter().map(|vertex| vertex.position).sum::<Vec3>() / vertices.len() as f32;
        let probe = |position: Vec3, normal: Vec3| stage.probe(chart.origin.as_vec3() + position + normal, normal);
        let probes = vertices.iter().map(|vertex| {
            probe(vertex.position.move_towards(middle, 1.0), vertex.normal).or_else(|| probe(middle, vertex.normal))
        });
        let probes: Vec<_> = probes.map(|probe| probe.filter(|_| is_lit)).collect();
        let lamps = stage.lamps.near(probes.iter().flatten(), visibility);
        let light = |(vertex, probe): (&temblor_formats::bsp::Vertex, Option<Probe>)| match probe {
            Some(probe) => {
                stage.direct(&[probe], &lamps, &mut random) + stage.gathered(&[probe], rounds[0], &mut random)
            }
            None if chart.size.x > 0 => stage.stored(chart.place.0, vertex.lightmap),
            None => Vec3::ZERO,
        };
        vertices.iter().zip(probes).map(light).map(|light| stage.to_bytes(light)).collect::<Vec<_>>()
    });
    for (vertex, &[red, green, blue]) in layout.map.vertices.iter_mut().zip(colors.iter().flatten()) {
        vertex.color = [red, green, blue, 255];
    }
    layout.map.lightmaps =
        stage.pages.chunks(PAGE).map(|page| page.iter().map(|&light| stage.to_bytes(light)).collect()).collect();
    let cell = grid::cell(level, &layout.map.models[0]);
    layout.map.light_grid = stage.grid(&layout.map.models[0], cell, workers);
    layout.map.entities = assemble::entity_text(level, cell);
    stage.picture(workers)
}

impl Stage<'_> {
    fn direct(&self, probes: &[Probe], lamps: &[usize], random: &mut Rng) -> Vec3 {
        let mut sum = Vec3::ZERO;
        probes.iter().for_each(|probe| self.shine(probe, lamps, random, |light, _| sum += light));
        sum / probes.len() as f32
    }

    /// What comes from the sky and from other surfaces, along rays that are spread as a matt surface takes light.
    fn gathered(&self, probes: &[Probe], rays: usize, random: &mut Rng) -> Vec3 {
        let offsets = Vec2::new(random.f32(), random.f32());
        let along = |(ray, probe): (usize, &Probe)| {
            let (across, up) = probe.normal.any_orthonormal_pair();
            let (share, turn) = spiral(ray, rays, offsets);
            let flat = turn * share.sqrt();
            self.arriving(probe.position, across * flat.x + up * flat.y + probe.normal * (1.0 - share).max(0.0).sqrt())
        };
        (0..rays).zip(probes.iter().cycle()).map(along).sum::<Vec3>() / rays as f32
    }

    fn arriving(&self, point: Vec3, from: Vec3) -> Vec3 {
        /// `q3map_surfacelight` and `q3map_skylight` count this much on a sky.
        const SKY_SCALE: f32 = 0.75;
        match self.tracer.nearest(point, from) {
            Some(Hit { material, .. }) if material.is_sky() => material.glow * SKY_SCALE,
            Some(Hit { material, lightmap: Some((page, place)), .. }) => material.color * self.stored(page, place),
            _ => Vec3::ZERO,
        }
    }

    fn store(&mut self, chart: &Chart, light: impl Iterator<Item = Vec3>) {
        let (page, first) = chart.place;
        for (at, light) in light.enumerate() {
            self.pages[page * PAGE + (first.y + at / chart.size.x) * LIGHTMAP_SIZE + first.x + at % chart.size.x] =
                light;
        }
    }

    /// Mixed from the four nearest texels.
    fn stored(&self, page: usize, place: Vec2) -> Vec3 {
        let place = (place * LIGHTMAP_SIZE as f32 - 0.5).max(Vec2::ZERO);
        let texel = |x: usize, y: usize| {
            let at = (place.as_usizevec2() + USizeVec2::new(x, y)).min(USizeVec2::splat(LIGHTMAP_SIZE - 1));
            self.pages[page * PAGE + at.y * LIGHTMAP_SIZE + at.x]
        };
        let [upper, lower] = [0, 1].map(|y| texel(0, y).lerp(texel(1, y), place.x.fract()));
        upper.lerp(lower, place.y.fract())
    }

    fn to_bytes(&self, light: Vec3) -> [u8; 3] {
        let light = (light + self.ambient).max(self.least);
        (light * 255.0 / light.max_element().max(255.0)).round().as_u8vec3().to_array()
    }
}

/// Points that cover a square evenly, as a share from 0 to 1 and a turn.
fn spiral(number: usize, count: usize, offsets: Vec2) -> (f32, Vec2) {
    const GOLDEN: f32 = 0.618_034;
    ((number as f32 + offsets.x) / count as f32, Vec2::from_angle(TAU * (number as f32 * GOLDEN + offsets.y).fract()))
}

/// The texels in a square of nine, with their weights.
fn around(at: usize, size: USizeVec2) -> impl Iterator<Item = (usize, f32)> {
    let steps = |at: usize, side: usize| {
        (at.saturating_sub(1)..side.min(at + 2)).map(move |other| (other, if other == at { 1.5 } else { 1.0 }))
    };
    steps(at / size.x, size.y)
        .flat_map(move |(y, tall)| steps(at % size.x, size.x).map(move |(x, wide)| (y * size.x + x, tall * wide)))
}

/// Texels inside walls take their neighbours' light, or dark fringes would show where they are mixed in.
fn filled(mut light: Vec<Option<Vec3>>, size: USizeVec2) -> Vec<Vec3> {
    for _ in 0..3 {
        let from_neighbours = |at| {
            let sum: glam::Vec4 =
                around(at, size).filter_map(|(other, weight)| Some(light[other]?.extend(1.0) * weight)).sum();
            (sum.w > 0.0).then(|| sum.truncate() / sum.w)
        };
        light = (0..light.len()).map(|at| light[at].or_else(|| from_neighbours(at))).collect();
    }
    light.into_iter().map(Option::unwrap_or_default).collect()
}

fn blurred(light: &[Vec3], size: USizeVec2) -> Vec<Vec3> {
    let sum = |at| around(at, size).map(|(other, weight)| light[other].extend(1.0) * weight).sum::<glam::Vec4>();
    (0..light.len()).map(sum).map(|sum| sum.truncate() / sum.w).collect()
}
