//! Where things are, and what may be seen from there.

use std::ops::ControlFlow;

use glam::Vec3;
use temblor_abi::Bounds;

use crate::tree::ROOT;
use crate::{Area, World};

/// A group of leaves that share a potentially visible set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cluster(pub usize);

/// What visibility knows of a leaf. Inside a wall it has neither part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// Decides what is potentially visible.
    pub cluster: Option<Cluster>,
    /// Decides what closed doors hide.
    pub area: Option<Area>,
}

impl World {
    /// The leaf that holds a point.
    pub fn locate(&self, point: Vec3) -> Location {
        self.leaf_at(point).location
    }

    /// Calls `visit` for each leaf that a box touches, in the tree's order. Clusters and areas repeat.
    pub fn locate_box(&self, bounds: Bounds, mut visit: impl FnMut(Location)) {
        let _ = self.visit_leaves(ROOT, (bounds.min, bounds.max), &|_| true, &mut |leaf| {
            visit(leaf.location);
            ControlFlow::Continue(())
        });
    }

    /// The clusters that `from` may see, as bit `c % 8` of byte `c / 8`; `None` if the map has no visibility data.
    pub fn visible_set(&self, from: Cluster) -> Option<&[u8]> {
        Some(self.visibility.as_ref()?.row(from.0))
    }

    /// Whether anything in `to` may be visible from `from`. This is not symmetric.
    pub fn sees(&self, from: Cluster, to: Cluster) -> bool {
        self.visibility.as_ref().is_none_or(|visibility| visibility.sees(from.0, to.0))
    }

    /// Every area of the map is below this.
    pub fn area_count(&self) -> usize {
        self.area_count
    }
}
