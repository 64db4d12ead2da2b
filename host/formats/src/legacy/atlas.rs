//! Packs blocks of light into pages. A block's layers lie at one place on pages that follow each other.

use glam::{USizeVec2, Vec2};

use super::faces::Face;
use super::light::Block;

pub(super) const SIDE: usize = 256;

#[derive(Default)]
pub(super) struct Atlas {
    pub(super) pages: Vec<Box<[[u8; 3]]>>,
    /// For blocks of one layer, two, three and four.
    shelves: [Option<Shelf>; 4],
}

#[derive(Clone, Copy)]
struct Shelf {
    page: usize,
    next: USizeVec2,
    height: usize,
}

/// Where a block went.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) page: usize,
    corner: USizeVec2,
    /// Below 1 for a block that is larger than a page.
    scale: Vec2,
}

impl Atlas {
    /// Blocks pack best from the tallest down.
    pub(super) fn add(&mut self, block: &Block, face: &Face, light: &[u8]) -> Slot {
        let size = block.size.min(USizeVec2::splat(SIDE));
        let scale = (size - 1).max(USizeVec2::ONE).as_vec2() / (block.size - 1).max(USizeVec2::ONE).as_vec2();
        let slot = Slot { scale, ..self.reserve(size, face.styles.len()) };
        for (layer, page) in self.pages[slot.page..][..face.styles.len()].iter_mut().enumerate() {
            for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| USizeVec2::new(x, y))) {
                let (from, to) = ((at.as_vec2() / scale).round().as_usizevec2(), slot.corner + at);
                page[to.y * SIDE + to.x] = block.sample(light, layer, from);
            }
        }
        slot
    }

    /// One black texel.
    pub(super) fn add_darkness(&mut self) -> Slot {
        self.reserve(USizeVec2::ONE, 1)
    }

    fn reserve(&mut self, size: USizeVec2, layers: usize) -> Slot {
        let begun = |shelf: Shelf| Shelf { next: USizeVec2::new(0, shelf.next.y + shelf.height), height: 0, ..shelf };
        let shelf =
            self.shelves[layers - 1].map(|shelf| if shelf.next.x + size.x > SIDE { begun(shelf) } else { shelf });
        let shelf = shelf.filter(|shelf| shelf.next.y + size.y <= SIDE).unwrap_or_else(|| {
            self.pages.resize(self.pages.len() + layers, vec![[0; 3]; SIDE * SIDE].into());
            Shelf { page: self.pages.len() - layers, next: USizeVec2::ZERO, height: 0 }
        });
        self.shelves[layers - 1] =
            Some(Shelf { next: shelf.next + USizeVec2::X * size.x, height: shelf.height.max(size.y), ..shelf });
        Slot { page: shelf.page, corner: shelf.next, scale: Vec2::ONE }
    }
}

impl Slot {
    /// For a place in the block. Places end at the centres of its outer texels, so no neighbour bleeds in.
    pub(super) fn coordinates(&self, place: Vec2) -> Vec2 {
        (self.corner.as_vec2() + place * self.scale + 0.5) / SIDE as f32
    }
}
