//! Which entities are in the world, and roughly where.

use std::cell::OnceCell;

use temblor_abi::limits::MAX_ENTITIES;
use temblor_abi::{Bounds, EntityId};
use temblor_world::{Area, Cluster, World};

/// Halvings of the world. With the order of [`Links::near`] it is Quake III's, which decides ties between traces.
const DEPTH: u32 = 4;
const SPLITS: usize = (1 << DEPTH) - 1;

/// Where an entity was when it was last linked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    /// `None` while it is not linked. Its areas outlast that, for a door that is unlinked while open.
    sector: Option<usize>,
    bounds: Option<Bounds>,
    /// A player is linked several times for each snapshot, so this waits until it is asked for.
    whereabouts: OnceCell<Whereabouts>,
}

/// The parts of the map that an entity reaches into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Whereabouts {
    pub(crate) clusters: Vec<Cluster>,
    pub(crate) areas: [Option<Area>; 2],
}

impl Link {
    pub(crate) fn whereabouts(&self, world: &World) -> &Whereabouts {
        self.whereabouts.get_or_init(|| self.bounds.map(|bounds| Whereabouts::of(bounds, world)).unwrap_or_default())
    }
}

impl Whereabouts {
    fn of(bounds: Bounds, world: &World) -> Self {
        let (mut clusters, mut areas) = (Vec::with_capacity(8), [None; 2]);
        world.locate_box(bounds, |leaf| {
            clusters.extend(leaf.cluster);
            if leaf.area.is_some() && leaf.area != areas[0] {
                areas[usize::from(areas[0].is_some())] = leaf.area;
            }
        });
        clusters.sort_unstable();
        clusters.dedup();
        Self { clusters, areas }
    }
}

/// A complete binary tree in an array: sector n has the high side 2n + 1 and the low side 2n + 2.
pub(crate) struct Links {
    /// The axis and the position of each inner sector's split.
    splits: [(usize, f32); SPLITS],
    /// The entities that fit no smaller sector, most recently linked last.
    members: [Vec<EntityId>; 2 * SPLITS + 1],
    links: Vec<Link>,
}

impl Links {
    pub(crate) fn new(world: Bounds) -> Self {
        let mut cells = vec![world];
        let splits = std::array::from_fn(|sector| {
            let (cell, mut high, mut low) = (cells[sector], cells[sector], cells[sector]);
            let size = cell.max - cell.min;
            let axis = usize::from(size.x <= size.y);
            (high.min[axis], low.max[axis]) = (cell.center()[axis], cell.center()[axis]);
            cells.extend([high, low]);
            (axis, cell.center()[axis])
        });
        Self { splits, members: Default::default(), links: vec![Link::default(); MAX_ENTITIES] }
    }

    /// `index` is the entity's number.
    pub(crate) fn link(&mut self, index: usize, bounds: Bounds) {
        self.unlink(index);
        let mut sector = 0;
        while let Some(&(axis, middle)) = self.splits.get(sector) {
            sector = match (bounds.min[axis] > middle, bounds.max[axis] < middle) {
                (true, _) => 2 * sector + 1,
                (_, true) => 2 * sector + 2,
                _ => break,
            };
        }
        self.members[sector].push(EntityId(index as i32));
        let link = &mut self.links[index];
        link.sector = Some(sector);
        if link.bounds.replace(bounds) != Some(bounds) {
            link.whereabouts.take();
        }
    }

    pub(crate) fn unlink(&mut self, index: usize) {
        if let Some(sector) = self.links[index].sector.take() {
            let members = &mut self.members[sector];
            if let Some(place) = members.iter().rposition(|member| member.0 == index as i32) {
                members.remove(place);
            }
        }
    }

    pub(crate) fn last_link(&self, index: usize) -> &Link {
        &self.links[index]
    }

    /// The linked entities, in rising number.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (EntityId, &Link)> {
        (0..).map(EntityId).zip(&self.links).filter(|(_, link)| link.sector.is_some())
    }

    /// Every entity in a sector that the box reaches: a sector's own, then its high side's, then its low side's.
    pub(crate) fn near(&self, bounds: Bounds) -> impl Iterator<Item = EntityId> {
        let (mut stack, mut height) = ([0; DEPTH as usize + 1], 1_usize);
        let sectors = std::iter::from_fn(move || {
            height = height.checked_sub(1)?;
            let sector = stack[height];
            if let Some(&(axis, middle)) = self.splits.get(sector) {
                for (reaches, side) in [(bounds.min[axis] < middle, 2), (bounds.max[axis] > middle, 1)] {
                    stack[height] = 2 * sector + side;
                    height += usize::from(reaches);
                }
            }
            Some(sector)
        });
        sectors.flat_map(|sector| self.members[sector].iter().rev().copied())
    }
}
