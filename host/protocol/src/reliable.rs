//! Commands that are repeated until they are acknowledged.

use temblor_abi::limits::MAX_STRING;
use temblor_text::{BStr, BString, until_nul};

use crate::ProtocolError;
use crate::bits::clean;

const KEPT: i32 = 64;

/// The last 64 reliable commands in one direction, numbered from 1.
///
/// Both ends keep one, with the same bytes even after they are acknowledged, because they key the scrambling.
#[derive(Clone, Debug)]
pub struct Commands {
    texts: [BString; KEPT as usize],
    latest: i32,
    acknowledged: i32,
}

impl Default for Commands {
    fn default() -> Self {
        Self { texts: std::array::from_fn(|_| BString::default()), latest: 0, acknowledged: 0 }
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

    /// Whether at least half of the room for unacknowledged commands is free.
    pub fn is_half_empty(&self) -> bool {
        self.latest - self.acknowledged < KEPT / 2
    }

    /// Queues a command for sending. One that is too long is refused whole, since half of it may mean something else.
    pub fn push(&mut self, text: &[u8]) -> Result<(), ProtocolError> {
        if text.len() > Self::MAX_LENGTH {
            return Err(ProtocolError::TooLong { what: "a reliable command", limit: Self::MAX_LENGTH });
        }
        // The last acknowledged one is still a key, so its slot is not free.
        if self.latest - self.acknowledged >= KEPT - 1 {
            return Err(ProtocolError::CommandOverflow);
        }
        self.store(self.latest + 1, until_nul(text).iter().copied().map(clean).collect());
        Ok(())
    }

    /// Notes that the other end has everything up to `number`. A number that cannot be right is refused.
    pub fn acknowledge(&mut self, number: i32) -> Result<(), ProtocolError> {
        self.get(number).ok_or(ProtocolError::out_of_range("acknowledgement", number))?;
        self.acknowledged = self.acknowledged.max(number);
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

    /// Numbers that a demo skips read as empty commands, not as the old ones in their slots.
    pub(crate) fn store(&mut self, number: i32, text: BString) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sender_never_overwrites_what_is_still_needed() {
        let mut commands = Commands::default();
        (1..64).for_each(|number| commands.push(format!("c{number}%").as_bytes()).unwrap());
        assert_eq!(commands.push(b"more"), Err(ProtocolError::CommandOverflow));
        assert!(commands.acknowledge(64).is_err() && commands.acknowledge(i32::MIN).is_err());
        commands.acknowledge(62).unwrap();
        assert_eq!(commands.unacknowledged().collect::<Vec<_>>(), [(63, "c63.".into())]);
    }

    #[test]
    fn the_receiver_takes_each_once_and_notices_a_gap() {
        let mut commands = Commands::default();
        let outcomes = [1, 1, 2, 4].map(|number| commands.receive(number, "x".into()));
        assert_eq!(outcomes, [Ok(true), Ok(false), Ok(true), Err(ProtocolError::LostCommands)]);
    }
}
