//! What a timedemo measures.

use std::fmt;
use std::time::{Duration, Instant};

/// A timedemo that is under way.
pub(crate) struct Stopwatch {
    started: Instant,
    frame_started: Instant,
    times: Vec<Duration>,
    calls: Vec<u32>,
}

/// What a timedemo measured. It shows as `N frames S seconds F fps`.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    frames: usize,
    elapsed: Duration,
    median: Duration,
    quickest_of_slowest: Duration,
    mean_of_slowest: Duration,
    mean_calls: u32,
    /// The 99th percentile. The few above it load images and programs.
    many_calls: u32,
}

impl Stopwatch {
    /// At the start of the first frame.
    pub(crate) fn start(now: Instant) -> Self {
        Self { started: now, frame_started: now, times: Vec::new(), calls: Vec::new() }
    }

    /// At the end of a frame.
    pub(crate) fn lap(&mut self, now: Instant, calls: u32) {
        self.times.push(now - std::mem::replace(&mut self.frame_started, now));
        self.calls.push(calls);
    }

    /// At the end of the last.
    pub(crate) fn stop(mut self, now: Instant, calls: u32) -> Timing {
        self.lap(now, calls);
        self.times.sort_unstable();
        self.calls.sort_unstable();
        let frames = self.times.len();
        let top_percent = frames - frames.div_ceil(100);
        let slowest = &self.times[top_percent..];
        let all_calls: u64 = self.calls.iter().copied().map(u64::from).sum();
        Timing {
            frames,
            elapsed: now - self.started,
            median: self.times[frames / 2],
            quickest_of_slowest: slowest[0],
            mean_of_slowest: slowest.iter().sum::<Duration>() / slowest.len() as u32,
            mean_calls: (all_calls / frames as u64) as u32,
            many_calls: self.calls[top_percent],
        }
    }
}

impl Timing {
    /// A line on the single frames.
    pub fn details(&self) -> String {
        let [median, least, mean] =
            [self.median, self.quickest_of_slowest, self.mean_of_slowest].map(|time| time.as_secs_f64() * 1e3);
        let times = format!("ms a frame: median {median:.3}, slowest 1% from {least:.3} averaging {mean:.3}");
        match self.mean_calls {
            0 => times,
            calls => format!("{times}; GL calls: mean {calls}, busiest 1% from {}", self.many_calls),
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (frames, seconds) = (self.frames, self.elapsed.as_secs_f64());
        write!(formatter, "{frames} frames {seconds:.2} seconds {:.1} fps", frames as f64 / seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slowest_frames_are_found_wherever_they_are() {
        let mut now = Instant::now();
        let mut stopwatch = Stopwatch::start(now);
        for milliseconds in [30].into_iter().chain([2; 197]).chain([10]) {
            now += Duration::from_millis(milliseconds);
            stopwatch.lap(now, 100);
        }
        let timing = stopwatch.stop(now + Duration::from_millis(6), 300);
        assert_eq!(timing.to_string(), "200 frames 0.44 seconds 454.5 fps");
        let details = "ms a frame: median 2.000, slowest 1% from 10.000 averaging 20.000; GL calls: mean 101, busiest 1% from 100";
        assert_eq!(timing.details(), details);
    }
}
