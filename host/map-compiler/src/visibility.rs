//! Which clusters may see which: a line of sight is followed from portal to portal, and narrows as it goes.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::geometry::{ON_PLANE, Plane, Planes, Polygon};
use crate::regions::Space;
use crate::{Quality, Workers};

/// Passages are done in so many rounds, each of which knows the results of those before it, whatever the threads did.
const ROUNDS: usize = 100;
/// A passage that takes more steps than this, or a longer chain of passages, keeps its rough result.
const MOST_STEPS: usize = 60_000;
const DEEPEST: usize = 256;

/// A portal, crossed one way.
struct Passage<'a> {
    /// It faces `into`.
    plane: Plane,
    into: usize,
    polygon: &'a Polygon,
}

struct Graph<'a> {
    passages: Vec<Passage<'a>>,
    /// For each cluster, those that lead out of it.
    exits: Vec<Vec<usize>>,
    /// For each passage, those that may be seen through it.
    beyond: Vec<FixedBitSet>,
}

/// A row for each cluster.
pub(crate) fn compute(space: &Space, planes: &Planes, quality: Quality, workers: Workers) -> Vec<FixedBitSet> {
    let mut graph = Graph { passages: Vec::new(), exits: vec![Vec::new(); space.cluster_count()], beyond: Vec::new() };
    for portal in &space.tree.portals {
        let [Some(front), Some(back)] = portal.cells.map(|cell| space.clusters[cell]) else { continue };
        for (from, into, plane) in [(back, front, planes[portal.plane]), (front, back, -planes[portal.plane])] {
            graph.exits[from].push(graph.passages.len());
            graph.passages.push(Passage { plane, into, polygon: &portal.polygon });
        }
    }
    graph.beyond = workers.map("portals", graph.passages.len(), |passage| graph.roughly_beyond(passage));
    if quality == Quality::Full {
        let mut order: Vec<usize> = (0..graph.passages.len()).collect();
        order.sort_by_cached_key(|&passage| graph.beyond[passage].count_ones(..));
        let rounds = order.chunks(order.len().div_ceil(ROUNDS).max(1));
        for (done, round) in (1..).zip(rounds.clone()) {
            let results: Vec<_> =
                round.par_iter().with_max_len(1).map(|&passage| graph.exactly_beyond(passage)).collect();
            round.iter().zip(results).for_each(|(&passage, seen)| graph.beyond[passage] = seen);
            workers.0("visibility", 100 * done / rounds.len());
        }
    }
    let row = |(cluster, exits): (usize, &Vec<usize>)| {
        let mut row = FixedBitSet::with_capacity(graph.exits.len());
        let seen = exits.iter().flat_map(|&exit| graph.beyond[exit].ones().chain([exit]));
        row.extend(seen.map(|passage| graph.passages[passage].into).chain([cluster]));
        row
    };
    graph.exits.par_iter().enumerate().map(row).collect()
}

impl Graph<'_> {
    /// All that is reached through passages that lie ahead of the first and face away from it.
    fn roughly_beyond(&self, first: usize) -> FixedBitSet {
        let (start, mut reached) = (&self.passages[first], FixedBitSet::with_capacity(self.passages.len()));
        let (mut pending, mut entered) = (vec![start.into], FixedBitSet::with_capacity(self.exits.len()));
        while let Some(cluster) = pending.pop() {
            for &exit in &self.exits[cluster] {
                let next = &self.passages[exit];
                if start.plane.span(&next.polygon.0).1 > ON_PLANE && next.plane.span(&start.polygon.0).0 < -ON_PLANE {
                    reached.insert(exit);
                    pending.extend((!entered.put(next.into)).then_some(next.into));
                }
            }
        }
        reached
    }

    fn exactly_beyond(&self, first: usize) -> FixedBitSet {
        let (start, rough) = (&self.passages[first], &self.beyond[first]);
        let mut sight = Sight { graph: self, start, seen: FixedBitSet::with_capacity(rough.len()), steps: 0 };
        sight.follow(start.into, start.polygon, None, rough, 0).map_or_else(|| rough.clone(), |()| sight.seen)
    }
}

struct Sight<'a> {
    graph: &'a Graph<'a>,
    start: &'a Passage<'a>,
    seen: FixedBitSet,
    steps: usize,
}

impl Sight<'_> {
    /// Looks from `source` through `window` into a cluster. Nothing, if that takes too long.
    fn follow(
        &mut self,
        cluster: usize,
        source: &Polygon,
        window: Option<&Polygon>,
        possible: &FixedBitSet,
        depth: usize,
    ) -> Option<()> {
        let graph = self.graph;
        let mut fences = None;
        for &exit in graph.exits[cluster].iter().filter(|&&exit| possible[exit]) {
            let (next, further) = (&graph.passages[exit], &graph.beyond[exit]);
            let mut words = possible.as_slice().iter().zip(further.as_slice()).zip(self.seen.as_slice());
            if self.seen[exit] && words.all(|((possible, further), seen)| possible & further & !seen == 0) {
                continue;
            }
            self.steps += 1;
            if self.steps > MOST_STEPS || depth > DEEPEST {
                return None;
            }
            let fences =
                fences.get_or_insert_with(|| window.map_or_else(Vec::new, |window| fences_between(source, window)));
            let target = fences.iter().chain([&self.start.plane]).try_fold(next.polygon.clone(), Polygon::in_front_of);
            let Some((target, source)) = target.zip(source.clone().in_front_of(&-next.plane)) else { continue };
            self.seen.insert(exit);
            let mut possible = possible.clone();
            possible.intersect_with(further);
            self.follow(next.into, &source, Some(&target), &possible, depth + 1)?;
        }
        Some(())
    }
}

/// Planes that have `source` behind them and `window` in front. Every line through both goes on in front of them all.
fn fences_between(source: &Polygon, window: &Polygon) -> Vec<Plane> {
    let mut fences = Vec::new();
    for (edged, pointed) in [(source, window), (window, source)] {
        for (from, to) in edged.edges() {
            let planes = pointed.0.iter().filter_map(|&corner| Plane::through([from, to, corner]));
            fences.extend(planes.into_iter().find_map(|plane| match (plane.span(&source.0), plane.span(&window.0)) {
                ((low, ..=ON_PLANE), (least, high)) if least >= -ON_PLANE && low < -ON_PLANE && high > ON_PLANE => {
                    Some(plane)
                }
                ((least, high), (low, ..=ON_PLANE)) if least >= -ON_PLANE && low < -ON_PLANE && high > ON_PLANE => {
                    Some(-plane)
                }
                _ => None,
            }));
        }
    }
    fences
}
