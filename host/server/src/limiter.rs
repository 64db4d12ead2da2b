//! How often strangers are answered, and how often clients are heeded.

use std::net::IpAddr;
use std::time::Duration;

use temblor_net::Address;

/// So many at once, and then one for each interval.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub(crate) burst: u32,
    pub(crate) interval: Duration,
}

/// What is left of a [`Quota`], as the time at which all of it is back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance(Duration);

impl Quota {
    pub(crate) const fn new(burst: u32, milliseconds: u64) -> Self {
        Self { burst, interval: Duration::from_millis(milliseconds) }
    }
}

impl Allowance {
    fn has_room(self, quota: Quota, now: Duration) -> bool {
        self.0 <= now + quota.interval * (quota.burst - 1)
    }

    /// Uses one, if there is one.
    pub(crate) fn take(&mut self, quota: Quota, now: Duration) -> bool {
        let has_room = self.has_room(quota, now);
        if has_room {
            self.0 = self.0.max(now) + quota.interval;
        }
        has_room
    }
}

/// Each kind has allowances of its own, so that a flood of queries keeps nobody from joining.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Query,
    Join,
    WrongPassword,
}

impl Request {
    /// For one host, and for all strangers together.
    const fn quotas(self) -> [Quota; 2] {
        match self {
            Self::Query => [Quota::new(20, 250), Quota::new(50, 20)],
            Self::Join => [Quota::new(20, 500), Quota::new(200, 5)],
            Self::WrongPassword => [Quota::new(5, 2000), Quota::new(10, 1000)],
        }
    }
}

/// Hosts share these by a keyed hash, so the limiter never grows. Only a request that is answered uses one up.
const BUCKET_BITS: u32 = 12;

pub(crate) struct Limiter {
    key: u128,
    hosts: Vec<[Allowance; 3]>,
    strangers: [Allowance; 3],
}

impl Limiter {
    pub(crate) fn new(key: u128) -> Self {
        Self { key: key | 1, hosts: vec![<_>::default(); 1 << BUCKET_BITS], strangers: <_>::default() }
    }

    /// Says whether a request is answered. `is_known` peers are held only to their own quota.
    pub(crate) fn admit(&mut self, kind: Request, peer: Address, is_known: impl Fn() -> bool, now: Duration) -> bool {
        let Some(ip) = peer.ip() else { return true };
        let [own, shared] = kind.quotas();
        // Many clients join from this machine at once, in tests and from proxies.
        let is_exempt = kind == Request::Join && ip.is_loopback();
        (is_exempt || self.has_room(kind, peer, now))
            && (self.strangers[kind as usize].take(shared, now) || is_known())
            && (is_exempt || self.allowance(kind, ip).take(own, now))
    }

    /// Whether a host has any of its own quota left.
    pub(crate) fn has_room(&mut self, kind: Request, peer: Address, now: Duration) -> bool {
        peer.ip().is_none_or(|ip| self.allowance(kind, ip).has_room(kind.quotas()[0], now))
    }

    /// Uses a host's own quota, and says whether the strangers' quota allows an answer too.
    pub(crate) fn charge(&mut self, kind: Request, peer: Address, now: Duration) -> bool {
        let [own, shared] = kind.quotas();
        peer.ip()
            .is_none_or(|ip| self.allowance(kind, ip).take(own, now) && self.strangers[kind as usize].take(shared, now))
    }

    fn allowance(&mut self, kind: Request, ip: IpAddr) -> &mut Allowance {
        // One subscriber has a whole /64.
        let host = match ip {
            IpAddr::V4(ip) => u128::from(ip.to_bits()) + 1,
            IpAddr::V6(ip) => (ip.to_bits() >> 64) + (1 << 64),
        };
        &mut self.hosts[(host.wrapping_mul(self.key) >> (u128::BITS - BUCKET_BITS)) as usize][kind as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(number: u32) -> Address {
        Address::Udp((std::net::Ipv4Addr::from_bits(0xc612_0000 + number), 1).into())
    }

    #[test]
    fn a_flood_from_many_hosts_leaves_room_for_players_and_for_joining() {
        let mut limiter = Limiter::new(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        let mut answered = 0;
        for number in 0..100_000 {
            let now = Duration::from_micros(u64::from(number) * 100);
            answered += u32::from(limiter.admit(Request::Query, host(number), || false, now));
            if number % 10_000 == 9999 {
                assert!(limiter.admit(Request::Query, host(100_001), || true, now));
                assert!(limiter.admit(Request::Join, host(100_002), || false, now));
            }
        }
        assert!((500..=550).contains(&answered), "{answered}");
    }

    #[test]
    fn only_this_machine_joins_without_a_limit_of_its_own() {
        let (mut limiter, own) = (Limiter::new(12345), Address::Udp(([127, 0, 0, 1], 1).into()));
        let mut count = |kind, peer| (0..128).filter(|_| limiter.admit(kind, peer, || false, Duration::ZERO)).count();
        assert_eq!(
            [count(Request::Join, own), count(Request::Join, host(1)), count(Request::Query, own)],
            [128, 20, 20]
        );
    }
}
