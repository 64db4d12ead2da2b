//! Area portals. Quake II names each; in Quake III a door opens the way between the two areas that it touches.

use std::collections::BTreeSet;

use temblor_abi::Bounds;

use super::Parsed;
use crate::bsp::{Bsp, MAX_AREAS};

/// Makes one area of any two that no door would open to each other. `doors` are boxes, each with its portal's number.
pub(super) fn join_unguarded(Parsed { map, portals, .. }: &mut Parsed, doors: &[(i32, Bounds)]) {
    const MOST_DOORS: usize = 1024;
    let touched: Vec<_> =
        doors.iter().take(MOST_DOORS).map(|&(portal, bounds)| (portal, areas_in(map, bounds.grown(2.0)))).collect();
    let mut joined: [usize; MAX_AREAS] = std::array::from_fn(|area| area);
    for &(number, pair) in portals.iter() {
        let mut own = touched.iter().filter(|(portal, _)| *portal == number).peekable();
        if own.peek().is_none() || own.any(|(_, areas)| *areas != pair.into()) {
            let [kept, gone] = pair.map(|area| joined[area]);
            joined.iter_mut().filter(|area| **area == gone).for_each(|area| *area = kept);
        }
    }
    map.leafs.iter_mut().for_each(|leaf| leaf.area = leaf.area.map(|area| joined[area]));
}

fn areas_in(map: &Bsp, bounds: Bounds) -> BTreeSet<usize> {
    map.leafs
        .iter()
        .filter(|leaf| Bounds::new(leaf.mins, leaf.maxs).touches(bounds))
        .filter_map(|leaf| leaf.area)
        .collect()
}
