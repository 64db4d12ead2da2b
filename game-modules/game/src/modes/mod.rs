//! What is being played. Each mode is one [`Mode`], and the rest of the game asks it instead of knowing it.
//!
//! A mod can add modes, or put its own in the place of one. This is free-for-all with shotguns:
//!
//! ```
//! use temblor_game::{Loadout, Mod, Mode, Settings, Terms, modes};
//! use temblor_rules::{WeaponId, wire::GameType};
//!
//! struct Buckshot;
//!
//! impl<M: Mod> Mode<M> for Buckshot {
//!     fn game_type(&self) -> GameType {
//!         GameType::FreeForAll
//!     }
//!
//!     fn terms(&self, settings: &Settings) -> Terms {
//!         Terms { loadout: Loadout::of(&[(WeaponId::SHOTGUN, 999)]), pickups: false, ..Terms::usual(settings) }
//!     }
//! }
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Shotguns;
//!
//! impl Mod for Shotguns {
//!     fn modes() -> Vec<&'static dyn Mode<Self>> {
//!         vec![&Buckshot, &modes::CaptureTheFlag]
//!     }
//! }
//! ```

mod arsenal;
mod capture;
mod deathmatch;
mod elimination;

use temblor_module::abi::{ClientId, CvarFlags, EntityId};
use temblor_module::game::Host;
use temblor_rules::wire::{GameType, Team};
use temblor_rules::{Tables, WeaponId};

use crate::{Game, Hit, Mod, Settings};
pub(crate) use arsenal::Arsenal;
pub use capture::CaptureTheFlag;
pub(crate) use capture::Deeds;
pub use deathmatch::{FreeForAll, TeamDeathmatch, Tournament};
pub use elimination::{Elimination, Round, RoundStage};

/// The rules that tell one kind of match from another. The defaults are free-for-all's.
///
/// A mode has no state of its own: that belongs in [`Match`](crate::Match) or in the mod's value.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Mode<M: Mod> {
    /// Its number in `g_gametype`, which also tells clients whether it has teams and which limit ends it.
    fn game_type(&self) -> GameType;

    /// The plain facts; asked in every frame, so that cvars take effect at once.
    fn terms(&self, settings: &Settings) -> Terms {
        Terms::usual(settings)
    }

    /// Changes weapons and items before the level is spawned. Clients predict with the unchanged ones.
    fn adjust_tables(&self, tables: &mut Tables) {}

    /// The level has been spawned.
    fn start(&self, game: &mut Game<M>) {}

    /// Everything has moved in a frame before the intermission.
    fn frame(&self, game: &mut Game<M>) {}

    /// Whether players may take a new body now. Those who may not, watch.
    fn allows_spawning(&self, game: &Game<M>) -> bool {
        true
    }

    /// Whether weapons are locked.
    fn holds_fire(&self, game: &Game<M>) -> bool {
        false
    }

    /// Whether a hit only pushes its victim.
    fn shields(&self, game: &Game<M>, victim: ClientId, hit: Hit) -> bool {
        false
    }

    /// A living player has been hurt.
    fn wounded(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {}

    /// A player has died, and has yet to drop anything.
    fn killed(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {
        game.score_frag(victim, hit.attacker);
    }

    /// A player touches a flag that they can do something with, or any other objective.
    fn touch_objective(&self, game: &mut Game<M>, objective: EntityId, player: ClientId) {}

    /// A player is about to go to the spectators, or to leave the server.
    fn player_leaving(&self, game: &mut Game<M>, player: ClientId) {}

    /// Why the match should end now, for the log.
    fn reason_to_end(&self, game: &Game<M>) -> Option<&'static str> {
        game.limit_reached()
    }

    /// The match has been decided.
    fn decided(&self, game: &mut Game<M>) {}

    /// The intermission is over: this starts the next level.
    fn move_on(&self, game: &mut Game<M>) {
        game.load_next_map();
    }
}

/// The plain facts of a [`Mode`].
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// What a new body has.
    pub loadout: Loadout,
    /// Whether the map's weapons, ammunition, health, armour, power-ups and holdables are there.
    pub pickups: bool,
    /// Whether its flags are.
    pub flags: bool,
    /// Whether each team spawns at its own base.
    pub bases: bool,
    /// How many may play at once, while the others queue.
    pub seats: Option<usize>,
    /// Whether a match begins with a warm-up.
    pub warm_up: bool,
    /// Seconds until a weapon is back.
    pub weapon_respawn: f32,
    /// Whether a weapon gives all its rounds, instead of topping them up.
    pub full_weapons: bool,
    /// Whether the dead drop their power-ups.
    pub drops_powerups: bool,
    /// Whether a player without a body may watch only through team-mates' eyes.
    pub locked_view: bool,
}

impl Terms {
    /// Free-for-all's.
    pub fn usual(settings: &Settings) -> Self {
        Self {
            loadout: Loadout::of(&[(WeaponId::GAUNTLET, -1), (WeaponId::MACHINEGUN, 100)]),
            pickups: true,
            flags: false,
            bases: false,
            seats: usize::try_from(settings.seats.int()).ok().filter(|&seats| seats > 0),
            warm_up: settings.do_warm_up.is_on() || settings.ready_up.is_on(),
            weapon_respawn: settings.weapon_respawn.float(),
            full_weapons: false,
            drops_powerups: true,
            locked_view: false,
        }
    }
}

/// What a new body has.
#[derive(Clone, Copy, Debug)]
pub struct Loadout {
    /// In place of 25 above the player's maximum.
    pub health: Option<i32>,
    /// Points of armour.
    pub armor: i32,
    /// By [`WeaponId`]: 0 for a weapon that is not given, and −1 for one that needs none.
    pub rounds: [i32; WeaponId::COUNT],
}

impl Loadout {
    /// These weapons with so many rounds, the usual health, and no armour.
    pub fn of(weapons: &[(WeaponId, i32)]) -> Self {
        let mut rounds = [0; WeaponId::COUNT];
        weapons.iter().for_each(|&(weapon, count)| rounds[weapon.index()] = count);
        Self { health: None, armor: 0, rounds }
    }

    /// Whether it includes a weapon.
    pub fn has(&self, weapon: WeaponId) -> bool {
        self.rounds[weapon.index()] != 0
    }
}

/// A team's name as messages and the log have it.
fn shouted(team: Team) -> String {
    team.name().to_uppercase()
}

/// The five stock modes.
pub fn stock<M: Mod>() -> Vec<&'static dyn Mode<M>> {
    vec![&FreeForAll, &Tournament, &TeamDeathmatch, &CaptureTheFlag, &Elimination]
}

pub(crate) fn terms<M: Mod>(mode: &dyn Mode<M>, settings: &Settings) -> Terms {
    Arsenal::of(settings).adjust_terms(mode.terms(settings))
}

/// The mode with this number in `g_gametype`, or else which numbers there are.
pub(crate) fn numbered<M: Mod>(number: i32) -> Result<&'static dyn Mode<M>, String> {
    let modes = M::modes();
    modes.iter().copied().find(|mode| mode.game_type().wire() == number).ok_or_else(|| {
        let entry = |mode: &&dyn Mode<M>| format!("{} {}", mode.game_type().wire(), mode.game_type().name());
        format!("There is no mode {number}. The modes are: {}.", modes.iter().map(entry).collect::<Vec<_>>().join(", "))
    })
}

pub(crate) fn choose<M: Mod>(host: &Host) -> &'static dyn Mode<M> {
    let wanted = host.register_cvar("g_gametype", "0", CvarFlags::SERVER_INFO | CvarFlags::LATCH).int();
    numbered(wanted).unwrap_or_else(|fault| {
        let first = M::modes().first().copied().unwrap_or(&FreeForAll);
        host.print(format!("^3{fault} g_gametype is now {}.\n", first.game_type().wire()));
        host.set_cvar("g_gametype", first.game_type().wire().to_string());
        first
    })
}
