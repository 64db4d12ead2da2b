//! One tile of the picture, which stays in a core's nearest cache while all that touches it is drawn.
//!
//! Its triangles are gone through twice. The first time settles depth, and notes the last that replaces each pixel.
//! The second shades only the pixels that nothing replaces later. The picture is that of drawing them all in order.

mod color;
mod lanes;
mod sampler;
mod shader;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use temblor_renderer::glam::IVec2;
use temblor_renderer::{Blend, DepthTest};

use crate::crew::Job;
use crate::geometry::{Share, Triangle};
use crate::plan::Batch;
use crate::texture::Texture;
use lanes::{Fragment, Slope};
use sampler::Places;
use shader::{Piece, Shader};

/// In pixels.
pub(crate) const TILE: IVec2 = IVec2::new(64, 32);
/// The side of a block, whose pixels are the lanes of one vector.
pub(crate) const BLOCK: usize = 4;
const COLUMNS: usize = TILE.x as usize / BLOCK;
const ROWS: usize = TILE.y as usize / BLOCK;
const BLOCKS: usize = COLUMNS * ROWS;

/// When either list is full, what it holds is shaded, though something may yet come to hide it.
const MAX_FRAGMENTS: usize = 16 * BLOCKS;
const MAX_RUNS: usize = 512;

/// A tile's pixels, block by block.
#[repr(align(64))]
pub(crate) struct Colors(pub(crate) [[u32; BLOCK * BLOCK]; BLOCKS]);

/// How many tiles a picture has, across and down.
pub(crate) fn count(picture: IVec2) -> IVec2 {
    (picture + TILE - 1) / TILE
}

/// Puts a tile in its place, in a band of the picture that is one tile high at the most.
pub(crate) fn copy_out(colors: &Colors, band: &mut [u32], width: usize, column: usize) {
    let left = column * TILE.x as usize;
    for (y, row) in band.chunks_exact_mut(width).enumerate() {
        let blocks = &colors.0[y / BLOCK * COLUMNS..][..COLUMNS];
        let part = |block: usize| blocks[block].as_chunks::<BLOCK>().0[y % BLOCK].map(|pixel| pixel & 0x00ff_ffff);
        let (whole, rest) = row[left..width.min(left + TILE.x as usize)].as_chunks_mut::<BLOCK>();
        whole.iter_mut().enumerate().for_each(|(block, pixels)| *pixels = part(block));
        rest.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = part(whole.len())[x]);
    }
}

#[simd]
pub(crate) fn draw<S: Simd>(simd: S, job: &Job, shares: &[Share], place: IVec2) -> Colors {
    let mut colors = Colors([[0; _]; _]);
    if let Some(backdrop) = job.backdrop {
        stretch(simd, backdrop, job.plan.size, place * TILE, &mut colors);
    }
    let mut tile = Tile {
        simd,
        origin: place * TILE,
        ranks: [f32x16::splat(simd, 0.0); _],
        owners: [i32x16::splat(simd, 0); _],
        fragments: [Fragment::default(); _],
        fragment_count: 0,
        runs: [None; _],
        run_count: 0,
    };
    let (mut shader, mut view) = (Shader::new(simd, job, tile.origin), None);
    for share in shares {
        for &number in share.bins.of(place) {
            let triangle = &share.triangles[number as usize];
            let batch = &job.plan.batches[triangle.paint.batch as usize];
            if batch.depth_test != DepthTest::Always || batch.depth_write {
                if view.is_some_and(|view| view != batch.view) {
                    tile.ranks.fill(f32x16::splat(simd, 0.0));
                }
                view = Some(batch.view);
            }
            if tile.run_count == MAX_RUNS || tile.fragment_count + BLOCKS >= MAX_FRAGMENTS {
                resolve(simd, &mut tile, &mut shader, &mut colors);
            }
            tile.add(Piece { triangle, batch, varyings: &share.varyings }, &mut shader);
        }
    }
    resolve(simd, &mut tile, &mut shader, &mut colors);
    colors
}

struct Tile<'a, S: Simd> {
    simd: S,
    /// Its first pixel.
    origin: IVec2,
    /// Of what is nearest.
    ranks: [f32x16<S>; BLOCKS],
    /// The last run that replaces each pixel.
    owners: [i32x16<S>; BLOCKS],
    fragments: [Fragment; MAX_FRAGMENTS],
    fragment_count: usize,
    /// A triangle, and where its fragments end.
    runs: [Option<(Piece<'a>, usize)>; MAX_RUNS],
    run_count: usize,
}

impl<'a, S: Simd> Tile<'a, S> {
    #[inline(always)]
    fn add(&mut self, piece: Piece<'a>, shader: &mut Shader<S>) {
        let Piece { triangle, batch, .. } = piece;
        let rank = Slope::new(self.simd, triangle.at(self.origin).w, triangle.across.w, triangle.down.w);
        let first = self.fragment_count;
        // Each arm becomes a loop of its own.
        let mut end = match batch.depth_test {
            DepthTest::LessOrEqual => self.cover(triangle, rank, DepthTest::LessOrEqual),
            DepthTest::Equal => self.cover(triangle, rank, DepthTest::Equal),
            DepthTest::Always => self.cover(triangle, rank, DepthTest::Always),
        };
        if batch.has_holes && end > first {
            end = first + shader.cut_holes(self.simd, piece, &mut self.fragments[first..end]);
        }
        self.occupy(batch, rank, first..end);
        if end > first && batch.blend != Blend::KEEP {
            self.runs[self.run_count] = Some((piece, end));
            (self.run_count, self.fragment_count) = (self.run_count + 1, end);
        }
    }

    /// Lists the pixels that a triangle covers and that pass the test. Returns the list's new end.
    #[inline(always)]
    fn cover(&mut self, triangle: &Triangle, rank: Slope<S>, test: DepthTest) -> usize {
        let simd = self.simd;
        let first = ((triangle.bounds[0] - self.origin).max(IVec2::ZERO) / BLOCK as i32).as_usizevec2();
        let last = ((triangle.bounds[1] - self.origin).min(TILE - 1) / BLOCK as i32).as_usizevec2();
        let [a, b, c] = triangle.edges(self.origin + first.as_ivec2() * BLOCK as i32);
        let mut row_start = [lanes::edge(simd, a), lanes::edge(simd, b), lanes::edge(simd, c)];
        let [a, b, c] = [a.step, b.step, c.step].map(|step| step * BLOCK as i32);

        let mut end = self.fragment_count;
        for row in first.y..last.y + 1 {
            let mut heights = row_start;
            for column in first.x..last.x + 1 {
                let block = (row * COLUMNS + column) % BLOCKS;
                let inside = (heights[0] | heights[1] | heights[2]).simd_ge(0);
                let mask = match test {
                    DepthTest::LessOrEqual => inside & rank.at(block).simd_ge(self.ranks[block]),
                    DepthTest::Equal => inside & rank.at(block).simd_eq(self.ranks[block]),
                    DepthTest::Always => inside,
                };
                // Written either way, since a branch here could not be predicted.
                let fragment = Fragment::new(block, mask);
                self.fragments[end % MAX_FRAGMENTS] = fragment;
                end += usize::from(!fragment.is_empty());
                heights = [heights[0] + a.x, heights[1] + b.x, heights[2] + c.x];
            }
            row_start = [row_start[0] + a.y, row_start[1] + b.y, row_start[2] + c.y];
        }
        end
    }

    /// Makes the newest fragments hide what their batch hides.
    #[inline(always)]
    fn occupy(&mut self, batch: &Batch, rank: Slope<S>, fragments: std::ops::Range<usize>) {
        let (replaces, run) = (batch.blend == Blend::REPLACE, i32x16::splat(self.simd, self.run_count as i32));
        if !replaces && !batch.depth_write {
            return;
        }
        for fragment in &self.fragments[fragments] {
            let (block, mask): (_, mask32x16<S>) = (fragment.block(), fragment.mask(self.simd));
            if batch.depth_write {
                self.ranks[block] = mask.select(rank.at(block), self.ranks[block]);
            }
            if replaces {
                self.owners[block] = mask.select(run, self.owners[block]);
            }
        }
    }
}

/// Shades what is listed, and empties the lists.
#[simd]
fn resolve<S: Simd>(simd: S, tile: &mut Tile<S>, shader: &mut Shader<S>, colors: &mut Colors) {
    let mut start = 0;
    for (run, &(piece, end)) in (0..).zip(tile.runs[..tile.run_count].iter().flatten()) {
        let (fragments, mut shown) = (&mut tile.fragments[start..end], 0);
        for number in 0..fragments.len() {
            let fragment = fragments[number].only(tile.owners[fragments[number].block()].simd_le(run));
            fragments[shown] = fragment;
            shown += usize::from(!fragment.is_empty());
        }
        if shown > 0 {
            shader.paint(simd, piece, &mut fragments[..shown], colors);
        }
        start = end;
    }
    tile.owners.fill(i32x16::splat(simd, 0));
    (tile.run_count, tile.fragment_count) = (0, 0);
}

#[simd]
fn stretch<S: Simd>(simd: S, backdrop: &Texture, picture: IVec2, origin: IVec2, colors: &mut Colors) {
    let step = backdrop.size().as_vec2() / picture.as_vec2() * sampler::TEXEL;
    let start = (origin.as_vec2() + 0.5) * step;
    let (x, y) = (Slope::new(simd, start.x, step.x, 0.0), Slope::new(simd, start.y, 0.0, step.y));
    for (block, pixels) in colors.0.iter_mut().enumerate() {
        let stretched: u32x16<S> =
            Places::new(x.at(block), y.at(block)).around(backdrop, 0).bilinear(&backdrop.texels).pack();
        stretched.store_array(pixels);
    }
}
