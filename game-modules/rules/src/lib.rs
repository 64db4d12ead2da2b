//! What the server's game and the client's prediction must agree on.
//!
//! Nothing here makes a syscall, so all of it runs natively too. Times are in milliseconds.
//!
//! - [`movement::step`] moves a player by one command, through any [`Collision`].
//! - [`Tables`] holds the weapons and items. It is a value: a mod changes it at init, in game and cgame alike.
//! - [`Player`] and [`Entity`] give types to the ABI's bare numbers, and [`wire`] lists those types.

pub mod movement;
pub mod spread;
pub mod wire;

mod animations;
mod collision;
mod entity;
mod items;
mod pickup;
mod player;
mod random;
mod trajectory;
mod weapons;

pub use animations::{Animations, Clip};
pub use collision::{Collision, mask};
pub use entity::Entity;
pub use items::{Item, ItemId, ItemKind};
pub use pickup::{ITEM_BOUNDS, MAX_AMMO, within_reach};
pub use player::Player;
pub use random::Random;
pub use trajectory::Motion;
pub use weapons::{Attack, Flight, Missile, Splash, Weapon, WeaponId};

/// The weapons and items of a game. [`Tables::default`] is OpenArena's.
#[derive(Clone, Debug)]
pub struct Tables {
    /// By [`WeaponId`]. Slots 14 and 15 are free for mods.
    pub weapons: [Option<Weapon>; WeaponId::COUNT],
    /// In the order of their [`ItemId`]s, which start at 1.
    pub items: Vec<Item>,
}

impl Default for Tables {
    fn default() -> Self {
        Self { weapons: weapons::stock(), items: items::stock() }
    }
}
