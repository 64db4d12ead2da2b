//! When the next frame is due.

use std::time::{Duration, Instant};

/// Keeps an exact mean rate: a frame that starts late does not move those after it.
pub(crate) struct Pacer {
    pub(crate) due: Instant,
}

impl Pacer {
    /// Notes that a frame starts at `now`. After a stall the schedule starts afresh instead of racing to catch up.
    pub(crate) fn start_frame(&mut self, now: Instant, frames_per_second: u32) {
        let period = Duration::from_secs(1) / frames_per_second;
        self.due = if now > self.due + period { now } else { self.due } + period;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_frames_keep_the_rate_and_a_stall_is_forgotten() {
        let start = Instant::now();
        let mut pacer = Pacer { due: start };
        (0..125).for_each(|_| pacer.start_frame(pacer.due + Duration::from_millis(1), 125));
        assert_eq!(pacer.due - start, Duration::from_secs(1));
        pacer.start_frame(start + Duration::from_secs(5), 125);
        assert_eq!(pacer.due - start, Duration::from_millis(5008));
    }
}
