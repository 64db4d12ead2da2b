//! Sending no faster than a client says that its line can take.

use std::collections::VecDeque;
use std::time::Duration;

use temblor_net::{Address, Datagram};
use temblor_services::Services;
use temblor_text::{Info, number};

use crate::settings::Settings;

const RATES: std::ops::RangeInclusive<i32> = 1000..=90_000;
/// That of a client which names none.
const MODEM_RATE: i32 = 3000;

/// What a client is granted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// Bytes a second, if they are limited.
    pub(crate) rate: Option<u32>,
    /// How many game frames pass between two snapshots.
    pub(crate) idle_frames: u32,
}

impl Pace {
    pub(crate) fn grant(userinfo: &Info, address: Address, services: &Services, settings: Settings) -> Self {
        if address.is_local() {
            return Self::default();
        }
        let asked = |key| Some(number::int(userinfo.get(key))).filter(|&asked| asked > 0);
        let bound =
            |id| Some(services.cvar(id).int()).filter(|&bound| bound > 0).map(|bound| bound.max(*RATES.start()));
        let is_free = address.is_lan() && services.cvar(settings.lan_force_rate).is_on();
        let own = (!is_free).then(|| asked("rate").unwrap_or(MODEM_RATE).clamp(*RATES.start(), *RATES.end()));
        let rate = own.into_iter().chain(bound(settings.max_rate)).min();
        let fps = settings.frames_per_second(services);
        Self {
            rate: rate.map(|rate| rate.max(bound(settings.min_rate).unwrap_or(0)).cast_unsigned()),
            idle_frames: fps.div_ceil(asked("snaps").unwrap_or(20).cast_unsigned()) - 1,
        }
    }
}

/// The datagrams that wait for one client.
#[derive(Default)]
pub(crate) struct Line {
    pub(crate) pace: Pace,
    waiting: VecDeque<Vec<u8>>,
    backlog: usize,
    free_at: Duration,
    frames_idle: u32,
    was_held_back: bool,
}

/// Whether a client gets a snapshot after this frame.
pub(crate) enum Turn {
    NotDue,
    HeldBack,
    Due { after_holding_back: bool },
}

impl Line {
    pub(crate) fn push(&mut self, datagram: Vec<u8>) {
        self.backlog += datagram.len();
        self.waiting.push_back(datagram);
    }

    /// The bytes that wait.
    pub(crate) fn backlog(&self) -> usize {
        self.backlog
    }

    /// When the next datagram that waits may go.
    pub(crate) fn next_due(&self) -> Option<Duration> {
        self.waiting.front().map(|_| self.free_at)
    }

    /// Counts a frame.
    pub(crate) fn take_turn(&mut self, now: Duration) -> Turn {
        if self.frames_idle < self.pace.idle_frames {
            self.frames_idle += 1;
            Turn::NotDue
        } else if self.pace.rate.is_some() && (now < self.free_at || !self.waiting.is_empty()) {
            self.was_held_back = true;
            Turn::HeldBack
        } else {
            self.frames_idle = 0;
            Turn::Due { after_holding_back: std::mem::take(&mut self.was_held_back) }
        }
    }

    /// Sends what the line has room for by now.
    pub(crate) fn flush(&mut self, peer: Address, now: Duration, outbox: &mut Vec<Datagram>) {
        while let Some(bytes) = self.waiting.pop_front_if(|_| self.pace.rate.is_none() || self.free_at <= now) {
            self.backlog -= bytes.len();
            let seconds = Duration::from_secs((bytes.len() + peer.overhead()) as u64);
            self.free_at = now + self.pace.rate.map_or(Duration::ZERO, |rate| seconds / rate);
            outbox.push(Datagram { peer, bytes });
        }
    }
}
