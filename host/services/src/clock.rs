//! The time that the owner has passed in, and the date that follows from it.

use std::cell::Cell;
use std::time::Duration;

use chrono::{DateTime, Datelike, FixedOffset, Timelike};
use temblor_abi::{Bool, RealTime};

use crate::Services;

pub(crate) struct Clock {
    pub(crate) calendar: Calendar,
    now: Cell<Duration>,
    game_time: Cell<Duration>,
}

impl Clock {
    pub(crate) fn new(calendar: Calendar) -> Self {
        Self { calendar, now: Cell::default(), game_time: Cell::default() }
    }
}

impl Services {
    /// How much faster the game's time runs than the clock.
    pub fn timescale(&self) -> f32 {
        Some(self.cvar(self.cvars.timescale).float()).filter(|scale| !scale.is_nan()).unwrap_or(1.0).clamp(0.01, 100.0)
    }

    /// Moves the time on between frames.
    pub fn set_clock(&self, now: Duration) {
        let elapsed = now.saturating_sub(self.clock.now.replace(now));
        if !self.cvar(self.cvars.paused).is_on() {
            let scale = self.timescale();
            self.clock.game_time.update(|time| time + if scale == 1.0 { elapsed } else { elapsed.mul_f32(scale) });
        }
    }

    /// The time since the program started, as of this frame.
    pub fn now(&self) -> Duration {
        self.clock.now.get()
    }

    /// The same as modules count it, which wraps after 24 days.
    pub fn milliseconds(&self) -> i32 {
        self.now().as_millis() as i32
    }

    /// A clock that stops while the match is paused, and follows `timescale`.
    pub fn game_time(&self) -> Duration {
        self.clock.game_time.get()
    }

    /// Unix seconds and the local time, as of this frame.
    pub fn real_time(&self) -> (i64, RealTime) {
        self.clock.calendar.after(self.now())
    }
}

/// The local date and time at which the host's clock was 0. The default is the start of 1970, for runs that repeat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calendar(DateTime<FixedOffset>);

impl Calendar {
    /// Starts at this moment.
    pub fn now() -> Self {
        Self(chrono::Local::now().fixed_offset())
    }

    pub(crate) fn to_text(self) -> String {
        self.0.to_rfc3339()
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        DateTime::parse_from_rfc3339(text).ok().map(Self)
    }

    /// The start, as a time since 1970.
    pub(crate) fn epoch(self) -> Duration {
        Duration::from_micros(self.0.timestamp_micros().max(0).cast_unsigned())
    }

    /// Unix seconds and the local time, when the host's clock shows `elapsed`.
    fn after(self, elapsed: Duration) -> (i64, RealTime) {
        let moment = self.0 + elapsed;
        let time = RealTime {
            second: moment.second().cast_signed(),
            minute: moment.minute().cast_signed(),
            hour: moment.hour().cast_signed(),
            day: moment.day().cast_signed(),
            month: moment.month0().cast_signed(),
            year: moment.year() - 1900,
            weekday: moment.weekday().num_days_from_sunday().cast_signed(),
            day_of_year: moment.ordinal0().cast_signed(),
            summer_time: Bool::FALSE,
        };
        (moment.timestamp(), time)
    }
}
