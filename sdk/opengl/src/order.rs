//! The order in which a view's draws are made. It gives the same picture as the host's, for less work.

use std::ops::Range;

use temblor_renderer::*;

use crate::materials::Materials;
use crate::meshes::Meshes;

/// A draw's place. Solid ones that follow each other give the same picture in any order, so they go by their programs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    run: u32,
    /// The weapon in hand hides much, so it comes first.
    is_distant: bool,
    program: (bool, u64),
    draw: u32,
}

#[derive(Default)]
pub(crate) struct Order(Vec<Turn>);

impl Order {
    /// The world keeps its order, on which surfaces that share a plane depend.
    pub(crate) fn arrange(&mut self, frame: &Frame, view: &View, materials: &Materials, meshes: &Meshes) {
        let mut run = 0;
        self.0.clear();
        for (number, draw) in (view.draws.first..).zip(frame.draws.span(view.draws)) {
            let is_sortable = draw.pass == Pass::Stages && view.projection != Projection::Flat;
            let shape = materials.solid_shape(draw.material).filter(|_| is_sortable && !is_sky(draw));
            let program = shape.filter(|_| draw.instance != 0).map(|shape| (meshes.is_posed(draw.mesh), shape));
            let is_distant = draw.depth_range != DepthRange::Near;
            run += u32::from(shape.is_none());
            self.0.push(Turn { run, is_distant, program: program.unwrap_or_default(), draw: number });
            run += u32::from(shape.is_none());
        }
        if view.projection != Projection::Flat {
            self.0.sort_unstable();
            self.postpone_sky(frame, materials);
        }
    }

    /// Most of the sky is hidden, and once the depths show that, it is not painted.
    fn postpone_sky(&mut self, frame: &Frame, materials: &Materials) {
        let Some(first) = self.draws(frame, self.all()).position(is_sky) else { return };
        let rest = || self.draws(frame, first..self.0.len());
        let skies = rest().take_while(|draw| is_sky(draw)).count();
        let solids = rest().skip(skies).take_while(|draw| materials.covers(draw)).count();
        self.0[first..][..skies + solids].rotate_left(skies);
    }

    pub(crate) fn all(&self) -> Range<usize> {
        0..self.0.len()
    }

    pub(crate) fn draws<'a>(
        &self,
        frame: &'a Frame,
        turns: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &'a Draw> + ExactSizeIterator {
        self.0[turns].iter().map(|turn| frame.draws.at(turn.draw))
    }
}

pub(crate) fn is_sky(draw: &Draw) -> bool {
    draw.depth_range == DepthRange::Far && draw.pass.paints_stages()
}
