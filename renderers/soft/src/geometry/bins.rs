//! Which triangles touch each tile.

use temblor_renderer::glam::IVec2;

use super::{Edge, Triangle};
use crate::tile::{self, TILE};

/// Thousands of times what a real frame needs. Beyond it triangles are left out, so that no frame takes all memory.
const MAX_TOUCHES: usize = 1 << 23;

#[derive(Default)]
pub(crate) struct Bins {
    columns: i32,
    /// A tile and a triangle, in the order of the triangles.
    touches: Vec<[u32; 2]>,
    /// Where each tile's run starts, and then where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<u32>,
}

impl Bins {
    pub(super) fn clear(&mut self, picture: IVec2) {
        let tiles = tile::count(picture);
        self.columns = tiles.x;
        self.touches.clear();
        self.starts.clear();
        self.starts.resize(tiles.element_product() as usize + 1, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, number: u32, triangle: &Triangle) {
        let [first, last] = triangle.bounds.map(|pixel| (pixel.as_uvec2() / TILE.as_uvec2()).as_ivec2());
        if first == last {
            return self.touch(first, number);
        }
        // In one row or column of tiles, it touches them all.
        let may_miss = first.cmplt(last).all();
        let reaches = |edge: &Edge| edge.start + edge.step.max(IVec2::ZERO).dot(TILE - 1) >= 0;
        for row in first.y..=last.y {
            for tile in (first.x..=last.x).map(|column| IVec2::new(column, row)) {
                if self.touches.len() < MAX_TOUCHES && (!may_miss || triangle.edges(tile * TILE).iter().all(reaches)) {
                    self.touch(tile, number);
                }
            }
        }
    }

    #[inline]
    fn touch(&mut self, tile: IVec2, triangle: u32) {
        let bin = self.bin(tile);
        self.starts[bin] += 1;
        self.touches.push([bin as u32, triangle]);
    }

    /// A counting sort, from the back so that each run keeps its order.
    pub(super) fn sort(&mut self) {
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        self.sorted.resize(self.touches.len(), 0);
        for &[bin, triangle] in self.touches.iter().rev() {
            self.starts[bin as usize] -= 1;
            self.sorted[self.starts[bin as usize] as usize] = triangle;
        }
    }

    #[inline]
    pub(crate) fn of(&self, tile: IVec2) -> &[u32] {
        let bin = self.bin(tile);
        &self.sorted[self.starts[bin] as usize..self.starts[bin + 1] as usize]
    }

    #[inline]
    fn bin(&self, tile: IVec2) -> usize {
        (tile.y * self.columns + tile.x) as usize
    }
}
