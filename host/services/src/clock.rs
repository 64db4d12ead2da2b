//! The date, as modules are told it.

use std::time::Duration;

use chrono::{DateTime, Datelike, FixedOffset, Timelike};
use temblor_abi::{Bool, RealTime};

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
    pub(crate) fn after(self, elapsed: Duration) -> (i64, RealTime) {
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
