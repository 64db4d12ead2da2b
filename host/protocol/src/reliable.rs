//! Commands that are repeated until they are acknowledged.

use std::collections::VecDeque;

use temblor_abi::limits::MAX_STRING;
use temblor_text::{BStr, BString, until_nul};

use crate::ProtocolError;
use crate::bits::clean;

const KEPT: i32 = 64;
/// How many may be unacknowledged. The last acknowledged one is still a key, and a farewell needs room too.
const WINDOW: i32 = KEPT - 4;
/// The same while a backlog is worked off, which the receiver must not be buried under before it has executed them.
const CATCHING_UP: i32 = 16;
/// So many bytes of them leave room for a snapshot in the same message.
const WINDOW_BYTES: usize = 7000;
const MAX_BACKLOG: usize = 2048;

/// The last 64 reliable commands in one direction, numbered from 1.
///
/// Both ends keep one, with the same bytes even after they are acknowledged, because they key the scrambling.
#[derive(Clone, Debug)]
pub struct Commands {
    texts: [BString; KEPT as usize],
    latest: i32,
    acknowledged: i32,
    /// Those that wait for room among the unacknowledged.
    backlog: VecDeque<BString>,
}

impl Default for Commands {
    fn default() -> Self {
        Self {
            texts: std::array::from_fn(|_| BString::default()),
            latest: 0,
            acknowledged: 0,
            backlog: VecDeque::new(),
        }
    }
}

impl Commands {
    /// The longest command that is sent.
    pub const MAX_LENGTH: usize = MAX_STRING - 2;

    /// The number of the newest command.
    pub fn latest(&self) -> i32 {
        self.latest
    }

    /// A command, while it is kept.
    pub fn get(&self, number: i32) -> Option<&BStr> {
        (0..KEPT).contains(&self.latest.wrapping_sub(number)).then(|| self.key(number))
    }

    /// The number that the last command queued has, or will have once it is its turn.
    pub fn last_queued(&self) -> i32 {
        self.latest + self.backlog.len() as i32
    }

    /// Whether at least half of the room for unacknowledged commands is free.
    pub fn is_half_empty(&self) -> bool {
        self.backlog.is_empty() && self.latest - self.acknowledged < KEPT / 2
    }

    /// Queues a command for sending. One that is too long is refused whole, since half of it may mean something else.
    pub fn push(&mut self, text: &[u8]) -> Result<(), ProtocolError> {
        if text.len() > Self::MAX_LENGTH {
            return Err(ProtocolError::TooLong { what: "a reliable command", limit: Self::MAX_LENGTH });
        }
        let text = cleaned(text);
        if self.backlog.is_empty() && self.has_room(&text, WINDOW) {
            self.store(self.latest + 1, text);
        } else if self.backlog.len() < MAX_BACKLOG {
            self.backlog.push_back(text);
        } else {
            return Err(ProtocolError::CommandOverflow);
        }
        Ok(())
    }

    /// Queues the last command of a connection, for which there is always room, in place of any backlog.
    pub fn push_farewell(&mut self, text: &[u8]) {
        self.drop_backlog();
        self.store(self.latest + 1, cleaned(&text[..text.len().min(Self::MAX_LENGTH)]));
    }

    /// Forgets those that have not been numbered yet, as when a gamestate makes them obsolete.
    pub fn drop_backlog(&mut self) {
        self.backlog.clear();
    }

    fn has_room(&self, text: &[u8], window: i32) -> bool {
        let bytes: usize = self.unacknowledged().map(|(_, text)| text.len()).sum();
        self.latest - self.acknowledged < window && bytes + text.len() <= WINDOW_BYTES
    }

    /// Notes that the other end has everything up to `number`. A number that cannot be right is refused.
    pub fn acknowledge(&mut self, number: i32) -> Result<(), ProtocolError> {
        self.get(number).ok_or(ProtocolError::out_of_range("acknowledgement", number))?;
        self.acknowledged = self.acknowledged.max(number);
        while self.backlog.front().is_some_and(|next| self.has_room(next, CATCHING_UP)) {
            let next = self.backlog.pop_front().unwrap_or_default();
            self.store(self.latest + 1, next);
        }
        Ok(())
    }

    /// Keeps a received command, and says whether it is new.
    pub fn receive(&mut self, number: i32, text: BString) -> Result<bool, ProtocolError> {
        if number > self.latest.saturating_add(1) {
            return Err(ProtocolError::LostCommands);
        }
        let new = number > self.latest;
        if new {
            self.store(number, text);
        }
        Ok(new)
    }

    pub(crate) fn unacknowledged(&self) -> impl Iterator<Item = (i32, &BStr)> {
        self.after(self.acknowledged)
    }

    /// Those that are newer than `number` and still kept.
    pub(crate) fn after(&self, number: i32) -> impl Iterator<Item = (i32, &BStr)> {
        (number.max(self.latest.saturating_sub(KEPT))..self.latest).map(|before| (before + 1, self.key(before + 1)))
    }

    pub(crate) fn key(&self, number: i32) -> &BStr {
        self.texts[number.rem_euclid(KEPT) as usize].as_ref()
    }

    /// Keeps a command that has been overheard. Numbers that are skipped read as empty commands, not as the old ones in their slots.
    pub fn store(&mut self, number: i32, text: BString) {
        for skipped in (self.latest.saturating_add(1)..number).rev().take(KEPT as usize) {
            self.texts[skipped.rem_euclid(KEPT) as usize].clear();
        }
        self.texts[number.rem_euclid(KEPT) as usize] = text;
        self.latest = number;
    }

    pub(crate) fn skip_to(&mut self, number: i32) {
        self.latest = number;
    }
}

fn cleaned(text: &[u8]) -> BString {
    until_nul(text).iter().copied().map(clean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_waits_its_turn_and_overwrites_nothing() {
        let (mut commands, most) = (Commands::default(), WINDOW + MAX_BACKLOG as i32);
        (1..=most).for_each(|number| commands.push(format!("c{number}%").as_bytes()).unwrap());
        assert_eq!(commands.push(b"more"), Err(ProtocolError::CommandOverflow));
        assert!(commands.acknowledge(WINDOW + 1).is_err() && commands.acknowledge(i32::MIN).is_err());
        for number in 1..=most {
            assert_eq!(commands.unacknowledged().next(), Some((number, format!("c{number}.").as_str().into())));
            commands.acknowledge(number).unwrap();
        }
    }

    #[test]
    fn long_commands_never_outgrow_a_message() {
        let mut commands = Commands::default();
        (0..40).for_each(|_| commands.push(&[b'~'; 1000]).unwrap());
        assert_eq!(commands.unacknowledged().count(), 7);
    }

    #[test]
    fn the_receiver_takes_each_once_and_notices_a_gap() {
        let mut commands = Commands::default();
        let outcomes = [1, 1, 2, 4].map(|number| commands.receive(number, "x".into()));
        assert_eq!(outcomes, [Ok(true), Ok(false), Ok(true), Err(ProtocolError::LostCommands)]);
    }
}
