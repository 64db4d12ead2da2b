//! When the next frame is due.

use std::time::{Duration, Instant};

use temblor_scene::Speeds;

/// For the rest of a frame, and a late wake-up.
const MARGIN: Duration = Duration::from_millis(1);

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

    /// A frame that is made early only waits for the renderer with stale input, so it is made just in time. The server
    /// and the network must not wait for a slow display, so no frame is held for longer than it would wait itself.
    pub(crate) fn hold_for_renderer(&mut self, now: Instant, speeds: &Speeds, patience: Duration) {
        let in_time = speeds.shown_by.and_then(|shown_by| shown_by.checked_sub(2 * speeds.main + MARGIN));
        self.due = self.due.max(in_time.filter(|&start| start <= now + patience).unwrap_or(self.due));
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

    #[test]
    fn only_a_slow_renderer_holds_a_frame_back_and_never_for_long() {
        let (start, milliseconds) = (Instant::now(), Duration::from_millis);
        let due = |render: Option<u64>| {
            let (mut pacer, shown_by) = (Pacer { due: start }, render.map(|render| start + milliseconds(render)));
            pacer.start_frame(start, 125);
            let speeds = Speeds { main: milliseconds(1), shown_by, ..Speeds::default() };
            pacer.hold_for_renderer(start, &speeds, milliseconds(25));
            (pacer.due - start).as_millis()
        };
        assert_eq!([None, Some(4), Some(17), Some(500)].map(due), [8, 8, 14, 8]);
    }
}
