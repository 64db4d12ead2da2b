//! The quickest way from anywhere to a goal.
//!
//! Each goal has a table that a search fills backwards from it. The search goes only as far as anyone has asked, and
//! goes on from there when somebody further off asks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{AreaId, Footing, Navigation, RUN_SPEED, Reach, ReachId, Travel};

/// Tables count in this many milliseconds.
const TICK: u32 = 10;
/// Entries of all tables together, at four bytes each.
const MOST_ENTRIES: usize = 12 << 20;
const MOST_TABLES: usize = 600;
/// Milliseconds that a failed attempt adds to a reachability, at the least.
const BLAME: u32 = 1500;
/// A table that is being followed hears of failures this often at most, in milliseconds.
const REFRESH: i32 = 1000;

/// What a traveller can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Means {
    Feet,
    Rockets,
}

pub(crate) struct Routes {
    graph: Graph,
    tables: BTreeMap<(AreaId, Means), Table>,
    /// How often bots have failed at each reachability that they ever have.
    failures: BTreeMap<ReachId, u32>,
    /// Counts questions, so that the table that was asked longest ago can go.
    clock: u64,
}

struct Graph {
    navigation: Navigation,
    /// By the area that they enter.
    arriving: Vec<Vec<ReachId>>,
    /// What bots have learnt in this level, in milliseconds for each reachability.
    penalties: Vec<u32>,
    failures: u32,
}

struct Table {
    /// For each area: the ticks to the goal from the start of its way out, and which of its ways that is.
    entries: Vec<(u16, u16)>,
    frontier: BinaryHeap<Reverse<(u16, AreaId)>>,
    failures_known: u32,
    made_at: i32,
    asked: u64,
}

impl Routes {
    pub(crate) fn new(navigation: Navigation) -> Self {
        let mut arriving = vec![Vec::new(); navigation.areas.len()];
        navigation.reaches().for_each(|(id, reach)| arriving[reach.to.0 as usize].push(id));
        let penalties = vec![0; navigation.reaches.len()];
        Self {
            graph: Graph { navigation, arriving, penalties, failures: 0 },
            tables: BTreeMap::new(),
            failures: BTreeMap::new(),
            clock: 0,
        }
    }

    pub(crate) fn navigation(&self) -> &Navigation {
        &self.graph.navigation
    }

    /// Milliseconds from one area to another, if there is a way.
    pub(crate) fn time(&mut self, from: AreaId, goal: AreaId, means: Means) -> Option<u32> {
        let (ticks, _) = self.search(from, goal, means).0.entries[from.0 as usize];
        (ticks != u16::MAX).then(|| u32::from(ticks) * TICK)
    }

    /// The reachabilities to go through, if there is a way.
    pub(crate) fn follow(
        &mut self,
        from: AreaId,
        goal: AreaId,
        means: Means,
        now: i32,
    ) -> Option<impl Iterator<Item = (ReachId, Reach)>> {
        let is_stale = |table: &Table| table.failures_known != self.graph.failures && now >= table.made_at + REFRESH;
        if self.tables.get(&(goal, means)).is_some_and(is_stale) {
            self.tables.insert((goal, means), Table { made_at: now, ..Table::new(goal, &self.graph) });
        }
        self.time(from, goal, means)?;
        let (table, navigation) = self.search(from, goal, means);
        let leave = move |area: AreaId| {
            let id = (area != goal).then(|| table.way_out(area, navigation))?;
            Some((id, navigation[id]))
        };
        Some(std::iter::successors(leave(from), move |(_, reach)| leave(reach.to)))
    }

    /// Makes routes shy of a reachability that a bot could not get through.
    pub(crate) fn blame(&mut self, id: ReachId) {
        let penalty = &mut self.graph.penalties[id.0 as usize];
        *penalty = (2 * *penalty + BLAME).min(40 * BLAME);
        self.graph.failures += 1;
        *self.failures.entry(id).or_default() += 1;
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = (&Reach, u32)> {
        self.failures.iter().map(|(&id, &count)| (&self.graph.navigation[id], count))
    }

    /// Adds milliseconds to a reachability, before any route is asked for.
    pub(crate) fn discourage(&mut self, id: ReachId, delay: u32) {
        self.graph.penalties[id.0 as usize] += delay;
    }

    fn search(&mut self, from: AreaId, goal: AreaId, means: Means) -> (&Table, &Navigation) {
        let room = (MOST_ENTRIES / self.graph.arriving.len().max(1)).min(MOST_TABLES);
        if self.tables.len() >= room && !self.tables.contains_key(&(goal, means)) {
            let oldest = self.tables.values().map(|table| table.asked).min();
            self.tables.retain(|_, table| Some(table.asked) != oldest);
        }
        let table = self.tables.entry((goal, means)).or_insert_with(|| Table::new(goal, &self.graph));
        self.clock += 1;
        table.asked = self.clock;
        while let Some(&Reverse((ticks, area))) = table.frontier.peek()
            && ticks < table.entries[from.0 as usize].0
        {
            table.frontier.pop();
            if ticks == table.entries[area.0 as usize].0 {
                table.spread(area, area == goal, means, &self.graph);
            }
        }
        (table, &self.graph.navigation)
    }
}

impl Table {
    fn new(goal: AreaId, graph: &Graph) -> Self {
        let mut entries = vec![(u16::MAX, 0); graph.arriving.len()];
        entries[goal.0 as usize].0 = 0;
        Self { entries, frontier: [Reverse((0, goal))].into(), failures_known: graph.failures, made_at: 0, asked: 0 }
    }

    fn way_out(&self, area: AreaId, navigation: &Navigation) -> ReachId {
        ReachId(navigation[area].reaches.start + u32::from(self.entries[area.0 as usize].1))
    }

    /// Offers the way through `area` to each area that leads into it.
    fn spread(&mut self, area: AreaId, is_goal: bool, means: Means, graph: &Graph) {
        let (navigation, so_far) = (&graph.navigation, u32::from(self.entries[area.0 as usize].0));
        let exit = (!is_goal).then(|| navigation[self.way_out(area, navigation)].start);
        let (slowness, toll) = match navigation[area].footing {
            Footing::Firm => (1.0, 0),
            Footing::Brink => (1.0, 80),
            Footing::Water => (2.5, 20),
            Footing::Harmful => (10.0, 30_000),
        };
        for &id in &graph.arriving[area.0 as usize] {
            let reach = &navigation[id];
            let across = exit.map_or(0.0, |exit| reach.end.distance(exit)) * slowness * 1000.0 / RUN_SPEED;
            let time =
                [across as u32, toll, graph.penalties[id.0 as usize]].into_iter().fold(reach.cost, u32::saturating_add);
            let ticks = u16::try_from(so_far + (time / TICK).max(1)).unwrap_or(u16::MAX);
            let entry = &mut self.entries[reach.from.0 as usize];
            if ticks < entry.0
                && (reach.travel != Travel::RocketJump || means == Means::Rockets)
                && let Ok(which) = (id.0 - navigation[reach.from].reaches.start).try_into()
            {
                *entry = (ticks, which);
                self.frontier.push(Reverse((ticks, reach.from)));
            }
        }
    }
}
