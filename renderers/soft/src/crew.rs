//! The threads, and how a picture's work is shared among them.

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use temblor_renderer::glam::IVec2;
use temblor_renderer::{Mesh, Result};

use crate::assets::Assets;
use crate::finish::Finish;
use crate::geometry::Share;
use crate::plan::Plan;
use crate::texture::Texture;
use crate::tile::{self, TILE};

/// Triangles differ in cost, so a thread that ends early should find another share to take.
const SHARES_FOR_A_THREAD: usize = 4;
/// Every tile looks into every share.
const MAX_SHARES: usize = 48;

/// Which of the processor's vector instructions to use. All give the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// The widest that it has.
    Best,
    /// AVX2 at the most.
    Avx2,
    /// Those that every processor of its family has.
    Portable,
}

impl Instructions {
    fn level(self) -> Level {
        match self {
            Self::Portable => Level::baseline(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 if let Some(avx2) = Level::new().as_avx2() => Level::Avx2(avx2),
            _ => Level::new(),
        }
    }
}

/// All that one picture is drawn from.
pub(crate) struct Job<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) assets: &'a Assets,
    /// The frame's.
    pub(crate) own_mesh: Mesh<'a>,
    pub(crate) light_styles: &'a [f32],
    /// Stretched over the picture, instead of black.
    pub(crate) backdrop: Option<&'a Texture>,
    pub(crate) finish: Option<&'a Finish>,
}

pub(crate) struct Crew {
    /// Dropping it tells the threads to end, so it comes before them.
    pool: ThreadPool,
    _threads: Joined,
    level: Level,
    shares: Vec<Share>,
}

struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Crew {
    pub(crate) fn new(threads: Option<usize>, instructions: Instructions) -> Result<Self> {
        let mut started = Joined(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).spawn_handler(|worker| {
            started.0.push(std::thread::Builder::new().name("soft".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().map_err(|error| format!("cannot start its threads: {error}"))?;
        let shares = (pool.current_num_threads() * SHARES_FOR_A_THREAD).min(MAX_SHARES);
        let shares = std::iter::repeat_with(Share::default).take(shares).collect();
        Ok(Self { pool, _threads: started, level: instructions.level(), shares })
    }

    pub(crate) fn draw(&mut self, job: &Job, pixels: &mut [u32]) {
        let Self { pool, level, shares, .. } = self;
        let (size, each) = (job.plan.size, job.plan.triangles.div_ceil(shares.len()));
        pool.install(|| {
            let numbered = shares.par_iter_mut().with_max_len(1).enumerate();
            numbered.for_each(|(number, share)| share.build(job, number * each..(number + 1) * each));

            let bands = pixels.par_chunks_mut((size.x * TILE.y) as usize).with_max_len(1).enumerate();
            bands.for_each(|(row, band)| {
                // It is locked only to copy a finished tile in.
                let band = Mutex::new(band);
                (0..tile::count(size).x).into_par_iter().with_max_len(1).for_each(|column| {
                    let place = IVec2::new(column, row as i32);
                    let mut colors = dispatch!(*level, simd => tile::draw(simd, job, shares, place));
                    job.finish.inspect(|finish| finish.apply(&mut colors));
                    let mut band = band.lock().unwrap_or_else(PoisonError::into_inner);
                    tile::copy_out(&colors, &mut band, size.x as usize, column as usize);
                });
            });
        });
    }
}

impl fmt::Display for Crew {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let instructions: String = format!("{:?}", self.level).chars().take_while(|&letter| letter != '(').collect();
        let threads = self.pool.current_num_threads();
        write!(out, "{threads} thread{} with {}", if threads == 1 { "" } else { "s" }, instructions.to_uppercase())
    }
}
