//! Which areas are joined by open doors.

use std::collections::BTreeMap;

use temblor_abi::limits::AREA_MASK_BYTES;

/// A region of the map that closed doors can seal off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area(pub u8);

/// A portal was closed more often than it was opened.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the portal between areas {} and {} was closed while it was not open", .0.0, .1.0)]
pub struct PortalNotOpen(pub Area, pub Area);

/// The open portals of one running level. All start closed.
#[derive(Clone, Debug)]
pub struct AreaPortals {
    open: BTreeMap<(Area, Area), u64>,
    /// For each area, the lowest area that it is connected to.
    groups: Vec<u8>,
}

impl AreaPortals {
    /// For a map with that many areas: see [`World::area_count`](crate::World::area_count).
    pub fn new(area_count: usize) -> Self {
        Self { open: BTreeMap::new(), groups: (0..=u8::MAX).take(area_count).collect() }
    }

    /// Opens one more portal between two areas.
    pub fn open(&mut self, a: Area, b: Area) {
        *self.open.entry((a.min(b), a.max(b))).or_default() += 1;
        self.regroup();
    }

    /// Closes one of the portals between two areas.
    pub fn close(&mut self, a: Area, b: Area) -> Result<(), PortalNotOpen> {
        let count = self.open.get_mut(&(a.min(b), a.max(b))).filter(|count| **count > 0);
        *count.ok_or(PortalNotOpen(a, b))? -= 1;
        self.regroup();
        Ok(())
    }

    /// Whether a chain of open portals joins two areas. An area that the map lacks is joined to nothing.
    pub fn connected(&self, a: Area, b: Area) -> bool {
        self.group(a).is_some_and(|group| self.group(b) == Some(group))
    }

    /// A bit for each area, set if it is hidden from `eye`. An eye outside every area sees all of the map's.
    ///
    /// For several eyes, AND their masks.
    pub fn hidden_from(&self, eye: Option<Area>) -> [u8; AREA_MASK_BYTES] {
        let mut mask = [u8::MAX; AREA_MASK_BYTES];
        for (area, &group) in self.groups.iter().enumerate() {
            if eye.is_none_or(|eye| self.group(eye) == Some(group)) {
                mask[area / 8] &= !(1 << (area % 8));
            }
        }
        mask
    }

    fn group(&self, area: Area) -> Option<u8> {
        self.groups.get(usize::from(area.0)).copied()
    }

    fn regroup(&mut self) {
        self.groups.iter_mut().zip(0..=u8::MAX).for_each(|(group, area)| *group = area);
        for (&(a, b), _) in self.open.iter().filter(|&(_, &count)| count > 0) {
            if let (Some(a), Some(b)) = (self.group(a), self.group(b)) {
                self.groups.iter_mut().filter(|group| **group == a.max(b)).for_each(|group| *group = a.min(b));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_are_joined_through_a_chain_until_its_last_door_shuts() {
        let mut portals = AreaPortals::new(4);
        portals.open(Area(2), Area(1));
        portals.open(Area(1), Area(2));
        portals.open(Area(0), Area(2));
        portals.close(Area(1), Area(2)).unwrap();
        assert!(portals.connected(Area(0), Area(1)));
        assert_eq!(portals.hidden_from(Some(Area(1)))[0], 0b1111_1000);

        portals.close(Area(1), Area(2)).unwrap();
        assert!(!portals.connected(Area(0), Area(1)));
        assert_eq!(portals.close(Area(1), Area(2)), Err(PortalNotOpen(Area(1), Area(2))));
    }

    #[test]
    fn an_eye_outside_the_map_sees_every_area() {
        let portals = AreaPortals::new(3);
        assert_eq!(portals.hidden_from(None)[0], 0b1111_1000);
        assert!(!portals.connected(Area(7), Area(7)));
    }
}
