//! The hosts whose players are muted, so that joining again does not end it.

use std::collections::VecDeque;
use std::net::IpAddr;

/// The one that was muted longest ago is forgotten.
const MAX_HOSTS: usize = 1024;

/// The newest is first.
#[derive(Default)]
pub(crate) struct MutedHosts(VecDeque<IpAddr>);

impl MutedHosts {
    pub(crate) fn add(&mut self, host: IpAddr) {
        self.remove(host);
        self.0.push_front(host);
        self.0.truncate(MAX_HOSTS);
    }

    pub(crate) fn remove(&mut self, host: IpAddr) {
        self.0.retain(|muted| *muted != host);
    }

    pub(crate) fn contains(&self, host: IpAddr) -> bool {
        self.0.contains(&host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_that_was_muted_longest_ago_makes_room() {
        let (mut muted, host) = (MutedHosts::default(), |number: u32| IpAddr::from(number.to_be_bytes()));
        (0..1024).chain([0, 0, 1024]).for_each(|number| muted.add(host(number)));
        assert_eq!(Vec::from_iter((0..=1024).filter(|&number| !muted.contains(host(number)))), [1]);
    }
}
