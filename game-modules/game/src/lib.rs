//! The stock server game: free-for-all deathmatch by OpenArena 0.8.8's rules.
//!
//! It is a library. A mod implements the hooks of [`Mod`] that it cares about and exports [`Game`] of itself:
//!
//! ```
//! use temblor_game::{Game, Hit, Mod};
//! use temblor_module::abi::ClientId;
//! use temblor_rules::{Player, wire::Stat};
//!
//! #[derive(Default)]
//! struct Vampire;
//!
//! impl Mod for Vampire {
//!     fn wounded(game: &mut Game<Self>, victim: ClientId, hit: Hit, health_lost: i32) {
//!         let drinker = hit.attacker.filter(|&attacker| attacker != victim && game.entities[attacker].is_alive());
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

mod bots;
mod combat;
mod events;
mod hooks;
mod intermission;
mod items;
mod level;
mod map;
mod messages;
mod movers;
mod objects;
mod players;
mod score;
mod settings;
mod toss;

use temblor_module::FileWriter;
use temblor_module::game::{Entities, GameSide, Host};
use temblor_rules::{Random, Tables};

pub use combat::{Hit, Protection};
pub use hooks::{Mod, Stock};
pub use intermission::Phase;
pub use map::Keys;
pub use players::{Client, Clients, Presence};
pub use settings::Settings;

/// One level of the game, with the changes of the mod `M`.
pub struct Game<M = Stock> {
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
    /// The mod's own state.
    pub extension: M,
    bots: bots::Bots,
    log_file: Option<FileWriter<GameSide>>,
}

/// The state of a match, as plain data.
#[derive(Clone, Debug)]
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
    objects: objects::Objects,
    names: map::Names,
    /// Those in force, each with when it was made.
    remaps: Vec<(map::Remap, i32)>,
    assets: events::Assets,
    /// Picks the next death animation.
    deaths: usize,
    /// Picks the next corpse slot.
    corpses: i32,
}
