//! The stock server game: five modes of deathmatch and team play by OpenArena 0.8.8's rules.
//!
//! It is a library. A mod implements the hooks of [`Mod`] that it cares about and exports [`Game`] of itself:
//!
//! ```
//! use temblor_game::{Game, Hit, Mod};
//! use temblor_module::abi::ClientId;
//! use temblor_rules::{Player, wire::Stat};
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Vampire;
//!
//! impl Mod for Vampire {
//!     fn wounded(game: &mut Game<Self>, victim: ClientId, hit: Hit, health_lost: i32) {
//!         let drinker = hit.attacker.filter(|&attacker| attacker != victim && game.is_alive(attacker));
//!         if let Some(drinker) = drinker {
//!             *game.entities[drinker].stat_mut(Stat::Health) += health_lost / 2;
//!         }
//!     }
//! }
//!
//! temblor_module::export_game!(Game<Vampire>);
//! ```
//!
//! Times are the server's, in milliseconds.

pub mod modes;

mod admin;
mod bots;
mod combat;
mod events;
mod flow;
mod hooks;
mod items;
mod level;
mod map;
mod messages;
mod movers;
mod objects;
mod physics;
mod players;
mod props;
mod reload;
mod settings;

use serde::{Deserialize, Serialize};
use temblor_module::FileWriter;
use temblor_module::game::{Entities, GameSide, Host, LevelStart};
use temblor_rules::{Random, Tables};

pub use combat::{Hit, Protection, Shot};
pub use flow::{Award, Phase};
pub use hooks::{Mod, Stock};
pub use map::Keys;
pub use modes::{Loadout, Mode, Terms};
pub use physics::{Contact, Physics};
pub use players::{Client, Clients, Presence, Seat, Tally, Watch};
pub use props::Prop;
pub use settings::Settings;

/// One level of the game, with the changes of the mod `M`.
pub struct Game<M: Mod = Stock> {
    /// The engine.
    pub host: Host,
    /// What the engine sees of every entity and player.
    pub entities: Entities,
    /// What only the game knows.
    pub state: Match,
    /// The weapons and items.
    pub tables: Tables,
    /// The game's cvars, as of this frame.
    pub settings: Settings,
    /// What is being played.
    pub mode: &'static dyn Mode<M>,
    /// What the mode and the cvars come to, as of this frame.
    pub terms: Terms,
    /// The mod's own state.
    pub extension: M,
    bots: bots::Bots,
    log_file: Option<FileWriter<GameSide>>,
}

/// The state of a match, as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Match {
    /// The time of the latest frame.
    pub now: i32,
    /// The time of the frame before it.
    pub previous_frame: i32,
    /// When the level began.
    pub started_at: i32,
    /// How far the match has got.
    pub phase: Phase,
    /// The source of all chance, so that a seed repeats a match.
    pub random: Random,
    /// Who is here.
    pub clients: Clients,
    /// Red's and blue's.
    pub team_scores: [i32; 2],
    /// For a mode that is played in rounds.
    pub round: modes::Round,
    poll: Option<flow::Poll>,
    objects: objects::Objects,
    names: map::Names,
    locations: Vec<map::Location>,
    /// Whether or not the mode uses them.
    map_has_flags: bool,
    /// Those in force, each with when it was made.
    remaps: Vec<(map::Remap, i32)>,
    assets: events::Assets,
    /// Picks the next death animation.
    deaths: usize,
    /// Picks the next corpse slot.
    corpses: i32,
    next_team_report: i32,
    /// The host's clock at the end of the latest frame.
    frame_ended_at: i32,
}

impl Match {
    fn new(start: LevelStart) -> Self {
        Self {
            now: start.time,
            previous_frame: start.time,
            started_at: start.time,
            phase: Phase::Playing,
            random: Random::new(start.seed.into()),
            clients: Clients::default(),
            team_scores: [0; 2],
            round: Default::default(),
            poll: None,
            objects: Default::default(),
            names: Default::default(),
            locations: Vec::new(),
            map_has_flags: false,
            remaps: Vec::new(),
            assets: Default::default(),
            deaths: 0,
            corpses: 0,
            next_team_report: 0,
            frame_ended_at: 0,
        }
    }

    /// Whether the level is so young that the clients of the last one may not have been brought in yet.
    fn is_settling(&self) -> bool {
        self.now < self.started_at + 400
    }
}

#[cfg(test)]
mod tests {
    use temblor_module::abi::{ClientId, EntityId};
    use temblor_rules::wire::Persistent;

    use super::*;

    #[test]
    fn a_saved_match_goes_on_where_it_stood() {
        let mut state = Match::new(LevelStart { time: 100, seed: 7, restart: false });
        let client = ClientId::new(5).unwrap();
        state.clients[client].name = b"J\xfcrgen".into();
        state.clients[client].tally[Persistent::Score] = 3;
        state.objects.put(EntityId(80), objects::Kind::Corner { stops: false, speed: 50.0, wait: 9 });
        state.random.unit();

        let mut loaded: Match = serde_json::from_slice(&serde_json::to_vec(&state).unwrap()).unwrap();
        assert_eq!(format!("{loaded:?}"), format!("{state:?}"));
        assert_eq!(loaded.random.unit(), state.random.unit());
    }
}
