//! Jumping about in a demo. Each snapshot depends on all before it, so a jump reads the level again from its start,
//! without showing it, and cgame starts afresh where that ends.

use temblor_abi::{ConnectionState, SnapshotFlags};
use temblor_protocol::Inbox;
use temblor_protocol::demo::{DemoError, records};
use temblor_text::command::Args;

use super::playback::LONGEST_STEP;
use crate::connection::{Connection, Feed};
use crate::{Client, ClientError};

/// The snapshots of a demo that are shown, in order.
#[derive(Default)]
pub(crate) struct Index(Vec<Mark>);

#[derive(Clone, Copy)]
struct Mark {
    /// Milliseconds of play before it.
    time: i32,
    /// How many records lead up to it, its own too.
    records: usize,
    /// Where its level's gamestate lies in the file, and how many records come before that.
    level: (usize, usize),
}

impl Index {
    /// It ends where the demo does, or where that is damaged.
    pub(super) fn of(demo: &[u8]) -> Self {
        let (mut marks, mut inbox) = (Vec::<Mark>::new(), Inbox::default());
        let (mut offset, mut level, mut last_time) = (0, (0, 0), None);
        for (before, record) in records(demo).map_while(Result::ok).enumerate() {
            let Ok(received) = inbox.read(record.sequence, record.message) else { break };
            if received.commands.iter().any(|line| Args::parse(line).is("disconnect")) {
                break;
            } else if received.gamestate {
                (level, last_time) = ((offset, before), None);
            }
            offset += record.size();
            let shown =
                inbox.latest().filter(|new| received.snapshot && !new.flags.contains(SnapshotFlags::NOT_ACTIVE));
            if let Some(now) = shown.map(|snapshot| snapshot.server_time) {
                let step =
                    last_time.replace(now).map_or(0, |last: i32| now.saturating_sub(last).clamp(0, LONGEST_STEP));
                marks.push(Mark {
                    time: marks.last().map_or(0, |last| last.time.saturating_add(step)),
                    records: before + 1,
                    level,
                });
            }
        }
        Self(marks)
    }

    pub(super) fn length(&self) -> i32 {
        self.0.last().map_or(0, |last| last.time)
    }

    /// The time of the newest snapshot among so many records.
    pub(super) fn time_after(&self, records: usize) -> i32 {
        self.0[..self.0.partition_point(|mark| mark.records <= records)].last().map_or(0, |mark| mark.time)
    }

    /// The one before the first that is to be shown. The last few are left to play, since the end closes the demo.
    fn lead_in(&self, time: i32) -> Option<Mark> {
        let first = self.0.partition_point(|mark| mark.time < time).min(self.0.len().saturating_sub(3));
        self.0.get(first.saturating_sub(1)).copied()
    }
}

/// A time as people write it: `SECONDS` or `MINUTES:SECONDS`, in milliseconds.
pub fn parse_demo_time(text: &str) -> Option<i32> {
    let part = |part: &str| part.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    Some((text.split(':').try_fold(0.0, |sum, next| Some(sum * 60.0 + part(next)?))? * 1000.0) as i32)
}

/// The same after `+` or `-` is a step from `now`, and before `%` a share of `length`.
fn parse_target(text: &str, now: i32, length: i32) -> Option<i32> {
    match (text.split_at_checked(1)?, text.strip_suffix('%')) {
        (_, Some(share)) => {
            Some((i64::from(parse_demo_time(share)?) * i64::from(length) / 100_000).min(length.into()) as i32)
        }
        (("+", step), _) => Some(now.saturating_add(parse_demo_time(step)?)),
        (("-", step), _) => Some(now - parse_demo_time(step)?),
        _ => parse_demo_time(text),
    }
}

impl Client {
    /// The `seek` command. Says why if it has done nothing.
    pub(crate) fn seek(&mut self, target: &str) -> Result<Result<(), &'static str>, ClientError> {
        let Some((now, length)) = self.demo_position() else { return Ok(Err("no demo is playing")) };
        let Some(time) = parse_target(target, now, length) else {
            return Ok(Err("give a time such as 90, 1:30, +10, -10 or 50%"));
        };
        self.end_cgame()?;
        let mut state = self.state();
        let Some(connection) = state.link.connection_mut() else { return Ok(Ok(())) };
        let place = connection.name();
        let is_same_level = connection.wind_to(time).map_err(|cause| ClientError::Demo { place, cause })?;
        state.show_demo_position();
        drop(state);
        if is_same_level { self.start_cgame_quietly() } else { self.enter_level() }.map(Ok)
    }
}

impl Connection {
    /// Says whether that time is in the level that was playing.
    fn wind_to(&mut self, time: i32) -> Result<bool, DemoError> {
        let Feed::Demo(playback) = &mut self.feed else { return Ok(true) };
        let (Some(mark), now) = (playback.index().lead_in(time), playback.records_read) else { return Ok(true) };
        let level_now = playback.index().0.iter().rfind(|mark| mark.level.1 < now).map(|mark| mark.level);
        let is_same_level = level_now == Some(mark.level);
        if !is_same_level || mark.records < now {
            (playback.offset, playback.records_read) = mark.level;
            self.assembler = <_>::default();
        }
        // What is skipped is not recorded, and a demo cannot jump.
        self.recorder = None;
        let mut records_read = playback.records_read;
        loop {
            while self.executed < self.inbox.commands.latest() {
                self.executed = self.executed.max(self.inbox.commands.latest().saturating_sub(64)) + 1;
                let command = self.inbox.commands.get(self.executed).map(Args::parse).unwrap_or_default();
                self.apply_configstring(&command).map_err(|cause| DemoError { record: records_read, cause })?;
            }
            if records_read >= mark.records || self.read_record()?.is_none() {
                self.stage = ConnectionState::CONNECTED;
                return Ok(is_same_level);
            }
            records_read += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_read() {
        let read = |text| parse_target(text, 20_000, 200_000);
        let good = ["90", "1:30", "1.5", "+10", "-1:00", "50%", "900%"].map(read);
        assert_eq!(good, [90_000, 90_000, 1500, 30_000, -40_000, 100_000, 200_000].map(Some));
        assert_eq!(["", "x", "1:", "+", "--1", "nan", "é"].map(read), [None; 7]);
    }
}
