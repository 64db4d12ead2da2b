//! The client's estimate of the server's time, which trails the newest snapshot so that there are two to blend.

/// The estimate. `now` is the game clock, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ServerClock {
    offset: i32,
    time: i32,
    /// Whether a frame has caught up with the newest snapshot since the last adjustment.
    ran_ahead: bool,
    newest_snapshot: i32,
}

impl ServerClock {
    pub(crate) fn starting_at(snapshot_time: i32, now: i32) -> Self {
        Self {
            offset: snapshot_time.wrapping_sub(now),
            time: snapshot_time,
            ran_ahead: false,
            newest_snapshot: snapshot_time,
        }
    }

    pub(crate) fn time(&self) -> i32 {
        self.time
    }

    /// Starts a frame. The time never runs back.
    pub(crate) fn advance(&mut self, now: i32, newest_snapshot: i32, nudge: i32) {
        let estimate = now.wrapping_add(self.offset);
        self.time = self.time.max(estimate.saturating_sub(nudge.clamp(-30, 30)));
        self.ran_ahead |= estimate >= newest_snapshot.saturating_sub(5);
    }

    /// Takes account of new snapshots: a jump for a large error, half of a middling one, and else a slow drift.
    pub(crate) fn adjust(&mut self, now: i32, newest_snapshot: i32) {
        let observed = newest_snapshot.wrapping_sub(now);
        // The estimate rightly trails by the time between snapshots, which a slow server or a low rate makes long.
        let interval = std::mem::replace(&mut self.newest_snapshot, newest_snapshot).abs_diff(newest_snapshot);
        let error = observed.wrapping_sub(self.offset);
        let trail = if error > 0 { interval.clamp(50, 1000) - 50 } else { 0 };
        match error.unsigned_abs().saturating_sub(trail) {
            501.. => *self = Self::starting_at(newest_snapshot, now),
            101.. => self.offset = self.offset.wrapping_add(error / 2),
            _ => self.offset = self.offset.wrapping_add(if std::mem::take(&mut self.ran_ahead) { -2 } else { 1 }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_just_behind_the_snapshots_and_runs_evenly() {
        // The later starts put the wrap of the game clock, and then that of the offset, into the run.
        let starts = [0, i32::MAX - 20_000, i32::MIN + 4998];
        for (start, interval) in starts.into_iter().flat_map(|start| [25, 50, 100, 200].map(|each| (start, each))) {
            let (mut clock, mut newest) = (ServerClock::starting_at(5000, start), 5000);
            for elapsed in (8..60_000).step_by(8) {
                let now = start.wrapping_add(elapsed);
                let (before, arrived) = (clock.time(), 5000 + elapsed / interval * interval);
                clock.advance(now, arrived, 0);
                if std::mem::replace(&mut newest, arrived) != arrived {
                    clock.adjust(now, arrived);
                }
                let (step, lag) = (clock.time() - before, newest - clock.time());
                assert!((6..=9).contains(&step), "{interval}: a step of {step} at {now}");
                assert!(elapsed < 30_000 || (-5..=interval + 12).contains(&lag), "{interval}: a lag of {lag} at {now}");
            }
        }
    }
}
