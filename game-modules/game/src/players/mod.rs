//! The people and bots in the match.

mod commands;
mod condition;
mod connect;
mod spawn;
mod think;

use std::ops::{Index, IndexMut};

use glam::Vec3;
use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::abi::{ClientId, UserCmd};
use temblor_module::text::BString;
use temblor_rules::movement::Water;

pub(crate) use think::Surroundings;

/// Every client slot, indexed by [`ClientId`].
#[derive(Clone, Debug)]
pub struct Clients(Vec<Client>);

/// How far into the game a client slot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    /// The slot is free.
    #[default]
    Absent,
    /// Still loading the level.
    Connecting,
    /// Has a body, alive or dead.
    Playing,
}

/// What the game knows of a client beyond its player state.
#[derive(Clone, Debug, Default)]
pub struct Client {
    /// How far into the game it is.
    pub presence: Presence,
    /// Safe to put between quotes, in an info string and in the log.
    pub name: BString,
    /// Whether the game itself plays it.
    pub is_bot: bool,
    /// Its latest input.
    pub command: UserCmd,
    pub(crate) is_local: bool,
    pub(crate) max_health: i32,
    pub(crate) predicts_items: bool,
    pub(crate) joined_at: i32,
    pub(crate) god: bool,
    pub(crate) noclip: bool,
    /// Wants the intermission to end.
    pub(crate) ready: bool,
    pub(crate) shots: i32,
    pub(crate) hits: i32,
    /// Its entity holds an event that has been in no snapshot yet.
    pub(crate) event_pending: bool,
    pub(crate) event_at: i32,
    /// The time at which its chat, at the rate allowed, would have been said.
    pub(crate) chat_clock: i32,
    pub(crate) life: Life,
}

/// What a respawn clears.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Life {
    pub protected_until: i32,
    pub respawn_at: i32,
    pub water: Water,
    pub air_until: i32,
    pub drowning_damage: i32,
    pub next_pain: i32,
    /// Command time since the last whole second.
    pub spare_milliseconds: i32,
    /// Damage taken during this frame.
    pub wounds: i32,
    pub wound_direction: Option<Vec3>,
    pub pushed_by: Option<(ClientId, i32)>,
    pub last_frag_at: Option<i32>,
    pub rail_streak: i32,
    pub award_until: i32,
}

impl Client {
    /// Whether it has a body.
    pub fn is_playing(&self) -> bool {
        self.presence == Presence::Playing
    }
}

impl Clients {
    /// The clients that have a body. The list borrows nothing, so that a loop over it can change the game.
    pub fn playing(&self) -> Vec<ClientId> {
        self.matching(Client::is_playing)
    }

    /// The connected clients that pass a test.
    pub fn matching(&self, wanted: impl Fn(&Client) -> bool) -> Vec<ClientId> {
        ClientId::all().filter(|&id| self[id].presence != Presence::Absent && wanted(&self[id])).collect()
    }
}

impl Default for Clients {
    fn default() -> Self {
        Self(vec![Client::default(); MAX_CLIENTS])
    }
}

impl Index<ClientId> for Clients {
    type Output = Client;

    fn index(&self, id: ClientId) -> &Client {
        &self.0[id.index()]
    }
}

impl IndexMut<ClientId> for Clients {
    fn index_mut(&mut self, id: ClientId) -> &mut Client {
        &mut self.0[id.index()]
    }
}
