//! How much a map may describe. Its records may share what they refer to, so a small file could take any memory or time.

use super::{Bsp, BspError, Child, Lump, MAX_TREE_DEPTH, Node};

/// Surfaces and brushes in all leafs and models together, each as often as it is named.
const MAX_MEMBERS: usize = 1 << 24;
pub(crate) const MAX_BRUSH_SIDES: usize = 1 << 23;

/// What is left of a limit.
pub(crate) struct Budget {
    limit: usize,
    left: usize,
    what: &'static str,
}

impl Budget {
    pub(crate) fn new(limit: usize, what: &'static str) -> Self {
        Self { limit, left: limit, what }
    }

    pub(crate) fn spend(&mut self, amount: usize, lump: Lump) -> Result<(), BspError> {
        let Self { limit, left, what } = self;
        *left = left.checked_sub(amount).ok_or_else(|| lump.error(format_args!("it describes over {limit} {what}")))?;
        Ok(())
    }
}

/// Refuses cycles, which never end, and shared subtrees, which can make a walk take exponential time.
pub(crate) fn check_tree(nodes: &[Node]) -> Result<(), BspError> {
    let mut reached = vec![false; nodes.len()];
    let mut pending = vec![(0, 1)];
    while let Some((node, depth)) = pending.pop() {
        if std::mem::replace(&mut reached[node], true) {
            return Err(Lump::Nodes.error(format_args!("node {node} is reached twice, so this is not a tree")));
        }
        if depth > MAX_TREE_DEPTH {
            return Err(Lump::Nodes.error(format_args!("the tree is over {MAX_TREE_DEPTH} levels deep")));
        }
        for child in nodes[node].children {
            if let Child::Node(child) = child {
                pending.push((child, depth + 1));
            }
        }
    }
    Ok(())
}

/// Bounds the work of whoever goes through each leaf, model and brush once.
pub(crate) fn check_totals(map: &Bsp) -> Result<(), BspError> {
    let mut members = Budget::new(MAX_MEMBERS, "uses of surfaces and brushes");
    for child in map.nodes.iter().flat_map(|node| node.children) {
        if let Child::Leaf(leaf) = child {
            members.spend(map.leafs[leaf].surfaces.len() + map.leafs[leaf].brushes.len(), Lump::Leafs)?;
        }
    }
    map.models.iter().try_for_each(|model| members.spend(model.surfaces.len() + model.brushes.len(), Lump::Models))?;
    let mut sides = Budget::new(MAX_BRUSH_SIDES, "sides");
    map.brushes.iter().try_for_each(|brush| sides.spend(brush.sides.len(), Lump::Brushes))
}
