//! The people and bots in the match.

mod chat;
mod cheats;
mod commands;
mod condition;
mod connect;
mod locate;
mod spawn;
mod teams;
mod think;
mod watch;

use std::ops::{Index, IndexMut};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::abi::{ClientId, EntityId, UserCmd};
use temblor_module::text::BString;
use temblor_rules::movement::Water;
use temblor_rules::wire::{Persistent, Team};
use temblor_rules::{Player, WeaponId};

use crate::combat::Trail;
use crate::modes::Deeds;
use crate::{Game, Mod};
pub(crate) use chat::chat_text;
pub(crate) use spawn::{EXIT_SPEED, FRESH_BONUS};
pub use teams::Seat;
pub(crate) use teams::parse_team;
pub(crate) use think::Surroundings;
pub use watch::Watch;

/// Every client slot, indexed by [`ClientId`]. Its lists borrow nothing, so that a loop over one can change the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clients(Vec<Client>);

/// How far into the game a client slot is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// The slot is free.
    #[default]
    Absent,
    /// Still loading the level.
    Connecting,
    /// Playing or watching.
    InGame,
}

/// What the game knows of a client beyond its player state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Client {
    /// How far into the game it is.
    pub presence: Presence,
    /// Safe to put between quotes, in an info string and in the log.
    pub name: BString,
    /// Whether the game itself plays it.
    pub is_bot: bool,
    /// Its team and its record.
    pub seat: Seat,
    /// How it looks on, while it has no body. Its player state may then be a copy of another's.
    pub watch: Option<Watch>,
    /// Its score and its counts.
    pub tally: Tally,
    /// Its latest input.
    pub command: UserCmd,
    /// It plays at the server's own console, and is spared the limits that are set against strangers.
    pub(crate) is_host: bool,
    /// It was here in the last level.
    pub(crate) is_carried_over: bool,
    /// Its userinfo has changed, and is read in the next frame: at any rate faster, it could flood every other client.
    pub(crate) has_news: bool,
    pub(crate) max_health: i32,
    pub(crate) predicts_items: bool,
    pub(crate) wants_team_report: bool,
    /// `cg_delag`, and `cg_cmdTimeNudge`.
    pub(crate) delag: i32,
    pub(crate) time_nudge: i32,
    pub(crate) joined_at: i32,
    /// When its latest command came.
    pub(crate) heard_at: i32,
    pub(crate) god: bool,
    pub(crate) noclip: bool,
    pub(crate) no_target: bool,
    /// Wants the warm-up or the intermission to end.
    pub(crate) ready: bool,
    pub(crate) ballot: Option<bool>,
    pub(crate) votes_called: i32,
    pub(crate) accuracy: [Accuracy; WeaponId::COUNT],
    pub(crate) deeds: Deeds,
    pub(crate) trail: Trail,
    /// Its entity holds an event that has been in no snapshot yet.
    pub(crate) event_pending: bool,
    pub(crate) event_at: i32,
    /// The time at which its chat, at the rate allowed, would have been said.
    pub(crate) chat_clock: i32,
    pub(crate) next_team_change: i32,
    pub(crate) next_rename: i32,
    pub(crate) life: Life,
}

/// A client's own [`Persistent`] numbers. They are copied to its player state, unless it follows another.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally([i32; 16]);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Accuracy {
    pub shots: i32,
    pub hits: i32,
}

/// What a respawn clears.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Life {
    /// Milliseconds of command time.
    pub age: i32,
    pub protected_until: i32,
    pub respawn_at: i32,
    pub water: Water,
    pub air_until: i32,
    pub drowning_damage: i32,
    pub next_pain: i32,
    /// Damage taken during this frame.
    pub wounds: i32,
    pub wound_direction: Option<Vec3>,
    pub pushed_by: Option<(ClientId, i32)>,
    pub last_frag_at: Option<i32>,
    pub rail_streak: i32,
    pub award_until: i32,
    pub next_push_sound: i32,
    /// Gestures with the next command.
    pub cheers: bool,
    /// The trigger has been held since a hook was fired.
    pub hook_out: bool,
    /// Where the rune that is held came from.
    pub rune: Option<EntityId>,
    /// The origin and angles of a portal that has no entrance yet.
    pub portal_exit: Option<(Vec3, Vec3)>,
    /// When the kamikaze on the dead body goes off.
    pub detonates_at: Option<i32>,
}

impl Client {
    /// Whether it has loaded the level.
    pub fn is_in_game(&self) -> bool {
        self.presence == Presence::InGame
    }

    /// Whether it takes part in the match, even if it has to sit this round out.
    pub fn is_playing(&self) -> bool {
        self.is_in_game() && self.seat.team != Team::Spectator
    }

    /// Whether it has a body, alive or dead.
    pub fn has_body(&self) -> bool {
        self.is_playing() && self.watch.is_none()
    }
}

impl Clients {
    /// Those that have loaded the level.
    pub fn in_game(&self) -> Vec<ClientId> {
        self.matching(Client::is_in_game)
    }

    /// Those that take part in the match.
    pub fn playing(&self) -> Vec<ClientId> {
        self.matching(Client::is_playing)
    }

    /// Those that have a body.
    pub fn embodied(&self) -> Vec<ClientId> {
        self.matching(Client::has_body)
    }

    /// Those of a team that have loaded the level.
    pub fn on_team(&self, team: Team) -> Vec<ClientId> {
        self.matching(|client| client.is_in_game() && client.seat.team == team)
    }

    /// The connected clients that pass a test.
    pub fn matching(&self, wanted: impl Fn(&Client) -> bool) -> Vec<ClientId> {
        ClientId::all().filter(|&id| self[id].presence != Presence::Absent && wanted(&self[id])).collect()
    }
}

impl<M: Mod> Game<M> {
    /// Whether a client has a living body of its own.
    pub fn is_alive(&self, id: ClientId) -> bool {
        self.state.clients[id].has_body() && self.entities[id].is_alive()
    }

    /// A client's team.
    pub fn team_of(&self, id: ClientId) -> Team {
        self.state.clients[id].seat.team
    }

    /// Whether two different players are both red, or both blue.
    pub fn are_team_mates(&self, a: ClientId, b: ClientId) -> bool {
        a != b && self.team_of(a) == self.team_of(b) && self.team_of(a).side().is_some()
    }

    /// Whether two players are out to get each other.
    pub fn are_enemies(&self, a: ClientId, b: ClientId) -> bool {
        a != b && !self.are_team_mates(a, b)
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

impl Index<Persistent> for Tally {
    type Output = i32;

    fn index(&self, slot: Persistent) -> &i32 {
        &self.0[slot as usize]
    }
}

impl IndexMut<Persistent> for Tally {
    fn index_mut(&mut self, slot: Persistent) -> &mut i32 {
        &mut self.0[slot as usize]
    }
}
