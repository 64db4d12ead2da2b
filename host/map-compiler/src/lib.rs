//! Compiles the `.map` text of Radiant and TrenchBroom into IBSP 46, with a PVS, lightmaps and a light grid.
//!
//! [`compile`] uses every thread of rayon's pool, and gives the same bytes with any number of them. It reads no file
//! itself, and knows nothing of the running engine.

mod advice;
mod assemble;
mod brush;
mod faces;
mod geometry;
mod light;
mod materials;
mod parts;
mod patch;
mod regions;
mod source;
mod surfaces;
mod tree;
mod visibility;
mod write;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec3;
use rayon::prelude::*;
use temblor_formats::Neighbours;
use temblor_formats::image::Picture;
use temblor_formats::material::Library;

/// What a map is compiled with.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The game's material scripts.
    pub scripts: &'a Library,
    /// Reads the game's images and models.
    pub files: Neighbours<'a>,
    /// How much time is spent.
    pub quality: Quality,
    /// Is told the name of a step, and each whole percent of it that is done.
    pub progress: &'a (dyn Fn(&str, usize) + Sync),
}

/// How much time is spent on visibility and light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// A rough PVS, hard shadows and no bounced light.
    Draft,
    /// For playing.
    Full,
}

/// A compiled map.
pub struct Compiled {
    /// Its file.
    pub bsp: Vec<u8>,
    /// The view from its intermission point or its first spawn point, for menus.
    pub picture: Picture,
    /// What was left out or stood in for.
    pub warnings: Vec<Fault>,
    /// Its size, in words.
    pub summary: String,
}

/// Something wrong with a map's text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Fault {
    /// From 1.
    pub line: usize,
    /// In words.
    pub problem: String,
    /// For a leak, the way from the entity to the void.
    pub trail: Vec<DVec3>,
}

/// Why there is no map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{fault}")]
pub struct Failure {
    /// What stopped the work.
    pub fault: Fault,
    /// What was left out before that, which may be its cause.
    pub warnings: Vec<Fault>,
}

impl Fault {
    fn at(line: usize, problem: impl Into<String>) -> Self {
        Self { line, problem: problem.into(), trail: Vec::new() }
    }
}

/// Compiles a map's text, in any encoding.
pub fn compile(text: &[u8], setup: Setup) -> Result<Compiled, Failure> {
    with_level(text, setup, |level| build(level, setup))
}

/// Fails as [`compile`] would, but takes no time over visibility and light, which never fail.
pub fn check(text: &[u8], setup: Setup) -> Result<(), Failure> {
    with_level(text, setup, |level| {
        let space = regions::Space::new(level)?;
        assemble::lay_out(level, &space).map(drop)
    })
}

fn with_level<T>(
    text: &[u8],
    setup: Setup,
    work: impl FnOnce(&mut parts::Level) -> Result<T, Fault>,
) -> Result<T, Failure> {
    let level = source::parse(text).and_then(|entities| parts::Level::new(entities, setup));
    let mut level = level.map_err(|fault| Failure { fault, warnings: Vec::new() })?;
    work(&mut level).map_err(|fault| Failure { fault, warnings: level.warnings })
}

fn build(level: &mut parts::Level, setup: Setup) -> Result<Compiled, Fault> {
    let workers = Workers(setup.progress);
    let space = regions::Space::new(level)?;
    let visibility = visibility::compute(&space, &level.planes, setup.quality, workers);
    let mut layout = assemble::lay_out(level, &space)?;
    let picture = light::bake(level, &space, &visibility, &mut layout, setup.quality, workers);
    let map = &layout.map;
    let summary = format!(
        "{} brushes, {} surfaces, {} lightmaps; each of {} clusters sees {:.0}% of them",
        map.brushes.len(),
        map.surfaces.len(),
        map.lightmaps.len(),
        visibility.len(),
        100.0 * visibility.iter().map(|row| row.count_ones(..)).sum::<usize>() as f64 / visibility.len().pow(2) as f64,
    );
    let mut warnings = [level.warnings.clone(), advice::warnings(level, &space, map)].concat();
    warnings.sort_by_key(|warning| warning.line);
    Ok(Compiled { bsp: write::to_bytes(map, &visibility), picture, warnings, summary })
}

/// Shares work out, and tells how far it has got.
#[derive(Clone, Copy)]
struct Workers<'a>(&'a (dyn Fn(&str, usize) + Sync));

impl Workers<'_> {
    /// The results of `work` for each number below `count`, in order.
    fn map<T: Send>(self, step: &str, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let done = AtomicUsize::new(0);
        let counted = |number| {
            let (result, before) = (work(number), done.fetch_add(1, Ordering::Relaxed));
            if 100 * (before + 1) / count > 100 * before / count {
                self.0(step, 100 * (before + 1) / count);
            }
            result
        };
        (0..count).into_par_iter().with_max_len(16).map(counted).collect()
    }
}
