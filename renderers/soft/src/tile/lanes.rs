//! The pixels of a block as the lanes of a vector, row by row.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::{BLOCK, BLOCKS, COLUMNS, ROWS};
use crate::geometry::Edge;

const LANES: usize = BLOCK * BLOCK;
const ACROSS: [i32; LANES] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
const DOWN: [i32; LANES] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

#[repr(align(64))]
struct Places<const N: usize>([[f32; LANES]; N]);

/// Each lane's x in the tile, for each column of blocks; and its y, for each row.
static XS: Places<COLUMNS> = places(ACROSS);
static YS: Places<ROWS> = places(DOWN);

const fn places<const N: usize>(within: [i32; LANES]) -> Places<N> {
    let (mut places, mut at) = ([[0.0; LANES]; N], 0);
    while at < N * LANES {
        places[at / LANES][at % LANES] = (at / LANES * BLOCK) as f32 + within[at % LANES] as f32;
        at += 1;
    }
    Places(places)
}

/// Some pixels of one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Fragment {
    block: u16,
    pixels: u16,
}

impl Fragment {
    #[inline(always)]
    pub(super) fn new<S: Simd>(block: usize, mask: mask32x16<S>) -> Self {
        Self { block: block as u16, pixels: mask.to_bitmask() as u16 }
    }

    #[inline(always)]
    pub(super) fn block(self) -> usize {
        usize::from(self.block) % BLOCKS
    }

    #[inline(always)]
    pub(super) fn mask<S: Simd>(self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.pixels.into())
    }

    #[inline(always)]
    pub(super) fn only<S: Simd>(self, kept: mask32x16<S>) -> Self {
        Self { pixels: self.pixels & kept.to_bitmask() as u16, ..self }
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.pixels == 0
    }

    /// One of its lanes. The others may lie beyond a horizon, where nothing has a meaning.
    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.pixels.trailing_zeros() as usize % LANES
    }
}

/// A value that changes evenly over a tile. It uses no fused multiply, so that every processor rounds it alike.
#[derive(Clone, Copy)]
pub(super) struct Slope<S: Simd> {
    start: f32x16<S>,
    across: f32x16<S>,
    down: f32x16<S>,
}

impl<S: Simd> Slope<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, start: f32, across: f32, down: f32) -> Self {
        Self { start: f32x16::splat(simd, start), across: f32x16::splat(simd, across), down: f32x16::splat(simd, down) }
    }

    #[inline(always)]
    pub(super) fn at(self, block: usize) -> f32x16<S> {
        let x = f32x16::load_array_ref(self.start.simd, &XS.0[block % COLUMNS]);
        let y = f32x16::load_array_ref(self.start.simd, &YS.0[block / COLUMNS % ROWS]);
        self.across * x + (self.down * y + self.start)
    }
}

/// An edge's number in the block at which it starts.
#[inline(always)]
pub(super) fn edge<S: Simd>(simd: S, Edge { start, step }: Edge) -> i32x16<S> {
    i32x16::load_array(simd, ACROSS) * step.x + i32x16::load_array(simd, DOWN) * step.y + start
}
