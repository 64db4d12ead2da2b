//! Walks of the BSP tree. The order of a walk breaks ties between solids, so it is part of a trace's result.

use std::ops::{ControlFlow, Range};

use glam::Vec3;
use temblor_abi::Contents;
use temblor_formats::bsp::Child;

use crate::brush::Brush;
use crate::geometry::{Extent, Plane};
use crate::patch::Patch;
use crate::sweep::{SKIN, Sweep};
use crate::{Location, World};

pub(crate) const ROOT: Child = Child::Node(0);
/// Bevels let a brush stop a box from beyond a slanted plane, so a box looks this far past one.
const SLANTED_MARGIN: f32 = 2048.0;
const RECENT_SOLIDS: usize = 32;

pub(crate) struct Node {
    pub plane: Plane,
    pub axis: Option<usize>,
    pub children: [Child; 2],
    /// Of the solids beneath each child.
    pub reach: [Reach; 2],
}

pub(crate) struct Leaf {
    pub members: Members,
    pub location: Location,
}

/// Brushes and then patches, as ranges of [`World::members`].
pub(crate) struct Members(pub [Range<usize>; 2]);

pub(crate) struct Solid {
    pub reach: Reach,
    pub form: Form,
}

pub(crate) enum Form {
    Brush { extent: Extent, sides: Range<usize> },
    Patch(Box<Patch>),
}

/// What a sweep must come near, and look for, to be affected by some solids.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub extent: Extent,
    pub contents: Contents,
}

impl Reach {
    pub(crate) const NOTHING: Self = Self { extent: Extent::EMPTY, contents: Contents::empty() };

    pub(crate) fn union(self, other: Self) -> Self {
        Self { extent: self.extent.union(other.extent), contents: self.contents | other.contents }
    }

    pub(crate) fn concerns(&self, sweep: &Sweep) -> bool {
        self.contents.intersects(sweep.mask) && self.extent.meets(&sweep.extent)
    }
}

impl Node {
    /// Whether a box reaches in front of the plane, and behind it.
    fn sides(&self, min: Vec3, max: Vec3) -> [bool; 2] {
        let Plane { normal, distance } = self.plane;
        if let Some(axis) = self.axis {
            return [distance <= min[axis] || distance < max[axis], distance > min[axis]];
        }
        let negative = normal.cmplt(Vec3::ZERO);
        let (farthest, nearest) = (Vec3::select(negative, min, max), Vec3::select(negative, max, min));
        [farthest.dot(normal) >= distance, nearest.dot(normal) < distance]
    }
}

/// A stretch of a sweep: its ends, and the fractions of the whole at which they lie.
#[derive(Clone, Copy)]
struct Piece {
    points: [Vec3; 2],
    fractions: [f32; 2],
}

impl Piece {
    /// The piece with one end moved to `share` of the way along it.
    fn with_end(mut self, end: usize, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        self.points[end] = self.points[0] + share * (self.points[1] - self.points[0]);
        self.fractions[end] = self.fractions[0] + (self.fractions[1] - self.fractions[0]) * share;
        self
    }
}

/// Solids that a sweep has met in earlier leaves. Meeting one again changes nothing, so this may forget.
struct Recent([usize; RECENT_SOLIDS]);

impl Recent {
    fn new() -> Self {
        Self([usize::MAX; RECENT_SOLIDS])
    }

    fn is_new(&mut self, solid: usize) -> bool {
        std::mem::replace(&mut self.0[solid % RECENT_SOLIDS], solid) != solid
    }
}

impl World {
    pub(crate) fn solids_of(&self, members: &Members) -> impl Iterator<Item = (usize, &Solid)> {
        let [brushes, patches] = members.0.clone().map(|range| &self.members[range]);
        brushes.iter().chain(patches).map(|&index| (index, &self.solids[index]))
    }

    pub(crate) fn leaf_at(&self, point: Vec3) -> &Leaf {
        let mut child = ROOT;
        loop {
            match child {
                Child::Leaf(leaf) => return &self.leaves[leaf],
                Child::Node(node) => {
                    child = self.nodes[node].children[usize::from(self.nodes[node].plane.height(point) < 0.0)]
                }
            }
        }
    }

    /// Visits the leaves that a box touches, front before back, leaving out subtrees that are not `wanted`.
    pub(crate) fn visit_leaves(
        &self,
        child: Child,
        (min, max): (Vec3, Vec3),
        wanted: &impl Fn(&Reach) -> bool,
        visit: &mut impl FnMut(&Leaf) -> ControlFlow<Contents>,
    ) -> ControlFlow<Contents> {
        let node = match child {
            Child::Leaf(leaf) => return visit(&self.leaves[leaf]),
            Child::Node(node) => &self.nodes[node],
        };
        for (side, reached) in node.sides(min, max).into_iter().enumerate() {
            if reached && wanted(&node.reach[side]) {
                self.visit_leaves(node.children[side], (min, max), wanted, visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    pub(crate) fn contents_of(&self, members: &Members, point: Vec3) -> Contents {
        let near = Extent::new(point, point);
        let holds = |solid: &Solid| match &solid.form {
            Form::Brush { extent, sides } => {
                solid.reach.extent.meets(&near) && self.brush(solid, extent, sides).holds(point)
            }
            Form::Patch(_) => false,
        };
        self.solids_of(members).filter(|(_, solid)| holds(solid)).map(|(_, solid)| solid.reach.contents).collect()
    }

    /// The contents of the first solid in the tree that a resting box overlaps.
    pub(crate) fn overlap_in_tree(&self, resting: &Sweep) -> Option<Contents> {
        let near = resting.extent.grown(1.0);
        let mut visit = |leaf: &Leaf| {
            self.overlap_among(&leaf.members, resting).map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        self.visit_leaves(ROOT, (near.min.into(), near.max.into()), &|reach| reach.concerns(resting), &mut visit)
            .break_value()
    }

    pub(crate) fn overlap_among(&self, members: &Members, resting: &Sweep) -> Option<Contents> {
        let overlaps = |solid: &Solid| match &solid.form {
            Form::Brush { extent, sides } => self.brush(solid, extent, sides).overlaps(resting),
            Form::Patch(patch) => patch.overlaps(resting),
        };
        let (_, solid) = self.solids_of(members).find(|(_, solid)| solid.reach.concerns(resting) && overlaps(solid))?;
        Some(solid.reach.contents)
    }

    pub(crate) fn sweep_tree(&self, sweep: &mut Sweep) {
        let whole = Piece { points: [sweep.start, sweep.end], fractions: [0.0, 1.0] };
        self.descend(ROOT, whole, sweep, &mut Recent::new());
    }

    pub(crate) fn sweep_model(&self, members: &Members, sweep: &mut Sweep) {
        self.sweep_among(members, sweep, &mut Recent::new());
    }

    fn descend(&self, mut child: Child, mut piece: Piece, sweep: &mut Sweep, recent: &mut Recent) {
        let slanted_margin = if sweep.is_ray() { 0.0 } else { SLANTED_MARGIN };
        while sweep.fraction > piece.fractions[0] {
            let node = match child {
                Child::Leaf(leaf) => return self.sweep_among(&self.leaves[leaf].members, sweep, recent),
                Child::Node(node) => &self.nodes[node],
            };
            let [from, to] = piece.points.map(|point| node.plane.height(point));
            let margin = node.axis.map_or(slanted_margin, |axis| sweep.half_size[axis]);
            let last_side = if from >= margin + 1.0 && to >= margin + 1.0 {
                0
            } else if from < -margin - 1.0 && to < -margin - 1.0 {
                1
            } else {
                let (near, near_until, far_from) = split(from, to, margin);
                if node.reach[near].concerns(sweep) {
                    self.descend(node.children[near], piece.with_end(1, near_until), sweep, recent);
                }
                piece = piece.with_end(0, far_from);
                1 - near
            };
            if !node.reach[last_side].concerns(sweep) {
                return;
            }
            child = node.children[last_side];
        }
    }

    fn sweep_among(&self, members: &Members, sweep: &mut Sweep, recent: &mut Recent) {
        for (index, solid) in self.solids_of(members) {
            if solid.reach.concerns(sweep) && recent.is_new(index) {
                match &solid.form {
                    Form::Brush { extent, sides } => self.brush(solid, extent, sides).clip(sweep),
                    Form::Patch(patch) => patch.clip(sweep),
                }
                if sweep.fraction == 0.0 {
                    return;
                }
            }
        }
    }

    fn brush<'a>(&'a self, solid: &Solid, extent: &'a Extent, sides: &Range<usize>) -> Brush<'a> {
        Brush { extent, contents: solid.reach.contents, sides: &self.sides[sides.clone()] }
    }
}

/// For a piece that straddles a plane: the side that it meets first, where it leaves that, and where it enters the other.
fn split(from: f32, to: f32, margin: f32) -> (usize, f32, f32) {
    let share = |height: f32, skin: f32| ((f64::from(height) + f64::from(skin)) * f64::from(1.0 / (from - to))) as f32;
    if from > to {
        (0, share(from + margin, SKIN), share(from - margin, -SKIN))
    } else if from < to {
        (1, share(from - margin, SKIN), share(from + margin, SKIN))
    } else {
        (0, 1.0, 0.0)
    }
}
