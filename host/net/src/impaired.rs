//! A bad link, for trying the game as distant players have it.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{Datagram, Transport};

/// What one direction holds before it loses more, as a router would.
const MAX_HELD: usize = 1 << 16;
/// A datagram that is to be overtaken waits this much longer: more than the time between two snapshots.
const OVERTAKING: Duration = Duration::from_millis(60);

/// What happens to datagrams, in each direction. The default leaves them alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    /// Each takes this long.
    pub delay: Duration,
    /// Each takes up to this much longer, evenly spread, without overtaking another.
    pub jitter: Duration,
    /// The share that is lost, from 0 to 1.
    pub loss: f32,
    /// The share that arrives twice.
    pub duplication: f32,
    /// The share that later ones overtake.
    pub reordering: f32,
    /// The same seed gives the same datagrams the same fates.
    pub seed: u64,
}

/// Any transport with an [`Impairment`] on it. Time is passed in.
#[derive(Debug)]
pub struct Impaired<T> {
    /// The good link.
    pub inner: T,
    impairment: Impairment,
    now: Duration,
    outgoing: Direction,
    incoming: Direction,
}

#[derive(Debug)]
struct Direction {
    random: fastrand::Rng,
    /// By the time of arrival, and then by the order of sending.
    held: BTreeMap<(Duration, u64), Datagram>,
    count: u64,
    last_arrival: Duration,
}

impl<T: Transport> Impaired<T> {
    /// The link at time zero.
    pub fn new(inner: T, impairment: Impairment) -> Self {
        let [outgoing, incoming] = generators(impairment.seed).map(Direction::new);
        Self { inner, impairment, now: Duration::ZERO, outgoing, incoming }
    }

    /// Changes what happens to later datagrams.
    pub fn impair(&mut self, impairment: Impairment) {
        if std::mem::replace(&mut self.impairment, impairment).seed != impairment.seed {
            [self.outgoing.random, self.incoming.random] = generators(impairment.seed);
        }
    }

    /// Moves the time on, and sends what is due.
    pub fn advance(&mut self, now: Duration) {
        self.now = now;
        while let Some(datagram) = self.outgoing.take_due(now) {
            self.inner.send(datagram);
        }
    }

    /// When the next datagram that is held is due.
    pub fn next_due(&self) -> Option<Duration> {
        [&self.outgoing, &self.incoming].iter().filter_map(|way| Some(way.held.first_key_value()?.0.0)).min()
    }

    fn is_clear(&self) -> bool {
        self.impairment == Impairment { seed: self.impairment.seed, ..Impairment::default() }
            && self.next_due().is_none()
    }
}

impl<T: Transport> Transport for Impaired<T> {
    fn send(&mut self, datagram: Datagram) {
        if self.is_clear() {
            return self.inner.send(datagram);
        }
        self.outgoing.hold(datagram, self.now, &self.impairment);
        self.advance(self.now);
    }

    fn receive(&mut self) -> Option<Datagram> {
        if self.is_clear() {
            return self.inner.receive();
        }
        loop {
            if let Some(due) = self.incoming.take_due(self.now) {
                return Some(due);
            }
            self.incoming.hold(self.inner.receive()?, self.now, &self.impairment);
        }
    }
}

fn generators(seed: u64) -> [fastrand::Rng; 2] {
    let mut first = fastrand::Rng::with_seed(seed);
    [first.fork(), first]
}

impl Direction {
    fn new(random: fastrand::Rng) -> Self {
        Self { random, held: BTreeMap::new(), count: 0, last_arrival: Duration::ZERO }
    }

    fn hold(&mut self, datagram: Datagram, now: Duration, impairment: &Impairment) {
        let [lost, doubled, overtaken] =
            [impairment.loss, impairment.duplication, impairment.reordering].map(|share| self.random.f32() < share);
        let arrival = now + impairment.delay + impairment.jitter.mul_f32(self.random.f32());
        if lost || self.held.len() >= MAX_HELD {
            return;
        }
        self.last_arrival = self.last_arrival.max(arrival);
        let arrival = self.last_arrival + if overtaken { OVERTAKING } else { Duration::ZERO };
        for copy in std::iter::repeat_n(datagram, 1 + usize::from(doubled)) {
            self.count += 1;
            self.held.insert((arrival, self.count), copy);
        }
    }

    fn take_due(&mut self, now: Duration) -> Option<Datagram> {
        self.held.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Address, Loopback};

    /// Sends a numbered datagram each 10 ms, and gives the numbers that arrive with the milliseconds that each took.
    fn arrivals(impairment: Impairment) -> Vec<(u16, u16)> {
        let network = Loopback::default();
        let (mut far, mut near) = (network.open(), Impaired::new(network.open(), impairment));
        let mut arrived = Vec::new();
        for now in 0..22_000_u16 {
            near.advance(Duration::from_millis(now.into()));
            if now < 20_000 && now % 10 == 0 {
                near.send(Datagram { peer: Address::LOCAL_SERVER, bytes: now.to_le_bytes().into() });
            }
            let sent = std::iter::from_fn(|| far.receive()).map(|got| u16::from_le_bytes([got.bytes[0], got.bytes[1]]));
            arrived.extend(sent.map(|sent| (sent, now - sent)));
        }
        arrived
    }

    #[test]
    fn each_impairment_does_its_share_and_nothing_else() {
        let (none, milliseconds) = (Impairment::default(), Duration::from_millis);
        let late = arrivals(Impairment { delay: milliseconds(150), jitter: milliseconds(40), ..none });
        assert!(late.len() == 2000 && late.is_sorted() && late.iter().all(|(_, took)| (150..=190).contains(took)));
        assert!(late.iter().any(|&(_, took)| took > 185));
        assert!((1540..1660).contains(&arrivals(Impairment { loss: 0.2, ..none }).len()));
        assert!((2150..2250).contains(&arrivals(Impairment { duplication: 0.1, ..none }).len()));
        let shuffled = arrivals(Impairment { reordering: 0.1, ..none });
        assert!(shuffled.len() == 2000 && !shuffled.is_sorted());
    }

    #[test]
    fn the_seed_decides() {
        let lossy = |seed| arrivals(Impairment { loss: 0.5, seed, ..Impairment::default() });
        assert!(lossy(1) == lossy(1) && lossy(1) != lossy(2));
    }
}
