//! Figures about a server, for its admin's monitoring and for its journal.

use crate::Server;
use crate::visibility::Visible;

/// Counts since the program started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Datagrams received.
    pub packets_in: u64,
    /// Their bytes, without the headers of IP and UDP.
    pub bytes_in: u64,
    /// Datagrams sent.
    pub packets_out: u64,
    /// Their bytes.
    pub bytes_out: u64,
    /// Requests that the rate limiter turned away.
    pub limited: u64,
    /// Datagrams that made no sense, or belonged to nobody.
    pub malformed: u64,
    /// Snapshots that were skipped for a client's rate.
    pub held_back: u64,
    /// Humans who left without saying so: timed out, kicked or at fault.
    pub dropped_clients: u64,
    /// Game frames.
    pub ticks: u64,
}

/// A server at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The level, if one is running.
    pub map: Option<String>,
    /// Connected people.
    pub humans: usize,
    /// Bots.
    pub bots: usize,
    /// Places for both.
    pub slots: usize,
    /// What it has done so far.
    pub counters: Counters,
}

impl Server {
    /// How things stand.
    pub fn census(&self) -> Census {
        let mut census = Census { counters: self.counters, ..Census::default() };
        if let Some(state) = self.session.as_ref().map(|session| session.state.borrow()) {
            census.map = Some(String::from_utf8_lossy(state.level.map.name()).into_owned());
            (census.humans, census.slots) = (state.links().count(), state.slots.len());
            census.bots = state.present().count() - census.humans;
        }
        census
    }

    /// A checksum of the level's time, entities and players.
    pub fn checksum(&mut self) -> u32 {
        let Some(session) = &mut self.session else { return 0 };
        let sum = session.inspect(|state, memory| {
            let mut sum = crc32fast::Hasher::new_with_initial(state.level.time.cast_unsigned());
            Visible::gather(&state.level, memory)?.states().for_each(|entity| sum.update(bytemuck::bytes_of(&entity)));
            for (id, _) in state.present() {
                sum.update(bytemuck::bytes_of(&memory.read(state.level.data.player(id))?));
            }
            Ok(sum.finalize())
        });
        sum.unwrap_or_default()
    }
}
