//! What a bot may know of the match without seeing it.

use glam::Vec3;
use temblor_abi::{ClientId, EntityId};
use temblor_rules::ItemId;
use temblor_rules::wire::{FlagStatus, GameType, Team};

/// How the match stands. It is the same for every bot.
#[derive(Clone, Debug)]
pub struct Situation {
    /// What is being played.
    pub mode: GameType,
    /// Everyone who has a body, with their team.
    pub teams: Vec<(ClientId, Team)>,
    /// Red's and blue's, in a mode that has them.
    pub flags: Vec<Flag>,
}

/// One team's flag.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// Whose it is.
    pub team: Team,
    /// The item that it is while it is at home.
    pub stand: EntityId,
    /// Where that is.
    pub home: Vec3,
    /// Whether it is there.
    pub status: FlagStatus,
    /// Where it is now.
    pub place: Vec3,
    /// Who has it.
    pub carrier: Option<ClientId>,
}

/// Where the map puts an item.
#[derive(Clone, Copy, Debug)]
pub struct ItemSpot {
    /// The entity that shows it.
    pub entity: EntityId,
    /// Its row in the table.
    pub item: ItemId,
    /// Where it rests.
    pub origin: Vec3,
    /// Whether it can be taken now. A bot has to look, to know.
    pub is_there: bool,
    /// Milliseconds from its being taken to its being back, if it ever is.
    pub respawn_time: Option<i32>,
}

impl Situation {
    /// Whether an entity is a player of red or of blue, as `side` says. Nobody is on any other side.
    pub fn is_on(&self, entity: EntityId, side: Team) -> bool {
        side.side().is_some() && entity.client().is_some_and(|player| self.teams.contains(&(player, side)))
    }

    /// A team's flag.
    pub fn flag(&self, team: Team) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.team == team)
    }
}

impl Default for Situation {
    fn default() -> Self {
        Self { mode: GameType::FreeForAll, teams: Vec::new(), flags: Vec::new() }
    }
}
