//! Reading a demo at the pace of its own clock.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::ConnectionState;
use temblor_protocol::demo::{DemoError, records};
use temblor_protocol::{ProtocolError, Received};
use temblor_text::command::Args;

use super::DemoFile;
use super::seeking::Index;
use crate::connection::{Connection, Feed};
use crate::state::Link;
use crate::{Client, ClientError};

/// The milliseconds of a demo that each frame of a timedemo covers.
const TIMED_STEP: i32 = 50;
/// A longer frame was a stall, and a longer gap between snapshots is not worth watching.
pub(super) const LONGEST_STEP: i32 = 1000;
/// The most snapshots and commands to read in a frame, which is half of what is kept for cgame to fetch.
const MOST_IN_A_FRAME: usize = 16;

/// What a frame did to the demo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DemoProgress {
    /// There is none, or it is loading or paused.
    Still,
    /// It moved on.
    Played,
    /// It has ended, and the client is back at the menu.
    Ended,
}

pub(crate) struct Playback {
    pub(crate) file: Rc<DemoFile>,
    pub(super) offset: usize,
    pub(super) records_read: usize,
    /// The game clock at the last frame.
    last_frame: Duration,
    /// The part of a millisecond that has passed and has not been played.
    unplayed: f64,
    index: OnceCell<Index>,
}

impl Playback {
    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.file.bytes))
    }

    /// The milliseconds to play in a frame at `now`.
    fn step(&mut self, now: Duration, speed: f32) -> i32 {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_frame, now));
        let due = self.unplayed + (elapsed.as_nanos() as f64 * f64::from(speed) / 1e6).min(LONGEST_STEP.into());
        self.unplayed = due.fract();
        due as i32
    }
}

/// Why reading stopped.
enum Stop {
    CaughtUp,
    NewLevel,
    End,
}

impl Client {
    /// Leaves any server, and starts to play a demo.
    pub fn play_demo(&mut self, file: DemoFile) -> Result<(), ClientError> {
        self.disconnect()?;
        let state = &mut *self.state();
        state.services.set_cvar(state.settings.demo, &file.title);
        // Nobody is cheated by a third-person view or by slow motion here.
        state.services.set_cvar(state.services.cvars.cheats, "1");
        let (offset, records_read, last_frame, unplayed, index) = Default::default();
        let playback = Playback { file: Rc::new(file), offset, records_read, last_frame, unplayed, index };
        state.link = Link::Connected(Box::new(Connection::new(Feed::Demo(playback))));
        Ok(())
    }

    /// Whether a demo is loading or playing.
    pub fn is_playing_demo(&self) -> bool {
        self.state().link.is_demo()
    }

    /// The milliseconds of the demo that have been played, and those that it has.
    pub fn demo_position(&self) -> Option<(i32, i32)> {
        self.state().demo_position()
    }

    /// Whether frames should come as fast as they can, with none dropped.
    pub fn is_timing_demo(&self) -> bool {
        let state = self.state();
        state.link.is_demo() && state.services.cvar(state.settings.timedemo).is_on()
    }

    /// Reads as much of the demo as this frame shows.
    pub fn advance_demo(&mut self) -> Result<DemoProgress, ClientError> {
        let (services, timed) = (&self.shared.services, self.is_timing_demo());
        let (now, paused) = (services.game_time(), services.cvar(services.cvars.pause_wanted).is_on());
        let mut state = self.state();
        let speed = state.demo_speed();
        let Some(connection) = state.link.connection_mut() else { return Ok(DemoProgress::Still) };
        let Feed::Demo(playback) = &mut connection.feed else { return Ok(DemoProgress::Still) };
        let step = if timed { TIMED_STEP } else { playback.step(now, speed) };
        let file = playback.file.clone();

        let was_active = connection.stage == ConnectionState::ACTIVE;
        if was_active && paused {
            return Ok(DemoProgress::Still);
        }
        let stop =
            connection.read_demo(step).map_err(|cause| ClientError::Demo { place: file.place.clone(), cause })?;
        let progress = if was_active || connection.stage == ConnectionState::ACTIVE {
            DemoProgress::Played
        } else {
            DemoProgress::Still
        };
        if !timed {
            state.show_demo_position();
        }
        drop(state);
        match stop {
            Stop::CaughtUp => Ok(progress),
            Stop::NewLevel => self.enter_level().map(|()| DemoProgress::Still),
            Stop::End => self.disconnect().map(|()| DemoProgress::Ended),
        }
    }
}

impl Connection {
    /// Moves the time on by `step`, and reads until there is a snapshot beyond it.
    fn read_demo(&mut self, step: i32) -> Result<Stop, DemoError> {
        if self.stage == ConnectionState::ACTIVE {
            self.time = self.time.saturating_add(step);
        }
        let mut news = 0;
        loop {
            self.activate();
            let newest = self.inbox.latest().map(|snapshot| snapshot.server_time);
            match newest.filter(|_| self.stage == ConnectionState::ACTIVE) {
                Some(newest) if newest > self.time || news >= MOST_IN_A_FRAME => {
                    self.time = self.time.clamp(newest.saturating_sub(LONGEST_STEP), newest);
                    return Ok(Stop::CaughtUp);
                }
                _ => {}
            }
            match self.read_record()? {
                Some(Received { gamestate: true, .. }) => return Ok(Stop::NewLevel),
                Some(Received { commands, .. }) if !commands.iter().any(|line| Args::parse(line).is("disconnect")) => {
                    news += 1 + commands.len();
                }
                _ => return Ok(Stop::End),
            }
        }
    }

    pub(super) fn read_record(&mut self) -> Result<Option<Received>, DemoError> {
        let Feed::Demo(playback) = &mut self.feed else { return Ok(None) };
        let file = playback.file.clone();
        let next = records(&file.bytes[playback.offset..]).next().transpose();
        playback.offset += next.iter().flatten().map(|record| record.size()).sum::<usize>();
        playback.records_read += 1;
        let record = playback.records_read;
        let read = next.and_then(|next| next.map(|next| self.read(next.sequence, next.message)).transpose());
        let checked =
            read.and_then(|read| self.inbox.gamestate.as_ref().map(|_| read).ok_or(ProtocolError::NoGamestate));
        checked.map_err(|cause| DemoError { record, cause })
    }
}
